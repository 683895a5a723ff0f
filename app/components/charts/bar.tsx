import { clsx } from "clsx";
import { sumBy } from "es-toolkit";
import type { ReactNode } from "react";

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
