// The one selection behind the Trials page, `trial list`, the API and every export: a filter, as a condition on `trials`
// and a search. Whatever rests on an answer asks the sight.
import {
  and,
  eq,
  gt,
  gte,
  inArray,
  isNotNull,
  isNull,
  notInArray,
  or,
  sql,
  type SQL,
  type SQLWrapper,
} from "drizzle-orm";
import { partition } from "es-toolkit";
import type { UnreadRuns } from "~/domain/export";
import { idsOf } from "~/domain/ids";
import { Refusal } from "~/domain/refusal";
import { NO_FAMILY } from "~/domain/runs/trial-filter";
import { sinceTime, type TrialQuery } from "~/domain/runs/trial-filter-schema";
import { type Split, taskSplit } from "~/domain/split";
import { trialFacts } from "~db/schema/facts";
import { finals } from "~db/schema/labels";
import { tags } from "~db/schema/modes";
import { assignments } from "~db/schema/rounds";
import { runTasks, tasks, trials } from "~db/schema/trials";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { deriveFacts, runsLackingFacts, toolsCalled } from "../evidence/facts";
import type { Scope } from "../scope";
import { matchesAfter, type TrialSearch } from "../search/find-trials";
import { indexTrials, searchIsBehind } from "../search/indexing";
import { notesFound } from "../search/notes";
import { Search } from "../search/query";
import { metadataTerm, toolTerm } from "../search/terms";
import { projectRounds, requireRound } from "../trials/rounds";
import { listRuns, requireRun, type Run } from "../trials/runs";
import { modeOrSuccessor, visibleModes } from "../visibility/modes";
import { notOwed, runSight, type Sight } from "../visibility/sight";
import { patternsVisible } from "./pattern-report";
import { findPattern, inPattern } from "./patterns";
import { runSummary } from "./summary";
import { outcomeConditions } from "./tallies";
import { warnedTrials } from "./warnings";

export interface Selection {
  /** Newest first. */
  runs: Run[];
  /** The archived runs that it leaves out. */
  archived: Run[];
  /** All but the search. */
  where: SQL | undefined;
  /** False when `where` only names the runs. */
  narrowed: boolean;
  /** Trials that are owed were left out, because the filter would give their answers away. */
  byAnswers: boolean;
  /** Null when the index is not needed. */
  search: TrialSearch | null;
}

const OUTCOME_OF = { pass: "passes", fail: "fails", error: "errors", unscored: "unscored" } as const;

export async function selectionOf(scope: Scope, filter: TrialQuery, sight: Sight): Promise<Selection> {
  const { runs, archived } = await runsOf(scope, filter);
  const runIds = idsOf(runs);
  const answers = await answerConditions(scope, filter, runIds);
  const tellsRun = filter.run !== undefined && sight.owesInSeveralRuns;
  const byAnswers = answers.length > 0 || filter.metadata !== undefined || tellsRun;
  const search = new Search(filter.q ?? "");
  const conditions = [
    ...(await plainConditions(scope, filter, runs)),
    ...answers,
    byAnswers && runSight(sight, ...runIds) !== "open" && notOwed(scope, trials.id),
    filter.warning !== undefined && (await warningCondition(scope, filter, runs, sight)),
    filter.pattern !== undefined && (await patternCondition(scope, filter.pattern, runs, sight)),
    filter.q?.trim() && search.words.length === 0 && sql`1 = 0`,
  ].filter((condition) => !!condition);

  const [key = "", ...value] = filter.metadata?.split("=") ?? [];
  const exact = [
    filter.tool !== undefined && toolTerm(filter.tool.trim()),
    filter.metadata !== undefined && metadataTerm(key, value.join("=")),
  ].flatMap((term) => (term ? [[term]] : []));
  return {
    runs,
    archived,
    where: and(inArray(trials.runId, runIds), ...conditions),
    narrowed: conditions.length > 0,
    byAnswers: byAnswers || (filter.warning ?? filter.pattern) !== undefined,
    search:
      search.words.length + exact.length === 0
        ? null
        : {
            search,
            inSystemPrompts: filter.system ?? false,
            exact,
            notes: search.words.length > 0 ? await notesFound(scope, search) : new Map(),
          },
  };
}

export function unreadRuns({ runs, archived, search }: Selection): UnreadRuns {
  return {
    archivedRuns: archived.length,
    purgedRuns: search ? runs.filter(({ purgedAt }) => purgedAt !== null).length : 0,
  };
}

/** The whole selection as one condition on `trials`. It finds every match of a search, so first see to `isPartial`. */
export async function wholeCondition(scope: Scope, { where, search }: Selection): Promise<SQL | undefined> {
  if (!search) return where;
  return among(trials.id, await matchesAfter(scope, search, { where, after: 0, limit: Infinity }));
}

