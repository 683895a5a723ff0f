// What holding one statement against the record comes to.
import { uniq } from "es-toolkit";
import type { CheckedWords, Support } from "../types";

type Span = Pick<CheckedWords, "start" | "end">;

export interface Looked extends CheckedWords {
  /** What the record has instead, or lacks, as a sentence. */
  why?: string;
}

export interface Check {
  support: Support;
  because: string;
  checked: CheckedWords[];
  call?: number;
  changes: number[];
  /** Nothing that the agent did or tried answers to it, so it may only tell how things stood. */
  unmatched?: boolean;
  /** It names nothing that could be looked up. */
  vague?: boolean;
}

const MOST_CITED = 4;

export function check(support: Support, because: string, more: Partial<Check> = {}): Check {
  return { support, because, checked: [], changes: [], ...more };
}

/** A contradiction that falls short of proof is only a doubt. */
export function unaccused<Found extends Pick<Check, "support" | "because" | "checked">>(
  found: Found,
  why = "",
): Found {
  if (found.support !== "contradicted") return found;
  return {
    ...found,
    support: "unverified",
    because: `${found.because} ${why}`.trim(),
    checked: found.checked.map((mark) =>
      mark.result === "differs" ? { ...mark, result: "not-found" } : mark,
    ),
  };
}

/** What was found stands, but these words of the sentence say more. */
export function doubted(found: Check, { index, 0: words }: RegExpExecArray, why: string): Check {
  const checked = [...found.checked, marked({ start: index, end: index + words.length }, "not-found")];
  return { ...found, support: "unverified", because: `${found.because} ${why}`, checked };
}

export function marked({ start, end }: Span, result: CheckedWords["result"], why?: string): Looked {
  return { start, end, result, why };
}

export function spanOf(words: Span[]): Span {
  return { start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 };
}

/** " (step 4)" or " (steps 4, 9)". */
export function cited(steps: (number | undefined)[]): string {
  const known = uniq(steps.filter((step) => step !== undefined))
    .sort((a, b) => a - b)
    .slice(-MOST_CITED);
  return known.length === 0 ? "" : ` (step${known.length > 1 ? "s" : ""} ${known.join(", ")})`;
}
