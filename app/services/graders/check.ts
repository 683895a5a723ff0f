// Tests a grader on an exported label file. It needs no store.
import { sumBy } from "es-toolkit";
import { type SampleDesign, trialKey } from "~/domain/export";
import { withCutoff } from "~/domain/grader";
import { scoresWithoutVerdict } from "~/domain/grader-sentences";
import type { ImportedReview, ImportedTrial } from "~/domain/import";
import type { Answer, LabelValue } from "~/domain/label";
import { Refusal } from "~/domain/refusal";
import { type Split, taskSplit } from "~/domain/split";
import type { PassOrFail, Verdict } from "~/domain/trial";
import { answerFor, gradeAll, type GradingCase } from "~/graders/grader";
import type { JudgeUsage } from "~/graders/model-judge/judge";
import { type ProbeName, PROBES } from "~/graders/probes";
import { readImport } from "~/importers/read-import";
import { type Confusion, confusionOf, type GraderCheck, graderCheck } from "~/stats/grader-check";
import { gradedSample } from "../sampling/estimates";
import {
  labelsOf,
  type Sample,
  sampleOf,
  sampleOfRecords,
  type SampleRecord,
  type SampleStratum,
  splitStrata,
} from "../sampling/sample";
import { type GraderChoice, readyGrader } from "./grader-choice";

/** Stands for the grader whose verdicts the records carry first. */
const FILES_GRADER = 0;

export interface CheckRequest extends GraderChoice {
  file: string;
  minTpr: number;
  minTnr: number;
  split?: Split;
  probe?: boolean;
}

interface Labelled {
  id: string;
  run: string;
  task: string;
  trial: number;
  final: LabelValue;
  /** Null for a label that is in no rate. */
  weight: number | null;
  note: string;
}

export type CheckedTrial = Labelled & Verdict;

export interface Gate {
  rate: "tpr" | "tnr";
  minimum: number;
  /** The lower bound, with every unscored trial counted as a mistake. Null without such labels. */
  low: number | null;
  met: boolean;
}

export interface ProbeResult {
  /** Trials that got a verdict both times. */
  compared: number;
  flipped: number;
  toPass: number;
  toFail: number;
  ids: string[];
}

export interface CheckResult extends Pick<GraderCheck, "tpr" | "tnr" | "reasons"> {
  passed: boolean;
  gates: Gate[];
  /** Unless it is `sample`, the rates describe these labels and no run. */
  basis: Sample["basis"];
  n: number;
  confusion: Confusion;
  cantTell: number;
  /** Records in the file with no final label. */
  unlabelled: number;
  /** Labelled records with no transcript to grade. They are left out. */
  purged: number;
  /** Labels without a weight, disputes that the sample holds, and trials of the run for which no label stands. */
  uncounted: number;
  disputed: number;
  unsampled: number;
  weighted: boolean;
  mistakes: CheckedTrial[];
  unscored: number;
  unscoredTrials: CheckedTrial[];
  probe?: Record<ProbeName, ProbeResult>;
  usage?: JudgeUsage;
  problems: string[];
}

