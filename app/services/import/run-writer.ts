// Writes into one run what trial-places.ts has decided.
import { and, eq, notExists, sql } from "drizzle-orm";
import type { Cutoff, GraderSettings } from "~/domain/grader";
import { idsOf } from "~/domain/ids";
import type { Schedule } from "~/domain/import";
import { mergeSchedules } from "~/domain/schedule";
import type { Score } from "~/domain/scores";
import { startOf } from "~/domain/trial";
import { trialFacts } from "~db/schema/facts";
import { verdicts, withdrawnVerdicts } from "~db/schema/graders";
import { runs, runTasks, snapshots, trialBodies, trials, trialSnapshots } from "~db/schema/trials";
import { insertAll } from "~db/store/batches";
import { nextIds } from "~db/store/ids";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { forgetFacts } from "../evidence/facts";
import { keptFacts } from "../evidence/trial-facts";
import { gradersDiffering, type TrialVerdict, VerdictWriter } from "../graders/verdict-writer";
import { adoptCarriedSample } from "../sampling/carried";
import type { Scope } from "../scope";
import { runGraderVersions } from "../trials/grader-versions";
import { requireRun, type Run } from "../trials/runs";
import { compress, type EncodedSnapshot } from "../trials/trial-codec";
import { ImportRecord } from "./import-labels";
import { resolveTasks } from "./resolve-names";
import type { Regraded } from "./rewrites";
import { RunScores } from "./run-scores";
import { storeReviews } from "./store-reviews";
import type { Original } from "./trace-copies";
import { type Arrival, type Held, moves, type Place } from "./trial-places";

/** A trial that has been hashed and compressed, outside any transaction. */
export interface PackedTrial extends Arrival {
  body: Buffer;
  shared: EncodedSnapshot[];
  /** It learns the trial's id, for the scores that copies of the trace bring. */
  original?: Original;
}

export type Placed = { trial: PackedTrial; place: Place };
type StoredTrial = PackedTrial & { id: number };
type NamedTrial = StoredTrial & { taskId: number; number: number };

export class RunWriter {
  labelsAdded = 0;
  private readonly scores: RunScores;
  private readonly startingSettings = new Map<string, GraderSettings>();
  private readonly schedules: Schedule[] = [];
  private readonly differing = new Set<string>();
  private verdictWriter?: VerdictWriter;
  private labelImport?: ImportRecord;
  private hasConfig: boolean;

  /** A run with the id 0 is stored with its first trial, and gets its id then. */
  constructor(
    private readonly scope: Scope,
    readonly run: Run,
    cutoffs: Map<string, Cutoff>,
  ) {
    this.scores = new RunScores(scope, cutoffs);
    this.hasConfig = Object.keys(run.config).length > 0;
  }

  expect(schedule: Schedule | undefined): void {
    if (schedule) this.schedules.push(schedule);
  }

  async meetScores(db: Db, scores: Score[]): Promise<void> {
    for (const [name, cutoff] of await this.scores.meet(db, this.run.id, scores))
      this.startingSettings.set(name, cutoff ? { cutoff } : {});
  }

