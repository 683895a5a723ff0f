// Keys, email addresses, phone and card numbers, found by their shape or by the name beside them. A long number alone
// is far more often an id, so it is left as it is unless something says otherwise.

export type SensitiveKind = "key" | "email" | "card" | "phone";

/** Well-known key shapes, a password in an address, and `NAME=value` or `--name value` in a command line. */
export const KEY_SHAPES = [
  /\b(?:sk-|[sr]k_(?:live|test)_|whsec_|gsk_|xai-|hf_|gh[pousr]_|github_pat_|glpat-|npm_|pypi-|xox[abprs]-|AIza|AKIA|ASIA)(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}/g,
  /(?<=\bBearer )[\w.~+/=-]{8,}/g,
  /(?<=:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /(?<=(?:api[_-]?key|token|secret|password|[?&](?:key|sig))=|--(?:api-key|token|password) )[^\s&"']+/gi,
];

/** Between a name and its value, in prose, Markdown or JSON: `phone": "`, `phone number is **`. */
const LEADS_TO = String.raw`[\s"'\x60*\\:=#.([“‘]{0,8}(?:(?:is|was|to|at|on|of|as|now|from)\b[\s"'\x60*:(“‘]{1,5}){0,2}`;
const NUMBER = String.raw`(?:[ _-]?(?:number|num|no)s?)?`;
/** A part of a longer word or number, such as a UUID, a decimal or an amount, is none of these. JSON's `\n` is no word. */
const ALONE = String.raw`(?<![A-Za-z](?<!\\[nt])|[\d_$€£¥+]|[A-Za-z\d][-./]|\d,)`;
/** An extension, as in 555-0132x12, may follow. */
const ENDS = String.raw`(?:(?=x\d{1,5}\b)|(?![A-Za-z\d_%]|[-/][A-Za-z\d]|[.,:]\d))`;
const GAP = String.raw`[ \u00a0\u202f.\u2010-\u2013-]`;

/** Latin only: other scripts put no space between a sentence and an address in it. */
const LETTER = String.raw`\p{Script=Latin}\d`;

const SECRET_NAME = String.raw`(?:(?:api|access|secret|private|licen[cs]e|signing)[ _-]?key|(?:access|auth|refresh|session|api|bot)[ _-]?token|secret|pass(?:word|wd|phrase|code))`;
const KEY_CHARACTER = String.raw`[\w!#$%&+./:=?@^~-]`;
const PHONE_NAME = String.raw`(?<![a-z])(?:(?:tele|cell ?)?phones?|mobile|cell|tel|fax|whatsapp|msisdn|tel[eé]fono?|téléphone|(?:call|text|reach|ring) (?:me|us|you|him|her|them)(?: back)?|(?:contact|callback)(?=[ _-]?n))|电话|電話|手机`;
const CARD_NAME = String.raw`(?<![a-z])(?:(?<!gift[ _-]?)card|cc|pan|visa|mastercard|amex)`;
const NAMED_AS_ID = new RegExp(
  String.raw`(?<![a-z])(?:id|order|ticket|tracking|invoice|item|product|booking|reservation|confirmation|reference|ref|serial|imei|isbn|sku|flight|transaction|timestamp)s?${NUMBER}${LEADS_TO}$`,
  "i",
);
/** How the numbers of Visa, Mastercard, Amex, Diners, JCB, Discover and UnionPay begin, and how long they are. */
const CARD_NUMBER = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:4\d|62)\d{17})$/;

interface Detector {
  kind: SensitiveKind;
  /** Its match ends in the value, which is its first group if it has one. */
  pattern: RegExp;
  /** `before` is the text that leads up to the value. */
  accepts?: (value: string, before: string) => boolean;
}

const shaped = (source: string): RegExp => new RegExp(`${ALONE}${source}${ENDS}`, "g");
const named = (name: string, value: string): RegExp =>
  new RegExp(`(?:${name})${NUMBER}${LEADS_TO}(${value})${ENDS}`, "gi");

let detectors: Detector[] | undefined;

