// Counting in SQL: a run's trials by task, and its tasks by the few ways in which a task can go.
import {
  and,
  count,
  eq,
  inArray,
  isNull,
  lte,
  or,
  type SQL,
  sql,
  type SQLWrapper,
  type Subquery,
} from "drizzle-orm";
import { mapValues } from "es-toolkit";
import type { PassOrFail } from "~/domain/trial";
import { verdicts } from "~db/schema/graders";
import { finals } from "~db/schema/labels";
import { trials } from "~db/schema/trials";
import { countWhere } from "~db/store/queries";
import type { Db } from "~db/store/store";

/** A grader's version, with only the trials and verdicts that it had at this turn of the id sequence. */
export interface PastJudge {
  graderId: number;
  turn: number;
}

/** Whose word counts: the run's main grader, another grader's version by its id, or people's final labels. */
export type Judge = "main" | "final" | number;

export interface Tally {
  passes: number;
  fails: number;
  errors: number;
  unscored: number;
}

/** `count` tasks whose trials went alike. */
export interface TaskGroup extends Tally {
  /** The verdict on each one's lowest-numbered trial. */
  first: PassOrFail | null;
  count: number;
}

type Fields<Name extends string> = Subquery & Record<Name, SQL.Aliased<number>>;

/** The ledger's rule: with no verdict, a trial that crashed or was cancelled is an error, and any other unscored. */
export function outcomeConditions(
  verdict: SQLWrapper = trials.verdict,
  status: SQLWrapper = trials.status,
): Record<keyof Tally, SQL> {
  return {
    passes: sql`${verdict} = 'pass'`,
    fails: sql`${verdict} = 'fail'`,
    errors: sql`(${verdict} is null and ${status} in ('error', 'cancelled'))`,
    unscored: sql`(${verdict} is null and ${status} in ('finished', 'limit'))`,
  };
}

export function tallyColumns(verdict?: SQLWrapper, status?: SQLWrapper): Record<keyof Tally, SQL<number>> {
  return mapValues(outcomeConditions(verdict, status), (condition) => countWhere(condition));
}

/** For a query over `trials`. */
export function pastVerdict({ graderId, turn }: PastJudge): SQL {
  const given = and(
    eq(verdicts.trialId, trials.id),
    eq(verdicts.graderId, graderId),
    lte(trials.id, turn),
    or(isNull(verdicts.changeId), lte(verdicts.changeId, turn)),
  );
  return sql`(select ${verdicts.verdict} from ${verdicts} where ${given})`;
}

/** A run's trials, each with this judge's verdict. Final labels count only in tasks that have some. */
export function trialsJudgedBy(
  db: Db,
  runId: number,
  judge: Judge | PastJudge,
): Fields<"taskId" | "number" | "status" | "verdict"> {
  const verdict =
    judge === "main"
      ? trials.verdict
      : judge === "final"
        ? sql`nullif(${finals.verdict}, 'unsure')`
        : typeof judge === "number"
          ? verdicts.verdict
          : pastVerdict(judge);
  const all = db
    .select({
      taskId: sql<number>`${trials.taskId}`.as("judged_task"),
      number: sql<number>`${trials.number}`.as("judged_number"),
      status: sql<number>`${trials.status}`.as("judged_status"),
      verdict: sql<number>`${verdict}`.as("judged_verdict"),
    })
    .from(trials);
  const inRun = eq(trials.runId, runId);
  if (judge === "main" || typeof judge === "object") return all.where(inRun).as("judged");
  if (judge !== "final") {
    const given = and(eq(verdicts.trialId, trials.id), eq(verdicts.graderId, judge));
    return all.leftJoin(verdicts, given).where(inRun).as("judged");
  }
  const labelledTasks = db
    .select({ id: trials.taskId })
    .from(finals)
    .innerJoin(trials, eq(trials.id, finals.trialId))
    .where(eq(finals.runId, runId));
  return all
    .leftJoin(finals, eq(finals.trialId, trials.id))
    .where(and(inRun, inArray(trials.taskId, labelledTasks)))
    .as("judged");
}

export type TaskTallies = Fields<keyof Tally | "taskId" | "first">;

/** One row for each task. `name` keeps two of these apart in one query. */
export function taskTallies(
  db: Db,
  runId: number,
  judge: Judge | PastJudge = "main",
  name = "tally",
): TaskTallies {
  const { taskId, number, status, verdict } = trialsJudgedBy(db, runId, judge);
  const { passes, fails, errors, unscored } = tallyColumns(verdict, status);
  const firstWith = (wanted: PassOrFail): SQL =>
    sql`min(case when ${verdict} = ${wanted} then ${number} end)`;
  const first = sql<number>`case min(${number}) when ${firstWith("pass")} then 'pass' when ${firstWith("fail")} then 'fail' end`;
  return db
    .select({
      taskId: sql<number>`${taskId}`.as(`${name}_task`),
      passes: passes.as(`${name}_passes`),
      fails: fails.as(`${name}_fails`),
      errors: errors.as(`${name}_errors`),
      unscored: unscored.as(`${name}_unscored`),
      first: first.as(`${name}_first`),
    })
    .from(trialsJudgedBy(db, runId, judge))
    .groupBy(sql`${taskId}`)
    .as(name);
}

/** The columns by which tasks are grouped, and their number. */
export function groupColumns(tally: TaskTallies): {
  keys: SQL[];
  fields: { [Field in keyof TaskGroup]: SQL<TaskGroup[Field]> };
} {
  const { passes, fails, errors, unscored, first } = tally;
  const whole = (column: SQLWrapper): SQL<number> => sql`${column}`.mapWith(Number);
  return {
    keys: [passes, fails, errors, unscored, first].map((column) => sql`${column}`),
    fields: {
      passes: whole(passes),
      fails: whole(fails),
      errors: whole(errors),
      unscored: whole(unscored),
      first: sql<PassOrFail | null>`${first}`,
      count: count(),
    },
  };
}

export function taskGroups(db: Db, runId: number, judge: Judge | PastJudge): Promise<TaskGroup[]> {
  const tally = taskTallies(db, runId, judge);
  const { keys, fields } = groupColumns(tally);
  return db
    .select(fields)
    .from(tally)
    .groupBy(...keys)
    .orderBy(...keys.map((key) => sql`${key} nulls first`));
}

export function trialsIn({ passes, fails, errors, unscored }: Tally): number {
  return passes + fails + errors + unscored;
}
