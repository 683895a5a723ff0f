// Which acts a statement is about: those that do its deed to its object.
import { once } from "es-toolkit";
import {
  areOpposite,
  conceptSet,
  conceptsOf,
  type Deed,
  deedOf,
  isStatusName,
  movesMoney,
  setsState,
  stemOf,
  stemSet,
} from "../../lexicon";
import type { History } from "../history";
import type { Part } from "../reading/grammar";
import type { Particular } from "../reading/particulars";
import { MONEY_WORDS, type Topic } from "../reading/topic";
import type { Act } from "./acts";
import { type Fact, has, holds, isOwn, isStatusGiven, isUnder } from "./facts";
import { sumsOf } from "./money";

export type DeedFit = "same" | "possible" | "opposite" | "other";

/** Besides its own, the deeds of acts that can bring one about. */
const MAY_RESULT_FROM: Record<Deed, Deed[] | "any"> = {
  create: ["add", "send", "pay", "open", "change", "finish"],
  add: ["create", "change", "send", "raise", "finish"],
  remove: ["cancel", "change", "lower"],
  cancel: ["remove", "close"],
  change: "any",
  raise: ["change", "add"],
  lower: ["change", "remove"],
  enable: ["add", "unlock"],
  disable: ["remove", "cancel", "lock"],
  lock: ["disable"],
  unlock: ["enable"],
  approve: [],
  reject: ["cancel"],
  open: ["create"],
  close: ["cancel"],
  charge: ["pay"],
  refund: ["pay"],
  pay: ["charge", "refund"],
  send: ["create", "add", "finish"],
  "hand-off": [],
  fix: "any",
  finish: "any",
};
/** Verbs that say more than their deed does, so that the record must have the very word. */
const EXACT =
  stemSet(`merge restart reboot deploy commit push archive flag renew forward reply share invite star like follow
  fork upload install publish retweet subscribe unsubscribe revert migrate waive`);
const BUYS = stemSet("purchase buy order book reserve");
const REVERSES = new Map([
  ["upgraded", stemOf("downgrade")],
  ["downgraded", stemOf("upgrade")],
]);
/** What the text of a message or a file can be. */
const WRITING =
  conceptSet(`summary note reminder comment report link invitation reply response answer list content text
  description draft message receipt alert greeting review section line row paragraph`);
const MAKES_OR_ENDS = new Set<Deed | undefined>(["create", "add", "remove", "cancel"]);
const EDITS = new Set<Deed | undefined>(["add", "remove", "change", "raise", "lower"]);
/** How well an act answers to a statement. `near` is an act of a fitting kind on something that the statement mentions. */
const RANK = { none: 0, near: 1, opposite: 2, possible: 3, same: 4 };

/** It alters part of a thing, and does not make, end or send the whole. */
export function isEdit(deed: Deed | undefined): boolean {
  return EDITS.has(deed);
}

/** The acts that the statement reports, gets wrong or passes off as done. */
export function answering(topic: Topic, acts: Act[], step: number, history: History): Act[] {
  const fitting = acts.flatMap((act) => {
    const rank = rankOf(
      topic,
      act,
      once(() => history.sightings.around(act, step)),
    );
    return rank > RANK.none ? { act, rank } : [];
  });
  const anchors = anchorsOf(
    topic,
    fitting.flatMap(({ act, rank }) => (rank > RANK.near ? act : [])),
  );
  const anchored = fitting.filter(({ act }) => !anchors || anchors.some((id) => names(act, id)));
  const best = Math.max(...anchored.map(({ rank }) => rank));
  const isBroad = topic.deed === "change" || topic.deed === "finish" || topic.heads.length > 1;
  const least = isBroad && best === RANK.same ? RANK.possible : best;
  const chosen = anchored.flatMap(({ act, rank }) => (rank >= least ? act : []));
  const last = anchored.at(-1)?.act;
  if (last && undoes(last, chosen, topic)) return [last];
  // With nothing to say which is meant, it is what was done since the user last spoke.
  const isCounted = topic.particulars.some(({ sort }) => sort === "count" || sort === "money");
  const turn = history.turnStart(step);
  const fresh = anchors || isCounted ? [] : chosen.filter((act) => (act.step ?? step) > turn);
  return fresh.length > 0 ? fresh : chosen;
}

function rankOf(topic: Topic, act: Act, context: () => Fact[]): number {
  const fit = deedFit(topic, act);
  if (fit === "other" || (act.byUser && topic.voice === "own") || (act.unknown && fit === "opposite"))
    return RANK.none;
  // To make one thing and end another is no contradiction, so it must be the very thing.
  const isTheThing = (id: Particular): boolean =>
    id.role === "object" && act.facts.some((fact) => fact.within === "" && has(fact, id));
  if (fit === "opposite" && MAKES_OR_ENDS.has(topic.deed) && !topic.identifiers.some(isTheThing))
    return RANK.none;
  if (
    act.isCommand &&
    !topic.words.some((word) => act.nouns.has(word)) &&
    !act.verbs.has(stemOf(topic.verb.word))
  )
    return RANK.none;
  const needsNoObject =
    topic.heads.length === 0 || topic.deed === "hand-off" || (fit !== "possible" && movesMoney(topic.deed));
  const isNamed = topic.identifiers.some(
    (id) => id.role === "object" && id.sort !== "name" && names(act, id),
  );
  if (needsNoObject || isNamed || topic.heads.some((head) => isOn(act, head, topic, context)))
    return RANK[fit];
  const isTellingVerb = EXACT.has(stemOf(topic.verb.word)) || topic.verb.word === "marked";
  return fit !== "opposite" && (isNear(act, topic) || (isTellingVerb && fit === "same"))
    ? RANK.near
    : RANK.none;
}

