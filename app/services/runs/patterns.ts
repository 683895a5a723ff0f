// A run's patterns and their counts over all its trials, from the stored facts. It is not blind.
import { and, count, eq, exists, gt, inArray, isNotNull, min, type SQL } from "drizzle-orm";
import { memoize } from "es-toolkit";
import { groupBy } from "~/domain/group-by";
import { type Combination, groupPatterns, type Row } from "~/domain/patterns/grouping";
import { NO_FINDING, type PatternKind, type PatternName, titleOf } from "~/domain/patterns/pattern";
import { Refusal } from "~/domain/refusal";
import type { PassOrFail } from "~/domain/trial";
import { trialFacts } from "~db/schema/facts";
import { trials } from "~db/schema/trials";
import { among, inOrder } from "~db/store/queries";
import type { Db, Store } from "~db/store/store";
import { factsStamp } from "../evidence/facts";
import { patternId } from "../evidence/trial-facts";
import { cachedSummary } from "../freshness";
import type { Run } from "../trials/runs";

export interface Pattern {
  id: string;
  kind: PatternKind;
  subject: string;
  /** Its title. */
  text: string;
  /** The ids that its trials' facts hold. */
  members: string[];
}

export interface PatternRow extends Pattern {
  /** The titles of the patterns that nearly always come with it. */
  also: string[];
  /** The small, like patterns that were folded into it. */
  parts: Pattern[];
  /** The first of the trials that show it with the least else. */
  exampleId: number | null;
}

export interface Counts {
  trials: number;
  tasks: number;
  graderPassed: number;
}

export interface RunPatterns {
  rows: PatternRow[];
  /** By the id of a row or a part. */
  counts: Record<string, Counts>;
  /** The revision of its facts, for whatever is derived from it in turn. */
  inputs: string;
}

/** The trials of one task that have the same patterns and verdict. */
export interface Cell {
  taskId: number;
  patterns: string;
  verdict: PassOrFail | null;
  trials: number;
  firstId: number;
}

const CHANGE_KINDS: PatternKind[] = ["missing", "wrong", "unrequested"];

/** Null until every trial's facts have been derived. */
export async function runPatterns(store: Store, run: Run): Promise<RunPatterns | null> {
  const inputs = await factsStamp(store.db, run);
  if (inputs === null) return null;
  return cachedSummary(store, run, { part: "patterns", inputs }, async () => {
    const cells = await cellsOf(store.db, run.id);
    const rows = await rowsOf(store.db, cells);
    return { rows, counts: countCells(cells, rows), inputs };
  });
}

export function cellsOf(db: Db, runId: number, only?: SQL): Promise<Cell[]> {
  const { taskId, verdict } = trials;
  const first = min(trials.id).mapWith(Number);
  return db
    .select({ taskId, patterns: trialFacts.patterns, verdict, trials: count(), firstId: first })
    .from(trials)
    .innerJoin(trialFacts, inOrder(eq(trialFacts.trialId, trials.id)))
    .where(and(eq(trials.runId, runId), isNotNull(trialFacts.patterns), only))
    .groupBy(taskId, trialFacts.patterns, verdict)
    .orderBy(first) as Promise<Cell[]>;
}

export function idsIn(patterns: string | null): string[] {
  return patterns ? patterns.split(" ") : [];
}

/** Gives the ids of those of these rows that a trial is in, worst first. */
export function rowFinder(
  rows: Pattern[],
): (trial: Pick<Cell, "verdict"> & { patterns: string | null }) => string[] {
  const holders = groupBy(
    rows.flatMap(({ id, members }) => members.map((member) => ({ id, member }))),
    ({ member }) => member,
  );
  const holding = memoize((patterns: string | null) => [
    ...new Set(idsIn(patterns).flatMap((member) => holders.get(member)?.map(({ id }) => id) ?? [])),
  ]);
  return ({ patterns, verdict }) =>
    patterns === "" && verdict === "fail" ? [NO_FINDING.id] : holding(patterns);
}

export function countCells(cells: Cell[], rows: PatternRow[]): RunPatterns["counts"] {
  const patternsOf = rowFinder(withParts(rows));
  const counts: RunPatterns["counts"] = {};
  for (const ofTask of groupBy(cells, ({ taskId }) => taskId).values()) {
    const seen = new Set<string>();
    for (const cell of ofTask) {
      for (const id of patternsOf(cell)) {
        const total = (counts[id] ??= { trials: 0, tasks: 0, graderPassed: 0 });
        total.trials += cell.trials;
        if (cell.verdict === "pass") total.graderPassed += cell.trials;
        if (!seen.has(id)) total.tasks++;
        seen.add(id);
      }
    }
  }
  return counts;
}

