// What a search asks for, and where a text holds it. Steps, notes and excerpts all go by these rules.
import { uniqBy } from "es-toolkit";
import { literalPattern } from "~/domain/text";
import type { Term, TermQuery } from "~db/search/search-index";
import { folded, NOT_ASCII, TERM_LENGTH, termsOf, UNSPACED, WORD, wordRun } from "./terms";

const WORD_OR_BEGINNING = new RegExp(`(${WORD.source})(\\*?)`, "gu");
const STAR_AFTER_WORD = /(?<=[\p{L}\p{N}\p{M}])\*/u;

/** The endings that Porter's stemmer takes off, as they are written. */
const ENDINGS =
  `s es sses ies ied eed ed ing e y ational tional ency ancy izer bly ally ently ely ously ization ation
  ator alism iveness fulness ousness ality ivity bility logy icate ative alize icity ical ful ness al ance ence er ic
  able ible ant ement ment ent ion ou ism ate ity ous ive ize`.split(/\s+/);

/** One word of a text that the search asks for. */
export interface Hit {
  index: number;
  text: string;
  /** Places in `Search.words`. */
  words: number[];
}

export class Search {
  /** A trial must hold every word, as any one of its terms. */
  readonly words: TermQuery;
  /** What stands between quotes. */
  readonly quoted: string[];
  private readonly phrases: RegExp[];
  /** In ASCII text, it passes over the words that cannot match. */
  private readonly startsWithRoot: RegExp;
  private readonly known = new Map<string, number[]>();

  constructor(readonly typed: string) {
    const words = [...folded(typed).matchAll(WORD_OR_BEGINNING)].flatMap(([, word = "", star]) => {
      const beginning = (star && word.split(UNSPACED).at(-1)) || "";
      const whole = [...termsOf(word.slice(0, word.length - beginning.length))].map((text) => [{ text }]);
      return beginning ? [...whole, termsBeginning(beginning)] : whole;
    });
    this.words = uniqBy(words, (terms) => JSON.stringify(terms));
    this.quoted = typed
      .split(/["“”„]/)
      .filter((part, index, { length }) => index % 2 === 1 && index < length - 1 && wordRun(part) !== " ");
    this.phrases = this.quoted.map(phrasePattern);
    const roots = [...new Set(words.flat().map(rootOf))].filter((root) => !NOT_ASCII.test(root));
    this.startsWithRoot = new RegExp(`(?<![a-z0-9])(?:${roots.join("|") || "(?!)"})[a-z0-9]*`, "gi");
  }

  *hitsIn(text: string): Generator<Hit> {
    for (const { index, 0: word } of text.matchAll(NOT_ASCII.test(text) ? WORD : this.startsWithRoot)) {
      const words = this.wordsMatching(word);
      if (words.length > 0) yield { index, text: word, words };
    }
  }

  /** Each phrase may be in another of the texts. */
  hasPhrases(texts: string[]): boolean {
    return this.phrases.every((phrase) => texts.some((text) => phrase.test(wordRun(text))));
  }

  private wordsMatching(word: string): number[] {
    let words = this.known.get(word);
    if (!words) {
      const held = [...termsOf(word)];
      const isHeld = ({ text, prefix }: Term): boolean =>
        held.some((term) => (prefix ? term.startsWith(text) : term === text));
      words = this.words.flatMap((terms, place) => (terms.some(isHeld) ? place : []));
      this.known.set(word, words);
    }
    return words;
  }
}

/**
 * The index holds stems, and a beginning may reach past its word's: "reservat" is no start of "reserv". So it also
 * stands for the stem of each word that an English ending could make of it.
 */
function termsBeginning(typed: string): Term[] {
  const beginning = typed.slice(0, TERM_LENGTH).toWellFormed();
  const rests = new Set([""]);
  for (const ending of ENDINGS)
    for (let begun = 0; begun < ending.length; begun++)
      if (beginning.endsWith(ending.slice(0, begun))) rests.add(ending.slice(begun));
  const stems = termsOf([...rests].map((rest) => beginning + rest).join(" "));
  const shorter = [...stems].filter((stem) => !stem.startsWith(beginning));
  return [{ text: beginning, prefix: true }, ...shorter.map((text) => ({ text }))];
}

/** A stem may end in letters that its word lacks: "reply" gives "repli", and "possibility" "possibl". */
function rootOf({ text }: Term): string {
  return text.replace(/(?<=.)(?:le|[eil])$/, "");
}

/** For a `wordRun`. */
function phrasePattern(phrase: string): RegExp {
  const parts = phrase.split(STAR_AFTER_WORD).map((part) => literalPattern(wordRun(part).trimEnd()));
  return new RegExp(`${parts.join("\\S*")} `);
}
