// Walks the search index and the store side by side, so that a page costs the same however many trials match.
import { and, asc, desc, gte, inArray, lte, type SQL } from "drizzle-orm";
import { yieldToEventLoop } from "~/platform/event-loop";
import { trials } from "~db/schema/trials";
import type { SearchIndex, TermQuery } from "~db/search/search-index";
import type { Db } from "~db/store/store";

const AT_ONCE = 550;
const LONGEST_TURN_MS = 20;

export interface Walk {
  where: SQL | undefined;
  descending: boolean;
  limit: number;
}

/** The first `limit` trials, in order of id, that match the query and meet the condition. */
export async function matchingIds(
  db: Db,
  index: Pick<SearchIndex, "find">,
  query: TermQuery,
  walk: Walk,
): Promise<number[]> {
  const { where, descending, limit } = walk;
  const order = (descending ? desc : asc)(trials.id);
  const idsWhere = async (condition: SQL, most: number): Promise<number[]> =>
    (
      await db.select({ id: trials.id }).from(trials).where(and(where, condition)).orderBy(order).limit(most)
    ).map(({ id }) => id);
  const step = descending ? -1 : 1;
  const ids: number[] = [];
  let from = descending ? Number.MAX_SAFE_INTEGER : 0;
  while (ids.length < limit) {
    await yieldToEventLoop(LONGEST_TURN_MS);
    const kept = await idsWhere((descending ? lte : gte)(trials.id, from), AT_ONCE);
    const found = kept[0] ? await index.find(query, { from: kept[0], descending, limit: AT_ONCE }) : [];
    if (found.length === 0) break;
    // The sparser side is the one that reaches further. Its ids are looked up on the other side.
    const reach = (side: number[]): number => (side.length < AT_ONCE ? Infinity : step * (side.at(-1) ?? 0));
    const sparser = reach(found) >= reach(kept) ? found : kept;
    ids.push(
      ...(await (sparser === found
        ? idsWhere(inArray(trials.id, found), AT_ONCE)
        : thoseInIndex(index, query, kept, descending))),
    );
    if (sparser.length < AT_ONCE) break;
    from = (sparser.at(-1) ?? 0) + step;
  }
  return ids.slice(0, limit);
}

/** `ids` must be in the order of the walk. */
export async function thoseInIndex(
  index: Pick<SearchIndex, "find">,
  query: TermQuery,
  ids: number[],
  descending: boolean,
): Promise<number[]> {
  const held: number[] = [];
  let found = new Set<number>();
  let last: number | undefined;
  for (const id of ids) {
    if (last === undefined || (descending ? id < last : id > last)) {
      const next = await index.find(query, { from: id, descending, limit: AT_ONCE });
      if (next.length === 0) break;
      [found, last] = [new Set(next), next.at(-1)];
    }
    if (found.has(id)) held.push(id);
  }
  return held;
}
