// Lists of the trials that a filter selects: a page for people, and a walk for scripts.
import { and, asc, count, desc, eq, gt, inArray, lt, or, sql, type SQL } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import type { UnreadRuns } from "~/domain/export";
import { idsOf } from "~/domain/ids";
import { pageNumber } from "~/domain/paging";
import { plainDid } from "~/domain/patterns/pattern";
import { Refusal } from "~/domain/refusal";
import {
  addressedQuery,
  parseFilter,
  type TrialFilter,
  type TrialQuery,
} from "~/domain/runs/trial-filter-schema";
import { finals } from "~db/schema/labels";
import { trials } from "~db/schema/trials";
import { among, countWhere } from "~db/store/queries";
import type { Db } from "~db/store/store";
import type { Scope } from "../scope";
import { type Excerpt, excerptsOf } from "../search/excerpt";
import { matchesAfter, type TrialSearch, withPhrases, withWords } from "../search/find-trials";
import { loadTrials, purgedAmong } from "../trials/load-trials";
import type { Run } from "../trials/runs";
import { type TrialRow, trialRows } from "../trials/trial-row";
import { type Result, resultsOf } from "../visibility/answers";
import { modeOrSuccessor } from "../visibility/modes";
import { loadSight, runSight } from "../visibility/sight";
import { trialPatterns } from "./pattern-report";
import { findPattern } from "./patterns";
import {
  isPartial,
  type Selection,
  selectionOf,
  sortedBy,
  unreadRuns,
  wholeCondition,
} from "./trial-selection";

const PAGE_SIZE = 50;
/** Counting stops here, so that the first page of a million matches is as quick as that of a few. */
const COUNTED = { filter: 10_000, search: 1000 };

type Shown =
  "id" | "task" | "number" | "title" | "family" | "status" | "steps" | "turns" | "tokens" | "usd" | "seconds";

export interface ListedTrial extends Pick<TrialRow, Shown>, Result {
  /** Null while a label is owed, because a run's name often holds the model's. */
  run: { id: number; name: string } | null;
  purged: boolean;
  excerpts: Excerpt[];
  /** The worst thing in its record; in the list of a pattern, the one that puts it there. */
  finding: string | null;
}

export interface TrialList extends UnreadRuns {
  filter: TrialFilter;
  trials: ListedTrial[];
  page: number;
  pageSize: number;
  total: number;
  /** More than `total` match. */
  more: boolean;
  /** Background work that this answer depends on is unfinished, so trials may be missing. */
  partial: boolean;
  /** Too many match the search to be sorted. */
  unsorted: boolean;
  /** Too many trials hold a phrase's words for all to be read: only this many were. */
  readOnlyFirst: number | null;
  /** The filter rests on answers, so it left out the trials that are owed. */
  byAnswers: boolean;
  owes: boolean;
  /** Of all that match. Null when they were not all counted, or a label is owed among them. */
  judged: { scored: number; failed: number; read: number } | null;
}

interface Found extends Pick<TrialList, "total" | "more" | "unsorted" | "readOnlyFirst"> {
  ids: number[];
  /** Every match, as a condition; it counts only when there are no more than `total`. */
  all: SQL | undefined;
}

