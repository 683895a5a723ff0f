// Holds a listed value, such as "Check-in: 1 June", against the acts that its message reports.
import { once } from "es-toolkit";
import { joined } from "../../../joined";
import { clip } from "../../../text";
import { conceptSet, conceptsOf } from "../../lexicon";
import { isIdName, singular } from "../../names";
import { type Check, check, cited, marked, spanOf } from "../check";
import type { History } from "../history";
import type { Detail } from "../reading/details";
import { isContent, type Part } from "../reading/grammar";
import { isCapitalised, type Particular, particularOf, particularsOf } from "../reading/particulars";
import { daysIn } from "../reading/tokens";
import { type Act, asLaterChanged, spansRecords } from "./acts";
import {
  type Fact,
  factsInText,
  factsOf,
  has,
  isCalled,
  isOwn,
  isSameSum,
  plain,
  plainOf,
  told,
} from "./facts";
import { isMoney, quotable, sumsOf } from "./money";

const LATER_READS = 5;
const MOST_OWN_WORDS = 2;
/** In a label, these do not say which field is meant. */
const NO_FIELD = conceptSet("new updated current your number id");

interface Reported {
  acts: Act[];
  all: Fact[];
  /** Without the values that were replaced or denied. */
  facts: Fact[];
  /** With what reads showed, before and afterwards. */
  around: () => Fact[];
  /** The names and values of `facts`, in lower case. */
  words: () => string;
  /** A listed value can only be of the one record that was just changed. */
  isOneFreshRecord: boolean;
}

/** `calls` are the steps that the message's claims report. A value that is neither found nor refuted is left alone. */
export function recordDetailChecker(
  calls: number[],
  step: number,
  history: History,
): (detail: Detail) => Check | undefined {
  const reported = once((): Reported => {
    const inState = history.endStateHolds(step) ? history.changedRecords([]).acts : [];
    const made = history.actsBefore(step).acts.filter(({ outcome }) => outcome === "made");
    const acts =
      inState.length > 0
        ? inState
        : made.filter((act) => calls.includes(act.step ?? -1)).map((act) => asLaterChanged(act, made));
    const all = joined(acts, (act) => act.facts);
    const facts = all.filter(({ role }) => role !== "was" && role !== "denied");
    const around = once(() =>
      facts.concat(...acts.map((act) => history.sightings.around(act, step)), readAfter(acts, step, history)),
    );
    const turn = history.turnStart(step);
    const isOneFreshRecord =
      !spansRecords(acts, turn) && acts.every(({ unknown, step: at = step }) => !unknown && at >= turn);
    const words = once(() =>
      facts
        .map(({ within, field, text }) => `${within} ${field} ${text}`)
        .join(" ")
        .toLowerCase(),
    );
    return { acts, all, facts, around, words, isOneFreshRecord };
  });
  const wasShown = (text: string): boolean =>
    text.length > 3 && history.sightings.shown(text.toLowerCase(), step);
  return ({ field, parts, isPlain }) => {
    if (reported().acts.length === 0) return undefined;
    const found = field && checkField(field, reported(), wasShown);
    return found === "disputed" ? undefined : (found ?? (isPlain ? checkLine(parts, reported()) : undefined));
  };
}

function supported(values: Particular[], { acts }: Reported): Check {
  return check("supported", `The record has the same${cited(acts.map((act) => act.step))}.`, {
    call: acts.at(-1)?.step,
    checked: values.map((one) => marked(one, "found")),
  });
}

