// Two runs on the tasks that they share.
import { and, eq } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { percent, plural } from "~/domain/format";
import { Refusal } from "~/domain/refusal";
import { points, someOf } from "~/domain/runs/format";
import type { PassOrFail } from "~/domain/trial";
import { compareRuns, compareRunsByK, type RunDifference, type TaskPair } from "~/stats/compare-runs";
import { proportion } from "~/stats/wilson";
import { trials } from "~db/schema/trials";
import type { Db } from "~db/store/store";
import { cachedSummary, revisionOf } from "../freshness";
import { type ContractTerm, settingTerms, trialTerms } from "../runs/contract";
import { type Ledger, ledgerOf, runOutcomes } from "../runs/outcomes";
import { judgesOf } from "../runs/reliability";
import { type Matching, matchRuns, type SomeTasks } from "../runs/task-pairs";
import type { Scope } from "../scope";
import type { Run } from "../trials/runs";
import { loadSight, type RunSight, runSight } from "../visibility/sight";
import { modeReport } from "./mode-report";

const ON_A_PAGE = { maxK: 10, tasks: 50 };
/** A smaller rise in the share of trials that crash is as likely the harness's bad day. */
const LOST_TOO_MANY = 0.1;

interface Side {
  id: number;
  name: string;
  tasks: number;
  grader: string;
  ledger: Ledger;
}

export interface FlippedTask {
  task: string;
  direction: "better" | "worse";
  /** `trialId` is a trial that shows the change: a pass on the better side, a fail on the worse. */
  before: TaskPair["before"] & { trialId: number | null };
  after: TaskPair["after"] & { trialId: number | null };
}

export interface CompareReport
  extends Pick<Matching, "onlyBefore" | "onlyAfter" | "reworded" | "flippedCount"> {
  before: Side;
  after: Side;
  sight: RunSight;
  sharedTasks: number;
  /** Only the tasks and the grader while a label is owed in either run. */
  contract: ContractTerm[];
  warnings: { kind: "grader-changed" | "tasks-changed" | "trials-lost"; text: string }[];
  reliability: RunDifference[];
  conclusion: "better" | "worse" | "cannot-tell";
  sentence: string;
  /** Empty unless `sight` is open. */
  flipped: FlippedTask[];
  modes: ModeChange;
}

/** `whole` lists every task, where a page would show the first few. */
export async function compareReport(
  scope: Scope,
  before: Run,
  after: Run,
  { whole = false, maxK = ON_A_PAGE.maxK } = {},
): Promise<CompareReport> {
  if (before.id === after.id) throw new Refusal("Choose two different runs to compare.");
  const { store } = scope;
  const sight = runSight(await loadSight(scope), before.id, after.id);
  const match = (most: number): Promise<Matching> => matchRuns(store.db, before.id, after.id, most);
  const { pairs, flipped, sample, ...unmatched } = whole
    ? await match(before.trialCount + after.trialCount)
    : await cachedSummary(store, after, { part: `since ${before.id}`, inputs: revisionOf(before) }, () =>
        match(ON_A_PAGE.tasks),
      );
  const sides = { before: await sideOf(scope, before), after: await sideOf(scope, after) };
  const byK = compareRunsByK(pairs, maxK);
  const first = byK[0] ?? compareRuns(pairs, 1);
  const sharedTasks = sumBy(pairs, ({ count }) => count);
  const sameGrader = before.mainGraderId === after.mainGraderId;
  const sameTasks = sharedTasks === sides.before.tasks && sharedTasks === sides.after.tasks;
  const both = (text: (side: Side) => string): Pick<ContractTerm, "before" | "after"> => ({
    before: text(sides.before),
    after: text(sides.after),
  });

  const shownFlips: FlippedTask[] = [];
  for (const task of sight === "open" ? flipped : [])
    shownFlips.push(await withTrials(store.db, task, before.id, after.id));
  const warnings = [
    {
      kind: "grader-changed",
      text:
        !sameGrader &&
        `The grader changed, from ${sides.before.grader} to ${sides.after.grader}. A difference may be the grader's and not the agent's: grade both runs with one version first.`,
    },
    { kind: "tasks-changed", text: !sameTasks && tasksChanged(sharedTasks, unmatched) },
    { kind: "trials-lost", text: trialsLost(sides.before.ledger, sides.after.ledger) },
  ] as const;
  return {
    ...sides,
    sight,
    sharedTasks,
    ...unmatched,
    contract: [
      { term: "Tasks", same: sameTasks, ...both(({ tasks }) => plural(tasks, "task")) },
      { term: "Grader", same: sameGrader, ...both(({ grader }) => grader) },
      ...(sight === "owes"
        ? []
        : [...(await trialTerms(scope, before, after, sample)), ...settingTerms(before, after)]),
    ],
    warnings: warnings.flatMap(({ kind, text }) => (text ? { kind, text } : [])),
    reliability: byK.length > 0 ? byK : [first],
    ...concluded(first),
    flipped: shownFlips,
    modes: await modeChange(scope, before.id, after.id),
  };
}