/** `address` holds the parameters of `TrialFilter`, and `page`. */
export async function listTrials(scope: Scope, address: URLSearchParams): Promise<TrialList> {
  const { db } = scope.store;
  const filter = parseFilter(address);
  const query = addressedQuery(filter);
  const page = pageNumber(address);
  const offset = (page - 1) * PAGE_SIZE;
  const sight = await loadSight(scope);
  // Asked first, since the work may end while the list is being made.
  const partial = await isPartial(scope, query);
  const selection = await selectionOf(scope, query, sight);
  const { runs, search, byAnswers } = selection;
  const { ids, all, ...found } = await (search
    ? searched(scope, selection, search, filter, offset)
    : filtered(db, selection, filter, offset));

  const rows = await trialRows(scope, ids);
  const resultOf = await resultsOf(db, sight, rows);
  const purged = await purgedAmong(db, ids);
  const findingOf = await worstFindings(scope, ids, runs, query.pattern);
  const owes = runSight(sight, ...idsOf(runs)) === "owes";
  const excerpts = new Map<number, Excerpt[]>();
  if (search?.search.words.length)
    for await (const { row, trial } of loadTrials(db, rows))
      excerpts.set(row.id, excerptsOf(search.search, trial.steps, search.notes.get(row.id)?.texts ?? []));
  return {
    filter: {
      ...filter,
      ...(query.run !== undefined && { run: String(runs[0]?.id) }),
      ...(query.mode !== undefined && { mode: String((await modeOrSuccessor(scope, query.mode)).id) }),
    },
    trials: rows.map((row) => {
      const { id, task, number, title, family, status, steps, turns, tokens, usd, seconds } = row;
      const shown = { id, task, number, title, family, status, steps, turns, tokens, usd, seconds };
      return {
        ...shown,
        ...resultOf(row),
        run: sight.owes(row.id) ? null : { id: row.runId, name: row.run },
        purged: purged.has(id),
        excerpts: excerpts.get(id) ?? [],
        finding: findingOf(id),
      };
    }),
    page,
    pageSize: PAGE_SIZE,
    ...found,
    partial,
    byAnswers,
    owes,
    judged: owes || found.more || found.total > COUNTED.filter ? null : await judgedAmong(db, all),
    ...unreadRuns(selection),
  };
}

async function worstFindings(
  scope: Scope,
  ids: number[],
  runs: Run[],
  patternId: string | undefined,
): Promise<(trialId: number) => string | null> {
  const found = await trialPatterns(scope, ids);
  const [run] = runs;
  const pattern = patternId !== undefined && run ? await findPattern(scope.store, run, patternId) : undefined;
  return (trialId) => {
    const all = found.get(trialId) ?? [];
    const own = pattern?.members.flatMap((member) => all.filter(({ id }) => id === member)) ?? [];
    const { example, text = null } = own[0] ?? all[0] ?? {};
    return example ? plainDid(example) : text;
  };
}

async function judgedAmong(db: Db, where: SQL | undefined): Promise<TrialList["judged"]> {
  const [counted = null] = await db
    .select({
      scored: count(trials.verdict),
      failed: countWhere(eq(trials.verdict, "fail")),
      read: countWhere(sql`exists (select 1 from ${finals} where ${eq(finals.trialId, trials.id)})`),
    })
    .from(trials)
    .where(where);
  return counted;
}

/** Every trial that the list holds, on all of its pages, in ascending order. */
export async function selectedTrialIds(scope: Scope, address: URLSearchParams): Promise<number[]> {
  const query = addressedQuery(parseFilter(address));
  if (await isPartial(scope, query))
    throw new Refusal(
      "Some transcripts are still being read, so this selection is not complete. Try again shortly.",
      "unavailable",
    );
  const selection = await selectionOf(scope, query, await loadSight(scope));
  return idsWhere(scope.store.db, await wholeCondition(scope, selection), [asc(trials.id)]);
}

async function filtered(db: Db, selection: Selection, filter: TrialFilter, offset: number): Promise<Found> {
  const { where, narrowed, runs } = selection;
  const ids = await idsWhere(db, where, orderOf(filter), { offset, limit: PAGE_SIZE });
  const whole = { ids, all: where, more: false, unsorted: false, readOnlyFirst: null };
  if (!narrowed) return { ...whole, total: sumBy(runs, ({ trialCount }) => trialCount) };
  if (ids.length < PAGE_SIZE && (ids.length > 0 || offset === 0))
    return { ...whole, total: offset + ids.length };
  const most = Math.max(COUNTED.filter, offset + PAGE_SIZE);
  const some = db
    .select({ id: trials.id })
    .from(trials)
    .where(where)
    .limit(most + 1)
    .as("counted");
  const [{ total } = { total: 0 }] = await db.select({ total: count() }).from(some);
  return { ...whole, total: Math.min(total, most), more: total > most };
}

