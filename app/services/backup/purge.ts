import { and, desc, eq, inArray, notExists } from "drizzle-orm";
import { plural } from "~/domain/format";
import { disagreementWarning } from "~/domain/purged";
import { Refusal } from "~/domain/refusal";
import { trialFacts } from "~db/schema/facts";
import { finals } from "~db/schema/labels";
import { assignments } from "~db/schema/rounds";
import { runs, snapshots, trialBodies, trials, trialSnapshots } from "~db/schema/trials";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { deriveFacts } from "../evidence/facts";
import { openDisputes } from "../rounds/resolve";
import type { Scope } from "../scope";
import { unindexTrials } from "../search/indexing";
import { isOwed } from "../trials/histories";
import { runTrialIds } from "../trials/load-trials";
import { requireRun } from "../trials/runs";

export interface RetainedRun {
  id: number;
  name: string;
  trialCount: number;
  createdAt: number;
  purgedAt: number | null;
  /** Also true after a purge that was cut short. */
  holdsTranscripts: boolean;
  /** Unresolved, among the trials that this person may see. */
  disagreements: number;
}

export async function retainedRuns(scope: Scope): Promise<RetainedRun[]> {
  const {
    store: { db },
    project,
  } = scope;
  const { id, name, trialCount, createdAt, purgedAt } = runs;
  const rows = await db
    .select({ id, name, trialCount, createdAt, purgedAt })
    .from(runs)
    .where(eq(runs.projectId, project.id))
    .orderBy(desc(id));
  return Promise.all(
    rows.map(async (run) => ({
      ...run,
      holdsTranscripts: run.purgedAt === null || (await lastHasBody(db, run.id)),
      disagreements: (await openDisputes(scope, { runId: run.id })).length,
    })),
  );
}

/** Deletes a run's transcripts and states for good. Labels, notes, verdicts and figures stay. It can be run again. */
export async function purgeRun(
  scope: Scope,
  nameOrId: string | number,
  /** The open disagreements of which the person was warned. With more than these, it is refused. */
  abandoning = 0,
): Promise<{ run: string; trials: number }> {
  const { store } = scope;
  const run = await requireRun(scope, nameOrId);
  // The figures come from facts, which cannot be derived afterwards.
  await deriveFacts(store, [run.id]);
  await store.write(async (tx) => {
    const inRun = tx.select({ id: trials.id }).from(trials).where(eq(trials.runId, run.id));
    const owed = await tx.$count(assignments, and(isOwed, inArray(assignments.trialId, inRun)));
    if (owed > 0)
      throw new Refusal(
        `Reviewers still owe ${plural(owed, "label")} on run "${run.name}". Finish or close its rounds first.`,
        "conflict",
      );
    const open = await tx.$count(finals, and(eq(finals.runId, run.id), eq(finals.state, "disputed")));
    if (open > abandoning && run.purgedAt === null) throw new Refusal(disagreementWarning(open), "conflict");
    await tx
      .update(runs)
      .set({ purgedAt: run.purgedAt ?? Date.now() })
      .where(eq(runs.id, run.id));
  });
  const purged: number[] = [];
  for await (const ids of runTrialIds(store.db, run.id)) {
    await store.write((tx) => deleteBodies(tx, ids));
    purged.push(...ids);
  }
  await unindexTrials(store, purged);
  await store.tidy();
  return { run: run.name, trials: purged.length };
}

async function deleteBodies(tx: Db, trialIds: number[]): Promise<void> {
  await tx.update(trialFacts).set({ examples: null }).where(inArray(trialFacts.trialId, trialIds));
  await tx.delete(trialBodies).where(inArray(trialBodies.trialId, trialIds));
  const used = await tx
    .delete(trialSnapshots)
    .where(inArray(trialSnapshots.trialId, trialIds))
    .returning({ hash: trialSnapshots.hash });
  const unshared = notExists(tx.select().from(trialSnapshots).where(eq(trialSnapshots.hash, snapshots.hash)));
  const hashes = used.map(({ hash }) => hash);
  await tx.delete(snapshots).where(and(among(snapshots.hash, hashes), unshared));
}

// Bodies are deleted in the order of their ids.
async function lastHasBody(db: Db, runId: number): Promise<boolean> {
  const last = await db
    .select({ body: trialBodies.trialId })
    .from(trials)
    .leftJoin(trialBodies, eq(trialBodies.trialId, trials.id))
    .where(eq(trials.runId, runId))
    .orderBy(desc(trials.id))
    .limit(1)
    .get();
  return typeof last?.body === "number";
}
