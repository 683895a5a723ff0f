// The report of a round. It is made to be shared: it holds a few sentences of each trial, and those are masked.
import { setImmediate } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { cloneDeepWith, sumBy, union, uniqBy } from "es-toolkit";
import { DEFAULT_PORT, projectPath } from "~/domain/addresses";
import { evidenceOf } from "~/domain/evidence/evidence";
import { privateValues, sensitiveValues } from "~/domain/evidence/privacy";
import { groupBy } from "~/domain/group-by";
import { createMask, type Mask } from "~/domain/masking/mask";
import type { Sensitive } from "~/domain/masking/sensitive";
import { Refusal } from "~/domain/refusal";
import type { Preset } from "~/domain/rounds/design";
import {
  exampleOf,
  type SaidAndDid,
  saidAndDid,
  type Telling,
  tellingOf,
} from "~/domain/rounds/said-and-did";
import { oneLine } from "~/domain/text";
import { instructionOf } from "~/domain/trial";
import { modes } from "~db/schema/modes";
import { serverUrl } from "../accounts/server-settings";
import { runRules } from "../evidence/project-rules";
import type { Case } from "../rounds/cases";
import { requireRound, type RoundProgress } from "../rounds/find-round";
import { type RoundSummary, summariesOf } from "../rounds/round-summary";
import { progressOf, recordOthersShown, resultsOf, type RoundResults } from "../rounds/round-view";
import type { Scope } from "../scope";
import { readingTimes } from "../trials/histories";
import { loadTrials } from "../trials/load-trials";
import { requireRun } from "../trials/runs";
import { trialRows } from "../trials/trial-row";
import { type Problem, roundProblems, type RoundProblems } from "./round-problems";
import { roundRates, type RoundRun, runsAsRead } from "./round-rates";

const DONE_LENGTH = 300;
/** The fields that people or files wrote, at any depth. A private value such as "fail" must leave the others be. */
const FREE_TEXT = new Set("name design task done note modes definition text title link run round".split(" "));
const MAY_QUOTE = new Set(["note", "done"]);

export interface RoundReport
  extends RoundResults,
    Omit<RoundProblems, "problems">,
    Pick<RoundProgress, "id" | "name" | "createdAt" | "state"> {
  /** The project's own, where the report's links lead. */
  address: string;
  masked: boolean;
  /** A run with private fields was purged, so their values can no longer be found and masked. */
  notesWithheld: boolean;
  sample: Preset | null;
  summary: RoundSummary | null;
  runs: RoundRun[];
  problems: (Omit<Problem, "example"> & {
    example: ({ trialId: number; note: string } & Omit<SaidAndDid, "record">) | null;
  })[];
  cases: (Case & SaidAndDid)[];
  /** `isNew`: first named on one of this round's trials, during the round. */
  modes: { name: string; definition: string; trials: number; isNew: boolean }[];
  reviewers: { name: string; labelled: number; total: number; timed: number; seconds: number }[];
  seconds: number;
}

export interface RoundReportOptions {
  /** Where readers reach Readback. By default, where the team server was last started, or else this computer. */
  origin?: string;
  /** False leaves keys, email addresses, phone and card numbers in. Private fields are always masked. */
  mask?: boolean;
}

interface Read {
  title: string;
  instruction: string;
  telling: Telling;
}

