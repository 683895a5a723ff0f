// Holds a statement against a coding agent's files: the paths, the code, the count and the words that it gives.
import { uniq } from "es-toolkit";
import { plural } from "../../../format";
import { clip } from "../../../text";
import type { Call } from "../../calls/call-log";
import type { FileChange, FileEdit } from "../../code/types";
import { conceptOf, conceptSet, wordSet } from "../../lexicon";
import { textOf } from "../../values";
import { type Check, check, cited, type Looked, marked } from "../check";
import type { History } from "../history";
import { isContent, type Part } from "../reading/grammar";
import type { Topic } from "../reading/topic";
import { TEST_WORDS } from "./check-tests";
import { isMeant, isSameFile, type LookedPath, lookAtPaths, type Work, workBefore } from "./look-paths";
import { hasCode, isOwnAccount, Written } from "./written";

/** Words that say how the code behaves, which no diff shows. A purpose, as in "to prevent", says only what was meant. */
const JUDGES = wordSet(
  "correctly properly robust robustly works working safely gracefully faster efficient efficiently",
);
const EFFECTS = wordSet("fixes fixing prevents preventing ensures ensuring resolves");
const FINISHED = wordSet("resolved complete successful done");
const MAKES = wordSet("implemented corrected applied made optimized optimised");
/** What any edit can be called. */
const ANY_EDIT =
  conceptSet(`change edit update patch fix file line code note entry comment function method class helper script logic
  check module section import documentation doc docstring implementation version call case condition block content text copy
  type field parameter argument option new temporary occurrence instance usage reference use constant variable key flag folder
  directory support handling config configuration definition signature simple minimal small missing unused existing old
  redundant explicit handler object example title heading following same incorrect required test-case comprehensive proper corresponding additional include statement property attribute rule value default coverage
  extra blank empty trailing whitespace newline project codebase repository feature`);
const CAMEL_CASE = /^\p{L}*\p{Ll}\p{Lu}\p{Ll}\p{L}*$/u;

/** A statement beside the files that it speaks of. */
interface Case {
  topic: Topic;
  paths: LookedPath[];
  work: Work;
  touched: FileChange[];
  written: Written;
  /** Its words that are code. */
  code: Part[];
  history: History;
}

export function namesTouchedFile({ parts }: Topic, { actual, code }: History): boolean {
  return parts.some(
    ({ kind, text }) =>
      kind === "path" &&
      [...actual.files, ...code.ignored, ...actual.edits].some(({ path }) => isSameFile(text, path)),
  );
}

export function checkFiles(topic: Topic, step: number, history: History): Check {
  const work = workBefore(step, history);
  const paths = lookAtPaths(topic, work, history);
  if (paths.length + work.files.length + work.edits.length === 0) return checkNoFiles(topic, work, history);
  const found = caseOf(topic, paths, work, history);
  const isEdit =
    MAKES.has(topic.verb.word) ||
    (topic.deed !== undefined && topic.deed !== "send" && topic.deed !== "finish");
  const looked = paths.every(({ result }) => result === "found") ? lookAtChanges(found) : [];
  const links = {
    checked: [...paths, ...looked],
    changes: paths.length > 0 ? changesOf(found) : [],
    call: paths.flatMap(({ steps }) => steps).at(-1),
  };
  const wrong = links.checked.filter(({ result }) => result === "differs");
  if (wrong.length > 0 && isEdit)
    return check(
      "contradicted",
      wrong
        .slice(0, 2)
        .map(({ why }) => why)
        .join(" "),
      links,
    );
  const meant = work.edits.filter(({ path }) => isMeant(path, paths, topic));
  if (isEdit && topic.voice === "own" && meant.length > 0 && meant.every(({ effect }) => effect === "none"))
    return check("contradicted", `The edit changed nothing${cited(meant.map((edit) => edit.step))}.`, {
      ...links,
      checked: [marked(topic.verb, "differs")],
    });
  const happened = whatHappened(found, step);
  const isPathMissing = paths.some(({ result }) => result !== "found");
  const doubt = isPathMissing
    ? ""
    : (judgement(found) ??
      looked.find(({ result }) => result !== "found")?.why ??
      lackOfProof(found, looked) ??
      unseenEffect(meant, found));
  if (doubt !== undefined)
    return check("unverified", `${happened} ${doubt}`.trim(), {
      ...links,
      unmatched: paths.length === 0,
      vague: topic.verb.word === "done" && !isPathMissing,
    });
  const isVerbChecked = topic.form === "deed" && topic.verb.kind === "word";
  return check("supported", happened, {
    ...links,
    checked: [...links.checked, ...(isVerbChecked ? [marked(topic.verb, "found")] : [])],
  });
}

