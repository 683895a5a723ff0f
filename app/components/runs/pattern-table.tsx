import { clsx } from "clsx";
import type { ReactNode } from "react";
import { reviewPath } from "~/domain/addresses";
import { count, plural } from "~/domain/format";
import {
  changeWords,
  NO_FINDING,
  type PatternChange,
  type PatternKind,
  plainDid,
} from "~/domain/patterns/pattern";
import { PATTERN_READ } from "~/domain/rounds/design";
import { trialsPath } from "~/domain/runs/trial-filter";
import { clip } from "~/domain/text";
import type { PatternReport, ReportedPattern } from "~/services/runs/pattern-report";
import { CountBar } from "../charts/bar";
import { useVisitor } from "../layout/visitor";
import { StartReading } from "../rounds/start-reading";
import { DataTable } from "../ui/data-table";
import { PageLink } from "../ui/page-link";
import { Empty } from "../ui/panel";
import { useRefreshWhile } from "../ui/use-refresh";

export interface PatternTableProps {
  /** It holds only the rows to show. */
  report: PatternReport;
  /** A grader has scored the run. */
  graded: boolean;
}

const ARROWS = { new: "▲", grown: "▲", same: "", shrunk: "▼", gone: "▼" };

export function PatternTable({ report, graded }: PatternTableProps): ReactNode {
  const { runId, patterns, pending, purged, omitted } = report;
  useRefreshWhile(pending);
  const canRead = useVisitor().may("reviewer") && !purged;
  const compared = patterns.some(({ change }) => change !== null);
  const repeated = patterns.some(({ trials, tasks }) => trials > tasks);
  const most = Math.max(...patterns.map(({ trials }) => trials));
  if (pending) return <Empty>The transcripts are still being read. This page updates by itself.</Empty>;
  if (patterns.length === 0)
    return (
      <Empty>
        {purged
          ? "No pattern is on record for this run."
          : `The records show nothing amiss${omitted > 0 ? " in the trials that you may see" : ""}. That is no proof: read some trials.`}
      </Empty>
    );
  return (
    <DataTable
      label="Patterns"
      head={[
        "Pattern",
        "Trials",
        repeated && ["Tasks", "text-right"],
        compared && ["Change", "text-right"],
        graded && ["Grader passed", "text-right whitespace-nowrap"],
      ]}
      actions={canRead && "Read"}
    >
      {patterns.map((pattern) => {
        const { id, trials, tasks, change, graderPassed } = pattern;
        const listed = { run: String(runId), pattern: id };
        return (
          <tr key={id}>
            <td className="w-full sm:max-w-0">
              <PageLink
                className={clsx("hover:underline", id === NO_FINDING.id ? "text-muted" : "font-semibold")}
                dir="auto"
                to={trialsPath(listed)}
              >
                {pattern.text}
              </PageLink>
              <ExampleLine pattern={pattern} />
            </td>
            <td>
              <CountBar value={trials} of={most}>
                {count(trials)}
              </CountBar>
            </td>
            {repeated && <td className="text-right">{count(tasks)}</td>}
            {compared && (
              <td className="text-right whitespace-nowrap">{change && <Change change={change} />}</td>
            )}
            {graded && (
              <td className="text-right">
                {graderPassed > 0 ? (
                  <PageLink
                    className="text-warn underline"
                    title="The grader's likely misses"
                    to={trialsPath({ ...listed, verdict: "pass" })}
                  >
                    {count(graderPassed)}
                  </PageLink>
                ) : (
                  <span className="text-muted">{id === NO_FINDING.id ? "–" : 0}</span>
                )}
              </td>
            )}
            {canRead && (
              <td>
                <ReadPattern runId={runId} pattern={pattern} small />
              </td>
            )}
          </tr>
        );
      })}
    </DataTable>
  );
}

export function omittedSentence(omitted: number): string {
  return `${plural(omitted, "trial is", "trials are")} left out until you have given the labels that you owe.`;
}

const NUMBERS = ["one", "two", "three", "four", "five"];

/** Each trial of the round is of another task. */
export function ReadPattern({
  runId,
  pattern: { id, tasks },
  small,
}: {
  runId: number;
  pattern: Pick<ReportedPattern, "id" | "tasks">;
  small?: boolean;
}): ReactNode {
  return (
    <StartReading runId={runId} pattern={id} quiet={small} small={small}>
      Read {NUMBERS[Math.min(tasks, PATTERN_READ) - 1]}
    </StartReading>
  );
}

/** Its title tells all that the record shows of these, so the agent's words are the example. */
const TOLD_BY_TITLE: PatternKind[] = [
  "stance",
  "refused-write",
  "failed-call",
  "nothing-changed",
  "tests-never-run",
];

function ExampleLine({ pattern: { example, kind } }: { pattern: ReportedPattern }): ReactNode {
  if (!example) return null;
  const said = example.said && `“${clip(example.said, 110)}”`;
  const addsNothing = TOLD_BY_TITLE.includes(kind) || !/[\d`]/.test(example.did);
  const parts = said && addsNothing ? [`Said ${said}`] : [kind === "false-claim" && said, plainDid(example)];
  return (
    <PageLink
      className="line-clamp-2 text-[13px] wrap-anywhere text-muted hover:underline"
      dir="auto"
      title="Open this example"
      to={reviewPath(example.trialId)}
    >
      {parts.filter(Boolean).join(" · ")}
    </PageLink>
  );
}

function Change({ change }: { change: PatternChange }): ReactNode {
  const { direction, before, after } = change;
  const arrow = ARROWS[direction];
  return (
    <span
      className={arrow === "▲" ? "text-fail" : arrow === "▼" ? "text-pass" : "text-muted"}
      title={`On the shared tasks: ${plural(before, "trial")} before, ${count(after)} now`}
    >
      <span aria-hidden>{arrow}</span> {changeWords(change)}
    </span>
  );
}
