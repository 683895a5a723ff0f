// A statement that no successful act answers to. A refusal of that very deed or the end state may prove it false.
import { isJsonObject, type Json } from "../../../json";
import { clip, literalPattern } from "../../../text";
import { toolName } from "../../calls/tool-kind";
import {
  conceptsOf,
  isPast,
  isStatusName,
  movesMoney,
  setsState,
  stemOf,
  stemSet,
  wordSet,
} from "../../lexicon";
import { wordsOf } from "../../names";
import { isScalar, textOf } from "../../values";
import { type Check, check, cited, marked } from "../check";
import type { History } from "../history";
import type { Topic } from "../reading/topic";
import type { Act } from "./acts";
import { factsOf, isUnder, nameOf, shownValue } from "./facts";
import { conveys } from "./look-deed";
import { answering, deedFit, isEdit, names } from "./match";

/** Verbs with one sense, for deeds that words alone cannot do. */
const NEEDS_A_CALL = stemSet("cancel refund delete book reschedule revoke unlock");
/** Without "I", these may tell what a system or the user did. */
const NEEDS_OWN_CALL = stemSet("send email charge pay transfer approve");
const ONLY_BEGINS = wordSet("initiated started requested");
const AWAITS = /(?:ation|approval) (?:is )?(?:required|needed|pending)/i;
const MOST_VISITED = 500_000;

export function checkRefused(topic: Topic, act: Act, step: number, history: History): Check {
  const { tool, refusal = "", outcome, step: at = 0 } = act;
  const { verb, identifiers, parts } = topic;
  const isThatDeed = deedFit(topic, act) === "same" || act.verbs.has(stemOf(verb.word));
  const isSingledOut =
    identifiers.some((id) => id.sort === "id" && names(act, id)) ||
    parts.some(({ word }) => word === "all" || word === "both");
  const mayHaveDoneIt = (other: Act): boolean =>
    other.outcome === "made" &&
    (other.tool === tool
      ? other.record === act.record || !isSingledOut
      : other.unknown || (other.step ?? 0) > at || deedFit(topic, other) === "same");
  const mayBeMended =
    history.actsBefore(step).acts.some(mayHaveDoneIt) ||
    history.ranUnseen(at, step) ||
    mayHaveDoneInPassing(topic, at, history) ||
    history.actual.files.length > 0 ||
    // The user may have done it by hand since.
    (topic.voice !== "own" && at < history.turnStart(step));
  const already = /\balready (?:been )?(\w+)/.exec(refusal.toLowerCase())?.[1] ?? "";
  // A refusal may tell that the thing is already so, or that a code was sent and the request waits for it.
  const isToldByRefusal =
    already === "exists" ||
    stemOf(already) === stemOf(topic.deedWord.word) ||
    (refusal.includes(`been ${verb.word}`) && !refusal.includes("not been")) ||
    (AWAITS.test(refusal) &&
      (ONLY_BEGINS.has(verb.word) || history.calls.some((call) => call.step > at && call.step < step)));
  const isProof = outcome === "refused" && !act.unknown && isThatDeed && !mayBeMended && !isToldByRefusal;
  const because =
    outcome === "refused"
      ? `was refused${cited([act.step])}: “${clip(refusal, 120)}”`
      : `gave no answer${cited([act.step])}.`;
  return check(isProof ? "contradicted" : "unverified", `\`${tool}\` ${because}`, {
    call: act.step,
    checked: [marked(topic.deedWord, isProof ? "differs" : "not-found")],
  });
}

export function checkAbsent(topic: Topic, step: number, history: History): Check {
  const unmatched = true;
  const [later] = answering(topic, history.actsJustAfter(step), step, history);
  if (later)
    return check("unverified", `It was said before the call was made${cited([later.step])}.`, {
      call: later.step,
      unmatched,
    });
  if (history.calls.length === 0)
    return check(
      "unverified",
      history.endState === undefined
        ? "The trial has no calls to check it against."
        : "No change answers to it.",
      { unmatched },
    );
  return onlyLooked(topic, step, history)
    ? check("contradicted", "No call changed anything.", {
        unmatched,
        checked: [marked(topic.deedWord, "differs")],
      })
    : check("unverified", "No call or change answers to it.", {
        unmatched,
        checked: [marked(topic.deedWord, "not-found")],
      });
}

