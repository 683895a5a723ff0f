import type { ReactNode } from "react";
import { count } from "~/domain/format";
import type { ModeMisses as Misses } from "~/services/graders/mistakes";
import { Bar } from "../charts/bar";
import { DataTable } from "../ui/data-table";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";

export function ModeMisses({ modes }: { modes: Misses[] }): ReactNode {
  const missed = modes.filter(({ failures, caught }) => caught < failures);
  if (missed.length === 0) return null;

  return (
    <Panel flush title="What it lets through" hint="failures that people found, and it passed">
      <DataTable head={[["Failure mode", "w-1/2"], "Missed"]}>
        {missed.map(({ modeId, mode, failures, caught }) => (
          <tr key={modeId}>
            <td className="wrap-anywhere">
              <PageLink to={`/modes/${modeId}`}>{mode}</PageLink>
            </td>
            <td>
              <span className="inline-flex items-center gap-3 whitespace-nowrap">
                <span className="flex w-36 max-sm:hidden">
                  <Bar parts={[{ value: failures - caught }]} of={failures} />
                </span>
                {count(failures - caught)} of {count(failures)}
              </span>
            </td>
          </tr>
        ))}
      </DataTable>
    </Panel>
  );
}
