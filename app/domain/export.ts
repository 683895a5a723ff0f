import { count, plural } from "./format";
import type { PassOrFail } from "./trial";

export const EXPORT_KINDS = ["trials", "labels", "failures"] as const;
export type ExportKind = (typeof EXPORT_KINDS)[number];

/** Where a selection may have missed trials. */
export interface UnreadRuns {
  /** How many archived runs it leaves out. */
  archivedRuns: number;
  /** How many purged runs its search could not read, but for their notes. */
  purgedRuns: number;
}

/** Trials that an export does not hold. */
export interface LeftOut extends UnreadRuns {
  disputed: number;
  waiting: number;
  owedByYou: number;
}

export function leftOutSentences({ disputed, waiting, owedByYou, ...unread }: LeftOut): string[] {
  const unsettled = [
    disputed > 0 && `${count(disputed)} disputed`,
    waiting > 0 && `${count(waiting)} still being labelled`,
  ].filter(Boolean);
  return [
    unsettled.length > 0 && `Left out for want of a final label: ${unsettled.join(", ")}.`,
    owedByYou > 0 && withheldSentence(owedByYou),
    ...unreadSentences(unread),
  ].filter((sentence) => sentence !== false);
}

export function unreadSentences({ archivedRuns, purgedRuns }: UnreadRuns): string[] {
  return [
    purgedRuns > 0 && unsearchedSentence(purgedRuns),
    archivedRuns > 0 && `Left out: ${plural(archivedRuns, "archived run")}.`,
  ].filter((sentence) => sentence !== false);
}

export function unsearchedSentence(purgedRuns: number): string {
  return `In ${plural(purgedRuns, "purged run")}, only notes are left to search.`;
}

export function withheldSentence(owed: number): string {
  return `Withheld: ${plural(owed, "trial")} on which you still owe a label.`;
}

/** How a labelled trial was chosen, which is what lets another project rebuild the sample. */
export interface Sampling {
  /** `later`: picked by hand after the random draw began, so it has no weight yet. */
  chosen: "random" | "hand" | "later";
  /** The trials in its run. */
  population: number;
  /** On a run's first record, and only where the weights alone would not rebuild its sample. */
  design?: SampleDesign;
}

export interface SampleDesign {
  /** False when the strata were not formed by the verdicts that the records carry first. */
  byVerdict?: boolean;
  /** Trials of the sample that have no record, for want of a final label. */
  disputed?: {
    task: string;
    trial: number;
    chosen: Sampling["chosen"];
    weight: number;
    verdict: PassOrFail | null;
  }[];
  /** The run's trials that two people labelled, where the file leaves some out by their answers. */
  compared?: number;
  /** Strata that have no label yet. */
  unlabelled?: { verdict: PassOrFail | null; trials: number }[];
}

export interface StepNoteRecord {
  reviewer: string;
  step: number;
  quote: string;
  note: string;
  at: string;
}

/** Names a trial across projects. */
export function trialKey({ run, task, number }: { run: string; task: string; number: number }): string {
  return `${run}/${task}/${number}`;
}
