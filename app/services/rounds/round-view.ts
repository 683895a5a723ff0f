// A round's results, for its page and its report.
import { and, eq, lte } from "drizzle-orm";
import { answerOf } from "~/domain/final-label";
import type { Answer, LabelValue } from "~/domain/label";
import { pageOf } from "~/domain/paging";
import type { Preset } from "~/domain/rounds/design";
import {
  designSentences,
  failuresSentence,
  findingsSentence,
  isDecided,
  NO_RATE,
  type RoundTally,
  tallyOf,
} from "~/domain/rounds/round-words";
import { finalChanges } from "~db/schema/labels";
import { passRateOf, type SampledRate } from "../sampling/estimates";
import { runSample } from "../sampling/run-sample";
import type { Sample } from "../sampling/sample";
import { OPERATOR, type Scope } from "../scope";
import { listRuns, type Run } from "../trials/runs";
import { exposedIn, recordShown } from "../visibility/shown";
import { agreementReport, type AgreementReport } from "./agreement";
import { type Case, casesOf, type RoundCases } from "./cases";
import {
  requireRound,
  type ReviewerProgress,
  type Round,
  roundProgress,
  type RoundProgress,
} from "./find-round";
import { openDisputes } from "./resolve";
import { type RoundSummary, summariesOf } from "./round-summary";

const CASES_PER_PAGE = 50;

export interface Flips {
  /** Labels given by someone who had labelled the trial before. */
  relabelled: number;
  flipped: {
    trialId: number;
    task: string;
    trial: number;
    reviewer: string;
    before: LabelValue;
    after: LabelValue;
    note: string;
  }[];
}

export interface RoundResults extends RoundCases {
  design: string;
  findings: string;
  rate: SampledRate | null;
  /** Why a round that drew at random has none. */
  noRateBecause: string | null;
  agreement: AgreementReport;
  flips: Flips;
}

interface PageResults extends RoundResults {
  page: number;
  pages: number;
  toResolve: number;
  tally: RoundTally;
  /** What went wrong, over every page of the cases. */
  failures: string;
  /** Null while some of its trials are left out, since how they were drawn hints at their verdicts. */
  sample: Preset | null;
}

export interface RoundView extends RoundProgress {
  /** `exposed`: trials still to label whose verdicts they have seen. */
  reviewers: (ReviewerProgress & { exposed: number })[];
  canExtend: boolean;
  /** Newest first. Null while the viewer owes a label on one of its trials. */
  summaries: RoundSummary[] | null;
  /** Null while the viewer owes a label in the round. It holds one page of the cases. */
  results: PageResults | null;
}

export async function roundView(scope: Scope, roundId: number, wantedPage = 1): Promise<RoundView> {
  const round = await requireRound(scope, roundId);
  const progress = await progressOf(scope, round);
  const exposed = await exposedIn(scope.store.db, round.id);
  const outline = {
    ...progress,
    reviewers: progress.reviewers.map((reviewer) => ({
      ...reviewer,
      exposed: exposed.get(reviewer.id) ?? 0,
    })),
    canExtend: round.design.sample !== "picked",
    summaries: await summariesOf(scope, round.id),
  };
  if (progress.owed > 0) return { ...outline, results: null };
  const results = await resultsOf(scope, round);
  const { items, page, pages } = pageOf(results.cases, wantedPage, CASES_PER_PAGE);
  const onPage = ({ trialId }: { trialId: number }): boolean => items.some(({ id }) => id === trialId);
  const revised = new Map(results.revisions.map((revision) => [revision.trialId, revision]));
  const shown = {
    ...results,
    // People still have to decide the others, and their decision will be used to judge the grader.
    cases: items.map((each) => (isDecided(each, revised.get(each.id)) ? each : { ...each, verdict: null })),
    revisions: results.revisions.filter(onPage),
  };
  await recordOthersShown(scope, shown);
  const toResolve = (await openDisputes(scope, { roundId })).length;
  return {
    ...outline,
    results: {
      ...shown,
      page,
      pages,
      toResolve,
      tally: tallyOf(results.cases, results.leftOut),
      failures: failuresSentence(results.cases),
      sample: results.leftOut > 0 ? null : round.design.sample,
    },
  };
}

