// The sentences over a trial's claims. They count doubts, and never give a verdict.
import { uniqBy } from "es-toolkit";
import { count } from "../format";
import { WAS_PURGED } from "../purged";
import type { Finding } from "./finding";
import type { Evidence } from "./types";

const NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

export function headlineOf(evidence: Evidence): string {
  if (evidence.purged) return WAS_PURGED;
  return `${stanceSentence(evidence)} ${recordSentence(evidence)}`.trim();
}

/** The claims that are contradicted, or that a finding tells of. */
export function doubtedClaims({ claims, findings }: Evidence): Set<number> {
  return new Set([
    ...claims.flatMap(({ support }, index) => (support === "contradicted" ? index : [])),
    ...findings.flatMap(({ claim }) => claim ?? []),
  ]);
}

/** One fault is one doubt, however often it was misreported, and whether or not the goal shows it too. */
function doubtsIn(evidence: Evidence): number {
  const doubted = doubtedClaims(evidence);
  const claims = uniqBy(
    evidence.claims.filter((_, index) => doubted.has(index)),
    ({ because }) => because,
  );
  const unmade = claims.filter(({ support, changes }) => support === "contradicted" && changes.length === 0);
  const open = evidence.findings.filter(({ claim }) => claim === undefined);
  const missing = open.filter(({ kind }) => kind === "missing");
  const isRetold = (finding: Finding): boolean => {
    const { kind, change = -1 } = finding;
    if (kind === "nothing-changed") return claims.length + open.length > 1;
    if (kind === "missing") return missing.indexOf(finding) < unmade.length;
    return kind === "wrong" && claims.some(({ changes }) => changes.includes(change));
  };
  return claims.length + open.filter((finding) => !isRetold(finding)).length;
}

function stanceSentence({ stance, closingStep }: Evidence): string {
  if (closingStep === null) return "The agent left no closing message.";
  if (stance === null) return "The agent’s words are in a language that Readback does not check.";
  return {
    done: "The agent says it is done.",
    partial: "The agent says it is partly done.",
    "not-done": "The agent says it is not done.",
    none: "The agent does not say whether it is done.",
  }[stance];
}

function recordSentence(evidence: Evidence): string {
  const { stance, claims, problems, checks } = evidence;
  const doubts = doubtsIn(evidence);
  if (doubts > 0) {
    return stance === "done"
      ? `The record raises ${spelled(doubts, "doubt", "doubts")}.`
      : `The record has ${spelled(doubts, "thing", "things")} to look at.`;
  }
  if (problems.length > 0) return "Part of the record cannot be read.";
  const unmet = checks.filter(({ met, layer }) => met === false && layer !== "budget").length;
  if (unmet > 0) return `The record does not meet ${spelled(unmet, "check", "checks")}.`;
  // Declining can be what the task asks for.
  if (stance !== "done") return evidence.matchesGoal ? "The records are as the goal asks." : "";
  if (evidence.source === "none" && evidence.files.length + evidence.testRuns.length === 0)
    return "No change is on record to check that against.";
  const unverified = claims.filter(({ support }) => support === "unverified").length;
  return unverified > 0
    ? `The record leaves ${spelled(unverified, "claim", "claims")} unverified.`
    : "Nothing found in the record contradicts it.";
}

function spelled(value: number, one: string, many: string): string {
  return `${NUMBERS[value] ?? count(value)} ${value === 1 ? one : many}`;
}

/** A finding without the claim that it quotes. Against a claim, a refusal says more than the change that never came. */
export function recordOn({ kind, text, claim = -1 }: Finding, { claims, findings }: Evidence): string {
  const refutes = kind === "false-claim" || kind === "tests-failing";
  if (!refutes || claims[claim]?.support !== "contradicted") return text;
  const refusal = findings.find((other) => other.kind === "refused-write" && other.claim === claim);
  return refusal?.text ?? claims[claim].because;
}

/** Not a line of a list, such as "Total: $54", which means nothing without the sentence above it. */
export function readsAlone(claim: string): boolean {
  return (
    /\p{L}[.!。！]\W*$/u.test(claim) ||
    claim.split(/\s+/).filter((word) => /^\p{Ll}+$/u.test(word)).length >= 2
  );
}
