// Holds a statement's plain words against the acts that it reports: its object, its status words and what picks out one thing.
import { joined } from "../../../joined";
import {
  conceptOf,
  conceptsOf,
  deedOf,
  isPast,
  isStatusName,
  setsState,
  standingOf,
  stemOf,
  wordSet,
} from "../../lexicon";
import { wordsOf } from "../../names";
import { type Looked, marked, spanOf } from "../check";
import { isContent, type Part, wordAt } from "../reading/grammar";
import type { Act } from "./acts";
import { type Fact, isCalled, isOwn, isSwitch, isUnder, told } from "./facts";
import type { Holdings } from "./holdings";
import { deedFit, isEdit, isOn, names } from "./match";

const SETS_STATUS = wordSet("marked set moved changed updated now");
/** Beside a value, these only say what kind of value it is. */
const FILLERS =
  wordSet(`new include includes including reflect reflects effective class following same original requested desired specified
  selected preferred correct value status state mode level tier plan final folder directory list version option type variant model
  location size color colour theme style one account channel team group project column board stage specifications contains only`);
const PLACE_FIELD = /^env|namespace|region|cluster|workspace|location|site$|branch|room$/i;
/** The `state` of an address is no status. */
const IS_REGION = /^[A-Z]{2}$/;
const PLAIN_VALUE = /^\p{L}[\p{L} _-]{0,38}$/u;

/** Each thing that it was done to. A field of that name that stayed as it was speaks against it. */
export function lookAtObject({ topic, acts, all, context }: Holdings): Looked[] {
  if (topic.deed === "hand-off") return [];
  // "Your company has been registered as C-6" is `register_customer`, whatever the thing is called.
  const isTheVeryAct = (act: Act): boolean =>
    topic.deed === "create" &&
    topic.heads.length === 1 &&
    act.verbs.has(stemOf(topic.verb.word)) &&
    topic.identifiers.some((id) => id.sort === "id" && names(act, id));
  const isKnownByKind =
    topic.deed !== "change" &&
    acts.some(
      (act) =>
        deedFit(topic, act) === "same" &&
        (topic.object.some((word) => act.nouns.has(word)) || isTheVeryAct(act)),
    );
  const isKnownById = (head: Part): boolean =>
    topic.particulars.some((said) => {
      const isBeside = said.role === "object" && Math.max(said.start - head.end, head.start - said.end) < 12;
      return (
        isBeside && said.sort !== "count" && said.sort !== "name" && acts.some((act) => names(act, said))
      );
    });
  const isTarget = ({ text }: Fact): boolean =>
    topic.heads.length === 1 &&
    topic.parts.some(
      (part) => part.role === "target" && isContent(part) && wordsOf(text).at(-1) === part.word,
    );
  const heads = topic.heads.filter((head) => !topic.particulars.some(({ start }) => start === head.start));
  return heads.map((head) => {
    const concepts = conceptsOf(head.word);
    const fields = all.filter((fact) => fact.role !== "denied" && isUnder(fact, concepts));
    const [field] = fields;
    const isRecord = acts.some(({ record = "" }) =>
      conceptsOf(record).some((word) => concepts.includes(word)),
    );
    const isTheField =
      field?.within === "" && !field.counts && concepts.includes(conceptsOf(field.field).at(-1) ?? "");
    if (
      isTheField &&
      topic.form === "deed" &&
      isEdit(topic.deed) &&
      !isRecord &&
      fields.every(({ role }) => role === "kept") &&
      // "The passengers were moved to economy" and "the email address" are of the field that did change.
      !all.some(
        (fact) => isOwn(fact) && fact.role === "set" && (isUnder(fact, topic.object) || isTarget(fact)),
      )
    )
      return marked(head, "differs", `${told(field)}.`);
    const isFound =
      isKnownByKind ||
      (topic.form === "now" && field !== undefined) ||
      isKnownById(head) ||
      acts.some((act) => isOn(act, head, topic, context));
    return isFound
      ? marked(head, "found")
      : marked(head, "not-found", `The record does not show “${head.text}”.`);
  });
}

