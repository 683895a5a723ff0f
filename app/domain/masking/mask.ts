// The one mask for text that leaves Readback.
import { cloneDeepWith } from "es-toolkit";
import { groupBy } from "../group-by";
import { singleSpaced } from "../text";
import { digitsOf, findSensitive, type Sensitive, type SensitiveKind } from "./sensitive";

export type Mask = (text: string) => string;

export interface MaskOptions {
  /** What the project's private fields hold. Each becomes "•••". */
  privateValues?: Iterable<string>;
  /** Found in the texts that these quote, where more may have stood beside them, such as a field's name. */
  known?: Iterable<Pick<Sensitive, "kind" | "value">>;
  /** False leaves keys, email addresses, phone and card numbers as they are. */
  sensitive?: boolean;
}

interface Span {
  kind: SensitiveKind | "private";
  /** The whole value, of which the text may hold only a part. */
  value: string;
  start: number;
  end: number;
}

/** Scripts without case, such as Chinese, put no spaces between words. */
const WORD_CHARACTER = /[\p{Lu}\p{Ll}\d]/u;
/** Less of a value than this, before a "…", is as likely any other word. */
const SHORTEST_CUT = 5;
const LONGEST_CUT = 400;
/** Long values that start alike are shown from where they differ, after a "…". */
const SHORTEST_TAIL = 12;
const AFTER_CUT = new RegExp(`(?<=…)[^…]{${SHORTEST_TAIL},${LONGEST_CUT}}`, "g");

/**
 * For the texts of one report or request. Each key, email address, phone or card number gets a name of its own, such as
 * "[email 2]", so that a reader still sees which are the same.
 */
export function createMask({ privateValues = [], known = [], sensitive = true }: MaskOptions = {}): Mask {
  const kinds = new Map<string, Span["kind"]>();
  // A password that is a plain word would take that word out of every sentence.
  for (const { kind, value } of sensitive ? known : [])
    if (value.length > SHORTEST_CUT && /[\d@]/.test(value)) kinds.set(value.toLowerCase(), kind);
  for (const value of privateValues)
    for (const form of [value, singleSpaced(value)]) if (form) kinds.set(form.toLowerCase(), "private");
  const findKnown = finderOf(kinds);
  const nameOf = namer();
  return (text) => {
    const found = sensitive ? findSensitive(text) : [];
    const spans = [
      ...findKnown(text),
      ...found.map((each) => ({ ...each, end: each.start + each.value.length })),
    ];
    let [masked, at] = ["", 0];
    for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (span.start >= at) masked += text.slice(at, span.start) + nameOf(span);
      at = Math.max(at, span.end);
    }
    return masked + text.slice(at);
  };
}

/** A copy with every text masked, at any depth, but for those in the fields that are `spared`. */
export function maskedCopy<Value>(value: Value, mask: Mask, spared: ReadonlySet<string>): Value {
  return cloneDeepWith(value, (held: unknown, field) => {
    if (typeof held !== "string") return undefined;
    return spared.has(String(field)) ? held : mask(held);
  });
}

/** Finds these values, whatever their case, where they stand alone: a private 12 leaves 1234 readable. */
function finderOf(kinds: Map<string, Span["kind"]>): (text: string) => Span[] {
  const values = [...kinds.keys()];
  const lengths = [...new Set(values.map(({ length }) => length))].sort((a, b) => b - a);
  const byStart = groupBy(values, (value) => value.slice(0, SHORTEST_CUT));
  return (text) => {
    const inWord = (at: number): boolean =>
      WORD_CHARACTER.test(text[at - 1] ?? "") && WORD_CHARACTER.test(text[at] ?? "");
    const part = (start: number, end: number): string => text.slice(start, end).toLowerCase();
    const spans: Span[] = [];
    for (let start = 0; values.length > 0 && start < text.length; start++) {
      if (inWord(start)) continue;
      const add = (value: string | undefined, end: number): void => {
        const kind = kinds.get(value ?? "");
        if (value && kind) spans.push({ kind, value, start, end });
      };
      for (const end of lengths.map((length) => start + length))
        if (end <= text.length && !inWord(end)) add(part(start, end), end);
      const alike = byStart.get(part(start, start + SHORTEST_CUT));
      const cut = alike ? start + text.slice(start, start + LONGEST_CUT).indexOf("…") : start;
      if (cut - start >= SHORTEST_CUT)
        add(
          alike?.find((value) => value.startsWith(part(start, cut))),
          cut,
        );
    }
    for (const { 0: piece, index: start } of text.matchAll(AFTER_CUT)) {
      const opening = piece.slice(0, SHORTEST_TAIL).toLowerCase();
      for (const [value, kind] of kinds) {
        if (!value.includes(opening)) continue;
        let end = start + SHORTEST_TAIL;
        while (end < start + piece.length && value.includes(part(start, end + 1))) end++;
        spans.push({ kind, value, start, end });
      }
    }
    return spans;
  };
}

function namer(): (span: Span) => string {
  const numbers = new Map<SensitiveKind, Map<string, number>>();
  return ({ kind, value }) => {
    if (kind === "private") return "•••";
    // One phone number is written with and without its country's code.
    const identity =
      kind === "phone" ? digitsOf(value).slice(-9) : kind === "card" ? digitsOf(value) : value.toLowerCase();
    const seen = numbers.get(kind) ?? new Map<string, number>();
    if (!seen.has(identity)) numbers.set(kind, seen.set(identity, seen.size + 1));
    return `[${kind} ${seen.get(identity)}]`;
  };
}
