// How a text becomes terms, and what is indexed of a trial.
import { hash } from "node:crypto";
import { stemmer } from "stemmer";
import { isExactNumber, type Json } from "~/domain/json";
import type { Step, Trial } from "~/domain/trial";
import type { Term } from "~db/search/search-index";

export const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_WORD = /[a-z0-9]+/g;
export const NOT_ASCII = /\P{ASCII}/u;
// Korean has spaces, but joins its particles to the word before.
const UNSPACED_CHARACTER =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
export const UNSPACED = new RegExp(`(${UNSPACED_CHARACTER.source}+)`, "u");
export const TERM_LENGTH = 40;
const MOST_METADATA_TERMS = 200;

// No word holds these signs, so a search for words can never match a tool or a piece of metadata.
const [IN_SYSTEM_PROMPT, TOOL, METADATA] = ["§", "¶", "¤"];

/** Accents, and the vowel signs that Hebrew and Arabic are mostly written without. */
const OPTIONAL_MARK = /(?=\p{Mn})[\u0300-\u036f\u0591-\u05c7\u064b-\u0670]/gu;
/** Letters that neither lower case nor decomposing makes plain. */
const PLAIN: Record<string, string> = {
  ß: "ss",
  ς: "σ",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ħ: "h",
  ı: "i",
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

/** Without case or accents. */
export function folded(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .replace(OPTIONAL_MARK, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter);
}

/** Its words in order, each between two spaces, so that one text can be looked for in another. */
export function wordRun(text: string): string {
  return ` ${folded(text).match(WORD)?.join(" ") ?? ""} `
    .replace(UNSPACED_CHARACTER, " $& ")
    .replace(/ {2,}/g, " ");
}

/** The distinct terms of a text: its words without case, accents or English endings. */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  const plain = !NOT_ASCII.test(text);
  for (const word of new Set(folded(text).match(plain ? ASCII_WORD : WORD))) {
    if (plain || !UNSPACED.test(word)) terms.add(stemOf(word.slice(0, TERM_LENGTH).toWellFormed()));
    else for (const term of unspacedTerms(word)) terms.add(term);
  }
  return terms;
}

/** Scripts that put no space between words are indexed by each character and each pair. */
function* unspacedTerms(word: string): Generator<string> {
  for (const [index, part] of word.split(UNSPACED).entries()) {
    if (index % 2 === 0) {
      yield* termsOf(part);
      continue;
    }
    let previous = "";
    for (const character of part) {
      yield character;
      yield previous + character;
      previous = character;
    }
  }
}

const stems = new Map<string, string>();

function stemOf(word: string): string {
  if (word.length < 4 || /[^a-z]/.test(word)) return word;
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size > 50_000) stems.clear();
    // A copy, because a slice would keep its whole transcript in memory.
    const own = Buffer.from(word).toString();
    stem = stemmer(own);
    stems.set(own, stem);
  }
  return stem;
}

export function textOf(step: Step): string {
  if (step.kind === "raw") return wordsIn(step.value);
  if (step.kind !== "tool") return unescaped(step.text);
  return `${step.name} ${wordsIn(step.arguments ?? "")} ${unescaped(step.result ?? "")}`;
}

/** In JSON text, "\nRefund" would read as one word, and "caf\u00e9" as two. */
function unescaped(text: string): string {
  if (!/^\s{0,20}[[{"]/.test(text)) return text;
  return text.replace(/\\(?:u([\da-f]{4})|[nrt\\])/g, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : " ",
  );
}

function wordsIn(value: Json): string {
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return value.map(wordsIn).join(" ");
  return Object.entries(value)
    .map(([key, inner]) => `${key} ${wordsIn(inner)}`)
    .join(" ");
}

/** Every trial of a run has the same system prompt, so its words are kept apart and searched only on request. */
export function trialTerms({ task, card, steps, stopReason, metadata }: Trial): string[] {
  const texts = (system: boolean): string[] =>
    steps.filter(({ kind }) => (kind === "system") === system).map(textOf);
  const terms = termsOf([task, card.instruction, stopReason, ...texts(false)].join("\n"));
  for (const term of promptTerms(texts(true).join("\n")))
    if (!terms.has(term)) terms.add(IN_SYSTEM_PROMPT + term);
  for (const step of steps) if (step.kind === "tool") terms.add(toolTerm(step.name).text);
  let room = MOST_METADATA_TERMS;
  for (const [key, value] of fieldsOf(metadata)) {
    if (room-- === 0) break;
    terms.add(metadataTerm(key, value).text);
  }
  return [...terms];
}

let lastPrompt = { text: "", terms: new Set<string>() };

function promptTerms(text: string): Set<string> {
  if (text !== lastPrompt.text) lastPrompt = { text, terms: termsOf(text) };
  return lastPrompt.terms;
}

/** Each plain value under its dotted key. The items of a list share the list's key. */
function* fieldsOf(value: Json, key = ""): Generator<[string, string]> {
  if (isExactNumber(value)) yield [key, value.$exact];
  else if (typeof value !== "object" || value === null) yield [key, String(value)];
  else if (Array.isArray(value)) for (const item of value) yield* fieldsOf(item, key);
  else
    for (const [name, inner] of Object.entries(value)) yield* fieldsOf(inner, key ? `${key}.${name}` : name);
}

export function toolTerm(name: string): Term {
  return { text: TOOL + digest(name) };
}

export function metadataTerm(key: string, value: string): Term {
  return { text: METADATA + digest(`${key.trim()}=${value.trim()}`.toLowerCase()) };
}

function digest(text: string): string {
  return hash("sha1", text).slice(0, 12);
}

/** The same terms, wherever they stand. */
export function alsoInPrompts(terms: Term[]): Term[] {
  return terms.flatMap((term) => [term, { ...term, text: IN_SYSTEM_PROMPT + term.text }]);
}
