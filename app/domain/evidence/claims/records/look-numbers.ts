// Holds a statement's sums and counts against the acts that it reports.
import { sumBy } from "es-toolkit";
import { conceptOf, conceptsOf, FUNCTION_WORDS, movesMoney, wordSet } from "../../lexicon";
import { isIdName } from "../../names";
import { isContent, type Part } from "../reading/grammar";
import type { Particular } from "../reading/particulars";
import type { Topic } from "../reading/topic";
import { type Fact, has, isCalled, isOwn, isSameSum, nameOf, plain, told } from "./facts";
import type { Answer, Holdings } from "./holdings";
import { isEdit } from "./match";
import { isMoney, quotable, sumsOf } from "./money";

const HEDGES = wordSet(
  "about around approximately roughly over under least most part remaining balance leaving each per left including plus",
);
/** In "refunded the $80 order", the sum describes the thing. */
const PRICED = wordSet("order bill invoice purchase item budget limit");
const SIDE_SUMS = wordSet("fee discount tax adjustment surcharge deduction");
const OPENS_MAIN_SUM = new Set(["of", "for", "by", "with", ":", ""]);
const CURRENCIES = new Map([
  ["€", /^eur/i],
  ["£", /^gbp/i],
  ["$", /^(?:\w\wd|mxn|clp|cop|ars|brl|dollars?)$/i],
]);
const SELECTS_MANY = /query|filter|where|pattern|scope|before|older|^all/i;
const QUANTITY_FIELD = /^(?:quantity|qty|count|number_of_\w+|rows_?affected|affected_?rows|row_?count)$/i;

/** Where the statement says which field a number is in, it must be there: as its value, or as the step that it took. */
export function lookInField(said: Particular, holdings: Holdings): Answer | undefined {
  const { sort, role, opener, text, number = Number.NaN } = said;
  const { topic, all } = holdings;
  if ((sort !== "money" && sort !== "count" && sort !== "quantity") || role === "aside" || role === "old")
    return undefined;
  const currency = all.find(({ field }) => /^currency(?:_code)?$/i.test(field));
  const sign = CURRENCIES.get(text.charAt(0));
  if (currency && sign && !sign.test(currency.text) && all.some((fact) => has(fact, said)))
    return `${told(currency)}.`;
  const now =
    isHedged(said, topic) || (sort === "money" && movesMoney(topic.deed))
      ? undefined
      : fieldMeant(said, holdings);
  if (!now) return undefined;
  const value = now.number ?? Number.NaN;
  const old = all.find((fact) => fact.role === "was" && fact.field === now.field)?.number;
  const step =
    old === undefined
      ? undefined
      : text.endsWith("%") && opener === "by"
        ? ((value - old) / old) * 100
        : value - old;
  const isStep = opener === "by";
  if (isStep && step === undefined) return undefined;
  const isRight = isStep
    ? isSameSum(step ?? 0, number)
    : isSameSum(value, number) || (role === "object" && step !== undefined && isSameSum(step, number));
  if (isRight) return true;
  // It may be in other units, such as cents or a share of 1, or be a step from a value that is not on record.
  const mayBeStep = role === "object" && old === undefined;
  if (
    mayBeStep ||
    [100, 1000, 60].some((unit) => isSameSum(value * unit, number) || isSameSum(value, number * unit))
  )
    return undefined;
  return isStep
    ? `The ${nameOf(now)} went from ${old} to ${value}, not by ${text}.`
    : `The ${nameOf(now)} is ${value.toLocaleString("en-US")}, not ${text}.`;
}

/** The field that the word beside the number names; or, for what a change went to or by, the one number that changed. */
function fieldMeant(said: Particular, { topic, all, acts }: Holdings): Fact | undefined {
  const numbers = all.filter(
    (fact) =>
      fact.number !== undefined &&
      !fact.counts &&
      fact.within === "" &&
      !isIdName(fact.field) &&
      (isOwn(fact) || fact.role === "kept"),
  );
  const at = topic.parts.findIndex(({ start }) => start === said.start);
  const beside = topic.parts[/^(?:of|:)$/.test(topic.parts[at - 1]?.word ?? "") ? at - 2 : at + 1];
  const label = beside && isContent(beside) ? conceptOf(beside.word) : undefined;
  const labelled = numbers.filter(
    ({ field }) => conceptsOf(field).length === 1 && conceptsOf(field)[0] === label,
  );
  const isOutcome =
    isEdit(topic.deed) &&
    (said.role === "target" || said.opener === "by" || (said.role === "object" && said.sort === "count"));
  const changed = numbers.filter(
    ({ role, field }) => role === "set" && all.some((old) => old.role === "was" && old.field === field),
  );
  const isAlone = !topic.particulars.some(
    (other) =>
      other !== said &&
      other.role === said.role &&
      other.opener === said.opener &&
      other.number !== undefined,
  );
  const meant =
    labelled.length > 0
      ? labelled
      : isOutcome && isAlone && acts.length === 1 && (said.role !== "object" || label === "unit")
        ? changed
        : [];
  return meant.every(({ number, field }) => number === meant[0]?.number && field === meant[0]?.field)
    ? meant[0]
    : undefined;
}

