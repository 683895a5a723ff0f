// A reviewer's own word on the evidence. It is part of their label.

export const MARK_KINDS = ["false-claim", "rejected"] as const;

/** The marks that Readback gives to a claim or a finding. */
export const REJECTABLE = ["contradicted", "unverified", "supported", "finding"] as const;

export const MAX_QUOTE_LENGTH = 1000;
export const MAX_MARKS = 100;

/** By the words, and not by a claim's number, so that it outlives a change in how claims are found. */
export interface EvidenceMark {
  kind: (typeof MARK_KINDS)[number];
  /** Where the agent said it. Null for a finding. */
  step: number | null;
  /** The agent's words, or the sentence of a rejected finding. */
  quote: string;
  /** The mark that was rejected. */
  was?: (typeof REJECTABLE)[number];
}

export function quoteOf(words: string): string {
  return words.replace(/\s+/g, " ").trim().slice(0, MAX_QUOTE_LENGTH);
}

export function isSameMark(a: EvidenceMark, b: EvidenceMark): boolean {
  return a.kind === b.kind && a.step === b.step && a.quote === b.quote;
}

/** Adds the mark, or takes it back if it is there. */
export function toggleMark(marks: EvidenceMark[], mark: EvidenceMark): EvidenceMark[] {
  const others = marks.filter((other) => !isSameMark(other, mark));
  return others.length < marks.length ? others : [...marks, mark].slice(0, MAX_MARKS);
}

export function markName({ kind, was }: EvidenceMark): string {
  if (kind === "false-claim") return "False claim";
  return was === undefined || was === "finding" ? "Rejected the finding" : `Rejected “${was}”`;
}
