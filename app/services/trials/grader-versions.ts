// Which versions of which graders have judged a run, and by which its ledger counts.
import { and, desc, eq, max, sql, type SQL } from "drizzle-orm";
import { type GraderSettings, versionName } from "~/domain/grader";
import { groupBy } from "~/domain/group-by";
import { nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import type { GraderVerdict, PassOrFail } from "~/domain/trial";
import { graders, runGraders, verdicts } from "~db/schema/graders";
import { runs, trials } from "~db/schema/trials";
import { nextIds } from "~db/store/ids";
import { among, idList, inOrder } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { reviseRun } from "../freshness";
import type { Run } from "./runs";

export type GraderVersion = typeof graders.$inferSelect;

/** The last added or chosen first, so the first of each name is the version in use. */
export async function runGraderVersions(db: Db, runId: number): Promise<GraderVersion[]> {
  const rows = await db
    .select({ grader: graders })
    .from(runGraders)
    .innerJoin(graders, eq(graders.id, runGraders.graderId))
    .where(eq(runGraders.runId, runId))
    .orderBy(desc(runGraders.turn), desc(graders.id));
  return rows.map(({ grader }) => grader);
}

/** By id, or as "judge" (its version in use on the run) or "judge@2". */
export async function requireGrader(db: Db, run: Run, wanted: string | number): Promise<GraderVersion> {
  const all = await runGraderVersions(db, run.id);
  const found =
    typeof wanted === "number"
      ? all.find(({ id }) => id === wanted)
      : (all.find(({ name }) => name === wanted) ??
        all.find(({ name, version }) =>
          [name, `${name}@${version}`, versionName({ name, version })].map(nameKey).includes(nameKey(wanted)),
        ));
  if (found) return found;
  const known = all.map(({ name, version }) => `${name}@${version}`).join(", ");
  const advice = known ? `It has: ${known}.` : "It has no verdicts yet.";
  throw new Refusal(
    `Run "${run.name}" has no verdicts from ${typeof wanted === "number" ? "this grader" : `"${wanted}"`}. ${advice}`,
    "not-found",
  );
}

/** A grader's versions in the whole project: the last put to use first, and those that no run has last. */
export function versionsNamed(db: Db, projectId: number, name: string): Promise<GraderVersion[]> {
  const lastTurn = db
    .select({ turn: max(runGraders.turn) })
    .from(runGraders)
    .where(eq(runGraders.graderId, graders.id));
  return db
    .select()
    .from(graders)
    .where(and(eq(graders.projectId, projectId), eq(graders.name, name)))
    .orderBy(sql`${lastTurn} desc nulls last`, desc(graders.id));
}

export async function addVersion(
  tx: Db,
  projectId: number,
  name: string,
  settings: GraderSettings = {},
): Promise<GraderVersion> {
  const version = (await versionsNamed(tx, projectId, name)).length + 1;
  const grader = {
    id: await nextIds(tx),
    projectId,
    name,
    version,
    settings,
    questionId: 0,
    createdAt: Date.now(),
  };
  await tx.insert(graders).values(grader);
  return grader;
}

/** Puts this version on the run, as the one in use for its name. */
export async function putToUse(tx: Db, runId: number, graderId: number): Promise<void> {
  const turn = await nextIds(tx);
  await tx
    .insert(runGraders)
    .values({ runId, graderId, turn })
    .onConflictDoUpdate({ target: [runGraders.runId, runGraders.graderId], set: { turn } });
}

/** Makes this version the one by which the run's ledger counts. Labels and drawn samples stay. */
export async function setMainGrader(tx: Db, runId: number, graderId: number | null): Promise<void> {
  await reviseRun(tx, runId);
  await tx.update(runs).set({ mainGraderId: graderId }).where(eq(runs.id, runId));
  await tx
    .update(trials)
    .set({
      verdict: sql`(select ${verdicts.verdict} from ${verdicts} where ${verdicts.trialId} = ${trials.id} and ${verdicts.graderId} = ${graderId ?? 0})`,
    })
    .where(eq(trials.runId, runId));
}

export async function runsGradedBy(db: Db, graderId: number): Promise<Set<number>> {
  const rows = await db
    .select({ runId: runGraders.runId })
    .from(runGraders)
    .where(eq(runGraders.graderId, graderId));
  return new Set(rows.map(({ runId }) => runId));
}

/** One version's verdict on any trial of a run. It is not blind. */
export async function verdictLookup(
  db: Db,
  runId: number,
  graderId: number,
): Promise<(trialId: number) => PassOrFail | null> {
  const given = (verdict: PassOrFail): SQL<number[]> =>
    idList(sql`case when ${verdicts.verdict} = ${verdict} then ${trials.id} end`);
  const [{ pass, fail } = { pass: [], fail: [] }] = await db
    .select({ pass: given("pass"), fail: given("fail") })
    .from(trials)
    .innerJoin(verdicts, inOrder(eq(verdicts.trialId, trials.id), eq(verdicts.graderId, graderId)))
    .where(eq(trials.runId, runId));
  // A run's ids lie close together, and an array is filled ten times quicker than a map.
  const first = Math.min(pass[0] ?? Infinity, fail[0] ?? Infinity);
  const places = new Uint8Array(Math.max(0, Math.max(pass.at(-1) ?? 0, fail.at(-1) ?? 0) - first + 1));
  const inPlace = [null, "pass", "fail"] as const;
  for (const id of pass) places[id - first] = inPlace.indexOf("pass");
  for (const id of fail) places[id - first] = inPlace.indexOf("fail");
  return (id) => inPlace[places[id - first] ?? 0] ?? null;
}

export type VersionedVerdict = GraderVerdict & { version: number };

/** Each grader's verdict on these trials, the main one first. */
export async function verdictsOf(db: Db, trialIds: number[]): Promise<Map<number, VersionedVerdict[]>> {
  const rows = await db
    .select({
      given: verdicts,
      grader: graders.name,
      version: graders.version,
      mainId: runs.mainGraderId,
      turn: runGraders.turn,
    })
    .from(verdicts)
    .innerJoin(graders, eq(graders.id, verdicts.graderId))
    .innerJoin(trials, eq(trials.id, verdicts.trialId))
    .innerJoin(runs, eq(runs.id, trials.runId))
    .innerJoin(runGraders, and(eq(runGraders.runId, runs.id), eq(runGraders.graderId, graders.id)))
    .where(among(verdicts.trialId, trialIds))
    .orderBy(verdicts.trialId, verdicts.graderId);
  const result = new Map<number, VersionedVerdict[]>();
  for (const [trialId, all] of groupBy(rows, ({ given }) => given.trialId)) {
    const main = all.filter(({ given, mainId }) => given.graderId === mainId);
    // A map keeps each name's first place and last value: the main version, or else the one in use.
    const byName = new Map(
      [...main, ...all, ...all.toSorted((a, b) => a.turn - b.turn), ...main].map((row) => [row.grader, row]),
    );
    result.set(
      trialId,
      [...byName.values()].map(({ grader, version, given: { verdict, score, reason } }) => ({
        grader,
        version,
        verdict,
        ...(score !== null && { score }),
        ...(reason !== null && { reason }),
      })),
    );
  }
  return result;
}
