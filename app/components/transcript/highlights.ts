import type { EvidenceMark } from "~/domain/evidence-marks";
import { findPattern, type Highlight, passagePattern } from "~/domain/transcript/rich-text";
import type { ShownStep } from "~/services/transcript/shown-steps";

interface Marked {
  chosen: number | null;
  quotes: ({ step: number; quote: string } | undefined)[];
  own: EvidenceMark[];
  query: string | undefined;
}

/** What is marked in one step: its claims, the words that notes quote or reviewers call false, and what find is looking for. */
export function highlightsOf(
  { index: step, claims = [] }: ShownStep,
  { chosen, quotes, own, query }: Marked,
): Highlight[] {
  const highlights: Highlight[] = [];
  for (const { index: claim, text } of claims) {
    highlights.push({
      kind: claim === chosen ? "chosen-claim" : "claim",
      claim,
      pattern: passagePattern(text),
    });
  }
  for (const note of quotes) {
    if (note?.step === step && note.quote !== "")
      highlights.push({ kind: "quote", pattern: passagePattern(note.quote) });
  }
  for (const { kind, quote, step: saidAt } of own) {
    if (kind === "false-claim" && saidAt === step) highlights.push({ kind, pattern: passagePattern(quote) });
  }
  if (query?.trim()) highlights.push({ kind: "found", pattern: findPattern(query) });
  return highlights;
}
