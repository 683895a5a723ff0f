// The run report: one result for the page, the API, the terminal and the exported file.
import { count, percent, plural } from "~/domain/format";
import { range, rate, someOf } from "~/domain/runs/format";
import type { Suite } from "~/domain/trial";
import { type Reliability, reliabilityByK } from "~/stats/reliability";
import { type HarnessRate, harnessRate } from "../runs/harness-rate";
import { type Ledger, ledgerOf, type Outcomes, taskOutcomes } from "../runs/outcomes";
import {
  chooseJudge,
  type JudgeChoice,
  judgesOf,
  reliabilityFigures,
  type ReliabilityFigures,
} from "../runs/reliability";
import { type Lengths, runSummary, type RunSummary } from "../runs/summary";
import { trialsIn } from "../runs/tallies";
import { runWarnings, type Warning } from "../runs/warnings";
import type { Scope } from "../scope";
import type { Run } from "../trials/runs";
import { loadSight, runSight, type RunSight } from "../visibility/sight";

const ON_A_PAGE = { maxK: 20, families: 50 };

/** A part of the run. `pass` is null for someone who may not see every verdict. */
export interface CoverageRow {
  name: string | null;
  scheduled: number;
  scored: number;
  error: number;
  missing: number;
  unscored: number;
  pass: number | null;
}

export interface RunReport extends ReliabilityFigures {
  run: string;
  runId: number;
  sight: RunSight;
  /** Its transcripts are gone. The figures are those of that day. */
  purged: boolean;
  tasks: number;
  trials: number;
  toolCalls: number;
  /** The main grader, by which the ledger and the warnings count. */
  grader: string;
  ledger: Ledger;
  /** The harness's own pass rate, where it counts crashes otherwise than the ledger. */
  harness: HarnessRate | null;
  /** Attempts that the harness threw away and ran again. They are not trials. Null while `factsPending`. */
  retries: number | null;
  missingTasks: string[];
  cost: Lengths["cost"];
  coverage: { byFamily: CoverageRow[]; families: number; byLength: CoverageRow[] };
  /** Whose verdicts the reliability figures use, and who else's they could. */
  by: Omit<JudgeChoice, "judge">;
  judges: Omit<JudgeChoice, "judge">[];
  /** Empty until some task is in the regression suite. The figures are null unless `sight` is open. */
  suites: { suite: Suite; tasks: number; ledger: Ledger | null; reliability: Reliability[] }[];
  warnings: Warning[];
  /** Transcripts are still being read, so some warnings may be missing. */
  factsPending: boolean;
  sentences: ReliabilitySentences & { ledger: string; missing: string | null; harness: string | null };
}

export interface RunReportOptions {
  /** A grader's name, `name@version`, or "labels". */
  by?: string | null;
  maxK?: number;
  /** Lists every family and every task of a warning, where a page would show the first few. */
  whole?: boolean;
}

export async function runReport(scope: Scope, run: Run, options: RunReportOptions = {}): Promise<RunReport> {
  const { by, maxK = ON_A_PAGE.maxK, whole = false } = options;
  const { store } = scope;
  const sight = runSight(await loadSight(scope), run.id);
  const open = sight === "open";
  const judges = await judgesOf(store.db, run);
  const { judge, ...chosen } = chooseJudge(judges, by);
  const summary = await runSummary(store, run);
  const { outcomes, ledger, lengths, facts, suites } = summary;
  const figures = await reliabilityFigures(store, run, { judge, outcomes, lengths, maxK });
  const harness = await harnessRate(store.db, run, judges[0].name, ledger);
  return {
    run: run.name,
    runId: run.id,
    purged: run.purgedAt !== null,
    sight,
    tasks: outcomes.tasks,
    trials: run.trialCount,
    toolCalls: lengths.toolCalls,
    grader: judges[0].name,
    ledger,
    harness,
    retries: facts?.retries ?? null,
    missingTasks: outcomes.missingTasks.slice(0, whole ? undefined : ON_A_PAGE.families),
    cost: lengths.cost,
    coverage: coverageOf(summary, open, whole),
    by: chosen,
    judges: judges.map(({ name, key }) => ({ name, key })),
    ...figures,
    suites: (suites.some(({ suite }) => suite === "regression") ? suites : []).map(
      ({ suite, tasks, groups }) => ({
        suite,
        tasks,
        ledger: open ? ledgerOf(groups) : null,
        reliability: open ? reliabilityByK(taskOutcomes(groups), maxK) : [],
      }),
    ),
    warnings: await runWarnings({ ...summary, scope }, { seesVerdicts: open, allTasks: whole }),
    factsPending: facts === null,
    sentences: {
      ledger: ledgerSentence(ledger, judges[0].name),
      missing: missingSentence(ledger, outcomes),
      harness:
        harness &&
        `${harness.name} itself reports ${rate(harness.passRate)}, because it counts ${plural(harness.errorsAsFails, "crashed trial as a fail", "crashed trials as fails")}. Here a crash is an error, and is left out of the rate.`,
      ...reliabilitySentences(figures, judge === "final"),
    },
  };
}

