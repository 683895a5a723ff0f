import { upperFirst } from "es-toolkit";
import type { Estimate } from "../estimate";
import type { FindingKind } from "../evidence/finding";
import { count } from "../format";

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

/** `did`, for a line that sets no code apart. */
export function plainDid({ did }: Example): string {
  return did.replace(/`([^`]*)`/g, (_, code: string) => (code.includes(" ") ? `“${code}”` : code));
}

export type Occurrence = PatternName & Example;

/** The pattern of the trials that the grader failed, and that are in no other. */
export const NO_FINDING = {
  id: "none",
  kind: "none",
  subject: "",
  text: "Failed by the grader, with nothing amiss in the record",
} as const;

/** Against an earlier run, on the tasks that both have. `same` is a change that cannot be told from noise. */
export interface PatternChange {
  direction: "new" | "grown" | "same" | "shrunk" | "gone";
  /** The trials that have it. */
  before: number;
  after: number;
  /** In the share of a task's trials. */
  difference: Estimate | null;
  /** That difference in trials of the later run, which may have tried its tasks more or less often. */
  trials: number;
}

export function changeWords({ direction, trials, before }: PatternChange): string {
  return {
    new: "new",
    grown: `${count(trials)} more`,
    same: "no clear change",
    shrunk: `${count(-trials)} fewer`,
    gone: `gone, from ${count(before)}`,
  }[direction];
}

/** Of the words in which kin differ, a title takes as many as fit in this many characters. */
const NAMED_LENGTH = 50;

/** One title for kin: "Set the wrong amount or method on a refund". */
export function titleOf(...kin: Wording[]): string {
  const [before = "", , after = ""] = kin[0] ?? [];
  let length = 0;
  const named = kin
    .map(([, own]) => own)
    .filter((own, at) => (length += own.length + 2) <= NAMED_LENGTH || at === 0);
  const more = named.length < kin.length ? ", and the like" : "";
  const last = named.pop() ?? "";
  const listed = named.length > 0 ? `${named.join(", ")} or ${last}` : last;
  return upperFirst(`${before}${listed}${after}${more}`);
}
