import type { ReactNode } from "react";
import type { TrialView } from "~/services/review/trial-view";
import { TaskCard } from "./task-card";

/** In place of the conversation and the evidence: the card, the figures that were kept, and the labels. */
export function PurgedTrial({ view, children }: { view: TrialView; children?: ReactNode }): ReactNode {
  return (
    <div className="min-h-0 flex-1 overflow-y-auto p-3">
      <div className="mx-auto flex max-w-3xl flex-col gap-3">
        <div className="flex flex-col max-md:gap-3">
          <TaskCard view={view} />
          <p className="panel px-3.5 py-3 md:rounded-t-none md:border-t-0">{view.evidence.keptFigures}</p>
        </div>
        {children}
      </div>
    </div>
  );
}
