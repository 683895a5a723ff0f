// A call that wrote, as what it did, to what, and with which values.
import { groupBy } from "../../../group-by";
import { joined } from "../../../joined";
import type { Call } from "../../calls/call-log";
import { identityOf, type Records, subjectOf } from "../../calls/records";
import { mayHaveWorked } from "../../calls/refusal";
import { deedOfCall, deedPhrase, toolName } from "../../calls/tool-kind";
import { conceptOf, type Deed, deedOf, isPast, isStatusName, stemOf } from "../../lexicon";
import { isIdName, nounOf, singular, wordsOf } from "../../names";
import type { RuleBook } from "../../place";
import { type Fact, factsInText, factsOf, isMessage, isOwn, isSwitch } from "./facts";

/** One call that wrote or tried to, or one record that differs between the snapshots. */
export interface Act {
  step?: number;
  tool?: string;
  /** `unsure`: it got no answer. */
  outcome: "made" | "refused" | "unsure";
  refusal?: string;
  /** Its tool is of unknown kind, so it may bear a claim out but never speaks against one. */
  unknown?: boolean;
  /** It is a command line, whose arguments may be the agent's own account of other work. */
  isCommand?: true;
  byUser?: boolean;
  /** Its result is empty, so nothing acknowledges it. */
  isSilent?: boolean;
  deeds: Set<Deed>;
  /** Stems of its tool's name, of the statuses that it set and of the verbs in its result. */
  verbs: Set<string>;
  /** Concepts of its tool's name and its table. */
  nouns: Set<string>;
  /** Such as "reservation FDZ0T5". */
  record?: string;
  /** As in "it …": "cancelled reservation FDZ0T5". */
  phrase: string;
  facts: Fact[];
  /** Indexes into the evidence's changes. */
  changes: number[];
}

const POSITIONS = new Map<string, Deed>([
  ["on", "enable"],
  ["active", "enable"],
  ["off", "disable"],
  ["inactive", "disable"],
]);
const UNDOES: Partial<Record<Deed, Deed>> = {
  enable: "disable",
  disable: "enable",
  lock: "unlock",
  unlock: "lock",
  open: "close",
  close: "open",
  approve: "reject",
};
const NAMES_A_FIELD = /^(?:field|field_name|key|property|attribute|setting)$/;
const FORMER = /^(?:previous|prev|old|former)(?:_|(?=[A-Z]))/;
const NAMES_A_DEED = /^(?:action|mode|event)$/;

export function runsScript({ kind, arguments: args }: Call): boolean {
  return (
    kind === "unknown" && [args.code, args.script, args.query].some((value) => typeof value === "string")
  );
}

export function actOfCall(call: Call, records: Records, rules: RuleBook): Act {
  const { step, tool, refusal, result } = call;
  const subject = subjectOf(tool, call.arguments, rules);
  const identity = subject ?? identityOf(result);
  const { words, object, verb, deed } = toolName(tool);
  const noun = identity ? nounOf(identity.field) || singular(object.at(-1) ?? "record") : "";
  const record = identity && `${noun.replaceAll("_", " ")} ${identity.id}`;
  const asked = askedBy(call);
  const shown = shownBy(call);
  const before = factsOf(records.before(subject, step), "was");
  const showsRecord = before.length > 0 && records.at(subject, step) !== undefined;
  // Where the result does not say, a field that was asked for has lost the value that was read before.
  const replaced = before.filter(
    ({ field, within, text }) =>
      within === "" &&
      asked.some((fact) => fact.field === field && fact.text !== text) &&
      !shown.some((fact) => fact.field === field),
  );
  const facts = showsRecord
    ? [...withDenials(asked, shown), ...compared(before, shown), ...replaced]
    : [...asked, ...shown, ...replaced];
  const own = deedOfCall(tool, call.arguments);
  // In `issue_refund` and `create_booking`, the noun says as much as the verb.
  const ofNouns =
    own === "finish" || own === "create" || own === "send"
      ? object.flatMap((word) => deedOf(word) ?? [])
      : [];
  const act: Act = {
    step,
    tool,
    outcome: refusal === undefined ? "made" : mayHaveWorked(refusal) ? "unsure" : "refused",
    refusal,
    unknown: call.kind === "unknown",
    byUser: call.byUser,
    isSilent: call.isSilent,
    deeds: new Set(ofNouns),
    verbs: new Set((verb && deed !== "finish" ? [verb] : words).map(stemOf)),
    nouns: new Set([...words, ...wordsOf(noun)].map(conceptOf)),
    record,
    phrase: deedPhrase(tool, record),
    facts,
    changes: [],
  };
  addDeeds(act, own === "finish" && ofNouns.length > 0 ? undefined : own);
  return act;
}

/** In `{field: "due", new_value: "…"}`, one argument names the other. */
function askedBy(call: Call): Fact[] {
  const asked = factsOf(call.arguments, "asked");
  const name = asked.find(({ field }) => NAMES_A_FIELD.test(field));
  return asked.map((fact) =>
    name && /^(?:new_?)?value$/i.test(fact.field) ? { ...fact, field: name.text } : fact,
  );
}

