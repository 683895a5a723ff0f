import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import type { TrendRun } from "~/services/runs/run-list";
import { CountBar } from "../charts/bar";
import { LineChart } from "../charts/line-chart";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { FoldedPanel } from "../ui/details";
import { EstimateText } from "../ui/figure";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";

export function Trend({ runs }: { runs: TrendRun[] }): ReactNode {
  const current = runs.filter(({ archived }) => !archived);
  const archived = runs.filter((run) => run.archived);
  const points = current.flatMap(({ passHat1: figure }, index) =>
    figure ? { x: index + 1, y: figure.estimate, low: figure.low, high: figure.high } : [],
  );
  return (
    <>
      {current.length > 0 && (
        <Panel title="All runs" hint="newest first" flush>
          <RunTable runs={current} />
        </Panel>
      )}
      {points.length > 1 && (
        <FoldedPanel title="Trend" hint="and how the pass rate is computed">
          <LineChart
            description="The pass rate of each run in the order of import. The table above holds the figures."
            xLabel="Runs, oldest first"
            series={[{ name: "The grader passes, with its 95% interval", points }]}
          />
          <p className="text-muted">
            The rate is the chance that one trial of a typical task passes (pass^1), so every task counts
            equally. To judge a step, compare the two runs: that pairs them task by task.
          </p>
        </FoldedPanel>
      )}
      {archived.length > 0 && (
        <FoldedPanel title="Archived" hint={plural(archived.length, "run")} flush>
          <RunTable runs={archived} />
        </FoldedPanel>
      )}
    </>
  );
}

function RunTable({ runs }: { runs: TrendRun[] }): ReactNode {
  return (
    <DataTable head={["Run", "The grader passes", runs.length > 1 && "Since the run before"]}>
      {runs
        .toReversed()
        .map(({ id, name, trialCount, tasks, purged, createdAt, passHat1, previousId, changed }) => (
          <tr key={id}>
            <td className="wrap-anywhere">
              <PageLink className="link font-semibold" dir="auto" to={`/runs/${id}`}>
                {name}
              </PageLink>
              <p className="text-[13px] text-muted">
                {plural(trialCount, "trial")} of {plural(tasks, "task")} · <Day at={createdAt} />
                {purged && " · purged"}
              </p>
            </td>
            <td>
              {passHat1 ? (
                <CountBar value={passHat1.estimate} of={1}>
                  <EstimateText value={passHat1} />
                </CountBar>
              ) : (
                <span className="text-muted">No verdicts</span>
              )}
            </td>
            {runs.length > 1 && (
              <td>
                {previousId !== null && (
                  <PageLink
                    aria-label={`Compare ${name} with the run before`}
                    to={`/compare?before=${previousId}&after=${id}`}
                  >
                    Compare
                  </PageLink>
                )}
                {changed.length > 0 && (
                  <p className="text-[13px] text-muted">The {changed.join(" and ")} changed</p>
                )}
              </td>
            )}
          </tr>
        ))}
    </DataTable>
  );
}
