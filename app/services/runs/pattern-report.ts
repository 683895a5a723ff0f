// What goes wrong in a run, as one viewer may see it: for its overview, Home, the terminal and the API.
import { and, eq, sql, type SQL } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import {
  type Example,
  NO_FINDING,
  type PatternChange,
  type PatternKind,
  titleOf,
} from "~/domain/patterns/pattern";
import { Refusal } from "~/domain/refusal";
import { trialFacts } from "~db/schema/facts";
import { trials } from "~db/schema/trials";
import { among, inOrder } from "~db/store/queries";
import type { Scope } from "../scope";
import type { Run } from "../trials/runs";
import { trialRows } from "../trials/trial-row";
import { loadSight, notOwed, type Sight } from "../visibility/sight";
import { changesSince } from "./pattern-changes";
import {
  cellsOf,
  countCells,
  type Counts,
  idsIn,
  inPattern,
  rowFinder,
  type PatternRow,
  runPatterns,
  type RunPatterns,
} from "./patterns";

export interface PatternExample extends Example {
  trialId: number;
  task: string;
  trial: number;
}

export interface ReportedPattern extends Counts {
  id: string;
  kind: PatternKind;
  subject: string;
  /** Its title. */
  text: string;
  /** The titles of the patterns that nearly always come with it. */
  also: string[];
  /** The small, like patterns that were folded into it. */
  parts: ({ id: string; subject: string; text: string } & Counts)[];
  /** Null for the failures with no finding, and in a purged run. */
  example: PatternExample | null;
  /** Null unless there is a run to compare with. */
  change: PatternChange | null;
}

export interface PatternReport {
  run: string;
  runId: number;
  /** The transcripts are still being read, so there are no patterns yet. */
  pending: boolean;
  /** Its transcripts are gone, so it has only the patterns that were known by then. */
  purged: boolean;
  /** Trials left out of every count, because the viewer owes a label on them or is to judge their task without its goal. */
  omitted: number;
  /** Commonest first. */
  patterns: ReportedPattern[];
  against: { id: number; name: string; sharedTasks: number } | null;
  /** The other run's patterns that this one lacks, where that is more than noise. */
  gone: Pick<ReportedPattern, "id" | "kind" | "subject" | "text" | "change">[];
}

export async function patternReport(scope: Scope, run: Run, against?: Run): Promise<PatternReport> {
  if (against?.id === run.id) throw new Refusal("Choose another run to compare with.");
  const none = {
    run: run.name,
    runId: run.id,
    purged: run.purgedAt !== null,
    omitted: 0,
    patterns: [],
    against: null,
    gone: [],
  };
  const all = await runPatterns(scope.store, run);
  if (!all) return { ...none, pending: true };
  const sight = await loadSight(scope);
  const { countOf, omitted } = await visibleCounts(scope, sight, run, all);
  const compared = against && (await changesSince(scope, sight, [against, run], all));
  const changeOf = (id: string): PatternChange | null => compared?.changes.get(id) ?? null;
  const rows = all.rows.filter(({ id }) => countOf(id).trials > 0);
  const examples = await examplesOf(scope, sight, run, rows);
  const lacking = [...all.rows.filter((row) => !rows.includes(row)), ...(compared?.absent ?? [])];
  return {
    ...none,
    pending: false,
    omitted,
    patterns: rows
      .map(({ id, kind, subject, text, also, parts }) => ({
        id,
        kind,
        subject,
        text,
        ...countOf(id),
        also,
        parts: parts
          .map((part) => ({ id: part.id, subject: part.subject, text: part.text, ...countOf(part.id) }))
          .filter((part) => part.trials > 0),
        example: examples.get(id) ?? null,
        change: changeOf(id),
      }))
      .sort((a, b) => b.trials - a.trials),
    against:
      against && compared ? { id: against.id, name: against.name, sharedTasks: compared.sharedTasks } : null,
    gone: lacking
      .map(({ id, kind, subject, text }) => ({ id, kind, subject, text, change: changeOf(id) }))
      .filter(({ change }) => change?.direction === "gone"),
  };
}

/** The condition on `trials` for those whose patterns this viewer may know. A finding can tell of a task's goal. */
export function patternsVisible(scope: Scope, { tasksWithoutGoal }: Sight): SQL | undefined {
  return and(
    notOwed(scope, trials.id),
    tasksWithoutGoal.size > 0 ? sql`not (${among(trials.taskId, tasksWithoutGoal)})` : undefined,
  );
}

