import type { ReactNode } from "react";
import { count } from "~/domain/format";
import type { ModeMisses as Misses } from "~/services/graders/mistakes";
import { CountBar } from "../charts/bar";
import { DataTable } from "../ui/data-table";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";

export function ModeMisses({ modes }: { modes: Misses[] }): ReactNode {
  const missed = modes.filter(({ failures, caught }) => caught < failures);
  if (missed.length === 0) return null;
  const most = Math.max(...missed.map(({ failures, caught }) => failures - caught));
  return (
    <Panel flush title="What it lets through" hint="failures that people found, and it passed">
      <DataTable head={[["Failure mode", "w-1/2"], "Missed"]}>
        {missed.map(({ modeId, mode, failures, caught }) => (
          <tr key={modeId}>
            <td className="wrap-anywhere">
              <PageLink to={`/modes/${modeId}`}>{mode}</PageLink>
            </td>
            <td>
              <CountBar value={failures - caught} of={most}>
                {count(failures - caught)} of {count(failures)}
              </CountBar>
            </td>
          </tr>
        ))}
      </DataTable>
    </Panel>
  );
}