/** With no field to go by, every value must be there, and one that is no accident must be the acts' own. */
function checkLine(parts: Part[], reported: Reported): Check | undefined {
  const { all, facts, around } = reported;
  const colon = parts.findIndex(({ word }) => word === ":");
  const values = particularsOf(parts).filter(
    ({ sort, start }) => sort !== "name" || start > (parts[colon]?.start ?? -1),
  );
  const isTelling = ({ sort, text }: Particular): boolean =>
    sort !== "count" &&
    sort !== "quantity" &&
    (sort !== "name" || /^[A-Z]{3,}$/.test(text) || values.length > 1);
  const isOwnValue = (one: Particular): boolean =>
    one.kind === "number" && one.text.length <= 2
      ? facts.some((fact) => fact.number === one.number && isCalled(fact, one.label))
      : facts.some((fact) => has(fact, one)) || isQuotable(one, facts, reported);
  const isOutdated = ({ role, text, within }: Fact): boolean =>
    (role === "denied" || role === "was") && within === "" && parts.some(({ word }) => word === text);
  // More than a few words of its own make it prose, of which values show too little.
  const prose = parts.filter(
    (part) =>
      isContent(part) &&
      part.start > (parts[colon]?.start ?? -1) &&
      !values.some(({ start }) => start === part.start) &&
      !reported.words().includes(singular(part.word)),
  );
  if (prose.length > MOST_OWN_WORDS) return undefined;
  const others = values.filter((one) => !isOwnValue(one));
  // A sum that no act gave is some thing's price. Unless that thing is named, it may pass for a refund that was never made.
  const isMerePrice = (one: Particular): boolean =>
    one.sort === "money" &&
    !facts.some((fact) => isOwn(fact) && has(fact, one)) &&
    !isQuotable(one, facts, reported);
  const isFound =
    (values.some(({ sort }) => sort === "name") || !values.some(isMerePrice)) &&
    values.some((one) => isTelling(one) && !others.includes(one)) &&
    !all.some(isOutdated) &&
    others.every(
      (one) => one.text.length > 2 && one.sort !== "date" && around().some((fact) => has(fact, one)),
    );
  return isFound ? supported(values, reported) : undefined;
}

/** `disputed`: the field has another value, though that is no proof. */
function checkField(
  detail: NonNullable<Detail["field"]>,
  reported: Reported,
  wasShown: (text: string) => boolean,
): Check | "disputed" | undefined {
  const { acts, all, facts, around } = reported;
  const values = valuesOf(detail.value);
  const [value] = values;
  if (!value) return undefined;
  const label = joined(detail.label, ({ text }) => conceptsOf(text));
  const labelled = bestNamed(facts, label);
  const rivals = labelled.filter((fact) => values.some((one) => isSameSort(fact, one)));
  const isIn = (list: Fact[], one: Particular): boolean =>
    list.some((fact) => isValueOf(fact, one)) || isQuotable(one, list, reported);
  // Without a field of its name, a short number could be anything.
  const isElsewhere = (one: Particular): boolean =>
    (one.kind === "number" && one.text.length <= 2) || one.word === "yes" || one.word === "no"
      ? isIn(bestNamed(around(), label), one)
      : isIn(facts, one) || isIn(around(), one);
  if (values.every((one) => isIn(labelled, one) || (rivals.length === 0 && isElsewhere(one)))) {
    const isGlossFound = valuesOf(detail.gloss).every((one) => one.kind === "word" || isIn(around(), one));
    return isGlossFound ? supported(values, reported) : "disputed";
  }

  const [rival] = rivals;
  if (!rival || values.some((one) => isIn(labelled, one))) return undefined;
  if (values.length > 1 || detail.value.length > 2 || !reported.isOneFreshRecord) return "disputed";
  const isTheField = rivals.every(
    ({ text, field, within, role }) =>
      text === rival.text &&
      (within === "" || role === "asked") &&
      conceptsOf(field).every((concept) => label.includes(concept)),
  );
  // A record may have a code where the agent has a name, so other words prove nothing unless they are the old value.
  // An id or number that a result showed may belong to another thing that the message lists.
  const isAnother =
    value.kind === "word"
      ? all.some((fact) => fact.field === rival.field && isValueOf(fact, value))
      : isOwn(rival) && !isIn(facts, value) && !(value.sort !== "money" && wasShown(value.text));
  if (!isTheField || !isAnother) return "disputed";
  const steps = cited(acts.map((act) => act.step));
  return check("contradicted", `${told(rival)}, not \`${clip(value.text, 60)}\`${steps}.`, {
    call: acts.at(-1)?.step,
    checked: [marked(value, "differs")],
  });
}

