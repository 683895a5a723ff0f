import type { LabelRecord } from "~/domain/label";
import type { Cell } from "../csv";

export const LABEL_COLUMNS = [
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
  "marks",
] as const;

export function labelCells(label: LabelRecord | undefined): Cell[] {
  const cells = label && {
    ...label,
    modes: label.modes.join("|"),
    marks: label.marks && JSON.stringify(label.marks),
  };
  return LABEL_COLUMNS.map((column) => cells?.[column]);
}
