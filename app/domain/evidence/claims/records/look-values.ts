// Holds each id, date, name and quotation of a statement against the acts that it reports.
import { joined } from "../../../joined";
import { clip } from "../../../text";
import { conceptOf, conceptsOf, deedOfVerb, isPast, isStatusName } from "../../lexicon";
import { isIdName } from "../../names";
import { type Looked, marked } from "../check";
import { isContent, NAMINGS, wordAt } from "../reading/grammar";
import { isCapitalised, type Particular } from "../reading/particulars";
import { daysIn, timesIn } from "../reading/tokens";
import type { Topic } from "../reading/topic";
import { type Fact, has, holds, isCalled, isUnder, plain, told } from "./facts";
import type { Answer, Holdings } from "./holdings";
import { lookAtCount, lookAtSum, lookInField } from "./look-numbers";

/** Any other field may hold a code, a part or a nickname of what the agent names. A name's last word says what it holds. */
const PERSON_FIELD =
  /(?:assignee|assign(?:ed)?.?to|owner|payee)s?(?:.?(?:name|email|user|username|login))?$/i;
const TITLE_FIELD = /name|title|subject|summary|label|status|reason|channel/i;
const STAMP_FIELD = /created|updated|modified|timestamp|birth|dob|_at$|ed_on$/i;
const ZONE = /^(?:[ECMP][SD]?T|UTC|GMT|CES?T|BST|IST)$/;
const FROM_FIELD = /^(?:from|source|origin|old|sender)(?:$|_|[A-Z])/;
const TO_FIELD = /^(?:to|destination|target|new)(?:$|_|[A-Z])/;
const ZONED_TIME = /:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)$/;
const ABBREVIATION = /^[A-Z]{2,4}$/;

export function lookAtValues(holdings: Holdings): Looked[] {
  return joined(holdings.topic.particulars, (said): Looked[] => {
    const { text, sort, role } = said;
    const look = sort === "money" ? lookAtSum : sort === "count" ? lookAtCount : lookAtValue;
    const answer = lookInField(said, holdings) ?? look(said, holdings);
    const other = answer === true && disputing(said, holdings);
    if (other) return [marked(said, "not-found", `A record that the call names differs. ${told(other)}.`)];
    if (answer === true) return [marked(said, "found")];
    if (answer !== false) return [marked(said, "differs", answer)];
    // A capital letter or a number in passing is not always something that a record could hold.
    const isExact = sort === "id" || (/\d/.test(text) && sort !== "count" && sort !== "quantity");
    const isPassing = (role === "aside" && !isExact) || (sort === "name" && isGloss(said, holdings));
    return isPassing ? [] : [marked(said, "not-found", `\`${clip(text, 60)}\` is not in the record.`)];
  });
}

function lookAtValue(said: Particular, holdings: Holdings): Answer {
  const { sort, role } = said;
  if (role === "old" || role === "aside") return holdings.hasAnywhere(said);
  const destination = role === "target" && swappedWith(said, holdings);
  if (destination) return `${told(destination)}, not \`${clip(said.text, 60)}\`.`;
  if (isOwned(said, holdings)) return true;
  // A general update takes a thing out of a list by giving what is to stay.
  const givesTheRest =
    holdings.topic.deed === "remove" && holdings.acts.every(({ tool, deeds }) => tool && deeds.has("change"));
  const rival = givesTheRest ? undefined : (rivalOf(said, holdings) ?? namesakeOf(said, holdings));
  if (rival && sort === "ending" && has(rival, said)) return true;
  // What the deed brought about must be in the act itself. What only describes the thing may have been there before.
  const isOutcome =
    role === "target" ||
    (role === "object" && sort === "id") ||
    (isWhen(said) && holdings.topic.deed === "create");
  const mayDescribe = !rival || !isOutcome || sort === "name" || sort === "text" || sort === "ending";
  const isKept = holdings.all.some(
    (fact) => (fact.role === "kept" || (fact.role === "was" && role === "object")) && has(fact, said),
  );
  if (isKept && (mayDescribe || role === "object")) return true;
  if (mayDescribe && holdings.context().some((fact) => has(fact, said))) return true;
  // Where a thing lies, whose it is or what it is paid with is often known from an earlier call.
  const isSetting = sort === "name" ? role !== "target" : sort === "text" && said.opener === "in";
  if (!rival && isSetting && holdings.hasAnywhere(said)) return true;
  return rival !== undefined && `${told(rival)}, not \`${clip(said.text, 60)}\`.`;
}

