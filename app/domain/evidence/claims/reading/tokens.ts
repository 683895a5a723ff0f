// A sentence as words and values: ids, sums, dates, times, paths, quotations and code.
import { cachedByName } from "../../names";

export type TokenKind =
  "word" | "mark" | "code" | "quote" | "path" | "id" | "money" | "date" | "time" | "number";

export interface Token {
  kind: TokenKind;
  start: number;
  end: number;
  /** As written, without quotation marks or backticks. */
  text: string;
  /** A word or mark in lower case, and "" for a value, so that grammar never mistakes one for the other. */
  word: string;
  /** Of a sum or number; of a time, in minutes from midnight. */
  number?: number;
}

export const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\\b";
const DAY = "\\d{1,2}(?:st|nd|rd|th)?\\b";
const DATE = `\\d{4}[-/]\\d\\d[-/]\\d\\d(?!\\d)|${MONTH}\\.? ${DAY}(?!:)(?:,? \\d{4}\\b)?|${DAY} (?:of )?${MONTH}(?:,? \\d{4}\\b)?|\\d{1,2}/\\d{1,2}/\\d{4}\\b`;
const TIME = "T?\\d{1,2}:\\d\\d(?::\\d\\d)?(?: ?[aApP]\\.?[mM]\\b)?Z?|\\d{1,2} ?[aApP]\\.?[mM]\\b";
const DIGITS = "\\d+(?:[.,]\\d+)*";
const CURRENCY = "(?:USD|EUR|GBP|CAD|AUD|JPY|CNY|RMB|INR|CHF)";
const MONEY = `(?:[-−]?(?:[A-Z]{1,2})?[$€£¥₹]|${CURRENCY}) ?[-−]?${DIGITS}[kM]?|${DIGITS} ?(?:[€£]|(?:${CURRENCY}|dollars?|euros?|pounds|yuan|yen)\\b)`;
const TOKEN = new RegExp(
  [
    "`(?<code>[^`]+)`",
    '["“](?<quote>[^"“”]+)["”]',
    "(?<![\\p{L}\\d])['‘](?<single>\\S(?:[^'‘’]|['’](?=\\p{L}))*?)['’](?![\\p{L}\\d])",
    "(?<skipped>(?<=\\])\\([^)\\s]*\\)|°[CF]?)",
    `(?<money>${MONEY})`,
    `(?<date>${DATE})`,
    `(?<time>${TIME})`,
    "(?<clitic>n['’]t\\b|['’](?:s|ve|re|m|ll|d)\\b)",
    // A route such as JFK-ATL is its two ends.
    "(?<plain>[A-Z]{3}(?=-[A-Z]{3}\\b(?!-\\d))|(?:[#@+]|(?<![\\p{L}\\d.])(?:[~.]{0,2}/|\\.))?[\\p{L}\\d_](?:(?!n['’]t)[\\p{L}\\d_]|(?<=\\d),(?=\\d{3})|(?:://|::|[./@+=-])+(?=[\\p{L}\\d_]))*[/%]?)",
    "(?<mark>[,;:()!?—–→|✓✅]|->|--|(?<= )-(?= ))",
  ].join("|"),
  "gu",
);
const FILE_NAME =
  /^[\w./~@+-]*(?:[\w-]\.(?:py[ix]?|[cm]?[jt]sx?|go|rs|java|kts?|scala|rb|php|[ch](?:pp|c|h)?|cs|swift|sh|sql|r|lua|vue|svelte|s?css|html?|md|mdx|rst|txt|jsonl?|ya?ml|toml|ini|cfg|conf|xml|lock|mod|sum|gradle|csv|tsv|xlsx?|docx?|pptx?|pdf|png|jpe?g|svg|log|ipynb|proto|tf|patch|diff|zip|gz|tex|db|properties)|\b(?:Dockerfile|Makefile|README|LICENSE|CHANGELOG|Gemfile)|(?:^|\/)\.(?:\w+ignore|env|\w+rc))(?::\d+(?:-\d+)?)?$/;
const FOLDER = /^(?:[~.]{0,2}\/[\w.-][\w./-]*|[\w.-][\w./-]*\/)$/;
const PRODUCT_NAME = /^(?:Node|Next|Vue|React|Express|Nuxt|Three|Chart|D3)\.js$/;
const NUMBER = /^(?:\d{1,3}(?:,\d{3})+|0|[1-9]\d{0,14})(?:\.\d+)?%?$/;
const NUMBER_WORDS = new Map(
  "zero one two three four five six seven eight nine ten eleven twelve"
    .split(" ")
    .map((word, number) => [word, number]),
).set("both", 2);
const ODD_WORD = /^\d+(?:st|nd|rd|th)$|^(?:e\.g|i\.e)$|^\p{L}+(?:\/\p{L}+)$/u;
/** Not before a number, since it may be a month. */
const PLAIN_WORD = / ?(?:[a-z]+(?=[ ,]|[.!:]?$)|[A-Z][a-z]*(?=,| \D|[.!:]?$))/y;
const CLITICS: Record<string, string> = {
  "n't": "not",
  "'ve": "have",
  "'re": "are",
  "'m": "am",
  "'ll": "will",
  "'d": "would",
};
const WHOLE_MONEY = new RegExp(`^(?:${MONEY})$`);
const WHOLE_DATE = new RegExp(`^(?:${DATE})$`);
const ANY_DATE = new RegExp(DATE, "g");

