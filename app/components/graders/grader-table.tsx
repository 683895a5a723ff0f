import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import { versionName } from "~/domain/grader";
import type { GraderLine } from "~/services/reports/grader-overview";
import { useVisitor } from "../layout/visitor";
import { SaveFailure, useSave } from "../saving/use-save";
import { DataTable } from "../ui/data-table";
import { EstimateText } from "../ui/figure";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { TrustMark } from "./trust-advice";

export function GraderTable({ runId, graders }: { runId: number; graders: GraderLine[] }): ReactNode {
  const { may } = useVisitor();
  const { save, busy, failure } = useSave();
  const measured = graders.some(({ tnr, tpr }) => tnr ?? tpr);
  const change = (intent: string, grader: number | string, verb: string, of: string): ReactNode => (
    <button
      key={`${intent} ${grader}`}
      type="button"
      className="button button-small"
      disabled={busy}
      aria-label={`${verb}: ${of}`}
      onClick={() => void save({ intent, run: runId, grader })}
    >
      {verb}
    </button>
  );
  return (
    <Panel flush title="Each grader, checked against people">
      <SaveFailure failure={failure} />
      <DataTable
        head={["Grader", "Trusted", measured && "Failures caught", measured && "Passes recognised"]}
        actions={may("owner") && "Change"}
      >
        {graders.map((grader) => (
          <tr key={grader.id}>
            <td className="wrap-anywhere">
              <PageLink className="link font-semibold" to={`/graders/${grader.id}?run=${runId}`}>
                {versionName(grader)}
              </PageLink>
              {grader.main && <span className="chip ml-2">main</span>}
              <p className="text-[13px] text-muted">
                {grader.scored > 0
                  ? `It passed ${count(grader.passes)} of ${plural(grader.scored, "trial")}`
                  : "No usable verdict"}
                {grader.onTest && " · checked on held-back tasks"}
              </p>
            </td>
            <td className="basis-full">{grader.scored > 0 && <TrustMark advice={grader.advice} />}</td>
            {measured &&
              [grader.tnr, grader.tpr].map((rate, column) => (
                <td key={column} className="basis-full">
                  {rate && <EstimateText value={rate} />}
                </td>
              ))}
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
    </Panel>
  );
}
