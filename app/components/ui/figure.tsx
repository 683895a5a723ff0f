import type { ReactNode } from "react";
import type { OpenEstimate } from "~/domain/estimate";
import { interval, percent } from "~/domain/format";

/** An estimate with its interval in smaller type. */
export function EstimateText({
  value,
  format = percent,
}: {
  value: OpenEstimate;
  format?: (value: number) => string;
}): ReactNode {
  if (value.estimate === null) return <span className="tabular-nums">{interval(value, format)}</span>;
  return (
    <span className="tabular-nums">
      {format(value.estimate)}{" "}
      <span className="text-xs font-normal whitespace-nowrap text-muted" title="95% interval">
        {interval(value, format)}
      </span>
    </span>
  );
}

/** "between 59% and 72%", for the line under a headline figure. */
export function between({ low, high }: OpenEstimate, format: (value: number) => string = percent): string {
  return `between ${format(low)} and ${format(high)}`;
}

/** A page's headline figures, two to four of them, and under them any `Details` on their method. */
export function Figures({ method, children }: { method?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label="Headline figures" className="panel">
      <div className="grid gap-x-8 gap-y-4 p-4.5 sm:auto-cols-fr sm:grid-flow-col">{children}</div>
      {method && <div className="border-t px-4.5 py-2">{method}</div>}
    </section>
  );
}

interface FigureProps {
  /** Reads on into the figure: "The grader passes". */
  label: string;
  /** One short line: its range and count, or why there is no figure. */
  meaning?: ReactNode;
  children: ReactNode;
}

export function Figure({ label, meaning, children }: FigureProps): ReactNode {
  return (
    <div className="min-w-0">
      <div className="text-muted">{label}</div>
      <div className="text-[28px] leading-9 font-semibold tracking-tight">{children}</div>
      {meaning && <p className="text-[13px] text-muted">{meaning}</p>}
    </div>
  );
}
