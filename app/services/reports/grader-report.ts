// One version of a grader against the final labels of one run, in figures and in words.
import { mapValues, sumBy } from "es-toolkit";
import type { Estimate, RangedEstimate } from "~/domain/estimate";
import { count, decimal, percent, plural, withInterval } from "~/domain/format";
import {
  type CellName,
  CELLS,
  type Cutoff,
  type DetectorFit,
  type GraderSettings,
  RATE_NAMES,
  versionName,
} from "~/domain/grader";
import { disputesSentence } from "~/domain/grader-sentences";
import { Refusal } from "~/domain/refusal";
import type { Split } from "~/domain/split";
import { auroc } from "~/stats/auroc";
import { type Confusion, confusionOf, type GraderRate, type Rate } from "~/stats/grader-check";
import { runsLackingFacts } from "../evidence/facts";
import { type HumanAgreement, humanAgreement } from "../rounds/agreement";
import { type JudgedList, listJudged, type TestLook, testLooksAt } from "../graders/listed-trials";
import {
  labelProvenance,
  type Measured,
  measureGrader,
  type Provenance,
  verdictCounts,
} from "../graders/measure";
import {
  type Caught,
  caughtAmong,
  compareVersions,
  type Comparison,
  judgedTrials,
  missesByMode,
  type ModeMisses,
  scoredLabels,
  thresholdCurve,
  type ThresholdPoint,
} from "../graders/mistakes";
import { graderTrend, type RoundPoint } from "../graders/trend";
import { runSample } from "../sampling/run-sample";
import { isCarried, labelsOf, type Sample } from "../sampling/sample";
import type { Scope } from "../scope";
import { type GraderVersion, requireGrader } from "../trials/grader-versions";
import { requireRun } from "../trials/runs";
import { calibratedRate, type CorrectedRate, correctedRate } from "./pass-rates";

export interface ReportRequest {
  run: string | number;
  grader: string | number;
  /** By default all labels; test, for a grader that was tuned on dev. */
  split?: Split | "all";
  minimum?: number;
  against?: string | number;
  /** Another run, whose labels may stand in while this one's give no pass rate. */
  calibration?: string | number;
  /** Whose trials to list; both kinds of mistake by default. */
  cell?: CellName;
  page?: number;
  /** Only after `recordTestLook`. A person who has looked once need not ask again. */
  testMistakes?: boolean;
}

export interface Advice {
  verdict: "trust" | "distrust" | "label-more" | "undecided";
  lead: string;
  /** Why, with the figures. */
  sentence: string;
  /** Why, for a page that gives the figures beside it. */
  reason: string;
  /** About how many more labels would settle it. */
  moreLabels: number | null;
  minimum: number;
}

export interface GraderReport extends Record<Rate, GraderRate | null> {
  grader: Pick<GraderVersion, "id" | "name" | "version"> & {
    main: boolean;
    kind?: GraderSettings["kind"];
    cutoff?: Cutoff;
    model?: string;
  };
  run: { id: number; name: string; trials: number; scored: number; unscored: number };
  split: Split | "all";
  basis: Sample["basis"];
  advice: Advice;
  cautions: string[];
  /** Of every final label, counted in the rates or not. */
  confusion: Confusion;
  n: number;
  cantTell: number;
  disputed: number;
  labelledUnscored: number;
  auroc: Estimate | null;
  /** For tuning, so from dev alone. */
  thresholds: ThresholdPoint[];
  reasons: Partial<Record<Rate | "auroc" | "passRate", string>>;
  passRate: CorrectedRate["rate"];
  corrected: CorrectedRate;
  falseSuccesses: Caught;
  modes: ModeMisses[];
  humanAgreement: HumanAgreement;
  trend: RoundPoint[];
  fit?: DetectorFit;
  looks: TestLook[];
  listed: JudgedList;
  comparison?: Omit<Comparison, "flippedIds"> & { sentence: string; listed: JudgedList };
}

const NO_SAMPLE = "It needs a random sample of labels.";
const NO_RATES = { ...mapValues(RATE_NAMES, () => null), reasons: mapValues(RATE_NAMES, () => NO_SAMPLE) };

