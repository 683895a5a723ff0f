// Figures that only run reports show. Unknown is a dash, never zero.
import { count, decimal, percent } from "../format";

export const UNKNOWN = "—";

export const known = <Value>(value: Value | null, format: (value: Value) => string): string =>
  value === null ? UNKNOWN : format(value);

export const rate = (share: number): string => percent(share, 1);
export const rounded = (value: number): string => count(Math.round(value));
export const dollars = (usd: number): string => `$${usd.toFixed(usd < 1 ? 3 : 2)}`;

export function duration(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function range([low, high]: [number, number]): string {
  return low === high ? rate(low) : `${rate(low)} to ${rate(high)}`;
}

/** A difference of two rates, in percentage points. */
export function points(difference: number, digits = 1): string {
  const size = decimal(Math.abs(difference) * 100, digits);
  return Number(size) === 0 ? size : `${difference > 0 ? "+" : "−"}${size}`;
}

/** "a, b, c and 4 more". */
export function someOf(names: string[], total = names.length, most = 10): string {
  const shown = names.slice(0, most);
  return total > shown.length
    ? `${shown.join(", ")} and ${count(total - shown.length)} more`
    : shown.join(", ");
}
