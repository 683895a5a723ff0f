// What an export format implements. A new one is a file here and a line in registry.ts.
import type { EvidenceRules } from "~/domain/evidence/rules";
import type { Evidence } from "~/domain/evidence/types";
import type { ExportKind, Sampling, StepNoteRecord } from "~/domain/export";
import type { Schedule } from "~/domain/import";
import type { LabelValue, ReviewRecord } from "~/domain/label";
import type { GraderVerdict, PassOrFail, Trial } from "~/domain/trial";

export interface ExportItem {
  run: string;
  task: string;
  number: number;
  /** The main grader's. */
  verdict: PassOrFail | null;
  split: string;
  purged: boolean;
  /** Absent for a trial with no label. */
  review?: ReviewRecord & {
    final: LabelValue | null;
    modes: string[];
    weight: number | null;
    sampling?: Sampling;
  };
}

export interface WholeItem extends ExportItem {
  trial: Trial;
  rules: EvidenceRules;
  /** On the first trial of a run that is exported whole. */
  schedule?: Schedule | undefined;
  verdicts: GraderVerdict[];
  stepNotes: StepNoteRecord[];
  evidence(): Evidence;
}

export interface Writer<Item> {
  head?: string;
  /** Empty when this format has no place for the item. */
  item(item: Item): string;
  end?(): string;
}

/** A `brief` writer is never given a trial's body, which keeps it quick. */
export type Writing = { brief: Writer<ExportItem> } | { whole: Writer<WholeItem> };

export interface ExportFormat {
  extension: "jsonl" | "csv";
  kinds: readonly ExportKind[];
  start(plan: { kind: ExportKind; mostReviewers: number; anyPurged: boolean; anyMarks: boolean }): Writing;
}
