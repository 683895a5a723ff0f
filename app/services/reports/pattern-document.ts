import { count, plural } from "~/domain/format";
import { changeWords, plainDid } from "~/domain/patterns/pattern";
import { type Block, type Document, documentOf, heading, list, sentence, table } from "~/exporters/document";
import type { PatternReport, ReportedPattern } from "../runs/pattern-report";

const MOST_ROWS = 50;
const EXAMPLES = 8;

export function patternDocument({ run, patterns, against, gone }: PatternReport): Document {
  const shown = patterns.slice(0, MOST_ROWS);
  const compared = against !== null && against.sharedTasks > 0;
  return documentOf(`What goes wrong in ${run}`, [
    sentence(
      patterns.length > 0
        ? "From the records, before anyone has read a trial. A trial can be in several rows. Those that the grader passed are its likely misses."
        : "The records show nothing amiss, and the grader failed no trial. That is no proof: read some trials.",
    ),
    table(
      ["Id", "Trials", "Tasks", "Grader passed", ...(compared ? ["Change"] : []), "Pattern"],
      shown.map(({ id, text, trials, tasks, graderPassed, change }) => [
        id,
        ...[trials, tasks, graderPassed].map(count),
        ...(change ? [changeWords(change)] : []),
        text,
      ]),
    ),
    patterns.length > shown.length && sentence(`The JSON report has all ${count(patterns.length)}.`),
    against &&
      sentence(
        compared
          ? `Changes are against ${against.name}, on the ${plural(against.sharedTasks, "task")} that both runs have, and only where they are more than noise.`
          : `It shares no task with ${against.name}, so nothing can be compared.`,
      ),
    gone.length > 0 && heading("Gone"),
    list(gone.map(({ text, change }) => `${text} (${plural(change?.before ?? 0, "trial")} before)`)),
    ...shown.slice(0, EXAMPLES).flatMap(exampleBlocks),
  ]);
}

function exampleBlocks({ text, example, also, parts }: ReportedPattern): Block[] {
  if (!example) return [];
  return [
    heading(text, 3),
    list([
      `For example, task ${example.task}, trial ${example.trial}.`,
      ...(example.said ? [`Said: “${example.said}”`] : []),
      `Did: ${plainDid(example)}`,
      ...also.map((title) => `Nearly always with it: ${title}.`),
      ...parts.map((part) => `${plural(part.trials, "trial")} (${part.id}): ${part.text}.`),
    ]),
  ];
}