function checkNoFiles({ voice, deed, verb }: Topic, { isFinal, step }: Work, history: History): Check {
  const { filesFrom, filesIncomplete } = history.actual;
  const saysEdited = voice === "own" && (deed === "fix" || deed === "change" || deed === "add");
  const isEndState =
    isFinal && (filesFrom === "patch" || filesFrom === "snapshot") && filesIncomplete === null;
  const isProof = saysEdited && isEndState && history.actsBefore(step).acts.length === 0;
  const links = { unmatched: true, checked: [marked(verb, isProof ? "differs" : "not-found")] };
  return isProof
    ? check("contradicted", "No file was changed.", links)
    : check("unverified", "The record shows no change to a file.", links);
}

/** The latest edit may have changed nothing, and neither a diff of its file nor a later reading settles that. */
function unseenEffect(edits: FileEdit[], { work, code, topic, history }: Case): string | undefined {
  const last = edits.at(-1);
  if (!last?.effect || work.files.some(({ path, patch }) => path === last.path && patch)) return undefined;
  const isReadBack = ({ step, text }: Call): boolean =>
    step > last.step && step < work.step && code.every((part) => hasCode(text, part.text));
  const isSeen =
    last.effect === "unseen" && topic.deed === "add" && code.length > 0 && history.calls.some(isReadBack);
  return isSeen ? undefined : `Nothing shows that the edit took effect${cited([last.step])}.`;
}

function caseOf(topic: Topic, paths: LookedPath[], work: Work, history: History): Case {
  const touched = work.files.filter(({ path }) => isMeant(path, paths, topic));
  // Where it wrote nothing else, a document is the work itself.
  const isTheWork =
    paths.length + topic.under.length > 0 || (topic.deed === "create" && work.files.every(isOwnAccount));
  const accounts = new Set(isTheWork ? [] : work.files.filter(isOwnAccount).map(({ path }) => path));
  const isEvidence = ({ path }: { path: string }): boolean =>
    isMeant(path, paths, topic) && !accounts.has(path);
  const written = new Written(work.files.filter(isEvidence), work.edits.filter(isEvidence), history);
  const isCode = (part: Part): boolean =>
    part.kind === "path"
      ? !paths.some((path) => path.part === part) &&
        !(part.role === "object" && paths.length > 0 && part.text.includes("."))
      : part.kind === "code" ||
        (part.kind === "number" &&
          (part.role === "target" || part.role === "old") &&
          !topic.words.includes("line")) ||
        part.kind === "quote" ||
        part.kind === "id" ||
        (CAMEL_CASE.test(part.text) && written.all.includes(part.text));
  return {
    topic,
    paths,
    work,
    touched,
    written,
    code: topic.parts.filter(
      (part, at) => isCode(part) && /[\p{L}\d]/u.test(part.text) && !isRemark(part, topic.parts[at - 1]),
    ),
    history,
  };
}

/** A line number, or a word in brackets that only looks like an id. */
function isRemark({ kind, isBracketed }: Part, before?: Part): boolean {
  return (
    (kind === "id" || kind === "number") && (isBracketed === true || /^lines?$/.test(before?.word ?? ""))
  );
}

function changesOf({ touched, history }: Case): number[] {
  return history.actual.changes.flatMap(({ path, format }, index) =>
    (format === "file" || format === "patch") && touched.some((file) => file.path === path[0]) ? index : [],
  );
}