/** Of the records that the act names, another has its own value in that field: the account's number, and the line's. */
function disputing(said: Particular, holdings: Holdings): Fact | undefined {
  if (said.sort !== "id" || said.text.length < 5 || holdings.all.some((fact) => has(fact, said)))
    return undefined;
  const read = holdings.context().filter(({ field, within }) => within === "" && !isIdName(field));
  const field = read.find(({ text }) => text === said.text)?.field;
  return read.find(
    (fact) => fact.field === field && !holdings.topic.particulars.some((one) => has(fact, one)),
  );
}

/** The name is in the state, in a field where the act's record has another. */
function namesakeOf(said: Particular, holdings: Holdings): Fact | undefined {
  const fields = said.sort === "name" ? holdings.elsewhere(said.text).map(({ field }) => field) : [];
  const rivals = holdings.all.filter(
    ({ field, role }) => fields.includes(field) && (role === "set" || role === "kept"),
  );
  const isOther = ({ text }: Fact): boolean =>
    !holdings.topic.particulars.some(
      (other) => other.text.length > 2 && holds(plain(text), plain(other.text)),
    );
  return rivals.every(isOther) ? rivals[0] : undefined;
}

/** One field often holds both. */
function isWhen({ sort }: Particular): boolean {
  return sort === "date" || sort === "time" || sort === "weekday";
}

/** "From A to B", where the act went from B to A. */
function swappedWith(said: Particular, { own }: Holdings): Fact | undefined {
  const holders = own.filter((fact) => has(fact, said));
  const isOnlyOrigin = holders.length > 0 && holders.every(({ field }) => FROM_FIELD.test(field));
  return isOnlyOrigin ? own.find(({ field }) => TO_FIELD.test(field)) : undefined;
}

function isOwned(said: Particular, holdings: Holdings): boolean {
  const { own } = holdings;
  if (holdings.owns(said) || (said.kind === "code" && own.some(({ field }) => field === said.text)))
    return true;
  // In "group_id 50", the first word is only the name of a field.
  if (
    /^[a-z]+(?:_[a-z]+)+$/.test(said.text) &&
    [...holdings.all, ...holdings.context()].some(({ field }) => field === said.text)
  )
    return true;
  // A full name or an address may lie in several fields.
  if (said.kind === "quote")
    return said.text
      .split(said.text.includes(",") ? /,| (?=\d+$)/ : " ")
      .every((piece) => own.some((fact) => plain(fact.text) === plain(piece)));
  if (said.sort !== "name") return false;
  return (
    holdings.isOfKind([conceptOf(said.word)]) ||
    holdings.all.some((fact) => isCalled(fact, [conceptOf(said.word)])) ||
    own.some(({ text }) => abbreviates(text, nameAround(said, holdings)))
  );
}

/** The words of a name of several words. */
function nameAround(said: Particular, { topic }: Holdings): string[] {
  return topic.particulars.flatMap(({ sort, role, opener, text }) =>
    sort === "name" && role === said.role && opener === said.opener ? text.toUpperCase() : [],
  );
}

/** SFO for San Francisco, BOS for Boston. */
function abbreviates(code: string, [first = "", second]: string[]): boolean {
  return (
    ABBREVIATION.test(code) && (second ? code.startsWith(`${first[0]}${second[0]}`) : first.startsWith(code))
  );
}

/** A value of the same sort that the act does have, and that the statement does not give. */
function rivalOf(said: Particular, holdings: Holdings): Fact | undefined {
  const others = holdings.topic.particulars.filter(
    (other) =>
      other !== said &&
      other.sort !== "name" &&
      other.role !== "old" &&
      !(isWhen(said) && isWhen(other) && other.sort !== said.sort),
  );
  return candidatesFor(said, holdings).find(
    (fact) =>
      !fact.counts &&
      !(said.sort === "quantity" && /_ids?$/.test(fact.field)) &&
      !(said.sort === "id" && has(fact, said)) &&
      !others.some((other) => has(fact, other)),
  );
}

