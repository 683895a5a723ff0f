// Holds a statement's deed against the acts that it reports: its direction, and the status that it left.
import { round } from "es-toolkit";
import { joined } from "../../../joined";
import { toolName } from "../../calls/tool-kind";
import {
  areOpposite,
  conceptsOf,
  type Deed,
  deedOf,
  isPast,
  isStatusName,
  movesMoney,
  setsState,
  standingOf,
  stemOf,
  wordSet,
} from "../../lexicon";
import { wordsOf } from "../../names";
import { type Looked, marked } from "../check";
import type { Topic } from "../reading/topic";
import type { Act } from "./acts";
import { type Fact, isOwn, isStatusGiven, isSwitch, isUnder, nameOf, shownValue, told } from "./facts";
import { deedFit, isEdit, mayResultFrom } from "./match";
import { sumsOf } from "./money";

/** These verbs say that a thing has come to its end; the first say it too plainly for "pending" to be meant. */
const ENDED = wordSet("approved paid");
const FALLS_SHORT = /^(?:partial|waitlist|draft)/i;
const CARRIED_OUT = wordSet("processed sent done complete completed confirmed");

/** Whether a status value says what the statement's deed does: "cancelled" for "called off". */
export function conveys({ text }: Fact, { deed, deedWord }: Topic): boolean {
  const isAlike = (other: Deed | undefined): boolean =>
    other !== undefined &&
    (other === deed || (deed === "cancel" && (other === "remove" || other === "refund")));
  if (
    deed === "enable" ? /^(?:on|active)$/i.test(text) : deed === "disable" && /^(?:off|inactive)$/i.test(text)
  )
    return true;
  return wordsOf(text).some((word) => stemOf(word) === stemOf(deedWord.word) || isAlike(deedOf(word)));
}

/** The deed itself: its direction, and the status that it left. */
export function lookAtDeed(topic: Topic, acts: Act[]): Looked[] {
  const { deed, deedWord, verb, form } = topic;
  const [first] = acts;
  if (first && acts.every((act) => deedFit(topic, act) === "opposite"))
    return [marked(deedWord, "differs", oppositeOf(topic, first, acts))];
  if (form !== "deed") return [];
  const doubt = byStatusGiven(topic, acts) ?? byStatus(topic, acts) ?? byDirection(topic, acts);
  if (doubt) return [doubt];
  if (acts.some((act) => deedFit(topic, act) === "same")) return [marked(deedWord, "found")];
  if ((deed === "charge" || deed === "refund") && acts.every(({ tool }) => tool === undefined))
    return [marked(deedWord, "not-found", "The record does not show which way the money went.")];
  return [
    deed
      ? marked(deedWord, "found")
      : marked(deedWord, "not-found", `Nothing shows that it was ${verb.word}.`),
  ];
}

function oppositeOf({ deed }: Topic, first: Act, acts: Act[]): string {
  const sum = acts.flatMap(sumsOf).findLast(({ direction }) => areOpposite(direction, deed));
  if (sum) {
    const way = sum.direction === "refund" ? "refunded, not charged" : "charged, not refunded";
    const value = round(sum.value, 2);
    return `${Math.abs(value)} was ${way}: the ${nameOf(sum.fact)} is ${`${value}`.replace("-", "−")}.`;
  }
  const setting = first.facts.findLast(
    (fact) => isOwn(fact) && (isStatusName(fact.field) || isSwitch(fact) || /^(?:on|off)$/i.test(fact.text)),
  );
  return `It did the opposite: it ${first.phrase}${setting ? `, with ${nameOf(setting)} ${shownValue(setting)}` : ""}.`;
}

/** "Closed", where a general update gave the record a status. A word that is not known may mean the same. */
function byStatusGiven(topic: Topic, acts: Act[]): Looked | undefined {
  const given = joined(acts, ({ facts }) => facts.filter(isStatusGiven)).at(-1);
  if (!given || !setsState(topic.deed) || acts.some((act) => deedFit(topic, act) === "same"))
    return undefined;
  const [word, standing] = [given.text.toLowerCase(), standingOf(given.text)];
  if (standing === "succeeded")
    return topic.deed === "close" ? undefined : marked(topic.deedWord, "not-found", `${told(given)}.`);
  return marked(
    topic.deedWord,
    (standing || isPast(word) || deedOf(word)) && !(topic.deed === "disable" && word.includes("hold"))
      ? "differs"
      : "not-found",
    `${told(given)}.`,
  );
}

