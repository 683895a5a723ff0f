// What the results of a trial's calls had shown before some step.
import { memoize, pickBy } from "es-toolkit";
import { joined } from "../../../joined";
import { isJsonObject, type Json, type JsonObject } from "../../../json";
import type { Call } from "../../calls/call-log";
import { isStatusName, standingOf } from "../../lexicon";
import { isIdName } from "../../names";
import type { Act } from "./acts";
import { type Fact, factsInText, factsOf, holds, isSwitch } from "./facts";

/** These bounds keep time linear in the length of a trial. */
const CALLS_SEARCHED = 60;
const LONGEST_RESULT = 100_000;
const IDS_LOOKED_UP = 12;
const MOST_RECORDS = 3;
const TEXT_AROUND = 500;

export class Sightings {
  private readonly known = new Map<string, Fact[]>();
  private readonly shownAround = new Map<Fact[], Fact[]>();

  private readonly lowerCase = memoize(({ text }: Call) => text.slice(0, LONGEST_RESULT).toLowerCase());

  constructor(private readonly calls: Call[]) {}

  /** The records that hold this id, with the plain fields of whatever holds them. */
  about(id: string, before: number): Fact[] {
    return joined(this.before(before), (call) => {
      if (!call.text.includes(id)) return [];
      const key = `${call.step} ${id}`;
      const facts = this.known.get(key) ?? inCall(call, id);
      this.known.set(key, facts);
      return facts;
    });
  }

  /** What had been shown of the things that an act names. */
  around(act: Act, before: number): Fact[] {
    const { facts, tool, step = before } = act;
    let shown = this.shownAround.get(facts);
    if (!shown) {
      const given = facts.filter(({ role }) => (tool ? role === "asked" : role !== "denied"));
      const ids = new Set(given.filter(mayNameAThing).map(({ text }) => text));
      shown = joined([...ids].slice(0, IDS_LOOKED_UP), (id) => this.about(id, step));
      this.shownAround.set(facts, shown);
    }
    return shown;
  }

  /** Whether any result has this text, which is in lower case. */
  shown(value: string, before: number): boolean {
    return this.before(before).some((call) => holds(this.lowerCase(call), value));
  }

  private before(step: number): Call[] {
    const end = this.calls.findLastIndex((call) => call.step < step) + 1;
    return this.calls
      .slice(Math.max(0, end - CALLS_SEARCHED), end)
      .filter(({ refusal }) => refusal === undefined);
  }
}

function mayNameAThing(fact: Fact): boolean {
  const { field, text, counts } = fact;
  if (counts || text.length > 60) return false;
  const isValue =
    isSwitch(fact) ||
    /^\d{4}-\d\d-/.test(text) ||
    isStatusName(field) ||
    standingOf(text) ||
    /amount|price|total/.test(field);
  return (
    isIdName(field) || /^[A-Z]{2,5}$/.test(text) || (text.length > 3 && /[\d@_ ]/.test(text) && !isValue)
  );
}

function inCall(call: Call, id: string): Fact[] {
  const text = call.text.slice(0, LONGEST_RESULT);
  const at = text.indexOf(id);
  if (at === -1) return [];
  const records = recordsHolding(call.result, id);
  // A look-up that returns little, such as an address for a name, is about what it was asked.
  const asked = text.length < TEXT_AROUND ? factsOf(call.arguments, "read") : [];
  if (records.length > 0) return [...joined(records, (record) => factsOf(record, "read")), ...asked];
  const start = Math.max(at - TEXT_AROUND, text.lastIndexOf("{", at), text.lastIndexOf("\n- ", at), 0);
  const ends = [at + TEXT_AROUND, text.indexOf("}", at), text.indexOf("\n- ", at)].filter(
    (end) => end !== -1,
  );
  return [...factsInText(text.slice(start, Math.min(...ends)), "read"), ...asked];
}

/** Each record that has the id, and the plain fields of the nearest record around it. */
function recordsHolding(result: Json | undefined, id: string): Json[] {
  const found: Json[] = [];
  const visit = (value: Json | undefined, outer: JsonObject): void => {
    if (typeof value !== "object" || value === null || found.length >= MOST_RECORDS) return;
    if (Array.isArray(value)) return value.forEach((item) => visit(item, outer));
    if (!isJsonObject(value)) return;
    const values = Object.values(value);
    if (values.some((held) => held === id || (typeof held === "number" && `${held}` === id)))
      return void found.push(value, plainFields(outer));
    const holder = values.some(isPlain) ? value : outer;
    if (Object.hasOwn(value, id)) found.push(value[id] ?? null, plainFields(holder));
    else for (const held of values) visit(held, holder);
  };
  visit(result, {});
  return found.slice(0, MOST_RECORDS);
}

function plainFields(record: JsonObject): JsonObject {
  return pickBy(record, isPlain) as JsonObject;
}

function isPlain(value: Json): boolean {
  return typeof value !== "object";
}