/** What `sort` orders by, from the highest. An unknown amount comes last. */
export function sortedBy(sort: NonNullable<TrialQuery["sort"]>): SQL<number> {
  return sql`coalesce(${trials[sort]}, -1)`;
}

function readsFacts({ warning, pattern, show }: TrialQuery): boolean {
  return (warning ?? pattern) !== undefined || (show !== undefined && show !== "overruled");
}

function readsIndex({ q, tool, metadata }: TrialQuery): boolean {
  return (q ?? tool ?? metadata) !== undefined;
}

/** Background work that the filter depends on is unfinished, so trials may be missing. */
export async function isPartial(scope: Scope, filter: TrialQuery): Promise<boolean> {
  if (!readsFacts(filter) && !readsIndex(filter)) return false;
  const runIds = idsOf((await runsOf(scope, filter)).runs);
  return (
    (readsFacts(filter) && (await runsLackingFacts(scope.store.db, runIds)).length > 0) ||
    (readsIndex(filter) && searchIsBehind(scope.store, runIds))
  );
}

/** Does that work. A command awaits it; the server runs it as a job. */
export async function catchUpFor(scope: Scope, filter: TrialQuery): Promise<void> {
  if (readsIndex(filter)) await indexTrials(scope.store);
  if (readsFacts(filter)) await deriveFacts(scope.store, idsOf((await runsOf(scope, filter)).runs));
}

/** An archived run's labels still count, so a filter on people's work takes it in unasked. */
async function runsOf(scope: Scope, filter: TrialQuery): Promise<Pick<Selection, "runs" | "archived">> {
  const { run, label, mode, round } = filter;
  if (run !== undefined) return { runs: [await requireRun(scope, run)], archived: [] };
  const takesArchived =
    filter.archived ?? (mode ?? round ?? (label === "none" ? undefined : label)) !== undefined;
  const [runs, archived] = partition(
    await listRuns(scope),
    (each) => takesArchived || each.archivedAt === null,
  );
  return { runs, archived };
}

/** A name as it may be stored: pasting adds spaces, and an accent can be one character or two. */
function spellingsOf(name: string): string[] {
  return [...new Set([name, name.trim().normalize("NFC"), name.trim().normalize("NFD")])];
}

async function plainConditions(
  scope: Scope,
  filter: TrialQuery,
  runs: Run[],
): Promise<(SQL | false | undefined)[]> {
  const { db } = scope.store;
  const { status, task, family, suite, split, since } = filter;
  const cardSays = (condition: SQL): SQL =>
    sql`exists (select 1 from ${tasks} where ${tasks.id} = ${trials.taskId} and ${condition})`;
  const named = (name: string): SQLWrapper =>
    db
      .select({ id: runTasks.taskId })
      .from(runTasks)
      .where(and(inArray(runTasks.runId, idsOf(runs)), inArray(runTasks.name, spellingsOf(name))));
  return [
    status && eq(trials.status, status),
    task !== undefined && inArray(trials.taskId, named(task)),
    family !== undefined &&
      cardSays(family === NO_FAMILY ? isNull(tasks.family) : inArray(tasks.family, spellingsOf(family))),
    suite && cardSays(sql`coalesce(${tasks.suite}, 'capability') = ${suite}`),
    split && among(trials.taskId, await tasksOnSide(db, idsOf(runs), split)),
    since !== undefined && sinceCondition(runs, sinceTime(since)),
  ];
}

async function tasksOnSide(db: Db, runIds: number[], split: Split): Promise<number[]> {
  const all = await db
    .selectDistinct({ id: runTasks.taskId, name: runTasks.name })
    .from(runTasks)
    .where(inArray(runTasks.runId, runIds));
  return idsOf(all.filter(({ name }) => taskSplit(name) === split));
}

function sinceCondition(runs: Run[], time: number): SQL | undefined {
  const importedSince = idsOf(runs.filter(({ createdAt }) => createdAt >= time));
  return or(gte(trials.at, time), and(isNull(trials.at), inArray(trials.runId, importedSince)));
}

