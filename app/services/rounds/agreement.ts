// How far reviewers agree, from their blind labels: as a whole, for each pair, and by group.
import { mapValues, sumBy } from "es-toolkit";
import type { Estimate } from "~/domain/estimate";
import { day } from "~/domain/format";
import { groupBy } from "~/domain/group-by";
import type { Cause } from "~/domain/label";
import { agreementWords, type AgreementWords, partlyImportedSentence } from "~/domain/rounds/agreement-words";
import { labelAgreement, type LabelAgreement, type LabelPair } from "~/stats/agreement";
import { alpha } from "~/stats/alpha";
import { proportion } from "~/stats/wilson";
import { listReviewers } from "../projects/people";
import type { Person, Scope } from "../scope";
import { requireRun } from "../trials/runs";
import { countNotBlind, dividedTrials, labelPatterns, partlyImported, type Pattern } from "./blind-labels";
import { type Case, casesOf } from "./cases";
import { projectRounds, requireRound, type Within } from "./find-round";
import { openDisputes, resolutionCauses } from "./resolve";

export type Group = Summary & { name: string; roundId?: number };

type Figures = Omit<LabelAgreement, "reasons">;
/** With several pairs there is no one table: these are null, and each pair has its own. */
type OnePair = { [Field in keyof Figures]: Figures[Field] | null };

export interface AgreementReport extends OnePair, AgreementWords {
  /** In the table's order, for two. */
  reviewers: string[];
  alpha: Estimate | null;
  units: number;
  reasons: LabelAgreement["reasons"] & { alpha?: string; table?: string };
  summary: Summary;
  pairs: PairAgreement[];
  notBlind: number;
  simulated: boolean;
  byRound: Group[];
  byFamily: Group[];
  byRubricVersion: Group[];
  byWeek: Group[];
  /** Tasks with trials whose blind labels differ, most first. */
  tasks: { taskId: number; task: string; title: string; trialIds: number[] }[];
  unresolved: number;
  causes: { cause: Cause; count: number }[];
}

const SEVERAL_PAIRS = "More than two people share trials: see alpha, and each pair.";

/** `known` are the cases of the round, for a caller that has them already. */
export async function agreementReport(
  scope: Scope,
  within: Within,
  known?: Case[],
): Promise<AgreementReport> {
  const round = known || within.roundId === undefined ? undefined : await requireRound(scope, within.roundId);
  const cases = round ? (await casesOf(scope, round)).cases : known;
  const patterns = await labelPatterns(scope, within);
  const people = await listReviewers(scope);
  const pairs = pairsOf(patterns, people);
  const summary = summaryOf(patterns);
  const notBlind = await countNotBlind(scope, within);
  const together = alphaOf(patterns);
  const { reasons, ...pair } = onePair(pairs);
  const compared = new Set(pairs.flatMap(({ a, b }) => [a, b]));
  const { trialIds, compared: inAll } = await partlyImported(scope, within);
  const skewed = trialIds.length > 0 && (cases?.some(({ id }) => trialIds.includes(id)) ?? true);
  const leftOut = skewed ? partlyImportedSentence(trialIds.length, inAll) : undefined;
  const allReasons = { ...reasons, ...together.reasons };
  return {
    ...agreementWords(summary, pairs, notBlind, leftOut),
    reviewers: people.map(({ name }) => name).filter((name) => compared.has(name)),
    ...pair,
    ...together,
    reasons: leftOut && pairs.length === 0 ? mapValues(allReasons, () => leftOut) : allReasons,
    summary,
    pairs,
    notBlind,
    simulated: patterns.some(({ simulated }) => simulated),
    byRound: within.roundId === undefined ? await agreementByRound(scope, within.runId) : [],
    byFamily: groupsOf(patterns, ({ family }) => family ?? "No family").sort((a, b) =>
      a.name.localeCompare(b.name),
    ),
    byRubricVersion: groupsOf(
      patterns.toSorted((a, b) => (a.rubricVersion ?? -1) - (b.rubricVersion ?? -1)),
      ({ rubricVersion: version }) =>
        version === null ? "Different versions" : version === 0 ? "No rubric" : `Version ${version}`,
    ),
    byWeek: groupsOf(
      patterns.toSorted((a, b) => a.week - b.week),
      ({ week }) => `Week of ${day(week, "utc")}`,
    ),
    tasks: [...groupBy(await dividedTrials(scope, within), ({ taskId }) => taskId)]
      .map(([taskId, trials]) => ({
        taskId,
        task: trials[0]?.task ?? "",
        title: trials[0]?.title ?? "",
        trialIds: trials.map(({ trialId }) => trialId),
      }))
      .sort((a, b) => b.trialIds.length - a.trialIds.length),
    ...(await disagreements(scope, within, cases)),
  };
}