  async write(tx: Db, placed: Placed[]): Promise<void> {
    const changing = placed.filter(({ place }) => place.kind === "new" || place.kind === "updated");
    if (this.run.id === 0 && changing.length === 0) return;
    const writer = await this.prepare(tx);
    const taskIds = await resolveTasks(
      tx,
      this.run,
      changing.map(({ trial }) => trial.trial),
    );
    const fresh: Omit<NamedTrial, "id">[] = [];
    const updated: (NamedTrial & { held: Held })[] = [];
    const stored: StoredTrial[] = [];
    for (const { trial, place } of placed) {
      const taskId = taskIds.get(trial.trial.task) ?? 0;
      if (place.kind === "new") fresh.push(Object.assign(trial, { taskId, number: place.number }));
      if (place.kind === "updated")
        updated.push({ ...trial, taskId, number: place.number, id: place.held.id, held: place.held });
      if (place.kind === "unchanged" && place.id !== undefined)
        stored.push(Object.assign(trial, { id: place.id }));
    }
    const main = await writer.register(tx, []);
    if (updated.length > 0) await this.update(tx, updated);
    const firstId = fresh.length > 0 ? await nextIds(tx, fresh.length) : 0;
    const added = fresh.map((trial, index) => Object.assign(trial, { id: firstId + index }));
    if (added.length > 0) await this.insert(tx, added, main);
    await writer.addToNewTrials(tx, this.verdictsOn(added));
    await writer.addToStoredTrials(tx, this.verdictsOn([...updated, ...stored]));
    for (const { original, id } of [...added, ...updated, ...stored]) if (original) original.id = id;
    this.labelImport ??= new ImportRecord(this.scope, this.run, placed[0]?.trial.file ?? "", true);
    this.labelsAdded += await storeReviews(tx, this.run, [...added, ...updated, ...stored], this.labelImport);
  }

  async regrade(tx: Db, regraded: Regraded[]): Promise<void> {
    await (await this.prepare(tx)).addToStoredTrials(tx, this.verdictsOn(regraded));
  }

  /** For a dry run, in place of writing the verdicts on stored trials. */
  async compare(db: Db, regraded: Regraded[]): Promise<void> {
    for (const name of await gradersDiffering(db, this.run.id, this.verdictsOn(regraded)))
      this.differing.add(name);
  }

  /** Returns the graders whose verdicts differed from the stored ones. */
  async finish(): Promise<{ grader: string; version: number | null }[]> {
    if (!this.verdictWriter) return [...this.differing].map((grader) => ({ grader, version: null }));
    await adoptCarriedSample(this.scope, this.run.id);
    const added = await this.verdictWriter.finish();
    await this.scores.settle(await requireRun(this.scope, this.run.id));
    return added.map(({ name, version }) => ({ grader: name, version }));
  }

  async describeScores(): Promise<ReturnType<RunScores["describe"]>> {
    const { mainGraderId } = this.run.id === 0 ? this.run : await requireRun(this.scope, this.run.id);
    const main = (await runGraderVersions(this.scope.store.db, this.run.id)).find(
      ({ id }) => id === mainGraderId,
    );
    return this.scores.describe(main?.name ?? this.scores.graders()[0]);
  }

  private async prepare(tx: Db): Promise<VerdictWriter> {
    const { run } = this;
    if (run.id === 0) {
      run.id = await nextIds(tx);
      await tx.insert(runs).values(run);
    }
    if (this.schedules.length > 0) {
      const { schedule: held } = await requireRun(this.scope, run.id, tx);
      const schedule = this.schedules.splice(0).reduce((all, each) => mergeSchedules(all, each), held);
      await tx.update(runs).set({ schedule }).where(eq(runs.id, run.id));
    }
    this.verdictWriter ??= new VerdictWriter(this.scope, run.id);
    for (const name of this.scores.graders())
      await this.verdictWriter.versionOf(tx, name, this.startingSettings.get(name));
    return this.verdictWriter;
  }