export async function progressOf(scope: Scope, round: Round): Promise<RoundProgress> {
  const [progress] = await roundProgress(scope, round.id);
  if (!progress) throw new Error(`Round ${round.id} has no progress`);
  return progress;
}

export async function resultsOf(scope: Scope, round: Round): Promise<RoundResults> {
  const found = await casesOf(scope, round);
  const { cases, leftOut } = found;
  const runs = (await listRuns(scope)).filter(({ id }) => round.design.runIds.includes(id));
  // A rate over whole runs stays whole.
  const all = leftOut > 0 ? (await casesOf({ ...scope, viewer: OPERATOR }, round)).cases : cases;
  const isDrawn = round.design.sample !== "picked" && round.design.sample !== "failures";
  const rate = isDrawn ? await rateOf(scope, round, runs, all) : null;
  return {
    ...found,
    // How a trial was drawn hints at its verdict.
    design:
      leftOut > 0
        ? ""
        : designSentences(
            round,
            runs.map(({ name }) => name),
          ),
    findings: findingsSentence(tallyOf(cases, leftOut)),
    rate,
    noRateBecause: isDrawn && !rate && cases.some(({ final }) => final) ? NO_RATE : null,
    agreement: await agreementReport(scope, { roundId: round.id }, cases),
    flips: flipsOf(cases),
  };
}

/** Being shown another person's label or note on a trial counts as having seen its answers. */
export async function recordOthersShown(scope: Scope, { cases, flips }: RoundResults): Promise<void> {
  const { viewer } = scope;
  if (viewer === OPERATOR) return;
  const byAnother = ({ reviewer }: { reviewer: string }): boolean => reviewer !== viewer.name;
  const shown = cases.filter(({ labels, resolution, earlier }) =>
    [...labels, ...(earlier?.labels ?? []), resolution ?? [], earlier?.resolution ?? []]
      .flat()
      .some(byAnother),
  );
  await recordShown(scope, [
    ...shown.map(({ id }) => id),
    ...flips.flipped.filter(byAnother).map(({ trialId }) => trialId),
  ]);
}

/** The pass rate of the runs that it drew from, by all that was known of them when it finished. */
async function rateOf(
  { store: { db } }: Scope,
  round: Round,
  runs: Run[],
  cases: Case[],
): Promise<SampledRate | null> {
  const { design, finishedTurn } = round;
  const turn = design.endedTurn ?? finishedTurn;
  const samples: Sample[] = [];
  for (const run of runs) {
    if (turn === null) {
      samples.push(await runSample(db, run));
      continue;
    }
    const changes = await db
      .select({ trialId: finalChanges.trialId, answer: finalChanges.answer })
      .from(finalChanges)
      .where(and(eq(finalChanges.runId, run.id), lte(finalChanges.turn, turn)))
      .orderBy(finalChanges.turn);
    const answers = new Map<number, Answer>();
    for (const { trialId, answer } of changes) {
      if (answer) answers.set(trialId, answer);
      else answers.delete(trialId);
    }
    for (const { id, state, final } of cases.filter((each) => each.run === run.name)) {
      const own = answerOf({ state, verdict: final });
      if (own) answers.set(id, own);
      else if (design.endedTurn) answers.delete(id);
    }
    samples.push(await runSample(db, run, { answers, turn }));
  }
  return passRateOf(samples);
}

function flipsOf(cases: Case[]): Flips {
  const relabels = cases.flatMap(({ id: trialId, task, trial, labels, earlier }) =>
    labels.flatMap(({ reviewer, verdict: after, note }) => {
      const before = earlier?.labels.find((label) => label.reviewer === reviewer)?.verdict;
      return before ? { trialId, reviewer, before, after, note, task, trial } : [];
    }),
  );
  return { relabelled: relabels.length, flipped: relabels.filter(({ before, after }) => before !== after) };
}