export async function roundReport(
  scope: Scope,
  nameOrId: string | number,
  { origin, mask: sensitive = true }: RoundReportOptions = {},
): Promise<RoundReport> {
  const { db } = scope.store;
  const round = await requireRound(scope, nameOrId);
  const progress = await progressOf(scope, round);
  if (progress.owed > 0)
    throw new Refusal("Label your trials in this round first: its report shows the answers.", "forbidden");
  const results = await resultsOf(scope, round);
  const { agreement, cases } = results;
  const trialIds = cases.map(({ id }) => id);
  await recordOthersShown(scope, results);

  const timings = await readingTimes(db, round.id);
  const known = await db.select().from(modes).where(eq(modes.projectId, scope.project.id)).orderBy(modes.id);
  const tagged = groupBy(
    cases.flatMap((each) => each.modes),
    (name) => name,
  );
  // Of two that have had one name, the one in use.
  const seen = uniqBy(
    known.toSorted((a, b) => Number(b.active) - Number(a.active)),
    ({ name }) => name,
  ).filter(({ name }) => tagged.has(name));
  const runs = await runsAsRead(scope, round);
  const top = await roundProblems(scope, runs, cases, seen);
  const examples = top.problems.flatMap(({ example }) => example?.trialId ?? []);
  const { read, mask, unmaskable } = await readRecords(scope, union(trialIds, examples), sensitive);
  const tellingFor = (trialId: number): Telling =>
    read.get(trialId)?.telling ?? { said: [], did: [], record: null };
  const [summary] = (await summariesOf(scope, round.id)) ?? [];
  const report = {
    id: round.id,
    name: round.name,
    createdAt: round.createdAt,
    state: progress.state,
    // How a trial was drawn hints at its verdict.
    sample: results.leftOut > 0 ? null : round.design.sample,
    summary: summary?.text && !unmaskable ? summary : null,
    runs: await roundRates(scope, round, runs),
    ...top,
    problems: top.problems.filter(({ titledBy }) => !unmaskable || titledBy !== "note"),
    ...results,
    // A title is a shortened instruction, in which half a private value could not be found.
    cases: cases.map((each) => {
      const { title, instruction = "" } = read.get(each.id) ?? {};
      return each.done === title ? { ...each, done: instruction } : each;
    }),
    agreement: { ...agreement, tasks: agreement.tasks.map((task) => ({ ...task, title: "" })) },
    modes: seen
      .map(({ id, name, definition, firstTrialId }) => ({
        name,
        definition,
        trials: tagged.get(name)?.length ?? 0,
        isNew: id > round.id && trialIds.includes(firstTrialId ?? 0),
      }))
      .sort((a, b) => b.trials - a.trials),
    reviewers: progress.reviewers.map(({ id, name, labelled, total }) => {
      const timed = timings.filter(({ personId }) => personId === id);
      return { name, labelled, total, timed: timed.length, seconds: sumBy(timed, ({ seconds }) => seconds) };
    }),
    seconds: sumBy(timings, ({ seconds }) => seconds),
  };
  const masked: typeof report = cloneDeepWith(report, (value, key) => {
    if (unmaskable && MAY_QUOTE.has(String(key)) && typeof value === "string") return "";
    const isFree = FREE_TEXT.has(String(key));
    // A reviewer may go by their email address, and is named in many fields and sentences.
    if (typeof value === "string") return isFree || value.includes("@") ? mask(value) : value;
    return isFree && Array.isArray(value) && value.every((item) => typeof item === "string")
      ? value.map(mask)
      : undefined;
  });
  const base = origin ?? (await serverUrl(scope.store)) ?? `http://localhost:${DEFAULT_PORT}`;
  return {
    ...masked,
    address: base + projectPath(scope.project.name),
    masked: sensitive,
    notesWithheld: unmaskable,
    problems: masked.problems.map(({ example, ...problem }) => ({
      ...problem,
      example: example && { ...example, ...exampleOf(tellingFor(example.trialId), example, mask) },
    })),
    cases: masked.cases.map((each) => ({
      ...each,
      done: oneLine(each.done, DONE_LENGTH),
      ...saidAndDid(tellingFor(each.id), mask),
    })),
  };
}

/** One mask serves the whole round, because a note on one trial may quote another. */
async function readRecords(
  scope: Scope,
  trialIds: number[],
  sensitive: boolean,
): Promise<{ read: Map<number, Read>; mask: Mask; unmaskable: boolean }> {
  const read = new Map<number, Read>();
  const secrets = new Set<string>();
  const known = new Map<string, Sensitive>();
  let unmaskable = false;
  for (const [runId, ofRun] of groupBy(await trialRows(scope, trialIds), (row) => row.runId)) {
    const run = await requireRun(scope, runId);
    const { rules } = await runRules(scope.store.db, run);
    unmaskable ||= run.purgedAt !== null && !!rules.private?.length;
    for await (const { row, trial } of loadTrials(scope.store.db, ofRun)) {
      const evidence = evidenceOf(trial, rules);
      for (const value of privateValues(trial, rules)) secrets.add(value);
      for (const found of sensitive ? sensitiveValues(trial, evidence) : []) known.set(found.value, found);
      read.set(row.id, {
        instruction: instructionOf(trial),
        title: row.title,
        telling: tellingOf(trial, evidence),
      });
      // Others' labels are served between trials.
      await setImmediate();
    }
  }
  return { read, mask: createMask({ privateValues: secrets, known: known.values(), sensitive }), unmaskable };
}