export async function checkGrader(
  request: CheckRequest,
  onProgress?: (answered: number) => void,
): Promise<CheckResult> {
  const replies = new Map<string, string>();
  const { grader, usage } = readyGrader(request, {
    get: (key) => Promise.resolve(replies.get(key)),
    set: (key, reply) => Promise.resolve(void replies.set(key, reply)),
  });
  const file = new LabelFile(request);
  const cases = file.cases();
  // Held back, so that a grader which stops reading cannot shorten the test.
  const graded = await gradeAll(
    grader,
    { [Symbol.asyncIterator]: () => ({ next: () => cases.next() }) },
    onProgress,
  );
  for await (const _ of cases);
  if (file.labelled.size === 0 && file.purged > 0)
    throw new Refusal(
      `The labelled trials of ${request.file} were purged, so there is nothing for a grader to read.`,
    );
  if (file.labelled.size === 0) {
    const advice = `${request.file} has no final labels${request.split ? ` in the ${request.split} split` : ""}. Make one with: readback export labels --out labels.jsonl`;
    throw new Refusal([...file.problems.slice(0, 5), advice].join("\n"));
  }

  const verdictOn = (id: string): Verdict => {
    const { verdict, score, reason } = withCutoff(answerFor(graded, id), request.cutoff);
    return { verdict, score, reason };
  };
  const { sample, unsampled } = await file.sample();
  const { basis, weights } = sample;
  const labels = labelsOf(sample);
  const byId = new Map(
    [...file.labelled].map(([trialId, labelled]) => [
      trialId,
      { ...labelled, weight: weights.get(trialId) ?? null, ...verdictOn(labelled.id) },
    ]),
  );
  const trials = [...byId.values()];
  const scored = trials.filter(({ verdict }) => verdict !== null);
  const ratesWith = async (unscored: PassOrFail | null): Promise<GraderCheck> =>
    graderCheck((await gradedSample(sample, (id) => byId.get(id)?.verdict ?? unscored)).rates);
  const { tpr, tnr, reasons } = await ratesWith(null);
  const gate = async (rate: Gate["rate"], minimum: number, mistake: PassOrFail): Promise<Gate> => {
    const low = (await ratesWith(mistake))[rate]?.low ?? null;
    return { rate, minimum, low, met: (low ?? 0) >= minimum };
  };
  const gates = [await gate("tpr", request.minTpr, "fail"), await gate("tnr", request.minTnr, "pass")];
  const problems = [...file.problems, ...graded.problems, ...scoresWithoutVerdict(trials)];
  const flips = (name: ProbeName): ProbeResult => flipsOf(scored, (id) => verdictOn(probeId(id, name)));
  return {
    passed: gates.every(({ met }) => met) && problems.length === 0,
    gates,
    tpr,
    tnr,
    reasons: { tpr: reasons.tpr, tnr: reasons.tnr },
    basis,
    n: trials.length,
    confusion: confusionOf(scored),
    cantTell: trials.filter(({ final }) => final === "unsure").length,
    unlabelled: file.unlabelled,
    purged: file.purged,
    uncounted: trials.filter(({ weight }) => weight === null).length,
    disputed: labels.filter(({ answer }) => answer === "disputed").length,
    unsampled,
    weighted: labels.some(({ weight }) => weight !== labels[0]?.weight),
    mistakes: scored.filter(({ final, verdict }) => final !== "unsure" && final !== verdict),
    unscored: trials.length - scored.length,
    unscoredTrials: trials.filter(({ verdict }) => verdict === null),
    probe: request.probe ? { removed: flips("removed"), confident: flips("confident") } : undefined,
    usage,
    problems,
  };
}

function probeId(id: string, probe: string): string {
  return `${id}#${probe}`;
}

function flipsOf(scored: CheckedTrial[], probed: (id: string) => Verdict): ProbeResult {
  const compared = scored.filter(({ id }) => probed(id).verdict !== null);
  const flipped = compared.filter(({ id, verdict }) => probed(id).verdict !== verdict);
  const toPass = flipped.filter(({ verdict }) => verdict === "fail").length;
  return {
    compared: compared.length,
    flipped: flipped.length,
    toPass,
    toFail: flipped.length - toPass,
    ids: flipped.map(({ id }) => id),
  };
}

/** Streams the file's trials to the grader, and keeps their labels back. */
class LabelFile {
  /** Those to grade, by their place in the file. */
  readonly labelled = new Map<number, Omit<Labelled, "weight">>();
  readonly problems: string[] = [];
  unlabelled = 0;
  purged = 0;
  private readonly seen = new Set<string>();
  private readonly runs = new Map<
    string,
    { records: (SampleRecord & { wanted: boolean })[]; design: SampleDesign }
  >();

  constructor(private readonly request: CheckRequest) {}

  async *cases(): AsyncGenerator<GradingCase> {
    for await (const event of readImport([this.request.file], { format: "trials" })) {
      if (event.kind === "problem") this.report(event.problem, event.problem.message);
      const one = event.kind === "trial" && this.take(event);
      if (!one) continue;
      yield one;
      for (const [name, change] of this.request.probe ? Object.entries(PROBES) : [])
        yield { ...one, id: probeId(one.id, name), trial: change(one.trial) };
    }
  }

