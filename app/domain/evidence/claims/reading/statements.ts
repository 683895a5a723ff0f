// Breaks a sentence into the things that it says were done.
import { type Deed, deedOf, isIdle, wordSet } from "../../lexicon";
import { AUXILIARIES, DETERMINERS, type Part, partsOf, wordAt } from "./grammar";
import type { Form, Predicate, Voice } from "./clause";
import { COMPLETE, predicatesOf } from "./predicates";
import type { Sentence } from "./sentences";
import { isCommandLine, type Token, tokensOf } from "./tokens";

export interface Statement {
  form: Form;
  voice: Voice;
  isPresent?: boolean;
  verb: Token;
  deed: Deed | undefined;
  /** Every other token of its clause, in order. */
  parts: Part[];
}

/** Most sentences have none of these, and need not be read further. */
const MAY_STATE =
  /\b(?:[a-z]+ed|now|pass(?:es|ing)?|green|ok|clean(?:ly)?|split|succeeds?|compiles|(?:0|no) failures|complete|successful|done|set|reset|sent|made|paid|built|bought|sold|(?:re|over)?wr[oi]t+en?|(?:un)?frozen?|withdr[ae]wn?|put|ran|(?:went|gone) through|able to|in place)\b/gi;
/** "It will be sent", "if needed", "the updated total". */
const STATES_NOTHING = /(?:\b(?:be|being|if|as|the|an?|your|not|any|for|with) )$|\bnot been $/i;
const BOLD_LABEL = /^\W{0,4}\*\*[^*]{1,80}?(?:\*\*(?: \([^)]{1,200}\))? ?[:—–-]|:\*\*)/u;
const STARTS_WITH_FILE = /^[\W_]{0,5}[\w./@~-]{2,200}\.\w{1,6}\b/;
const CHECKED_WITH =
  /^[^\w`]*(?:I )?(?:verif(?:ied|ication)|validat(?:ed|ion)|test(?:ed|ing|s run)|checks)(?: (?:it |this )?(?:with|using|via))?\**(?::\**| (?=`))/i;
const GOOD_NEWS = wordSet(
  "and clean no issues errors warnings exits exit code runs ok OK tasks pass passed successful",
);
const ENDS_LABEL = wordSet(": — – - |");
/** Before the verb, these make a clause a condition, a wish, a denial or somebody else's words. */
const UNSAYS =
  wordSet(`if once when whenever until whether unless ensure ensures ensuring sure said say says mentioned
  told assuming assume suppose will would should could may might must no not none nothing never neither nor cannot let
  verify see hear sounds indicate hope hopefully seems appears maybe perhaps why how whatever typically usually normally generally`);
/** These do so as a clause's first word, and elsewhere are nouns or parts of a description. */
const UNSAYS_FIRST = wordSet("check previously originally before after what where");
const WENT_WELL = wordSet("succeeded through");
const ENDS_WORK = wordSet("completed finished started done made performed executed");
const LOOKING = /^(?:check|search|review|analy[sz]|investigat|look|read|research|audit|verif)/;
/** One confirms these by making them firm, and anything else by looking it up. */
const CONFIRMABLE = /^(?:booking|reservation|order|appointment|payment|purchase|cancellation|transfer)s?$/;
const NOT_A_DOER = wordSet("me us default email e-mail a an card credit");

export function statementsOf(sentence: string): Statement[] {
  const isQuestion = /\?\W*$/.test(sentence.slice(-6)) && !/[;—]|, (?:but|and) /.test(sentence);
  if (isQuestion || !mayState(sentence)) return [];
  const tokens = tokensOf(sentence);
  const predicates = withoutRepeatingLabel(predicatesOf(tokens), tokens, sentence);
  let subject: Token[] = [];
  return predicates.flatMap((predicate, number) => {
    if (!predicate.sharesSubject) subject = tokens.slice(predicate.subject ?? predicate.from, predicate.from);
    return statementOf(tokens, predicate, subject, predicates[number + 1]) ?? [];
  });
}

