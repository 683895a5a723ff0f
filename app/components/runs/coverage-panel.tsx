import type { ReactNode } from "react";
import { count } from "~/domain/format";
import { coverageTable } from "~/domain/runs/tables";
import { trialsPath } from "~/domain/runs/trial-filter";
import type { RunReport } from "~/services/reports/run-report";
import { FoldedPanel } from "../ui/details";
import { PageLink } from "../ui/page-link";
import { TextTable } from "./text-table";

export function CoveragePanel({ report: { coverage, runId } }: { report: RunReport }): ReactNode {
  const { byFamily, byLength, families } = coverage;
  const familyLink = (text: string, row: number): ReactNode =>
    byFamily[row]?.name === null ? (
      text
    ) : (
      <PageLink dir="auto" to={trialsPath({ run: String(runId), family: text })}>
        {text}
      </PageLink>
    );
  return (
    <FoldedPanel
      title="Coverage"
      hint="if crashes gather in one kind of task, the pass rate does not speak for it"
      flush
    >
      {byFamily.length > 0 ? (
        <TextTable label="Coverage by family" table={coverageTable("Family", byFamily)} first={familyLink} />
      ) : (
        <p className="px-3.5 py-2.5 text-muted">
          No task has a family yet.{" "}
          <PageLink to={`/settings/cards?run=${runId}`}>Name families on the cards</PageLink> to see coverage
          by family.
        </p>
      )}
      {families > byFamily.length && (
        <p className="border-t px-3.5 py-2.5 text-muted">
          These are the {byFamily.length} of {count(families)} families that lost most trials.
        </p>
      )}
      <div className="border-t">
        <TextTable label="Coverage by length" table={coverageTable("Length", byLength)} />
      </div>
    </FoldedPanel>
  );
}
