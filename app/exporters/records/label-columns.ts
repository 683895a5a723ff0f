import type { LabelRecord } from "~/domain/label";
import type { Cell } from "../csv";

const LABEL_COLUMNS = [
  "reviewer",
  "verdict",
  "note",
  "modes",
  "step",
  "blind",
  "blindVerdict",
  "sawGoal",
  "rubricVersion",
  "source",
  "at",
] as const;

export type LabelColumn = (typeof LABEL_COLUMNS)[number] | "marks";

export function labelColumns(anyMarks: boolean): LabelColumn[] {
  return anyMarks ? [...LABEL_COLUMNS, "marks"] : [...LABEL_COLUMNS];
}

export function labelCells(label: LabelRecord | undefined, columns: LabelColumn[]): Cell[] {
  const cells = label && {
    ...label,
    modes: label.modes.join("|"),
    marks: label.marks && JSON.stringify(label.marks),
  };
  return columns.map((column) => cells?.[column]);
}
