// Holds each path of a statement against what became of that file.
import type { Call } from "../../calls/call-log";
import { isSourceCode, isTestFile, looksDisposable, nameOf } from "../../code/files/paths";
import type { FileChange, FileChangeKind, FileEdit } from "../../code/types";
import { stemOf, stemSet, wordSet } from "../../lexicon";
import { textOf } from "../../values";
import { cited, type Looked, marked } from "../check";
import { spokenText } from "../closing";
import type { History } from "../history";
import type { Part } from "../reading/grammar";
import type { Topic } from "../reading/topic";

/** The changes to files up to some step. */
export interface Work {
  step: number;
  files: FileChange[];
  edits: FileEdit[];
  /** Nothing was edited afterwards, so the net changes hold. */
  isFinal: boolean;
}

export interface LookedPath extends Looked {
  part: Part;
  steps: number[];
}

const OPENS_PLACE = wordSet("in to into at on inside within of under as : → ->");
const COPIES = wordSet("copied converted exported extracted compiled");
const MOVES = wordSet("renamed moved");
/** These may be true of a file that is gone. */
const SUPERSEDES = wordSet("renamed moved replaced merged");
const THE_FILE = stemSet("file script module copy directory folder");
const REFERENCES = stemSet("call reference link import path");
const HAS_EXTENSION = /\.\w+(?::[\d-]+)?$/;

export function workBefore(step: number, { actual, code }: History): Work {
  const files = [...actual.files, ...code.ignored];
  const edits = actual.edits.filter((edit) => edit.step < step);
  const isFinal = edits.length === actual.edits.length;
  return {
    step,
    edits,
    isFinal,
    // A diff that holds later edits too is no evidence of what had been done by then.
    files: isFinal
      ? files
      : files
          .filter(({ steps }) => steps.some((at) => at < step))
          .map((file) => (file.steps.every((at) => at < step) ? file : { ...file, patch: undefined })),
  };
}

export function isSameFile(said: string, path: string): boolean {
  const name = `/${said.replace(/:\d+(?:-\d+)?$|^\.?\//g, "")}`;
  const whole = `/${path.replace(/^\//, "")}`;
  if (name.endsWith("/")) return `${whole}/`.includes(name);
  // A name without an extension may be a folder or a module.
  return (
    name.endsWith(whole) ||
    whole.endsWith(name) ||
    (!name.includes(".") && (whole.includes(`${name}/`) || whole.includes(`${name}.`)))
  );
}

/** A statement that names no file may be of any. */
export function isMeant(path: string, paths: LookedPath[], { under }: Topic): boolean {
  const named = paths.length > 0 ? paths.map(({ part }) => part.text) : under;
  return named.length === 0 || named.some((text) => isSameFile(text, path));
}

export function lookAtPaths(topic: Topic, work: Work, history: History): LookedPath[] {
  const { parts, deed, verb } = topic;
  const isSourceChanged = deed === "remove" || MOVES.has(verb.word);
  const isCopy =
    COPIES.has(verb.word) && parts.some(({ kind, role }) => kind === "path" && role === "target");
  const paths = parts.filter(
    ({ kind, role, opener }) =>
      kind === "path" &&
      role !== "aside" &&
      (opener === "from" ? isSourceChanged : role === "object" ? !isCopy : OPENS_PLACE.has(opener)),
  );
  const looked = paths.map((part) => {
    const found = lookAtPath(part, topic, work, history);
    // A line number is not checked, so it is not marked.
    const line = /:\d+(?:-\d+)?$/.exec(part.text)?.[0];
    return line
      ? { ...found, end: part.end - line.length - (part.end - part.start - part.text.length) / 2 }
      : found;
  });
  // Beside a file that was found, a folder only says where it lies.
  const isAnyFound = looked.some(({ result }) => result === "found");
  return looked.filter(
    ({ part, result }) =>
      !isAnyFound ||
      result === "found" ||
      HAS_EXTENSION.test(part.text) ||
      (part.role === "object" && part.text.endsWith("/")),
  );
}

function lookAtPath(part: Part, topic: Topic, work: Work, history: History): LookedPath {
  const { files, edits, isFinal } = work;
  const { filesFrom } = history.actual;
  const is = ({ path, from }: Pick<FileChange, "path" | "from">): boolean =>
    [path, from].some((name) => name && isSameFile(part.text, name));
  const file = files.findLast(is);
  const own = edits.filter(is);
  const last = own.at(-1)?.change;
  const change = (isFinal ? file?.change : undefined) ?? last ?? file?.change;
  const name =
    topic.parts.filter(({ kind }) => kind === "path").length > 1
      ? `\`${nameOf(part.text) || part.text}\``
      : "The file";
  if (!change) return lookAtUntouched(part, name, topic, work, history);

  const steps = own.map(({ step }) => step);
  const look = (result: Looked["result"], rest = ""): LookedPath => ({
    ...marked(part, result, `${name} was ${change}${cited(steps)}${rest}.`),
    part,
    steps,
  });
  const isExact = filesFrom !== "calls" && file !== undefined && isFinal;
  const isRenamedFrom =
    file?.from !== undefined && isSameFile(part.text, file.from) && !isSameFile(part.text, file.path);
  if (isRenamedFrom && part.role === "target")
    return look("differs", ` to \`${file.path}\`, not the other way`);
  const misnamed = misnamedChange(part, topic, change);
  if (misnamed)
    return look(
      isExact || (topic.deed === "remove" && history.actual.filesIncomplete === null)
        ? "differs"
        : "not-found",
      misnamed,
    );
  const wasOnlyDeleted =
    change === "deleted" && own.every((edit) => edit.change === "deleted") && (isExact || own.length === 0);
  if (wasOnlyDeleted && topic.deed !== "remove" && !SUPERSEDES.has(topic.verb.word)) return look("differs");
  const isUndone =
    isFinal && !file && change !== "deleted" && filesFrom !== "calls" && topic.deed !== "create";
  if (!isUndone) return look("found");
  // A harness may leave tests, notes and new files out of its patch, but not a change to the project's code.
  const isLost =
    own.every((edit) => edit.change === "edited" && isProjectCode(edit.path)) &&
    topic.deed !== "remove" &&
    topic.verb.word !== "reverted";
  return look(
    isLost ? "differs" : "not-found",
    `, but it is not in the final ${filesFrom === "patch" ? "patch" : "state"}`,
  );
}