function candidatesFor(said: Particular, holdings: Holdings): Fact[] {
  const { own, topic } = holdings;
  if (isWhen(said) && isOfAnotherThing(said, topic)) return [];
  switch (said.sort) {
    case "id":
      return idsLike(said, holdings);
    case "ending": {
      const cards = own.filter(
        ({ field, within, number }) => number === undefined && /card|payment|account/i.test(field + within),
      );
      return [...own, ...cards.flatMap((card) => holdings.readAbout(card))].filter(({ field }) =>
        /last.?(?:four|4)/i.test(field),
      );
    }
    case "weekday":
    case "date": {
      const dates = own.filter(
        ({ text, field }) => text.length < 40 && daysIn(text).length > 0 && !STAMP_FIELD.test(field),
      );
      // In another zone, the same moment may fall on the day before or after.
      const [spoken] = daysIn(said.text);
      const mayBeLocal = ({ text }: Fact): boolean =>
        ZONED_TIME.test(text) &&
        (!spoken ||
          daysIn(text).some(({ day }) => [0, 1, 27, 28, 29, 30].includes(Math.abs(day - spoken.day))));
      return dates.some(mayBeLocal)
        ? []
        : dates.filter(({ text }) => said.sort === "date" || daysIn(text).some(({ year }) => year));
    }
    case "time": {
      // A time with a zone may have been told in another.
      const isZoned =
        own.some(({ text, field }) => /zone/i.test(field) || ZONED_TIME.test(text)) ||
        topic.parts.some(({ text }) => ZONE.test(text));
      if (isZoned || (said.role === "other" && !/^(?:at|for|from)$/.test(said.opener))) return [];
      return own.filter(
        ({ text, field }) => text.length < 40 && timesIn(text).length > 0 && !STAMP_FIELD.test(field),
      );
    }
    case "quantity":
      return quantitiesLike(said, holdings);
    case "name":
      return namesLike(said, holdings);
    default:
      return textsLike(said, holdings);
  }
}

/** "For your March 12 flight", "…, leaving on March 15". */
function isOfAnotherThing({ start, end, role }: Particular, { parts }: Topic): boolean {
  return parts.some(
    (part, at) =>
      (role === "other" && part.start === end + 1 && isContent(part) && !isCapitalised(part)) ||
      (part.word === "," && part.start < start && wordAt(parts, at + 1).endsWith("ing")),
  );
}

