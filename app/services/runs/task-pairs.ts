// Two runs' tasks, matched. Tasks are the same when their names are, unless their instructions are known to differ.
import { and, count, desc, eq, gt, isNull, not, or, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { TaskPair } from "~/stats/compare-runs";
import { runTasks, tasks, trials } from "~db/schema/trials";
import { among, inOrder } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { type PastJudge, pastVerdict, tallyColumns } from "./tallies";

type Scored = TaskPair["before"];

export interface SomeTasks {
  count: number;
  /** The first few, unless all were asked for. */
  names: string[];
}

export interface SharedTask {
  task: string;
  beforeTaskId: number;
  afterTaskId: number;
}

export interface Matching {
  pairs: Required<TaskPair>[];
  /** The biggest changes first. */
  flipped: (SharedTask & { before: Scored; after: Scored })[];
  flippedCount: number;
  /** A few shared tasks, on which the two runs' prompts and starting states are compared. */
  sample: SharedTask[];
  onlyBefore: SomeTasks;
  onlyAfter: SomeTasks;
  reworded: SomeTasks;
}

const SAMPLED_TASKS = 20;
const [earlier, later] = [alias(runTasks, "earlier"), alias(runTasks, "later")];
const total = sql`count(*) over ()`.mapWith(Number);
const hashOf = (taskId: SQLWrapper): SQL =>
  sql`(select nullif(${tasks.instructionHash}, '') from ${tasks} where ${tasks.id} = ${taskId})`;
const isSame = sql`(${earlier.taskId} = ${later.taskId} or coalesce(${hashOf(earlier.taskId)} = ${hashOf(later.taskId)}, true))`;

function namedAlike(beforeId: number, afterId: number): SQL | undefined {
  return and(eq(earlier.runId, beforeId), eq(later.runId, afterId), eq(later.name, earlier.name));
}

/** By name: the first `most`, or those `touching` these tasks in either run. */
export function sharedTasks(
  db: Db,
  beforeId: number,
  afterId: number,
  { most = Number.MAX_SAFE_INTEGER, touching }: { most?: number; touching?: Iterable<number> } = {},
): Promise<SharedTask[]> {
  return db
    .select({ task: earlier.name, beforeTaskId: earlier.taskId, afterTaskId: later.taskId })
    .from(earlier)
    .innerJoin(later, inOrder(namedAlike(beforeId, afterId)))
    .where(and(isSame, touching && or(among(earlier.taskId, touching), among(later.taskId, touching))))
    .orderBy(earlier.name)
    .limit(most);
}

/** `most` caps each list of tasks. Without a `judge`, each run counts by its main grader. */
export async function matchRuns(
  db: Db,
  beforeId: number,
  afterId: number,
  most: number,
  judge?: PastJudge,
): Promise<Matching> {
  const sameName = namedAlike(beforeId, afterId);
  const { passes, fails } = tallyColumns(judge && pastVerdict(judge));
  const side = (runId: number, taskId: SQLWrapper, column: SQL): SQL<number> =>
    sql`(select ${column} from ${trials} where ${trials.runId} = ${runId} and ${trials.taskId} = ${taskId})`.mapWith(
      Number,
    );
  const scored = db
    .select({
      task: earlier.name,
      beforeTaskId: sql<number>`${earlier.taskId}`.as("before_task"),
      afterTaskId: sql<number>`${later.taskId}`.as("after_task"),
      beforePasses: side(beforeId, earlier.taskId, passes).as("before_passes"),
      beforeFails: side(beforeId, earlier.taskId, fails).as("before_fails"),
      afterPasses: side(afterId, later.taskId, passes).as("after_passes"),
      afterFails: side(afterId, later.taskId, fails).as("after_fails"),
    })
    .from(earlier)
    .innerJoin(later, inOrder(sameName))
    .where(isSame)
    // Grouping makes SQLite work each count out once, not wherever it is used.
    .groupBy(earlier.name, earlier.taskId, later.taskId)
    .as("scored");
  const outcomes = {
    before: { passes: scored.beforePasses, fails: scored.beforeFails },
    after: { passes: scored.afterPasses, fails: scored.afterFails },
  };
  const [before, after] = [shareOf(outcomes.before), shareOf(outcomes.after)];
  const change = sql`abs(${after} - ${before})`;
  const flipped = await db
    .select({
      task: scored.task,
      beforeTaskId: scored.beforeTaskId,
      afterTaskId: scored.afterTaskId,
      ...outcomes,
      total,
    })
    .from(scored)
    .where(or(sql`(${before} - 0.5) * (${after} - 0.5) < 0`, gt(change, sql`0.4999`)))
    .orderBy(desc(change), after, sql`${scored.afterTaskId}`)
    .limit(most);

  const keys = [outcomes.before, outcomes.after].flatMap((one) => [sql`${one.passes}`, sql`${one.fails}`]);
  const named = { name: earlier.name, total };
  const onlyIn = async (runId: number, otherId: number): Promise<SomeTasks> =>
    someTasks(
      await db
        .select(named)
        .from(earlier)
        .leftJoin(later, and(eq(later.runId, otherId), eq(later.name, earlier.name)))
        .where(and(eq(earlier.runId, runId), isNull(later.name)))
        .orderBy(earlier.taskId)
        .limit(most),
    );
  return {
    pairs: await db
      .select({ ...outcomes, count: count() })
      .from(scored)
      .groupBy(...keys)
      .orderBy(...keys),
    flipped: flipped.map(({ total: _total, ...task }) => task),
    flippedCount: flipped[0]?.total ?? 0,
    sample: await sharedTasks(db, beforeId, afterId, { most: SAMPLED_TASKS }),
    onlyBefore: await onlyIn(beforeId, afterId),
    onlyAfter: await onlyIn(afterId, beforeId),
    reworded: someTasks(
      await db
        .select(named)
        .from(earlier)
        .innerJoin(later, inOrder(sameName))
        .where(not(isSame))
        .orderBy(earlier.taskId)
        .limit(most),
    ),
  };
}

function shareOf({ passes, fails }: Record<keyof Scored, SQLWrapper>): SQL {
  return sql`(1.0 * ${passes} / nullif(${passes} + ${fails}, 0))`;
}

function someTasks(rows: { name: string; total: number }[]): SomeTasks {
  return { count: rows[0]?.total ?? 0, names: rows.map(({ name }) => name) };
}
