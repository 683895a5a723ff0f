// Whether a call reads or writes, and what. A rule decides; without one, the tool's name and arguments are the guess.
import type { Json } from "../../json";
import {
  areOpposite,
  type Deed,
  deedOfVerb,
  inTense,
  NOUNS_TOO,
  READS,
  type Tense,
  wordSet,
} from "../lexicon";
import { cachedByName, singular, wordsOf } from "../names";
import type { RuleBook } from "../place";
import { fieldOf } from "../values";

export type ToolKind = "read" | "write" | "unknown";

export interface ToolName {
  kind: ToolKind;
  /** The verb that writes, if there is one. */
  verb?: string;
  deed?: Deed;
  /** Every word, those of its server or group too. */
  words: string[];
  /** What it acts on: the words after its verb, or else those before. */
  object: string[];
}

/** An agent's notes to itself, signing in, and handing in its answer change no system of record. */
const OWN_BUSINESS =
  /^(?:submit(?: answer)?|finish(?:ed)?|done|final answer|attempt completion|claim done|todo ?(?:write|read)|write todos|update todo list|(?:enter|exit) plan mode|sequential ?thinking|task tracker|skill manage|memory|(?:exit|end) (?:conversation|chat|call)|(?:log|sign) ?(?:in|out)(?: user)?|authenticate(?: user)?)$/;
const OWN_TASK_LIST = /^Task(?:Create|Update|Stop)$/;
const LOOKS_UP = /^resolve .*\b(?:id|name|url|uri|path)$/;
const CHECKS_IN_OR_OUT = /^(?!get |list ).*\bcheck ?(?:in|out)\b/;
const JOINS_VERBS = wordSet("and or then");
const SEARCHES = wordSet("search find list check query");
const RUNS_ANYTHING = wordSet("execute perform do");
const PEOPLE = /\b(?:human|agents?|colleague|specialist|supervisor|manager|representative|support)\b/;
const SQL_WRITE =
  /^(insert(?=\s+into)|delete(?=\s+from)|update(?=\s+\S+\s+set)|(?:drop|alter|create)(?=\s+(?:or replace |unique |materialized )?(?:table|index|view|schema|function|trigger|policy|role))|(?:grant|revoke)(?=[^;]*\s(?:to|from)\s))/i;
const HTTP_DEEDS: Record<string, Deed> = { POST: "finish", PUT: "change", PATCH: "change", DELETE: "remove" };

export function toolKind(name: string, args: Json | undefined, rules: RuleBook): ToolKind {
  return (
    rules.tool(name) ??
    (OWN_TASK_LIST.test(name) ? "read" : undefined) ??
    inArguments(args)?.kind ??
    toolName(name).kind
  );
}

export function deedOfCall(name: string, args: Json | undefined): Deed | undefined {
  return inArguments(args)?.deed ?? toolName(name).deed;
}

export function createsRecord(tool: string): boolean {
  const { deed, verb } = toolName(tool);
  return (
    deed === "create" || deed === "add" || deed === "send" || ["issue", "submit", "make"].includes(verb ?? "")
  );
}

/** What a call did: "cancelled reservation FDZ0T5", or "booked a reservation". */
export function deedPhrase(tool: string, record?: string, tense: Tense = "past"): string {
  const { verb, object, deed } = toolName(tool);
  const noun = record?.split(" ")[0]?.replaceAll("_", " ") ?? "";
  if (!verb || deed === "hand-off" || (object.length === 0 && !record))
    return `${inTense("call", tense)} \`${tool}\`${record ? ` on ${record}` : ""}`;
  const done = `${inTense(verb, tense)}${/^(?:reply|respond)$/.test(verb) && object[0] !== "to" ? " to" : ""}`;
  const thing = object.join(" ");
  if (record && noun === verb && thing !== "") return `${done} the ${thing} (${record})`;
  if (record && (thing === "" || singular(thing).endsWith(noun))) return `${done} ${record}`;
  const part =
    record && ` ${thing} `.includes(` ${noun} `) && thing.slice(thing.indexOf(noun) + noun.length).trim();
  if (part) return `${done} the ${part} of ${record}`;
  const article =
    singular(thing) !== thing || /^(?:money|to|from|data|roaming)\b/.test(thing)
      ? ""
      : /^[aeio]/.test(thing)
        ? "an "
        : "a ";
  return `${done} ${article}${thing}${record ? ` for ${record}` : ""}`;
}

export const toolName = cachedByName(
  (name): ToolName => ({ ...readName(wordsOf(name.split(/__|[.:/]/).at(-1) ?? name)), words: wordsOf(name) }),
);