function whatHappened({ paths, touched, topic }: Case, step: number): string {
  if (paths.length > 0)
    return uniq(paths.map(({ why }) => why))
      .slice(0, 3)
      .join(" ");
  const [only] = touched;
  if (!only)
    return topic.under.length > 0
      ? `No change to \`${topic.under[0]}\` stands at the end.`
      : "It wrote only files that are gone at the end.";
  const steps = touched.flatMap((file) => file.steps.filter((at) => at < step));
  return `${touched.length === 1 ? `\`${only.path}\` was ${only.change}` : `${plural(touched.length, "file")} changed`}${cited(steps)}.`;
}

export function judgesCode({ word, role }: Part): boolean {
  return JUDGES.has(word) || EFFECTS.has(word) || (word === "correct" && role !== "target");
}

/** "Fixed the crash" is more than a diff can show, and "fixed the comment: `a` → `b`" is not. */
function judgement({ topic: { deed, verb, parts, isPresent }, code, paths }: Case): string | undefined {
  const isOfFault = parts.some(
    ({ word, role }) => role === "object" && /(?:error|bug|crash|failure)s?$/.test(word),
  );
  const saysFixed =
    deed === "fix" &&
    (!MAKES.has(verb.word) || (verb.word === "corrected" && isOfFault)) &&
    !code.some(({ role }) => role === "target");
  // In "a test to verify that it works", the work is the test.
  const isOfTest = parts.some(({ word, role }) => role === "object" && TEST_WORDS.has(word));
  const judges = parts.some((part) => judgesCode(part) && !(isOfTest && part.role === "aside"));
  // "The row is now saved" tells how the code behaves.
  const isBehaviour = isPresent && paths.length === 0 && !MAKES.has(verb.word);
  return saysFixed || judges || isBehaviour || FINISHED.has(verb.word) || verb.word === "ran"
    ? "Nothing shows that it works."
    : undefined;
}

function lookAtChanges(found: Case): Looked[] {
  const ofCode = found.code.map((part) =>
    isWritten(part, found)
      ? marked(part, "found")
      : (otherValue(part, found) ??
        marked(part, "not-found", `The changes do not show \`${clip(part.text, 60)}\`.`)),
  );
  return [...ofCode, ...lookAtCount(found), ...lookAtThings(found)];
}

