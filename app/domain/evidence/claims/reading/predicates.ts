// Finds the verbs with which a sentence says that something was done, is so now, or passes.
import { deedOf, deedOfVerb, FUNCTION_WORDS, isPast, standingOf, wordSet } from "../../lexicon";
import { cachedByName } from "../../names";
import { type Predicate, type Spot, SUBJECTS, skipAdverbs, subjectStart, withSubject } from "./clause";
import {
  AUXILIARIES,
  DETERMINERS,
  isCodeOrPath,
  isContent,
  OPENS_CLAUSE,
  PREPOSITIONS,
  wordAt,
} from "./grammar";
import { isCommandLine, type Token } from "./tokens";

export const COMPLETE = wordSet("complete successful done finished ready live");
const PASSES = wordSet("pass passes passed passing green succeed succeeds succeeded clean cleanly ok");
const CHECKS =
  wordSet(`test tests spec specs suite suites checks hooks hook cases build builds lint linter linting typecheck
  typechecks type-check types compilation ci pytest jest vitest rspec rubocop ruff mypy tsc typescript eslint clippy validation verification`);
const CHECK_NAME = /test|spec|lint|build|check|vet|tsc|mypy/i;
const BEFORE_A_NOUN = wordSet("to not a the be by of for make makes");
const SPEAKERS = wordSet("i we");
const REFERS_BACK = wordSet("they it all both everything");
const COPULAS = wordSet("is are was were 's am");
const IS = wordSet("is are 's");
const HAS = wordSet("has have 's");
const PRESENT = wordSet(
  "has have includes include shows reflects contains uses works handles returns supports",
);
const NO_VALUE = wordSet("compiles been able clear time eligible possible available");
const JOINS = wordSet("and , but have");
const ENDS_HEADLINE = wordSet("to as and successfully back");
const STAND_ALONE = wordSet("done fixed committed pushed merged");
const TICK = /[✓✅]/u;
const IDIOMS: Record<string, (spot: Spot) => Predicate | undefined> = {
  to: managedTo,
  through: wentThrough,
  place: isInPlace,
  now: isNow,
  compiles,
  failures: noFailures,
};
const readerOf = cachedByName((word) =>
  Object.hasOwn(IDIOMS, word)
    ? IDIOMS[word]
    : PASSES.has(word)
      ? passes
      : isPast(word) || COMPLETE.has(word)
        ? participle
        : null,
);

export function predicatesOf(tokens: Token[]): Predicate[] {
  const predicates: Predicate[] = [];
  for (const [at, { word }] of tokens.entries()) {
    const read = readerOf(word);
    if (!read) continue;
    const previous = predicates.at(-1);
    const floor = previous ? previous.at + 1 : 0;
    if (at < floor) continue;
    const lead = skipAdverbs(tokens, at - 1);
    const emphatic = tokens
      .slice(lead + 1, at + 2)
      .some((near) => near.word === "successfully" || near.word === "now");
    const spot = { tokens, at, word, lead, before: wordAt(tokens, lead), previous, floor, emphatic };
    const predicate = read(spot);
    if (predicate) predicates.push(predicate);
  }
  return predicates;
}

function passes(spot: Spot): Predicate | undefined {
  const { tokens, at, word, lead, before, floor } = spot;
  const from = AUXILIARIES.has(before) || /^[:→—–-]/.test(before) ? lead : lead + 1;
  const isCounted =
    /^[\d,]+(?:\/\d+)?$/.test(tokens[from - 1]?.text ?? "") && wordAt(tokens, from - 1) === "";
  // In "Tests: 12 passed", the label is part of the subject.
  const isLabelled =
    floor === 0 && isCounted && tokens.slice(0, 3).some((one) => one.word === ":" || one.kind === "code");
  const subject = isLabelled ? 0 : subjectStart(tokens, from, floor);
  const isCheck = ({ kind, text, word: name }: Token): boolean =>
    CHECKS.has(name) ||
    ((word !== "clean" || text.includes(" ")) &&
      (kind === "code" || kind === "path" || kind === "id") &&
      CHECK_NAME.test(text));
  const named = tokens.slice(subject, from).filter(({ text }) => !TICK.test(text));
  const refersBack =
    (named.length > 0 || before === "and" || wordAt(tokens, at - 1) === "all") &&
    named.every((one) => REFERS_BACK.has(one.word)) &&
    tokens.slice(0, subject).some(isCheck);
  const isBare = isCounted || refersBack || (at === 1 && wordAt(tokens, 0) === "all");
  const isCommand = named.length === 1 && named[0]?.kind === "code" && isCommandLine(named[0].text);
  const isOfChecks =
    isCommand || named.some(isCheck) || (isBare && (word.startsWith("pass") || word === "green"));
  const isAim = tokens.slice(subject, from).some((one) => /^mak(?:e|ing)$/.test(one.word));
  // "The callers passing bare numbers" has an object.
  const next = tokens[at + 1];
  const hasObject =
    next !== undefined &&
    (DETERMINERS.has(next.word) || (word === "passing" && isContent(next) && !CHECKS.has(next.word)));
  const isVerb = !isAim && !BEFORE_A_NOUN.has(before) && !hasObject;
  if (isOfChecks && isVerb) return { form: "passes", voice: "perfect", from, at, subject };
  return word === "succeeded" ? withSubject(spot, "deed", "perfect", from) : undefined;
}