/** A round's are as that round left them. */
async function disagreements(
  scope: Scope,
  within: Within,
  all?: Case[],
): Promise<Pick<AgreementReport, "unresolved" | "causes">> {
  const { runId } = within;
  if (!all)
    return {
      unresolved: (await openDisputes(scope, within)).length,
      causes: await resolutionCauses(scope, within),
    };
  const run = runId === undefined ? undefined : await requireRun(scope, runId);
  const cases = all.filter((each) => !run || each.run === run.name);
  const causes = groupBy(cases.flatMap(({ resolution }) => resolution?.cause ?? []).sort(), (cause) => cause);
  return {
    unresolved: cases.filter(({ state }) => state === "disputed").length,
    causes: [...causes]
      .map(([cause, same]) => ({ cause, count: same.length }))
      .sort((a, b) => b.count - a.count),
  };
}

/** The rounds in which two people labelled a trial blind, oldest first. */
export async function agreementByRound(scope: Scope, runId?: number): Promise<Group[]> {
  const groups: Group[] = [];
  for (const { id: roundId, name } of (await projectRounds(scope)).reverse()) {
    const patterns = await labelPatterns(scope, { roundId, runId });
    if (patterns.length > 0) groups.push({ name, roundId, ...summaryOf(patterns) });
  }
  return groups;
}

function groupsOf(patterns: Pattern[], nameOf: (pattern: Pattern) => string): Group[] {
  return [...groupBy(patterns, nameOf)].map(([name, group]) => ({ name, ...summaryOf(group) }));
}

function onePair(pairs: PairAgreement[]): OnePair & Pick<AgreementReport, "reasons"> {
  const nobody = labelAgreement([]);
  if (pairs.length <= 1) return pairs[0] ?? nobody;
  const forEachFigure = <Value>(value: Value): Record<keyof OnePair, Value> =>
    Object.fromEntries(
      Object.keys(nobody).flatMap((field) => (field === "reasons" ? [] : [[field, value]])),
    ) as Record<keyof OnePair, Value>;
  return { ...forEachFigure(null), reasons: forEachFigure(SEVERAL_PAIRS) };
}

export interface HumanAgreement {
  /** Trials with a blind pass or fail from two people or more. */
  trials: number;
  /** The share of them on which all gave the same. */
  percent: Estimate | null;
  /** Only where one pair labelled them all. */
  kappa: Estimate | null;
  alpha: Estimate | null;
}

/** On one run, or the whole project. No grader can be shown to agree with people much more than they do. */
export async function humanAgreement(scope: Scope, runId?: number): Promise<HumanAgreement> {
  const patterns = await labelPatterns(scope, { runId });
  const { n, percent, statistic, beyondChance } = summaryOf(patterns);
  return {
    trials: n,
    percent,
    kappa: statistic === "kappa" ? beyondChance : null,
    alpha: alphaOf(patterns).alpha,
  };
}

/** `a` and `b` name the reviewers of the table. */
export type PairAgreement = LabelAgreement & { a: string; b: string };

/** Agreement in brief: kappa where one pair labelled everything, otherwise alpha. */
export interface Summary {
  /** Trials with a pass or fail from at least two people. */
  n: number;
  /** The share of those on which all agree. */
  percent: Estimate | null;
  statistic: "kappa" | "alpha";
  beyondChance: Estimate | null;
  reason?: string;
}

/** Every pair that shares a trial, in the order of `people`. */
function pairsOf(patterns: Pattern[], people: Person[]): PairAgreement[] {
  const places = new Map(people.map(({ id, name }, place) => [id, { name, place }]));
  const shared = patterns.flatMap(({ labels, count }) => {
    const given = [...labels]
      .map(([id, label]) => ({ name: "", place: id, ...places.get(id), label }))
      .sort((a, b) => a.place - b.place);
    return given.flatMap((first, index) =>
      given.slice(index + 1).map((second) => ({ first, second, count })),
    );
  });
  shared.sort((x, y) => x.first.place - y.first.place || x.second.place - y.second.place);
  return [...groupBy(shared, ({ first, second }) => `${first.place} ${second.place}`).values()].map(
    (same) => ({
      a: same[0]?.first.name ?? "",
      b: same[0]?.second.name ?? "",
      ...labelAgreement(
        same.map(({ first, second, count }): LabelPair => ({ a: first.label, b: second.label, count })),
      ),
    }),
  );
}

function alphaOf(patterns: Pattern[]): ReturnType<typeof alpha> {
  return alpha(patterns.flatMap(({ labels, count }) => Array<string[]>(count).fill([...labels.values()])));
}

export function summaryOf(patterns: Pattern[]): Summary {
  const [pair = labelAgreement([]), ...otherPairs] = pairsOf(patterns, []);
  if (otherPairs.length === 0)
    return {
      n: pair.n,
      percent: pair.percent,
      statistic: "kappa",
      beyondChance: pair.kappa,
      reason: pair.reasons.kappa,
    };
  const together = alphaOf(patterns);
  const unanimous = patterns.filter(({ labels }) => {
    const decided = [...labels.values()].filter((label) => label !== "unsure");
    return decided.length > 1 && new Set(decided).size === 1;
  });
  return {
    n: together.units,
    percent: proportion(
      sumBy(unanimous, ({ count }) => count),
      together.units,
    ),
    statistic: "alpha",
    beyondChance: together.alpha,
    reason: together.reasons.alpha,
  };
}
