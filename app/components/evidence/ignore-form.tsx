import { type ReactNode, useEffect, useState } from "react";
import { count, plural } from "~/domain/format";
import type { HiddenField, IgnorePreview } from "~/services/evidence/ignore-preview";
import { useProjectPath } from "../layout/project-path";
import { SaveForm } from "../saving/save-form";
import { Field, SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { useFetched } from "./use-fetched";
import { RULES_ACTION } from "./use-rule-edit";

const TYPING_PAUSE_MS = 300;

interface IgnoreFormProps {
  proposed: string;
  trialId?: number;
  onDone: () => void;
  onSaved?: () => void;
}

/** A rule is saved only after what it hides has been shown. */
export default function IgnoreForm({ proposed, trialId, onDone, onSaved }: IgnoreFormProps): ReactNode {
  const [typed, setTyped] = useState(proposed);
  const [rule, setRule] = useState(proposed.trim());
  const path = useProjectPath();
  const query = new URLSearchParams({ rule, ...(trialId !== undefined && { trial: String(trialId) }) });
  const { value, fault } = useFetched<IgnorePreview>(rule ? `/data/ignore-preview?${query}` : null);
  const preview = value?.rule === typed.trim() ? value : undefined;

  useEffect(() => {
    const timer = setTimeout(() => setRule(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <SaveForm
      action={path(RULES_ACTION)}
      draft={`ignore ${proposed}`}
      toBody={() => preview && { rule: "ignore", name: preview.rule, value: true }}
      onSaved={() => {
        onSaved?.();
        onDone();
      }}
      className="flex flex-col gap-3"
    >
      <Field label="Rule">
        <input
          name="rule"
          required
          maxLength={300}
          spellCheck={false}
          className="input font-mono text-[13px]"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      <p className="-mt-2 text-xs text-muted">
        <code>*</code> is any row. Without <code>$.</code> or, for a file, <code>/</code> at its start, it
        matches wherever a path ends in it.
      </p>
      {fault && <Notice tone="error">{fault}</Notice>}
      <div role="status" className="flex min-h-20 flex-col gap-2">
        {preview ? (
          <Hidden {...preview} />
        ) : (
          !fault && rule && <p className="text-muted">Looking at what it would hide…</p>
        )}
      </div>
      <div className="flex gap-2">
        <SubmitButton disabled={!preview}>Save the rule</SubmitButton>
        <button type="button" className="button" onClick={onDone}>
          Cancel
        </button>
      </div>
    </SaveForm>
  );
}

function Hidden({ trialsRead, trialsTouched, wouldMatch, fields, moreFields }: IgnorePreview): ReactNode {
  const read = `${plural(trialsRead, "recent trial")} tried`;
  if (fields.length === 0) return <p>It would hide nothing in the {read}.</p>;
  return (
    <>
      <p>
        It would hide changes in {count(trialsTouched)} of the {read}.
        {wouldMatch > 0 &&
          ` ${count(wouldMatch)} would then match ${wouldMatch === 1 ? "its" : "their"} goal.`}
      </p>
      <ul className="divide-y border-y">
        {fields.map((hidden) => (
          <HiddenLine key={hidden.field} {...hidden} />
        ))}
        {moreFields > 0 && <li className="py-1.5 text-muted">And {plural(moreFields, "other field")}.</li>}
      </ul>
    </>
  );
}

function HiddenLine({ field, changes, asked, example }: HiddenField): ReactNode {
  const { record, before = "–", expected, actual = "–" } = example;
  return (
    <li className="py-1.5 wrap-anywhere">
      <code className="text-[13px]">{field}</code>{" "}
      <span className="text-muted">{plural(changes, "change")}</span>{" "}
      {asked > 0 && (
        <span className="text-xs font-semibold text-warn">▲ {count(asked)} missing or wrong</span>
      )}
      <p className="text-xs text-muted">
        {record && `${record}: `}
        {before} → {actual}
        {expected !== undefined && expected !== before && `, where the goal is ${expected}`}
      </p>
    </li>
  );
}
