// What leads a run's page and Home: its outline, and its commonest patterns against the run before.
import { partition } from "es-toolkit";
import { LEADING_ROWS } from "~/domain/patterns/grouping";
import { NO_FINDING } from "~/domain/patterns/pattern";
import { previousRun } from "../runs/pattern-changes";
import { patternReport, type PatternReport } from "../runs/pattern-report";
import { headingOf, type RunHeading } from "../runs/run-list";
import { runSummary } from "../runs/summary";
import { runWarnings } from "../runs/warnings";
import type { Scope } from "../scope";
import { listRuns, requireRun, type Run } from "../trials/runs";
import { loadSight } from "../visibility/sight";

export interface RunOutline extends RunHeading {
  tasks: number;
  warnings: number;
  hasOthers: boolean;
}

/** What stands over each of a run's tabs. */
export async function runOutline(scope: Scope, runId: number): Promise<RunOutline> {
  const run = await requireRun(scope, runId);
  const owes = (await loadSight(scope)).owesInRun(run.id);
  const summary = await runSummary(scope.store, run);
  const warnings = await runWarnings({ ...summary, scope }, { seesVerdicts: !owes, allTasks: false });
  const hasOthers = (await listRuns(scope)).length > 1;
  return { ...headingOf(run, owes), tasks: summary.outcomes.tasks, warnings: warnings.length, hasOthers };
}

export interface RunOverview {
  /** With the rows to show. The failures with no finding come last. */
  report: PatternReport;
  /** How many rows that leaves out. */
  further: number;
  graded: boolean;
  /** The runs that it can be set against, and the one that it is, or 0. */
  others: { id: number; name: string }[];
  againstId: number;
}

const RUNS_OFFERED = 100;

/** `against` is a run's id, or 0 for none. Without it, the run before is taken. */
export async function runOverview(
  scope: Scope,
  run: Run,
  { against, rows = LEADING_ROWS }: { against?: number; rows?: number } = {},
): Promise<RunOverview> {
  const other =
    against === undefined
      ? await previousRun(scope, run)
      : against > 0
        ? await requireRun(scope, against)
        : undefined;
  const report = await patternReport(scope, run, other);
  const [none, found] = partition(report.patterns, ({ id }) => id === NO_FINDING.id);
  // What has just appeared or grown is news, however rare it still is.
  const news = found
    .slice(rows)
    .filter(({ change }) => change?.direction === "new" || change?.direction === "grown");
  const shown = [...found.slice(0, rows), ...news.slice(0, Math.ceil(rows / 2))];
  const others = (await listRuns(scope)).filter(
    ({ id, archivedAt }, at) =>
      id === other?.id || (id !== run.id && archivedAt === null && at < RUNS_OFFERED),
  );
  return {
    report: { ...report, patterns: [...shown, ...none] },
    further: found.length - shown.length,
    graded: run.mainGraderId !== null,
    others: others.map(({ id, name }) => ({ id, name })),
    againstId: other?.id ?? 0,
  };
}