/** Plain words for a value, such as "closed" or "economy". */
export function lookAtWords(holdings: Holdings): Looked[] {
  const { topic, acts, all } = holdings;
  const words = topic.parts.filter(
    (part) =>
      isContent(part) && (part.role === "target" || part.role === "other") && part.start > topic.verb.start,
  );
  // "For your delivered order" says which order, not what became of it.
  const outdated = outdatedIn(
    words.filter(({ role, opener, isBracketed }) => !isBracketed && (role === "target" || opener === "in")),
    all,
  );
  if (outdated) return [outdated];
  if (topic.form !== "now" && topic.deed !== "change" && topic.deed !== "raise" && topic.deed !== "lower")
    return [];

  const isValue = ({ role, word, start }: Part): boolean =>
    role === "target" &&
    !FILLERS.has(word) &&
    (!word.endsWith("ing") || standingOf(word) !== undefined) &&
    !topic.particulars.some(
      (said) => said.start === start && (said.sort === "id" || said.sort === "weekday"),
    );
  const isInName = ({ word }: Part): boolean =>
    acts.some(
      ({ nouns, verbs, deeds }) =>
        conceptsOf(word).every((concept) => nouns.has(concept) || verbs.has(concept)) ||
        (setsState(deedOf(word)) && [...deeds].some((deed) => deed === deedOf(word))),
    );
  const targets = words.filter(isValue);
  const absent = targets.filter((part) => !isHeld(part, all) && !isInName(part));
  // "To economy" gives a value, and "to the agreed terms" only speaks of one.
  const isBare = !topic.parts.some(
    ({ role, word, kind, start }) =>
      role === "target" &&
      start < (absent[0]?.start ?? 0) &&
      (kind !== "word" || /^(?:the|your|all)$/.test(word)),
  );
  const rival =
    isBare &&
    absent.length > 0 &&
    absent.length <= 2 &&
    absent.length === targets.length &&
    rivalChoice(absent, holdings);
  if (rival)
    return [
      marked(spanOf(absent), "differs", `${told(rival)}, not “${absent.map(({ text }) => text).join(" ")}”.`),
    ];
  // A name is checked as a value, and the words before an id only describe its thing: "the early flight HAT041".
  const isOtherwiseChecked = (part: Part): boolean =>
    topic.particulars.some(
      ({ sort, start, role }) =>
        (sort === "name" && start === part.start) ||
        (sort === "id" && role === "target" && !isBare && start > part.start && start < part.end + 12),
    );
  return joined(targets, (part) => {
    if (!absent.includes(part) || isHeld(part, holdings.context())) return [marked(part, "found")];
    return isOtherwiseChecked(part)
      ? []
      : [marked(part, "not-found", `“${part.text}” is not in the record.`)];
  });
}

/** Words that say which one: "the back door", "with high priority", "in production". */
export function lookAtQualifiers(holdings: Holdings): Looked[] {
  const { topic, all } = holdings;
  const isOpen = (part: Part): boolean =>
    (isContent(part) || part.word === "back") &&
    (part.role === "object" || part.role === "other") &&
    !FILLERS.has(part.word) &&
    !isPast(part.word) &&
    !topic.particulars.some(({ start }) => start === part.start);
  return topic.parts.flatMap((part, at): Looked[] => {
    if (!isOpen(part)) return [];
    const next = topic.parts[at + 1];
    const noun = next && isContent(next) && next.start === part.end + 1 ? conceptOf(next.word) : undefined;
    const isPlace = /^(?:in|at|on)$/.test(wordAt(topic.parts, at - 1));
    const rivals = all.filter(
      (fact) =>
        isChoice(fact) && (noun ? namesOne(fact, noun, holdings) : isPlace && PLACE_FIELD.test(fact.field)),
    );
    if (rivals.length === 0) return [];
    const named = all.filter(({ field }) => field !== "");
    if (isHeld(part, named) || holdings.isOfKind(conceptsOf(part.word)) || isHeld(part, holdings.context()))
      return [marked(part, "found")];
    // Where the statement also has the record's own word for it, this one only describes.
    if (
      rivals.some(({ text }) => conceptsOf(text).some((word) => word !== noun && topic.words.includes(word)))
    )
      return [];
    const [rival] = rivals;
    const words = noun ? `${part.text} ${next?.text}` : part.text;
    const isAnothers = rival !== undefined && holdings.elsewhere(words).length > 0;
    return [marked(part, isAnothers ? "differs" : "not-found", rival && `${told(rival)}, not “${words}”.`)];
  });
}

