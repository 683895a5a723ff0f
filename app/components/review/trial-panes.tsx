import { clsx } from "clsx";
import { memo, type ReactNode, useCallback, useState } from "react";
import type { TrialView } from "~/services/review/trial-view";
import { ClaimTable } from "../evidence/claim-table";
import { EvidenceTabs } from "../evidence/evidence-tabs";
import { Transcript } from "../transcript/transcript";
import type { Focus } from "./focus";
import { PurgedTrial } from "./purged-trial";
import { TaskCard } from "./task-card";

interface TrialPanesProps {
  view: TrialView;
  focus: Focus;
  onFocus: (focus: Focus) => void;
  /** Labels and verdicts, under the evidence, where their arrival moves nothing. */
  children?: ReactNode;
}

// Saving a label, or fetching the next trial, must not draw these again.
const Card = memo(TaskCard);
const Claims = memo(ClaimTable);
const Tabs = memo(EvidenceTabs);
const Conversation = memo(Transcript);

/** The conversation beside the evidence. A narrow screen has one column: headline, conversation, claims, tabs. */
export function TrialPanes({ view, focus, onFocus, children }: TrialPanesProps): ReactNode {
  const [enlarged, setEnlarged] = useState(false);
  const toggleEnlarged = useCallback(() => setEnlarged((before) => !before), []);
  if (view.evidence.keptFigures) return <PurgedTrial view={view}>{children}</PurgedTrial>;
  const props = { trialId: view.id, focus, onFocus };
  return (
    <div
      className={clsx(
        "min-h-0 flex-1 gap-3 p-3 max-md:flex max-md:flex-col max-md:overflow-y-auto md:grid md:grid-rows-[minmax(0,1fr)] md:px-4",
        enlarged ? "grid-cols-1" : "grid-cols-[minmax(0,2fr)_minmax(0,3fr)]",
      )}
    >
      <div
        className={clsx("flex min-h-0 flex-col", enlarged ? "flex-1" : "max-md:h-[52dvh] max-md:shrink-0")}
      >
        <Conversation
          transcript={view.transcript}
          enlarged={enlarged}
          onEnlarge={toggleEnlarged}
          {...props}
        />
      </div>
      <div className={clsx("min-h-0 flex-col gap-3", enlarged ? "hidden" : "contents md:flex")}>
        <div className="relative contents min-h-0 flex-1 flex-col *:shrink-0 md:flex md:overflow-y-auto md:rounded-xl">
          <Card view={view} />
          <section
            aria-label="Claimed"
            className="panel overflow-clip max-md:-order-1 md:mb-3 md:rounded-t-none md:border-t-0"
          >
            <Claims evidence={view.evidence} {...props} />
          </section>
          <Tabs evidence={view.evidence} verdicts={view.answers?.verdicts} className="grow" {...props} />
        </div>
        {children}
      </div>
    </div>
  );
}
