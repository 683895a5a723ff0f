import { type ReactNode, useId } from "react";
import { reviewPath } from "~/domain/addresses";
import { cardFields } from "~/domain/card-fields";
import type { CardDetail } from "~/services/cards/cards";
import { useFetched } from "../evidence/use-fetched";
import { useProjectPath } from "../layout/project-path";
import { SaveForm } from "../saving/save-form";
import { Day } from "../ui/day";
import { Field, InputField, SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { PageLink } from "../ui/page-link";

interface CardEditorProps {
  taskId: number;
  /** The trial on screen, if it may be pinned as the reference. */
  trialId?: number;
  onSaved: () => void;
}

const ONCE = {};
const FIELD_NAMES = { done: "Done when", lookHere: "Look here", family: "Family", suite: "Suite" };

export default function CardEditor({ taskId, trialId, onSaved }: CardEditorProps): ReactNode {
  const path = useProjectPath();
  const address = `/data/cards/${taskId}`;
  const { value: card, fault } = useFetched<CardDetail>(address, ONCE);
  const families = useId();
  if (!card)
    return fault ? <Notice tone="error">{fault}</Notice> : <p className="text-muted">Loading the card…</p>;
  const stored = cardFields(card);
  const reference = trialId ?? card.referenceTrialId;
  return (
    <SaveForm
      action={path(address)}
      draft={`card ${taskId}`}
      stored={stored}
      describe={FIELD_NAMES}
      onSaved={onSaved}
      className="flex flex-col gap-3"
    >
      <p dir="auto" className="line-clamp-2 border-l-2 pl-2.5 wrap-anywhere text-muted empty:hidden">
        {card.title}
      </p>
      <Field
        label="Done when"
        hint="One sentence that two people would check in the same way. Changing it starts a new version."
      >
        <textarea
          name="done"
          dir="auto"
          className="input"
          rows={3}
          maxLength={2000}
          defaultValue={stored.done}
          autoFocus
        />
      </Field>
      <InputField
        label="Look here"
        hint="The system of record, such as a table or a file."
        name="lookHere"
        dir="auto"
        maxLength={2000}
        defaultValue={stored.lookHere}
      />
      <div className="grid grid-cols-2 gap-3">
        <InputField
          label="Family"
          hint="Tasks of one kind."
          name="family"
          dir="auto"
          maxLength={200}
          list={families}
          defaultValue={stored.family}
        />
        <Field label="Suite" hint="A regression task should always pass.">
          <select name="suite" className="input" defaultValue={stored.suite}>
            <option value="capability">Capability</option>
            <option value="regression">Regression</option>
          </select>
        </Field>
      </div>
      <datalist id={families}>
        {card.families.map((family) => (
          <option key={family}>{family}</option>
        ))}
      </datalist>
      {reference !== null && (
        <p>
          <input type="hidden" name="trialId" value={reference} />
          <input type="hidden" name="wasPinned" value={String(reference === card.referenceTrialId)} />
          <label>
            <input
              type="checkbox"
              name="pinned"
              value={reference}
              className="mr-2 align-middle"
              defaultChecked={reference === card.referenceTrialId}
            />
            {trialId ? "This trial is" : "A trial is pinned as"} the known-good reference: warn if its grader
            fails it.
          </label>{" "}
          {card.referenceTrialId !== null && card.referenceTrialId !== trialId && (
            <PageLink to={reviewPath(card.referenceTrialId)}>Open the reference</PageLink>
          )}
        </p>
      )}
      <Versions versions={card.versions} />
      <SubmitButton className="self-end">Save card</SubmitButton>
    </SaveForm>
  );
}

function Versions({ versions }: Pick<CardDetail, "versions">): ReactNode {
  if (versions.length < 2) return null;
  return (
    <details>
      <summary className="text-muted">Versions of the done sentence</summary>
      <ol className="mt-2 flex flex-col gap-2">
        {versions.map(({ version, done, author, at }) => (
          <li key={version}>
            <p className="text-xs text-muted">
              {version === 0 ? (
                "As imported"
              ) : (
                <>
                  Version {version}, {author ?? "from the command line"}, <Day at={at} />
                </>
              )}
            </p>
            <p dir="auto" className="wrap-anywhere">
              {done || "None"}
            </p>
          </li>
        ))}
      </ol>
    </details>
  );
}