/** The first verb decides, so `get_refund` reads and `refund_order` writes. With both kinds, it is unknown. */
function readName(words: string[]): Omit<ToolName, "words"> {
  const phrase = words.join(" ");
  if (OWN_BUSINESS.test(phrase) || LOOKS_UP.test(phrase)) return { kind: "read", object: [] };
  const acting = CHECKS_IN_OR_OUT.test(phrase) ? [] : actingVerbs(words);
  if (acting.length === 0) return { kind: "unknown", object: words };
  const reads = acting.filter((at) => READS.has(words[at] ?? ""));
  const writing = acting.find((at) => !reads.includes(at));
  if (writing === undefined) return { kind: "read", object: words.slice((reads[0] ?? 0) + 1) };

  const [verb = "", ...after] = words.slice(writing);
  // `open_close_window` does either.
  const [one = "", other = "", ...thing] = words.filter((word) => word !== "or");
  if (thing.length > 0 && areOpposite(deedOfVerb(one), deedOfVerb(other)))
    return { kind: "write", verb: "change", deed: "change", object: thing };
  if (RUNS_ANYTHING.has(verb) || (verb === "request" && after.length === 0))
    return { kind: "unknown", object: after };
  const before = words.slice(Math.max(0, writing - 1), writing).filter((word) => !JOINS_VERBS.has(word));
  return {
    kind: reads.length > 0 ? "unknown" : "write",
    verb,
    deed: deedOfName(verb, words),
    object: after.length > 0 ? after : before,
  };
}

/** The places of the name's first verb, and of any that is joined to it. */
function actingVerbs(words: string[]): number[] {
  const wordAt = (at: number): string => words[at] ?? "";
  const verbs = words.flatMap((word, at) => (READS.has(word) || deedOfVerb(word) ? at : []));
  const first =
    verbs.find((at) => !NOUNS_TOO.has(wordAt(at)) || (at === 0 && READS.has(wordAt(at)))) ??
    verbs.find((at) => READS.has(wordAt(at))) ??
    verbs[0];
  // In `borrow_book`, the verb may be the word that is not known.
  const mayBeNoun = words.length === 2 && verbs[0] === 1 && NOUNS_TOO.has(wordAt(1)) && !READS.has(wordAt(1));
  if (first === undefined || mayBeNoun) return [];
  const followsSearch = (at: number): boolean =>
    at === first + 1 && SEARCHES.has(wordAt(first)) && !NOUNS_TOO.has(wordAt(at));
  return verbs.filter(
    (at) =>
      at === first || JOINS_VERBS.has(wordAt(at - 1)) || JOINS_VERBS.has(wordAt(at + 1)) || followsSearch(at),
  );
}

function deedOfName(verb: string, words: string[]): Deed | undefined {
  if (verb === "transfer" && PEOPLE.test(words.join(" "))) return "hand-off";
  if (verb === "post" && words[0] === "api") return "create";
  const isSwitch = verb === "turn" || verb === "switch";
  return isSwitch && words.includes("on")
    ? "enable"
    : isSwitch && words.includes("off")
      ? "disable"
      : deedOfVerb(verb);
}

/** One tool may do both, as an SQL console, an HTTP client or a `manage_users` with an `action` does. */
function inArguments(args: Json | undefined): { kind: ToolKind; deed?: Deed } | undefined {
  const text = (name: string): string => {
    const value = fieldOf(args, name);
    return typeof value === "string" ? value.slice(0, 3000).trimStart() : "";
  };
  if (Array.isArray(fieldOf(args, "plan")) || Array.isArray(fieldOf(args, "todos"))) return { kind: "read" };
  const query = (text("sql") || text("query")).replace(/^(?:\s*--.*\n)+\s*/, "");
  const statement = SQL_WRITE.exec(query)?.[0].toLowerCase();
  // Several statements may do anything, such as drop a table to make it anew.
  if (statement)
    return { kind: "write", deed: /;\s*\S/.test(query) ? "finish" : (deedOfVerb(statement) ?? "change") };
  if (/^select\b[^;]*;?\s*$/i.test(query)) return { kind: "read" };
  const method = text("method");
  if (Object.hasOwn(HTTP_DEEDS, method)) return { kind: "write", deed: HTTP_DEEDS[method] };
  if (method === "GET" || text("command") === "view") return { kind: "read" };
  const action = text("action") || text("operation") || method;
  if (
    !/^(?:get|list|search|read|view|create|add|update|delete|remove|cancel|approve|reject)(?:_\w+)?$/.test(
      action,
    )
  )
    return undefined;
  const { kind, deed } = toolName(action);
  return { kind, deed };
}
