// Single values of the record, and whether one is a value that the agent named.
import { isJsonObject, type Json } from "../../../json";
import { clip } from "../../../text";
import { conceptsOf, isStatusName } from "../../lexicon";
import { cachedByName, isIdName, singular, wordsOf } from "../../names";
import { isKeyedRow, numberOf, textOf } from "../../values";
import type { Particular } from "../reading/particulars";
import { daysIn, isSameDay, timesIn, weekdayOf } from "../reading/tokens";

export interface Fact {
  /** "" for a result that is only text. */
  field: string;
  /** The field that holds its list or group; "" at the top of a record. */
  within: string;
  text: string;
  plain?: string;
  number?: number;
  /** It is the length of a list. */
  counts?: true;
  /**
   * `asked`: an argument. `set`: the act left it so. `kept`: the record had it before and after. `was`: the act
   * replaced it. `denied`: it was asked for, and the record kept another. `read`: a read showed it of something that
   * the act names.
   */
  role: "asked" | "set" | "kept" | "was" | "denied" | "read";
}

const MOST_FACTS = 600;
const LONGEST_TEXT = 4000;
const PAIR =
  /(?:^|[\n{,])[ -]*['"]?([A-Za-z_][\w ]{0,40})['"]?: +(?:'([^'\n]*)'|"([^"\n]*)"|([^\n,{}[\]]+))/g;
const NUMBER_AS_TEXT = /^-?[$€£]?(?:0|[1-9][\d,]{0,18})(?:\.\d+)?$/;
const SUM_IN_TEXT = /(?<![\w.-])(?:[$€£]\s?\d[\d,]*(?:\.\d+)?|\d[\d,]*\.\d\d?(?![\w.]\w))/g;
const DATE_OR_TIME = /\d[-:]\d\d[-:]/;

export function factsOf(value: Json | undefined, role: Fact["role"], name = ""): Fact[] {
  const facts: Fact[] = [];
  const visit = (held: Json | undefined, field: string, within: string): void => {
    if (held === undefined || held === null || facts.length >= MOST_FACTS) return;
    if (typeof held !== "object") {
      if (typeof held === "string" && role !== "asked" && /^\s*\{\s*['"]/.test(held))
        facts.push(...factsInText(held, role));
      else facts.push(factOf(field, within, held, role));
    } else if (Array.isArray(held)) {
      facts.push({ ...factOf(field, within, held.length, role), counts: true });
      for (const item of held) visit(item, field, within || field);
    } else if (isJsonObject(held)) {
      const holder = isKeyedRow(field, held) ? within : field;
      for (const inner of Object.keys(held)) {
        if (isKeyedRow(inner, held[inner])) facts.push(factOf("id", field, inner, role));
        visit(held[inner], inner, holder);
      }
    } else facts.push(factOf(field, within, held, role));
  };
  visit(value, name, "");
  return facts;
}

/** A result that is not JSON: the whole of it, and each `name: value` of YAML or a Python dictionary in it. */
export function factsInText(whole: string, role: Fact["role"]): Fact[] {
  const text = whole.slice(0, LONGEST_TEXT);
  const pairs = [...text.matchAll(PAIR)].map(([, field = "", single, double, bare]) =>
    factOf(field, "", (single ?? double ?? bare ?? "").trim(), role),
  );
  return [factOf("", "", text.trim(), role), ...pairs];
}

function factOf(field: string, within: string, value: Json, role: Fact["role"]): Fact {
  const text = textOf(value).slice(0, LONGEST_TEXT);
  const isText = typeof value === "string" && NUMBER_AS_TEXT.test(text);
  return {
    field,
    within,
    text,
    plain: undefined,
    number: isText ? Number(text.replace(/[$€£,]/g, "")) : numberOf(value),
    counts: undefined,
    role,
  };
}

/** The act asked for it or left it behind. */
export function isOwn({ role }: Fact): boolean {
  return role === "asked" || role === "set";
}

/** A status that the call asked for. One in its result may be the call's own. */
export function isStatusGiven({ role, field, within }: Fact): boolean {
  return role === "asked" && within === "" && isStatusName(field);
}

export function isSwitch({ text }: Fact): boolean {
  return /^(?:true|false)$/i.test(text);
}

/** The tool's words about what it did. */
export function isMessage({ role, field, text }: Fact): boolean {
  return role === "set" && text.length < 300 && /^(?:|message|output|result|response|text)$/.test(field);
}

/** Whether its field, or the list or group that holds it, is named by one of these concepts. */
export function isUnder(fact: Fact, concepts: string[]): boolean {
  return isCalled(fact, concepts) || conceptsOf(fact.within).some((concept) => concepts.includes(concept));
}

export function isCalled({ field }: Fact, concepts: string[]): boolean {
  return conceptsOf(field).some((concept) => concepts.includes(concept));
}

export function has(fact: Fact, said: Particular): boolean {
  const { sort, text, number = Number.NaN } = said;
  if (fact.counts) return false;
  switch (sort) {
    case "money":
      if (fact.number === undefined) return sumsInText(fact.text).some((sum) => isSameSum(sum, number));
      return isSameSum(fact.number, number) && !isIdName(fact.field) && !/percent|pct/i.test(fact.field);
    case "count":
    case "quantity":
      if (fact.number !== undefined) return fact.number === number;
      return holds(fact.text, text.replace(/[,%]/g, "")) && !DATE_OR_TIME.test(fact.text);
    case "date":
      return daysIn(fact.text).some((day) => daysIn(text).some((one) => isSameDay(day, one)));
    case "weekday":
      return (
        daysIn(fact.text).some((day) => weekdayOf(day) === text.toLowerCase()) ||
        holds(plainOf(fact), plainOf(said))
      );
    case "time":
      return fact.number === undefined && timesIn(fact.text).includes(number);
    case "ending":
      return fact.text.endsWith(text) || holds(fact.text, text);
    case "id": {
      // A short number could be any field's.
      if (
        text.length <= 2 &&
        fact.number !== undefined &&
        !/id|num|^$/i.test(fact.field) &&
        !isUnder(fact, said.label)
      )
        return false;
      if (!plainOf(fact).includes(plainOf(said))) return fact.number === Number(text) && /^\d+$/.test(text);
      const id = text.toLowerCase().replace(/^[#@]/, "");
      return (/^\d+$/.test(id) && fact.text.replace(/^0+/, "") === id) || holds(fact.text.toLowerCase(), id);
    }
    default:
      return (
        holds(plainOf(fact), plainOf(said)) ||
        (sort === "name" && text.endsWith("s") && holds(plainOf(fact), singular(plainOf(said))))
      );
  }
}

/** Each value is held against many others, so it is worked out once. */
export function plainOf(value: Fact | Particular): string {
  return (value.plain ??= plain(value.text));
}

/** Whether a text has these characters with no letter or digit next to them, and not as part of a decimal. */
export function holds(text: string, value: string): boolean {
  if (value === "") return false;
  for (let at = text.indexOf(value); at !== -1; at = text.indexOf(value, at + 1)) {
    const [before, after] = [
      text.slice(Math.max(0, at - 2), at),
      text.slice(at + value.length, at + value.length + 2),
    ];
    const isInDecimal = /^\d+$/.test(value) && (/\d\./.test(before) || /\.\d/.test(after));
    if (!isInDecimal && !/[\p{L}\d]/u.test(before.slice(-1) + after.slice(0, 1))) return true;
  }
  return false;
}

/** In lower case, with one space for whatever stands between words. */
export const plain = cachedByName((text): string =>
  text
    .toLowerCase()
    .replace(/\\n|[^\p{L}\d]+/gu, " ")
    .trim(),
);

export function isSameSum(a: number, b: number): boolean {
  return Math.abs(Math.abs(a) - Math.abs(b)) < 0.0051;
}

export function sumsInText(text: string): number[] {
  return (text.match(SUM_IN_TEXT) ?? []).map((sum) => Number(sum.replace(/[^\d.]/g, "")));
}

export function nameOf({ field, within }: Fact): string {
  // "The to" and "the expires" are no English.
  if (/^(?:to|from|at|on|by|expires|starts|ends)$/.test(field)) return `\`${field}\` field`;
  return wordsOf(/^(?:id|amount|value)$/.test(field) ? `${within} ${field}` : field).join(" ") || "result";
}

export function shownValue({ text }: Fact): string {
  return `\`${clip(text.replace(/[`\s]+/g, " "), 60)}\``;
}

/** "The cabin is still `economy`", with no full stop. */
export function told(fact: Fact): string {
  return `The ${nameOf(fact)} is ${fact.role === "kept" ? "still " : ""}${shownValue(fact)}`;
}
