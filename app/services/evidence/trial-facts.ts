import { hash } from "node:crypto";
import { evidenceIn, historyOf } from "~/domain/evidence/evidence";
import { privateValues } from "~/domain/evidence/privacy";
import { createMask } from "~/domain/masking/mask";
import type { EvidenceRules } from "~/domain/evidence/rules";
import type { Evidence } from "~/domain/evidence/types";
import { occurrencesOf } from "~/domain/patterns/occurrences";
import { titleOf } from "~/domain/patterns/pattern";
import type { PurgedFigures } from "~/domain/purged";
import type { Trial } from "~/domain/trial";
import type { trialFacts } from "~db/schema/facts";
import type { LoadedTrial } from "../trials/load-trials";
import { shortHash } from "../trials/trial-codec";

const HASH_LENGTH = 10;
const MESSAGE_LENGTH = 300;

export function factsOf({ row, trial }: LoadedTrial, rules: EvidenceRules): typeof trialFacts.$inferInsert {
  const history = historyOf(trial, rules);
  const evidence = evidenceIn(history);
  const mask = rules.private?.length
    ? createMask({ privateValues: privateValues(trial, rules), sensitive: false })
    : (text: string) => text;
  const occurrences = occurrencesOf(history, evidence, mask);
  const { claims, claimedSuccess, matchesGoal, changes, files, unseen, has, problems } = evidence;
  const writes = evidence.writes.filter(({ refusal }) => refusal === undefined).length;
  const actions = trial.steps.flatMap((step) => (step.kind === "tool" ? [step.name] : [])).join("\n");
  const { retries } = trial.metadata;
  return {
    trialId: row.id,
    runId: row.runId,
    claimedSuccess,
    stance: evidence.stance,
    claims: claims.length,
    supportedClaims: claims.filter(({ support }) => support === "supported").length,
    contradictedClaims: claims.filter(({ support }) => support === "contradicted").length,
    matchesGoal,
    writes,
    actions: shortHash(actions).slice(0, HASH_LENGTH),
    ending: shortHash(endingOf(trial, evidence, actions)).slice(0, HASH_LENGTH),
    goalAsksChange:
      has.goal && has.before && problems.length === 0
        ? unseen.length > 0 || changes.some(({ kind }) => kind !== "unrequested")
        : null,
    changedNothing:
      !trial.gaps &&
      writes + files.length === 0 &&
      problems.length === 0 &&
      changes.every(({ kind }) => kind === "missing"),
    retries: typeof retries === "number" && Number.isSafeInteger(retries) ? Math.max(0, retries) : 0,
    patterns: occurrences.map(({ wording }) => patternId(titleOf(wording))).join(" "),
    patternNames: occurrences.map(({ kind, subject, wording }) => ({ kind, subject, wording })),
    examples: occurrences.map(({ said, did }) => ({ said, did })),
  };
}

/** For a trial that was purged before it was exported. What it did is unknown, so it is like no other. */
export function keptFacts(
  trialId: number,
  runId: number,
  kept: PurgedFigures,
): typeof trialFacts.$inferInsert {
  const { steps: _steps, turns: _turns, toolCalls: _calls, contradictedClaims, ...figures } = kept;
  const unknown = { writes: 0, actions: "", ending: String(trialId), changedNothing: false, retries: 0 };
  return { trialId, runId, ...figures, contradictedClaims: contradictedClaims ?? 0, ...unknown };
}

/** The same in every run and project. */
export function patternId(title: string): string {
  return hash("sha256", title).slice(0, HASH_LENGTH);
}

/** The error that stopped it, or else that of its last call; failing both, what it did and where that left things. */
function endingOf({ steps, status, stopReason }: Trial, evidence: Evidence, actions: string): string {
  const lastCall = steps.findLast((step) => step.kind === "tool");
  const callFailed = lastCall?.error ?? /^\W{0,3}error\b/i.test(lastCall?.result ?? "");
  const error = (status === "error" && stopReason) || (callFailed && lastCall?.result);
  // Ids and times differ between two messages that report the same fault.
  if (error) return error.slice(0, MESSAGE_LENGTH).replace(/\d+/g, "0");
  const amiss = evidence.changes.filter(({ kind }) => kind !== "done" && kind !== "changed");
  const outcome =
    amiss.length > 0
      ? amiss.map(({ kind, path, actual }) => [kind, path, actual])
      : steps[evidence.closingStep ?? -1];
  return JSON.stringify([status, actions, outcome]);
}
