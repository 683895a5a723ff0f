// The values in a statement that a record could hold: ids, sums, dates, counts, names and quotations.
import { joined } from "../../../joined";
import { conceptsOf, FUNCTION_WORDS, wordSet } from "../../lexicon";
import { isCodeOrPath, isContent, type Part, wordAt } from "./grammar";
import { type Token, WEEKDAYS } from "./tokens";

/** `ending` is a card's last digits, `count` a number of things, and `quantity` any other number. */
export type Sort =
  "id" | "ending" | "money" | "date" | "weekday" | "time" | "count" | "quantity" | "text" | "name";

export interface Particular extends Part {
  sort: Sort;
  /** Concepts of the words that say what it is: "order" before an id, "bags" after a count. */
  label: string[];
  plain?: string;
}

/** They have a capital letter, and are nobody's name. */
const NOT_NAMES = wordSet(`january february march april may june
  july august september october november december today tomorrow est edt cst cdt mst mdt pst pdt utc gmt id ids ok usd eur gbp corp inc ltd llc dr mr mrs ms full total`);
const LABEL_FILLERS = wordSet("id number no code with : ( #");
const BEFORE_ID = wordSet("id number no");
const BEFORE_COUNT = wordSet("additional extra total first last next remaining other include new");
const WITHIN_NOUN = wordSet("of the your");
const CAPITAL = /^\p{Lu}/u;

export function isCapitalised({ text }: Part): boolean {
  return CAPITAL.test(text);
}

export function particularsOf(parts: Part[], verb?: Token): Particular[] {
  // In "Booking Confirmed", the capitals mean nothing.
  const hasSubject = parts[0]?.role === "object" && parts[0].start < (verb?.start ?? 0);
  const isHeading =
    CAPITAL.test(verb?.text ?? "") &&
    parts.every((part) =>
      isContent(part)
        ? isCapitalised(part)
        : !FUNCTION_WORDS.has(part.word) ||
          part.word === "successfully" ||
          (part.word === "to" && hasSubject),
    );
  const particulars: Particular[] = [];
  for (const [at, part] of parts.entries()) {
    const sort = sortOf(part, parts, at);
    if (sort && !(sort === "name" && isHeading))
      particulars.push(particularOf(part, sort, conceptsIn(labelOf(sort, parts, at).filter(isContent))));
  }
  return particulars;
}

export function particularOf(part: Part, sort: Sort, label: string[] = []): Particular {
  const { kind, start, end, text, word, number, role, opener, isBracketed } = part;
  return { kind, start, end, text, word, number, role, opener, isBracketed, sort, label, plain: undefined };
}

export function conceptsIn(parts: Part[]): string[] {
  return joined(parts, ({ word }) => conceptsOf(word));
}

function labelOf(sort: Sort, parts: Part[], at: number): Part[] {
  if (sort === "money" || sort === "quantity") return parts.slice(Math.max(0, at - 3), at + 4);
  if (sort !== "count")
    return parts
      .slice(Math.max(0, at - 4), at)
      .filter(({ word }, place, before) => !LABEL_FILLERS.has(word) && before[place - 1]?.word !== "id")
      .slice(-1);
  const after = parts.slice(at + 1, at + 5);
  const end = after.findIndex((next) => !isContent(next) && !WITHIN_NOUN.has(next.word));
  return end === -1 ? after : after.slice(0, end);
}

function sortOf(part: Part, parts: Part[], at: number): Sort | undefined {
  const { kind, text, word } = part;
  const previous = parts[at - 1];
  if (kind === "mark" || (text === word && part.number === undefined && !word.endsWith("day")))
    return undefined;
  if (kind === "money" || kind === "date" || kind === "time") return kind;
  if (/^\d{4}$/.test(text) && [1, 2].some((back) => /^end(?:ing|s)$/.test(wordAt(parts, at - back))))
    return "ending";
  if (kind === "id") return "id";
  if (WEEKDAYS.includes(word)) return "weekday";
  if (kind !== "number" && kind !== "word") return "text";
  if (part.number !== undefined) return sortOfNumber(part, parts, at);
  // A booking code may have no digit.
  if (/^[A-Z]{6}$/.test(text) && (part.role === "object" || (previous && isContent(previous)))) return "id";
  const isInLabel =
    (at < 3 || previous?.word === "(") && (wordAt(parts, at + 1) === ":" || wordAt(parts, at + 2) === ":");
  // After a number, "GB" is its unit.
  if (previous?.kind === "number" && text.length <= 3) return undefined;
  const opensSentence = part.start <= 4 || previous?.word === ":" || isInLabel;
  return isCapitalised(part) && !opensSentence && !FUNCTION_WORDS.has(word) && !NOT_NAMES.has(word)
    ? "name"
    : undefined;
}

function sortOfNumber(part: Part, parts: Part[], at: number): Sort | undefined {
  const [previous, next] = [parts[at - 1], parts[at + 1]];
  if (part.text.endsWith("%")) return "quantity";
  const isWhole = part.kind === "number" && /^\d+$/.test(part.text);
  if (isWhole && previous && previous.end >= part.start - 3) {
    const isNoun = isContent(previous) && !BEFORE_COUNT.has(previous.word);
    if (
      isNoun ||
      BEFORE_ID.has(previous.word) ||
      (/^(?::|of|is)$/.test(previous.word) && wordAt(parts, at - 2) === "id")
    )
      return "id";
  }
  // "Both `a` and `b`" counts nothing that is not named.
  if (part.word === "both" && /^(?:the|your)$/.test(next?.word ?? "") && wordAt(parts, at + 3) === "and")
    return undefined;
  const isBoth = part.word === "both" && !(next && (isCodeOrPath(next) || next.kind === "id"));
  if ((next && (isContent(next) || next.word === "of")) || isBoth || part.text.includes("-")) return "count";
  if (part.kind === "word") return part.role === "target" ? "quantity" : undefined;
  const isListed = part.role === "object" || previous?.word === "," || previous?.word === "and";
  return isWhole && part.text.length >= 4 && isListed ? "id" : "quantity";
}
