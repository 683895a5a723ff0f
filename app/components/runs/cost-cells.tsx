import type { ReactNode } from "react";
import { dollars, duration, known, rounded } from "~/domain/runs/format";

const COLUMNS = [
  { field: "usd", name: "Cost", format: dollars },
  { field: "tokens", name: "Tokens", format: rounded },
  { field: "turns", name: "Turns", format: rounded },
  { field: "seconds", name: "Time", format: duration },
] as const;

export type CostColumn = (typeof COLUMNS)[number];
type Costs = Record<CostColumn["field"], number | null>;

/** A column that no row can fill is left out. */
export function costColumns(rows: Costs[]): CostColumn[] {
  return COLUMNS.filter(({ field }) => rows.some((row) => row[field] !== null));
}

export function CostCells({ of, columns }: { of: Costs; columns: CostColumn[] }): ReactNode {
  return columns.map(({ field, format }) => (
    <td
      key={field}
      className="sm:px-2! text-right whitespace-nowrap text-muted"
      title={of[field] === null ? "Unknown" : undefined}
    >
      {known(of[field], format)}
    </td>
  ));
}
