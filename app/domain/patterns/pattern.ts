import { upperFirst } from "es-toolkit";
import type { FindingKind } from "../evidence/finding";

/** The findings' kinds, and what shows even in a trial with no state: how its calls went, and how it ended. */
export type PatternKind = FindingKind | "failed-call" | "loop" | "limit" | "crash" | "stance" | "none";

/** A sentence around the words in which it differs from its kin: ["Set the wrong ", "amount", " on a refund"]. */
export type Wording = [before: string, own: string, after: string];

/** A pattern, without ids or values. */
export interface PatternName {
  kind: PatternKind;
  subject: string;
  wording: Wording;
}

/** How a pattern shows in one trial. */
export interface Example {
  /** The agent's claim about it, or else its closing words. */
  said?: string;
  /** What the record shows, as a sentence. Code is in backticks. */
  did: string;
}

export type Occurrence = PatternName & Example;

/** The pattern of the trials that the grader failed, and that are in no other. */
export const NO_FINDING = {
  id: "none",
  kind: "none",
  subject: "",
  title: "Failed by the grader, with nothing amiss in the record",
} as const;

const MOST_NAMED = 4;

/** One title for kin: "Set the wrong amount or method on a refund". */
export function titleOf(...kin: Wording[]): string {
  const [before = "", , after = ""] = kin[0] ?? [];
  const named = kin.slice(0, MOST_NAMED).map(([, own]) => own);
  const last = named.pop() ?? "";
  const listed = named.length > 0 ? `${named.join(", ")} or ${last}` : last;
  return upperFirst(`${before}${listed}${after}${kin.length > MOST_NAMED ? ", and the like" : ""}`);
}
