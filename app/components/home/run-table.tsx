import type { ReactNode } from "react";
import { count, percent, plural } from "~/domain/format";
import type { Home } from "~/services/home";
import { peoplesBasis, peoplesRate } from "../runs/pass-rates";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { useRefreshWhile } from "../ui/use-refresh";

export function RunTable({ runs, allRuns }: Pick<Home, "runs" | "allRuns">): ReactNode {
  useRefreshWhile(runs.some(({ claimed }) => !claimed));
  const links = (
    <>
      {runs.length > 1 && (
        <PageLink className="link mr-2" to={`/compare?after=${runs[0]?.runId}`}>
          Compare
        </PageLink>
      )}
      <PageLink to="/runs">{allRuns > runs.length ? `All ${count(allRuns)} runs` : "All runs"}</PageLink>
    </>
  );
  return (
    <Panel title="Runs" aside={links} flush>
      <DataTable head={["Run", "The agent says done", "The grader passes", "People would pass"]}>
        {runs.map(({ runId, name, trials, purged, createdAt, claimed, graded, corrected }) => (
          <tr key={runId}>
            <td>
              <PageLink className="link font-medium wrap-anywhere" dir="auto" to={`/runs/${runId}`}>
                {name}
              </PageLink>
              <span className="block text-xs whitespace-nowrap text-muted">
                {plural(trials, "trial")} · <Day at={createdAt} />
                {purged && " · purged"}
              </span>
            </td>
            <Rate
              of={claimed?.rate && percent(claimed.rate.estimate)}
              absent={!claimed ? "Still being read" : claimed.unread > 0 ? "Language not read" : "–"}
              remark={claimed && claimed.unread > 0 && `of ${count(claimed.of)} in a language that is read`}
            />
            <Rate
              of={graded && percent(graded.rate.estimate)}
              absent="No verdicts"
              remark={graded && graded.of < trials && `of ${count(graded.of)} scored`}
            />
            <Rate of={peoplesRate(corrected)} absent="Needs labels" remark={peoplesBasis(corrected)} />
          </tr>
        ))}
      </DataTable>
    </Panel>
  );
}

function Rate({ of, absent, remark }: { of?: string | null; absent: string; remark: ReactNode }): ReactNode {
  if (!of) return <td className="text-muted">{absent}</td>;
  return (
    <td>
      <span className="font-medium">{of}</span> <span className="text-xs text-muted">{remark}</span>
    </td>
  );
}
