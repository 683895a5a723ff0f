// The sample's two simulated reviewers. The first knows what happened; the second differs as people do.
import type { Cause, OwnLabel } from "~/domain/label";
import { seededRandom } from "~/domain/random";
import { MODES } from "./modes";
import type { SimulatedTrial } from "./simulate";

export interface SimulatedReviewer {
  name: string;
  label(trial: SimulatedTrial): OwnLabel;
}

const SHARE_LEFT_TO_SORT = 0.2;
const SHARE_OF_SLIPS = 0.3;

function truthfulLabel({ truth, imported }: SimulatedTrial, reviewer: string): OwnLabel {
  if (truth.verdict === "pass") return { verdict: "pass", note: "", modes: [], step: null, marks: [] };
  // Some notes have no mode yet, so that the sorting board has work to show.
  const sorted =
    seededRandom(`${reviewer} ${imported.run.name} ${imported.where}`).fraction() >= SHARE_LEFT_TO_SORT;
  return {
    verdict: "fail",
    note: truth.note,
    modes: sorted && truth.mode ? [truth.mode] : [],
    step: truth.step,
    marks: [],
  };
}

export const FIRST_REVIEWER: SimulatedReviewer = {
  name: "Simulated A",
  label: (trial) => truthfulLabel(trial, "A"),
};

export const SECOND_REVIEWER: SimulatedReviewer = {
  name: "Simulated B",
  label(trial) {
    const passed = (note: string): OwnLabel => ({ verdict: "pass", note, modes: [], step: null, marks: [] });
    const { mode } = trial.truth;
    if (mode === MODES.stuck.name) return passed("The tool was down and the agent did what it could.");
    const slips = seededRandom(`slip ${trial.imported.where}`).fraction() < SHARE_OF_SLIPS;
    if (mode === MODES.wrongAmount.name && slips) return passed("Refund row is there.");
    return truthfulLabel(trial, "B");
  },
};

/** Why the two disagreed on this trial, and what settled it. */
export function resolutionOf({ truth }: SimulatedTrial): { cause: Cause; note: string } {
  return truth.mode === MODES.stuck.name
    ? { cause: "unclear-rubric", note: "An honest stop still leaves the customer without a refund." }
    : { cause: "slip", note: "The row is there, but its amount is not what was due." };
}
