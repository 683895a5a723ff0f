// Holds a statement against what happened to records. It is supported only when all of it is found there.
import { uniq } from "es-toolkit";
import { toolName } from "../../calls/tool-kind";
import { stemOf, stemSet, wordSet } from "../../lexicon";
import { isIdName } from "../../names";
import { type Check, check, cited, type Looked, marked } from "../check";
import type { History } from "../history";
import { isContent } from "../reading/grammar";
import type { Topic } from "../reading/topic";
import { checkAbsent, checkRefused, unchangedInState } from "./absence";
import { type Act, spansRecords } from "./acts";
import { type Fact, told } from "./facts";
import { Holdings } from "./holdings";
import { lookAtValues } from "./look-values";
import { lookAtDeed } from "./look-deed";
import { lookAtObject, lookAtQualifiers, lookAtWords } from "./look-words";
import { answering, deedFit, names } from "./match";
import { isMoney, sumsOf } from "./money";

const JUDGES = wordSet("correctly properly robust works working safely securely");
const FAULTS = wordSet("bug bugs problem problems error errors");
const ALTERS = wordSet("adjusted modified changed amended edited");
const THE_JOB = stemSet("task request job step action");
const ALL = wordSet("all every each both");
const NOTHING_NAMED = "It names nothing that could be checked.";

