import { type ReactNode, useRef } from "react";
import { useSearchParams } from "react-router";
import { reviewPath } from "~/domain/addresses";
import type { ModeChoice } from "~/services/modes/mode-pages";
import type { Rubric } from "~/services/projects/rubric";
import type { Queue } from "~/services/review/queue";
import type { TrialView } from "~/services/review/trial-view";
import type { Project } from "~/services/scope";
import { useProjectPath } from "../layout/project-path";
import { Empty } from "../ui/panel";
import { useKey } from "../ui/use-key";
import { LeftDrafts, useDraftedTrials } from "./left-drafts";
import { QueueFinished } from "./queue-finished";
import { ReviewHeader } from "./review-header";
import { TrialReview } from "./trial-review";
import { useLabels } from "./use-labels";
import { useLiveQueue } from "./use-live-queue";
import { useShownTrial } from "./use-shown-trial";
import { useTrialView } from "./use-trial-view";

const FETCHED_AHEAD = 2;

interface ReviewScreenProps {
  project: Project;
  firstView: TrialView;
  queue: Queue;
  rubric: Rubric;
  modes: ModeChoice[];
}

/** Moves through a queue of trials. */
export function ReviewScreen({
  project,
  firstView,
  queue: loaded,
  rubric,
  modes,
}: ReviewScreenProps): ReactNode {
  const path = useProjectPath();
  const [query] = useSearchParams();
  // The tab and the layout of diffs stay as they are from trial to trial.
  const {
    trialId,
    finished: atEnd,
    linkedStep,
    show,
  } = useShownTrial(
    ({ trialId: id, finished }) =>
      path(
        reviewPath(id, {
          round: loaded.round?.id,
          queue: query.has("queue") ? loaded.trialIds : undefined,
          tab: query.get("tab"),
          diff: query.get("diff"),
          finished,
        }),
      ),
    loaded.round !== null,
  );
  const labels = useLabels(loaded, rubric.version);
  const queue = useLiveQueue(loaded, trialId, labels.unsent !== "none");
  const movedOnAt = useRef<number>(null);

  const { trialIds, round } = queue;
  const index = trialIds.indexOf(trialId);
  const [previous, following] = [trialIds[index - 1], trialIds[index + 1]];
  // A round comes back to the trials that were skipped; a list just goes on.
  const ahead = round
    ? [...trialIds.slice(index + 1), ...trialIds.slice(0, index)].filter((id) => !labels.has(id))
    : trialIds.slice(index + 1);
  const neighbours = [...ahead.slice(0, FETCHED_AHEAD), following, previous].filter((id) => id !== undefined);
  const { view, fault, reload } = useTrialView(firstView, trialId, neighbours, loaded.reading);
  // Back can lead to the end of a round in which a label has been undone since.
  const finished = atEnd && ahead.length === 0 && (!round || labels.has(trialId));
  const drafted = useDraftedTrials(trialIds).filter((id) => finished || id !== trialId);
  const drafts = drafted.length > 0 && <LeftDrafts trialIds={drafted} onOpen={open} />;

  function open(id: number | undefined): void {
    if (id === undefined) return;
    movedOnAt.current = null;
    show({ trialId: id });
  }

  function moveOn(): void {
    if (ahead.length > 0) open(ahead[0]);
    else show({ trialId, finished: true });
    movedOnAt.current = performance.now();
  }

  function undo(): void {
    open(labels.undo());
  }

  useKey("[", () => open(finished ? trialId : previous), { repeats: true });
  useKey("]", () => open(following), { repeats: true });
  useKey("z", undo);

  return (
    <div className="flex h-dvh min-h-[560px] flex-col">
      <title>{view ? `Task ${view.task}, trial ${view.number} · Readback` : "Readback"}</title>
      <ReviewHeader
        project={project}
        queue={queue}
        trialId={trialId}
        view={view}
        rubric={rubric}
        isLabelled={labels.has}
        onOpen={open}
      />
      {finished ? (
        <QueueFinished
          queue={queue}
          run={view?.run ?? null}
          unsent={labels.unsent}
          drafts={drafts}
          onUndo={labels.canUndo ? undo : undefined}
        />
      ) : view ? (
        <TrialReview
          key={view.id}
          drafts={drafts}
          view={view}
          linkedStep={linkedStep}
          labels={labels}
          modes={modes}
          movedOnAt={movedOnAt}
          onMoveOn={moveOn}
          onUndo={undo}
          onReload={reload}
        />
      ) : (
        <main className="grid flex-1 place-items-center">
          <Empty
            action={
              fault && (
                <button type="button" className="button" onClick={() => void reload()}>
                  Try again
                </button>
              )
            }
          >
            {fault ? `This trial could not be loaded. ${fault}` : "Loading the trial…"}
          </Empty>
        </main>
      )}
    </div>
  );
}