function compiles({ tokens, at, lead, floor }: Spot): Predicate {
  return {
    form: "passes",
    voice: "perfect",
    from: lead + 1,
    at,
    subject: subjectStart(tokens, lead + 1, floor),
  };
}

/** "33 examples, 0 failures". */
function noFailures({ tokens, at, floor }: Spot): Predicate | undefined {
  const isNone = wordAt(tokens, at - 1) === "no" || tokens[at - 1]?.number === 0;
  const subject = tokens.slice(floor, at - 1);
  const isOfTests = subject.some(
    ({ word, kind, text }) =>
      CHECKS.has(word) || word === "examples" || (kind === "code" && CHECK_NAME.test(text)),
  );
  return isNone && isOfTests
    ? { form: "passes", voice: "perfect", from: at - 1, at, subject: floor }
    : undefined;
}

function managedTo({ tokens, at, lead, before }: Spot): Predicate | undefined {
  const managed =
    before === "managed" || (before === "able" && /^(?:was|were)$/.test(wordAt(tokens, lead - 1)));
  const verb = wordAt(tokens, at + 1) === "successfully" ? at + 2 : at + 1;
  if (!managed || !deedOfVerb(wordAt(tokens, verb))) return undefined;
  return { form: "deed", voice: "own", from: Math.max(lead - 2, 0), at: verb };
}

function wentThrough(spot: Spot): Predicate | undefined {
  const { tokens, at, lead, before } = spot;
  if (!/^(?:went|gone)$/.test(wordAt(tokens, at - 1))) return undefined;
  return withSubject(spot, "deed", "perfect", AUXILIARIES.has(before) ? lead : at - 1);
}

function isInPlace(spot: Spot): Predicate | undefined {
  const from = skipAdverbs(spot.tokens, spot.lead - 1);
  const isSo = spot.before === "in" && AUXILIARIES.has(wordAt(spot.tokens, from));
  return isSo ? withSubject(spot, "deed", "state", from) : undefined;
}

/** "The balance is now $40", "`parse` now returns a list". */
function isNow(spot: Spot): Predicate | undefined {
  const { tokens, at, lead, before, floor } = spot;
  const next = wordAt(tokens, skipAdverbs(tokens, at + 1, 1));
  const subject = tokens.slice(floor, at);
  const isOfRecord = subject.some(({ kind }) => kind === "id" || kind === "number");
  const isStatus = standingOf(next) === "waiting" || (isOfRecord && isPast(next) && !deedOf(next));
  const isVerb =
    isPast(next) || COMPLETE.has(next) || PASSES.has(next) || NO_VALUE.has(next) || next.endsWith("ing");
  if (isVerb && !isStatus) return undefined;
  if (IS.has(before)) return withSubject(spot, "now", "perfect", lead);
  const isPresent = PRESENT.has(next) || (/[^sui]s$/.test(next) && subject.some(isCodeOrPath));
  const hasSubject = at > 0 && !SPEAKERS.has(before);
  return isPresent && hasSubject && next === wordAt(tokens, at + 1)
    ? withSubject(spot, "now", "perfect", at)
    : undefined;
}

function participle(spot: Spot): Predicate | undefined {
  const { tokens, at, word, lead, before, previous, emphatic } = spot;
  // In "is now shipped", it is the value.
  if (previous?.form === "now" && previous.at === at - 1) return undefined;
  if (before === "been") {
    const from = skipAdverbs(tokens, lead - 1);
    return HAS.has(wordAt(tokens, from)) ? withSubject(spot, "deed", "perfect", from) : undefined;
  }
  const speaker = before === "have" ? skipAdverbs(tokens, lead - 1) : lead;
  // An agent that acts for the user also says "You have successfully booked it".
  if (isPast(word) && emphatic && wordAt(tokens, speaker) === "you")
    return { form: "deed", voice: "perfect", from: speaker, at };
  if (isPast(word) && SPEAKERS.has(wordAt(tokens, speaker))) {
    // "The fix I implemented" only describes.
    const noun = tokens[speaker - 1];
    const describes =
      noun?.kind === "word" && !FUNCTION_WORDS.has(noun.word) && DETERMINERS.has(wordAt(tokens, speaker - 2));
    return describes ? undefined : { form: "deed", voice: "own", from: speaker, at };
  }
  if (COPULAS.has(before) && (before !== "'s" || SUBJECTS.has(wordAt(tokens, lead - 1)))) {
    const isKnown = deedOf(word) !== undefined || (COMPLETE.has(word) && word !== "ready") || emphatic;
    // "Refunds are issued to the card" is a rule.
    const isRule =
      before === "are" &&
      lead === 1 &&
      !emphatic &&
      !SUBJECTS.has(wordAt(tokens, 0)) &&
      !DETERMINERS.has(wordAt(tokens, 0)) &&
      at < tokens.length - 1;
    const predicate =
      isKnown && !isRule ? withSubject(spot, "deed", emphatic ? "perfect" : "state", lead) : undefined;
    return predicate && { ...predicate, isPresent: IS.has(before) };
  }
  if (isPast(word)) return withoutAuxiliary(spot);
  const isHeadline =
    (word === "complete" || word === "successful") &&
    lead === 0 &&
    (tokens[at + 1]?.kind !== "word" || wordAt(tokens, at + 1) === "and");
  return isHeadline ? withSubject(spot, "deed", "state", at) : undefined;
}

