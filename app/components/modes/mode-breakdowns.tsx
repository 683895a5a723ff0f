import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import type { Breakdown, ModeCount, ModeReport } from "~/services/reports/mode-report";
import { FoldedPanel } from "../ui/details";
import { PageLink } from "../ui/page-link";

interface Column extends Breakdown {
  name: string;
  /** Narrows a mode's page to this column's trials. */
  filter: Record<string, string>;
}

export function ModeBreakdowns({
  report: { run, runs, families, counts },
}: {
  report: ModeReport;
}): ReactNode {
  if (counts.length === 0) return null;
  const inRun: Record<string, string> = run ? { run: String(run.id) } : {};
  return (
    <>
      {!run && runs.length > 1 && (
        <FoldedPanel title="By run" hint="a new model brings new modes" flush>
          <BreakdownTable
            counts={counts}
            columns={runs.map((one) => ({ ...one, filter: { run: String(one.id) } }))}
          />
          <ul className="flex flex-col gap-1 border-t px-3.5 py-2 text-[13px] text-muted">
            {runs.map(({ id, name, sentence }) => (
              <li key={id}>
                <PageLink to={`/modes?run=${id}`}>{name}</PageLink>: {sentence}
              </li>
            ))}
          </ul>
        </FoldedPanel>
      )}
      {families.some(({ family }) => family !== null) && (
        <FoldedPanel title="By task family" flush>
          <BreakdownTable
            counts={counts}
            columns={families.map((one) => ({
              ...one,
              name: one.family ?? "No family",
              filter: { ...inRun, family: one.family ?? "" },
            }))}
          />
        </FoldedPanel>
      )}
    </>
  );
}

function BreakdownTable({ counts, columns }: { counts: ModeCount[]; columns: Column[] }): ReactNode {
  return (
    <table className="data-table">
      <thead>
        <tr>
          <th>Mode</th>
          {columns.map(({ name, failures }) => (
            <th key={name} className="text-right">
              <bdi className="text-ink">{name}</bdi>
              <span className="block font-normal whitespace-nowrap">{plural(failures, "failure")}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {counts.map(({ id, mode }) => (
          <tr key={id}>
            <td dir="auto" className="min-w-48 wrap-anywhere">
              {mode}
            </td>
            {columns.map(({ name, trialsByMode: { [id]: trials }, filter }) => (
              <td key={name} className="text-right">
                {trials ? (
                  <PageLink
                    className="link p-1.5"
                    aria-label={`${trials}: ${mode}, ${name}`}
                    to={`/modes/${id}?${new URLSearchParams(filter)}`}
                  >
                    {count(trials)}
                  </PageLink>
                ) : (
                  <span className="p-1.5 text-muted">0</span>
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