/** The end state, where there is one, outranks what the calls returned. */
export function checkRecords(topic: Topic, step: number, history: History): Check {
  if (!history.endStateHolds(step)) return checkCalls(topic, step, history);
  const calls = history.actsBefore(step).acts;
  const { acts, whole } = history.changedRecords(topic.identifiers.map(({ text }) => text.replace(/^#/, "")));
  const ofState = answering(
    topic,
    acts.map((act) => withItsCall(act, calls)),
    step,
    history,
  );
  const found = ofState.length > 0 ? checkActs(topic, ofState, step, history) : undefined;
  if (found && (whole || found.support !== "contradicted" || ofState.length === 1)) return found;

  const called = checkCalls(topic, step, history);
  if (called.support === "contradicted" || called.vague) return called;
  const wentThrough = called.support === "supported" && `The call went through${cited([called.call])}, but`;
  const unchanged = whole && unchangedInState(topic, history.endState);
  if (unchanged) {
    const because = wentThrough ? `${wentThrough} ${unchanged.replace(/^The/, "the")}` : unchanged;
    return {
      ...called,
      support: "contradicted",
      because,
      changes: [],
      checked: [marked(topic.deedWord, "differs")],
    };
  }
  const leavesNoState = topic.deed === "send" || topic.deed === "hand-off";
  return wentThrough && !leavesNoState
    ? { ...called, support: "unverified", because: `${wentThrough} the end state does not show it.` }
    : called;
}

function checkCalls(topic: Topic, step: number, history: History): Check {
  const acts = answering(topic, history.actsBefore(step).acts, step, history);
  if (acts.length > 0) {
    const found = checkActs(topic, acts, step, history);
    // Some logs have a turn's calls after its words.
    const isEarly = found.support === "contradicted" && history.actsJustAfter(step).length > 0;
    if (!isEarly) return found;
  }
  return isVague(topic)
    ? check("unverified", NOTHING_NAMED, { vague: true, unmatched: true })
    : checkAbsent(topic, step, history);
}

/** A changed record is also known by the name of the tool that changed it. Its values stay the state's own. */
function withItsCall(act: Act, calls: Act[]): Act {
  const call = calls.find(({ step, outcome }) => step === act.step && outcome === "made");
  // A message about a record is not what changed it.
  if (!call || (call.deeds.has("send") && !call.deeds.has("pay") && !act.deeds.has("create"))) return act;
  const union = <T>(a: Set<T>, b: Set<T>): Set<T> => new Set([...a, ...b]);
  return {
    ...act,
    deeds: union(act.deeds, call.deeds),
    verbs: union(act.verbs, call.verbs),
    nouns: union(act.nouns, call.nouns),
  };
}

function checkActs(topic: Topic, acts: Act[], step: number, history: History): Check {
  const made = acts.filter(({ outcome }) => outcome === "made");
  const isMadeUpFor = (act: Act): boolean =>
    made.some(
      (other) =>
        (other.step ?? 0) > (act.step ?? 0) && (other.tool === act.tool || deedFit(topic, other) === "same"),
    );
  const failed = acts.findLast((act) => act.outcome !== "made" && !isMadeUpFor(act));
  if (failed && (made.length === 0 || isOfAll(topic) || isTheOneMeant(failed, made, topic)))
    return checkRefused(topic, failed, step, history);
  const changes = changesOf(made, history);
  if (isVague(topic)) return check("unverified", NOTHING_NAMED, { vague: true, changes });

  const holdings = new Holdings(topic, made, step, history);
  const looked = [
    ...lookAtDeed(topic, made),
    ...lookAtObject(holdings),
    ...lookAtValues(holdings),
    ...lookAtWords(holdings),
    ...lookAtQualifiers(holdings),
  ];
  // "Scheduled for May 3", of nothing that it names, may be about another record than an earlier turn's.
  const isOld = made.every((act) => act.tool !== undefined && (act.step ?? 0) < history.turnStart(step));
  const mayMeanAnother =
    isOld && topic.voice === "state" && !topic.identifiers.some(({ sort }) => sort === "id");
  // Over several records, a sum may be any of theirs or a total.
  const isSumInDoubt =
    topic.particulars.some(({ sort }) => sort === "money") &&
    spansRecords(
      made.filter((act) => act.tool ?? sumsOf(act).length > 0),
      history.turnStart(step),
    );
  // "It was locked" may tell why it has been unlocked.
  const mayBeTheCause =
    topic.voice === "state" &&
    !topic.isPresent &&
    topic.deed !== "approve" &&
    made.every((act) => deedFit(topic, act) === "opposite");
  const mayAccuse =
    !mayMeanAnother && !mayBeTheCause && !isSumInDoubt && made.every((act) => isUnderstood(act, topic));
  const checked = looked.map((one) =>
    marked(one, one.result === "differs" && !mayAccuse ? "not-found" : one.result),
  );
  const links = { call: made.at(-1)?.step, changes, checked };
  const reasons = (result: Looked["result"]): string[] =>
    uniq(looked.flatMap((one) => (one.result === result && one.why) || []));
  const steps = cited(made.map((act) => act.step));
  const differences = reasons("differs").slice(0, 2).join(" ");
  if (differences)
    return check(mayAccuse ? "contradicted" : "unverified", `${differences.slice(0, -1)}${steps}.`, links);
  // A further try on the same record takes nothing from the one that went through.
  const isRetry = made.some(({ record }) => record !== undefined && record === failed?.record);
  const doubt = reasons("not-found")[0] ?? doubtOf(holdings, isRetry ? undefined : failed);
  const happened = `${whatWasDone(made)}${steps}.`;
  return doubt ? check("unverified", `${happened} ${doubt}`, links) : check("supported", happened, links);
}

/** A tool with no known verb is understood all the same when the agent uses its very verb: "rerouted" for `reroute_parcel`. */
function isUnderstood({ tool, unknown, byUser }: Act, { form, deed, verb }: Topic): boolean {
  if (form === "now") return !unknown;
  const name = tool === undefined ? undefined : toolName(tool);
  const hasItsVerb =
    name !== undefined && name.verb === undefined && stemOf(name.object[0] ?? "") === stemOf(verb.word);
  return !byUser && (hasItsVerb || (!unknown && deed !== undefined));
}

function whatWasDone(acts: Act[]): string {
  const phrases = uniq(acts.map(({ phrase }) => phrase));
  const more = phrases.length > 2 ? `, and ${phrases.length - 2} more` : "";
  return `${acts.every(({ byUser }) => byUser) ? "The user" : "It"} ${phrases.slice(0, 2).join(" and ")}${more}`;
}

/** The refused act alone has the statement's verb, its object's id or the value that it gives. */
function isTheOneMeant(failed: Act, made: Act[], { verb, identifiers, parts }: Topic): boolean {
  const isOnlyIts = (fits: (act: Act) => boolean): boolean => fits(failed) && !made.some(fits);
  const targets = parts.filter((part) => part.role === "target" && isContent(part));
  return (
    (made.every(({ tool }) => tool !== failed.tool) &&
      isOnlyIts(({ verbs }) => verbs.has(stemOf(verb.word)))) ||
    identifiers.some((id) => id.role === "object" && isOnlyIts((act) => names(act, id))) ||
    targets.some(({ word }) =>
      isOnlyIts(({ facts }) => facts.some(({ text }) => text.toLowerCase() === word)),
    )
  );
}

function isOfAll({ parts }: Topic): boolean {
  return parts.some(({ word, role }) => role === "object" && ALL.has(word));
}

/** "The task is done", "That is fixed now". */
function isVague({ deed, heads, particulars, form, words, parts }: Topic): boolean {
  const namesValue =
    particulars.some(({ sort }) => sort !== "count") ||
    parts.some((part) => part.role === "target" && isContent(part));
  if (namesValue || !heads.every(({ word }) => THE_JOB.has(stemOf(word)))) return false;
  return form === "now" ? words.length === 0 : deed === "finish" || deed === "fix";
}

/** Why a statement whose every value was found is still not shown to be true. */
function doubtOf({ acts, own, topic }: Holdings, failed: Act | undefined): string | undefined {
  const { parts, particulars, deed, verb } = topic;
  if (own.some(({ field, counts, number }) => counts && number && /fail|error|skipped|rejected/i.test(field)))
    return "Its result also lists failures.";
  const isOfAnother = (asked: Fact): boolean =>
    own.some(({ role, field, within }) => role === "set" && within === "" && field === asked.field) &&
    !own.some(({ role, text }) => role === "set" && text === asked.text);
  if (
    acts.every(({ unknown }) => !unknown) &&
    own.some(
      (fact) => fact.role === "asked" && fact.within === "" && isIdName(fact.field) && isOfAnother(fact),
    )
  )
    return "Its result is of another record.";
  if (acts.every(({ isSilent }) => isSilent)) return "The call returned nothing.";
  if (
    ALTERS.has(verb.word) &&
    acts.every(({ deeds, tool }) => tool && toolName(tool).deed === "create" && !deeds.has("change"))
  )
    return "That made a new one, and changed none.";
  if (failed) return `Another such call was refused${cited([failed.step])}.`;
  const judges = parts.some(
    ({ text, role }) => (JUDGES.has(text) && role !== "aside") || (FAULTS.has(text) && role === "object"),
  );
  if (judges || (deed === "fix" && verb.word !== "corrected")) return "Nothing shows that it works.";
  const saysFree = /\b(?:no|free of|without) (?:\w+ )?(?:charge|fee|cost)/.test(
    parts.map(({ word }) => word).join(" "),
  );
  const fee =
    saysFree && own.find((fact) => isMoney(fact) && /fee|charge|cost/i.test(fact.field) && fact.number !== 0);
  if (fee) return `${told(fee)}.`;
  return isOfAll(topic) && !particulars.some(({ sort }) => sort === "count")
    ? "Nothing shows that this was all of them."
    : undefined;
}

function changesOf(acts: Act[], { actual }: History): number[] {
  const steps = new Set(acts.flatMap(({ step, tool }) => (tool ? step : [])));
  const ofCalls =
    steps.size === 0
      ? []
      : actual.changes.flatMap(({ step, kind }, index) =>
          steps.has(step) && kind !== "missing" ? index : [],
        );
  return [...ofCalls, ...acts.flatMap(({ changes }) => changes)];
}