/** No verdict shapes the rows, so that they give none away. */
export async function rowsOf(db: Db, cells: Cell[]): Promise<PatternRow[]> {
  const combinations = new Map<string, Combination & { firstId: number }>();
  for (const { patterns, trials: size, firstId } of cells) {
    const known = combinations.get(patterns) ?? { ids: idsIn(patterns), trials: 0, firstId };
    known.trials += size;
    if (patterns !== "") combinations.set(patterns, known);
  }
  const examples = new Map<string, number>();
  for (const { ids, firstId } of [...combinations.values()].sort((a, b) => a.ids.length - b.ids.length))
    for (const id of ids) if (!examples.has(id)) examples.set(id, firstId);

  const stored = await db
    .select({ patterns: trialFacts.patterns, names: trialFacts.patternNames })
    .from(trialFacts)
    .where(among(trialFacts.trialId, new Set(examples.values())))
    .orderBy(trialFacts.trialId);
  const names = new Map(stored.flatMap((row) => idsIn(row.patterns).map((id, at) => [id, row.names?.[at]])));
  const nameOf = (id = ""): PatternName => names.get(id) ?? { ...NO_FINDING, wording: ["", "", ""] };
  const alone = (id = ""): Pattern => {
    const { kind, subject, wording } = nameOf(id);
    return { id, kind, subject, text: titleOf(wording), members: [id] };
  };
  const rowOf = ({ ids, kin }: Row): PatternRow => {
    const row = { ...alone(ids[0]), members: ids, exampleId: examples.get(ids[0] ?? "") ?? null };
    if (!kin) return { ...row, also: ids.slice(1).map((id) => alone(id).text), parts: [] };
    const parts = kin.map(alone);
    const [before, , after] = nameOf(ids[0]).wording;
    return {
      ...row,
      id: patternId(`${before}\n${after}`),
      subject: parts.map(({ subject }) => subject).join(", "),
      text: titleOf(...kin.map((id) => nameOf(id).wording)),
      also: [],
      parts,
    };
  };
  const grouped = groupPatterns(
    [...combinations.values()],
    (id) => nameOf(id).wording,
    (id) => CHANGE_KINDS.includes(nameOf(id).kind),
  );
  return [...grouped.map(rowOf), { ...NO_FINDING, members: [], also: [], parts: [], exampleId: null }];
}

function withParts(rows: PatternRow[]): Pattern[] {
  return rows.flatMap((row) => [row, ...row.parts]);
}

/** A row, a part of one, or else a pattern that here came only with another. Undefined while the facts are lacking. */
export async function findPattern(store: Store, run: Run, id: string): Promise<Pattern | undefined> {
  const all = withParts((await runPatterns(store, run))?.rows ?? []);
  const holder = all.find(({ members }) => members.includes(id));
  return all.find((pattern) => pattern.id === id) ?? (holder && { ...holder, id, members: [id] });
}

export async function requirePattern(store: Store, run: Run, id: string): Promise<Pattern> {
  const pattern = await findPattern(store, run, id);
  if (pattern) return pattern;
  throw new Refusal(`Run "${run.name}" has no pattern "${id}".`, "not-found");
}

/** The condition on `trials` for those of a run that are in a pattern. */
export async function inPattern(db: Db, runId: number, { id, members }: Pattern): Promise<SQL | undefined> {
  const inRun = eq(trialFacts.runId, runId);
  if (id === NO_FINDING.id) {
    const isBare = and(eq(trialFacts.trialId, trials.id), eq(trialFacts.patterns, ""));
    return and(
      eq(trials.runId, runId),
      eq(trials.verdict, "fail"),
      exists(db.select().from(trialFacts).where(isBare)),
    );
  }
  const stored = await db
    .selectDistinct({ patterns: trialFacts.patterns })
    .from(trialFacts)
    .where(and(inRun, gt(trialFacts.patterns, "")));
  const matching = stored.flatMap(({ patterns }) =>
    idsIn(patterns).some((member) => members.includes(member)) ? (patterns ?? []) : [],
  );
  const having = db
    .select({ id: trialFacts.trialId })
    .from(trialFacts)
    .where(and(inRun, among(trialFacts.patterns, matching)));
  return inArray(trials.id, having);
}