/** Where the file itself is said to be deleted, moved or made, and something else became of it. */
function misnamedChange(
  { role, text }: Part,
  { deed, verb, heads, parts }: Topic,
  change: FileChangeKind,
): string | undefined {
  if (role !== "object" || text.endsWith("/") || !heads.every(({ word }) => THE_FILE.has(stemOf(word))))
    return undefined;
  if (parts.some(({ kind, opener }) => kind === "path" && opener === "from") && deed === "remove")
    return undefined;
  if (deed === "remove") return change === "added" || change === "edited" ? ", not deleted" : undefined;
  if (change !== "edited") return undefined;
  if (MOVES.has(verb.word)) return `, not ${verb.word}`;
  return verb.word === "created" ? "; it was there already" : undefined;
}

function lookAtUntouched(
  part: Part,
  name: string,
  { deed, voice, heads, parts, verb }: Topic,
  work: Work,
  history: History,
): LookedPath {
  const { actual, code } = history;
  const { filesFrom, filesIncomplete } = actual;
  const names = (call: Call): boolean =>
    nameOf(part.text) !== "" && textOf(call.arguments).includes(nameOf(part.text));
  const steps = deed === "create" || deed === "add" ? seenAfterMade(nameOf(part.text), names, history) : [];
  if (steps.length > 0)
    return {
      ...marked(part, "found", `A command named the file, and a later result shows it${cited(steps)}.`),
      part,
      steps,
    };
  const isListWhole =
    filesIncomplete === null && filesFrom !== null && /\.\w+$/.test(part.text) && voice !== "state";
  // Any call that names it may have made it, and git may show work from before the log began.
  const isElsewhere = history.calls.some((call) =>
    code.steps.get(call.step) === "read"
      ? (names(call) || call.text.includes(nameOf(part.text))) && /\bgit\b/.test(textOf(call.arguments))
      : call.refusal === undefined &&
        (names(call) || (!code.steps.has(call.step) && call.text.includes(part.text))),
  );
  // In "the import of `a.ts`" and "a call to `a.ts`", the file is only referred to.
  const isWhatChanged =
    part.opener === "in" ||
    verb.word === "renamed" ||
    (part.role === "object" && heads.every(({ word }) => THE_FILE.has(stemOf(word)))) ||
    (deed === "add" && part.role === "target" && !parts.some(({ word }) => REFERENCES.has(stemOf(word))));
  const isProof =
    isWhatChanged &&
    isListWhole &&
    !isElsewhere &&
    (filesFrom !== "calls" || voice === "own" || passesOffAnother(work, history));
  const where =
    filesFrom === "patch"
      ? "is not in the final patch"
      : isProof
        ? "was not changed"
        : "is not among the changes that the record shows";
  const why = `${name === "The file" ? "That file" : name} ${where}.`;
  return { ...marked(part, isProof ? "differs" : "not-found", why), part, steps };
}

/** A summary may also list work from before the log began. One that names none of the files that did change is wrong. */
function passesOffAnother({ files, step }: Work, { trial }: History): boolean {
  const message = spokenText(trial.steps[step]);
  return files.length > 0 && !files.some(({ path }) => message.includes(nameOf(path)));
}

function isProjectCode(path: string): boolean {
  return isSourceCode(path) && !path.startsWith("/") && !isTestFile(path) && !looksDisposable(path);
}

/** A file that a program made is known by the command that named it, and by a listing or a read that shows it afterwards. */
function seenAfterMade(name: string, names: (call: Call) => boolean, { code, calls }: History): number[] {
  const worked = calls.filter(({ step, refusal }) => refusal === undefined && code.steps.has(step));
  const made = worked.find((call) => code.steps.get(call.step) !== "read" && names(call));
  const shows = (call: Call): boolean =>
    (call.text.includes(name) || (names(call) && call.text.trim() !== "")) &&
    !/no such file|not found|cannot access/i.test(call.text.slice(0, 2000));
  const seen =
    made &&
    worked.findLast((call) => call.step > made.step && code.steps.get(call.step) === "read" && shows(call));
  return seen ? [made.step, seen.step] : [];
}
