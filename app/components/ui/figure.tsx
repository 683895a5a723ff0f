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
  if (value.estimate === null) return interval(value, format);
  return (
    <span>
      {format(value.estimate)}{" "}
      <span
        className="ml-0.5 text-xs font-normal tracking-normal whitespace-nowrap text-muted"
        title="The true figure is probably in this range (a 95% interval)"
      >
        ({interval(value, format)})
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

interface EstimateFigureProps {
  label: string;
  value: OpenEstimate | null;
  /** Why there is no figure, or only a range. */
  reason?: string;
}

/** A share as a headline figure, with its range in words. */
export function EstimateFigure({ label, value, reason }: EstimateFigureProps): ReactNode {
  const known = value !== null && value.estimate !== null;
  return (
    <Figure label={label} meaning={known ? value.low < value.high && between(value) : reason}>
      {value ? (value.estimate === null ? interval(value) : percent(value.estimate)) : "–"}
    </Figure>
  );
}

interface MinorFigure {
  name: string;
  value: OpenEstimate | number | null;
  format?: (value: number) => string;
  meaning: string;
}

/** Secondary figures, a line each, for the inside of a `Details`. */
export function MinorFigures({ figures }: { figures: MinorFigure[] }): ReactNode {
  return (
    <dl className="divide-y not-first:border-t">
      {figures.map(({ name, value, format = percent, meaning }) => (
        <div key={name} className="grid gap-x-4 py-1.5 md:grid-cols-[14rem_10rem_1fr]">
          <dt className="font-medium">{name}</dt>
          <dd>
            {typeof value === "number" ? (
              format(value)
            ) : value ? (
              <EstimateText value={value} format={format} />
            ) : (
              "–"
            )}
          </dd>
          <dd className="text-[13px] text-muted">{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
