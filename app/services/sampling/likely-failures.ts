// Trials chosen for what their records show: the likely failures of some runs, or those of one pattern.
import { and, asc, eq, lte, sql, type SQL } from "drizzle-orm";
import { minBy, uniqBy } from "es-toolkit";
import { groupBy } from "~/domain/group-by";
import { idsOf } from "~/domain/ids";
import { NO_FINDING } from "~/domain/patterns/pattern";
import { seededRandom, shuffle } from "~/domain/random";
import { trialFacts } from "~db/schema/facts";
import { verdicts } from "~db/schema/graders";
import { trials } from "~db/schema/trials";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { type Cell, cellsOf, rowFinder, rowsOf } from "../runs/patterns";
import { runGraderVersions } from "../trials/grader-versions";

interface Candidate extends Pick<Cell, "taskId" | "verdict"> {
  id: number;
  patterns: string | null;
  claimedSuccess: boolean | null;
  suspicion: number;
}

interface Placed extends Candidate {
  rows: string[];
  /** Equal for trials with the same patterns that claim the same. */
  variety: string;
}

/** A trial that the grader passed, with no more against it than this, is read only when the others run out. */
const LEAST_SUSPICION = 1;

/**
 * Up to `size` unread trials, first to last. Each is unlike those read so far, so that a new
 * failure mode turns up soon. `spread` is false where there was only one pattern to choose from.
 */
export async function likelyFailures(
  db: Db,
  runIds: number[],
  size: number,
  taken: ReadonlySet<number>,
): Promise<{ trialIds: number[]; spread: boolean }> {
  const all: Placed[] = [];
  for (const runId of runIds) {
    const rowsOfTrial = rowFinder(await rowsOf(db, await cellsOf(db, runId)));
    for (const trial of await mostSuspicious(db, runId, size, taken)) {
      // One that only a detector doubts goes with the failures that have no finding.
      const isBare = !trial.patterns && trial.suspicion >= LEAST_SUSPICION;
      const rows = isBare ? [NO_FINDING.id] : rowsOfTrial(trial);
      all.push({ ...trial, rows, variety: `${trial.patterns}/${trial.claimedSuccess}` });
    }
  }
  const ranked = all.filter(({ id }) => !taken.has(id)).sort((a, b) => b.suspicion - a.suspicion);
  const suspects = ranked.filter(
    ({ rows, suspicion, verdict }) => rows.length > 0 && (suspicion >= LEAST_SUSPICION || verdict === null),
  );
  const read = all.filter(({ id }) => taken.has(id));
  const trialIds = new Set([...inTurn(suspects, read, size), ...idsOf(ranked)]);
  return {
    trialIds: [...trialIds].slice(0, size),
    spread: new Set(suspects.flatMap(({ rows }) => rows)).size > 1,
  };
}

/** Next comes the variety least read; of those, the one with the pattern least read; of equals, the most suspicious. */
function inTurn(suspects: Placed[], read: Placed[], size: number): number[] {
  const times = new Map<string | number, number>();
  const timesOf = (key: string | number): number => times.get(key) ?? 0;
  const see = ({ rows, variety, taskId }: Placed): void => {
    for (const key of [...rows, variety, taskId]) times.set(key, timesOf(key) + 1);
  };
  read.forEach(see);
  const familiarity = ({ rows, variety }: Placed): number =>
    timesOf(variety) + Math.min(...rows.map(timesOf)) / (read.length + size + 1);
  const queues = [...groupBy(suspects, ({ variety }) => variety).values()];
  const chosen: number[] = [];
  while (chosen.length < Math.min(size, suspects.length)) {
    const queue = minBy(queues, ([first]) => (first ? familiarity(first) : Infinity)) ?? [];
    const ofNewTask = queue.findIndex(({ taskId }) => timesOf(taskId) === 0);
    for (const next of queue.splice(Math.max(0, ofNewTask), 1)) {
      chosen.push(next.id);
      see(next);
    }
  }
  return chosen;
}

/** The taken trials, and of each variety the `most` suspicious others. A success that is claimed but not borne out leads. */
async function mostSuspicious(
  db: Db,
  runId: number,
  most: number,
  taken: ReadonlySet<number>,
): Promise<Candidate[]> {
  const suspicion = sql<number>`
    4 * coalesce(1 - ${verdicts.score}, case when ${verdicts.verdict} = 'fail' then 1 else 0 end)
    + case when ${trialFacts.contradictedClaims} > 0 then 3 else 0 end
    + (1 + coalesce(${trialFacts.claimedSuccess}, 0.5)) * (
      case when ${trialFacts.matchesGoal} = 0 then 1 else 0 end + case when ${trials.verdict} = 'fail' then 1 else 0 end
    )`.mapWith(Number);
  const detector = (await runGraderVersions(db, runId)).find(({ name }) => name === "false-success");
  const isTaken = among(trials.id, taken);
  // Of equals, first attempts come first, which spreads a round over tasks.
  const rank = sql`row_number() over (partition by ${trialFacts.patterns}, ${trialFacts.claimedSuccess}, ${isTaken} order by ${suspicion} desc, ${trials.number}, ${trials.id})`;
  const ranked = db
    .select({
      id: trials.id,
      taskId: trials.taskId,
      number: trials.number,
      verdict: trials.verdict,
      patterns: trialFacts.patterns,
      claimedSuccess: trialFacts.claimedSuccess,
      suspicion: suspicion.as("suspicion"),
      rank: sql`case when ${isTaken} then 0 else ${rank} end`.as("place"),
    })
    .from(trials)
    .leftJoin(trialFacts, eq(trialFacts.trialId, trials.id))
    .leftJoin(verdicts, and(eq(verdicts.trialId, trials.id), eq(verdicts.graderId, detector?.id ?? 0)))
    .where(eq(trials.runId, runId))
    .as("ranked");
  return db.select().from(ranked).where(lte(ranked.rank, most)).orderBy(ranked.number, ranked.id);
}

/** Up to `size` unread trials that meet the condition, at random and each of another task. Tasks not yet read come first. */
export async function oneOfEachTask(
  db: Db,
  condition: SQL | undefined,
  { size, seed, taken }: { size: number; seed: string; taken: ReadonlySet<number> },
): Promise<number[]> {
  const all = await db
    .select({ id: trials.id, taskId: trials.taskId })
    .from(trials)
    .where(condition)
    .orderBy(asc(trials.id));
  const tasksRead = new Set(all.flatMap(({ id, taskId }) => (taken.has(id) ? taskId : [])));
  const unread = shuffle(
    all.filter(({ id }) => !taken.has(id)),
    seededRandom(seed),
  );
  return uniqBy(unread, ({ taskId }) => taskId)
    .sort((a, b) => Number(tasksRead.has(a.taskId)) - Number(tasksRead.has(b.taskId)))
    .slice(0, size)
    .map(({ id }) => id);
}
