import { and, desc, eq, gt, inArray, lt, lte } from "drizzle-orm";
import { groupBy } from "~/domain/group-by";
import { runs, trials } from "~db/schema/trials";
import { withSearchIndex } from "~db/search/open-search";
import type { IndexEntry, Mark, SearchIndex } from "~db/search/search-index";
import { inOrder } from "~db/store/queries";
import type { Db, Store } from "~db/store/store";
import { stampOf } from "../freshness";
import { loadTrials } from "../trials/load-trials";
import { trialRows } from "../trials/trial-row";
import { trialTerms } from "./terms";

/** Raise it when `trialTerms` changes, and every index is built again. */
const TERMS_VERSION = 3;
const TRIALS_PER_STEP = 500;

/** The id up to which trials can be searched: 0 when the index is empty, was built by other code, or belongs to another store. */
export async function indexedThrough(db: Db, index: SearchIndex): Promise<number> {
  const mark = await index.mark();
  if (!mark) return 0;
  const [last] = await db
    .select({ trialId: trials.id, hash: trials.hash })
    .from(trials)
    .where(eq(trials.id, mark.trialId));
  return last && markAt(last).hash === mark.hash ? mark.trialId : 0;
}

function markAt({ trialId, hash }: Mark): Mark {
  return { trialId, hash: stampOf(TERMS_VERSION, hash) };
}

async function hasTrialsAfter(db: Db, trialId: number, runIds?: number[]): Promise<boolean> {
  const later = await db
    .select({ id: trials.id })
    .from(trials)
    .where(and(gt(trials.id, trialId), runIds && inArray(trials.runId, runIds)))
    .limit(1);
  return later.length > 0;
}

/** Some trials, of these runs or of any, cannot be searched yet. */
export function searchIsBehind(store: Store, runIds?: number[]): Promise<boolean> {
  return withSearchIndex(store, async (index) =>
    hasTrialsAfter(store.db, await indexedThrough(store.db, index), runIds),
  );
}

/** Adds the trials that the index lacks. It saves as it goes, so it can be cut short. */
export function indexTrials(store: Store): Promise<void> {
  const { db } = store;
  return withSearchIndex(store, async (index) => {
    for (;;) {
      const through = await indexedThrough(db, index);
      if (through === 0 && (await index.mark())) await index.clear();
      const next = await db
        .select({ trialId: trials.id, hash: trials.hash, projectId: runs.projectId })
        .from(trials)
        .innerJoin(runs, inOrder(eq(runs.id, trials.runId)))
        .where(gt(trials.id, through))
        .orderBy(trials.id)
        .limit(TRIALS_PER_STEP);
      const last = next.at(-1);
      if (!last) return;
      const entries: IndexEntry[] = [];
      for (const [id, inProject] of groupBy(next, ({ projectId }) => projectId)) {
        const ids = inProject.map(({ trialId }) => trialId);
        for await (const { row, trial } of loadTrials(db, await trialRows({ store, project: { id } }, ids)))
          entries.push({ trialId: row.id, terms: trial.purged ? [] : trialTerms(trial) });
      }
      entries.sort((a, b) => a.trialId - b.trialId);
      await index.add(entries, markAt(last));
    }
  });
}

/** Call once, after trials or their bodies have been deleted: it rewrites the index. */
export function unindexTrials(store: Store, trialIds: number[]): Promise<void> {
  return withSearchIndex(store, async (index) => {
    const mark = await index.mark();
    if (!mark) return;
    // An index that older code built keeps its mark, and so is still seen to be stale.
    if (!trialIds.includes(mark.trialId) || !mark.hash.startsWith(`${TERMS_VERSION} `))
      return index.remove(trialIds, mark);
    const newestLeft = await store.db
      .select({ trialId: trials.id, hash: trials.hash })
      .from(trials)
      .where(lte(trials.id, mark.trialId))
      .orderBy(desc(trials.id))
      .limit(1)
      .get();
    await index.remove(trialIds, newestLeft ? markAt(newestLeft) : null);
  });
}

/** Call after this trial's text has changed. It and all later ones are then indexed again. */
export function reindexFrom(store: Store, trialId: number): Promise<void> {
  return withSearchIndex(store, async (index) => {
    const mark = await index.mark();
    if (!mark || mark.trialId < trialId) return;
    const columns = { trialId: trials.id, hash: trials.hash };
    const [last] = await store.db
      .select(columns)
      .from(trials)
      .where(lt(trials.id, trialId))
      .orderBy(desc(trials.id))
      .limit(1);
    if (!last || !mark.hash.startsWith(`${TERMS_VERSION} `)) return index.clear();
    const later = await store.db.select(columns).from(trials).where(gt(trials.id, last.trialId));
    await index.remove(
      later.map((each) => each.trialId),
      markAt(last),
    );
  });
}
