// The pass rate of the runs that a round read, and its change since the read before, as they stood when it finished.
import { and, eq, gt, lte } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import type { Estimate } from "~/domain/estimate";
import { compareRuns } from "~/stats/compare-runs";
import { pooledRate } from "~/stats/pooled-rate";
import { graderChanges } from "~db/schema/graders";
import { finalChanges } from "~db/schema/labels";
import { draws } from "~db/schema/rounds";
import { trials } from "~db/schema/trials";
import { inOrder } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { cachedSummary, revisionOf } from "../freshness";
import { projectRounds, type Round } from "../rounds/find-round";
import { type PastJudge, taskGroups } from "../runs/tallies";
import { haveTasksInCommon } from "../runs/contract";
import { matchRuns } from "../runs/task-pairs";
import type { Scope } from "../scope";
import { runGraderVersions } from "../trials/grader-versions";
import { listRuns, type Run } from "../trials/runs";
import { type CompareReport, concluded } from "./compare-report";

/** A project may read several task lists in turn, so the read just before need not be of this one. */
const READS_TRIED = 8;
const NOW = Number.MAX_SAFE_INTEGER;

interface Graded {
  passes: number;
  scored: number;
  tasks: number;
  rate: Estimate;
}

export interface LastRead {
  round: string;
  createdAt: number;
  run: string;
  /** `other-grader`: the earlier run has no verdict from the grader that this one counts by. */
  conclusion: CompareReport["conclusion"] | "same-run" | "other-grader" | "no-shared-tasks";
  /** Of the earlier run, by this run's grader. */
  graded: Graded | null;
  /** This run's pass rate minus that one's, on the tasks that are scored in both. */
  difference: (Estimate & { tasks: number }) | null;
}

/** Whole-run totals, which may be shown to anyone. */
export interface RoundRun {
  id: number;
  name: string;
  trials: number;
  /** By the main grader. Null when it had scored nothing. */
  graded: Graded | null;
  lastRead: LastRead | null;
}

/** One of a round's runs, with its main grader when the round finished. Grader 0 is none. */
export interface RunAsRead {
  run: Run;
  judge: PastJudge;
}

export async function runsAsRead(scope: Scope, round: Round): Promise<RunAsRead[]> {
  const turn = turnOf(round);
  const found: RunAsRead[] = [];
  for (const run of (await listRuns(scope)).filter(({ id }) => round.design.runIds.includes(id)))
    found.push({ run, judge: { graderId: (await mainGraderAt(scope.store.db, run, turn)) ?? 0, turn } });
  return found;
}

export async function roundRates(scope: Scope, round: Round, runs: RunAsRead[]): Promise<RoundRun[]> {
  const reads = await earlierReads(scope, round);
  const found: RoundRun[] = [];
  for (const { run, judge } of runs) {
    const graded = await gradedBy(scope, run, judge);
    found.push({
      id: run.id,
      name: run.name,
      trials: await scope.store.db.$count(trials, and(eq(trials.runId, run.id), lte(trials.id, judge.turn))),
      graded,
      lastRead: graded && (await lastReadOf(scope, run, judge, reads)),
    });
  }
  return found;
}

function turnOf({ design, finishedTurn }: Round): number {
  return design.endedTurn ?? finishedTurn ?? NOW;
}

interface Read {
  round: Round;
  run: Run;
}

/** Rounds that drew a sample and had a final label by then, newest first. A look at chosen trials is no read. */
async function earlierReads(scope: Scope, later: Round): Promise<Read[]> {
  const [runs, turn] = [await listRuns(scope), turnOf(later)];
  const reads: Read[] = [];
  for (const round of await projectRounds(scope)) {
    const { sample, relabels, runIds } = round.design;
    if (round.id >= later.id || sample === "picked" || relabels) continue;
    for (const run of runs.filter((each) => runIds.includes(each.id))) {
      const decided = await scope.store.db
        .select({ turn: finalChanges.turn })
        .from(finalChanges)
        .innerJoin(draws, inOrder(eq(draws.roundId, round.id), eq(draws.trialId, finalChanges.trialId)))
        .where(
          and(eq(finalChanges.runId, run.id), gt(finalChanges.turn, round.id), lte(finalChanges.turn, turn)),
        )
        .limit(1);
      if (decided.length > 0) reads.push({ round, run });
    }
    if (reads.length >= READS_TRIED) break;
  }
  return reads;
}

/** The latest read of this run or of one that shares a task with it; failing that, the latest of all. */
async function lastReadOf(scope: Scope, run: Run, judge: PastJudge, reads: Read[]): Promise<LastRead | null> {
  let latest: LastRead | null = null;
  for (const { round, run: earlier } of reads) {
    const read = {
      round: round.name,
      createdAt: round.createdAt,
      run: earlier.name,
      graded: null,
      difference: null,
    };
    if (earlier.id === run.id) return { ...read, conclusion: "same-run" };
    if (!(await haveTasksInCommon(scope, earlier, run))) {
      latest ??= { ...read, conclusion: "no-shared-tasks" };
      continue;
    }
    const { pairs } = await cachedSummary(
      scope.store,
      run,
      { part: `read since ${earlier.id}`, inputs: [revisionOf(earlier), judge] },
      () => matchRuns(scope.store.db, earlier.id, run.id, 0, judge),
    );
    const graded = await gradedBy(scope, earlier, judge);
    if (!graded) return { ...read, conclusion: "other-grader" };
    const change = compareRuns(pairs, 1);
    const difference = change.passHatKDifference && { ...change.passHatKDifference, tasks: change.tasksUsed };
    return {
      ...read,
      graded,
      difference,
      conclusion: difference ? concluded(change).conclusion : "no-shared-tasks",
    };
  }
  return latest;
}

async function gradedBy({ store }: Scope, run: Run, judge: PastJudge): Promise<Graded | null> {
  const groups = await cachedSummary(store, run, { part: "as read", inputs: judge }, () =>
    taskGroups(store.db, run.id, judge),
  );
  const { rate, scored, tasksUsed: tasks } = pooledRate(groups);
  return rate && { passes: sumBy(groups, ({ passes, count }) => passes * count), scored, tasks, rate };
}

/** The next change says what it replaced. Trials imported again can bring a new version without one. */
async function mainGraderAt(db: Db, run: Run, turn: number): Promise<number | null> {
  const [next] = await db
    .select({ before: graderChanges.before })
    .from(graderChanges)
    .where(and(eq(graderChanges.runId, run.id), gt(graderChanges.id, turn)))
    .orderBy(graderChanges.id)
    .limit(1);
  const mainId = next ? next.before.mainGraderId : run.mainGraderId;
  if (mainId === null || mainId <= turn) return mainId;
  const versions = await runGraderVersions(db, run.id);
  const { name } = versions.find(({ id }) => id === mainId) ?? {};
  return versions.find((version) => version.name === name && version.id <= turn)?.id ?? null;
}