async function searched(
  scope: Scope,
  { where }: Selection,
  search: TrialSearch,
  filter: TrialFilter,
  offset: number,
): Promise<Found> {
  const most = Math.max(COUNTED.search, offset + PAGE_SIZE);
  const candidates = await withWords(scope.store, search, {
    where,
    descending: !filter.run,
    limit: most + 1,
  });
  const sorted = filter.sort !== undefined && candidates.length <= COUNTED.search;
  // A phrase is checked by reading transcripts, so that stops once this page is full.
  const wanted = search.search.quoted.length > 0 && !sorted ? offset + PAGE_SIZE : most;
  const ids = await withPhrases(scope, search, candidates, wanted + 1);
  return {
    ids: sorted
      ? await idsWhere(scope.store.db, inArray(trials.id, ids), orderOf(filter), { offset, limit: PAGE_SIZE })
      : ids.slice(offset, offset + PAGE_SIZE),
    all: among(trials.id, ids),
    total: Math.min(ids.length, wanted),
    more: ids.length > wanted,
    unsorted: filter.sort !== undefined && !sorted,
    readOnlyFirst: candidates.length > most && ids.length <= wanted ? most : null,
  };
}

/** One run reads in the order of its file; across runs, the newest trials come first. */
function orderOf({ sort, run }: TrialFilter): SQL[] {
  const byId = (run ? asc : desc)(trials.id);
  return sort ? [desc(sortedBy(sort)), byId] : [byId];
}

async function idsWhere(
  db: Db,
  where: SQL | undefined,
  order: SQL[],
  page?: { offset?: number; limit: number },
): Promise<number[]> {
  const all = db
    .select({ id: trials.id })
    .from(trials)
    .where(where)
    .orderBy(...order);
  return idsOf(await (page ? all.limit(page.limit).offset(page.offset ?? 0) : all));
}

export interface BriefTrial extends Result, Pick<TrialRow, "id" | "task" | "status" | "steps"> {
  trial: number;
  /** Null while a label is owed, because a run's name often holds the model's. */
  run: string | null;
  purged: boolean;
}

export interface TrialWalk {
  /** The id of the last trial of the page before, or 0. */
  cursor: number;
  limit: number;
  /** Counting finds every match, where a page alone stops when it is full. */
  withTotal?: boolean;
}

export interface BriefTrials extends UnreadRuns {
  total?: number;
  items: BriefTrial[];
  nextCursor: string | null;
  /** The filter rests on answers, so these many owed trials were not considered. */
  withheld: number;
}

/** The next trials in the order of import, or of `sort`, each with as much of its result as this person may see. */
export async function trialsAfter(scope: Scope, query: TrialQuery, walk: TrialWalk): Promise<BriefTrials> {
  const { db } = scope.store;
  const { cursor, limit, withTotal } = walk;
  const sight = await loadSight(scope);
  const selection = await selectionOf(scope, query, sight);
  const { search, runs, byAnswers } = selection;
  let ids: number[];
  let total: number | undefined;
  if (search && !withTotal && !query.sort) {
    ids = await matchesAfter(scope, search, { where: selection.where, after: cursor, limit: limit + 1 });
  } else {
    const whole = await wholeCondition(scope, selection);
    const order = query.sort ? [desc(sortedBy(query.sort)), asc(trials.id)] : [asc(trials.id)];
    ids = await idsWhere(db, and(whole, after(cursor, query)), order, { limit: limit + 1 });
    if (withTotal) total = await db.$count(trials, whole);
  }
  const rows = await trialRows(scope, ids.slice(0, limit));
  const resultOf = await resultsOf(db, sight, rows);
  const purged = await purgedAmong(db, idsOf(rows));
  return {
    total,
    items: rows.map((row) => ({
      id: row.id,
      run: sight.owes(row.id) ? null : row.run,
      task: row.task,
      trial: row.number,
      status: row.status,
      steps: row.steps,
      purged: purged.has(row.id),
      ...resultOf(row),
    })),
    nextCursor: ids.length > limit ? String(ids[limit - 1]) : null,
    withheld: byAnswers ? sight.countOwed(idsOf(runs)) : 0,
    ...unreadRuns(selection),
  };
}

function after(cursor: number, { sort }: TrialQuery): SQL | undefined {
  const later = gt(trials.id, cursor);
  if (!sort || cursor === 0) return later;
  const amount = sortedBy(sort);
  const last = sql`(select ${amount} from ${trials} where ${trials.id} = ${cursor})`;
  return or(lt(amount, last), and(eq(amount, last), later));
}