export async function graderReport(scope: Scope, request: ReportRequest): Promise<GraderReport> {
  const { db } = scope.store;
  const run = await requireRun(scope, request.run);
  const grader = await requireGrader(db, run, request.grader);
  const {
    id,
    name,
    version,
    settings: { kind, cutoff, model, fit },
  } = grader;
  const calibration =
    request.calibration === undefined ? undefined : await requireRun(scope, request.calibration);
  if (calibration?.id === run.id) throw new Refusal("The calibration run must be another run.");

  const whole = await runSample(db, run);
  const measured = await measureGrader(db, run, whole, grader, request);
  const { split, sample, rates } = measured;
  const provenance = await labelProvenance(db, run.id);
  const everyAnswer = await judgedTrials(scope, run.id, id);
  const judged = everyAnswer.filter((trial) => !split || trial.split === split);
  const decided = judged.filter(({ final }) => final !== "disputed");
  const scored = decided.filter(({ verdict }) => verdict !== null);

  const direction = cutoff?.direction ?? "higher";
  const hasScores =
    new Set(everyAnswer.flatMap(({ score }) => score ?? [])).size > 2 || (!!cutoff && everyAnswer.length > 0);
  const area = auroc(rates && hasScores ? scoredLabels(judged, direction, sample) : []);
  const onDev = everyAnswer.filter((trial) => trial.split === "dev");
  const own = await correctedRate(scope, run, whole);
  const hasOwn = own.rate && (own.rate.estimate !== null || own.rate.estimateRange);
  const corrected = calibration && !hasOwn ? await calibratedRate(scope, run, grader, calibration) : own;
  const { trials: scoredInRun } = await verdictCounts(scope, run, id);

  // Mistakes on the test split stay out of the lists until someone asks for them.
  const looks = await testLooksAt(scope, grader, run.id);
  const showTest = request.testMistakes === true || looks.some(({ mine }) => mine);
  const onTest = judged.filter((trial) => !showTest && trial.split === "test");
  const listed = (
    ids: number[],
    withheld: typeof judged,
    graderIds: number[],
    page?: number,
  ): Promise<JudgedList> => {
    const kept = new Set(withheld.map(({ trialId }) => trialId));
    const shown = ids.filter((each) => !kept.has(each));
    return listJudged(scope, { graderIds, page, onTest: ids.length - shown.length }, shown);
  };
  const inCells = (request.cell ? [CELLS[request.cell]] : [CELLS.fp, CELLS.fn]).flatMap((cell) =>
    judged.flatMap(({ trialId, final, verdict }) =>
      final === cell.final && verdict === cell.verdict ? trialId : [],
    ),
  );
  const compared = async (against: string | number): Promise<GraderReport["comparison"]> => {
    const other = await requireGrader(db, run, against);
    const { flippedIds, ...figures } = await compareVersions(scope, run, measured, judged, [other, grader]);
    // Where the two differ on a labelled trial, one of them is mistaken.
    return {
      ...figures,
      sentence: comparisonSentence(figures, versionName(grader)),
      listed: await listed(flippedIds, onTest, [id, other.id]),
    };
  };

  return {
    grader: { id, name, version, main: id === run.mainGraderId, kind, cutoff, model },
    run: {
      id: run.id,
      name: run.name,
      trials: run.trialCount,
      scored: scoredInRun,
      unscored: run.trialCount - scoredInRun,
    },
    split: split ?? "all",
    basis: whole.basis,
    advice: adviceOn(measured, grader, provenance),
    cautions: [
      (await runsLackingFacts(db, [run.id])).length > 0 &&
        "This run’s claims are still being read, so false successes may be missing.",
      ...sampleCautions(whole, measured, whole.weights.size + whole.uncounted - everyAnswer.length),
      ...labelCautions(provenance, grader),
      ...splitCautions(grader, split, looks),
      calibration &&
        hasOwn &&
        `This run has labels of its own, so nothing is borrowed from ${calibration.name}.`,
    ].filter((caution) => typeof caution === "string"),
    ...(rates ?? NO_RATES),
    confusion: confusionOf(scored),
    n: scored.length,
    cantTell: scored.filter(({ final }) => final === "unsure").length,
    disputed: judged.length - decided.length,
    labelledUnscored: decided.length - scored.length,
    auroc: area.auroc,
    thresholds: hasScores ? thresholdCurve(scoredLabels(onDev, direction, whole), direction) : [],
    reasons: {
      ...(rates ?? NO_RATES).reasons,
      auroc: !rates ? NO_SAMPLE : hasScores ? area.reasons.auroc : "This grader gives no scores.",
      passRate: corrected.rate ? undefined : corrected.sentence,
    },
    passRate: corrected.rate,
    corrected,
    falseSuccesses: caughtAmong(
      judged.filter(({ claimedSuccess }) => claimedSuccess === true),
      sample,
    ),
    modes: await missesByMode(scope, run.id, judged, sample),
    humanAgreement: await humanAgreement(scope, run.id),
    trend: await graderTrend(scope, grader),
    fit,
    looks,
    listed: await listed(
      inCells,
      onTest.filter(({ final, verdict }) => final !== verdict),
      [id],
      request.page,
    ),
    comparison: request.against === undefined ? undefined : await compared(request.against),
  };
}

