import { count, day, plural } from "~/domain/format";
import {
  differenceTable,
  FLIP_RULE,
  modesSentence,
  modesTable,
  passedOf,
  sameness,
} from "~/domain/runs/comparison-tables";
import { estimated } from "~/domain/runs/tables";
import { type Document, documentOf, heading, list, sentence, table } from "~/exporters/document";
import type { TrendRun } from "../runs/run-list";
import type { CompareReport } from "./compare-report";
import { tableOf } from "./run-document";

const MOST_ROWS = 100;

export function compareDocument(report: CompareReport): Document {
  const { before, after, contract, flippedCount, modes } = report;
  const flipped = report.flipped.slice(0, MOST_ROWS);
  return documentOf(`${before.name} compared with ${after.name}`, [
    heading("What differs between the runs"),
    list(report.warnings.map(({ text }) => text)),
    list(
      contract.map(({ term, same, note, ...sides }) => {
        const values = same ? sides.after : sides.before && `before, ${sides.before}; after, ${sides.after}`;
        return `${term}: ${sameness(same).toLowerCase()}${values ? ` (${values.replaceAll("\n", ", ")})` : ""}. ${note ?? ""}`;
      }),
    ),
    heading("The difference"),
    sentence(report.sentence),
    table(
      ["Run", "Tasks", "Pass rate over all its tasks"],
      [before, after].map(({ name, tasks, ledger }) => [name, count(tasks), estimated(ledger.passRate)]),
    ),
    tableOf(differenceTable(report.reliability.slice(0, MOST_ROWS))),
    heading("Tasks that flipped"),
    sentence(
      `${plural(flippedCount, "task")}${flipped.length < flippedCount ? `, of which ${flipped.length} are listed` : ""}. ${FLIP_RULE}`,
    ),
    table(
      ["Task", "Passed before", "Passed after", "Change"],
      flipped.map((flip) => [flip.task, passedOf(flip.before), passedOf(flip.after), flip.direction]),
    ),
    heading("Failure modes"),
    sentence(modesSentence(modes.failures)),
    tableOf(modesTable(modes)),
  ]);
}

export function trendDocument(project: string, runs: TrendRun[]): Document {
  return documentOf(`Runs of ${project}`, [
    sentence(
      runs.length > 0
        ? "Oldest first. Where the grader or the tasks changed, a step in pass^1 may say nothing about the agent."
        : "Nothing has been imported yet.",
    ),
    table(
      ["Run", "Imported", "Tasks", "Trials", "pass^1 (95% interval)", "Changed"],
      runs.map(({ name, createdAt, tasks, trialCount, passHat1, changed, archived, purged }) => [
        `${name}${archived ? " (archived)" : ""}${purged ? " (purged)" : ""}`,
        day(createdAt),
        count(tasks),
        count(trialCount),
        estimated(passHat1),
        changed.join(", "),
      ]),
    ),
  ]);
}