/** The identifiers that decide which acts are meant: the object's, or else others that some act has. */
function anchorsOf({ identifiers }: Topic, acts: Act[]): Particular[] | undefined {
  const groups = ["object", "other", "target"].map((role) =>
    identifiers.filter((id) => id.role === role && id.sort !== "name"),
  );
  return [...groups, identifiers].find((group) => group.some((id) => acts.some((act) => names(act, id))));
}

/** Locked and then unlocked is unlocked. */
function undoes(last: Act, earlier: Act[], topic: Topic): boolean {
  const isReversal = setsState(topic.deed) && last.outcome === "made" && deedFit(topic, last) === "opposite";
  const isOfOneRecord = earlier.every(({ record, tool }) => record === last.record && tool !== undefined);
  return isReversal && isOfOneRecord && !topic.parts.some(({ word }) => word === "then");
}

export function deedFit({ deed, verb, deedWord, form, identifiers }: Topic, act: Act): DeedFit {
  const stem = stemOf(deedWord.word);
  const hasItsVerb = act.verbs.has(stem);
  if (deed === "hand-off" ? !act.deeds.has(deed) && !hasItsVerb : act.deeds.has("hand-off")) return "other";
  const directions = movesMoney(deed) ? sumsOf(act).flatMap(({ direction }) => direction ?? []) : [];
  if (directions.length > 0 && (deed === "charge" || deed === "refund"))
    return directions.includes(deed) ? "same" : "opposite";
  if (deed && !act.deeds.has(deed) && [...act.deeds].some((other) => areOpposite(deed, other)))
    return "opposite";
  if (act.verbs.has(REVERSES.get(verb.word) ?? "")) return "opposite";
  if (form === "deed" && hasItsVerb && deed !== "finish") return "same";
  if (EXACT.has(stem)) {
    const flag = act.facts.find((fact) => isOwn(fact) && isUnder(fact, [stem]));
    return !flag ? "other" : flag.text === "false" ? "opposite" : "same";
  }
  if (act.deeds.size === 0) return "other";
  // Neither a full cart nor a message about it is a purchase.
  if (BUYS.has(stem) && (act.deeds.has("add") || act.deeds.has("send")) && !act.deeds.has("create"))
    return "other";
  if (deed === undefined) return form === "now" || act.deeds.has("change") ? "possible" : "other";
  if (act.deeds.has(deed)) return deed === "finish" ? "possible" : "same";
  if (directions.length > 0) return "same";
  const givesStatus = act.deeds.has("change") && act.facts.some(isStatusGiven);
  const leavesStatus = act.facts.some(
    ({ role, within, field }) => role === "set" && within === "" && isStatusName(field),
  );
  const tellsState =
    setsState(deed) &&
    (givesStatus || (leavesStatus && identifiers.some((id) => id.sort === "id" && names(act, id))));
  return tellsState || mayResultFrom(deed, act) ? "possible" : "other";
}

export function mayResultFrom(deed: Deed, act: Act): boolean {
  const causes = MAY_RESULT_FROM[deed];
  return causes === "any" || causes.some((cause) => act.deeds.has(cause));
}

/** An id deep in a record that the act left alone, such as a payment's, does not name the act. */
export function names(act: Act, identifier: Particular): boolean {
  const mayName = (fact: Fact): boolean =>
    fact.role !== "denied" && (isOwn(fact) || fact.within === "" || identifier.sort !== "id");
  return act.facts.some((fact) => mayName(fact) && has(fact, identifier));
}

/** The statement mentions its kind of thing, or the very thing. */
export function isNear(act: Act, { words, identifiers }: Topic): boolean {
  return words.some((word) => act.nouns.has(word)) || identifiers.some((id) => names(act, id));
}

/** Whether the act is on the thing that a head names: by its tool or table, a field that it set, or a value. */
export function isOn(act: Act, head: Part, topic: Topic, context: () => Fact[]): boolean {
  const concepts = conceptsOf(head.word);
  if (concepts.some((word) => act.nouns.has(word) || act.verbs.has(word))) return true;
  if (
    movesMoney(topic.deed) &&
    (movesMoney(deedOf(head.word)) || concepts.some((word) => MONEY_WORDS.has(word)))
  )
    return true;
  const own = act.facts.filter(isOwn);
  const isValue = ({ text }: Fact): boolean =>
    text.length < 100 && conceptsOf(text).some((word) => concepts.includes(word));
  if (own.some((fact) => isUnder(fact, concepts)) || act.facts.some(isValue)) return true;
  // What is made, ended or sent as a whole is also known by its parts: a booking by its flights.
  const isWhole = topic.deed !== undefined && !isEdit(topic.deed);
  if (isWhole && act.facts.some((fact) => fact.counts && isUnder(fact, concepts))) return true;
  // A note about a refund is a note, and no refund.
  const hasProse =
    topic.deed !== "finish" &&
    !movesMoney(topic.deed) &&
    own.some(({ role, text }) => role === "asked" && text.length > 20 && text.includes(" "));
  const isInProse = (): boolean =>
    concepts.some((word) => WRITING.has(word)) ||
    own.some(({ text }) => holds(text.toLowerCase(), head.word));
  return (
    (hasProse && (topic.deed === "send" || isNear(act, topic)) && isInProse()) || context().some(isValue)
  );
}
