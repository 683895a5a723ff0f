// A run's patterns against an earlier run's, on the tasks that they share.
import { sumBy } from "es-toolkit";
import { groupBy } from "~/domain/group-by";
import type { PatternChange } from "~/domain/patterns/pattern";
import { type PairedTotals, patternChanges } from "~/stats/pattern-change";
import { trials } from "~db/schema/trials";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { cachedSummary, revisionOf } from "../freshness";
import { haveTasksInCommon } from "./contract";
import { sharedTasks } from "./task-pairs";
import type { Scope } from "../scope";
import { listRuns, type Run } from "../trials/runs";
import type { Sight } from "../visibility/sight";
import { type Cell, cellsOf, rowFinder, type PatternRow, runPatterns, type RunPatterns } from "./patterns";

export interface Changes {
  sharedTasks: number;
  /** By the id of a row, of either run. */
  changes: Map<string, PatternChange>;
  /** The earlier run's rows of which the later has no trial. */
  absent: PatternRow[];
}

interface Totals {
  tasks: number;
  trialsAfter: number;
  byPattern: Record<string, PairedTotals>;
}

const RUNS_LOOKED_BACK = 30;
const NOTHING: PairedTotals = { before: 0, after: 0, sum: 0, squares: 0 };

/** The latest earlier run that has some of the same tasks. */
export async function previousRun(scope: Scope, run: Run): Promise<Run | undefined> {
  const earlier = (await listRuns(scope)).filter(({ id, archivedAt }) => id < run.id && archivedAt === null);
  for (const other of earlier.slice(0, RUNS_LOOKED_BACK))
    if (await haveTasksInCommon(scope, other, run)) return other;
  return undefined;
}

/** Without the tasks on which a label is owed. Null while the earlier run's facts are lacking. */
export async function changesSince(
  { store }: Scope,
  { tasksOwed }: Sight,
  [before, after]: [Run, Run],
  now: RunPatterns,
): Promise<Changes | null> {
  const then = await runPatterns(store, before);
  if (!then) return null;
  const present = new Set(now.rows.flatMap(({ id, members }) => [id, ...members]));
  const absent = then.rows.filter(({ id, members }) => ![id, ...members].some((one) => present.has(one)));
  const rows = [...now.rows, ...absent];
  const inputs = [revisionOf(before), then.inputs, now.inputs];
  const all = await cachedSummary(store, after, { part: `patterns since ${before.id}`, inputs }, () =>
    pairedTotals(store.db, before, after, rows),
  );
  const owed = tasksOwed.size > 0 ? await pairedTotals(store.db, before, after, rows, tasksOwed) : undefined;
  const tasks = all.tasks - (owed?.tasks ?? 0);
  const totals = rows.map(({ id }): PairedTotals => {
    const less = (field: keyof PairedTotals): number =>
      (all.byPattern[id]?.[field] ?? 0) - (owed?.byPattern[id]?.[field] ?? 0);
    // Rounded, since the last digits of a difference would tell of what was taken out.
    const rounded = (field: keyof PairedTotals): number => Math.round(less(field) * 1e6) / 1e6 + 0;
    return { before: less("before"), after: less("after"), sum: rounded("sum"), squares: rounded("squares") };
  });
  const changes = patternChanges(totals, { tasks, trialsAfter: all.trialsAfter - (owed?.trialsAfter ?? 0) });
  return {
    sharedTasks: tasks,
    changes: new Map(tasks > 0 ? changes.map((change, at) => [rows[at]?.id ?? "", change]) : []),
    absent,
  };
}

async function pairedTotals(
  db: Db,
  before: Run,
  after: Run,
  rows: PatternRow[],
  touching?: ReadonlySet<number>,
): Promise<Totals> {
  const pairs = await sharedTasks(db, before.id, after.id, { touching });
  const byTask = async (run: Run, side: "beforeTaskId" | "afterTaskId"): Promise<Map<number, Cell[]>> => {
    const only = touching && among(trials.taskId, new Set(pairs.map((pair) => pair[side])));
    return groupBy(await cellsOf(db, run.id, only), ({ taskId }) => taskId);
  };
  const [earlier, later] = [await byTask(before, "beforeTaskId"), await byTask(after, "afterTaskId")];
  const patternsOf = rowFinder(rows);
  const totals: Totals = { tasks: 0, trialsAfter: 0, byPattern: {} };
  for (const { beforeTaskId, afterTaskId } of pairs) {
    const sides = { before: earlier.get(beforeTaskId), after: later.get(afterTaskId) };
    if (!sides.before || !sides.after) continue;
    totals.tasks++;
    totals.trialsAfter += sumBy(sides.after, (cell) => cell.trials);
    const shifts = new Map<string, number>();
    for (const side of ["before", "after"] as const) {
      const cells = sides[side] ?? [];
      const weight = (side === "after" ? 1 : -1) / sumBy(cells, (cell) => cell.trials);
      for (const cell of cells) {
        for (const id of patternsOf(cell)) {
          (totals.byPattern[id] ??= { ...NOTHING })[side] += cell.trials;
          shifts.set(id, (shifts.get(id) ?? 0) + weight * cell.trials);
        }
      }
    }
    for (const [id, shift] of shifts) {
      const total = (totals.byPattern[id] ??= { ...NOTHING });
      total.sum += shift;
      total.squares += shift ** 2;
    }
  }
  return totals;
}
