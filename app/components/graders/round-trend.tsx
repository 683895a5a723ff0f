import type { ReactNode } from "react";
import type { RoundPoint } from "~/services/graders/trend";
import { LineChart } from "../charts/line-chart";
import { DataTable } from "../ui/data-table";
import { FoldedPanel } from "../ui/details";
import { PageLink } from "../ui/page-link";

const SERIES = [
  ["passPrecision", "Its passes upheld"],
  ["failPrecision", "Its fails upheld"],
] as const;

export function RoundTrend({ trend }: { trend: RoundPoint[] }): ReactNode {
  if (trend.length === 0) return null;
  const series = SERIES.map(([rate, name]) => ({
    name,
    points: trend.flatMap(({ [rate]: value, handPicked }, index) =>
      value && !handPicked ? [{ x: index + 1, y: value.estimate, low: value.low, high: value.high }] : [],
    ),
  }));
  return (
    <FoldedPanel flush title="Round by round" hint="how often people agreed with it, in every run">
      {series.some(({ points }) => points.length > 1) && (
        <div className="p-3.5 pb-0">
          <LineChart
            description="How often people upheld the grader in each round"
            series={series}
            xLabel="Round"
          />
        </div>
      )}
      <DataTable head={["Round", "Version", ...SERIES.map(([, name]) => name)]}>
        {trend.map(({ roundId, round, versions, handPicked, confusion: { tp, fp, fn, tn } }, index) => (
          <tr key={roundId}>
            <td className="wrap-anywhere">
              {index + 1}. <PageLink to={`/rounds/${roundId}`}>{round}</PageLink>
              {handPicked && <span className="chip ml-2">hand-picked</span>}
            </td>
            <td>{versions.map((version) => `v${version}`).join(", ")}</td>
            <td>
              {tp} of {tp + fp}
            </td>
            <td>
              {tn} of {tn + fn}
            </td>
          </tr>
        ))}
      </DataTable>
    </FoldedPanel>
  );
}