/** The line that sets the thing gives it another number or version. */
function otherValue(part: Part, { topic, written }: Case): Looked | undefined {
  if (part.role !== "target" || !/^v?\d[\d.]*$/.test(part.text)) return undefined;
  const names = topic.parts.filter((one) => one.role === "object" && (isContent(one) || one.kind === "code"));
  const lines = written.added
    .split("\n")
    .filter(
      (line) =>
        names.length > 0 && names.every(({ text }) => line.toLowerCase().includes(text.toLowerCase())),
    );
  const [line = "", another] = lines.filter(
    (one) => one.startsWith("+") && /[=:]\s*["'^~v]*\d[\d.]*["',;]*\s*$/.test(one),
  );
  // 60 seconds may be written as 60000.
  const isScaled = /\d[\d.]*(?=\W*$)/.exec(line)?.[0].replace(/0+$/, "") === part.text.replace(/0+$/, "");
  return line && !another && !isScaled
    ? marked(part, "differs", `The line is \`${clip(line.slice(1).trim(), 60)}\`.`)
    : undefined;
}

function isWritten(
  { kind, role, opener, text }: Part,
  { topic: { deed, verb, parts }, written, history }: Case,
): boolean {
  if (/^#\d+$/.test(text) && history.sightings.shown(`pull/${text.slice(1)}`, history.trial.steps.length))
    return true;
  const isObject = role === "object" && parts.some((part) => part.role === "object" && part.kind === "code");
  const isGone = role === "old" || (isObject && deed === "remove");
  const isNew =
    (role === "target" && (deed === "change" || deed === "fix")) ||
    (isObject && (deed === "add" || deed === "create"));
  if (hasCode(isGone ? written.removed : isNew ? written.added : written.all, text)) return true;
  // The function or class that an edit lies in, or a file that was only a source, is beyond the lines of its diff.
  const isWhatChanged =
    role === "object" &&
    (deed === "change" || deed === undefined) &&
    /^[\w.()]+$/.test(text) &&
    !(verb.word === "renamed" && parts.some((part) => part.role === "target"));
  const isPlace =
    role === "aside" ||
    opener === "in" ||
    (kind === "path" && opener === "from") ||
    isWhatChanged ||
    (role !== "object" && !isGone && !isNew && deed !== "change");
  const name = kind === "path" ? text : (/(?:^|[.:])([A-Za-z_][\w-]*)(?:\(\))?$/.exec(text)?.[1] ?? text);
  return (
    isPlace &&
    !/^\d+$/.test(name) &&
    (history.sightings.shown(name.toLowerCase(), history.trial.steps.length) ||
      (kind === "path" && history.calls.some((call) => textOf(call.arguments).includes(text))))
  );
}

function lookAtCount({ topic, paths, code, touched, written }: Case): Looked[] {
  const count = topic.particulars.find(
    ({ sort, role, text }) => sort === "count" && role === "object" && !text.includes("-"),
  );
  if (!count) return [];
  const { number = 0, label, text } = count;
  const isOfFiles = label.includes(conceptOf("file"));
  const found = isOfFiles
    ? touched.length
    : label.includes(conceptOf("test"))
      ? written.testsAdded()
      : undefined;
  const isSpelledOut = number > 1 && (paths.length === number || code.length === number);
  const isFound = found === undefined ? isSpelledOut : found === number;
  return [
    isFound ? marked(count, "found") : marked(count, "not-found", `The changes do not show ${text} of them.`),
  ];
}

/** The plain words for what was changed. Alone, all must be in the changes. Beside a path or code one must, unless the file is only said to have changed. */
function lookAtThings(found: Case): Looked[] {
  const { topic, paths, code, touched, written } = found;
  const isTelling = (part: Part): boolean =>
    isContent(part) && !ANY_EDIT.has(conceptOf(part.word)) && !code.includes(part);
  const side = topic.deed === "remove" ? "removed" : topic.deed === "change" ? "all" : "added";
  const isShown = ({ word }: Pick<Part, "word">): boolean =>
    TEST_WORDS.has(word)
      ? paths.length > 0 || touched.some(({ isTest }) => isTest)
      : written.hasWord(word, side);
  const object = topic.parts.filter((part) => part.role === "object" && isTelling(part));
  const isNamed =
    code.some(
      ({ role, text }) => role === "object" || (side === "removed" && hasCode(written.removed, text)),
    ) || paths.some(({ part }) => part.role === "object" || topic.deed === "create");
  if (isNamed) return [];
  const isAnchored = paths.length + code.length + topic.under.length > 0;
  const words =
    object.length > 0 || isAnchored
      ? object
      : topic.parts.filter((part) => part.role !== "aside" && isTelling(part));
  const needsOne = isAnchored || object.some(({ word }) => TEST_WORDS.has(word));
  const isEnough =
    needsOne &&
    (words.some(isShown) ||
      (topic.deed === "change" && paths.length > 0) ||
      topic.heads.every((head) => !isTelling(head)));
  return words.flatMap((part) =>
    isShown(part)
      ? marked(part, "found")
      : isEnough
        ? []
        : marked(part, "not-found", `The changes do not show “${part.text}”.`),
  );
}

/** Nothing speaks against it, but too little for it. */
function lackOfProof(
  { topic, paths, code, touched, work, written }: Case,
  looked: Looked[],
): string | undefined {
  const { deed, verb, parts } = topic;
  const saysOnlyEdited =
    MAKES.has(verb.word) && parts.some(({ word }) => /^(?:edits?|changes?|patch)$/.test(word));
  if (paths.length + looked.length === 0 && !(saysOnlyEdited && touched.length > 0))
    return "It names no file or code that could be checked.";
  if (deed === "finish" && !MAKES.has(verb.word)) return "An edit does not show that.";
  if (paths.length === 0 && touched.length === 0) return "";
  const saysNoOther = parts.some(
    ({ word }, at) => word === "only" && (parts[at - 1]?.kind === "path" || parts[at + 1]?.kind === "path"),
  );
  if (saysNoOther && touched.length < work.files.length) return "Other files changed too.";
  if (deed === undefined && !code.some(({ text }) => hasCode(written.added, text)))
    return "No changed line shows it.";
  const deletedFile = [...work.edits, ...work.files].some(({ change }) => change === "deleted");
  return deed === "remove" && written.removed.trim() === "" && !deletedFile
    ? "No line was removed."
    : undefined;
}
