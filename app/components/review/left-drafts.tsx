import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import { useDraftNames } from "../saving/use-draft";

/** Those of these trials on which something was typed or chosen, and left without being saved. */
export function useDraftedTrials(trialIds: number[]): number[] {
  const drafted = useDraftNames("trial ").map((name) => Number(name.split(" ")[1]));
  return [...new Set(drafted)].filter((id) => trialIds.includes(id));
}

export function LeftDrafts({
  trialIds,
  onOpen,
}: {
  trialIds: number[];
  onOpen: (trialId: number) => void;
}): ReactNode {
  const [first] = trialIds;
  return (
    first !== undefined && (
      <button type="button" className="font-medium text-warn underline" onClick={() => onOpen(first)}>
        Open the {trialIds.length === 1 ? "trial" : `first of ${plural(trialIds.length, "trial")}`} with an
        unsaved draft
      </button>
    )
  );
}
