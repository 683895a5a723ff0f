import { count, plural } from "~/domain/format";
import { LEADING_ROWS } from "~/domain/patterns/grouping";
import { changeWords, plainDid } from "~/domain/patterns/pattern";
import { type Block, type Document, documentOf, heading, list, sentence } from "~/exporters/document";
import type { PatternReport, ReportedPattern } from "../runs/pattern-report";

const MOST_ROWS = 50;

export function patternDocument({ run, patterns, against, gone, purged }: PatternReport): Document {
  const rarer = patterns.slice(LEADING_ROWS, MOST_ROWS);
  const compared = against !== null && against.sharedTasks > 0;
  return documentOf(`What goes wrong in ${run}`, [
    sentence(
      patterns.length > 0
        ? "From the records, before anyone has read a trial. A trial can be in several rows. Those that the grader passed are its likely misses."
        : purged
          ? "This run was purged, and no pattern is on record for it."
          : "The records show nothing amiss, and the grader failed no trial. That is no proof: read some trials.",
    ),
    purged && patterns.length > 0 && sentence("This run was purged, so its patterns have no examples."),
    against &&
      sentence(
        compared
          ? `Changes are against ${against.name}, on the ${plural(against.sharedTasks, "task")} that both runs have, and only where they are more than noise.`
          : `It shares no task with ${against.name}, so nothing can be compared.`,
      ),
    ...patterns.slice(0, LEADING_ROWS).flatMap(inFull),
    rarer.length > 0 && heading("Rarer patterns"),
    list(rarer.map((pattern) => `${pattern.text}: ${countsOf(pattern)}`)),
    patterns.length > MOST_ROWS && sentence(`The JSON report has all ${count(patterns.length)}.`),
    gone.length > 0 && heading("Gone"),
    list(gone.map(({ text, change }) => `${text} (${plural(change?.before ?? 0, "trial")} before)`)),
  ]);
}

function inFull(pattern: ReportedPattern): Block[] {
  const { text, example, also, parts } = pattern;
  const lines = [
    countsOf(pattern),
    example?.said && `Said: “${example.said}”`,
    example && `Did: ${plainDid(example)} (task ${example.task}, trial ${example.trial})`,
    ...also.map((title) => `Nearly always with it: ${title}`),
    ...parts.map((part) => `${plural(part.trials, "trial")}: ${part.text} (id ${part.id})`),
  ];
  return [heading(text), list(lines.flatMap((line) => line || []))];
}

function countsOf({ id, trials, tasks, graderPassed, change }: ReportedPattern): string {
  const counts = [
    `${plural(trials, "trial")} of ${plural(tasks, "task")}`,
    graderPassed > 0 && `the grader passed ${count(graderPassed)}`,
    change && changeWords(change),
  ];
  return `${counts.filter(Boolean).join("; ")} (id ${id})`;
}