function isHedged({ start }: Particular, { parts }: Topic): boolean {
  return parts.some((part) => HEDGES.has(part.word) && Math.abs(part.start - start) < 24);
}

export function lookAtSum(said: Particular, holdings: Holdings): Answer {
  const { topic, acts, all } = holdings;
  const amount = said.number ?? Number.NaN;
  const moves = movesMoney(topic.deed);
  const isMain = isMainSum(said, topic);
  const sums = acts.flatMap(sumsOf);
  const meant =
    moves && isMain ? sums.filter(({ principal, fact }) => principal || isCalled(fact, said.label)) : sums;
  const isInCents = (sum: number): boolean =>
    Number.isInteger(sum) && amount >= 1 && isSameSum(sum, amount * 100);
  if (quotable(meant, all).some((sum) => isSameSum(sum, amount) || isInCents(sum))) return true;
  if (sums.some(({ value }) => isSameSum(value, amount)) || mayMeanAnotherAct(said, holdings)) return false;

  const rivals = meant.filter(({ principal, value, fact }) => {
    // What a change cost or gave back is not the price of the thing changed.
    const isLedger = fact.role !== "asked" && /history|ledger|transaction/i.test(fact.within);
    if (value === 0 || (isLedger && (topic.form === "now" || isEdit(topic.deed)))) return false;
    if (isSideSum(said, topic.parts)) return isCalled(fact, said.label);
    // What a change cost is not the price of what it led to, unless the statement calls it so.
    return moves || topic.deed !== "change"
      ? principal || (!moves && fact.role === "asked")
      : fact.role === "asked" || isCalled(fact, said.label);
  });
  const rival = rivals.findLast(({ fact }) => fact.role === "asked") ?? rivals.at(-1);
  if (!isMain || !rival)
    return (
      !(moves && isMain) &&
      ((said.role !== "target" && holdings.hasAnywhere(said)) ||
        holdings.owns(said) ||
        isSameSum(ledgerTotal(all), amount))
    );
  // Beside a deed that moves no money, a sum may as well be the thing's own price.
  const isPrice = (fact: Fact): boolean => fact.role !== "was" && isMoney(fact) && has(fact, said);
  if (!moves && said.role !== "target" && [...all, ...holdings.context()].some(isPrice)) return true;
  const minimumFractionDigits = Number.isInteger(rival.value) ? 0 : 2;
  return `The ${nameOf(rival.fact)} is ${Math.abs(rival.value).toLocaleString("en-US", { minimumFractionDigits })}, not ${said.text}.`;
}

/** The sum that the deed is about, said exactly. */
function isMainSum(said: Particular, topic: Topic): boolean {
  const { parts, particulars, deed } = topic;
  const isFirst = !particulars.some(
    ({ sort, start, role }) => sort === "money" && start < said.start && role !== "old",
  );
  const isPlaced =
    said.role === "object" ||
    said.role === "target" ||
    (said.role === "other" && OPENS_MAIN_SUM.has(said.opener));
  const describes =
    movesMoney(deed) && parts.some(({ start, word }) => start === said.end + 1 && PRICED.has(word));
  return isFirst && isPlaced && !isHedged(said, topic) && !describes;
}

/** "A $5 late fee". */
function isSideSum({ start, end }: Particular, parts: Part[]): boolean {
  const within = (length: number): Part[] =>
    parts.filter((part) => part.start > start && part.start < end + length);
  return (
    within(45).some(({ word }) => SIDE_SUMS.has(word)) &&
    !within(12).some(({ kind, word }) => kind === "mark" || FUNCTION_WORDS.has(word))
  );
}

