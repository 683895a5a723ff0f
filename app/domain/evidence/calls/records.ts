// Records as the tool results show them, over the course of a trial.
import { isJsonObject, type Json, type JsonObject } from "../../json";
import { cachedByName, isIdName, nounOf, singular, wordsOf } from "../names";
import { type RuleBook, within } from "../place";
import { fieldOf, isScalar, textOf } from "../values";
import type { Call } from "./call-log";
import { createsRecord } from "./tool-kind";

const FILE_ARGUMENTS = ["file_path", "filePath", "file_name", "filename", "path"];

/** The record that a call is about. */
export interface Subject {
  field: string;
  id: string;
}

export function subjectName({ field, id }: Subject): string {
  return `${field}=${id}`;
}

const spokenName = cachedByName((tool): string => `_${wordsOf(tool).map(singular).join("_")}_`);

/** The id that the tool's name speaks of, as "update_order" does of `order_id`; else the call's first id. */
export function subjectOf(tool: string, args: JsonObject, rules: RuleBook): Subject | undefined {
  const ids = idsIn(args).sort();
  const spoken = spokenName(tool);
  const named = ids
    .map((field) => ({ field, at: spoken.indexOf(`_${nounOf(field)}_`) }))
    .filter(({ at }) => at !== -1)
    .sort((a, b) => a.at - b.at)[0]?.field;
  const fallback = createsRecord(tool) ? undefined : (ids.find((field) => nounOf(field) === "") ?? ids[0]);
  const file = FILE_ARGUMENTS.find((name) => typeof fieldOf(args, name) === "string");
  const field = rules.key(within(null, tool))?.[0] ?? named ?? file ?? fallback;
  return field !== undefined && isScalar(fieldOf(args, field))
    ? { field, id: textOf(args[field]) }
    : undefined;
}

/** A record's own id is the first that it lists. */
export function identityOf(record: Json | undefined): Subject | undefined {
  const field = isJsonObject(record) ? idsIn(record)[0] : undefined;
  return field === undefined ? undefined : { field, id: textOf(fieldOf(record, field)) };
}

function idsIn(holder: JsonObject): string[] {
  return Object.keys(holder).filter(
    (name) => isIdName(name) && isScalar(holder[name]) && holder[name] !== null,
  );
}

/** A record's field, also where it is grouped with others, as `city` is under `address`. */
export function fieldIn(record: JsonObject | undefined, name: string): Json | undefined {
  if (!record || Object.hasOwn(record, name)) return record?.[name];
  return fieldOf(
    Object.values(record).find((group) => fieldOf(group, name) !== undefined),
    name,
  );
}

/** These bounds keep time linear in the length of a trial. */
const CALLS_RECALLED = 1000;
const MOST_SEARCHES = 5000;

export class Records {
  private readonly places: Map<number, number>;
  private readonly shown = new Map<Call, Map<string, JsonObject>>();
  private searches = 0;

  constructor(
    private readonly calls: Call[],
    private readonly rules: RuleBook,
  ) {
    this.places = new Map(calls.map(({ step }, at) => [step, at]));
  }

  /** The record as last seen before a call, or else at all. */
  before(subject: Subject | undefined, step = -1): JsonObject | undefined {
    const end = this.places.get(step) ?? this.calls.length;
    for (let at = end - 1; subject && at >= Math.max(0, end - CALLS_RECALLED); at--) {
      const record = this.shownBy(this.calls[at], subject);
      if (record) return record;
    }
    return undefined;
  }

  /** The record as the call at this step returned it. */
  at(subject: Subject | undefined, step: number): JsonObject | undefined {
    return subject && this.shownBy(this.calls[this.places.get(step) ?? -1], subject);
  }

  private shownBy(call: Call | undefined, subject: Subject): JsonObject | undefined {
    if (!call || call.refusal !== undefined) return undefined;
    let records = this.shown.get(call);
    // To search a result costs less than to parse it, unless JSON may spell the id otherwise.
    if (
      !records &&
      this.searches++ < MOST_SEARCHES &&
      !call.text.includes(subject.id) &&
      /^[\w#-]+$/.test(subject.id)
    )
      return undefined;
    if (!records) this.shown.set(call, (records = recordsIn(call, this.rules)));
    return records.get(subjectName(subject));
  }
}

function recordsIn({ tool, result, arguments: args }: Call, rules: RuleBook): Map<string, JsonObject> {
  const records = new Map<string, JsonObject>();
  // A preview shows what the record would be, not what it is.
  if (typeof result !== "object" || result === null || fieldOf(result, "status") === "preview")
    return records;
  const subject = subjectOf(tool, args, rules);
  // A result may be the record, a list of records, or an envelope around one.
  for (const record of identityOf(result) ? [result] : [result, ...Object.values(result)]) {
    if (!isJsonObject(record)) continue;
    const isSubject =
      subject && textOf(fieldOf(record, subject.field) ?? fieldOf(record, "id")) === subject.id;
    const identity = isSubject ? subject : identityOf(record);
    if (identity) records.set(subjectName(identity), record);
  }
  return records;
}
