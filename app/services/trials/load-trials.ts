import { and, eq, gt } from "drizzle-orm";
import { difference, isNotNil, pickBy } from "es-toolkit";
import { LRUCache } from "lru-cache";
import { idsOf } from "~/domain/ids";
import { type Snapshot, SNAPSHOT_ROLES, type TrialState } from "~/domain/state";
import type { Card, Cost, Trial } from "~/domain/trial";
import { yieldToEventLoop } from "~/platform/event-loop";
import { trialFacts } from "~db/schema/facts";
import { snapshots, trialBodies, trials } from "~db/schema/trials";
import { slices } from "~db/store/batches";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import type { Scope } from "../scope";
import { decompress, type StoredTrial } from "./trial-codec";
import { type TrialRow, trialRows } from "./trial-row";

export interface LoadedTrial {
  row: TrialRow;
  /** With its card as it stands now. */
  trial: Trial;
}

const LONGEST_DECODING_MS = 1;
const BODIES_AT_ONCE = 50;

// Trials that share a snapshot get the same object, so it is parsed once.
const parsedSnapshots = new LRUCache<string, Snapshot>({
  maxSize: 32_000_000,
  ttl: 300_000,
  ttlAutopurge: true,
});

/** Whole trials, a few in memory at a time. It is not blind: check the sight first. */
export async function* loadTrials(db: Db, rows: TrialRow[]): AsyncGenerator<LoadedTrial> {
  for (const slice of slices(rows, BODIES_AT_ONCE)) {
    const stored = await db
      .select({ id: trialBodies.trialId, body: trialBodies.body })
      .from(trialBodies)
      .where(among(trialBodies.trialId, idsOf(slice)));
    const bodies = new Map(stored.map(({ id, body }) => [id, body]));
    const purged = await purgedTrials(
      db,
      slice.filter(({ id }) => !bodies.has(id)),
    );
    for (const row of slice) {
      if (rows.length > 1) await yieldToEventLoop(LONGEST_DECODING_MS);
      const body = bodies.get(row.id);
      yield { row, trial: body ? await decodeTrial(db, row, body) : purged(row) };
    }
  }
}

/** Every trial of a run, in the order of import. */
export async function* loadRunTrials(scope: Scope, runId: number): AsyncGenerator<LoadedTrial> {
  for await (const ids of runTrialIds(scope.store.db, runId)) {
    yield* loadTrials(scope.store.db, await trialRows(scope, ids));
  }
}

/** The ids of a run's trials in ascending pages, starting after `after`. */
export async function* runTrialIds(db: Db, runId: number, after = 0): AsyncGenerator<number[]> {
  for (let last: number | undefined = after; last !== undefined; ) {
    const page: { id: number }[] = await db
      .select({ id: trials.id })
      .from(trials)
      .where(and(eq(trials.runId, runId), gt(trials.id, last)))
      .orderBy(trials.id)
      .limit(500);
    if (page.length > 0) yield page.map(({ id }) => id);
    last = page.at(-1)?.id;
  }
}

/** Those of these trials that were purged. */
export async function purgedAmong(db: Db, trialIds: number[]): Promise<Set<number>> {
  const whole = await db
    .select({ id: trialBodies.trialId })
    .from(trialBodies)
    .where(among(trialBodies.trialId, trialIds));
  return new Set(difference(trialIds, idsOf(whole)));
}

/** What is left of each of these trials, whose bodies are gone. */
async function purgedTrials(db: Db, rows: TrialRow[]): Promise<(row: TrialRow) => Trial> {
  const kept =
    rows.length > 0
      ? await db
          .select()
          .from(trialFacts)
          .where(among(trialFacts.trialId, idsOf(rows)))
      : [];
  const factsOf = new Map(kept.map((facts) => [facts.trialId, facts]));
  return (row) => {
    const { task, status, steps, turns, toolCalls, tokens, usd, seconds } = row;
    const facts = factsOf.get(row.id);
    return {
      task,
      card: currentCard({ instruction: row.title }, row),
      steps: [],
      state: {},
      status,
      cost: pickBy({ tokens, usd, seconds }, isNotNil) as Cost,
      config: {},
      metadata: {},
      purged: {
        steps,
        turns,
        toolCalls,
        stance: facts?.stance ?? null,
        claimedSuccess: facts?.claimedSuccess ?? null,
        matchesGoal: facts?.matchesGoal ?? null,
        claims: facts?.claims ?? null,
        supportedClaims: facts?.supportedClaims ?? null,
        contradictedClaims: facts?.contradictedClaims ?? null,
      },
    };
  };
}

async function decodeTrial(db: Db, row: TrialRow, body: Buffer): Promise<Trial> {
  const stored = JSON.parse(decompress(body)) as StoredTrial;
  const state = { ...stored.state } as TrialState;
  for (const role of SNAPSHOT_ROLES) {
    const snapshot = stored.state[role];
    if (snapshot?.kind === "stored") state[role] = await loadSnapshot(db, snapshot.hash);
  }
  return { ...stored, state, card: currentCard(stored.card, row) };
}

function currentCard(imported: Card, { done, lookHere, family, suite, cardVersion }: TrialRow): Card {
  return {
    ...imported,
    // Until someone edits it, each trial keeps the done sentence that it came with.
    ...(done !== null && (cardVersion > 0 || !imported.done) && { done }),
    ...(lookHere !== null && { lookHere }),
    ...(family !== null && { family }),
    ...(suite !== null && { suite }),
  };
}

async function loadSnapshot(db: Db, hash: string): Promise<Snapshot> {
  const cached = parsedSnapshots.get(hash);
  if (cached) return cached;
  const stored = await db
    .select({ body: snapshots.body })
    .from(snapshots)
    .where(eq(snapshots.hash, hash))
    .get();
  if (!stored) return { kind: "unreadable", problem: "This snapshot is no longer in the store." };
  const json = decompress(stored.body);
  const snapshot = JSON.parse(json) as Snapshot;
  parsedSnapshots.set(hash, snapshot, { size: json.length });
  return snapshot;
}
