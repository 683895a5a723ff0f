// What the record showed, in one line of a report.
import { capitalize } from "es-toolkit";
import type { FileChange } from "../evidence/code/types";
import type { Actual, Change } from "../evidence/types";
import { textOf } from "../evidence/values";
import { briefSides, titlesOf } from "../evidence/wording";
import { count, plural } from "../format";
import { isJsonObject, type Json } from "../json";
import type { Mask } from "../masking/mask";
import { clip } from "../text";

const CHANGES_TOLD = 3;
const VALUE_LENGTH = 100;

/** The little of a trial's evidence that the line needs, so that a large round does not hold all of it. */
export interface RecordShown extends Pick<Actual, "source" | "matchesGoal"> {
  unreadable: boolean;
  done: number;
  /** The first changes that were not as the goal asked. */
  changes: Change[];
  /** The first files that calls changed. A patch or a folder tells of its files among the changes. */
  files: Pick<FileChange, "path" | "change">[];
  more: number;
  unmet: string[];
}

export function recordShown(actual: Actual): RecordShown {
  const { source, matchesGoal, problems, changes, checks } = actual;
  const files = source === "tool-calls" ? actual.files : [];
  const telling = changes.filter(({ kind }) => kind !== "done");
  return {
    source,
    matchesGoal,
    unreadable: problems.length > 0,
    done: changes.length - telling.length,
    changes: telling.slice(0, CHANGES_TOLD),
    files: files.slice(0, CHANGES_TOLD).map(({ path, change }) => ({ path, change })),
    more: Math.max(0, telling.length - CHANGES_TOLD) + Math.max(0, files.length - CHANGES_TOLD),
    unmet: checks
      .filter(({ met }) => met === false)
      .slice(0, CHANGES_TOLD)
      .map(({ text }) => text),
  };
}

export function recordLine(record: RecordShown, mask: Mask): string {
  const { source, changes, files, more, unmet } = record;
  const told = [
    ...changes.map((change) => changeLine(change, mask)),
    ...files.map(({ path, change }) => `${capitalize(change)}: ${mask(path)}.`),
    ...(more > 0 ? [`And ${count(more)} more.`] : []),
    ...unmet.map((check) => `Not met: ${clip(mask(check), 2 * VALUE_LENGTH)}`),
  ];
  const line = told.length > 0 ? told.join(" ") : withoutDifferences(record);
  return source === "tool-calls" ? `${line} (Rebuilt from tool calls.)` : line;
}

function withoutDifferences({ source, matchesGoal, unreadable, done }: RecordShown): string {
  if (unreadable) return "The end state could not be read.";
  if (matchesGoal)
    return done > 0
      ? `It matches the goal, with ${plural(done, "change")}.`
      : "It matches the goal: nothing changed.";
  if (source === "none") return "No end state was recorded.";
  return matchesGoal === false ? "It does not match the goal." : "No change is on record.";
}

function changeLine(change: Change, mask: Mask): string {
  const { record, field } = titlesOf({ ...change, path: change.path.map(mask) });
  const place = record ? `${record}, ${field}` : field;
  const lead = capitalize(change.kind);
  if (change.format === "file" || change.format === "patch") return `${lead}: ${place}.`;
  if (change.format === "call" && change.kind !== "wrong")
    return `${lead}: ${place} was ${change.actual === undefined ? "not " : ""}called.`;
  // Masked first: half of a shortened value could no longer be found.
  const side = (value: Json | undefined): Json | undefined =>
    value === undefined ? value : masked(value, mask);
  const brief = briefSides({
    before: side(change.before),
    expected: side(change.expected),
    actual: side(change.actual),
  });
  const shown = (text: string): string => clip(text.replaceAll("\n", ", "), VALUE_LENGTH);
  const now = brief.actual === undefined ? "is absent" : `is ${shown(brief.actual)}`;
  const against =
    brief.expected !== undefined
      ? ` (goal: ${shown(brief.expected)})`
      : brief.before !== undefined
        ? ` (was ${shown(brief.before)})`
        : "";
  return `${lead}: ${place} ${now}${against}.`;
}

function masked(value: Json, mask: Mask): Json {
  if (Array.isArray(value)) return value.map((item) => masked(item, mask));
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, held]) => [mask(name), masked(held, mask)]));
  const text = textOf(value);
  return mask(text) === text ? value : mask(text);
}