/** Of two matches that overlap, the earlier detector's counts. */
function allDetectors(): Detector[] {
  return (detectors ??= [
    { kind: "key", pattern: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*-----|$)/g },
    { kind: "key", pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g },
    ...KEY_SHAPES.map((pattern): Detector => ({ kind: "key", pattern, accepts: looksSecret })),
    {
      kind: "key",
      pattern: /(?<=\bBasic )[A-Za-z\d+/]{12,}={0,2}/g,
      accepts: (value) => /[\d=]/.test(value),
    },
    {
      kind: "key",
      pattern: new RegExp(
        String.raw`${SECRET_NAME}(?=[\s"'*\\:=])${LEADS_TO}(${KEY_CHARACTER}{6,200})(?<![.:])(?![({])`,
        "gi",
      ),
      accepts: (value) => looksSecret(value) && /\d/.test(value) && !isDate(value),
    },
    {
      kind: "email",
      pattern: new RegExp(
        String.raw`(?<![${LETTER}])[${LETTER}](?:[${LETTER}._%+-]|(?<=\b\w)'){0,63}(?:@|%40)(?:(?:[${LETTER}-]{1,63}\.){1,8}[a-zA-Z]{2,24}(?![a-zA-Z\d])|[${LETTER}.-]{0,63}(?=…))`,
        "gu",
      ),
      // Not a picture's density, nor a git remote.
      accepts: (value) => !/@\dx\.|^git@/.test(value),
    },
    { kind: "card", pattern: named(CARD_NAME, String.raw`\d(?:${GAP}?\d){12,18}`) },
    {
      kind: "card",
      pattern: shaped(String.raw`(?:\d{4}(?:${GAP}\d{4}){3}|\d{4}${GAP}\d{6}${GAP}\d{4,5}|\d{14,19})`),
      accepts: (value, before) => isCardNumber(digitsOf(value)) && !NAMED_AS_ID.test(before),
    },
    {
      kind: "phone",
      pattern: shaped(String.raw`(?:\+|\(\+)[1-9]\d{0,2}\)?(?:${GAP}?\(\d{1,4}\))?(?:${GAP}?\d){6,12}`),
      accepts: (value) => digitsOf(value).length >= 9 && !isDate(value) && !/^\+\d+\.\d+$/.test(value),
    },
    {
      kind: "phone",
      pattern: shaped(
        String.raw`(?:(?:00)?1${GAP})?(?:\(\d{3}\)${GAP}?\d{3}${GAP}|\d{3}[\u2010-\u2013-]\d{3}[\u2010-\u2013-]|\d{3}\.\d{3}\.|(?<!\d )[2-9]\d\d \d{3}[ -])\d{4}`,
      ),
      accepts: (_, before) => !NAMED_AS_ID.test(before),
    },
    {
      // Within most countries, a number starts with 0.
      kind: "phone",
      pattern: shaped(String.raw`(?<!\d )(?:0[1-9]\d{0,3}|\(0[1-9]\d{0,3}\))(?:${GAP}\d{2,8}){1,4}`),
      accepts: (value, before) =>
        [10, 11, 12].includes(digitsOf(value).length) &&
        !isDate(value) &&
        !/^\d+\.\d+$/.test(value) &&
        !NAMED_AS_ID.test(before),
    },
    {
      kind: "phone",
      pattern: named(PHONE_NAME, String.raw`[+(]{0,2}\d(?:\)?${GAP}?\(?\d){6,14}`),
      accepts: (value) => !isDate(value) && !/^\d+\.\d\d?$/.test(value),
    },
  ]);
}

export interface Sensitive {
  kind: SensitiveKind;
  value: string;
  start: number;
}

/** In the order of the text, and never overlapping. */
export function findSensitive(text: string): Sensitive[] {
  const found: Sensitive[] = [];
  let taken: Uint8Array | undefined;
  for (const { kind, pattern, accepts } of allDetectors()) {
    for (const { 0: whole, 1: value = whole, index } of text.matchAll(pattern)) {
      const end = index + whole.length;
      const start = end - value.length;
      if (taken?.subarray(start, end).includes(1)) continue;
      if (accepts && !accepts(value, text.slice(Math.max(0, start - 40), start))) continue;
      (taken ??= new Uint8Array(text.length)).fill(1, start, end);
      found.push({ kind, value, start });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

export function digitsOf(value: string): string {
  return value.replace(/\D/g, "");
}

function isDate(value: string): boolean {
  return /(?<!\d)(?:(?:19|20)\d\d([-./])[01]\d\1[0-3]\d|[0-3]\d([-./ ])[0-3]\d\2(?:19|20)\d\d)(?!\d)/.test(
    value,
  );
}

/** Not a plain word, a variable, a call or a mask. */
function looksSecret(value: string): boolean {
  return !/^[[<{$%(]|^\w+(?:\.\w+)*[([]|^(?:None|null|true|false|self\.\w+)\W*$/i.test(value);
}

/** By its issuer and Luhn's check digit. */
function isCardNumber(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = Number(digits.at(-1 - place)) * (place % 2 === 1 ? 2 : 1);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0 && CARD_NUMBER.test(digits);
}