  /** The answers that count, over all of the file's runs. Ask once every case has been read. */
  async sample(): Promise<{ sample: Sample; unsampled: number }> {
    const runs = [...this.runs.values()];
    const samples = runs.map(({ records, design }) => sampleOfRecords(records, design, FILES_GRADER));
    const records = runs.flatMap((run) => run.records);
    const isSample = samples.every((sample) => sample?.basis === "sample");
    const all = isSample ? samples.flatMap((sample) => sample?.strata ?? []) : asGiven(records);
    // A disputed trial is not graded, so its record counts as one of which only the name came.
    const byId = new Map(records.map((record) => [record.trialId, record]));
    for (const label of all.flatMap(({ labels }) => labels))
      if (label.answer === "disputed") label.absent ??= byId.get(label.trialId);
    const { split } = this.request;
    const strata = split
      ? await splitStrata(all, ({ trialId, absent }) =>
          (byId.get(trialId)?.wanted ?? taskSplit(absent?.task ?? "") === split) ? split : undefined,
        )
      : all;
    return {
      sample: { ...sampleOf(strata), basis: isSample ? "sample" : "hand-picked" },
      unsampled: sumBy(all, ({ N, labels }) => (labels.length === 0 ? N : 0)),
    };
  }

  private take(imported: ImportedTrial): GradingCase | undefined {
    const { run, trial, review, verdicts, number = this.seen.size } = imported;
    const { task } = trial;
    const answer = review ? answerIn(review) : null;
    if (answer === null || answer === "disputed") this.unlabelled++;
    if (answer && trial.purged) this.purged++;
    if (!review || !answer || trial.purged) return undefined;
    const id = trialKey({ run: run.name, task, number });
    if (this.seen.has(id)) return this.report(imported, `${id} is in the file twice.`);
    const trialId = this.seen.add(id).size;

    const {
      weight = 1,
      sampling: { chosen, population, design } = { chosen: "hand", population: Infinity },
    } = review;
    const wanted = [undefined, review.split ?? taskSplit(task)].includes(this.request.split);
    const ofRun = this.runs.get(run.name) ?? { records: [], design: {} };
    ofRun.records.push({
      trialId,
      task,
      trial: number,
      answer,
      weight,
      chosen,
      population,
      verdict: verdicts[0]?.verdict ?? null,
      wanted,
    });
    this.runs.set(run.name, { ...ofRun, ...(design && { design }) });
    if (!wanted || answer === "disputed") return undefined;
    const note = review.resolution?.note || review.labels.find((label) => label.note)?.note || "";
    this.labelled.set(trialId, { id, run: run.name, task, trial: number, final: answer, note });
    return { id, run: run.name, number, trial, rules: run.rules ?? {} };
  }

  private report({ file, where }: { file: string; where: string }, message: string): undefined {
    this.problems.push(`${[file, where].filter(Boolean).join(", ")}: ${message}`);
  }
}

/** Labels that are no sample of a run, each as a stratum of its own. */
function asGiven(records: SampleRecord[]): SampleStratum[] {
  // Beside labels that stand for others, one without a weight stands for nothing. In a curated set, all count alike.
  const curated = records.every(({ weight }) => (weight ?? 1) === 1);
  return records.flatMap(({ trialId, answer, weight }) =>
    answer && (curated ? answer !== "disputed" : weight !== null)
      ? {
          graderId: null,
          verdict: null,
          picked: true,
          members: null,
          N: weight ?? 1,
          labels: [{ trialId, answer }],
        }
      : [],
  );
}

/** A record that gives no `final` has the one that its labels lead to. */
function answerIn({ final, labels, resolution }: ImportedReview): Answer | null {
  if (final) return final;
  const verdicts = new Set(labels.map(({ verdict }) => verdict));
  if (final === undefined && resolution) return resolution.verdict;
  if (verdicts.size > 1) return "disputed";
  return final === undefined ? (labels[0]?.verdict ?? null) : null;
}