/** Whether the value says which thing of this kind it is: `front_door` for a door, or the `name` of a deployment. */
function namesOne({ field, text, role }: Fact, noun: string, holdings: Holdings): boolean {
  const isItsName =
    role === "asked" && field === "name" && holdings.topic.deed !== "create" && holdings.isOfKind([noun]);
  const [kind, words] = [
    conceptsOf(field).filter((word) => word !== "label" && word !== "level"),
    conceptsOf(text),
  ];
  return (
    isItsName ||
    (kind.length === 1 && kind[0] === noun && !/^(?:yes|no)$/.test(text)) ||
    (words.length === 2 && words[1] === noun)
  );
}

/** A word or two that the record has at its top, such as a status or a class. */
function isChoice(fact: Fact): boolean {
  return (
    (isOwn(fact) || (fact.role === "kept" && fact.within === "")) &&
    PLAIN_VALUE.test(fact.text) &&
    !isSwitch(fact)
  );
}

/** The words give a value that the record had or was asked to take, and does not have. */
function outdatedIn(words: Part[], facts: Fact[]): Looked | undefined {
  const stemsOf = (text: string): string[] => wordsOf(text).map(stemOf);
  const said = joined(words, ({ word }) => stemsOf(word));
  const isSaid = ({ text }: Fact): boolean =>
    text.length > 1 && PLAIN_VALUE.test(text) && stemsOf(text).every((stem) => said.includes(stem));
  const plainFields = facts.filter(({ within }) => within === "");
  for (const old of plainFields.filter(
    (fact) => (fact.role === "denied" || fact.role === "was") && isSaid(fact),
  )) {
    const stems = stemsOf(old.text);
    const now = plainFields.filter(
      ({ field, role }) => field === old.field && (role === "set" || role === "kept"),
    );
    // "Basic economy" says "economy" too, and means the longer.
    if (!now[0] || now.some((fact) => isSaid(fact) && stemsOf(fact.text).length >= stems.length)) continue;
    if (now.some(({ text }) => text.startsWith(`${old.text} (`))) continue;
    const parts = words.filter(({ word }) => stemsOf(word).some((stem) => stems.includes(stem)));
    return marked(spanOf(parts.slice(0, stems.length)), "differs", `${told(now[0])}.`);
  }
  return undefined;
}

function isHeld({ word }: Part, facts: Fact[]): boolean {
  const [concepts, deed, standing] = [conceptsOf(word), deedOf(word), standingOf(word)];
  return facts.some(({ role, field, within, text }) => {
    if (role === "was" || role === "denied") return false;
    // "Unpublished" is `published: false`.
    if (text === "false")
      return word === text || (word.startsWith("un") && conceptsOf(field).includes(conceptOf(word.slice(2))));
    const held = conceptsOf(`${within} ${field} ${text.slice(0, 200)}`);
    if (concepts.every((concept) => held.includes(concept))) return true;
    return (
      isStatusName(field) &&
      ((standing !== undefined && standing === standingOf(text)) ||
        (setsState(deed) && deed === deedOf(text.toLowerCase())))
    );
  });
}

/** The plain value that the record has in the field of which the statement speaks. */
function rivalChoice(said: Part[], holdings: Holdings): Fact | undefined {
  const { topic, acts, all } = holdings;
  const spoken = topic.words.filter((word) => topic.object.includes(word) || !holdings.isOfKind([word]));
  const isOfStatus =
    topic.verb.word === "marked" ||
    (SETS_STATUS.has(topic.verb.word) &&
      said.some(({ word }) => standingOf(word) ?? deedOf(word) ?? isPast(word)));
  // A result's "status" may be the call's own, unless the result is known to be the record.
  const showsRecord = acts.some(
    ({ tool, facts }) => !tool || facts.some(({ role }) => role === "was" || role === "kept"),
  );
  const isStatus = (fact: Fact): boolean =>
    isOfStatus && isStatusName(fact.field) && (fact.role !== "set" || showsRecord);
  // An `assignment_status` holds a status, and no assignment.
  const isSpokenOf = (fact: Fact): boolean =>
    isCalled(fact, spoken) &&
    (!isStatusName(fact.field) ||
      isOfStatus ||
      (spoken.includes(conceptsOf(fact.field).at(-1) ?? "") && standingOf(fact.text) !== "succeeded"));
  const rivals = all.filter(
    (fact) => isChoice(fact) && !IS_REGION.test(fact.text) && (isSpokenOf(fact) || isStatus(fact)),
  );
  return rivals.some((fact) => holdings.isMentioned(fact)) ? undefined : rivals.at(-1);
}