export function tokensOf(sentence: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < sentence.length) {
    // Most tokens are plain words, which need none of the long pattern.
    PLAIN_WORD.lastIndex = at;
    if (PLAIN_WORD.test(sentence)) {
      const start = sentence[at] === " " ? at + 1 : at;
      at = PLAIN_WORD.lastIndex;
      tokens.push(tokenAt(start, at, readPlain(sentence.slice(start, at))));
      continue;
    }
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(sentence);
    if (!match) break;
    at = TOKEN.lastIndex;
    if (match.groups?.skipped === undefined) tokens.push(tokenAt(match.index, at, readMatch(match)));
  }
  return tokens;
}

type Reading = Pick<Token, "kind" | "text" | "word" | "number">;

function tokenAt(start: number, end: number, { kind, text, word, number }: Reading): Token {
  return { kind, start, end, text, word, number };
}

function value(kind: TokenKind, text: string, number?: number): Reading {
  return { kind, text, word: "", number };
}

function readMatch({ 0: text, groups = {} }: RegExpExecArray): Reading {
  const { code, quote, single, money, date, time, clitic, plain } = groups;
  if (plain !== undefined) return readPlain(text);
  if (money !== undefined) return readMoney(text);
  if (date !== undefined) return value("date", text);
  if (time !== undefined) return value("time", text, minutesOf(text));
  if (code !== undefined) return readEnclosed(code, "code");
  const quoted = quote ?? single;
  if (quoted !== undefined) return readEnclosed(quoted.replaceAll("*", "").replace(/[.,]$/, ""), "quote");
  const short = text.replace("’", "'");
  return {
    kind: clitic === undefined ? "mark" : "word",
    text,
    word: CLITICS[short] ?? short,
    number: undefined,
  };
}

const readPlain = cachedByName((text): Reading => {
  const word = text.toLowerCase();
  if (/^[\p{L}-]+$/u.test(text) && !FILE_NAME.test(text))
    return { kind: "word", text, word, number: NUMBER_WORDS.get(word) };
  if (NUMBER.test(text)) return value("number", text, Number(text.replace(/[,%]/g, "")));
  if (isPath(text)) return value("path", text);
  if (/^\d+(?:\.\d+)?-\p{Ll}{3,}$/u.test(text)) return value("number", text, Number.parseFloat(text));
  if (ODD_WORD.test(text) || PRODUCT_NAME.test(text)) return { kind: "word", text, word, number: undefined };
  return value(/[\d@#]|:\/\/|^www\./.test(text) ? "id" : "code", text);
});

function readEnclosed(text: string, kind: "quote" | "code"): Reading {
  if (isPath(text)) return value("path", text);
  if (WHOLE_MONEY.test(text)) return readMoney(text);
  if (WHOLE_DATE.test(text)) return value("date", text);
  if (NUMBER.test(text)) return readPlain(text);
  return value(/^[#\w.-]*\d[\w.-]*$|^\S+@\S+$/.test(text) ? "id" : kind, text);
}

function readMoney(text: string): Reading {
  const [, digits = "", scale] = /(\d[\d.,]*)([kM]$)?/.exec(text) ?? [];
  // In "€1.234,50" the comma is the decimal mark.
  const plain = /,\d{1,2}$/.test(digits)
    ? digits.replaceAll(".", "").replace(",", ".")
    : digits.replaceAll(",", "");
  return value("money", text, Number(plain) * (scale === "k" ? 1e3 : scale ? 1e6 : 1));
}

/** Code such as `npm run lint`, as against `limit = 10`. */
export function isCommandLine(code: string): boolean {
  return /^(?:\w+=\S+ )*[a-z.][\w./-]* [\w-]/.test(code);
}

function isPath(text: string): boolean {
  return text.length <= 300 && (FILE_NAME.test(text) || FOLDER.test(text)) && !PRODUCT_NAME.test(text);
}

function minutesOf(time: string): number {
  const [, hours, minutes = "0", half] = /(\d+)(?::(\d\d))?(?::\d\d)? ?([ap])?/i.exec(time) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return hour * 60 + Number(minutes);
}

export function timesIn(text: string): number[] {
  if (/^\d{1,2}-\d{1,2}$/.test(text)) return text.split("-").map(minutesOf);
  return (text.match(/(?<![\d:+-])\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m\b)?|\b\d{1,2} ?[ap]m\b/gi) ?? []).map(
    minutesOf,
  );
}

export interface Day {
  year?: number;
  month: number;
  day: number;
}

/** 03/04/2025 gives both of its readings. */
export const daysIn = cachedByName((text): Day[] => {
  return (text.match(ANY_DATE) ?? []).flatMap((date): Day[] => {
    const [first = 0, second = 0, third = 0] = (date.match(/\d+/g) ?? []).map(Number);
    const month = MONTHS.findIndex((name) => date.toLowerCase().includes(name)) + 1;
    if (month > 0) return [{ month, day: first, year: second || undefined }];
    if (first > 31) return [{ year: first, month: second, day: third }];
    return [
      { year: third, month: first, day: second },
      { year: third, month: second, day: first },
    ];
  });
});

export function weekdayOf({ year, month, day }: Day): string | undefined {
  return year ? WEEKDAYS[new Date(Date.UTC(year, month - 1, day)).getUTCDay()] : undefined;
}

export function isSameDay(a: Day, b: Day): boolean {
  return a.month === b.month && a.day === b.day && (!a.year || !b.year || a.year === b.year);
}
