import type { ReactNode } from "react";
import type { Answers } from "~/services/review/trial-view";
import { MarkList } from "../evidence/mark-list";
import type { Focus } from "../review/focus";
import { VerdictMark } from "../ui/verdict-mark";

/** Each reviewer's label and note, side by side. The grader is left out: the resolution will be used to judge it. */
export function Sides({
  answers,
  onFocus,
}: {
  answers: Answers;
  onFocus: (focus: Focus) => void;
}): ReactNode {
  return (
    <ul
      aria-label="Labels"
      className="grid shrink-0 grid-cols-[repeat(auto-fit,minmax(14rem,1fr))] gap-3 max-md:-order-2 md:max-h-[30dvh] md:overflow-y-auto"
    >
      {answers.review?.labels.map(({ reviewer, verdict, note, modes, step, marks }) => (
        <li key={reviewer} className="panel min-w-0 px-3.5 py-2 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-x-3">
            <bdi className="font-semibold">{reviewer}</bdi> <VerdictMark value={verdict} />
            {modes.map((mode) => (
              <bdi key={mode} className="chip">
                {mode}
              </bdi>
            ))}
            {step !== null && (
              <button type="button" className="link" onClick={() => onFocus({ step, claim: null })}>
                Go to their step
              </button>
            )}
          </p>
          <p dir="auto" className={note ? "whitespace-pre-wrap" : "text-muted"}>
            {note || "No note."}
          </p>
          <MarkList marks={marks} onFocus={onFocus} />
        </li>
      ))}
    </ul>
  );
}
