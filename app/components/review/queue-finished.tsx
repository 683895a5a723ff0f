import type { ReactNode } from "react";
import { Link } from "react-router";
import { plural } from "~/domain/format";
import type { Queue } from "~/services/review/queue";
import type { TrialView } from "~/services/review/trial-view";
import { useProjectPath } from "../layout/project-path";
import type { Labels } from "./use-labels";

interface QueueFinishedProps {
  queue: Queue;
  run: TrialView["run"];
  unsent: Labels["unsent"];
  /** Leads to words that were never saved, if there are any. */
  drafts: ReactNode;
  onUndo: (() => void) | undefined;
}

/** A pause before the results, in which a slip on the last trial can still be undone blind. */
export function QueueFinished({
  queue: { round, trialIds },
  run,
  unsent,
  drafts,
  onUndo,
}: QueueFinishedProps): ReactNode {
  const path = useProjectPath();
  const next = round
    ? { to: `/rounds/${round.id}`, name: "See the results" }
    : { to: run ? `/runs/${run.id}` : "", name: run ? "Back to the run" : "Go home" };
  return (
    <main className="flex flex-1 flex-col items-center justify-center gap-3 px-5 text-center">
      <h1 className="text-xl font-semibold">
        {unsent !== "none"
          ? unsent === "saving"
            ? "Saving your labels…"
            : "Not everything is saved"
          : round
            ? `You have labelled ${trialIds.length > 1 ? "all " : ""}${plural(trialIds.length, "trial")}`
            : "That was the last trial"}
      </h1>
      {unsent === "none" && (
        <>
          <p className="max-w-md text-muted">
            {drafts ? <>{drafts}.</> : "Every label is saved."}{" "}
            {round && "The results show the grader and the other reviewers, so make any correction first."}
          </p>
          <div className="flex flex-wrap justify-center gap-2">
            <Link ref={(link) => link?.focus()} className="button button-primary" to={path(next.to)}>
              {next.name}
            </Link>
            {onUndo && (
              <button type="button" className="button" onClick={onUndo}>
                Undo <kbd aria-hidden>z</kbd>
              </button>
            )}
          </div>
        </>
      )}
    </main>
  );
}
