import type { ReactNode } from "react";
import { count, decimal } from "~/domain/format";
import type { Group } from "~/services/rounds/agreement";
import { LineChart } from "../charts/line-chart";
import { DataTable } from "../ui/data-table";
import { FoldedPanel } from "../ui/details";
import { EstimateText } from "../ui/figure";
import { PageLink } from "../ui/page-link";

/** Agreement in each round, family, rubric version or week, once there are two to compare. */
export function AgreementGroups({ by, groups }: { by: string; groups: Group[] }): ReactNode {
  if (groups.length < 2) return null;
  const points = groups
    .flatMap(({ roundId, beyondChance }) => (roundId && beyondChance) || [])
    .map(({ estimate, low, high }, index) => ({ x: index + 1, y: estimate, low, high }));
  return (
    <FoldedPanel title={`By ${by.toLowerCase()}`} flush>
      {points.length > 1 && (
        <div className="p-3.5">
          <LineChart
            description="Agreement beyond chance in each round, oldest first"
            series={[{ name: "It should rise as the tasks and the rubric get clearer", points }]}
            xLabel="Rounds, oldest first"
            yDomain={[Math.min(0, ...points.map(({ low }) => low)), 1]}
            formatY={(value) => decimal(value, 1)}
          />
        </div>
      )}
      <DataTable head={[by, ["Trials", "w-24"], "Same label", "Beyond chance"]} className="table-fixed">
        {groups.map(({ name, roundId, n, percent, statistic, beyondChance, reason }) => (
          <tr key={name}>
            <td className="wrap-anywhere">
              {roundId ? <PageLink to={`/rounds/${roundId}`}>{name}</PageLink> : name}
            </td>
            <td>{count(n)}</td>
            <td>{percent && <EstimateText value={percent} />}</td>
            <td>
              <span className="text-muted">{beyondChance ? statistic : reason}</span>{" "}
              {beyondChance && <EstimateText value={beyondChance} format={decimal} />}
            </td>
          </tr>
        ))}
      </DataTable>
    </FoldedPanel>
  );
}
