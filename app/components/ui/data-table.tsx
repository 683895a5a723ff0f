import { clsx } from "clsx";
import type { ReactNode } from "react";

export type Heading = string | [name: ReactNode, className: string];

interface DataTableProps {
  /** Each column's heading, alone or with its classes. False leaves a column out. */
  head: (Heading | false)[];
  /** The heading of a last column of buttons, which only a screen reader gets. */
  actions?: string | false;
  className?: string;
  label?: string;
  /** On a phone, each row becomes its first cell, and under it the others with their headings. Up to eight columns. */
  stacks?: boolean;
  /** The rows. */
  children: ReactNode;
}

export function DataTable({
  head,
  actions,
  className,
  label,
  stacks = true,
  children,
}: DataTableProps): ReactNode {
  const columns = head
    .filter((column) => column !== false)
    .map((column) => (typeof column === "string" ? ([column] as const) : column));
  const headings = Object.fromEntries(
    columns.map(([name], index) => [
      `--heading-${index + 1}`,
      typeof name === "string" ? JSON.stringify(name && `${name}: `) : undefined,
    ]),
  );
  return (
    <table
      style={stacks ? headings : undefined}
      className={clsx("data-table", stacks && "stacks", className)}
      aria-label={label}
    >
      <thead>
        <tr>
          {columns.map(([name, classes], index) => (
            <th key={index} className={classes}>
              {name}
            </th>
          ))}
          {actions && (
            <th>
              <span className="sr-only">{actions}</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
