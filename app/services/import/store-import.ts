// From a stream of trials to the store and the receipt. A dry run takes the same path, and only leaves out the writes.
import { chunk } from "es-toolkit";
import type { Cutoff } from "~/domain/grader";
import { groupBy } from "~/domain/group-by";
import type { ImportedRun, ImportedTrial, ImportEvent } from "~/domain/import";
import { cleanName } from "~/domain/names";
import { emptyReceipt, type ImportResult, noteEvent, noteProblem, runCounts } from "~/domain/receipt";
import { Refusal } from "~/domain/refusal";
import type { Db } from "~db/store/store";
import type { Scope } from "../scope";
import { reindexFrom } from "../search/indexing";
import { listRuns, type Run } from "../trials/runs";
import { compress, encodeTrial } from "../trials/trial-codec";
import { EarlierTrials } from "./earlier-trials";
import { findRun, namesakes, newRun } from "./resolve-names";
import { Rewrites } from "./rewrites";
import { type PackedTrial, type Placed, RunWriter } from "./run-writer";
import { TraceCopies } from "./trace-copies";
import { identityOf, type Place, TrialPlaces } from "./trial-places";

// A label waits for the batch being written, so batches stay small.
const BATCH_TRIALS = 200;
const BATCH_BYTES = 4_000_000;
/** So many batches are looked at to tell a folder that has gained files from another folder of its name. */
const BATCHES_TO_RECOGNISE = 10;
const MAX_TASK_NAME_LENGTH = 500;

export interface ImportProgress {
  trials: number;
  bytesRead: number;
  bytesTotal: number | null;
}

export interface StoreOptions {
  /** Says what would be added, and stores nothing. */
  dryRun?: boolean;
  /** Which scores pass, by grader. */
  cutoffs?: [grader: string, cutoff: Cutoff][];
}

/** Each batch commits alone, so an interrupted import is finished by repeating it. */
export async function storeImport(
  scope: Scope,
  events: AsyncIterable<ImportEvent> | Iterable<ImportEvent>,
  options: StoreOptions = {},
  onProgress?: (progress: ImportProgress) => void,
): Promise<ImportResult> {
  const session = new ImportSession(scope, options, await listRuns(scope));
  const { result } = session;
  for await (const event of events) {
    if (event.kind === "trial") await session.add(event);
    else if (event.kind !== "progress") noteEvent(result, event);
    else {
      const trials = result.added + result.updated + result.unchanged + result.kept;
      onProgress?.({ trials, bytesRead: event.bytesRead, bytesTotal: event.bytesTotal });
    }
  }
  return session.finish();
}

interface Start {
  found?: Run;
  earlier: EarlierTrials;
}

interface Destination extends Start {
  places: TrialPlaces;
  rewrites: Rewrites;
  writer: RunWriter;
}

class ImportSession {
  readonly result = emptyReceipt();
  private readonly destinations = new Map<ImportedRun, Destination>();
  private batches: PackedTrial[][] = [[]];
  private batchBytes = 0;
  private readonly snapshotsMet = new WeakSet<object>();
  private readonly traces = new TraceCopies();
  private firstUpdatedId = Infinity;

  constructor(
    private readonly scope: Scope,
    private readonly options: StoreOptions,
    private readonly runsBefore: Run[],
  ) {}

  async add(imported: ImportedTrial): Promise<void> {
    const fault = nameFault(imported);
    if (fault)
      return noteProblem(this.result, { file: imported.file, where: imported.where, message: fault });
    const { hash, json, shared } = encodeTrial(imported.trial);
    const { original, is } = this.traces.meet(imported, hash) ?? {};
    if (is === "copy") return;
    if (is === "dispute") {
      const message = `This trace is also in ${original?.file}, with other scores. To use these, import this file alone into that run.`;
      return noteProblem(this.result, { file: imported.file, where: imported.where, message });
    }
    const packed = Object.assign(identityOf(imported), imported, {
      hash,
      body: compress(json),
      shared,
      original,
    });
    const length = this.batches.at(-1)?.push(packed);
    this.batchBytes += json.length;
    for (const snapshot of shared) {
      if (!this.snapshotsMet.has(snapshot)) this.batchBytes += snapshot.json.length;
      this.snapshotsMet.add(snapshot);
    }
    if (length !== BATCH_TRIALS && this.batchBytes < BATCH_BYTES) return;
    this.batchBytes = 0;
    const isInDoubt =
      !this.destinations.has(imported.run) && namesakes(this.runsBefore, imported.run).length > 0;
    if (isInDoubt && this.batches.length < BATCHES_TO_RECOGNISE) this.batches.push([]);
    else await this.flush();
  }