  /** Each keeps its id, and so its place in any sample. */
  private async update(tx: Db, updated: (NamedTrial & { held: Held })[]): Promise<void> {
    const changed = idsOf(updated.filter(({ hash, held }) => hash !== held.hash));
    const moved = updated.filter((trial) => moves(trial, trial.held));
    await tx.delete(verdicts).where(among(verdicts.trialId, changed));
    await tx.delete(withdrawnVerdicts).where(among(withdrawnVerdicts.trialId, changed));
    await tx.update(trials).set({ verdict: null }).where(among(trials.id, changed));
    // Out of the way first, since one may move to the number that another leaves.
    await tx
      .update(trials)
      .set({ number: sql`-1 - ${trials.number}` })
      .where(among(trials.id, idsOf(moved)));
    for (const trial of updated) {
      await tx.update(trials).set(this.rowOf(trial)).where(eq(trials.id, trial.id));
      await tx.update(trialBodies).set({ body: trial.body }).where(eq(trialBodies.trialId, trial.id));
    }
    const ofTask = and(eq(trials.runId, runTasks.runId), eq(trials.taskId, runTasks.taskId));
    await tx.delete(runTasks).where(
      and(
        eq(runTasks.runId, this.run.id),
        among(
          runTasks.taskId,
          moved.map(({ held }) => held.taskId),
        ),
        notExists(tx.select({ id: trials.id }).from(trials).where(ofTask)),
      ),
    );
    await storeSnapshots(tx, updated);
    await forgetFacts(tx, this.run.id);
  }

  private async insert(tx: Db, added: NamedTrial[], main: string | undefined): Promise<void> {
    const rows = added.map((trial) => {
      const score = trial.verdicts.find(({ grader }) => grader === main);
      return Object.assign(this.rowOf(trial), {
        id: trial.id,
        verdict: score ? this.scores.judge(score).verdict : null,
      });
    });
    await insertAll(tx, trials, rows);
    await insertAll(
      tx,
      trialBodies,
      added.flatMap(({ id, body, trial }) =>
        trial.purged ? [] : { trialId: id, codec: "brotli" as const, body },
      ),
    );
    await insertAll(
      tx,
      trialFacts,
      added.flatMap(({ id, trial: { purged } }) => (purged ? keptFacts(id, this.run.id, purged) : [])),
    );
    await storeSnapshots(tx, added);

    const config = this.hasConfig
      ? undefined
      : added.find(({ trial }) => Object.keys(trial.config).length > 0)?.trial.config;
    this.hasConfig ||= config !== undefined;
    await tx
      .update(runs)
      .set({ trialCount: sql`${runs.trialCount} + ${added.length}`, config })
      .where(eq(runs.id, this.run.id));
  }

  private rowOf({
    taskId,
    number,
    hash,
    session,
    place,
    source,
    trial,
  }: NamedTrial): Omit<typeof trials.$inferInsert, "id"> {
    const { steps, status, cost, purged } = trial;
    return {
      runId: this.run.id,
      taskId,
      number,
      hash,
      session,
      place,
      source: source?.bytes ?? null,
      reading: source?.reading ?? null,
      status,
      steps: purged?.steps ?? steps.length,
      turns: purged?.turns ?? steps.filter(({ kind }) => kind === "agent").length,
      toolCalls:
        purged?.toolCalls ??
        steps.filter((step) => step.kind === "tool" && step.arguments !== undefined).length,
      tokens: cost.tokens ?? null,
      usd: cost.usd ?? null,
      seconds: cost.seconds ?? null,
      at: startOf(trial) ?? Date.now(),
    };
  }

  private verdictsOn(batch: Regraded[]): TrialVerdict[] {
    return batch.flatMap((trial) =>
      trial.verdicts.map((score) => ({ ...this.scores.judge(score), trialId: trial.id })),
    );
  }
}

async function storeSnapshots(tx: Db, added: StoredTrial[]): Promise<void> {
  const unstored = new Map(added.flatMap(({ shared }) => shared.map(({ hash, json }) => [hash, json])));
  const stored = await tx
    .select({ hash: snapshots.hash })
    .from(snapshots)
    .where(among(snapshots.hash, unstored.keys()));
  for (const { hash } of stored) unstored.delete(hash);
  const rows = [...unstored].map(([hash, json]) => ({
    hash,
    codec: "brotli" as const,
    body: compress(json),
  }));
  await insertAll(tx, snapshots, rows);
  const uses = added.flatMap(({ id, shared }) => shared.map(({ hash }) => ({ trialId: id, hash })));
  await insertAll(tx, trialSnapshots, uses, "skip");
}
