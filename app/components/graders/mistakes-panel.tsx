import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { count } from "~/domain/format";
import { CELLS, type CellName, versionName } from "~/domain/grader";
import type { GraderReport } from "~/services/reports/grader-report";
import { Panel } from "../ui/panel";
import { TrialList } from "./trial-list";

interface MistakesPanelProps {
  report: GraderReport;
  /** The one cell of the confusion matrix that is listed. */
  chosen?: CellName;
  page: number;
}

/** The labelled trials, by what the grader and people said of them: at first, those on which they differ. */
export function MistakesPanel({ report, chosen, page }: MistakesPanelProps): ReactNode {
  const [params] = useSearchParams();
  if (report.n === 0) return null;
  const tab = (cell?: CellName): ReactNode => {
    const next = new URLSearchParams([...params].filter(([name]) => name !== "cell" && name !== "page"));
    if (cell) next.set("cell", cell);
    return (
      <Link to={`?${next}`} preventScrollReset aria-current={cell === chosen || undefined} className="tab">
        {cell ? `${CELLS[cell].name} ${count(report.confusion[cell])}` : "All mistakes"}
      </Link>
    );
  };
  return (
    <Panel
      flush
      title="What it said, and what people said"
      aside={
        <nav aria-label="Trials to list" className="flex flex-wrap gap-x-4">
          {tab()} {tab("fp")} {tab("fn")} {tab("tn")} {tab("tp")}
        </nav>
      }
    >
      <TrialList
        list={report.listed}
        page={page}
        runId={report.run.id}
        graders={[versionName(report.grader)]}
      />
    </Panel>
  );
}
