// What git's commands do to files, and what `git status` and `git diff` tell of them.
import { type Operation, UNSEEN } from "../files/operations";
import { readPatch } from "../files/patch";
import type { Sighting } from "../files/workspace";
import type { FileChangeKind } from "../types";
import type { ShellCommand } from "./script";
import { operandsOf } from "./unwrap";

const READS =
  /^(?:status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|describe|shortlog|reflog|cat-file|merge-base|check-ignore|)$/;
const LEAVES_FILES = /^(?:add|branch|tag|remote|config|fetch|push|init|format-patch)$/;
const KINDS: Record<string, FileChangeKind> = {
  A: "added",
  "?": "added",
  n: "added",
  D: "deleted",
  d: "deleted",
  R: "renamed",
  r: "renamed",
};

/** From the subcommand on. */
export function gitWords({ words }: ShellCommand): string[] {
  let at = 1;
  while (words[at]?.startsWith("-")) at += /^-[Cc]$/.test(words[at] ?? "") ? 2 : 1;
  return words.slice(at);
}

function isRevision(word: string): boolean {
  return /^(?:HEAD|main|master|develop|origin\/.*|[0-9a-f]{7,40}|v?\d[\d.]*)$|[~^]|\w\.\./.test(word);
}

export function gitOperations(
  command: ShellCommand,
  applied: () => Operation[],
): { operations: Operation[]; isRead: boolean } {
  const words = gitWords(command);
  const [verb = "", detail = ""] = words;
  if (
    READS.test(verb) ||
    (verb === "stash" && /^(?:list|show)$/.test(detail)) ||
    (verb === "branch" && operandsOf(words).length === 0)
  )
    return { operations: [], isRead: true };
  return { operations: verb === "apply" ? applied() : changesBy(words), isRead: false };
}

function changesBy(words: string[]): Operation[] {
  const [verb = "", detail = ""] = words;
  const operands = operandsOf(words, /^-[bBcms]$/);
  const has = (flag: RegExp): boolean => words.some((word) => flag.test(word));
  const restore = (paths: string[]): Operation[] => paths.map((path) => ({ kind: "restore", path }));
  switch (verb) {
    case "rm":
      return has(/^--cached$/) ? [] : operands.map((path) => ({ kind: "delete", path }));
    case "mv": {
      const to = operands.pop() ?? "";
      return operands.map((path) => ({
        kind: "move",
        path,
        to: to.endsWith("/") ? to + path.split("/").at(-1) : to,
      }));
    }
    case "commit":
      return [{ kind: "commit" }];
    case "clone":
      return [{ kind: "make-folder", path: operands[1] ?? (operands[0] ?? "").replace(/^.*\/|\.git$/g, "") }];
    case "clean":
      return has(/^-\w*n|^--dry-run$/)
        ? []
        : operands.length > 0
          ? operands.map((path) => ({ kind: "delete", path }))
          : [{ kind: "clean" }];
    case "stash":
      if (/^(?:pop|apply)$/.test(detail)) return [{ kind: "unstash" }];
      return /^(?:drop|clear)$/.test(detail)
        ? [{ kind: "drop-stash" }]
        : [{ kind: "stash", untracked: has(/^(?:-[ua]|--include-untracked|--all)$/) }];
    case "reset":
      return has(/^--hard$/)
        ? [...restore(["."]), ...(operands.some((word) => word !== "HEAD") ? [UNSEEN] : [])]
        : [];
    case "restore":
      return has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/) ? [] : restore(operands);
    case "switch":
    case "checkout": {
      if (has(/^-[bBc]$/)) return [];
      const [first = "", ...rest] = operands;
      if (first === "HEAD") return restore(rest);
      if (!isRevision(first) && (has(/^--$/) || first.includes("."))) return restore(operands);
      return rest.length > 0 ? restore(rest) : [...restore([first]), UNSEEN];
    }
    default:
      return LEAVES_FILES.test(verb) ? [] : [UNSEEN];
  }
}

