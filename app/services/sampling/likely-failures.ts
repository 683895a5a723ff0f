// Trials chosen for what their records show: the likely failures of some runs, or those of one pattern.
import { and, asc, eq, lte, sql, type SQL } from "drizzle-orm";
import { minBy, uniqBy } from "es-toolkit";
import { groupBy } from "~/domain/group-by";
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
  suspicion: number;
}

/** A trial that the grader passed, with no more against it than this, is read only when the others run out. */
const LEAST_SUSPICION = 1;

/**
 * Up to `size` unread trials, first to last. Each comes from the pattern of which least has been read, so that a new
 * failure mode turns up soon. `spread` is false where there was only one pattern to choose from.
 */
export async function likelyFailures(
  db: Db,
  runIds: number[],
  size: number,
  taken: ReadonlySet<number>,
): Promise<{ trialIds: number[]; spread: boolean }> {
  const all: (Candidate & { rows: string[] })[] = [];
  const rowIds = new Set<string>();
  for (const runId of runIds) {
    const rows = await rowsOf(db, await cellsOf(db, runId));
    for (const { id } of rows) rowIds.add(id);
    const placesOf = rowFinder(rows);
    for (const trial of await mostSuspicious(db, runId, size, taken)) {
      // One that only a detector doubts goes with the failures that have no finding.
      const isBare = !trial.patterns && trial.suspicion >= LEAST_SUSPICION;
      all.push({ ...trial, rows: isBare ? [NO_FINDING.id] : placesOf(trial) });
    }
  }
  const [read, unread] = [all.filter(({ id }) => taken.has(id)), all.filter(({ id }) => !taken.has(id))];
  const ranked = unread.sort((a, b) => b.suspicion - a.suspicion);
  const suspects = ranked.filter(
    ({ suspicion, verdict }) => suspicion >= LEAST_SUSPICION || verdict === null,
  );
  const members = groupBy(
    suspects.flatMap((trial) => trial.rows.map((row) => ({ row, trial }))),
    ({ row }) => row,
  );
  // The commonest pattern first, and in each the trials that show the least else.
  const queues = [...rowIds].flatMap((row) => {
    const queue = members.get(row)?.map(({ trial }) => trial) ?? [];
    queue.sort((a, b) => a.rows.length - b.rows.length);
    return queue.length > 0 ? { row, queue } : [];
  });

  const [seen, tasks, chosen] = [new Map<string, number>(), new Set<number>(), new Set<number>()];
  const see = ({ rows, taskId }: (typeof all)[number]): void => {
    for (const row of rows) seen.set(row, (seen.get(row) ?? 0) + 1);
    tasks.add(taskId);
  };
  read.forEach(see);
  for (let open = queues; chosen.size < size && open.length > 0; ) {
    const least = minBy(open, ({ row }) => seen.get(row) ?? 0);
    const left = least?.queue.filter(({ id }) => !chosen.has(id)) ?? [];
    const next = left.find(({ taskId }) => !tasks.has(taskId)) ?? left[0];
    if (next) {
      chosen.add(next.id);
      see(next);
    } else open = open.filter((one) => one !== least);
  }
  const rest = ranked.flatMap(({ id }) => (chosen.has(id) ? [] : id));
  return { trialIds: [...chosen, ...rest].slice(0, size), spread: queues.length > 1 };
}

/** The taken trials, and of each combination of patterns the `most` suspicious others. A success that is claimed but not borne out leads. */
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
  const rank = sql`row_number() over (partition by ${trialFacts.patterns}, ${isTaken} order by ${suspicion} desc, ${trials.number}, ${trials.id})`;
  const ranked = db
    .select({
      id: trials.id,
      taskId: trials.taskId,
      number: trials.number,
      verdict: trials.verdict,
      patterns: trialFacts.patterns,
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
