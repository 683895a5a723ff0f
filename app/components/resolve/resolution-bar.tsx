import { type ReactNode, useRef, useState } from "react";
import {
  type Cause,
  CAUSES,
  LABEL_NAMES,
  LABEL_VALUES,
  type LabelValue,
  MAX_NOTE_LENGTH,
  type ResolutionRecord,
} from "~/domain/label";
import { CAUSE_WORDS } from "~/domain/rounds/causes";
import type { Version } from "~/domain/saving";
import { fill } from "../saving/form-fields";
import { type FieldNames, SaveForm } from "../saving/save-form";
import { SubmitButton } from "../ui/field";
import { useKey } from "../ui/use-key";

interface ResolutionBarProps {
  trialId: number;
  stored: Version;
  next?: number;
  earlier: ResolutionRecord | null;
}

const FIELD_NAMES: FieldNames = {
  verdict: ["Final label", (value) => value && LABEL_NAMES[value as LabelValue]],
  cause: ["Cause", (value) => value && CAUSE_WORDS[value as Cause].name],
  note: "Note",
  verdicts: "Going by",
};

/** One key for the label, one for the cause, an optional note, Enter. */
export function ResolutionBar({ trialId, stored, next, earlier }: ResolutionBarProps): ReactNode {
  const [verdict, setVerdict] = useState(stored.verdict);
  const [cause, setCause] = useState(stored.cause);
  const note = useRef<HTMLInputElement>(null);

  /** Through the form's fields, so that the choice is drafted like the note. */
  function choose(field: string, value: string, completes: unknown): void {
    if (note.current?.form) fill(note.current.form, { [field]: [value] });
    if (completes) note.current?.focus();
  }

  return (
    <SaveForm
      draft={`resolution ${trialId}`}
      stored={stored}
      describe={FIELD_NAMES}
      aria-label="Resolution"
      className="flex shrink-0 flex-col gap-2 border-t bg-surface px-3 py-2.5 md:px-4"
    >
      <input type="hidden" name="trialId" value={trialId} />
      <input type="hidden" name="next" value={next ?? ""} />
      <input hidden name="verdict" value={verdict} onChange={({ target }) => setVerdict(target.value)} />
      <input hidden name="cause" value={cause} onChange={({ target }) => setCause(target.value)} />
      {earlier && (
        <p className="wrap-anywhere text-muted">
          <bdi>{earlier.reviewer}</bdi> resolved this as {LABEL_NAMES[earlier.verdict].toLowerCase()} (
          {CAUSE_WORDS[earlier.cause].name.toLowerCase()}). Saving replaces that, and keeps it on record.
        </p>
      )}
      <div className="flex flex-wrap gap-x-6 gap-y-2">
        <Options name="Final label">
          {LABEL_VALUES.map((value) => (
            <Option
              key={value}
              shortcut={value.charAt(0)}
              name={LABEL_NAMES[value]}
              chosen={verdict === value}
              onChoose={() => choose("verdict", value, cause)}
            />
          ))}
        </Options>
        <Options name="Why they differed">
          {CAUSES.map((value, index) => (
            <Option
              key={value}
              shortcut={String(index + 1)}
              name={CAUSE_WORDS[value].name}
              chosen={cause === value}
              onChoose={() => choose("cause", value, verdict)}
            />
          ))}
        </Options>
      </div>
      <div className="flex gap-2">
        <input
          ref={note}
          name="note"
          aria-label="Note"
          className="input min-w-0 flex-1 text-ellipsis"
          autoComplete="off"
          maxLength={MAX_NOTE_LENGTH}
          defaultValue={stored.note}
          placeholder={
            verdict && cause
              ? "What settled it? Optional."
              : "Choose the final label, and why people disagreed."
          }
          onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        />
        <SubmitButton disabled={!verdict || !cause}>
          Save <span aria-hidden>↵</span>
        </SubmitButton>
      </div>
    </SaveForm>
  );
}

function Options({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="flex min-w-0 flex-wrap gap-1.5">
      <legend className="eyebrow max-xl:float-left max-xl:self-center xl:mb-1">{name}</legend>
      {children}
    </fieldset>
  );
}

function Option({
  shortcut,
  name,
  chosen,
  onChoose,
}: {
  shortcut: string;
  name: string;
  chosen: boolean;
  onChoose: () => void;
}): ReactNode {
  useKey(shortcut, onChoose);
  return (
    <button
      type="button"
      aria-pressed={chosen}
      aria-keyshortcuts={shortcut}
      onClick={onChoose}
      className="button gap-1.5 px-2 md:max-xl:px-1.5 text-[13px] aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:ring-1 aria-pressed:ring-accent"
    >
      <kbd aria-hidden className={chosen ? undefined : "max-sm:hidden"}>
        {chosen ? "✓" : shortcut}
      </kbd>{" "}
      {name}
    </button>
  );
}
