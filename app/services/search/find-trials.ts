// The trials that hold every word of a search, each word in their steps or in a note.
import { and, gt, type SQL } from "drizzle-orm";
import { idsOf } from "~/domain/ids";
import type { Trial } from "~/domain/trial";
import { trials } from "~db/schema/trials";
import { withSearchIndex } from "~db/search/open-search";
import type { SearchIndex, TermQuery } from "~db/search/search-index";
import { slices } from "~db/store/batches";
import { among } from "~db/store/queries";
import type { Db, Store } from "~db/store/store";
import type { Scope } from "../scope";
import { loadTrials } from "../trials/load-trials";
import { trialRows } from "../trials/trial-row";
import { indexedThrough } from "./indexing";
import { matchingIds, thoseInIndex, type Walk } from "./matching-ids";
import type { FoundNotes } from "./notes";
import type { Search } from "./query";
import { alsoInPrompts, textOf } from "./terms";

export interface TrialSearch {
  search: Search;
  inSystemPrompts: boolean;
  /** Tools and metadata, which only the index knows. */
  exact: TermQuery;
  notes: Map<number, FoundNotes>;
}

/** The first `limit` trials that have the words. Phrases are still to be checked. */
export function withWords(store: Store, wanted: TrialSearch, walk: Walk): Promise<number[]> {
  const { db } = store;
  const { search, inSystemPrompts, exact, notes } = wanted;
  const query = [...(inSystemPrompts ? search.words.map(alsoInPrompts) : search.words), ...exact];
  const inOrder = (a: number, b: number): number => (walk.descending ? b - a : a - b);
  return withSearchIndex(store, async (stored) => {
    const index = (await indexedThrough(db, stored)) > 0 ? stored : NO_INDEX;
    const found = new Set(await matchingIds(db, index, query, walk));
    const last = found.size === walk.limit ? [...found].at(-1) : undefined;
    const noted = [...notes.keys()]
      .filter((id) => !found.has(id) && (last === undefined || inOrder(id, last) < 0))
      .sort(inOrder);
    const byNotes: number[] = [];
    for (const some of slices(noted)) {
      if (byNotes.length >= walk.limit) break;
      let left = some;
      for (const [place, terms] of query.entries()) {
        const inNote = (id: number): boolean => notes.get(id)?.words.has(place) ?? false;
        const lacking = left.filter((id) => !inNote(id));
        const inSteps = new Set(await thoseInIndex(index, [terms], lacking, walk.descending));
        left = left.filter((id) => inNote(id) || inSteps.has(id));
      }
      byNotes.push(...(await thoseWhere(db, left, walk.where)));
    }
    return [...found, ...byNotes].sort(inOrder).slice(0, walk.limit);
  });
}

/** Stands in for one that other code built, or that belongs to another store. */
const NO_INDEX: Pick<SearchIndex, "find"> = { find: async () => [] };

async function thoseWhere(db: Db, ids: number[], where: SQL | undefined): Promise<number[]> {
  if (ids.length === 0) return [];
  return idsOf(
    await db
      .select({ id: trials.id })
      .from(trials)
      .where(and(among(trials.id, ids), where)),
  );
}

/** The first `limit` trials after this one that have the words and the phrases. */
export async function matchesAfter(
  scope: Scope,
  wanted: TrialSearch,
  { where, after, limit }: { where: SQL | undefined; after: number; limit: number },
): Promise<number[]> {
  const next = { where: and(where, gt(trials.id, after)), descending: false, limit };
  const candidates = await withWords(scope.store, wanted, next);
  const ids = await withPhrases(scope, wanted, candidates, limit);
  const last = candidates.at(-1);
  if (last === undefined || candidates.length < limit || ids.length === limit) return ids;
  const later = await withWords(scope.store, wanted, {
    ...next,
    where: and(where, gt(trials.id, last)),
    limit: Infinity,
  });
  return [...ids, ...(await withPhrases(scope, wanted, later, limit - ids.length))];
}

const READ_AT_ONCE = 25;

/** The first `most` of these trials that hold every phrase. The index holds no positions, so they are read. */
export async function withPhrases(
  scope: Scope,
  { search, inSystemPrompts, notes }: TrialSearch,
  ids: number[],
  most: number,
): Promise<number[]> {
  if (search.quoted.length === 0) return ids.slice(0, most);
  const textsOf = ({ task, card, steps, stopReason }: Trial): string[] => [
    task,
    card.instruction ?? "",
    stopReason ?? "",
    ...steps.filter(({ kind }) => inSystemPrompts || kind !== "system").map(textOf),
  ];
  const kept: number[] = [];
  for (const some of slices(ids, READ_AT_ONCE)) {
    for await (const { row, trial } of loadTrials(scope.store.db, await trialRows(scope, some)))
      if (search.hasPhrases([...(notes.get(row.id)?.texts ?? []), ...textsOf(trial)])) kept.push(row.id);
    if (kept.length >= most) break;
  }
  return kept.slice(0, most);
}
