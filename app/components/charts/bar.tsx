import { clsx } from "clsx";
import { sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import type { OpenEstimate } from "~/domain/estimate";

const FILLS = {
  accent: "fill-accent",
  pass: "fill-pass",
  fail: "fill-fail",
  warn: "fill-warn",
  muted: "fill-line-strong",
};

export interface BarPart {
  value: number;
  tone?: keyof typeof FILLS;
}

/** Parts of a whole, side by side. It only illustrates: the figures must stand beside it as text. */
export function Bar({
  parts,
  of,
  className,
}: {
  parts: BarPart[];
  of: number;
  className?: string;
}): ReactNode {
  const share = (value: number): string => `${of > 0 ? (100 * value) / of : 0}%`;
  return (
    <svg aria-hidden className={clsx("h-2 w-full min-w-16 rounded-full bg-line/60", className)}>
      {parts.map(({ value, tone = "accent" }, index) => (
        <rect
          key={tone}
          x={share(sumBy(parts.slice(0, index), (part) => part.value))}
          width={share(value)}
          height="100%"
          className={FILLS[tone]}
        />
      ))}
    </svg>
  );
}

/** A count in a table, after a bar whose length compares it with the largest, `of`. */
export function CountBar({
  value,
  of,
  children,
}: {
  value: number;
  of: number;
  children: ReactNode;
}): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 whitespace-nowrap">
      <svg
        aria-hidden
        width={value > 0 ? Math.max(8, (150 * value) / of) : 0}
        className="h-2 rounded-full bg-accent max-sm:hidden"
      />
      {children}
    </span>
  );
}

/** An estimate as a dot on its interval, with a line at zero if the scale crosses it. It only illustrates. */
export function IntervalBar({
  value: { estimate, low, high },
  domain: [from, to] = [0, 1],
}: {
  value: OpenEstimate;
  domain?: [number, number];
}): ReactNode {
  const at = (value: number): string => `${(100 * (value - from)) / (to - from)}%`;
  return (
    <svg aria-hidden className="h-3 w-full min-w-24 overflow-visible">
      <line x2="100%" y1="50%" y2="50%" className="stroke-line" />
      {from < 0 && <line x1={at(0)} x2={at(0)} y2="100%" className="stroke-muted" />}
      <line x1={at(low)} x2={at(high)} y1="50%" y2="50%" strokeWidth={4} className="stroke-accent/40" />
      {estimate !== null && <circle cx={at(estimate)} cy="50%" r={4} className="fill-accent" />}
    </svg>
  );
}
