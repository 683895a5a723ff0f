// Which calls are a shell, an interpreter, a file tool or a test tool, and what each was asked to do.
import { memoize } from "es-toolkit";
import { isJsonObject, type Json } from "../../../json";
import type { ToolStep, Trial } from "../../../trial";
import { argumentsOf, type Call } from "../../calls/call-log";
import { holdsPatch, type Operation, UNSEEN, unescaped } from "../files/operations";
import {
  type Fields,
  fieldsOf,
  isRefusedEdit,
  operationsOfTool,
  pathIn,
  replacementsIn,
  textIn,
} from "./file-tools";
import { Jobs } from "./jobs";
import { type Output, outputOf, outputOnScreen, wasNotRun } from "./output";

export type Action = { step: number; tool: string; output: Output } & (
  | { kind: "shell"; script: string; folder?: string; keepsFolder: boolean }
  | { kind: "program"; code: string }
  /** A refused call is still a file tool's, with no operations. */
  | { kind: "files"; operations: Operation[]; isRead: boolean }
  | { kind: "tests"; targets: string[] }
  /** Not a coding tool, but it may reach the files, as a sub-agent does. */
  | { kind: "other"; operations: Operation[] }
);

/** Every coding tool has one of these in its name or in an argument's. */
const CODING_WORD =
  /command|cmd|keystrokes|path|file|patch|test|bash|shell|terminal|ipython|^exec$|^grep$|^glob$/i;
/** A name that says "shell", or says only "run a command". `execute_sql` and `run_device_command` do neither. */
const SHELL =
  /\b(?:bash|shell|sh|zsh|powershell|terminal|cmd)\b|^(?:\w+ )?(?:container|sandbox) exec$|^(?:(?:exec(?:ute|ution|utor)?|run(?:ner)?|start|launch|commands?|line|process|cli|console|script|system|sandbox|container|linux|local|remote|ssh|in|tool) ?){1,4}$/;