async function answerConditions(scope: Scope, filter: TrialQuery, runIds: number[]): Promise<SQL[]> {
  const { db } = scope.store;
  const { verdict, label, mode, round, show } = filter;
  const finalsWhere = (condition?: SQL): SQLWrapper =>
    db
      .select({ id: finals.trialId })
      .from(finals)
      .where(and(inArray(finals.runId, runIds), condition));
  const final = sql`(select nullif(${finals.verdict}, 'unsure') from ${finals} where ${finals.trialId} = ${trials.id})`;
  const conditions: (SQL | undefined)[] = [];
  if (verdict) conditions.push(outcomeConditions()[OUTCOME_OF[verdict]]);
  if (label === "none") conditions.push(notInArray(trials.id, finalsWhere()));
  else if (label === "any") conditions.push(inArray(trials.id, finalsWhere()));
  else if (label === "disputed") conditions.push(inArray(trials.id, finalsWhere(eq(finals.state, label))));
  else if (label) conditions.push(inArray(trials.id, finalsWhere(eq(finals.verdict, label))));
  if (mode !== undefined) {
    const { id } = await modeOrSuccessor(scope, mode);
    // As on the mode's page: a trial that was resolved as a pass keeps its tag, and is no failure.
    conditions.push(
      inArray(trials.id, db.select({ id: tags.trialId }).from(tags).where(eq(tags.modeId, id))),
      sql`coalesce(${final}, 'fail') = 'fail'`,
    );
  }
  // A round's design says why its trials were drawn.
  if (round !== undefined) {
    const { id } = await requireRound(scope, round);
    const drawn = db.select({ id: assignments.trialId }).from(assignments).where(eq(assignments.roundId, id));
    conditions.push(inArray(trials.id, drawn));
  }
  // A contradiction can rest on a goal that a round keeps from its reviewers.
  if (show === "contradicted") conditions.push(factsSay(gt(trialFacts.contradictedClaims, 0)));
  if (show === "overruled")
    conditions.push(
      inArray(trials.id, finalsWhere(isNotNull(finals.verdict))),
      sql`${final} <> ${trials.verdict}`,
    );
  if (show === "claimed-but-failed")
    conditions.push(
      sql`coalesce(${final}, ${trials.verdict}) = 'fail'`,
      factsSay(eq(trialFacts.claimedSuccess, true)),
    );
  return conditions.filter((condition) => !!condition);
}

function factsSay(condition: SQL): SQL {
  return sql`exists (select 1 from ${trialFacts} where ${trialFacts.trialId} = ${trials.id} and ${condition})`;
}

async function patternCondition(
  scope: Scope,
  id: string,
  runs: Run[],
  sight: Sight,
): Promise<SQL | undefined> {
  const { store } = scope;
  const inRuns: (SQL | undefined)[] = [];
  for (const run of runs) {
    const pattern = await findPattern(store, run, id.trim());
    if (pattern) inRuns.push(await inPattern(store.db, run.id, pattern));
  }
  if (inRuns.length === 0 && (await runsLackingFacts(store.db, idsOf(runs))).length === 0)
    throw new Refusal(
      `${runs.length === 1 ? "This run has no" : "No run has a"} pattern "${id}".`,
      "not-found",
    );
  return and(or(sql`1 = 0`, ...inRuns), patternsVisible(scope, sight));
}

async function warningCondition(
  scope: Scope,
  filter: TrialQuery,
  [run]: Run[],
  sight: Sight,
): Promise<SQL | undefined> {
  if (filter.run === undefined || !run)
    throw new Refusal("A warning belongs to one run. Choose the run too.");
  const context = { ...(await runSummary(scope.store, run)), scope };
  return warnedTrials(context, filter.warning ?? "", runSight(sight, run.id) === "open");
}

const MOST_FAMILIES = 300;

interface Named {
  id: number;
  name: string;
}

export interface FilterChoices {
  runs: Named[];
  modes: Named[];
  rounds: Named[];
  families: string[];
  tools: string[];
}

/** What the trial list's filters offer. */
export async function filterChoices(scope: Scope, chosenRun?: string): Promise<FilterChoices> {
  const isChosen = ({ id }: Named): boolean => String(id) === chosenRun;
  const runs = (await listRuns(scope)).filter((run) => run.archivedAt === null || isChosen(run));
  const named = ({ id, name }: Named): Named => ({ id, name });
  return {
    runs: runs.map(named),
    modes: (await visibleModes(scope)).map(named),
    rounds: (await projectRounds(scope)).map(named),
    families: await projectFamilies(scope),
    tools: await toolsCalled(
      scope.store.db,
      (runs.some(isChosen) ? runs.filter(isChosen) : runs).map(({ id }) => id),
    ),
  };
}

export async function projectFamilies({ store, project }: Scope): Promise<string[]> {
  const rows = await store.db
    .selectDistinct({ family: tasks.family })
    .from(tasks)
    .where(and(eq(tasks.projectId, project.id), isNotNull(tasks.family)))
    .orderBy(tasks.family)
    .limit(MOST_FAMILIES);
  return rows.flatMap(({ family }) => family ?? []);
}
