// A row for each trial. Each reviewer's label takes a numbered group of columns.
import { EXPORT_KINDS, trialKey } from "~/domain/export";
import { keptSentences } from "~/domain/purged";
import { type Cell, csvLine } from "../csv";
import type { ExportFormat, ExportItem, WholeItem, Writer } from "./format";
import { type LabelColumn, labelCells, labelColumns } from "./label-columns";

type Columns<Item> = Record<string, (item: Item) => Cell>;

const NAME: Columns<ExportItem> = {
  id: trialKey,
  run: ({ run }) => run,
  task: ({ task }) => task,
  trial: ({ number }) => number,
};

const PURGED: Columns<ExportItem> = { purged: ({ purged }) => purged };

const REVIEW: Columns<ExportItem> = {
  final: ({ review }) => review?.final,
  modes: ({ review }) => review?.modes.join("|"),
  split: ({ split }) => split,
  weight: ({ review }) => review?.weight,
  graderVerdict: ({ verdict }) => verdict,
  resolvedBy: ({ review }) => review?.resolution?.reviewer,
  resolutionCause: ({ review }) => review?.resolution?.cause,
  resolutionNote: ({ review }) => review?.resolution?.note,
};

const OUTCOME: Columns<WholeItem> = {
  status: ({ trial }) => trial.status,
  claimedSuccess: (item) => item.evidence().claimedSuccess,
  matchesGoal: (item) => item.evidence().matchesGoal,
};

const TRIAL: Columns<WholeItem> = {
  verdict: ({ verdict }) => verdict,
  steps: ({ trial }) => trial.purged?.steps ?? trial.steps.length,
  tokens: ({ trial }) => trial.cost.tokens,
  usd: ({ trial }) => trial.cost.usd,
  seconds: ({ trial }) => trial.cost.seconds,
};

const EVIDENCE: Columns<WholeItem> = {
  claims(item) {
    const { claims, purged } = item.evidence();
    return purged
      ? `Purged. ${keptSentences(purged)}`
      : lines(claims, ({ support, text }) => `${support}: ${text}`);
  },
  changes(item) {
    const { changes, files, source } = item.evidence();
    const ofRecords = changes.map(({ kind, path }) => `${kind}: ${path.join(".")}`);
    return [
      ...ofRecords,
      ...(source === "tool-calls" ? files.map(({ path }) => `changed: ${path}`) : []),
    ].join("\n");
  },
  stepNotes: ({ stepNotes }) =>
    lines(stepNotes, ({ step, reviewer, note }) => `step ${step}, ${reviewer}: ${note}`),
};

export const trialCsv: ExportFormat = {
  extension: "csv",
  kinds: EXPORT_KINDS,
  start({ kind, mostReviewers, anyPurged, anyMarks }) {
    const ofLabel = labelColumns(anyMarks);
    const name = { ...NAME, ...(anyPurged && PURGED) };
    if (kind === "labels") return { brief: writer({ ...name, ...REVIEW }, mostReviewers, ofLabel) };
    const more =
      kind === "failures"
        ? { ...REVIEW, ...OUTCOME, ...EVIDENCE }
        : { ...OUTCOME, ...TRIAL, ...(mostReviewers > 0 && REVIEW) };
    return { whole: writer<WholeItem>({ ...name, ...more }, mostReviewers, ofLabel) };
  },
};

function writer<Item extends ExportItem>(
  columns: Columns<Item>,
  reviewers: number,
  ofLabel: LabelColumn[],
): Writer<Item> {
  const seats = Array.from({ length: reviewers }, (_, seat) => seat);
  const cells = Object.values(columns);
  return {
    head: csvLine([
      ...Object.keys(columns),
      ...seats.flatMap((seat) => ofLabel.map((name) => `${name}${seat + 1}`)),
    ]),
    item(item) {
      const row = cells.map((cell) => cell(item));
      for (const seat of seats) row.push(...labelCells(item.review?.labels[seat], ofLabel));
      return csvLine(row);
    },
  };
}

function lines<Each>(items: Each[], line: (each: Each) => string): string {
  return items.map(line).join("\n");
}
