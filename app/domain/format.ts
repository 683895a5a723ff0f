// Figures as people read them, on a page, in a report or in the terminal.
import type { OpenEstimate } from "./estimate";

export function percent(share: number, digits = 0): string {
  return `${(share * 100).toFixed(digits)}%`;
}

let grouped: Intl.NumberFormat | undefined;

export function count(value: number): string {
  // Setting up the formatter takes several milliseconds, which most pages can do without.
  if (Number.isInteger(value) && Math.abs(value) < 1000) return String(value);
  return (grouped ??= new Intl.NumberFormat("en-US")).format(value);
}

/** An estimated count, as a whole number. */
export function roughly(value: number): string {
  return count(Math.round(value));
}

/** "1 trial", "2,000 trials". */
export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function decimal(value: number, digits = 2): string {
  return value.toFixed(digits).replace("-", "−");
}

export function interval({ low, high }: OpenEstimate, format: (value: number) => string = percent): string {
  return `${format(low)} to ${format(high)}`;
}

/** "42% (35% to 49%)", or the interval alone where there is no estimate. */
export function withInterval(figure: OpenEstimate, format: (value: number) => string = percent): string {
  return figure.estimate === null
    ? interval(figure, format)
    : `${format(figure.estimate)} (${interval(figure, format)})`;
}

/** "2 Jan 2027", in this machine's time zone unless told. A page shows it through `Day`. */
export function day(time: number | string, zone: "local" | "utc" = "local"): string {
  const date = new Date(time);
  const shift = zone === "utc" ? 0 : date.getTimezoneOffset() * 60_000;
  return new Date(date.getTime() - shift).toUTCString().slice(5, 16).replace(/^0/, "");
}
