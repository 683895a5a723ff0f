import { count, plural } from "~/domain/format";
import { known, range, someOf } from "~/domain/runs/format";
import {
  costSentence,
  coverageTable,
  estimated,
  reliabilityTable,
  suitesTable,
  type TextTable,
} from "~/domain/runs/tables";
import { type Block, type Document, documentOf, heading, sentence, table } from "~/exporters/document";
import type { RunReport } from "./run-report";

const MOST_ROWS = 20;

export const tableOf = ({ head, rows }: TextTable): Block => table(head, rows);
const said = (text: string | null): Block | null => (text ? sentence(text) : null);

export function runDocument(report: RunReport): Document {
  const { ledger, sentences, coverage, warnings, retries } = report;
  const { scheduled, pass, fail, error, missing, unscored, passRate } = ledger;
  return documentOf(`Run ${report.run}`, [
    sentence(
      `${plural(report.tasks, "task")}, ${plural(report.trials, "trial")}, ${plural(report.toolCalls, "tool call")}. ${costSentence(report.cost, report.trials)}`,
    ),
    report.purged &&
      sentence("This run was purged: its transcripts are no longer kept, and its figures are."),
    heading("Ledger"),
    table(
      ["Scheduled", "Pass", "Fail", "Error", "Missing", "Unscored"],
      [[scheduled, pass, fail, error, missing, unscored].map(count)],
    ),
    sentence(sentences.ledger, passRate ? `Pass rate ${estimated(passRate)}.` : undefined),
    said(sentences.missing),
    said(sentences.harness),
    said(retries ? `Apart from these, the harness retried ${plural(retries, "attempt")}.` : null),
    tableOf(suitesTable(report.suites)),

    heading(`Reliability, by ${report.by.name}`),
    said(sentences.basis),
    ...(report.pooled.rate ? reliabilityBlocks(report) : []),

    heading("Is the eval lying?"),
    warnings.length === 0 && sentence("No warning was raised. That is no proof: read some trials."),
    ...warnings.map(({ kind, title, detail, next, tasks, taskCount }) =>
      sentence(
        `${detail} ${next}${tasks.length > 0 ? ` Tasks: ${someOf(tasks, taskCount, MOST_ROWS)}.` : ""}`,
        `${title} (${kind}).`,
      ),
    ),
    report.sight !== "open" && sentence("Warnings that would give a verdict away are left out."),
    report.factsPending && sentence("Transcripts were still being read, so some warnings may be missing."),

    heading("Coverage"),
    tableOf(coverageTable("Family", coverage.byFamily)),
    coverage.families > coverage.byFamily.length &&
      sentence(
        `These are the ${coverage.byFamily.length} of ${count(coverage.families)} families that lost most trials.`,
      ),
    tableOf(coverageTable("Length", coverage.byLength)),
  ]);
}

function reliabilityBlocks({ firstAttempt, pooled, reliability, sentences }: RunReport): (Block | null)[] {
  return [
    table(
      ["", "Scored trials", "Pass rate", "Bounds"],
      Object.entries({ "First attempt": firstAttempt, Pooled: pooled }).map(
        ([name, { scored, rate, bounds }]) => [name, count(scored), estimated(rate), known(bounds, range)],
      ),
    ),
    tableOf(reliabilityTable(reliability.slice(0, MOST_ROWS))),
    sentence(
      `Brackets hold 95% intervals over tasks. Bounds count every trial without a verdict as a fail, then as a pass.${reliability.length > MOST_ROWS ? ` The JSON report goes on to k = ${reliability.length}.` : ""}`,
    ),
    ...[sentences.promise, sentences.gap, sentences.repeats, sentences.perStep].map(said),
  ];
}
