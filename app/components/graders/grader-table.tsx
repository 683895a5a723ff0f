import type { ReactNode } from "react";
import { useFetcher } from "react-router";
import { count } from "~/domain/format";
import { RATE_NAMES, versionName } from "~/domain/grader";
import type { GraderLine } from "~/services/reports/grader-overview";
import { useVisitor } from "../layout/visitor";
import { DataTable } from "../ui/data-table";
import { EstimateText } from "../ui/figure";
import { ActionError } from "../ui/notice";
import { PageLink } from "../ui/page-link";
import { Empty, Panel } from "../ui/panel";
import { AdviceLead } from "./trust-advice";

export function GraderTable({ runId, graders }: { runId: number; graders: GraderLine[] }): ReactNode {
  const { may } = useVisitor();
  const fetcher = useFetcher();
  const change = (intent: string, grader: number | string, verb: string, of: string): ReactNode => (
    <button
      key={`${intent} ${grader}`}
      type="button"
      className="button whitespace-nowrap"
      disabled={fetcher.state !== "idle"}
      aria-label={`${verb}: ${of}`}
      onClick={() => void fetcher.submit({ intent, run: runId, grader }, { method: "post" })}
    >
      {verb}
    </button>
  );
  return (
    <Panel flush title="Against final labels" aside="Pass rates and sampling use the main grader">
      <ActionError result={fetcher.data} />
      {graders.length === 0 ? (
        <Empty>
          No grader has judged this run. {may("owner") ? "Add verdicts below." : "An owner can add verdicts."}
        </Empty>
      ) : (
        <DataTable
          head={["Grader", "Passed", RATE_NAMES.tnr, RATE_NAMES.tpr, "Advice"]}
          actions={may("owner") && "Change"}
        >
          {graders.map((grader) => (
            <tr key={grader.id}>
              <td className="min-w-36 wrap-anywhere">
                <PageLink className="link font-medium" to={`/graders/${grader.id}?run=${runId}`}>
                  {versionName(grader)}
                </PageLink>
                {grader.main && <span className="chip ml-2">main</span>}
                {grader.onTest && <span className="chip ml-2">on test</span>}
              </td>
              <td className="whitespace-nowrap">
                {grader.scored > 0
                  ? `${count(grader.passes)} of ${count(grader.scored)}`
                  : "No usable verdict"}
              </td>
              {[grader.tnr, grader.tpr].map((rate, column) => (
                <td key={column}>
                  {rate ? (
                    <EstimateText value={rate} />
                  ) : (
                    <span className="text-muted">{grader.scored > 0 ? "Needs labels" : "–"}</span>
                  )}
                </td>
              ))}
              <td>{grader.scored > 0 && <AdviceLead advice={grader.advice} />}</td>
              {may("owner") && (
                <td>
                  <div className="flex flex-wrap justify-end gap-1.5">
                    {grader.otherVersions.map(({ id, version }) =>
                      change("use", id, `Use v${version}`, versionName({ name: grader.name, version })),
                    )}
                    {!grader.main &&
                      grader.scored > 0 &&
                      change("main", grader.id, "Make main", versionName(grader))}
                    {(!grader.main || grader.scored === 0) &&
                      change("remove", grader.name, "Remove", grader.name)}
                  </div>
                </td>
              )}
            </tr>
          ))}
        </DataTable>
      )}
    </Panel>
  );
}
