// A line that gives values of what was just done, such as "Check-in: 1 June" or "`retry.ts`, with `backOff`".
import { type Part, partsOf } from "./grammar";
import type { Sentence } from "./sentences";
import { type Token, tokensOf } from "./tokens";

export interface Detail {
  /** The whole line. */
  parts: Part[];
  /** Where it gives one value under a name. `gloss` is what stands in brackets after it. */
  field?: { label: Token[]; value: Part[]; gloss: Part[] };
  /** It has no word that denies, foretells or supposes, so that its values alone can bear it out. */
  isPlain: boolean;
  isListed: boolean;
}

const LONGEST_LABEL = 5;
const LONGEST_VALUE = 12;
const MAY_HAVE_VALUE = /[\d`:|]|[A-Z]{5}| is /;
const NOT_PLAIN =
  /\b(?:not|never|cannot|will|would|should|could|can|may(?! \d)|might|must|if|please|need\w*|fail\w*|still|unable|but|instead|pending|already|problem|cause)\b|n['’]t\b|['’]ll\b|[❌⚠]/iu;

export function detailOf({ text: sentence, listed }: Sentence): Detail | undefined {
  if (!MAY_HAVE_VALUE.test(sentence) || /[?:]\**$/.test(sentence)) return undefined;
  const isPlain = !NOT_PLAIN.test(sentence.replace(/`[^`]*`/g, ""));
  if (!isPlain && !/[:|]| is /.test(sentence)) return undefined;
  const tokens = tokensOf(sentence.replace(/^\|/, " ").replace(/\|$/, "")).filter(
    ({ text }) => !/^[✓✅!]$/u.test(text),
  );
  return { parts: partsOf(tokens, "other", "finish"), field: fieldIn(tokens), isPlain, isListed: listed };
}

function fieldIn(tokens: Token[]): Detail["field"] {
  const isSentence = /^(?:your|the)$/.test(tokens[0]?.word ?? "");
  const at = tokens.findIndex(({ word }) => word === ":" || word === "|" || (isSentence && word === "is"));
  if (at <= 0 || at > LONGEST_LABEL || /^(?:quote|id|number)$/.test(tokens[0]?.kind ?? "")) return undefined;
  const rest = tokens.slice(at + 1).filter(({ word }, place) => place > 0 || word !== "now");
  const bracket = rest.findIndex(({ word }, place) => place > 0 && word === "(");
  const value = partsOf(bracket === -1 ? rest : rest.slice(0, bracket), "target", "change");
  // "The price is high" gives no value.
  const isValue =
    tokens[at]?.word !== "is" || value.every(({ kind, word }) => kind !== "word" || word === "at");
  if (
    !isValue ||
    value.length === 0 ||
    value.length > LONGEST_VALUE ||
    value.some(({ role }) => role === "aside")
  )
    return undefined;
  return { label: tokens.slice(0, at), value, gloss: partsOf(rest.slice(value.length), "other", "change") };
}