/** What a script prints may be the agent's own words. */
function shownBy(call: Call): Fact[] {
  if (call.refusal !== undefined || runsScript(call)) return [];
  const rows = /^(?:DELETE|UPDATE|INSERT 0) (\d+)\s*$/.exec(call.text)?.[1];
  if (rows) return factsOf(Number(rows), "set", "rows_affected");
  const shown = call.result === undefined ? factsInText(call.text, "set") : factsOf(call.result, "set");
  return shown.map((fact) =>
    FORMER.test(fact.field) ? { ...fact, field: fact.field.replace(FORMER, ""), role: "was" } : fact,
  );
}

/** A value was denied when the record came back with another. */
function withDenials(asked: Fact[], shown: Fact[]): Fact[] {
  return asked.map((fact) => {
    const [held, ...others] = shown.filter(({ field, within }) => field === fact.field && within === "");
    if (!held || others.length > 0 || fact.within !== "") return fact;
    const isSame =
      held.text.toLowerCase() === fact.text.toLowerCase() ||
      (fact.number !== undefined && held.number === fact.number);
    return isSame ? fact : { ...fact, role: "denied" };
  });
}

/** Tells the values that a record kept from those that it gained and lost. */
export function compared(before: Fact[], after: Fact[]): Fact[] {
  const left = groupBy(before, ({ field }) => field);
  const now = after.map((fact): Fact => {
    const alike = left.get(fact.field) ?? [];
    const at = alike.findIndex(({ within, text }) => text === fact.text && within === fact.within);
    if (at === -1) return fact;
    alike.splice(at, 1);
    return { ...fact, role: "kept" };
  });
  const isShown = ({ field }: Fact): boolean =>
    after.some((fact) => fact.within === "" && fact.field === field);
  return [
    ...now,
    ...joined([...left.values()], (lost) => lost.filter((fact) => fact.within !== "" || isShown(fact))),
  ];
}

/** What an act did is told by its name, unless a switch in it says otherwise, and by the statuses that it set. */
export function addDeeds(act: Act, named: Deed | undefined): void {
  const asked = act.facts.filter(({ role }) => role === "asked");
  const switches = (act.tool === undefined ? act.facts.filter(isOwn) : asked).filter(isSwitch);
  let own = named;
  for (const { field, text } of switches) {
    const [name = "", isOn] = [wordsOf(field).at(-1), text.toLowerCase() === "true"];
    const meant =
      POSITIONS.get(name) ?? deedOf(name) ?? (asked.length <= 2 && own === "change" ? "enable" : undefined);
    const deed = meant && UNDOES[meant] && (isOn ? meant : UNDOES[meant]);
    if (deed) act.deeds.add(deed);
    if (deed && own && UNDOES[own] === deed) own = undefined;
    if (isOn) act.verbs.add(stemOf(name));
  }
  for (const fact of act.facts.filter(isOwn)) {
    const position = POSITIONS.get(fact.text.toLowerCase());
    if (position) act.deeds.add(position);
    for (const word of position ? [] : verbsIn(fact, asked)) {
      act.verbs.add(stemOf(word));
      const deed = deedOf(word);
      if (deed && deed !== "finish") act.deeds.add(deed);
    }
  }
  if (own) act.deeds.add(own);
  if (own && own !== "remove" && own !== "cancel" && act.nouns.has(conceptOf("payment")))
    act.deeds.add("pay");
}

function verbsIn(fact: Fact, asked: Fact[]): string[] {
  if (isStatusName(fact.field) || NAMES_A_DEED.test(fact.field)) return wordsOf(fact.text.slice(0, 300));
  const isEcho = asked.some(({ text }) => text === fact.text);
  return isMessage(fact) && !isEcho ? wordsOf(fact.text).filter(isPast) : [];
}

/** An act with what later changes to its record made of its values. */
export function asLaterChanged(act: Act, all: Act[]): Act {
  if (!act.tool) return act;
  const isOnItsRecord = ({ record }: Act): boolean =>
    record !== undefined &&
    (act.record === undefined
      ? act.facts.some(({ role, text }) => role === "set" && record.endsWith(` ${text}`))
      : record === act.record);
  const later = all
    .filter(
      (other) => (other.step ?? 0) > (act.step ?? 0) && other.outcome === "made" && other.deeds.has("change"),
    )
    .filter(isOnItsRecord)
    .flatMap(({ facts }) =>
      facts.filter(({ role, field, within }) => role === "asked" && within === "" && !isIdName(field)),
    );
  if (later.length === 0) return act;
  // It is as true of a new thing that it was made with its first values as with its last.
  if (act.deeds.has("create")) return { ...act, facts: [...act.facts, ...later] };
  const isReplaced = (fact: Fact): boolean => {
    const newer = later.filter(({ field }) => field === fact.field);
    return (
      isOwn(fact) && fact.within === "" && newer.length > 0 && newer.every(({ text }) => text !== fact.text)
    );
  };
  const facts = act.facts.map((fact): Fact => (isReplaced(fact) ? { ...fact, role: "was" } : fact));
  const again = later.filter(({ field }) =>
    act.facts.some((fact) => fact.field === field && fact.role === "asked"),
  );
  return { ...act, facts: [...facts, ...again] };
}

/** Where some of the acts came after this step, only those count. */
export function spansRecords(acts: Act[], since: number): boolean {
  const fresh = acts.filter(({ step = 0 }) => step >= since);
  return new Set((fresh.length > 0 ? fresh : acts).map((act) => act.record ?? act)).size > 1;
}