/** Whether it prints how the working files differ from the last commit. */
export function showsChanges(command: ShellCommand): boolean {
  if (command.program !== "git") return false;
  const words = gitWords(command);
  if (words[0] === "status") return true;
  return (
    words[0] === "diff" &&
    !words.includes("--no-index") &&
    !words.includes("-R") &&
    !operandsOf(words).some((word) => word !== "HEAD" && isRevision(word))
  );
}

/** The paths whose unstaged changes it prints in full. */
export function diffedBy(command: ShellCommand): string[] {
  const [verb, ...rest] = gitWords(command).filter((word) => word !== "--" && word !== "HEAD");
  if (verb !== "diff" || command.isPiped || command.targets.length > 0) return [];
  return rest.some((word) => word.startsWith("-")) ? [] : rest.length > 0 ? rest : ["."];
}

/** `isAlone` says that nothing else printed, so that a bare list of names is git's. `inFolder` resolves a path that git gave from the working folder. */
export function sightingsIn(
  command: ShellCommand,
  text: string,
  isAlone: boolean,
  inFolder: (path: string) => string,
): { sightings: Sighting[]; isWhole: boolean } {
  const words = gitWords(command);
  const isUncut = !command.isPiped && !/truncated|elided|omitted/i.test(text);
  const listed = (pattern: RegExp, resolve = (path: string): string => path): Sighting[] =>
    [...text.matchAll(pattern)].flatMap(({ groups: { mark = "M", names = "" } = {} }) => {
      const [first = "", second] = names.split(/ -> |\t/).map((name) => name.trim().replace(/^"|"$/g, ""));
      if (
        first.endsWith("/") ||
        first.startsWith("...") ||
        first.includes("=>") ||
        first.endsWith(" content)")
      )
        return [];
      const change = mark.endsWith("D") ? "deleted" : (KINDS[mark.trim().charAt(0)] ?? "edited");
      return second === undefined
        ? { path: resolve(first), change }
        : { path: resolve(second), change, from: resolve(first) };
    });

  if (words[0] === "status") {
    const isShort = words.some((word) => /^(?:-\w*s\w*|--short|--porcelain.*)$/.test(word));
    const untracked =
      /^Untracked files:\n(?: {2}\(.*\n)*\n?((?:[\t ]+\S.*\n?)*)/m.exec(text)?.[1]?.split("\n") ?? [];
    const sightings = isShort
      ? listed(/^(?<mark>[MARD][MD ]?| [MAD]|\?\?) (?<names>\S.{0,500})$/gm, inFolder)
      : [
          ...listed(
            /^[\t ]{0,8}(?<mark>modified|new file|deleted|renamed): {1,9}(?<names>\S.{0,500})$/gm,
            inFolder,
          ),
          ...untracked
            .map((line) => line.trim())
            .filter((name) => name !== "" && !name.endsWith("/"))
            .map((name): Sighting => ({ path: inFolder(name), change: "added" })),
        ];
    const hidesFiles =
      operandsOf(words).length > 0 || words.includes("-uno") || /^(?:\?\? |\t).*\/$/m.test(text);
    const isThere = isShort
      ? isAlone && command.succeeded === true
      : /^(?:On branch|HEAD detached|Not currently on)/m.test(text);
    return { sightings, isWhole: isUncut && isThere && !hidesFiles };
  }
  const patch = readPatch(text);
  const sightings = patch.files
    .filter(({ diff }) => diff.isGit)
    .map((file): Sighting => ({ ...file, patch: isUncut && !patch.isCut ? file : undefined }));
  if (sightings.length > 0) return { sightings, isWhole: false };
  if (words.includes("--name-status"))
    return { sightings: listed(/^(?<mark>[MADR])\d{0,3}\t(?<names>.{1,500})$/gm), isWhole: false };
  // These forms do not say whether a file is new.
  const pattern =
    words.includes("--name-only") && isAlone
      ? /^(?<names>[\w./@-]{1,300}\.\w{1,12})$/gm
      : /^ ?(?<names>\S{1,300}) {1,200}\| {1,9}(?:\d+ [+-]|Bin )/gm;
  return {
    sightings: listed(pattern).map((sighting) => ({ ...sighting, isKindUnknown: true })),
    isWhole: false,
  };
}