async function sideOf({ store }: Scope, run: Run): Promise<Side> {
  const { tasks, groups } = await runOutcomes(store, run);
  const [main] = await judgesOf(store.db, run);
  return { id: run.id, name: run.name, tasks, grader: main.name, ledger: ledgerOf(groups) };
}

export function concluded({
  passHatKDifference: difference,
  tasksUsed,
}: RunDifference): Pick<CompareReport, "conclusion" | "sentence"> {
  if (!difference)
    return {
      conclusion: "cannot-tell",
      sentence: "Cannot tell from this data: no task has a scored trial in both runs.",
    };
  const { estimate, low, high } = difference;
  const figure = `on the ${plural(tasksUsed, "task")} scored in both, the pass rate moved by ${points(estimate)} points (${points(low)} to ${points(high)}).`;
  if (low > 0) return { conclusion: "better", sentence: `Better than before: ${figure}` };
  if (high < 0) return { conclusion: "worse", sentence: `Worse than before: ${figure}` };
  return {
    conclusion: "cannot-tell",
    sentence: `Cannot tell from this data: ${figure} That includes no change at all, and does not show that the runs are alike.`,
  };
}

/** Why the later run should not be released, or null. A gate that compared nothing, or only the survivors, must not open. */
export function regressionIn({ conclusion, sentence, reliability, ...runs }: CompareReport): string | null {
  if (conclusion === "worse" || reliability[0]?.tasksUsed === 0) return sentence;
  const [before, after] = [runs.before, runs.after].map(({ ledger }) =>
    proportion(ledger.error + ledger.missing, ledger.scheduled),
  );
  if (!before || !after || after.low <= before.high || after.estimate - before.estimate < LOST_TOO_MANY)
    return null;
  return `${percent(after.estimate)} of the trials crashed or are missing, against ${percent(before.estimate)} before. The pass rate leaves them out.`;
}

function tasksChanged(
  shared: number,
  { onlyBefore, onlyAfter, reworded }: Pick<Matching, "onlyBefore" | "onlyAfter" | "reworded">,
): string {
  const listed = (what: string, { count, names }: SomeTasks): string =>
    count > 0 ? ` ${what}: ${someOf(names, count)}.` : "";
  return `The task list changed, so only the ${plural(shared, "shared task")} can be compared.${listed("Dropped", onlyBefore)}${listed("New", onlyAfter)}${listed("Given another instruction", reworded)}`;
}

function trialsLost(...ledgers: [Ledger, Ledger]): string | false {
  const [before = 0, after = 0] = ledgers.map(({ error, missing, unscored }) => error + missing + unscored);
  return (
    before + after > 0 &&
    `Trials without a verdict are left out: ${before} before and ${after} after. If they were the hard ones, the difference is off.`
  );
}

async function withTrials(
  db: Db,
  flip: Matching["flipped"][number],
  beforeId: number,
  afterId: number,
): Promise<FlippedTask> {
  const { task, before, after } = flip;
  const better = after.passes * before.fails > before.passes * after.fails;
  const trialWith = async (runId: number, taskId: number, verdict: PassOrFail): Promise<number | null> => {
    const [trial] = await db
      .select({ id: trials.id })
      .from(trials)
      .where(and(eq(trials.runId, runId), eq(trials.taskId, taskId), eq(trials.verdict, verdict)))
      .orderBy(trials.number)
      .limit(1);
    return trial?.id ?? null;
  };
  return {
    task,
    direction: better ? "better" : "worse",
    before: { ...before, trialId: await trialWith(beforeId, flip.beforeTaskId, better ? "fail" : "pass") },
    after: { ...after, trialId: await trialWith(afterId, flip.afterTaskId, better ? "pass" : "fail") },
  };
}

type Sides = Record<"before" | "after", number>;

export interface ModeChange {
  /** Failures that people have read in each run. */
  failures: Sides;
  /** How many of those have each mode, the largest change in share first. */
  counts: (Sides & { id: number; mode: string })[];
}

async function modeChange(scope: Scope, beforeId: number, afterId: number): Promise<ModeChange> {
  const { runs, counts } = await modeReport(scope);
  const [before, after] = [beforeId, afterId].map((runId) => runs.find(({ id }) => id === runId));
  const failures = { before: before?.failures ?? 0, after: after?.failures ?? 0 };
  const shift = (row: Sides): number =>
    Math.abs(row.after / (failures.after || 1) - row.before / (failures.before || 1));
  return {
    failures,
    counts: counts
      .map(({ id, mode }) => ({
        id,
        mode,
        before: before?.trialsByMode[id] ?? 0,
        after: after?.trialsByMode[id] ?? 0,
      }))
      .filter((row) => row.before + row.after > 0)
      .sort((a, b) => shift(b) - shift(a)),
  };
}
