// The small words that give a sentence its shape, and the role that they give each other word.
import { type Deed, deedOfVerb, FUNCTION_WORDS, isIdle, isPast, wordSet } from "../../lexicon";
import type { Token } from "./tokens";

/** `target` is what it became or where it went, `old` what it was, and `aside` a reason, a purpose or what will follow. */
export type Role = "object" | "target" | "old" | "other" | "aside";

export interface Part extends Token {
  role: Role;
  /** The word that opens its phrase, such as "for" or "titled". */
  opener: string;
  isBracketed?: boolean;
}

export const AUXILIARIES = wordSet("has have had is are was were 's am");
export const DETERMINERS = wordSet(
  "the a an your his her their its our my all both each every another this that these those it them",
);
export const OPENS_CLAUSE = wordSet("; : — – - -- | but however so because since while although though");
export const PREPOSITIONS =
  wordSet(`for from in on at by with of under via using through about regarding between inside
  within across against after before starting ending until during`);
export const NAMINGS = wordSet("titled named called labelled labeled entitled");
const TARGETS = wordSet("to into as onto → ->");
const OPENS_OLD = wordSet("instead rather replacing previously formerly originally was");
const OPENS_ASIDE =
  wordSet(`so which because since while but although though due ensuring allowing making leaving bringing
  resulting including matching noting reflecting giving will would should can may where when whose who that if unless whereas despite
  without except per based according — – -- ;`);
const ASIDE_AFTER_AS = wordSet(
  "requested you per expected discussed instructed specified follows well it there they we i the compensation",
);
/** After "to", these begin a purpose though they name no deed. */
const PURPOSES = wordSet(
  "prevent support reflect keep be cover guard catch give let remind properly correctly only not always accommodate begin aid",
);
const MODALS = wordSet("will should can remain remains");

export function wordAt(tokens: Token[], at: number): string {
  return tokens[at]?.word ?? "";
}

export function isCodeOrPath({ kind }: Token): boolean {
  return kind === "code" || kind === "path";
}

/** A word that names something. */
export function isContent({ kind, word, number }: Token): boolean {
  return (
    kind === "word" &&
    number === undefined &&
    !FUNCTION_WORDS.has(word) &&
    !PREPOSITIONS.has(word) &&
    !word.endsWith("ly")
  );
}

/** `first` is the role of the words up to the first preposition. */
export function partsOf(tokens: Token[], first: Role, deed: Deed | undefined): Part[] {
  let phrase = { role: first, opener: "" };
  const outer: (typeof phrase)[] = [];
  return tokens.map((token, at) => {
    if (token.word === "(") outer.push(phrase);
    else if (token.word === ")") phrase = outer.pop() ?? phrase;
    else if (phrase.role !== "aside") {
      const role = roleOpenedAt(tokens, at, phrase.role, deed);
      if (role) phrase = { role, opener: token.word };
    }
    const { kind, start, end, text, word, number } = token;
    const { role, opener } = phrase;
    return { kind, start, end, text, word, number, role, opener, isBracketed: outer.length > 0 };
  });
}

function roleOpenedAt(tokens: Token[], at: number, role: Role, deed: Deed | undefined): Role | undefined {
  const [before, word, next] = [wordAt(tokens, at - 1), wordAt(tokens, at), wordAt(tokens, at + 1)];
  const replaces =
    deed === undefined || deed === "change" || deed === "fix" || deed === "raise" || deed === "lower";
  if (opensAside(tokens, at)) return "aside";
  if (OPENS_OLD.has(word) || (word === "from" && replaces)) return "old";
  if (TARGETS.has(word) && before !== "such") return "target";
  if (NAMINGS.has(word) || (word === "with" && (next === "id" || next === "number"))) return role;
  if (PREPOSITIONS.has(word)) return before === "instead" || before === "ending" ? undefined : "other";
  return word === ":" && role === "object" ? "other" : undefined;
}

function opensAside(tokens: Token[], at: number): boolean {
  const [word, next] = [wordAt(tokens, at), wordAt(tokens, at + 1)];
  if (word === "that") return at > 0 && !FUNCTION_WORDS.has(wordAt(tokens, at - 1));
  if (word === "may") return at > 0;
  if (word === "as") return ASIDE_AFTER_AS.has(next);
  if (word === "to") return opensPurpose(tokens[at + 1], tokens[at + 2]);
  if (word !== "and" && word !== ",") return OPENS_ASIDE.has(word);
  // Another clause, whose verb reports no deed: "and the refund will follow".
  const clause = tokens.slice(at + 1, at + 12).map((token) => token.word);
  const verb = clause.findIndex((one) => (AUXILIARIES.has(one) && one !== "'s") || MODALS.has(one));
  return (
    verb !== -1 && !clause.slice(1, verb).some((one) => one === "and" || one === "," || OPENS_ASIDE.has(one))
  );
}

/** "To fix the bug", and not "to Paris" or "to order 12". */
function opensPurpose(verb: Token | undefined, object: Token | undefined): boolean {
  if (!verb || !object || verb.text !== verb.word || verb.word === "include" || isPast(verb.word))
    return false;
  const isVerb = deedOfVerb(verb.word) !== undefined || isIdle(verb.word) || PURPOSES.has(verb.word);
  return isVerb && object.kind !== "id" && object.kind !== "number" && object.kind !== "mark";
}