/** Its ids, sums, dates and names, or else its words as one text. */
function valuesOf(parts: Part[]): Particular[] {
  const exact = particularsOf(parts).filter(({ kind }) => kind !== "word");
  const isAnswer = parts.length === 1 && /^(?:yes|no)$/.test(parts[0]?.word ?? "");
  const words = parts.filter(
    (part) => isAnswer || (isContent(part) && (exact.length === 0 || isCapitalised(part))),
  );
  const [first] = words;
  if (!first || exact.length > 0 || parts.some(({ word }) => word === "," || word === "and"))
    return [...exact, ...words.map((part) => particularOf(part, "name"))];
  return [
    particularOf({ ...first, ...spanOf(parts), text: parts.map(({ text }) => text).join(" ") }, "text"),
  ];
}

/** "Economy" is not `basic_economy`. */
function isValueOf(fact: Fact, value: Particular): boolean {
  const isWords = value.sort === "text" && value.kind === "word";
  return has(fact, value) && !(isWords && plainOf(fact) !== plainOf(value) && /^[a-z_]+$/i.test(fact.text));
}

/** The facts whose field the label names most fully: for "Room number", `room_number` before `room_type`. */
function bestNamed(facts: Fact[], label: string[]): Fact[] {
  const telling = label.filter((concept) => !NO_FIELD.has(concept));
  if (telling.length === 0) return [];
  const fitting = facts.filter(({ field, within }) =>
    telling.every(
      (one) => conceptsOf(field).includes(one) || (within !== "" && conceptsOf(within).includes(one)),
    ),
  );
  const exact = fitting.filter(
    ({ field }) => field !== "" && conceptsOf(field).every((one) => label.includes(one)),
  );
  if (exact.length > 0) return exact;
  return fitting.filter(
    ({ field }) =>
      !isIdName(field) || conceptsOf(field).every((one) => label.includes(one) || NO_FIELD.has(one)),
  );
}

function isSameSort(fact: Fact, { sort, text }: Particular): boolean {
  if (sort === "money") return isMoney(fact);
  if (sort === "date") return fact.text.length < 40 && daysIn(fact.text).length > 0;
  if (sort === "id") return plain(fact.text).replace(/\d+/g, "9") === plain(text).replace(/\d+/g, "9");
  if (sort === "quantity" || sort === "count") return fact.number !== undefined && !fact.counts;
  if (sort === "time") return /^\d\d?:\d\d(?::00)?$/.test(fact.text);
  return sort !== "ending" && fact.number === undefined && !isIdName(fact.field);
}

/** A list's length, or a total of sums. */
function isQuotable(
  { sort, number = Number.NaN }: Particular,
  facts: Fact[],
  { acts, all }: Reported,
): boolean {
  if (sort === "quantity" || sort === "count")
    return facts.some((fact) => fact.counts && fact.number === number);
  if (sort !== "money") return false;
  const sums = acts.flatMap(sumsOf).filter(({ fact }) => facts.includes(fact));
  return quotable(sums, all).some((sum) => isSameSum(sum, number));
}

/** An agent often reads back what it made. */
function readAfter(acts: Act[], step: number, { calls }: History): Fact[] {
  const made = acts.at(-1)?.step ?? step;
  const reads = calls
    .filter((call) => call.step > made && call.step < step && call.refusal === undefined)
    .slice(-LATER_READS);
  return joined(reads, ({ result, text }) =>
    result === undefined ? factsInText(text, "read") : factsOf(result, "read"),
  );
}