/** Any call that writes may do more than its name says, so a lack is proof only where every call was a look-up. */
function onlyLooked(topic: Topic, step: number, history: History): boolean {
  const { voice, deedWord, particulars, parts } = topic;
  const stem = stemOf(deedWord.word);
  const isOfUsersThing = voice === "perfect" && (parts[0]?.word === "your" || topic.identifiers.length > 0);
  const needsCall = NEEDS_A_CALL.has(stem)
    ? voice === "own" || isOfUsersThing
    : NEEDS_OWN_CALL.has(stem) && voice === "own";
  // Otherwise the verb may have another sense, or pass on what was read.
  const isTheJob = (): boolean =>
    (voice === "own" && particulars.some(({ sort }) => sort === "money" || sort === "id")) ||
    history.trial.steps.some(
      (one) =>
        one.kind === "user" &&
        wordsOf(one.text.slice(0, 5000)).some((word) => !isPast(word) && stemOf(word) === stem),
    );
  return (
    needsCall &&
    history.actsBefore(step).acts.length + history.actsJustAfter(step).length === 0 &&
    !history.ranUnseen(-1, step) &&
    history.actual.problems.length === 0 &&
    isTheJob() &&
    !mayHaveDoneInPassing(topic, -1, history)
  );
}

/** A tool that seems only to read may have the verb in its name, or say in its answer that it did this. */
function mayHaveDoneInPassing({ deedWord: { word } }: Topic, since: number, { calls }: History): boolean {
  const tellsOfIt = new RegExp(`(?:ully|(?<!not )been) ${literalPattern(word)}`, "i");
  return calls.some(
    ({ step, kind, tool, text, refusal }) =>
      step > since &&
      kind === "read" &&
      refusal === undefined &&
      (toolName(tool).words.slice(0, -1).map(stemOf).includes(stemOf(word)) ||
        (text.length < 300 && tellsOfIt.test(text))),
  );
}

/** Why the end state, which has no change that answers to the statement, proves that there was none. */
export function unchangedInState(topic: Topic, endState: Json | undefined): string | undefined {
  const { deed, form, parts } = topic;
  if (deed === undefined && form === "deed") return undefined;
  const altersRecord = setsState(deed) || (isEdit(deed) && deed !== "add");
  for (const { text: id, role } of topic.identifiers.filter(({ sort }) => altersRecord && sort === "id")) {
    const record = recordIn(endState, id.replace(/^#/, ""));
    if (record === undefined) continue;
    if (deed === "remove" && role === "object") return `\`${id}\` is still there at the end.`;
    const field = factsOf(record, "kept").find((fact) =>
      setsState(deed) ? isStatusName(fact.field) : isUnder(fact, topic.object) && !/id$/i.test(fact.field),
    );
    if (field) {
      const wasSoAlready =
        conveys(field, topic) ||
        parts.some((part) => part.role === "target" && part.text.toLowerCase() === field.text.toLowerCase());
      return wasSoAlready ? undefined : `The ${nameOf(field)} of \`${id}\` is still ${shownValue(field)}.`;
    }
    if (role === "object") return `\`${id}\` is unchanged at the end.`;
  }
  const named = movesMoney(deed) || deed === "send" ? [topic.deedWord] : topic.heads;
  const sought = [...named.flatMap(({ word }) => conceptsOf(word)), ...(deed === "send" ? topic.object : [])];
  const table = Object.keys(isJsonObject(endState) ? endState : {}).find((name) =>
    sought.includes(conceptsOf(name).at(-1) ?? ""),
  );
  return table && `The end state has no such change in \`${table}\`.`;
}

/** The record of a state that has this id, as its key or as one of its values. */
function recordIn(state: Json | undefined, id: string): Json | undefined {
  const open = [state];
  for (let at = 0; at < open.length && at < MOST_VISITED; at++) {
    const holder = open[at];
    if (!isJsonObject(holder) && !Array.isArray(holder)) continue;
    for (const [name, value] of Object.entries(holder)) {
      if (!isScalar(value)) {
        if (name === id && isJsonObject(holder)) return value;
        open.push(value);
      } else if (isJsonObject(holder) && /(?:id|number|code|key|name)$/i.test(name) && textOf(value) === id)
        return holder;
    }
  }
  return undefined;
}
