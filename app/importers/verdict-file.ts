// A grader's verdicts, from a table or a SWE-bench report.
import { type Problem, problemAt, Refusal } from "~/domain/refusal";
import { highIsGood } from "~/domain/scores";
import type { ColumnReceipt } from "~/domain/sheet-receipt";
import type { Verdict } from "~/domain/trial";
import { sweBenchRows } from "./formats/swe-bench-report";
import { probeFile } from "./probe";
import { cellName, cellText, columnKey, filled, isScale, trialNumberOf } from "./readers/cells";
import { present } from "./readers/fields";
import { readTabs } from "./readers/rows";
import { openTable, readTable, type TableRow, type TableSource, TRIAL_COLUMNS } from "./readers/table";
import { readScore, scoreOf, verdictOf } from "./readers/verdict";

const COLUMNS = {
  ...TRIAL_COLUMNS,
  verdict: {
    aliases: ["pass", "passed", "success", "resolved", "result", "grade", "judgement", "judgment", "label"],
  },
  score: { aliases: ["reward", "value", "probability"] },
  reason: { aliases: ["explanation", "reasoning", "rationale", "comment", "note"] },
};

type Row = TableRow<keyof typeof COLUMNS>;

const NO_SCORE = /^(?:nan|n\/?a|none|null|-)$/i;

export interface VerdictRow extends Verdict {
  where: string;
  run?: string;
  task: string;
  trial?: number;
  /** What stood in the verdict column, when it is neither pass, fail nor a number. */
  unknownWord?: string;
}

export interface VerdictFile {
  file: string;
  rows: VerdictRow[];
  problems: Problem[];
  /** Empty for a SWE-bench report. */
  columns: ColumnReceipt[];
}

/** A column named after `grader`, or after any grader, comes before one that could be a person's. */
export async function readVerdictFile(source: TableSource, grader: string): Promise<VerdictFile> {
  const file = typeof source === "string" ? source : source.name;
  const report = source === "-" ? undefined : await reportRows(source);
  if (report) return { file, rows: report, problems: [], columns: [] };
  const table: Row[] = [];
  const problems: Problem[] = [];
  for await (const row of readTable(source, COLUMNS))
    if ("problem" in row) problems.push(row.problem);
    else table.push(row);
  const names = [...new Set(table.flatMap(({ record }) => Object.keys(record)))];
  const find = (usual: string[]): string | undefined =>
    usual.flatMap((each) => names.find((name) => columnKey(name) === columnKey(each)) ?? [])[0];
  const own = find([`${grader} verdict`, "grader verdict", "judge verdict"]);
  if (own !== undefined) for (const { cells, record } of table) cells.verdict = filled(record[own]);

  const onScale = isScale(table.map(({ cells }) => cells.verdict));
  // Of a grader named "hallucination", true is a pass only in a column that says so.
  const isUnclear = !find(["pass", "passed", "success", "resolved"]) && !highIsGood(grader, true);
  const rows: VerdictRow[] = [];
  for (const row of table)
    try {
      rows.push(verdictRow(row, onScale, isUnclear && grader));
      const message = scoreFault(row);
      if (message) problems.push({ file, where: row.where, message });
    } catch (error) {
      problems.push(problemAt(row, error));
    }
  if (source !== "-") problems.push(...(await furtherTabs(file, source)));

  const uses = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  const columnOf = (use: keyof typeof COLUMNS): string | undefined =>
    (use === "verdict" ? own : undefined) ?? find([use, ...COLUMNS[use].aliases]);
  const columns = names.map((name) => ({ name, use: uses.find((use) => columnOf(use) === name) ?? null }));
  return { file, rows, problems, columns };
}

/** Only the first tab that names tasks is read: another may be another grader's. */
async function furtherTabs(file: string, source: TableSource): Promise<Problem[]> {
  const keys = ["task", ...COLUMNS.task.aliases].map(columnKey);
  const tabs = await readTabs(await openTable(source), (names) =>
    names.some((name) => keys.includes(columnKey(name))),
  );
  const [first, ...further] = tabs.filter(({ recognised }) => recognised);
  return further.map(({ name }) => ({
    file,
    where: `tab “${name}”`,
    message: `It was not read, only “${first?.name}”. If it holds verdicts, save it as a file of its own.`,
  }));
}

/** Whatever is wrong with a file that is no such report, the table reader says it. */
async function reportRows(source: TableSource): Promise<VerdictRow[] | undefined> {
  const probe = await openTable(source)
    .then(probeFile)
    .catch(() => undefined);
  const rows = probe && sweBenchRows(probe);
  return rows?.map((row) => ({ ...row, where: row.task }));
}

/** Beside a verdict, such a score would otherwise be dropped without a word. */
function scoreFault({ cells: { verdict, score } }: Row): string | undefined {
  const text = cellText(score);
  if (verdict === undefined || text === undefined || scoreOf(score) !== undefined || NO_SCORE.test(text))
    return undefined;
  return `The score “${text.slice(0, 40)}” is not a number, so only the verdict was taken.`;
}

function verdictRow({ where, cells }: Row, onScale: boolean, unclearName: string | false): VerdictRow {
  const task = cellName(cells.task);
  if (task === undefined) throw new Refusal("It names no task.");
  const rating = onScale
    ? scoreOf(cells.verdict)
    : unclearName
      ? readScore(unclearName, cells.verdict).score
      : undefined;
  const stated: Verdict = rating === undefined ? verdictOf(cells.verdict) : { verdict: null, score: rating };
  const score = scoreOf(cells.score);
  const unread = cells.verdict === undefined && score === undefined ? cells.score : cells.verdict;
  const isUnknown = stated.verdict === null && stated.score === undefined;
  return {
    where,
    task,
    verdict: stated.verdict,
    ...present({
      run: cellName(cells.run),
      trial: trialNumberOf(cells.trial),
      // A 1 or 0 in the verdict column is a spelling of pass or fail, and no score.
      score:
        score ?? (stated.verdict === null || typeof cells.verdict === "object" ? stated.score : undefined),
      reason: cellText(cells.reason) ?? stated.reason,
      unknownWord: isUnknown ? cellText(unread)?.slice(0, 40) : undefined,
    }),
  };
}
