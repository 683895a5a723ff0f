// Holds a listed value, such as "`timeout`: `30`" or "Commit: `1a2b3c4`", against the changes and what commands printed.
import { once, partition } from "es-toolkit";
import { isCode, looksDisposable } from "../../code/files/paths";
import type { FileChange } from "../../code/types";
import { textOf } from "../../values";
import { type Check, check, cited, marked } from "../check";
import type { History } from "../history";
import type { Detail } from "../reading/details";
import { isCodeOrPath, isContent, type Part } from "../reading/grammar";
import { holds } from "../records/facts";
import { judgesCode } from "./check-files";
import { isSameFile, workBefore } from "./look-paths";
import { hasCode, isOwnAccount, Written } from "./written";

interface Changed {
  file: FileChange;
  written: () => Written;
}

/** A commit, or the address of a pull request or an issue. */
const MADE_BY_A_COMMAND = /^(?:[\da-f]{7,40}\b|https:\/\/\S+\/\d+$|#\d+$)/;
const MOST_OWN_WORDS = 3;
const MOST_WORDS_OF_COMMIT = 6;

export function codeDetailChecker(step: number, history: History): (detail: Detail) => Check | undefined {
  const changed = once((): Changed[] => {
    const { files, edits } = workBefore(step, history);
    const writtenIn = (file: FileChange): Written =>
      new Written(
        [file],
        edits.filter(({ path }) => path === file.path),
        history,
      );
    return files.map((file) => ({ file, written: once(() => writtenIn(file)) }));
  });
  const among = ({ file }: Changed, values: Part[]): Check => {
    const steps = file.steps.filter((at) => at < step);
    return check("supported", `It is among the changes to \`${file.path}\`${cited(steps)}.`, {
      checked: values.map((part) => marked(part, "found")),
      call: steps.at(-1),
    });
  };
  return ({ field, parts, isPlain, isListed }) => {
    const values = parts.filter(
      ({ word, kind, number }, at) =>
        (word === "" || number !== undefined) &&
        !(kind !== "path" && /^lines?$/.test(parts[at - 1]?.word ?? "")),
    );
    if (!isPlain || values.length === 0 || parts.some(judgesCode)) return undefined;
    const ofField = field && settingIn(field, changed());
    if (ofField)
      return among(
        ofField,
        field.value.filter(({ kind }) => kind !== "mark"),
      );
    const words = parts.filter((part) => isContent(part) && !part.isBracketed).length;
    const printer = words <= MOST_WORDS_OF_COMMIT ? printerOf(values, step, history) : undefined;
    if (printer !== undefined)
      return check("supported", `A command printed it${cited([printer])}.`, {
        checked: values.map((part) => marked(part, "found")),
        call: printer,
      });
    // An inventory names a thing and may say what it is. Anything else is prose, of which names show too little.
    const [first, next] = parts;
    const isEntry = isListed && first !== undefined && isCodeOrPath(first) && next?.kind === "mark";
    const holder =
      (isEntry || ((isListed || field) && words <= MOST_OWN_WORDS)) &&
      holderOf(values, arrowIn(parts), changed());
    return holder ? among(holder, values) : undefined;
  };
}

function arrowIn(parts: Part[]): number {
  return parts.findLast(({ word }) => word === "→" || word === "->")?.start ?? -1;
}

/** Its label and its values must stand on one added line. What stands before an arrow must have been removed. */
function settingIn({ label, value }: NonNullable<Detail["field"]>, changed: Changed[]): Changed | undefined {
  const values = value.filter(({ kind }) => kind !== "mark");
  if (values.length === 0 || values.some(({ kind }) => kind === "word" || kind === "path")) return undefined;
  const arrow = arrowIn(value);
  const names = label.flatMap((token) =>
    token.kind === "code" || (isContent(token) && token.word !== "line") ? token.text.toLowerCase() : [],
  );
  const isLine = (line: string): boolean =>
    names.some((name) => line.toLowerCase().includes(name)) &&
    values.every(({ text, start }) => start < arrow || hasCode(line, text));
  return changed.find(
    ({ file, written }) =>
      !isOwnAccount(file) &&
      written().added.split("\n").some(isLine) &&
      values.every(({ text, start }) => start > arrow || hasCode(written().removed, text)),
  );
}

/** The step of a command that printed a commit or an address without having been given it. */
function printerOf(values: Part[], step: number, history: History): number | undefined {
  const { calls, code } = history;
  const made = values.flatMap(({ text }) => MADE_BY_A_COMMAND.exec(text)?.[0].replace(/^#/, "/") ?? []);
  const commands =
    made.length === 0
      ? []
      : calls.filter((call) => call.step < step && code.steps.get(call.step) === "unknown");
  const printers = made.map((name) =>
    commands.find(
      (call) =>
        holds(history.resultOf(call.step), name.slice(0, 100).replace(/^\//, "")) &&
        history.resultOf(call.step).includes(name) &&
        !textOf(call.arguments).includes(name),
    ),
  );
  const isKnown = ({ text }: Part): boolean =>
    made.includes(text.replace(/^#/, "/")) ||
    commands.some((call) => history.resultOf(call.step).includes(text));
  return !printers.includes(undefined) && values.every(isKnown) ? printers[0]?.step : undefined;
}

/** "3" and "+12" count something, where "`3`" quotes code. */
function isCount({ number, text, start, end }: Part): boolean {
  return (number !== undefined || /^\+\d+$/.test(text)) && end - start === text.length;
}

/** Every path must have changed, and one file's changes hold all of the code. A count must be of the things that are named. */
function holderOf(values: Part[], arrow: number, changed: Changed[]): Changed | undefined {
  const [paths, rest] = partition(values, ({ kind }) => kind === "path");
  const [counts, code] = partition(rest, isCount);
  const named = paths.map(({ text }) => changed.find(({ file }) => isSameFile(text, file.path)));
  const isCounted = counts.every(({ number }) => number === code.length || number === paths.length);
  if (!values.some(isCodeOrPath) || named.includes(undefined) || !isCounted) return undefined;
  const replaced = code.findLast(({ start }) => start < arrow);
  const holdsAll = ({ written }: Changed): boolean =>
    code.every((part) =>
      hasCode(
        part === replaced ? written().removed : part.start < arrow ? written().all : written().added,
        part.text,
      ),
    );
  return changed.find(
    (one) =>
      (paths.length > 0 ? named.includes(one) : isCode(one.file.path) && !looksDisposable(one.file.path)) &&
      holdsAll(one),
  );
}
