// The task-by-trial grid, a page of tasks at a time.
import { and, countDistinct, eq, inArray, lte, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { groupBy } from "~/domain/group-by";
import { pageNumber } from "~/domain/paging";
import { byName } from "~/domain/text";
import type { Status, Suite } from "~/domain/trial";
import { trialFacts } from "~db/schema/facts";
import { runTasks, tasks, trials } from "~db/schema/trials";
import type { Db } from "~db/store/store";
import { runsLackingFacts } from "../evidence/facts";
import type { Scope } from "../scope";
import type { Run } from "../trials/runs";
import { type Result, resultsOf } from "../visibility/answers";
import { loadSight, runSight, type RunSight } from "../visibility/sight";
import { runOutcomes } from "./outcomes";
import { type Tally, tallyColumns } from "./tallies";

const PAGE_SIZE = 50;
const CELLS_IN_ROW = 24;
/** No database sorts task 9 before task 10, so a larger run is shown in the order of import. */
const MOST_SORTED_BY_NAME = 5000;

export interface GridCell extends Result {
  id: number;
  number: number;
  status: Status;
}

export interface GridRow {
  id: number;
  task: string;
  title: string;
  family: string | null;
  suite: Suite | null;
  cells: GridCell[];
  /** It may be more than the cells shown. */
  trials: number;
  missing: number;
  /** Null while a label is owed in the run. */
  passed: { passes: number; scored: number } | null;
  /** Distinct orders of tool calls. Null while transcripts are still being read. */
  sequences: number | null;
  /** Means over the trials for which they are known. */
  usd: number | null;
  tokens: number | null;
  turns: number | null;
  seconds: number | null;
}

export interface Grid {
  rows: GridRow[];
  page: number;
  pageSize: number;
  total: number;
  sight: RunSight;
  worstFirst: boolean;
  /** Tasks by how their scored trials went, over every page. Null while a label is owed in the run. */
  passing: { always: number; sometimes: number; never: number } | null;
}

/** `query` may hold `page`, and `sort=worst`, which is heeded only for someone who sees every verdict. */
export async function runGrid(scope: Scope, run: Run, query: URLSearchParams): Promise<Grid> {
  const { db } = scope.store;
  const sight = await loadSight(scope);
  const open = runSight(sight, run.id) === "open";
  const worstFirst = open && query.get("sort") === "worst";
  const page = pageNumber(query);
  const { passes, fails } = tallyColumns();
  const outcomes = await runOutcomes(scope.store, run);
  const offset = (page - 1) * PAGE_SIZE;
  const taskIds =
    worstFirst || outcomes.tasks > MOST_SORTED_BY_NAME
      ? await tasksInOrder(db, run.id, worstFirst, offset)
      : (await tasksByName(db, run.id)).slice(offset, offset + PAGE_SIZE);
  const these = and(eq(trials.runId, run.id), inArray(trials.taskId, taskIds));

  const mean = (column: SQLWrapper): SQL<number | null> => sql`avg(${column})`.mapWith(Number);
  const totals = await db
    .select({
      card: { id: tasks.id, task: tasks.name, title: tasks.title, family: tasks.family, suite: tasks.suite },
      cost: {
        usd: mean(trials.usd),
        tokens: mean(trials.tokens),
        turns: mean(trials.turns),
        seconds: mean(trials.seconds),
      },
      passes,
      fails,
      trials: sql`count(*)`.mapWith(Number),
      sequences: countDistinct(sql`nullif(${trialFacts.actions}, '')`),
    })
    .from(trials)
    .innerJoin(tasks, eq(tasks.id, trials.taskId))
    .leftJoin(trialFacts, eq(trialFacts.trialId, trials.id))
    .where(these)
    .groupBy(tasks.id, tasks.name, tasks.title, tasks.family, tasks.suite);
  const cells = await firstTrials(db, these);
  const resultOf = await resultsOf(db, sight, cells);
  const cellsByTask = groupBy(cells, ({ taskId }) => taskId);
  const tasksWhere = (fits: (tally: Tally) => boolean): number =>
    sumBy(outcomes.groups.filter(fits), ({ count }) => count);
  const pending = (await runsLackingFacts(db, [run.id])).length > 0;
  return {
    rows: totals
      .sort((a, b) => taskIds.indexOf(a.card.id) - taskIds.indexOf(b.card.id))
      .map((row) => ({
        ...row.card,
        cells: (cellsByTask.get(row.card.id) ?? []).map((cell) => ({
          id: cell.id,
          number: cell.number,
          status: cell.status,
          ...resultOf(cell),
        })),
        trials: row.trials,
        missing: Math.max(0, outcomes.trialsPerTask - row.trials),
        passed: open ? { passes: row.passes, scored: row.passes + row.fails } : null,
        sequences: (!pending && row.sequences) || null,
        ...row.cost,
      })),
    page,
    pageSize: PAGE_SIZE,
    total: outcomes.tasks,
    sight: runSight(sight, run.id),
    worstFirst,
    passing: open
      ? {
          always: tasksWhere((task) => task.passes > 0 && task.fails === 0),
          sometimes: tasksWhere((task) => task.passes > 0 && task.fails > 0),
          never: tasksWhere((task) => task.passes === 0 && task.fails > 0),
        }
      : null,
  };
}

async function tasksByName(db: Db, runId: number): Promise<number[]> {
  const rows = await db.select().from(runTasks).where(eq(runTasks.runId, runId));
  return rows.sort((a, b) => byName(a.name, b.name)).map(({ taskId }) => taskId);
}

async function tasksInOrder(db: Db, runId: number, worstFirst: boolean, offset: number): Promise<number[]> {
  const share = sql`1.0 * ${tallyColumns().passes} / nullif(count(${trials.verdict}), 0) nulls last`;
  const rows = await db
    .select({ id: trials.taskId })
    .from(trials)
    .where(eq(trials.runId, runId))
    .groupBy(trials.taskId)
    .orderBy(...(worstFirst ? [share] : []), trials.taskId)
    .limit(PAGE_SIZE)
    .offset(offset);
  return rows.map(({ id }) => id);
}

type Cell = Pick<typeof trials.$inferSelect, "id" | "runId" | "taskId" | "number" | "status" | "verdict">;

async function firstTrials(db: Db, where: SQL | undefined): Promise<Cell[]> {
  const { id, runId, taskId, number, status, verdict } = trials;
  const place = sql<number>`row_number() over (partition by ${taskId} order by ${number})`.as("place");
  const placed = db
    .select({ id, runId, taskId, number, status, verdict, place })
    .from(trials)
    .where(where)
    .as("placed");
  return db
    .select()
    .from(placed)
    .where(lte(placed.place, CELLS_IN_ROW))
    .orderBy(placed.taskId, placed.number);
}
