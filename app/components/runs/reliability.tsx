import type { ReactNode } from "react";
import type { Estimate } from "~/domain/estimate";
import { percent, plural } from "~/domain/format";
import { range, rate } from "~/domain/runs/format";
import { reliabilityTable, suitesTable } from "~/domain/runs/tables";
import type { RunReport } from "~/services/reports/run-report";
import { type ChartPoint, LineChart } from "../charts/line-chart";
import { Answer } from "../ui/answer";
import { FoldedPanel } from "../ui/details";
import { MinorFigures } from "../ui/figure";
import { ButtonLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { ParamSelect } from "../ui/param-select";
import { DownloadLinks } from "./download-links";
import { TextTable } from "./text-table";

/** Whether a task that passes once passes again. */
export function Reliability({ report }: { report: RunReport }): ReactNode {
  const { by, judges, pooled, firstAttempt, curve, sentences, runId, suites } = report;
  const { k = 1, passAtK: any, passHatK: all } = curve.at(-1) ?? {};
  const says =
    k > 1 && any && all
      ? `Tried ${k} times, ${percent(all.estimate)} of tasks pass every time, and ${percent(any.estimate)} at least once.`
      : (sentences.promise ?? sentences.basis);
  const options = judges.map(({ key, name }) => ({ id: key, name }));
  const meaning = (what: string, { scored, bounds }: RunReport["pooled"]): string =>
    `${what}: ${plural(scored, "trial")}${bounds && bounds[0] !== bounds[1] ? `; bounds ${range(bounds)}` : ""}.`;
  return (
    <>
      <Answer says={says} next={<ButtonLink to={`/runs/${runId}/grid`}>See each task</ButtonLink>}>
        {k > 1 && (
          <p>
            Go by the first figure if the agent must get it right every time, and by the second if a failed
            try costs nothing.
          </p>
        )}
        {pooled.rate && sentences.basis && <p>{sentences.basis}</p>}
        <ParamSelect label="As judged by" name="by" value={by.key} options={options} />
      </Answer>
      {curve.length > 1 && (
        <Panel title="With more tries" hint="shaded: the range to expect on other tasks like these">
          <Curves curve={curve} />
        </Panel>
      )}
      {pooled.rate && (
        <FoldedPanel title="All the figures" hint="for each number of tries, with their ranges">
          <div className="-mx-3.5 -mt-3.5">
            <TextTable label="pass@k and pass^k" table={reliabilityTable(report.reliability)} />
          </div>
          <MinorFigures
            figures={[
              {
                name: "First attempt",
                value: firstAttempt.rate,
                format: rate,
                meaning: meaning("Each task’s first trial", firstAttempt),
              },
              {
                name: "Pooled",
                value: pooled.rate,
                format: rate,
                meaning: meaning("Every scored trial", pooled),
              },
            ]}
          />
          <p className="text-muted">
            {[sentences.gap, sentences.repeats, sentences.perStep].filter(Boolean).join(" ")}
          </p>
          <DownloadLinks route={`/data/runs/${runId}/report`} query={{ by: by.key }} />
        </FoldedPanel>
      )}
      {suites.length > 0 && (
        <FoldedPanel title="Suites" hint="quote these apart: they answer different questions" flush>
          <TextTable label="Suites" table={suitesTable(suites)} />
        </FoldedPanel>
      )}
    </>
  );
}

function Curves({ curve }: Pick<RunReport, "curve">): ReactNode {
  const point = (x: number, figure: Estimate | null): ChartPoint[] =>
    figure ? [{ x, y: figure.estimate, low: figure.low, high: figure.high }] : [];
  return (
    <LineChart
      description="pass@k and pass^k for each k, with their 95% intervals. The table holds the figures."
      xLabel={`Tries of each of ${plural(curve[0]?.tasksUsed ?? 0, "task")}`}
      series={[
        { name: "At least one passes", points: curve.flatMap(({ k, passAtK }) => point(k, passAtK)) },
        { name: "All pass", points: curve.flatMap(({ k, passHatK }) => point(k, passHatK)) },
        {
          name: "All pass, if every task were equally hard",
          reference: true,
          points: curve.map(({ k, independent }) => ({ x: k, y: independent })),
        },
      ]}
    />
  );
}
