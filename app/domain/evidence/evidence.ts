import type { PurgedFigures } from "../purged";
import type { Trial } from "../trial";
import { whatHappened } from "./actual";
import { claimedOf } from "./claims/claimed";
import { History } from "./claims/history";
import { findingsOf } from "./findings";
import type { EvidenceRules } from "./rules";
import { emptyActual, type Evidence } from "./types";

/** Raise it whenever a trial would give other evidence, so that stored facts are derived again. */
export const EVIDENCE_VERSION = 5;

/** First what happened, then what was said of it, then what deserves a look. */
export function evidenceOf(trial: Trial, rules: EvidenceRules): Evidence {
  if (trial.purged) return keptEvidence(trial.purged);
  return evidenceIn(historyOf(trial, rules));
}

export function historyOf(trial: Trial, rules: EvidenceRules): History {
  return new History(whatHappened(trial, rules));
}

export function evidenceIn(history: History): Evidence {
  const claimed = claimedOf(history);
  return { ...history.actual, ...claimed, findings: findingsOf(history, claimed) };
}

function keptEvidence(purged: PurgedFigures): Evidence {
  const { stance, claimedSuccess, matchesGoal } = purged;
  const said = { stance, claimedSuccess, claims: [], closingStep: null, unmentioned: [] };
  return { ...emptyActual(), ...said, matchesGoal, findings: [], purged };
}
