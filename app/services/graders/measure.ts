// One version of a grader against a run's sample: its rates, and whether they settle how far to trust it.
import { and, count, eq, isNotNull } from "drizzle-orm";
import { mapValues, sumBy } from "es-toolkit";
import { DEFAULT_MINIMUM } from "~/domain/grader";
import type { Split } from "~/domain/split";
import {
  forNewTrials,
  type GradedStratum,
  graderCheck,
  type GraderCheck,
  stratifiedRates,
} from "~/stats/grader-check";
import { nextDraw } from "~/stats/next-draw";
import { samplesOf } from "~/stats/stratum";
import { transfer, type Transfer } from "~/stats/transfer";
import { verdicts } from "~db/schema/graders";
import { finals, labels, standings } from "~db/schema/labels";
import { trials } from "~db/schema/trials";
import { countWhere, inOrder } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { ledgerOf, runOutcomes } from "../runs/outcomes";
import { answerColumn } from "../sampling/frames";
import { gradedBy, runSample, withinSplit } from "../sampling/run-sample";
import type { Sample } from "../sampling/sample";
import type { Scope } from "../scope";
import { type GraderVersion, runGraderVersions } from "../trials/grader-versions";
import type { Run } from "../trials/runs";

const FIRST_SAMPLE = 50;
const SIZES = [5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500];

export interface Measured {
  split: Split | undefined;
  /** The run's sample, within that split. */
  sample: Sample;
  /** Null without a random sample. */
  rates: GraderCheck | null;
  minimum: number;
  decision: "trust" | "distrust" | null;
  /** About how many more labels would decide it, were there no end of trials; null if even many would not. */
  labelsNeeded: number | null;
  /** How many to draw next, of the trials that are left. */
  moreLabels: number;
}

/** By default on all labels; on test, for a grader that was tuned on dev. */
export async function measureGrader(
  db: Db,
  run: Run,
  whole: Sample,
  grader: GraderVersion,
  { split: asked, minimum = DEFAULT_MINIMUM }: { split?: Split | "all"; minimum?: number } = {},
): Promise<Measured> {
  const split = asked === "all" ? undefined : (asked ?? fairSplit(grader));
  const sample = await withinSplit(db, run, whole, split);
  const graded = await gradedBy(db, run, sample, grader.id);
  const rates = graded && graderCheck(graded.rates);
  const decision = rates && decide(rates, minimum);
  const labelsNeeded =
    graded && !decision && rates?.tpr && rates.tnr ? labelsToDecide(graded.strata, minimum) : null;
  const trialsIn = ({ strata }: Sample): number => sumBy(strata, ({ N }) => N);
  const wanted = Math.round((labelsNeeded ?? FIRST_SAMPLE) / (trialsIn(sample) / trialsIn(whole) || 1));
  const unread = Math.max(0, run.trialCount - whole.weights.size - whole.uncounted);
  return {
    split,
    sample,
    rates,
    minimum,
    decision,
    labelsNeeded,
    moreLabels: decision || run.purgedAt !== null ? 0 : Math.min(wanted, unread),
  };
}

function fairSplit({ settings }: GraderVersion): Split | undefined {
  return settings.tunedOnDev && "test";
}

function decide({ tpr, tnr }: GraderCheck, minimum: number): Measured["decision"] {
  if ([tpr, tnr].some((rate) => rate && rate.high < minimum)) return "distrust";
  return [tpr, tnr].every((rate) => rate && rate.low >= minimum) ? "trust" : null;
}

/** Plays the measuring sampler forward, supposing that each group's labels go on as they began. */
function labelsToDecide(strata: GradedStratum[], minimum: number): number | null {
  const future = strata.flatMap(({ verdict, ...stratum }) =>
    samplesOf(stratum).map(({ N, n, passes, cantTell = 0, disputed = 0 }) => {
      const decided = n - cantTell - disputed;
      const rate = decided > 0 ? passes / decided : verdict === "pass" ? 0.9 : 0.1;
      return { verdict, N, n, passes, cantTell, disputed, rate };
    }),
  );
  for (let drawn = 1; drawn <= Math.max(...SIZES); drawn++) {
    const next = future[nextDraw(future).stratum ?? -1];
    if (next) Object.assign(next, { n: next.n + 1, passes: next.passes + next.rate });
    if ((!next || SIZES.includes(drawn)) && decide(graderCheck(stratifiedRates(future)), minimum))
      return drawn;
    if (!next) break;
  }
  return null;
}

/** A run's pass rate if this grader errs on it as it did on `calibration`. Null when that run has no random sample. */
export async function borrowedRate(
  scope: Scope,
  run: Run,
  grader: GraderVersion,
  calibration: Run,
): Promise<(Transfer & { n: number }) | null> {
  const { db } = scope.store;
  const sample = await withinSplit(db, calibration, await runSample(db, calibration), fairSplit(grader));
  const graded = await gradedBy(db, calibration, sample, grader.id);
  if (!graded) return null;
  const rate = transfer({
    earlier: (reading) => mapValues(graded.rates(reading), forNewTrials),
    graderChanged: !(await runGraderVersions(db, calibration.id)).some(({ id }) => id === grader.id),
    ...(await verdictCounts(scope, run, grader.id)),
  });
  const scored = graded.strata.filter(({ verdict }) => verdict !== null).flatMap(samplesOf);
  return { ...rate, n: sumBy(scored, ({ n }) => n) };
}

/** A version's passes among the trials of a run that it scored. */
export async function verdictCounts(
  { store }: Scope,
  run: Run,
  graderId: number,
): Promise<{ graderPasses: number; trials: number }> {
  if (graderId === run.mainGraderId) {
    const { pass, fail } = ledgerOf((await runOutcomes(store, run)).groups);
    return { graderPasses: pass, trials: pass + fail };
  }
  const [row] = await store.db
    .select({ graderPasses: countWhere(eq(verdicts.verdict, "pass")), trials: count(verdicts.verdict) })
    .from(trials)
    .innerJoin(verdicts, inOrder(eq(verdicts.trialId, trials.id), eq(verdicts.graderId, graderId)))
    .where(eq(trials.runId, run.id));
  return row ?? { graderPasses: 0, trials: 0 };
}

export type Provenance = Record<"all" | "sawGoal" | "notBlind" | "simulated", number>;

/** How the labels behind a run's final labels were given. */
export async function labelProvenance(db: Db, runId: number): Promise<Provenance> {
  const [given] = await db
    .select({
      all: count(),
      sawGoal: countWhere(eq(labels.sawGoal, true)),
      notBlind: countWhere(eq(labels.blind, false)),
      simulated: countWhere(eq(labels.source, "simulated")),
    })
    .from(finals)
    .innerJoin(standings, eq(standings.trialId, finals.trialId))
    .innerJoin(labels, eq(labels.id, standings.labelId))
    .where(and(eq(finals.runId, runId), isNotNull(answerColumn)));
  return given ?? { all: 0, sawGoal: 0, notBlind: 0, simulated: 0 };
}