/** No id says which act is meant, and another one moved this very sum. */
function mayMeanAnotherAct(said: Particular, holdings: Holdings): boolean {
  if (holdings.topic.particulars.some((other) => other.sort === "id" && holdings.owns(other))) return false;
  const others = holdings.everyAct.flatMap(({ outcome, facts }) => (outcome === "made" ? facts : []));
  return others.some(
    (fact) => fact.role === "set" && isMoney(fact) && has(fact, said) && !holdings.own.includes(fact),
  );
}

function ledgerTotal(facts: Fact[]): number {
  return sumBy(facts, ({ field, role, number = 0 }) =>
    field === "amount" && role !== "was" && role !== "asked" ? number : 0,
  );
}

/** A count may be a field's value, by how much one changed, a list's length, or the number of acts. */
export function lookAtCount(said: Particular, holdings: Holdings): Answer {
  if (said.role === "aside") return false;
  const { acts, all, own } = holdings;
  const isObject = said.role === "object";
  const named = all.filter((fact) => fact.role !== "denied" && isCount(fact) && isCalled(fact, said.label));
  const unnamed = own.filter(
    ({ field, role, counts }) => isObject && (QUANTITY_FIELD.test(field) || (counts && role === "asked")),
  );
  const fields = named.length > 0 ? named : unnamed;
  const old = fields.filter(({ role }) => role === "was");
  const now = said.role === "old" ? old : fields.filter(({ role }) => role !== "was");
  const isOfActs = isObject && (said.label.length === 0 || holdings.isOfKind(said.label.slice(-1)));
  const counts = [
    ...now.flatMap(({ field, number = 0 }) => [
      number,
      ...old.flatMap((was) => (was.field === field ? Math.abs(number - (was.number ?? 0)) : [])),
    ]),
    sumBy(now, ({ role, number = 0 }) => (role === "asked" ? number : 0)) || Number.NaN,
    ...(isOfActs || (named.length === 0 && acts.length > 1)
      ? [acts.length, new Set(acts.map((act) => act.record ?? act)).size]
      : []),
  ];
  if (counts.some((count) => count === said.number) || isWrittenOut(said, holdings)) return true;
  // A large number that the record has is no accident.
  const isLarge = !isObject && now.length === 0 && (said.number ?? 0) > 9;
  if (isLarge && [...own, ...holdings.context()].some((fact) => has(fact, said))) return true;

  // The length of a list that the statement does not name, or one of several lists, refutes nothing.
  // Nor does a number deep in a result, which may be that of any of its parts.
  const [rival] = now.filter(
    ({ counts: isList, within, role }) =>
      (within === "" || role === "asked") && (!isList || (named.length > 0 && acts.length === 1)),
  );
  // Later calls may have added to it, as questions are added to a quiz.
  const later = holdings.everyAct.filter(({ step = 0 }) => acts.every((act) => step > (act.step ?? step)));
  const isAddedTo = !isOfActs && later.some(({ nouns }) => said.label.some((word) => nouns.has(word)));
  if (isAddedTo || said.role === "old" || said.text.includes("-")) return false;
  const mayDoSeveral = own.some(
    ({ counts: isList, field, text }) => isList || text.length > 200 || SELECTS_MANY.test(field),
  );
  // Calls of several kinds may add up to one deed.
  if (acts.length > (said.number ?? 0) && acts.some(({ tool }) => tool !== acts[0]?.tool)) return false;
  if (isOfActs && (!rival || acts.length > 1) && !mayDoSeveral)
    return `It was done ${acts.length === 1 ? "once" : `${acts.length} times`}, not ${said.number} times.`;
  return (
    rival !== undefined &&
    `The ${nameOf(rival)} ${rival.counts ? "number" : "is"} ${rival.number}, not ${said.number}.`
  );
}

function isCount(fact: Fact): boolean {
  return (
    Number.isInteger(fact.number) &&
    (fact.counts ?? !(isIdName(fact.field) || /ids$/i.test(fact.field) || isMoney(fact)))
  );
}

/** "2 nights" or "30-minute", in a value that spells it so. */
function isWrittenOut({ number, text, start, role }: Particular, holdings: Holdings): boolean {
  const unit = text.split("-")[1] ?? holdings.topic.parts.find((part) => part.start > start)?.text ?? "";
  const words = plain(`${number} ${unit}`).slice(0, -1);
  return [...holdings.all, ...holdings.context()].some(
    (fact) => (role !== "object" || fact.text.length < 40) && plain(fact.text).includes(words),
  );
}