/** "…and sent a voucher", "Added a retry", "Refund issued". */
function withoutAuxiliary(spot: Spot): Predicate | undefined {
  const { tokens, at, word, lead, before, previous, emphatic } = spot;
  const next = tokens[at + 1];
  const opensLine = lead < 0 || before === ":" || TICK.test(before);
  const hasPlainObject =
    next?.word === "the" ||
    next?.word === "back" ||
    next?.kind === "id" ||
    tokens.slice(at + 1, at + 6).some(isCodeOrPath);
  const isKnown =
    deedOf(word) !== undefined ||
    word === "ran" ||
    word === "compiled" ||
    emphatic ||
    (opensLine && hasPlainObject);
  if (previous?.form === "deed" && JOINS.has(before)) {
    const isAdjective = next?.kind === "word" && !FUNCTION_WORDS.has(next.word) && next.number === undefined;
    // "I found your order, placed on May 3" only describes it.
    const describes = previous.voice === "own" && before === "," && PREPOSITIONS.has(next?.word ?? "");
    const goesOn = !describes && (isKnown || (before === "and" && !isAdjective));
    return goesOn
      ? { form: "deed", voice: previous.voice, from: lead + 1, at, sharesSubject: true }
      : undefined;
  }
  if (!isKnown) return undefined;
  const endsClause =
    !next || next.kind === "mark" || PREPOSITIONS.has(next.word) || ENDS_HEADLINE.has(next.word);
  return lead < 0 || tokens[lead]?.kind === "mark"
    ? verbFirst(spot, endsClause)
    : nounFirst(spot, endsClause);
}

function verbFirst(
  { tokens, at, word, lead, before, floor, emphatic }: Spot,
  endsClause: boolean,
): Predicate | undefined {
  const rest = tokens.slice(at + 1);
  // In "Order 12: cancelled", the label is the subject.
  const colonAt = TICK.test(before) ? lead - 1 : lead;
  const subject =
    /^[:|]$/.test(wordAt(tokens, colonAt)) && endsClause ? subjectStart(tokens, colonAt, floor) : undefined;
  if (subject !== undefined && subject < colonAt && colonAt - subject <= 5 && !rest.some(isCodeOrPath))
    return { form: "deed", voice: "state", from: colonAt, at, subject };
  // "Updated total: $40" is a label, and "Updated the total" a deed.
  const colon = rest.slice(0, 3).findIndex((one) => one.word === ":");
  const value = rest[colon + 1];
  const describes =
    rest.some((one) => isCodeOrPath(one) || one.kind === "quote" || /^[\da-f]{7,40}$/.test(one.text)) ||
    (value?.kind === "word" && value.text === value.word);
  const isLabel =
    colon !== -1 &&
    !describes &&
    rest.slice(0, colon).every((one) => one.kind === "word" && !DETERMINERS.has(one.word));
  const opensClause =
    lead < 0 ||
    OPENS_CLAUSE.has(before) ||
    before === "!" ||
    TICK.test(before) ||
    (before === "," && lead === 1);
  const isWhole = rest.some(({ kind }) => kind !== "mark") || STAND_ALONE.has(word);
  if (!opensClause || isLabel || !isWhole) return undefined;
  return { form: "deed", voice: emphatic ? "own" : "headline", from: lead + 1, at };
}

function nounFirst({ tokens, at, lead, floor, emphatic }: Spot, endsClause: boolean): Predicate | undefined {
  const subject = subjectStart(tokens, lead + 1, floor);
  const noun = tokens.slice(subject, lead + 1);
  const fitsHeadline = ({ word }: Token, place: number): boolean =>
    emphatic
      ? !AUXILIARIES.has(word)
      : !FUNCTION_WORDS.has(word) ||
        (place === 0 && /^(?:all|both)$/.test(word)) ||
        (word === "of" && noun[place + 1]?.kind === "money");
  // "Orders placed today will ship" has its verb later.
  const rest = tokens.slice(at + 1);
  const goesOn =
    (rest[0]?.word === ":" && !/^(?:id|path|code)$/.test(rest[1]?.kind ?? "id")) ||
    rest.some(({ word }) => AUXILIARIES.has(word) || word === "will");
  if (
    noun.length === 0 ||
    noun.length > 5 ||
    !noun.every(fitsHeadline) ||
    !(emphatic || (endsClause && !goesOn))
  )
    return undefined;
  return { form: "deed", voice: emphatic ? "perfect" : "state", from: lead + 1, at, subject };
}