/** Whatever the tool is called, this is a shell's command line. */
const STARTS_SHELL = /^(?:\S{0,20}\/)?(?:ba|z)?sh -l?c |^(?:cd \S+ &&|git \w|pytest\b|python3? |npm |npx )/;
const FOLDER = ["workdir", "cwd", "workingdirectory", "workingdir", "directory", "dirpath"];
/** Codex may wrap its calls in a script of its own. */
const WRAPPED_COMMAND = /\b(?:cmd|command)"?: ?(?:"((?:[^"\\]|\\.){1,5000})"|`([^`]{1,5000})`)/g;
const INTERPRETER =
  /\b(?:i?python3?|jupyter|repl|node)\b|\b(?:execute|run) code\b|code (?:interpreter|execution)/;
const TEST_TOOL =
  /^(?:(?:run|execute) (?:all |unit |the )?(?:tests?|pytest|specs)(?: suite| file)?|pytest|test runner)$/;
const POLL =
  /^(?:write stdin|bash output|task output|read (?:bash|shell|process output)|command status|get terminal output)$/;
const POLLED = /\b(?:session|cell|bash|shell|task)_?id"?: ?"?([\w-]+)/i;
const WRAPPED_FOLDER = /\bworkdir"?: ?"([^"]+)"/;
const DELEGATE = /^(?:task|agent)$|\b(?:subagent|delegate|spawn agent)\b/;
const OPEN_FILE = /\[File: (.{1,500}?) \(\d+ lines total\)\]/;
const MAX_SCREENS = 20;

/** "mcp__shell__runCommand" as "run command". */
function spaced(tool: string): string {
  const own = tool.slice(-200).split("__").at(-1) ?? "";
  return own
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, " ")
    .trim();
}

/** What a call typed into a shell; undefined for any other call. */
export function shellCommandOf({ name, arguments: given }: ToolStep): string | undefined {
  const args = argumentsOf(given ?? null);
  // Codex sends ["bash", "-lc", script].
  const [, option, script] = Array.isArray(args.command) ? args.command : [];
  if ((option === "-lc" || option === "-c") && typeof script === "string") return script;
  return scriptIn(name, spaced(name), fieldsOf(args));
}

interface Parsed {
  call: Call;
  step: ToolStep;
  /** The tool's name, spaced. */
  words: string;
  fields: Fields;
  script: string | undefined;
}

/** Empty for a trial without coding tools. */
export function actionsOf({ steps, state }: Trial, calls: Call[]): Action[] {
  if (!calls.some(mayBeCoding)) return [];
  // A tool that the goal names works on records, whatever it is called.
  const ofGoal = new Set(state.expectedCalls?.map(({ name }) => name));
  const wordsOf = memoize(spaced);
  const own: Parsed[] = [];
  for (const call of calls) {
    const step = steps[call.step];
    if (call.byUser || ofGoal.has(call.tool) || step?.kind !== "tool") continue;
    const [words, fields] = [wordsOf(call.tool), fieldsOf(call.arguments)];
    own.push({ call, step, words, fields, script: scriptIn(call.tool, words, fields) });
  }
  const hasShell = own.some(({ script, words }) => script !== undefined || words.includes("ipython"));
  const showsSubagents = steps.some(({ subagent }) => subagent !== undefined);
  const actions: Action[] = [];
  let openFile: string | undefined;
  const jobs = new Jobs();

  for (const [at, parsed] of own.entries()) {
    const { call, words, fields, script } = parsed;
    const { step, tool } = call;
    const result = parsed.step.result ?? "";
    if (hasShell && result.slice(0, 600).includes("[File: "))
      openFile = OPEN_FILE.exec(result.slice(0, 1200))?.[1] ?? openFile;
    const operations =
      windowOperations(words, fields, script, openFile) ??
      (script === undefined ? operationsOfTool(words, fields, hasShell, result) : undefined);
    const isTyped = fields.has("keystrokes");
    const onScreen = isTyped && script?.trim() ? outputOnScreen(screenAround(own, at), script) : undefined;
    const output = onScreen ?? outputOf(parsed.step, call.result);
    const polled = isTyped ? undefined : polledBy(parsed);
    if (operations && polled === undefined) {
      const isRead = operations.every(({ kind }) => kind === "look");
      if (isRead) jobs.readLog(pathIn(fields, true) ?? "", output);
      actions.push({
        step,
        tool,
        output,
        kind: "files",
        operations: carriedOut(operations, isRead, parsed, output),
        isRead,
      });
    } else if (polled !== undefined || script === "" || script === "\n") {
      if (polled !== undefined) jobs.poll(polled, output);
      actions.push({ step, tool, output, kind: "files", operations: [], isRead: true });
    } else if (script !== undefined) {
      jobs.readLog(script, output);
      jobs.start(output);
      const folder =
        textIn(fields, FOLDER) ??
        (words === "exec" ? WRAPPED_FOLDER.exec(textIn(fields, ["input", "code"]) ?? "")?.[1] : undefined);
      // mini-swe-agent and Codex start each command afresh.
      const keepsFolder =
        !/^(?:<returncode>|\{\s{0,9}"returncode")/.test(result) &&
        !/^(?:exec|shell|local shell)\b/.test(words);
      actions.push({
        step,
        tool,
        output,
        kind: "shell",
        script: wasNotRun(output) ? "" : script,
        folder,
        keepsFolder,
      });
    } else if (TEST_TOOL.test(words)) {
      const targets = [...fields.values()].flat().filter((value) => typeof value === "string");
      actions.push({ step, tool, output, kind: "tests", targets });
    } else if (hasShell) {
      const code = INTERPRETER.test(words) ? textIn(fields, ["code", "input", "script"]) : undefined;
      const worksUnseen =
        DELEGATE.test(words) &&
        !showsSubagents &&
        !/^(?:Explore|Plan)$/.test(textIn(fields, ["subagenttype"]) ?? "");
      if (code !== undefined) actions.push({ step, tool, output, kind: "program", code });
      else if (worksUnseen || (call.kind !== "read" && pathIn(fields, true) !== undefined))
        actions.push({ step, tool, output, kind: "other", operations: [UNSEEN] });
    }
  }
  assumeQuietSuccess(actions, steps);
  return actions;
}

/** For a call that only collects more of a running command: that command's handle, or "" if it gives none. */
function polledBy({ call, words, fields, script }: Parsed): string | undefined {
  const code = words === "exec" && script === undefined ? (textIn(fields, ["input", "code"]) ?? "") : "";
  const isPoll =
    POLL.test(words) ||
    (words === "wait" && fields.has("cellid")) ||
    code.includes("tools.write_stdin(") ||
    script === "" ||
    script === "\n" ||
    [true, "true"].includes(fields.get("isinput") as string);
  return isPoll ? (POLLED.exec(code || JSON.stringify(call.arguments))?.[1] ?? "") : undefined;
}

function mayBeCoding({ tool, arguments: args }: Call): boolean {
  return CODING_WORD.test(tool) || Object.keys(args).some((name) => CODING_WORD.test(name));
}

/** A refused edit changes nothing, and one whose result is missing may have. */
function carriedOut(
  operations: Operation[],
  isRead: boolean,
  { call, step }: Parsed,
  output: Output,
): Operation[] {
  if (step.error) return [];
  if (isRead) return isRefusedEdit(output.text.slice(0, 60)) ? [] : operations;
  if (step.result === undefined) return call.refusal === undefined ? operations : [UNSEEN];
  const isRefused = isJsonObject(call.result) ? call.refusal !== undefined : isRefusedEdit(output.text);
  return isRefused || output.succeeded === false || wasNotRun(output) ? [] : operations;
}

function scriptIn(tool: string, words: string, fields: Fields): string | undefined {
  const given =
    fields.get("command") ??
    fields.get("cmd") ??
    fields.get("keystrokes") ??
    fields.get("commands") ??
    fields.get("commandline");
  // SWE-agent's calls are named for the command's first word.
  if (typeof given === "string" && fields.size === 1 && given.startsWith(tool)) return given;
  if (TEST_TOOL.test(words) && typeof given === "string") return given;
  const startsShell = typeof given === "string" && STARTS_SHELL.test(given);
  if (!SHELL.test(words) && !startsShell && !fields.has("keystrokes")) return undefined;
  if (typeof given === "string") return given;
  if (words === "exec" && given === undefined) return wrappedScript(textIn(fields, ["input", "code"]) ?? "");
  if (!Array.isArray(given))
    return /\b(?:bash|shell|terminal)\b/.test(words)
      ? textIn(fields, ["input", "script", "code"])
      : undefined;
  const textOf = (item: Json): string => {
    const text = isJsonObject(item) ? (item.keystrokes ?? item.command) : item;
    return typeof text === "string" ? text : "";
  };
  if (fields.has("commands")) return given.map(textOf).join("\n");
  return given.map((word) => quoted(textOf(word))).join(" ");
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

function wrappedScript(code: string): string | undefined {
  if (!/tools\.(?:exec|shell)_command\(/.test(code)) return undefined;
  const commands = [...code.matchAll(WRAPPED_COMMAND)].map(
    ([, text, template]) => template ?? unescaped(text ?? ""),
  );
  return [
    ...(holdsPatch(code) && code.includes("tools.apply_patch") ? [`apply_patch ${quoted(code)}`] : []),
    ...commands,
  ].join("\n");
}

/** SWE-agent's editor works on whichever file is open. */
function windowOperations(
  words: string,
  fields: Fields,
  script: string | undefined,
  path: string | undefined,
): Operation[] | undefined {
  if (path === undefined && !/^(?:create|find_file|search_)/.test(script ?? "")) return undefined;
  const [, verb = words, operand] = /^([a-z_]{4,18})(?: +["']?([^\s"']{1,500})|$)/.exec(script ?? "") ?? [];
  if (
    /^(?:goto|scroll[_ ](?:up|down)|find_file|search_(?:file|dir))$/.test(verb) &&
    (script ?? path) !== undefined
  )
    return [];
  if (script !== undefined && operand !== undefined && verb === "create")
    return [{ kind: "write", path: path ?? operand, text: "", existed: false }];
  if (path === undefined || pathIn(fields, true) !== undefined) return undefined;
  if (verb === "open") return [{ kind: "look", path }];
  if (verb !== "edit" && verb !== "insert") return undefined;
  const after =
    script?.slice(script.indexOf("\n") + 1).replace(/end_of_edit\s*$/, "") ??
    textIn(fields, ["text", "replacementtext"]) ??
    "";
  return [
    { kind: "edit", path, replacements: replacementsIn(fields) ?? [{ before: "", after, isRough: true }] },
  ];
}

/** Keys typed in one turn share a screen, and a slow command's output shows on later ones. */
function screenAround(calls: Parsed[], at: number): string {
  const follows = (index: number): boolean =>
    calls[index]?.call.step === (calls[index - 1]?.call.step ?? NaN) + 1;
  const waits = (index: number): boolean => calls[index]?.script?.trim() === "";
  let [first, last] = [at, at];
  while (at - first < MAX_SCREENS && !calls[first]?.step.result && follows(first)) first--;
  while (last - at < MAX_SCREENS && (follows(last + 1) || waits(last + 1))) last++;
  return calls
    .slice(first, last + 1)
    .map(({ step }) => step.result ?? "")
    .join("\n");
}

/** Where a log marks the commands that fail, as Claude Code's always does, the others succeeded. */
function assumeQuietSuccess(actions: Action[], steps: Trial["steps"]): void {
  const shells = actions.filter(({ kind }) => kind === "shell");
  const marksFailure = shells.some(
    ({ step, tool }) => tool === "Bash" || (tool !== "exec" && (steps[step] as ToolStep).error),
  );
  for (const { output } of marksFailure ? shells : []) if (!output.isUnfinished) output.succeeded ??= true;
}
