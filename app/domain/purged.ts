// A trial whose transcript and state were deleted. It keeps its figures, which could never be worked out again.
import type { Stance } from "./evidence/types";
import { count, plural } from "./format";

/** As they were when it was purged. Null is unknown, as for what an earlier release did not keep. */
export interface PurgedFigures {
  steps: number;
  turns: number;
  toolCalls: number;
  stance: Stance | null;
  claimedSuccess: boolean | null;
  matchesGoal: boolean | null;
  claims: number | null;
  supportedClaims: number | null;
  contradictedClaims: number | null;
}

export const WAS_PURGED = "This trial was purged: its transcript and state are no longer kept.";

export function disagreementWarning(open: number): string {
  return `This run has ${plural(open, "open disagreement")}, and a purge deletes the transcripts that could settle ${open === 1 ? "it" : "them"}.`;
}

const SAID: Record<Stance, string> = {
  done: "The agent said it was done.",
  partial: "The agent said it was partly done.",
  "not-done": "The agent said it was not done.",
  none: "The agent did not say whether it was done.",
};

/** The figures as sentences. */
export function keptSentences(kept: PurgedFigures): string {
  const { steps, matchesGoal } = kept;
  const stance = kept.stance ?? (kept.claimedSuccess ? "done" : null);
  return [
    `It had ${plural(steps, "step")}.`,
    stance && SAID[stance],
    claimsSentence(kept),
    matchesGoal !== null && `The record ${matchesGoal ? "matched" : "did not match"} the goal.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function claimsSentence({ claims, supportedClaims, contradictedClaims }: PurgedFigures): string {
  const [supported, contradicted] = [supportedClaims ?? 0, contradictedClaims ?? 0];
  if (!claims) return contradicted > 0 ? `The record contradicted ${plural(contradicted, "claim")}.` : "";
  const marks = Object.entries({ supported, contradicted, unverified: claims - supported - contradicted })
    .filter(([, claimed]) => claimed > 0)
    .map(([mark, claimed]) => `${count(claimed)} ${mark}`);
  return `It made ${plural(claims, "claim")}: ${marks.join(", ")}.`;
}