/** What leads a grader's report: trust it, don't, or label more. */
export function adviceOn(measured: Measured, { settings }: GraderVersion, { sawGoal }: Provenance): Advice {
  const { rates, decision, labelsNeeded, moreLabels, minimum } = measured;
  const bar = percent(minimum);
  const advice = (verdict: Advice["verdict"], lead: string, reason: string, sentence = reason): Advice => {
    return { verdict, lead, sentence, reason, moreLabels: moreLabels || null, minimum };
  };
  const labelMore = (reason: string, sentence?: string): Advice =>
    moreLabels > 0
      ? advice("label-more", `Label about ${count(moreLabels)} more.`, reason, sentence)
      : advice("undecided", "This run cannot settle it.", reason, sentence);
  if (!rates) return labelMore("People must label a random sample before this grader can be trusted.");
  const shown = (rate: RangedEstimate | null): string => (rate ? withInterval(rate) : "an unknown share");
  const found = `It catches ${shown(rates.tnr)} of failures and recognises ${shown(rates.tpr)} of passes`;
  if (decision === "distrust") {
    const faults = [
      rates.tnr && rates.tnr.high < minimum && "passes too many trials that people fail",
      rates.tpr && rates.tpr.high < minimum && "fails too many trials that people pass",
    ];
    const reason = `It ${faults.filter(Boolean).join(", and ")}.`;
    return advice(decision, "Don’t trust it.", reason, `${found}; both should reach ${bar}.`);
  }
  if (decision === "trust" && settings.kind === "state-check" && sawGoal > 0) {
    const reason = "That does not show that the goal is right: a round that hides the goal would.";
    return advice("undecided", "It agrees with people who saw the same goal.", reason, `${found}. ${reason}`);
  }
  if (decision === "trust") {
    const reason = `It is right on more than ${bar} of failures, and of passes too.`;
    return advice(decision, "Trust it.", reason, `${found}: both are above ${bar}.`);
  }
  if (!rates.tpr || !rates.tnr) return labelMore(rates.reasons.tpr ?? rates.reasons.tnr ?? "");
  const tooFew = "There are too few labels to say whether it can be trusted.";
  const tooWide = `${found}: too wide to say whether both reach ${bar}.`;
  if (moreLabels === 0) return labelMore(`${tooFew} Label another run.`, `${tooWide} Label another run.`);
  if (labelsNeeded) return labelMore(tooFew, tooWide);
  const mayNot = "even many more of this run’s labels may not settle whether";
  return labelMore(
    `It is a close call: ${mayNot} it can be trusted.`,
    `${found}: ${mayNot} both reach ${bar}.`,
  );
}

type Caution = string | false | undefined;

function sampleCautions(whole: Sample, { sample }: Measured, notListed: number): Caution[] {
  const { basis, uncounted, strata } = whole;
  if (basis === "hand-picked")
    return ["These labels are no random sample, so they give counts and no claim about the run."];
  const owed = notListed - labelsOf(whole).filter(({ absent }) => absent).length;
  return [
    uncounted > 0 &&
      `${plural(uncounted, "label is", "labels are")} in the counts but not yet in the rates: picked by hand after the draw began, or drawn after a trial that has no final label.`,
    disputesSentence(labelsOf(sample).filter(({ answer }) => answer === "disputed").length),
    owed > 0 && `The counts and lists leave out ${plural(owed, "trial")} on which you owe a label.`,
    isCarried(whole) &&
      `These labels were drawn elsewhere, from ${count(Math.round(sumBy(strata, ({ N }) => N)))} trials, and keep their weights.`,
  ];
}

function labelCautions(
  { all, simulated, sawGoal, notBlind }: Provenance,
  { settings }: GraderVersion,
): Caution[] {
  const of = (some: number): string => `${count(some)} of ${plural(all, "label")}`;
  return [
    simulated > 0 && `${of(simulated)} are simulated.`,
    settings.kind === "state-check" &&
      sawGoal > 0 &&
      `${of(sawGoal)} were given with the goal in view. This grader reads the same goal, so a wrong goal would fool both.`,
    notBlind > 0 &&
      `${of(notBlind)} are not known to be blind. Seeing a verdict first makes people agree with it.`,
  ];
}

function splitCautions({ settings }: GraderVersion, split: Split | undefined, looks: TestLook[]): Caution[] {
  const last = looks.at(-1);
  return [
    settings.tunedOnDev &&
      split !== "test" &&
      "This grader was tuned or prompted on dev labels, so only its figures on test are fair.",
    last &&
      split !== "dev" &&
      `Its mistakes on test have been looked at ${plural(looks.length, "time")}, last ${last.by ? `by ${last.by}` : "from the command line"} (v${last.version}). Tuning on them spends the test split.`,
  ];
}

function comparisonSentence(comparison: Omit<Comparison, "flippedIds">, b: string): string {
  const { against, accuracyBminusA, winner, flipped, fixed, broken } = comparison;
  const a = versionName(against);
  if (flipped.toPass + flipped.toFail === 0)
    return "They give the same verdict on every trial that both scored.";
  const points = (share: number): string => `${share > 0 ? "+" : ""}${decimal(share * 100, 0)}`;
  const outcome = winner
    ? `${winner === "B" ? b : a} is the more accurate.`
    : "These labels cannot tell them apart.";
  return [
    accuracyBminusA
      ? `${outcome} The accuracy of ${b} less that of ${a} is ${withInterval(accuracyBminusA, points)} points.`
      : "Without a random sample there are only counts.",
    `${b} passes ${count(flipped.toPass)} that ${a} fails, and fails ${count(flipped.toFail)} that it passes.`,
    `Of those with a label, it is right on ${count(fixed)} and wrong on ${count(broken)}.`,
  ].join(" ");
}