function coverageOf({ families, lengths }: RunSummary, open: boolean, whole: boolean): RunReport["coverage"] {
  const byFamily = families.map(
    ({ family, ledger: { scheduled, pass, fail, error, missing, unscored } }) => ({
      name: family,
      scheduled,
      scored: pass + fail,
      error,
      missing,
      unscored,
      pass: open ? pass : null,
    }),
  );
  const lost = (row: CoverageRow): number => row.scheduled - row.scored;
  return {
    byFamily: byFamily.sort((a, b) => lost(b) - lost(a)).slice(0, whole ? undefined : ON_A_PAGE.families),
    families: families.length,
    byLength: lengths.bands.map((band) => ({
      name: `${band.from} to ${band.to} steps`,
      scheduled: trialsIn(band),
      scored: band.passes + band.fails,
      error: band.errors,
      missing: 0,
      unscored: band.unscored,
      pass: open ? band.passes : null,
    })),
  };
}

/** Below this, the gap between pass^k and (pass^1)^k is not worth a story. */
const NOTABLE_GAP = 0.03;

function ledgerSentence({ scheduled, pass, fail, bounds, passRate }: Ledger, grader: string): string {
  const lost = scheduled - pass - fail;
  if (scheduled === 0) return "This run has no trials.";
  if (!passRate || !bounds)
    return `There is no pass rate: ${scheduled === 1 ? "the one trial has no" : `none of the ${count(scheduled)} trials has a`} verdict. A trial without one is not a failure.`;
  const scored = `${count(pass)} of ${plural(pass + fail, "scored trial")} passed, as judged by ${grader}.`;
  if (lost === 0) return `${scored} Every scheduled trial was scored.`;
  return `${scored} ${plural(lost, "more has", "more have")} no verdict, so the rate over all ${count(scheduled)} could be anywhere from ${range(bounds)}.`;
}

function missingSentence(
  { missing }: Ledger,
  { inferred, trialsPerTask, missingTasks }: Outcomes,
): string | null {
  if (missing === 0) return null;
  if (inferred)
    return `The files do not say how many trials were scheduled. Most tasks have ${trialsPerTask}, so a task with fewer counts as having lost some.`;
  const whole = missingTasks.length > 0 ? ` No trial at all came for: ${someOf(missingTasks)}.` : "";
  return `The harness scheduled ${plural(missing, "trial that is", "trials that are")} not in its files.${whole}`;
}

export interface ReliabilitySentences {
  /** Why there are no figures, or which tasks they are about. */
  basis: string | null;
  promise: string | null;
  gap: string | null;
  repeats: string | null;
  perStep: string | null;
}

function reliabilitySentences(figures: ReliabilityFigures, byLabels: boolean): ReliabilitySentences {
  const { pooled, curve, repeats, perStep } = figures;
  const last = curve.at(-1);
  const repeated = last &&
    last.k > 1 &&
    last.passAtK &&
    last.passHatK && { k: last.k, any: last.passAtK.estimate, all: last.passHatK.estimate };
  const once =
    pooled.rate &&
    "Most tasks were tried once, so this run cannot say whether a pass would repeat. Run each task at least three times.";
  return {
    basis: basisSentence(figures, byLabels),
    promise: repeated
      ? `If a user can try again and keep the best result, promise pass@${repeated.k}: ${rate(repeated.any)}. If it must work every time, as when the agent acts for a customer, promise pass^${repeated.k}: ${rate(repeated.all)}.`
      : once,
    gap: repeated ? gapSentence(repeated.k, repeated.all, last.independent) : null,
    repeats:
      repeats &&
      (repeats.lowest === repeats.highest
        ? `Each of the ${repeats.repeats} repeats of the task list passed ${rate(repeats.lowest)}.`
        : `The ${count(repeats.repeats)} repeats of the task list passed from ${range([repeats.lowest, repeats.highest])}, with nothing changed between them.`),
    perStep:
      perStep &&
      `As an intuition only: over about ${Math.round(perStep.steps)} messages and calls a trial, this pass rate is what an agent would get by being right ${percent(perStep.accuracy, perStep.accuracy > 0.999 ? 3 : 1)} of the time at each.`,
  };
}

function basisSentence({ pooled }: ReliabilityFigures, byLabels: boolean): string | null {
  if (!byLabels) return pooled.rate ? null : "No trial has a verdict, so there is nothing to estimate.";
  return pooled.rate
    ? `Over the ${plural(pooled.tasksUsed, "task")} in which every trial has a final pass or fail. Unless those were drawn at random, they do not stand for the run.`
    : "No task has a final pass or fail on every one of its trials yet.";
}

function gapSentence(k: number, measured: number, independent: number): string {
  const start = `If every task were equally hard, pass^${k} would be (pass^1)^${k}, which is ${rate(independent)}.`;
  if (measured - independent > NOTABLE_GAP)
    return `${start} It is higher, so failures gather in particular tasks: read those, since trying again will not fix them.`;
  return `${start} It is no higher to speak of, so failures are spread over the tasks like chance.`;
}