/** The whole run's counts, with the few tasks on which a label is owed counted again. */
async function visibleCounts(
  scope: Scope,
  sight: Sight,
  run: Run,
  { rows, counts }: RunPatterns,
): Promise<{ countOf: (id: string) => Counts; omitted: number }> {
  const touched = among(trials.taskId, sight.tasksOwed);
  const [whole = [], visible = []] =
    sight.tasksOwed.size > 0
      ? [
          await cellsOf(scope.store.db, run.id, touched),
          await cellsOf(scope.store.db, run.id, and(touched, patternsVisible(scope, sight))),
        ]
      : [];
  const [out, back] = [countCells(whole, rows), countCells(visible, rows)];
  return {
    omitted: sumBy(whole, (cell) => cell.trials) - sumBy(visible, (cell) => cell.trials),
    countOf: (id) => {
      const net = (field: keyof Counts): number =>
        (counts[id]?.[field] ?? 0) - (out[id]?.[field] ?? 0) + (back[id]?.[field] ?? 0);
      return { trials: net("trials"), tasks: net("tasks"), graderPassed: net("graderPassed") };
    },
  };
}

async function examplesOf(
  scope: Scope,
  sight: Sight,
  run: Run,
  rows: PatternRow[],
): Promise<Map<string, PatternExample>> {
  const { db } = scope.store;
  const usual = await trialPatterns(
    scope,
    rows.flatMap(({ exampleId }) => exampleId ?? []),
  );
  const chosen: { id: string; trialId: number; found: TrialPattern }[] = [];
  for (const row of rows.filter(({ id }) => id !== NO_FINDING.id)) {
    let trialId = row.exampleId ?? 0;
    let had = usual.get(trialId);
    if (!had) {
      const visible = and(await inPattern(db, run.id, row), patternsVisible(scope, sight));
      const other = await db
        .select({ id: trials.id })
        .from(trials)
        .where(visible)
        .orderBy(trials.id)
        .limit(1)
        .get();
      trialId = other?.id ?? 0;
      had = (await trialPatterns(scope, [trialId])).get(trialId);
    }
    const [found] = row.members.flatMap((member) => had?.find(({ id }) => id === member) ?? []);
    if (found) chosen.push({ id: row.id, trialId, found });
  }
  const named = await trialRows(scope, [...new Set(chosen.map(({ trialId }) => trialId))]);
  return new Map(
    chosen.flatMap(({ id, trialId, found: { example } }) => {
      const row = named.find((one) => one.id === trialId);
      return example && row ? [[id, { ...example, trialId, task: row.task, trial: row.number }]] : [];
    }),
  );
}

export interface TrialPattern {
  /** As its facts hold it: a row's `members` are these. */
  id: string;
  text: string;
  /** Null once it is purged. */
  example: Example | null;
}

/** Each trial's own patterns, worst first. A trial whose patterns this viewer may not know is absent. */
export async function trialPatterns(scope: Scope, trialIds: number[]): Promise<Map<number, TrialPattern[]>> {
  const { trialId, patterns, patternNames, examples } = trialFacts;
  const rows = await scope.store.db
    .select({ trialId, patterns, patternNames, examples })
    .from(trials)
    .innerJoin(trialFacts, inOrder(eq(trialId, trials.id)))
    .where(and(among(trials.id, trialIds), patternsVisible(scope, await loadSight(scope))));
  return new Map(
    rows.map((row) => [
      row.trialId,
      (row.patternNames ?? []).map(({ wording }, at) => ({
        id: idsIn(row.patterns)[at] ?? "",
        text: titleOf(wording),
        example: row.examples?.[at] ?? null,
      })),
    ]),
  );
}

/** The ids of the rows of a run's report that each of these of its trials is in, worst first. */
export async function rowsOfTrials(
  scope: Scope,
  run: Run,
  trialIds: number[],
): Promise<Map<number, string[]>> {
  const { rows = [] } = (await runPatterns(scope.store, run)) ?? {};
  const patternsOf = rowFinder(rows);
  const found = await scope.store.db
    .select({ id: trials.id, verdict: trials.verdict, patterns: trialFacts.patterns })
    .from(trials)
    .innerJoin(trialFacts, inOrder(eq(trialFacts.trialId, trials.id)))
    .where(
      and(
        among(trials.id, trialIds),
        eq(trials.runId, run.id),
        patternsVisible(scope, await loadSight(scope)),
      ),
    );
  return new Map(found.map((trial) => [trial.id, patternsOf(trial)]));
}
