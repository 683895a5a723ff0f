// Starting a round: its trials are drawn from runs by a preset, or picked by hand.
import { randomBytes } from "node:crypto";
import { and, min } from "drizzle-orm";
import { sumBy, uniqBy } from "es-toolkit";
import { count, day, plural } from "~/domain/format";
import { idsOf, trialIdsOf } from "~/domain/ids";
import { cleanName, nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import {
  type Chosen,
  MAX_ROUND_SIZE,
  PATTERN_READ,
  type Preset,
  PRESETS,
  type RoundDesign,
} from "~/domain/rounds/design";
import { assignments, draws, rounds } from "~db/schema/rounds";
import { append, nextIds } from "~db/store/ids";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { requireLabeller } from "../accounts/members";
import { deriveFacts } from "../evidence/facts";
import { derive } from "../labels/derive";
import { patternsVisible } from "../runs/pattern-report";
import { inPattern, type Pattern, requirePattern } from "../runs/patterns";
import { type Choice, chooseTrials, handPicked } from "../sampling/choose-trials";
import { readSoFar } from "../sampling/frames";
import { oneOfEachTask } from "../sampling/likely-failures";
import { authorId, type Scope } from "../scope";
import { isOwed } from "../trials/histories";
import { listRuns, requireRun, type Run } from "../trials/runs";
import { trialRows } from "../trials/trial-row";
import { exposureWarnings } from "../visibility/shown";
import { loadSight } from "../visibility/sight";
import { type Assignment, projectRounds } from "./find-round";

const MAX_REVIEWERS = 50;
const QUICK_TRIALS = 50_000;
const QUICK_ASSIGNMENTS = 2000;

export interface NewRound {
  /** Without one, it is named for the day. */
  name?: string;
  sample: Preset;
  /** By name or id, for a preset. */
  runs?: (string | number)[];
  /** For `picked`: these trials, or some of one run's pattern, by its id. */
  trialIds?: number[];
  pattern?: string;
  size?: number;
  reviewers: string[];
  /** The share of trials that go to every reviewer. All, by default. */
  overlap?: number;
  hideGoal?: boolean;
  seed?: string;
}

/** It says how each trial was chosen: never send it to a reviewer. */
export interface CreatedRound {
  id: number;
  name: string;
  sample: Preset;
  seed: string;
  reviewers: string[];
  /** In reading order; by rank for `failures`. */
  trials: { id: number; run: string; task: string; trial: number; chosen: Chosen }[];
  notes: string[];
  /** Who has seen verdicts of these trials already. */
  warnings: string[];
}

export async function createRound(scope: Scope, wanted: NewRound): Promise<CreatedRound> {
  const { sample, overlap = 1, hideGoal = false, seed = randomBytes(4).toString("hex") } = wanted;
  if (!(overlap >= 0 && overlap <= 1)) throw new Refusal("The overlap must be from 0% to 100%.");
  const names = uniqBy(wanted.reviewers, nameKey);
  if (names.length === 0 || names.length > MAX_REVIEWERS)
    throw new Refusal(`A round needs from 1 to ${MAX_REVIEWERS} reviewers.`);
  const readsFacts = sample === "failures" || wanted.pattern !== undefined;
  const read = readsFacts ? await requireRuns(scope, wanted.runs ?? [], scope.store.db) : [];
  if (readsFacts) await deriveFacts(scope.store, idsOf(read));
  const [run, another] = read;
  if (wanted.pattern !== undefined && another) throw new Refusal("A pattern is read in one run at a time.");
  const pattern =
    run && wanted.pattern !== undefined && (await requirePattern(scope.store, run, wanted.pattern));

  return scope.store.write(async (tx) => {
    // Reviewers see the name, so it must not say that these trials are likely failures.
    const name = await freeName(scope, wanted.name, sample === "weekly" ? PRESETS.weekly.name : "Round", tx);
    const named = [];
    for (const reviewer of names) named.push(await requireLabeller(tx, scope.project.id, reviewer));
    const reviewers = uniqBy(named, ({ id }) => id);
    const { runs, choices, notes } = pattern
      ? await pickFromPattern(scope, run, pattern, { size: wanted.size ?? PATTERN_READ, seed }, tx)
      : sample === "picked"
        ? await pickByHand(scope, wanted.trialIds ?? [], seed, tx)
        : await drawFromRuns(
            scope,
            wanted.runs ?? [],
            { sample, size: wanted.size ?? PRESETS[sample].size, seed },
            tx,
          );
    const population = sumBy(runs, ({ trialCount }) => trialCount);
    const id = await openRound(tx, scope, {
      name,
      hideGoal,
      design: {
        sample,
        runIds: idsOf(runs),
        seed,
        population,
        overlap,
        notes,
        ...(pattern && { pattern: { id: pattern.id, text: pattern.text } }),
      },
      choices,
      assigned: deal(
        choices,
        overlap,
        reviewers.map((person) => person.id),
      ),
    });

    const listed = sample === "failures" ? choices.toSorted((a, b) => a.position - b.position) : choices;
    const rows = await trialRows(scope, trialIdsOf(listed), tx);
    const trials = rows.map(({ id: trialId, run, task, number }, index) => ({
      id: trialId,
      run,
      task,
      trial: number,
      chosen: listed[index]?.chosen ?? "hand",
    }));
    const warnings = await exposureWarnings(tx, reviewers, trialIdsOf(choices));
    return {
      id,
      name,
      sample,
      seed,
      reviewers: reviewers.map((person) => person.name),
      trials,
      notes,
      warnings,
    };
  });
}

/** Whether it could keep a server from answering for long enough to be noticed. */
export async function isLargeDraw(scope: Scope, wanted: NewRound): Promise<boolean> {
  const { sample, runs = [], size = 0, trialIds = [], reviewers } = wanted;
  if (sample === "failures" || (size + trialIds.length) * reviewers.length > QUICK_ASSIGNMENTS) return true;
  const drawnFrom = (await listRuns(scope)).filter(
    ({ id, name }) => runs.includes(id) || runs.includes(name),
  );
  return sumBy(drawnFrom, ({ trialCount }) => trialCount) > QUICK_TRIALS;
}

interface Selection {
  runs: Run[];
  choices: Choice[];
  notes: string[];
}

export async function drawFromRuns(
  scope: Scope,
  namesOrIds: (string | number)[],
  request: Parameters<typeof chooseTrials>[2],
  tx: Db,
): Promise<Selection> {
  requireSize(request.size);
  const runs = await requireRuns(scope, namesOrIds, tx);
  const { choices, notes } = await chooseTrials(tx, runs, request);
  if (choices.length === 0) {
    throw new Refusal(
      "Every trial here has a label or is waiting for one. For a second opinion, start a round from a list of trials.",
      "conflict",
    );
  }
  const short = `Only ${plural(choices.length, "trial was", "trials were")} still unread, of the ${count(request.size)} asked for.`;
  return { runs, choices, notes: choices.length < request.size ? [short] : notes };
}

async function pickByHand(scope: Scope, given: number[], seed: string, tx: Db): Promise<Selection> {
  const trialIds = [...new Set(given)];
  requireSize(trialIds.length);
  const rows = await trialRows(scope, trialIds, tx);
  if (rows.length < trialIds.length)
    throw new Refusal("Some of these trials are not in this project.", "not-found");
  const runs = await requireRuns(scope, [...new Set(rows.map(({ runId }) => runId))], tx);
  return { runs, choices: handPicked(trialIds, "hand", seed), notes: [] };
}

async function pickFromPattern(
  scope: Scope,
  run: Run,
  pattern: Pattern,
  { size, seed }: { size: number; seed: string },
  tx: Db,
): Promise<Selection> {
  requireSize(size);
  const visible = patternsVisible(scope, await loadSight(scope, undefined, tx));
  const { taken } = await readSoFar(tx, [run.id]);
  const trialIds = await oneOfEachTask(tx, and(await inPattern(tx, run.id, pattern), visible), {
    size,
    seed,
    taken,
  });
  if (trialIds.length === 0)
    throw new Refusal("Every trial of this pattern has a label or is waiting for one.", "conflict");
  const short = `Only ${plural(trialIds.length, "task has", "tasks have")} an unread trial in this pattern.`;
  return {
    runs: [run],
    choices: handPicked(trialIds, "pattern", seed),
    notes: trialIds.length < size ? [short] : [],
  };
}

export function requireSize(size: number): void {
  if (!Number.isInteger(size) || size < 1 || size > MAX_ROUND_SIZE)
    throw new Refusal(`A round takes from 1 to ${count(MAX_ROUND_SIZE)} trials at a time.`);
}

export async function requireRuns(scope: Scope, namesOrIds: (string | number)[], db: Db): Promise<Run[]> {
  if (namesOrIds.length === 0) throw new Refusal("Choose at least one run to draw from.");
  const runs = new Map<number, Run>();
  for (const nameOrId of namesOrIds) {
    const run = await requireRun(scope, nameOrId, db);
    if (run.purgedAt !== null)
      throw new Refusal(`The transcripts of run "${run.name}" were purged, so it cannot be read.`);
    runs.set(run.id, run);
  }
  return [...runs.values()];
}

export type NewAssignment = Pick<Assignment, "trialId" | "personId">;

interface RoundToOpen {
  name: string;
  design: RoundDesign;
  hideGoal: boolean;
  choices: Choice[];
  assigned: NewAssignment[];
}

/** Stores a round whose trials have been chosen, and returns its id. */
export async function openRound(
  tx: Db,
  scope: Scope,
  { choices, assigned, ...round }: RoundToOpen,
): Promise<number> {
  const id = await nextIds(tx);
  await tx
    .insert(rounds)
    .values({ ...round, id, projectId: scope.project.id, personId: authorId(scope), createdAt: Date.now() });
  await assign(tx, id, assigned, choices);
  return id;
}

/** Each reviewer meets their trials in the order given. `choices` says how those new to the round were chosen. */
export async function assign(
  tx: Db,
  roundId: number,
  assigned: NewAssignment[],
  choices: Choice[] = [],
): Promise<void> {
  await append(
    tx,
    draws,
    choices.map((choice) => ({ ...choice, roundId })),
  );
  const trialIds = trialIdsOf(assigned);
  const owed = await tx
    .select({ trialId: assignments.trialId, since: min(assignments.owedSince) })
    .from(assignments)
    .where(and(among(assignments.trialId, trialIds), isOwed))
    .groupBy(assignments.trialId);
  const since = new Map(owed.map((row) => [row.trialId, row.since]));
  const now = await nextIds(tx);
  const rows = assigned.map(({ trialId, personId }) => ({
    trialId,
    personId,
    roundId,
    owedSince: since.get(trialId) ?? now,
  }));
  await append(tx, assignments, rows);
  await derive(tx, trialIds, [roundId]);
}

/** Spreads the trials that go to `everyone` evenly through the order, and deals out the rest in turn. */
export function deal(
  trials: { trialId: number }[],
  overlap: number,
  everyone: number[],
  inTurn = everyone,
): NewAssignment[] {
  const sharedAmong = (count: number): number => Math.ceil(count * overlap - 1e-9);
  return trials.flatMap(({ trialId }, index) => {
    const turn = (index - sharedAmong(index)) % inTurn.length;
    const readers = sharedAmong(index + 1) > sharedAmong(index) ? everyone : inTurn.slice(turn, turn + 1);
    return readers.map((personId) => ({ trialId, personId }));
  });
}

/** The name given, which must be new; without one, `stem` and the day. */
export async function freeName(
  scope: Scope,
  name: string | undefined,
  stem: string,
  tx: Db,
): Promise<string> {
  const used = new Set((await projectRounds(scope, tx)).map((round) => nameKey(round.name)));
  if (name !== undefined) {
    const cleaned = cleanName(name, "A round's name");
    if (used.has(nameKey(cleaned)))
      throw new Refusal(`There is already a round named "${cleaned}".`, "conflict");
    return cleaned;
  }
  const base = `${stem}, ${day(Date.now())}`;
  let free = base;
  for (let number = 2; used.has(nameKey(free)); number++) free = `${base} (${number})`;
  return free;
}
