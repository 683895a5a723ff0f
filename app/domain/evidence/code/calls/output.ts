// What a command printed and how it ended, out of whatever its harness wrapped around it.
import { isJsonObject, type Json, type JsonObject } from "../../../json";
import type { ToolStep } from "../../../trial";
import { unescaped } from "../files/operations";

export interface Output {
  text: string;
  /** The exit code, where it is stated. */
  code?: number;
  /** Null when the record does not say. */
  succeeded: boolean | null;
  /** It timed out, was interrupted or was left running. */
  isUnfinished: boolean;
  /** The names by which a later call may ask for more of it: a session, a job or the file that it writes to. */
  handles?: string[];
}

const TEXT_FIELDS = [
  "output",
  "output_head",
  "output_tail",
  "stdout",
  "stderr",
  "aggregated_output",
  "content",
  "result",
];
const CODE_FIELDS = ["exit_code", "exitCode", "returncode", "return_code", "returnCode", "exit_status"];
const CODE_AT_START = /^(?:<returncode>|Process exited with code |Exit [Cc]ode:? |Error: Exit code )(-?\d+)/m;
const CODE_AT_END =
  /(?:[Cc]ommand (?:finished|completed|exited|failed) with (?:exit )?code:? |^\[?Exit [Cc]ode:? |<exit_code>|<exited with exit code )(-?\d+)/m;
const UNFINISHED =
  /^(?:Process|Script) running with |^SESSION_ID=\d|running in (?:the )?background|(?:command|execution|process)\b.{0,300}(?:timed out|was (?:cancelled|killed|interrupted))|timed out (?:after|while)|no new output after|exceeding timeout|<status>running/im;
const NOT_RUN =
  /^(?:<tool_use_error>|The user doesn't want|The user (?:denied|rejected)|(?:Error: )?Permission to use|Cannot execute multiple commands|(?:exec command )?rejected by|This command requires approval|Your (?:bash )?command (?:contained|was not))|\] is NOT executed|" is NOT executed/;
const HANDLE = /(?:(?:session|cell|with)[ _]ID[:=]? ?|"session_id": ?|being written to: )([\w/.~-]*\w)/gi;
/** Codex's scripts print what their commands gave: as JSON, which may be cut short, or as text and an exit code. */
const CHUNK = /^(\{"chunk_id":.{0,200}?)"output":"([^"\\\n]*(?:\\.[^"\\\n]*)*).*/gm;
const EDGE = 400;
/** What `timeout` and a kill exit with; OpenHands gives -1 while a command runs. */
const INTERRUPTED = new Set([-1, 124, 130, 137, 143]);

export function outputOf(step: ToolStep, parsed: Json | undefined): Output {
  const fields = Array.isArray(parsed) ? parsed[0] : parsed;
  const logged = step.result ?? "";
  const wrapped = isJsonObject(fields) ? unwrapped(fields) : chunksIn(logged);
  const text = wrapped?.text ?? logged;
  const [start, end] = [text.slice(0, EDGE), text.slice(-EDGE)];
  const stated = wrapped?.code ?? (CODE_AT_START.exec(start) ?? CODE_AT_END.exec(end))?.[1];
  const code = stated === undefined ? undefined : Number(stated);
  const hasNoCodeYet = isJsonObject(fields)
    ? CODE_FIELDS.some((name) => fields[name] === null)
    : wrapped?.isRunning === true;
  const isUnfinished =
    code === undefined
      ? step.result === undefined || hasNoCodeYet || UNFINISHED.test(start) || UNFINISHED.test(end)
      : INTERRUPTED.has(code);
  const succeeded = code === undefined ? (step.error ? false : null) : code === 0;
  if (!isUnfinished) return { text, code, succeeded, isUnfinished };
  const handles = [...`${logged.slice(0, EDGE)}\n${end}`.matchAll(HANDLE)].map(([, name = ""]) => name);
  return { text, code, succeeded: null, isUnfinished, handles };
}

interface Wrapped {
  text: string;
  code?: number;
  isRunning?: boolean;
}

function chunksIn(logged: string): Wrapped | undefined {
  if (!logged.startsWith("Script ")) return undefined;
  const codes: (string | undefined)[] = [];
  const text = logged.replace(CHUNK, (_, head: string, printed: string) => {
    codes.push(/"exit_code":(-?\d+)/.exec(head)?.[1]);
    return unescaped(printed.replaceAll("\\u001b", "\u001b"));
  });
  const stated = /\bexit(?:_code)?[=:] ?(-?\d+|undefined)\s*$/i.exec(text.slice(-40))?.[1];
  if (codes.length === 0 && stated) codes.push(stated === "undefined" ? undefined : stated);
  const [first] = codes;
  const isAgreed = first !== undefined && codes.every((code) => code === first);
  return { text, code: isAgreed ? Number(first) : undefined, isRunning: codes.includes(undefined) };
}

function unwrapped(fields: JsonObject): Wrapped | undefined {
  const codeIn = (holder?: Json): Json | undefined =>
    isJsonObject(holder)
      ? holder[CODE_FIELDS.find((name) => Number.isInteger(holder[name])) ?? ""]
      : undefined;
  const code = codeIn(fields) ?? codeIn(fields.metadata) ?? codeIn(fields.outcome);
  const texts = TEXT_FIELDS.map((name) => fields[name]).filter((value) => typeof value === "string");
  return texts.length > 0 || code !== undefined
    ? { text: texts.join("\n"), code: code as number | undefined }
    : undefined;
}

/** It ended well and printed nothing. */
export function isBlank({ text, succeeded }: Output): boolean {
  return (
    succeeded === true &&
    /^(?:\s|<returncode>0|<\/?\w+>|\([\w ]{0,30}no output\)|\[[^\]]*\])*$/.test(text.slice(0, EDGE))
  );
}

/** The harness or the user stopped the call before it did anything. */
export function wasNotRun({ text }: Output): boolean {
  return NOT_RUN.test(text.slice(0, EDGE));
}

// oxlint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[\d;?]{0,30}[A-Za-z]|\r(?=\n)/g;
const LONGEST_READ = 60_000;

/** Its two ends without colours, carriage returns or a harness's tags. */
export function plainText(text: string): string {
  const ends =
    text.length > LONGEST_READ
      ? `${text.slice(0, LONGEST_READ / 6)}\n[truncated]\n${text.slice((-LONGEST_READ * 5) / 6)}`
      : text;
  return ends.replace(TERMINAL_CODES, "").replace(/\r|<\/?output(?:_head|_tail)?>/g, "\n");
}

const PROMPT = /[\w.-]{1,40}@[\w.-]{1,64}:[^\n#$]{0,200}[#$](?: |$)/m;

/** On a terminal's screen, what stands between a command's echo and the next prompt. */
export function outputOnScreen(screen: string, typed: string): Output | undefined {
  const echo = screen.indexOf(typed.trimStart().slice(0, 40).split("\n", 1)[0] ?? "");
  if (echo < 0) return undefined;
  const rest = screen.slice(screen.indexOf("\n", echo) + 1);
  const end = typed.trim().includes("\n") ? -1 : rest.search(PROMPT);
  return {
    text: end < 0 ? rest : rest.slice(0, end),
    succeeded: null,
    isUnfinished: end < 0 && !PROMPT.test(rest.slice(-EDGE)),
  };
}
