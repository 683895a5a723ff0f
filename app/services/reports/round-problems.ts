// The top problems of a round, each with an example, its counts and where to see its trials.
import { and, eq, lte, ne, type SQL } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { reviewPath } from "~/domain/addresses";
import { groupBy } from "~/domain/group-by";
import { idsOf } from "~/domain/ids";
import { type Cause, topProblems } from "~/domain/rounds/problems";
import { trialsPath } from "~/domain/runs/trial-filter";
import { trialFacts } from "~db/schema/facts";
import { trials } from "~db/schema/trials";
import { cachedSummary } from "../freshness";
import { type FixMark, fixMarks } from "../modes/fixes";
import type { Case } from "../rounds/cases";
import { patternReport, patternsVisible, rowsOfTrials, trialPatterns } from "../runs/pattern-report";
import { cellsOf, countCells, type RunPatterns, runPatterns } from "../runs/patterns";
import { pastVerdict } from "../runs/tallies";
import type { Scope } from "../scope";
import type { Mode } from "../trials/modes";
import { loadSight } from "../visibility/sight";
import type { RunAsRead } from "./round-rates";

export interface Problem {
  title: string;
  titledBy: "mode" | "pattern" | "note";
  definition: string;
  /** The mode had been marked as fixed before this run was imported. */
  wasFixed: Pick<FixMark, "at" | "link"> | null;
  /** How many of the round's failures show it. */
  failures: number;
  /** What the records show of it in the whole run. */
  pattern: { id: string; text: string; trials: number; graderPassed: number } | null;
  /** Without `did`, the trial's own case tells it. */
  example: { trialId: number; note: string; said?: string; did?: string } | null;
  /** Where its trials are listed, under the project's address. */
  path: string;
}

export interface RoundProblems {
  problems: Problem[];
  /** The run's transcripts are still being read, so the problems lack its patterns. */
  patternsPending: boolean;
  /** Left out of the patterns' counts, because the viewer owes a label on them. */
  patternsOmit: number;
}

type RunPattern = NonNullable<Problem["pattern"]> & {
  runId: number;
  members: string[];
  example: Problem["example"];
};

export async function roundProblems(
  scope: Scope,
  runs: RunAsRead[],
  cases: Case[],
  modes: Mode[],
): Promise<RoundProblems> {
  const failed = cases.filter(({ final }) => final === "fail");
  const found: RunPattern[] = [];
  const patternsOf = new Map<number, string[]>();
  let [patternsPending, patternsOmit] = [false, 0];
  for (const read of runs) {
    const all = await runPatterns(scope.store, read.run);
    if (!all) {
      patternsPending = true;
      continue;
    }
    const { patterns, omitted } = await patternsAsRead(scope, read, all);
    found.push(...patterns);
    patternsOmit += omitted;
    for (const [id, rows] of await rowsOfTrials(scope, read.run, idsOf(failed))) patternsOf.set(id, rows);
  }
  // A pattern has one id in every run. Its example and link are from the run that has most of it.
  const patterns = [
    ...groupBy(
      found.toSorted((a, b) => b.trials - a.trials),
      ({ id }) => id,
    ).values(),
  ].flatMap((same) =>
    same.slice(0, 1).map((most) => ({
      ...most,
      trials: sumBy(same, (each) => each.trials),
      graderPassed: sumBy(same, (each) => each.graderPassed),
    })),
  );
  const failures = failed.map(({ id, labels, resolution, modes: tagged }) => ({
    id,
    note: labels.find(({ verdict, note }) => verdict === "fail" && note)?.note ?? resolution?.note ?? "",
    modes: tagged,
    patterns: patternsOf.get(id) ?? [],
  }));
  const problems: Problem[] = [];
  for (const cause of topProblems(failures, modes, patterns))
    problems.push(await problemOf(scope, runs, cause));
  return { problems, patternsPending, patternsOmit };
}

/** Counted over the trials and verdicts that the run had when the round finished. */
async function patternsAsRead(
  scope: Scope,
  { run, judge }: RunAsRead,
  { rows, inputs }: RunPatterns,
): Promise<{ patterns: RunPattern[]; omitted: number }> {
  const { patterns: today, omitted } = await patternReport(scope, run);
  const counted = and(
    patternsVisible(scope, await loadSight(scope)),
    lte(trials.id, judge.turn),
    ne(trialFacts.patterns, ""),
  );
  const countsOf = async (only?: SQL): Promise<RunPatterns["counts"]> =>
    countCells(await cellsOf(scope.store.db, run.id, and(counted, only)), rows);
  const both = async (): Promise<Record<"all" | "passed", RunPatterns["counts"]>> => ({
    all: await countsOf(),
    passed: await countsOf(eq(pastVerdict(judge), "pass")),
  });
  // Counts that leave out a viewer's trials are theirs alone.
  const { all, passed } = await (omitted > 0
    ? both()
    : cachedSummary(scope.store, run, { part: "patterns as read", inputs: [inputs, judge] }, both));
  const patterns = rows.flatMap(({ id, text, members }) => {
    const { example } = today.find((pattern) => pattern.id === id) ?? {};
    if (!all[id]) return [];
    return {
      id,
      text,
      trials: all[id].trials,
      graderPassed: passed[id]?.trials ?? 0,
      runId: run.id,
      members,
      example: example ? { trialId: example.trialId, note: "", said: example.said, did: example.did } : null,
    };
  });
  return { patterns, omitted };
}

async function problemOf(
  scope: Scope,
  runs: RunAsRead[],
  { mode, pattern, failures }: Cause<Mode, RunPattern>,
): Promise<Problem> {
  const [first] = failures;
  // A trial that people failed is a better example than one that nobody has read.
  const own = first && (await trialPatterns(scope, [first.id])).get(first.id);
  const shown = own?.find(({ id }) => pattern?.members.includes(id))?.example;
  const marks = mode ? await fixMarks(scope.store.db, [mode.id]) : [];
  const mark = marks.find(({ id }) => runs.every(({ run }) => id < run.id));
  return {
    title: mode?.name ?? pattern?.text ?? first?.note ?? "",
    titledBy: mode ? "mode" : pattern ? "pattern" : "note",
    definition: mode?.definition ?? "",
    wasFixed: mark?.fixed ? { at: mark.at, link: mark.link } : null,
    failures: failures.length,
    pattern: pattern && {
      id: pattern.id,
      text: pattern.text,
      trials: pattern.trials,
      graderPassed: pattern.graderPassed,
    },
    example: first ? { trialId: first.id, note: first.note, ...shown } : (pattern?.example ?? null),
    path: pattern
      ? trialsPath({ run: String(pattern.runId), pattern: pattern.id })
      : mode?.active
        ? `/modes/${mode.id}`
        : reviewPath(first?.id ?? null, { queue: idsOf(failures.slice(0, 50)) }),
  };
}
