// A row for each reviewer's label, in the columns that `labels import` reads.
import { csvLine } from "../csv";
import type { ExportFormat } from "./format";
import { labelCells, labelColumns } from "./label-columns";

export const reviewerCsv: ExportFormat = {
  extension: "csv",
  kinds: ["labels", "failures"],
  start: ({ anyMarks }) => ({
    brief: {
      head: csvLine(["run", "task", "trial", ...labelColumns(anyMarks), "final", "split", "weight"]),
      item: ({ run, task, number, split, review }) =>
        (review?.labels ?? [])
          .map((label) =>
            csvLine([
              run,
              task,
              number,
              ...labelCells(label, labelColumns(anyMarks)),
              review?.final,
              split,
              review?.weight,
            ]),
          )
          .join(""),
    },
  }),
};