  async finish(): Promise<ImportResult> {
    await this.flush();
    const { result } = this;
    for (const destination of new Set(this.destinations.values())) {
      await this.settle(destination);
      const { writer } = destination;
      const { id: runId, name: run } = writer.run;
      result.newGraderVersions.push(...(await writer.finish()));
      result.labelsAdded += writer.labelsAdded;
      const fields = await writer.describeScores();
      if (result.runs.some(({ name }) => name === run))
        result.scores.push(...fields.map((field) => ({ run, runId, ...field })));
    }
    if (this.firstUpdatedId < Infinity) await reindexFrom(this.scope.store, this.firstUpdatedId);
    for (const [grader] of result.runs.length > 0 ? (this.options.cutoffs ?? []) : []) {
      if (result.scores.some((field) => field.grader === grader && field.cutoff)) continue;
      const known = [...new Set(result.scores.map((field) => field.grader))].join(", ") || "none";
      const message = `No trial has a score of this name. The scores are: ${known}.`;
      noteProblem(result, { file: grader, where: "", message });
    }
    return result;
  }

  private async flush(): Promise<void> {
    const { store } = this.scope;
    const batches = this.batches.filter((batch) => batch.length > 0);
    this.batches = [[]];
    const samples = groupBy(batches.flat(), (trial) => trial.run);
    const starts = new Map<ImportedRun, Start>();
    // Telling which run a file belongs to can be slow, so it is not done while labels wait.
    for (const [run, sample] of samples) {
      const start = this.destinations.get(run) ?? (await this.start(run, sample));
      await start.earlier.prepare(store.db, sample);
      starts.set(run, start);
    }
    for (const batch of batches) {
      await this.commit(async (db) => {
        for (const [run, start] of starts) {
          const trials = batch.filter((trial) => trial.run === run);
          if (trials.length === 0) continue;
          await this.take(
            db,
            this.destinations.get(run) ?? (await this.open(db, run, trials, start)),
            trials,
          );
        }
      });
    }
  }

  private commit(work: (db: Db) => Promise<void>): Promise<void> {
    const { store } = this.scope;
    return this.options.dryRun ? work(store.db) : store.write(work);
  }

  private async start(imported: ImportedRun, sample: PackedTrial[]): Promise<Start> {
    const found = await findRun(this.scope.store.db, this.scope, imported, sample);
    return { found, earlier: new EarlierTrials(this.scope, imported, found?.id ?? 0, this.runsBefore) };
  }

  private async open(
    db: Db,
    imported: ImportedRun,
    trials: PackedTrial[],
    { found, earlier }: Start,
  ): Promise<Destination> {
    const opened = [...this.destinations.values()];
    const stored = await listRuns(this.scope, db);
    // This import or another may have made it meanwhile.
    const isRecent = ({ id, importedAs }: Run): boolean =>
      importedAs === imported.name.trim() && !this.runsBefore.some((before) => before.id === id);
    const run =
      found ??
      (stored.some(isRecent) ? await findRun(db, this.scope, imported, trials) : undefined) ??
      newRun(this.scope, imported, [...stored, ...opened.map(({ writer }) => writer.run)]);
    const places = new TrialPlaces(this.scope, run, earlier);
    const destination = opened.find(({ writer }) => writer.run.name === run.name) ?? {
      earlier,
      places,
      rewrites: new Rewrites(places),
      writer: new RunWriter(this.scope, run, new Map(this.options.cutoffs)),
    };
    destination.writer.expect(imported.schedule);
    this.destinations.set(imported, destination);
    return destination;
  }

  private async take(db: Db, destination: Destination, trials: PackedTrial[]): Promise<void> {
    const { places, rewrites } = destination;
    const found = await places.place(db, trials, (trial, held) => rewrites.waits(trial, held));
    const decided = trials.flatMap((trial, index) => {
      const place = found[index];
      if (place) rewrites.note(place);
      return place ? [{ trial, place }] : [];
    });
    await this.store(db, destination, decided);
  }