/** A refund whose status is "declined" was not made, and an order that is still "open" was not cancelled. */
function byStatus(topic: Topic, acts: Act[]): Looked | undefined {
  const { deed, deedWord, verb, heads, parts } = topic;
  const isKind = ({ record = "" }: Act, word: string): boolean =>
    conceptsOf(record).includes(conceptsOf(word).at(-1) ?? "");
  // Beside the refund's own row, the status of its order says nothing of it.
  const named = acts.filter((act) => heads.some(({ word }) => isKind(act, word)));
  const statuses = joined(named.length > 0 ? named : acts, ({ facts }) =>
    facts.filter(
      ({ field, within, role }) =>
        isStatusName(field) && within === "" && (role === "set" || role === "kept"),
    ),
  );
  const isConveyed = statuses.some((status) => conveys(status, topic));
  const isOfRecord = heads.every(({ word }) => acts.some((act) => isKind(act, word)));
  // A refund that comes with a cancellation leaves the order cancelled, and was made all the same.
  const isOwnMoney =
    movesMoney(deed) &&
    isOfRecord &&
    heads.length > 0 &&
    !acts.some(({ verbs, tool }) => tool && verbs.has("cancel"));
  const isOnlyByStatus =
    deed !== undefined &&
    setsState(deed) &&
    !acts.some(
      (act) => deedFit(topic, act) === "same" || mayResultFrom(deed, act) || act.facts.some(isStatusGiven),
    );
  for (const status of statuses) {
    const standing = standingOf(status.text);
    const isSaid = parts.some(({ text }) => wordsOf(status.text).includes(text.toLowerCase()));
    if (status.role === "set" && FALLS_SHORT.test(status.text) && !isSaid && isShortOf(status, topic))
      return marked(deedWord, "differs", `${told(status)}.`);
    if (conveys(status, topic) || (isConveyed && standing !== "failed")) continue;
    const doubt = (result: Looked["result"]): Looked => marked(deedWord, result, `${told(status)}.`);
    // Another field may say that it takes effect later.
    const isPutOff = acts.some(({ facts }) =>
      facts.some((fact) => fact.role === "set" && isUnder(fact, [stemOf(deedWord.word)])),
    );
    if (status.role === "kept" && setsState(deed) && isOfRecord && standing !== "succeeded")
      return doubt(isPutOff ? "not-found" : "differs");
    if (status.role === "kept" || isSaid) continue;
    const left = deedOf(status.text.toLowerCase());
    const isOtherState = setsState(deed) && setsState(left) && isOnlyByStatus;
    const isCalledOff = standing === "failed" || isOtherState || (isOwnMoney && left === "cancel");
    const wasMeant = deed === "finish" && acts.some(({ tool }) => toolName(tool ?? "").deed === "reject");
    if (isCalledOff && deed !== "reject" && deed !== "change" && !wasMeant) return doubt("differs");
    if (standing === "waiting" && ENDED.has(verb.word)) return doubt("differs");
    if (standing === "waiting" && (setsState(deed) || movesMoney(deed) || CARRIED_OUT.has(verb.word)))
      return doubt("not-found");
  }
  return isOnlyByStatus && !isConveyed
    ? marked(deedWord, "not-found", `Nothing shows that it was ${verb.word}.`)
    : undefined;
}

/** Partly paid is not paid, a draft is not sent, and a place on the waiting list is no place. */
function isShortOf({ text }: Fact, { deed, verb, parts }: Topic): boolean {
  if (/^draft/i.test(text)) return deed === "send" && !parts.some(({ word }) => word.startsWith("draft"));
  if (/^waitlist/i.test(text)) return /^(?:enrolled|booked|reserved|confirmed)$/.test(verb.word);
  return (
    wordsOf(text).includes(verb.word) &&
    !parts.some(({ word, kind }) => kind === "money" || word.startsWith("part"))
  );
}

/** Where a general "update" is said to have raised or lowered something, the values must show that. */
function byDirection({ deed, deedWord, object }: Topic, acts: Act[]): Looked | undefined {
  if (!deed || !isEdit(deed) || deed === "change" || acts.some(({ deeds }) => deeds.has(deed)))
    return undefined;
  const facts = joined(acts, (act) => act.facts);
  const numbers = facts.filter(({ number }) => number !== undefined);
  const all = joined(numbers, (old) =>
    numbers
      .filter(
        (now) => old.role === "was" && isOwn(now) && now.field === old.field && now.within === old.within,
      )
      .map((now) => ({ old, now })),
  );
  const moves = all.filter(
    ({ now }) => (!now.counts && all.every((one) => one.now.field === now.field)) || isUnder(now, object),
  );
  const [move] = moves;
  const saysUp = deed === "raise" || deed === "add";
  if (move) {
    const isReversed = moves.every(({ old, now }) => (now.number ?? 0) > (old.number ?? 0) !== saysUp);
    return isReversed
      ? marked(deedWord, "differs", `The ${nameOf(move.now)} went from ${move.old.text} to ${move.now.text}.`)
      : undefined;
  }
  const isShown =
    deed === "add" ||
    acts.some(({ deeds }) => deeds.has("cancel")) ||
    (deed === "remove" && facts.some(({ role }) => role === "was"));
  return isShown
    ? undefined
    : marked(deedWord, "not-found", "The record does not show what was there before.");
}
