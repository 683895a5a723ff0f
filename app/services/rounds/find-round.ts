// A project's rounds, their assignments, and how far each has come.
import { and, type Column, count, countDistinct, eq, inArray, isNull, type SQL } from "drizzle-orm";
import { groupBy } from "~/domain/group-by";
import { people } from "~db/schema/projects";
import { assignments, rounds } from "~db/schema/rounds";
import { runs } from "~db/schema/trials";
import type { Db } from "~db/store/store";
import { whyCannotLabel } from "../accounts/members";
import { authorId, type Scope } from "../scope";
import { projectRounds, requireRound, type Round } from "../trials/rounds";
import { listRuns, requireRun } from "../trials/runs";

export { projectRounds, requireRound, type Round };
export type Assignment = typeof assignments.$inferSelect;

/** Those that have not been handed on, in reading order. */
export function assignmentsOf(db: Db, roundId: number): Promise<Assignment[]> {
  return db
    .select()
    .from(assignments)
    .where(and(eq(assignments.roundId, roundId), isNull(assignments.withdrawnAt)))
    .orderBy(assignments.id);
}

/** A round, a run, their overlap, or with neither the whole project. */
export interface Within {
  roundId?: number;
  runId?: number;
}

export function runIsWithin({ store, project }: Scope, { runId }: Within, column: Column): SQL {
  const wanted = and(eq(runs.projectId, project.id), runId === undefined ? undefined : eq(runs.id, runId));
  return inArray(column, store.db.select({ id: runs.id }).from(runs).where(wanted));
}

/** From `?round=ID&run=ID`, with the name to show for it. */
export async function withinOf(
  scope: Scope,
  query: URLSearchParams,
): Promise<Within & { name: string | null }> {
  const round = query.get("round") ? await requireRound(scope, Number(query.get("round"))) : undefined;
  const run = query.get("run") ? await requireRun(scope, Number(query.get("run"))) : undefined;
  return { roundId: round?.id, runId: run?.id, name: (round ?? run)?.name ?? null };
}

export interface ReviewerProgress {
  id: number;
  name: string;
  labelled: number;
  total: number;
  /** Of those labelled. */
  blind: number;
}

/** It holds no answer, and nothing of how the trials were chosen: anyone may see it. */
export interface RoundProgress {
  id: number;
  name: string;
  createdAt: number;
  state: "reading" | "complete" | "closed";
  trials: number;
  reviewers: ReviewerProgress[];
  /** How many labels the person asking owes in it. */
  owed: number;
  runIds: number[];
  /** Why labels that it waits for cannot be given, with what to do. */
  stalled: string[];
}

/** Newest first; with `roundId`, that round alone. */
export async function roundProgress(scope: Scope, roundId?: number): Promise<RoundProgress[]> {
  const { db } = scope.store;
  const standing = and(
    eq(rounds.projectId, scope.project.id),
    roundId === undefined ? undefined : eq(rounds.id, roundId),
    isNull(assignments.withdrawnAt),
  );
  const reviewers = await db
    .select({
      roundId: rounds.id,
      id: people.id,
      name: people.name,
      total: count(),
      labelled: count(assignments.labelId),
      blind: count(assignments.blindLabelId),
    })
    .from(rounds)
    .innerJoin(assignments, eq(assignments.roundId, rounds.id))
    .innerJoin(people, eq(people.id, assignments.personId))
    .where(standing)
    .groupBy(rounds.id, people.id, people.name, people.nameKey)
    .orderBy(people.nameKey);
  const sizes = await db
    .select({ roundId: rounds.id, trials: countDistinct(assignments.trialId) })
    .from(rounds)
    .innerJoin(assignments, eq(assignments.roundId, rounds.id))
    .where(standing)
    .groupBy(rounds.id);
  const reviewersOf = groupBy(reviewers, (row) => row.roundId);
  const sizeOf = new Map(sizes.map((row) => [row.roundId, row.trials]));
  const purged = (await listRuns(scope)).filter(({ purgedAt }) => purgedAt !== null);
  const progress: RoundProgress[] = [];
  for (const { id, name, createdAt, closedAt, design } of await projectRounds(scope)) {
    if (roundId !== undefined && id !== roundId) continue;
    const theirs = reviewersOf.get(id) ?? [];
    const owing = theirs.filter(({ labelled, total }) => closedAt === null && labelled < total);
    const mine = owing.find((reviewer) => reviewer.id === authorId(scope));
    const stalled = purged
      .filter((run) => owing.length > 0 && design.runIds.includes(run.id))
      .map(
        (run) =>
          `Run "${run.name}" was purged, so its trials cannot be read. Import their labels, or close the round.`,
      );
    for (const person of owing) {
      const reason = await whyCannotLabel(db, scope.project.id, person);
      if (reason) stalled.push(`${reason} Or reassign their trials.`);
    }
    progress.push({
      id,
      name,
      createdAt,
      state: closedAt !== null ? "closed" : owing.length > 0 ? "reading" : "complete",
      trials: sizeOf.get(id) ?? 0,
      reviewers: theirs,
      owed: mine ? mine.total - mine.labelled : 0,
      runIds: design.runIds,
      stalled,
    });
  }
  return progress;
}

/** A sentence for each round that waits for labels which cannot be given. */
export function stalledSentences(all: RoundProgress[]): string[] {
  return all.flatMap(({ name, stalled }) =>
    stalled.length > 0 ? `The round "${name}" is stuck. ${stalled.join(" ")}` : [],
  );
}