/** "W1841" and "W22" have one shape, as do any two e-mail addresses. */
function shapeOf(id: string): string {
  const bare = id.replace(/^#/, "");
  if (bare.includes("@")) return "@";
  if (/^[A-Z\d]{6}$/.test(bare) && !/^[A-Z]*\d+$/.test(bare)) return "code";
  return bare
    .replace(/\d+/g, "9")
    .replace(/^[A-Z]{2}9[A-Z9]+$/, "IBAN")
    .toLowerCase();
}

function idsLike({ text, label, role }: Particular, holdings: Holdings): Fact[] {
  const shape = shapeOf(text);
  const isId = ({ field }: Fact): boolean => isIdName(field) || /ids$|number$|^(?:code|key)$/i.test(field);
  const isBareObject = label.length === 0 && role === "object";
  const isLike = (fact: Fact): boolean => {
    if (fact.text.length > 80 || /\s/.test(fact.text)) return false;
    const isLabelled = isUnder(fact, label);
    if (shapeOf(fact.text) !== shape)
      return (
        shape !== "9" &&
        isLabelled &&
        isId(fact) &&
        /^[A-Z\d]+$/.test(text) &&
        fact.text.length === text.length
      );
    // Any number has the shape of a number, so its field must fit too.
    const isActsOwn = /^(?:id_?|number|)$/i.test(fact.field) && (isBareObject || holdings.isOfKind(label));
    return shape !== "9" || isLabelled || isActsOwn || (isBareObject && isId(fact));
  };
  const kept = holdings.all.filter((fact) => fact.role === "kept" && fact.within === "" && isId(fact));
  const ids = [...holdings.own, ...kept].filter(isLike);
  return [...ids.filter((fact) => isUnder(fact, label)), ...ids];
}

function quantitiesLike({ role, opener, text }: Particular, { own, topic }: Holdings): Fact[] {
  if (text.endsWith("%") && !own.some(({ field }) => /percent|pct/i.test(field))) return [];
  if (role !== "target" && role !== "object" && opener !== "of") return [];
  const numbers = own.filter(
    ({ number, counts, field, within }) =>
      number !== undefined && !counts && !isIdName(field) && within === "",
  );
  const isTheOnly = role === "target" && new Set(numbers.map(({ number }) => number)).size === 1;
  const words = topic.parts.filter(isContent).flatMap(({ word }) => conceptsOf(word));
  return numbers.filter((fact) => isTheOnly || isCalled(fact, words));
}

/** Only where the name stands alone, and the record's is a plain name that the statement lacks. */
function namesLike(said: Particular, holdings: Holdings): Fact[] {
  // "The Central branch" says which field it is in.
  const noun = holdings.topic.parts.find(({ start }) => start === said.end + 1);
  const ofNoun = noun && !isCapitalised(noun) ? holdings.own.filter(({ field }) => field === noun.word) : [];
  if (ofNoun.length > 0)
    return ofNoun.filter((fact) => /^\p{Lu}\p{Ll}/u.test(fact.text) && !holdings.isMentioned(fact));
  const standsAlone = !holdings.topic.parts.some(
    (part) =>
      part.role === "target" &&
      (isContent(part) ? !isCapitalised(part) : /^(?:the|your|my|\()$/.test(part.word)),
  );
  if (!standsAlone || said.role !== "target") return [];
  // "jsmith" may be John.
  const isAnother = (fact: Fact): boolean =>
    /^\p{L}+(?:[ ._]\p{L}+)?(?:@[\w.]+)?$/u.test(fact.text) &&
    fact.text !== "me" &&
    !ABBREVIATION.test(fact.text) &&
    !holdings.isMentioned(fact) &&
    !fact.text.toLowerCase().startsWith(said.word.charAt(0));
  return holdings.own.filter(
    (fact) => fact.within === "" && PERSON_FIELD.test(fact.field) && isAnother(fact),
  );
}

function textsLike({ kind, text, role, opener }: Particular, holdings: Holdings): Fact[] {
  if (kind === "path")
    return holdings.own.filter(
      (fact) => /path|file|name/i.test(fact.field) && /^\S+\.\w{1,5}$/.test(fact.text),
    );
  const isTitle = role === "target" ? holdings.topic.deed === "change" : NAMINGS.has(opener);
  if (kind !== "quote" || !isTitle || /…|\.\.\./.test(text)) return [];
  return holdings.own.filter(
    (fact) =>
      TITLE_FIELD.test(fact.field) &&
      !(isStatusName(fact.field) && /\d/.test(text)) &&
      fact.text.length < 100 &&
      !holdings.isMentioned(fact),
  );
}

/** A name beside the code or address that stands for it, as in "Boston (BOS)", or of a product or brand. */
function isGloss(said: Particular, { topic, all }: Holdings): boolean {
  const rest = topic.parts.filter(({ start }) => start > said.start);
  const bracket = rest.findIndex((part) => part.kind !== "word" || !isCapitalised(part));
  const code = rest[bracket]?.word === "(" ? (rest[bracket + 1]?.text.toLowerCase() ?? "") : "";
  const beside = topic.particulars.filter(
    ({ sort, start, end }) => sort === "name" && (start === said.end + 1 || end === said.start - 1),
  );
  const isBrand =
    said.role === "other" && ABBREVIATION.test(said.text) && !all.some(({ text }) => ABBREVIATION.test(text));
  return (
    isBrand ||
    deedOfVerb(said.word) !== undefined ||
    isPast(said.word) ||
    all.some(
      (fact) =>
        holds(fact.text.toLowerCase(), code) ||
        (fact.text.includes("@") && beside.some((name) => has(fact, name))),
    )
  );
}
