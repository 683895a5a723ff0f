// The small signs of the evidence. Each has a symbol and a word, so colour is never the only signal.
import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { Focus } from "../review/focus";

const MARKS = {
  supported: ["✓", "Supported", "text-pass"],
  contradicted: ["✕", "Contradicted", "text-fail"],
  unverified: ["", "Unverified", "text-muted"],
  doubted: ["▲", "Unverified", "text-warn"],
  "false-claim": ["✕", "False claim", "text-fail"],
  finding: ["▲", "Look at this", "text-warn"],
  done: ["✓", "Done", "text-pass"],
  missing: ["○", "Missing", "text-warn"],
  wrong: ["✕", "Wrong", "text-fail"],
  unrequested: ["!", "Unrequested", "text-fail"],
  changed: ["●", "Changed", "text-accent"],
  effect: ["", "Also changed", "text-muted"],
  unchanged: ["", "Unchanged", "text-muted"],
  present: ["", "At the end", "text-muted"],
  unseen: ["?", "Not shown", "text-muted"],
  ignored: ["", "Ignored", "text-muted"],
  met: ["✓", "Met", "text-pass"],
  unmet: ["✕", "Not met", "text-fail"],
  within: ["", "Within", "text-muted"],
  over: ["▲", "Over", "text-warn"],
} as const;

export function Mark({ kind }: { kind: keyof typeof MARKS }): ReactNode {
  const [symbol, word, colour] = MARKS[kind];
  return (
    <span className={clsx("text-xs whitespace-nowrap", colour, symbol && "font-semibold")}>
      {symbol && <span aria-hidden>{symbol} </span>}
      {word}
    </span>
  );
}

export function StepLink({ step, onFocus }: { step: number; onFocus: (focus: Focus) => void }): ReactNode {
  return (
    <button
      type="button"
      aria-label={`step ${step}`}
      title={`Go to step ${step}`}
      className="relative z-1 -mx-0.5 rounded px-0.5 font-sans text-xs text-accent tabular-nums underline decoration-accent/40 underline-offset-2 hover:bg-accent-soft"
      onClick={() => onFocus({ step, claim: null })}
    >
      {step}
    </button>
  );
}

/** "+4 −1", each in its colour. */
export function LineCounts({ text }: { text: string }): ReactNode {
  return text.split(/(?= )/).map((part) => (
    <span key={part} className={part.startsWith("+") ? "text-pass" : "text-fail"}>
      {part}
    </span>
  ));
}

/** For the `ref` of whatever has just become selected. */
export function scrollIntoSight(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export const SELECTED = "bg-accent-soft shadow-[inset_3px_0_0_var(--color-accent)]";
