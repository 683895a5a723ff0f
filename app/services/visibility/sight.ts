// A person is blind on the trials that they owe, and sees everything else. Whatever sends an answer asks here first.
// The answers are other labels, notes and tags, graders' verdicts, the model, the metadata, and why a trial was drawn.
import { and, type Column, eq, inArray, sql, type SQL } from "drizzle-orm";
import { assignments, rounds } from "~db/schema/rounds";
import { trials } from "~db/schema/trials";
import type { Db } from "~db/store/store";
import { OPERATOR, type Scope } from "../scope";
import { isOwed } from "../trials/histories";

export type Visibility = "blind" | "open";

/** While a label is owed in a run, its model is withheld, and so is any figure on a part of it. */
export type RunSight = "open" | "owes";

export interface Sight {
  owes: (trialId: number) => boolean;
  owesInRun: (runId: number) => boolean;
  countOwed: (runIds: number[]) => number;
  /** Only then does a trial's run, and so its model, remain unknown to them. */
  owesInSeveralRuns: boolean;
  tasksOwed: ReadonlySet<number>;
  /** They are to judge a trial of this task without its goal, of which the done sentence is a part. */
  tasksWithoutGoal: ReadonlySet<number>;
}

/** With `only`, it answers for those trials alone, which is quicker. */
export async function loadSight(scope: Scope, only?: number[], db: Db = scope.store.db): Promise<Sight> {
  const { viewer } = scope;
  const owed =
    viewer === OPERATOR
      ? []
      : await db
          .select({ id: trials.id, runId: trials.runId, taskId: trials.taskId, hideGoal: rounds.hideGoal })
          .from(assignments)
          .innerJoin(trials, eq(trials.id, assignments.trialId))
          .innerJoin(rounds, eq(rounds.id, assignments.roundId))
          .where(
            and(eq(assignments.personId, viewer.id), isOwed, only && inArray(assignments.trialId, only)),
          );
  const trialIds = new Set(owed.map(({ id }) => id));
  const runIds = new Set(owed.map(({ runId }) => runId));
  return {
    owes: (trialId) => trialIds.has(trialId),
    owesInRun: (runId) => runIds.has(runId),
    countOwed: (within) => new Set(owed.flatMap(({ id, runId }) => (within.includes(runId) ? id : []))).size,
    owesInSeveralRuns: runIds.size > 1,
    tasksOwed: new Set(owed.map(({ taskId }) => taskId)),
    tasksWithoutGoal: new Set(owed.filter(({ hideGoal }) => hideGoal).map(({ taskId }) => taskId)),
  };
}

export function runSight(sight: Sight, ...runIds: number[]): RunSight {
  return runIds.some((id) => sight.owesInRun(id)) ? "owes" : "open";
}

/** `!sight.owes(trialId)`, for a query. Every list, filter, order or partial count that rests on answers needs it. */
export function notOwed({ viewer }: Scope, trialId: Column): SQL {
  if (viewer === OPERATOR) return sql`1 = 1`;
  return sql`${trialId} not in (select ${assignments.trialId} from ${assignments} where ${assignments.personId} = ${viewer.id} and ${isOwed})`;
}
