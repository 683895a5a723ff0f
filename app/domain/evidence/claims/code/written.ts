// The lines that an agent added to its files and removed from them, to be searched for what it says it wrote.
import { upperFirst } from "es-toolkit";
import type { FileChange, FileEdit } from "../../code/types";
import { stemOf } from "../../lexicon";
import { cachedByName, wordsOf } from "../../names";
import { textOf } from "../../values";
import type { History } from "../history";
import { holds } from "../records/facts";

const LONGEST_DIFF = 200_000;
const CALLS_SEARCHED = 20;
const DECLARES_TEST = /^\+\s*(?:(?:async )?def test|(?:it|test)\(|func Test|#\[(?:\w+::)?test\]|@Test\b)/gm;

/** A word's stem at the start of a word, also inside a name such as `maxRetries`. */
const startOf = cachedByName((word): RegExp => {
  const stem = word.length <= 3 ? word : stemOf(word).replace(/i$/, "");
  const end = stem.length <= 3 ? "(?:[yi]?e?[sd]?|ing)(?![a-z])" : "";
  return new RegExp(`(?:(?<![A-Za-z])${stem}|${upperFirst(stem)}|${stem.toUpperCase()})${end}`);
});

type Side = "all" | "added" | "removed";
type Lines = Record<Side, string>;

/** Many claims are about the same few files. */
const known = new WeakMap<FileChange | FileEdit, Lines>();

function linesOfFile(file: FileChange): Lines {
  const all = file.patch?.slice(0, LONGEST_DIFF) ?? "";
  const side = (pattern: RegExp): string => all.match(pattern)?.join("\n") ?? "";
  const lines = known.get(file) ?? { all, added: side(/^\+(?!\+\+ ).*/gm), removed: side(/^-(?!-- ).*/gm) };
  known.set(file, lines);
  return lines;
}

function linesOfEdit(edit: FileEdit, { trial }: History): Lines {
  const call = trial.steps[edit.step];
  const all =
    known.get(edit)?.all ??
    (call?.kind === "tool"
      ? textOf(call.arguments).slice(0, LONGEST_DIFF).replaceAll('\\"', '"').replaceAll("\\n", "\n")
      : "");
  const lines = { all, added: all, removed: all };
  known.set(edit, lines);
  return lines;
}

export class Written {
  /** With the unchanged lines around them. */
  readonly all: string;
  readonly added: string;
  readonly removed: string;
  private readonly paths: string;

  constructor(files: FileChange[], edits: FileEdit[], history: History) {
    const undiffed = edits
      .filter(({ path }) => !files.some((file) => file.path === path && file.patch))
      .slice(-CALLS_SEARCHED);
    // Where a file has no diff, the calls that wrote it stand in.
    const parts = [...files.map(linesOfFile), ...undiffed.map((edit) => linesOfEdit(edit, history))];
    const side = (name: Side): string =>
      parts.reduce((text, part) => (text.length < LONGEST_DIFF ? `${text}\n${part[name]}` : text), "");
    [this.all, this.added, this.removed] = [side("all"), side("added"), side("removed")];
    this.paths = files.map(({ path }) => path).join(" ");
  }

  /** In any form, in a name, a comment or a path. */
  hasWord(word: string, side: Side): boolean {
    return wordsOf(word).every((part) => {
      const start = startOf(part);
      return start.test(this.paths) || start.test(this[side]);
    });
  }

  testsAdded(): number | undefined {
    return this.added.match(DECLARES_TEST)?.length;
  }
}

/** A summary or a note that the agent added. What it says there of its work is no evidence. */
export function isOwnAccount({ path, change }: Pick<FileChange, "path" | "change">): boolean {
  return change === "added" && /\.(?:md|rst|txt)$/i.test(path);
}

/** An agent quotes code loosely: with other spaces, quotes or line breaks, a qualified name, or arguments left out. */
export function hasCode(lines: string, code: string): boolean {
  if (lines.includes(code)) return true;
  const isName = /^[\w.:]+(?:\(\D*\))?$/.test(code) && !/^\d/.test(code);
  if (isName) return holds(lines, (code.split("(")[0] ?? "").split(/[.:]+/).at(-1) ?? "");
  const words = code.match(/[\p{L}\d_]+/gu) ?? [];
  // A number could be anywhere, so it must stand by the word before it.
  const isThere = (word: string, at: number): boolean =>
    /^\d/.test(word) && at > 0
      ? new RegExp(`${words[at - 1]}\\W{1,12}${word}\\b`).test(lines)
      : holds(lines, word);
  return words.length > 0 && words.every(isThere);
}