  private async settle(destination: Destination): Promise<void> {
    const { rewrites, writer } = destination;
    const { placed, regraded, missing } = rewrites.settle();
    this.result.missing += missing;
    for (const batch of chunk(placed, BATCH_TRIALS))
      await this.commit((db) => this.store(db, destination, batch));
    const copies = this.traces.copies.filter(({ of }) => this.destinations.get(of.run) === destination);
    this.result.unchanged += copies.length;
    if (copies.length > 0) runCounts(this.result, writer.run).unchanged += copies.length;
    // A dry run has no ids, and still tells of the scores.
    const scored = copies.flatMap(({ of: { id = 0 }, verdicts }) =>
      verdicts.length > 0 && missing === 0 && (id > 0 || this.options.dryRun) ? { id, verdicts } : [],
    );
    for (const batch of chunk([...regraded, ...scored], BATCH_TRIALS)) {
      await this.commit(async (db) => {
        await writer.meetScores(
          db,
          batch.flatMap(({ verdicts }) => verdicts),
        );
        await (this.options.dryRun ? writer.compare(db, batch) : writer.regrade(db, batch));
      });
    }
  }

  private async store(db: Db, { places, writer }: Destination, decided: Placed[]): Promise<void> {
    // A run is purged whole, so one that begins with a purged trial is a purged run.
    if (writer.run.id === 0 && decided[0]?.trial.trial.purged) writer.run.purgedAt ??= Date.now();
    const placed = decided.filter(({ trial, place }) => {
      const refusal = refusalOf(writer.run, trial, place);
      if (refusal) noteProblem(this.result, { file: trial.file, where: trial.where, ...refusal });
      return !refusal;
    });
    await writer.meetScores(
      db,
      placed.flatMap(({ trial, place }) => (place.kind === "kept" ? [] : trial.verdicts)),
    );
    if (this.options.dryRun) {
      const stored = placed.flatMap(({ trial: { verdicts }, place }) =>
        place.kind === "unchanged" && place.id !== undefined ? { id: place.id, verdicts } : [],
      );
      await writer.compare(db, stored);
    } else {
      await writer.write(db, placed);
      places.written();
    }
    if (placed.length < decided.length) runCounts(this.result, writer.run);
    for (const { trial, place } of placed) {
      const holder = place.kind === "kept" ? this.runsBefore.find(({ id }) => id === place.runId) : undefined;
      const key = place.kind === "new" ? "added" : place.kind;
      if (key === "conflict" || key === "displacing" || key === "of-another-run") continue;
      this.result[key]++;
      runCounts(this.result, holder ?? writer.run)[key]++;
      if ((key === "added" || key === "updated") && trial.trial.gaps?.length) this.result.incomplete++;
      if (place.kind === "updated" && !this.options.dryRun)
        this.firstUpdatedId = Math.min(this.firstUpdatedId, place.held.id);
    }
  }
}

function refusalOf(
  run: Run,
  { trial }: PackedTrial,
  place: Place,
): { message: string; advice: string } | undefined {
  const advice = "Name a new run with --run.";
  if (place.kind === "new" && trial.purged && run.purgedAt === null)
    return { message: `This trial was purged, so it cannot join run "${run.name}", which was not.`, advice };
  if (place.kind === "new" && !trial.purged && run.purgedAt !== null)
    return {
      message: `The transcripts of run "${run.name}" were purged, so it takes no more trials.`,
      advice,
    };
  if (place.kind === "displacing")
    return {
      message: `This held another trial of task ${trial.task} when run "${run.name}" took it in, so it was left out. Whether the file was mended or is a new run, import it under a new run name to see it as it is now.`,
      advice,
    };
  if (place.kind === "of-another-run")
    return {
      message: `Other trials of this file differ from those of run "${run.name}", so task ${trial.task} was left out too. If this is a new run, give it a name of its own.`,
      advice,
    };
  if (place.kind !== "conflict") return undefined;
  const which = `task ${trial.task}, trial ${place.number}`;
  const message = place.sameSession
    ? `This session no longer begins as it did when run "${run.name}" took it in as ${which}, so it was left out. To review it as it is now, import it under a new run name.`
    : `Run "${run.name}" already has ${which}, with different content. If this is a new run, give it a name of its own.`;
  return { message, advice };
}

function nameFault({ run, trial }: ImportedTrial): string | undefined {
  if (trial.task.length > MAX_TASK_NAME_LENGTH)
    return `A task's name can be at most ${MAX_TASK_NAME_LENGTH} characters long.`;
  if (trial.task.includes("\0") || !trial.task.isWellFormed()) return "A task's name must be valid text.";
  try {
    cleanName(run.name, "A run's name");
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
