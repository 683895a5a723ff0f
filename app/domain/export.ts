import { count, plural } from "./format";
import type { PassOrFail } from "./trial";

export const EXPORT_KINDS = ["trials", "labels", "failures"] as const;
export type ExportKind = (typeof EXPORT_KINDS)[number];

/** Selected trials that an export does not hold. */
export interface LeftOut {
  disputed: number;
  waiting: number;
  owedByYou: number;
}

export function leftOutSentences({ disputed, waiting, owedByYou }: LeftOut): string[] {
  const unsettled = [
    disputed > 0 && `${count(disputed)} disputed`,
    waiting > 0 && `${count(waiting)} still being labelled`,
  ].filter(Boolean);
  return [
    unsettled.length > 0 && `Left out for want of a final label: ${unsettled.join(", ")}.`,
    owedByYou > 0 && withheldSentence(owedByYou),
  ].filter((sentence) => sentence !== false);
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
