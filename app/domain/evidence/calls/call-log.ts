// A trial's tool calls, each with what became of it.
import { tryParseExact } from "../../exact-json";
import { isJsonObject, type Json, type JsonObject } from "../../json";
import type { Step, ToolStep } from "../../trial";
import type { RuleBook } from "../place";
import type { Write } from "../types";
import { fieldOf } from "../values";
import { refusalOf } from "./refusal";
import { type ToolKind, toolKind } from "./tool-kind";

/** Anything deeper is no record, and would overflow the stack of whatever walks it. */
const MAX_NESTING = 100;

/** A look-up's long answer is no refusal unless it begins or ends as one, so it is parsed only when something needs it. */
const LONGEST_ERROR = 400;
const MAY_BE_ERROR = /error|"(?:success|ok|status_?code|return_?code|exit_?code)"|"status": ?(?:\d|"fail)/i;

export class Call {
  readonly tool: string;
  readonly arguments: JsonObject;
  readonly kind: ToolKind;
  /** The result as it was logged. */
  readonly text: string;
  readonly refusal: string | undefined;
  readonly byUser: true | undefined;
  /** It was answered, with nothing at all. */
  readonly isSilent: boolean;
  private parsed: { value: Json | undefined } | undefined;

  /** A tool of unknown kind is taken to write when the goal calls for it. */
  constructor(
    readonly step: number,
    logged: ToolStep,
    rules: RuleBook,
    goalTools: Set<string>,
    logsResults: boolean,
  ) {
    const { name, arguments: given = null, result: text = "" } = logged;
    const [tool, args] = (!goalTools.has(name) && dispatched(name, given)) || [name, given];
    [this.tool, this.arguments, this.text, this.byUser] = [tool, argumentsOf(args), text, logged.byUser];
    this.isSilent = logged.result === "";
    const guess = toolKind(tool, args, rules);
    const kind = guess === "unknown" && goalTools.has(tool) ? "write" : guess;
    this.kind = kind === "read" || isRehearsal(args, this.result) ? "read" : kind;
    const isAnswer =
      kind === "read" &&
      !logged.error &&
      text.length > LONGEST_ERROR &&
      /^[[{]["[{\s]/.test(text) &&
      !MAY_BE_ERROR.test(text.slice(0, 100) + text.slice(-100));
    this.refusal = isAnswer ? undefined : refusalOf(logged, this.result, logsResults);
  }

  /** The result, when it is JSON. */
  get result(): Json | undefined {
    this.parsed ??= { value: unwrapped(parsed(this.text)) };
    return this.parsed.value;
  }
}

export function callsOf(steps: Step[], rules: RuleBook, goalTools = new Set<string>()): Call[] {
  const logsResults = steps.some((step) => step.kind === "tool" && step.result !== undefined);
  const calls: Call[] = [];
  for (const [at, step] of steps.entries())
    if (step.kind === "tool" && step.arguments !== undefined)
      calls.push(new Call(at, step, rules, goalTools, logsResults));
  return calls;
}

/** A gateway such as `call_tool`, or a script of Codex's with one call in it, only passes on another tool's name and arguments. */
function dispatched(name: string, args: Json): [string, Json] | undefined {
  if (name === "exec" && typeof args === "string") {
    const [tool, another] = args.match(/(?<=\btools\.)\w+(?=\()/g) ?? [];
    return tool?.startsWith("mcp__") && !another ? [tool, args] : undefined;
  }
  if (!/^(?:call|execute|invoke|run|use)\W?_?(?:mcp_?)?(?:tool|action)$/i.test(name) || !isJsonObject(args))
    return undefined;
  const first = (names: string[]): Json | undefined => names.map((one) => fieldOf(args, one)).find(Boolean);
  const tool = first(["tool_name", "toolName", "tool", "action_name", "name"]);
  if (typeof tool !== "string") return undefined;
  const group = first(["category_name", "category"]);
  // The arguments may come in several parts, each of them JSON in a string.
  const parts = Object.entries(args).flatMap(([part, value]) =>
    /param|arg|input|body/i.test(part) ? [typeof value === "string" ? tryParseExact(value) : value] : [],
  );
  return [
    typeof group === "string" ? `${group}.${tool}` : tool,
    Object.assign({}, ...parts.filter(isJsonObject)),
  ];
}

/** MCP wraps a result as `{content: [{type: "text", text}]}`, and a gateway wraps it again. */
function unwrapped(result: Json | undefined): Json | undefined {
  const content = fieldOf(result, "content");
  const [part, another] = Array.isArray(content) ? content : [result];
  const text =
    fieldOf(part, "type") === "text" &&
    another === undefined &&
    fieldOf(result, "isError") !== true &&
    fieldOf(part, "text");
  const inner = typeof text === "string" ? parsed(text) : undefined;
  return inner === undefined ? result : unwrapped(inner);
}

function parsed(text: string): Json | undefined {
  const value = /^\s*(?:\{\s*["}]|\[\s*[-"[\]{\dtfnNI])/.test(text) ? tryParseExact(text) : undefined;
  return text.length <= 2 * MAX_NESTING || nestsWithin(value, MAX_NESTING) ? value : undefined;
}

export function argumentsOf(value: Json): JsonObject {
  if (!nestsWithin(value, MAX_NESTING)) return { input: "(nested too deeply to compare)" };
  if (isJsonObject(value)) return value;
  return value === null || value === "" ? {} : { input: value };
}

export function isSuccessfulWrite(call: Call): boolean {
  return call.kind === "write" && call.refusal === undefined;
}

export function writesOf(calls: Call[]): Write[] {
  return calls
    .filter(({ kind }) => kind === "write")
    .map(({ step, tool, refusal, result }) => {
      if (refusal !== undefined) return { step, tool, refusal };
      return isJsonObject(result) ? { step, tool, record: result } : { step, tool };
    });
}

function nestsWithin(value: Json | undefined, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value))
    if (typeof inner === "object" && (levels === 1 || !nestsWithin(inner, levels - 1))) return false;
  return true;
}

function isRehearsal(args: Json, result: Json | undefined): boolean {
  const asked = ["dry_run", "dryRun", "preview"].some((name) => fieldOf(args, name) === true);
  return asked || fieldOf(result, "status") === "preview";
}
