import { sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import type { Estimate } from "~/domain/estimate";
import { count, decimal, percent, plural, roughly, withInterval } from "~/domain/format";
import type { ModeCount, ModeReport } from "~/services/reports/mode-report";
import { CountBar } from "../charts/bar";
import { ExportButton } from "../trials/export-button";
import { DataTable } from "../ui/data-table";
import { Details } from "../ui/details";
import { EstimateText } from "../ui/figure";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { ParamSelect } from "../ui/param-select";
import { SeverityChip } from "./severity-chip";

/** Failures per mode, the commonest first. */
export function Pareto({ report }: { report: ModeReport }): ReactNode {
  const { counts, failures, run, runs, unweightedBecause } = report;
  if (counts.length === 0 && !run) return null;
  return (
    <Panel
      title="What goes wrong"
      hint={`in the ${plural(failures, "failure")} that people read`}
      flush
      aside={
        <>
          {runs.length > 1 && (
            <ParamSelect
              label="Run"
              name="run"
              value={run?.id ?? ""}
              options={[{ id: "", name: "All runs" }, ...runs]}
            />
          )}
          <ExportButton
            className="button button-small"
            kind="failures"
            filter={run ? { run: String(run.id) } : {}}
          />
        </>
      }
    >
      <DataTable
        head={[
          ["Mode", "w-1/2"],
          "Failures",
          !unweightedBecause && ["Estimate, with unread trials", "text-right"],
        ]}
      >
        {counts.map(({ id, mode, definition, severity, trials, weighted }) => (
          <tr key={id}>
            <td className="wrap-anywhere">
              <PageLink
                className="link font-semibold"
                dir="auto"
                to={`/modes/${id}${run ? `?run=${run.id}` : ""}`}
              >
                {mode}
              </PageLink>{" "}
              <SeverityChip severity={severity} />
              <p dir="auto" className="line-clamp-2 text-[13px] text-muted">
                {definition}
              </p>
            </td>
            <td>
              <CountBar value={trials} of={counts[0]?.trials ?? 1}>
                {count(trials)}
              </CountBar>
            </td>
            {!unweightedBecause && (
              <td className="text-right text-muted">
                {weighted && weighted.trials > 0
                  ? trialsSentence(weighted.intervals.trials)
                  : "not in the sample"}
              </td>
            )}
          </tr>
        ))}
      </DataTable>
      <Details summary="How this is computed, and more figures" className="border-t px-3.5 py-2">
        <Shares report={report} />
      </Details>
    </Panel>
  );
}

/** The running share says how few modes make most of the trouble. */
function Shares({ report: { counts, unweightedBecause } }: { report: ModeReport }): ReactNode {
  const tagsThrough = (end: number): number => sumBy(counts.slice(0, end), ({ trials }) => trials);
  const paired = counts.find(({ agreement }) => agreement)?.agreement?.n;
  return (
    <>
      <p>
        A failure can have several modes. The running share adds up the tags, from the top.{" "}
        {unweightedBecause ??
          "Over a run, each sampled failure stands for the unread trials that it was drawn from, and a disputed one counts as half. Ranges are 95% intervals."}{" "}
        {paired && `Agreement is over the ${plural(paired, "failure")} that two people tagged independently.`}
      </p>
      <DataTable
        className="border"
        head={[
          "Mode",
          "Of failures read",
          "Running share",
          !unweightedBecause && "Of all failures",
          !!paired && "Agreement (kappa)",
        ]}
      >
        {counts.map(({ id, mode, share, weighted, agreement }, index) => (
          <tr key={id}>
            <td dir="auto" className="wrap-anywhere">
              {mode}
            </td>
            <td>{percent(share)}</td>
            <td>{percent(tagsThrough(index + 1) / tagsThrough(counts.length))}</td>
            {!unweightedBecause && <td>{weighted && <EstimateText value={weighted.intervals.share} />}</td>}
            {paired && (
              <td>
                <AgreementCell agreement={agreement} />
              </td>
            )}
          </tr>
        ))}
      </DataTable>
    </>
  );
}

function trialsSentence(trials: Estimate): string {
  return trials.low === trials.high ? roughly(trials.estimate) : `about ${withInterval(trials, roughly)}`;
}

function AgreementCell({ agreement }: Pick<ModeCount, "agreement">): ReactNode {
  if (!agreement) return <span className="text-muted">not measured</span>;
  return (
    <>
      {agreement.kappa && <EstimateText value={agreement.kappa} format={decimal} />}
      <span className="block text-xs text-muted">
        {agreement.both} tagged by both, {agreement.one} by one
      </span>
    </>
  );
}
