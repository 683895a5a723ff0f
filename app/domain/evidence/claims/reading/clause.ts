// A verb in its clause: the words that lead up to it, and where its subject begins.
import { wordSet } from "../../lexicon";
import { DETERMINERS, OPENS_CLAUSE, wordAt } from "./grammar";
import type { Token } from "./tokens";

/** `deed`: something was done. `now`: something has a value now. `passes`: tests or a build pass. */
export type Form = "deed" | "now" | "passes";

/**
 * How plainly the words make it the agent's deed. `own`: "I cancelled it". `perfect`: "it has been cancelled".
 * `state`, "it was cancelled", and `headline`, "Paid by card", may as well tell how things already stood.
 */
export type Voice = "own" | "perfect" | "state" | "headline";

export interface Predicate {
  form: Form;
  voice: Voice;
  /** Where its own words begin and end, from "I have" or "has been" to the verb. */
  from: number;
  at: number;
  /** Where its subject begins, if that comes first. */
  subject?: number;
  /** It is in the present tense: "the row is now saved". */
  isPresent?: boolean;
  /** It shares the subject of the one before: "has been created and sent". */
  sharesSubject?: true;
}

/** A word that may be such a verb, with what stands around it. */
export interface Spot {
  tokens: Token[];
  at: number;
  word: string;
  /** The place of the word before it, adverbs aside, and that word. */
  lead: number;
  before: string;
  previous: Predicate | undefined;
  /** Where its clause can begin at the earliest. */
  floor: number;
  /** "successfully" or "now" stands beside it. */
  emphatic: boolean;
}

const ADVERBS = wordSet(
  "now just also all both already indeed then since first therefore still each gone went ahead force squash auto",
);
/** These end like adverbs, and are none or change the sense. */
const NOT_SKIPPED = wordSet(
  "reply supply family assembly july daily previously originally typically usually normally generally partially partly",
);
export const SUBJECTS = wordSet("i we you it they he she there this that");
const RELATIVES = wordSet("that which who");

export function withSubject(
  { tokens, at, floor, previous }: Spot,
  form: Form,
  voice: Voice,
  from: number,
): Predicate | undefined {
  const subject = subjectStart(tokens, from, floor);
  const before = wordAt(tokens, from - 1);
  if (subject === from && previous && (before === "and" || before === ","))
    return { form, voice, from, at, sharesSubject: true };
  if (before === "which" && voice === "perfect" && wordAt(tokens, from - 2) === ",")
    return { form, voice, from: from - 2, at, subject: floor };
  // "The flight that was cancelled" only describes.
  return RELATIVES.has(before) && from > 1 ? undefined : { form, voice, from, at, subject };
}

export function skipAdverbs(tokens: Token[], from: number, direction: 1 | -1 = -1): number {
  let at = from;
  const isAdverb = (word: string): boolean =>
    ADVERBS.has(word) ||
    (/..ly$/.test(word) && !NOT_SKIPPED.has(word)) ||
    (word === "and" && wordAt(tokens, at - 1) === "ahead");
  while (isAdverb(wordAt(tokens, at))) at += direction;
  return at;
}

/** Back to the nearest break between clauses. After another verb, "and" and a comma are breaks too. */
export function subjectStart(tokens: Token[], from: number, floor: number): number {
  const isBreak = (at: number): boolean => {
    const [before, word, next] = [wordAt(tokens, at - 1), wordAt(tokens, at), tokens[at + 1]];
    const opensNoun = DETERMINERS.has(next?.word ?? "") || SUBJECTS.has(next?.word ?? "");
    if (word === "that") return /^(?:confirm|verif|note|know|report|given|show)/.test(before);
    if (word === "and") return floor > 0 || (before === "," && opensNoun);
    if (word === ",")
      return (
        (next?.kind === "word" || next?.kind === "money") &&
        at < from - 1 &&
        (floor > 0 || (opensNoun && !DETERMINERS.has(wordAt(tokens, 0))))
      );
    // "Order: 1841 was cancelled" is one clause.
    return (
      OPENS_CLAUSE.has(word) && !(word === ":" && (next?.kind === "id" || next?.kind === "number") && at < 4)
    );
  };
  let depth = 0;
  for (let at = from - 1; at >= floor; at--) {
    depth += Number(wordAt(tokens, at) === ")") - Number(wordAt(tokens, at) === "(");
    if (depth < 0 || (depth === 0 && isBreak(at))) return at + 1;
  }
  return floor;
}
