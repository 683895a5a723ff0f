import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import { NO_FINDING } from "~/domain/patterns/pattern";
import { trialsPath } from "~/domain/runs/trial-filter";
import type { ListedPattern } from "~/services/modes/pattern-modes";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { ReadPattern } from "../runs/pattern-table";
import { SaveForm } from "../saving/save-form";
import { Answer } from "../ui/answer";
import { DialogButton } from "../ui/dialog";
import { NameField, SubmitButton } from "../ui/field";
import { PageLink } from "../ui/page-link";

/** Over the list of a pattern's trials. `children` says how many there are. */
export function PatternAnswer({
  pattern,
  children,
}: {
  pattern: ListedPattern;
  children: ReactNode;
}): ReactNode {
  const { id, runId, text, also, parts, mode, purged } = pattern;
  const mayRead = useVisitor().may("reviewer");
  const next = (
    <div className="flex flex-wrap items-start gap-2">
      {mayRead && !mode && id !== NO_FINDING.id && <MakeMode pattern={pattern} />}
      {!purged && <ReadPattern runId={runId} pattern={pattern} />}
    </div>
  );
  return (
    <Answer says={<bdi>{text}</bdi>} next={next}>
      {children}
      {also.length > 0 && <p>Nearly always with it: {also.join("; ")}.</p>}
      {parts.length > 0 && (
        <ul aria-label="Its parts">
          {parts.map((part) => (
            <li key={part.id}>
              <PageLink to={trialsPath({ run: String(runId), pattern: part.id })}>{part.text}</PageLink> (
              {count(part.trials)})
            </li>
          ))}
        </ul>
      )}
      {mode && (
        <p>
          Reviewers who fail such a trial are offered the failure mode{" "}
          <PageLink to={`/modes/${mode.id}`}>{mode.name}</PageLink>.
        </p>
      )}
    </Answer>
  );
}

function MakeMode({ pattern: { id, runId, text, trials } }: { pattern: ListedPattern }): ReactNode {
  const path = useProjectPath();
  return (
    <DialogButton
      label="Make it a failure mode"
      description={`None of its ${plural(trials, "trial")} is tagged by this. A reviewer who fails one is offered the mode. Give the name of a mode that you have, to offer that one.`}
    >
      {(close) => (
        <SaveForm
          draft={`mode from pattern ${id}`}
          action={path("/data/pattern-mode")}
          className="flex flex-col gap-3"
          onSaved={close}
        >
          <input type="hidden" name="runId" value={runId} />
          <input type="hidden" name="pattern" value={id} />
          <NameField label="Name" defaultValue={text.slice(0, 200)} />
          <SubmitButton className="self-end">Save the mode</SubmitButton>
        </SaveForm>
      )}
    </DialogButton>
  );
}