function mayState(sentence: string): boolean {
  MAY_STATE.lastIndex = 0;
  for (let cue = MAY_STATE.exec(sentence); cue; cue = MAY_STATE.exec(sentence)) {
    const word = cue[0].toLowerCase();
    const isIdleVerb =
      word !== "passed" &&
      word !== "succeed" &&
      word.endsWith("ed") &&
      (word.endsWith("eed") || isIdle(word));
    if (!isIdleVerb && !STATES_NOTHING.test(sentence.slice(Math.max(0, cue.index - 10), cue.index)))
      return true;
  }
  return false;
}

/** "`a.py`: the new helper", in a list of changes, says that the file was changed. */
export function listedFile(sentence: string): Statement | undefined {
  if (!STARTS_WITH_FILE.test(sentence)) return undefined;
  const [file, ...rest] = tokensOf(sentence).filter(({ word }) => word !== "|");
  const isLabel = !rest[0] || /^[:—–(-]/.test(rest[0].word) || rest[1]?.kind === "path";
  if (file?.kind !== "path" || !isLabel) return undefined;
  // What it says of the file is not checked, but for a count.
  const said = partsOf(rest, "aside", "change").map(
    (part, at): Part =>
      part.kind === "number" && !wordAt(rest, at - 1).startsWith("line") ? { ...part, role: "object" } : part,
  );
  const parts: Part[] = [{ ...file, role: "other", opener: "in" }, ...said];
  return { form: "deed", voice: "state", verb: { ...file, word: "changed" }, deed: "change", parts };
}

/** "Verified with `go test ./...`", or a command in a list with nothing but good news after it, says that it passed. */
export function listedCommand({ text: sentence, listed }: Sentence): Statement | undefined {
  const opening = (CHECKED_WITH.exec(sentence) ?? (listed ? /^[✓✅\s]*(?=`)/u.exec(sentence) : null))?.[0];
  if (opening === undefined || !sentence.includes("`")) return undefined;
  const tokens = tokensOf(sentence).filter(({ start, kind }) => start >= opening.length && kind !== "mark");
  const commands = tokens.filter(({ kind, text }) => kind === "code" && isCommandLine(text));
  const [verb] = commands;
  const isGoodNews = (token: Token): boolean =>
    commands.includes(token) || GOOD_NEWS.has(token.text) || /^\d+(?:\/\d+)?$/.test(token.text);
  if (!verb || !tokens.every(isGoodNews) || /[1-9]\d* (?:issues|errors)|(?:exits?|code) [1-9]/.test(sentence))
    return undefined;
  const values = tokens.filter(({ word, text }) => word === "" && text !== "0");
  return { form: "passes", voice: "own", verb, deed: undefined, parts: partsOf(values, "object", undefined) };
}

/** In "**Added a retry**: I wrapped the call…", the label only repeats what follows. */
function withoutRepeatingLabel(predicates: Predicate[], tokens: Token[], sentence: string): Predicate[] {
  const label = BOLD_LABEL.exec(sentence)?.[0].length ?? 0;
  const following = predicates.filter(({ at }) => (tokens[at]?.start ?? 0) >= label);
  return following.some(({ subject }) => subject === undefined) ? following : predicates;
}

function statementOf(
  tokens: Token[],
  predicate: Predicate,
  subject: Token[],
  next: Predicate | undefined,
): Statement | undefined {
  const { form, voice, at, from, sharesSubject } = predicate;
  const verb = tokens[at];
  if (!verb || !isSaid(tokens, predicate) || (form === "deed" && isIdle(verb.word))) return undefined;
  // "Ran the tests: 12 passed" is one statement.
  if (verb.word === "ran" && next?.form === "passes" && next.subject === at + 1) return undefined;
  let rest = tokens.slice(at + 1, next && (next.subject ?? next.from));
  const isActive = predicate.subject === undefined;
  // In "created and sent the invoice", both verbs have the one object.
  if (next && isActive && rest.every(({ word }) => word === "and" || word === ","))
    rest = tokens.slice(next.at + 1);
  if (isAnothersDeed(rest) || changesNothing(verb, rest, isActive)) return undefined;

  const deed =
    form !== "deed"
      ? undefined
      : COMPLETE.has(verb.word) || WENT_WELL.has(verb.word)
        ? "finish"
        : deedOf(verb.word);
  const takesObject = isActive && !(sharesSubject && subject.length > 0);
  // In "the flight to Paris was changed", Paris is not what it became.
  const ofSubject = partsOf(subject, "object", "finish").map(
    (part): Part => (part.role === "target" && deed === "change" ? { ...part, role: "other" } : part),
  );
  const parts = [
    ...(takesObject && !sharesSubject ? labelBefore(tokens, from) : []),
    ...ofSubject,
    ...partsOf(rest, takesObject ? "object" : form === "now" ? "target" : "other", deed),
  ];
  return { form, voice, isPresent: predicate.isPresent, verb, deed, parts };
}

/** The clause may hang on a word before it, as in "Let me check that the tests pass", also across a list. */
function isSaid(tokens: Token[], { from, subject = from, form }: Predicate): boolean {
  const words = tokens.slice(0, from).map(({ word }) => word);
  const opening = words.slice(0, subject);
  if (
    opening.slice(0, Math.max(0, opening.lastIndexOf(":"))).some((word) => word === "if" || word === "unless")
  )
    return false;
  // "No keys were revoked, secrets changed or requests sent" denies them all.
  if (/^(?:no|neither)$/.test(words[0] ?? "") && tokens.some(({ word }) => word === "or" || word === "nor"))
    return false;
  const start = opening.findLastIndex((word) => /^[,;:—–(|-]|^but$/.test(word)) + 1;
  const clause = words.slice(start);
  let depth = 0;
  return !clause.some((word, at) => {
    const next = clause[at + 1] ?? "";
    depth += Number(word === "(") - Number(word === ")");
    if (depth > 0) return false;
    if (word === "tried" || word === "attempted") return next === "to" && !clause.includes("and");
    if (word === "can") return next !== "confirm";
    if (word === "that")
      return clause[at - 1] === "now" || (at === 1 && /^confirm(?:ation)?$/.test(clause[0] ?? ""));
    if (word === "after" && clause[at - 1] === "only") return true;
    if (!UNSAYS_FIRST.has(word)) return UNSAYS.has(word);
    const isOfTime = (word === "before" || word === "after") && /^(?:it|any|they)$/.test(next);
    return start + at < subject || (form !== "passes" && (at === 0 || isOfTime));
  });
}

/** "You are logged in", "I confirmed that it is late" and "I completed the checks" change nothing. */
function changesNothing({ word: verb }: Token, rest: Token[], isActive: boolean): boolean {
  if (verb === "logged" || verb === "signed")
    return /^(?:in|out|into)$/.test(wordAt(rest, 0)) && !DETERMINERS.has(wordAt(rest, 1));
  if (!isActive) return false;
  if (verb === "did") return wordAt(rest, 0) === "not";
  if (verb === "recorded") return wordAt(rest, 0) === "that";
  if (!/^confirm(?:ed)?$/.test(verb))
    return ENDS_WORK.has(verb) && rest.slice(0, 3).some(({ word }) => LOOKING.test(word));
  return (
    !/^(?:your|the)$/.test(wordAt(rest, 0)) ||
    !rest.slice(1, 4).some(({ word }) => CONFIRMABLE.test(word)) ||
    rest.some(({ word }) => AUXILIARIES.has(word) || word === "that")
  );
}

/** "It was cancelled by the airline". */
function isAnothersDeed([by, who, noun]: Token[]): boolean {
  if (by?.word !== "by" || who?.kind !== "word" || who.number !== undefined) return false;
  return !who.word.endsWith("ing") && !NOT_A_DOER.has(who.word) && noun?.word !== "system";
}

/** In "`a.py`: Updated the loop" and "Order 12: changed the size", the label says where. */
function labelBefore(tokens: Token[], from: number): Part[] {
  // "Step 3:" only numbers the agent's own list.
  if (from > 8 || /^(?:step|phase|fix)$/.test(wordAt(tokens, 0)) || !ENDS_LABEL.has(wordAt(tokens, from - 1)))
    return [];
  return tokens
    .slice(0, from - 1)
    .flatMap((token) => (token.word === "" ? { ...token, role: "other", opener: "in" } : []));
}
