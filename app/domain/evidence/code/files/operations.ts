// What one call or command does to files, and the patch formats that spell this out.
import { readPatch, sidesOf } from "./patch";

/** A piece of a file, before and after. */
export interface Replacement {
  before: string;
  after: string;
  /** Every occurrence was replaced. */
  everywhere?: boolean;
  /** It gives the gist only, as a `sed` pattern does. */
  isRough?: boolean;
}

export type Operation =
  /** `existed` is given where the tool says so. */
  | { kind: "write"; path: string; text?: string; existed?: boolean }
  | { kind: "append"; path: string; text?: string }
  /** Without replacements, its lines are unknown. A blind one succeeds even if it finds nothing to change. */
  | { kind: "edit"; path: string; replacements?: Replacement[]; isBlind?: boolean }
  | { kind: "delete"; path: string }
  | { kind: "move" | "copy"; path: string; to: string }
  /** Back to the last commit. */
  | { kind: "restore"; path: string }
  /** `printed` is the output of a call that asked for this whole file and nothing else. */
  | { kind: "look"; path: string; printed?: string }
  | { kind: "undo" | "touch" | "make-folder"; path: string }
  | { kind: "stash"; untracked: boolean }
  | { kind: "unstash" | "drop-stash" | "commit" | "clean" }
  /** Files may have changed unseen. With `isEdit`, that was the purpose. */
  | { kind: "unseen"; isEdit?: boolean };

export const UNKNOWN_LINES = "…";
export const UNSEEN: Operation = { kind: "unseen" };
export const UNSEEN_EDIT: Operation = { kind: "unseen", isEdit: true };

/** A longer file is followed without its text. */
export const LONGEST_TEXT = 200_000;

/** Undefined where the text is unknown, or the replacement cannot be placed in it. */
export function replacedIn(
  text: string | undefined,
  { before, after, everywhere, isRough }: Replacement,
): string | undefined {
  if (text === undefined || text.length > LONGEST_TEXT || before === "" || isRough || !text.includes(before))
    return undefined;
  if (!everywhere) return text.replace(before, () => after);
  const pieces = text.split(before);
  return pieces.length * after.length > LONGEST_TEXT ? undefined : pieces.join(after);
}

const BEGIN_PATCH = "*** Begin Patch";
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "" };

export function unescaped(text: string): string {
  return text.replace(/\\([ntr\\"'`$])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

export function holdsPatch(text: string): boolean {
  return text.includes(BEGIN_PATCH) || /^--- .*\r?\n\+\+\+ /m.test(text);
}

/** A unified diff or Codex's `apply_patch` format, which may be a string inside a script. */
export function operationsOfPatch(text: string, reversed = false): Operation[] {
  if (text.includes(BEGIN_PATCH)) {
    return text
      .split(BEGIN_PATCH)
      .slice(1)
      .map((rest) => rest.split("*** End Patch", 1)[0] ?? "")
      .flatMap((body) => operationsOfEnvelope(body.startsWith("\\") ? unescaped(body) : body));
  }
  return readPatch(text).files.flatMap(({ path, change, from, diff }): Operation[] => {
    const replacements = diff.hunks
      .map(({ lines }) => sidesOf(lines))
      .map((sides) => (reversed ? { before: sides.after, after: sides.before } : sides));
    if (change === (reversed ? "added" : "deleted")) return [{ kind: "delete", path }];
    if (change === "added" || change === "deleted")
      return [{ kind: "write", path, text: replacements[0]?.after ?? "", existed: false }];
    const edit: Operation = { kind: "edit", path, replacements };
    if (from === undefined) return [edit];
    return reversed
      ? [edit, { kind: "move", path, to: from }]
      : [{ kind: "move", path: from, to: path }, edit];
  });
}

function operationsOfEnvelope(body: string): Operation[] {
  return body
    .replaceAll("\r\n", "\n")
    .split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m)
    .slice(1)
    .flatMap((section): Operation[] => {
      const [head = "", ...lines] = section.replace(/\n$/, "").split("\n");
      const path = head.slice(head.indexOf(":") + 1).trim();
      if (head.startsWith("Delete")) return [{ kind: "delete", path }];
      if (head.startsWith("Add")) return [{ kind: "write", path, text: `${sidesOf(lines).after}\n` }];
      const replacements = lines
        .join("\n")
        .split(/^@@.*\n?/m)
        .map((hunk) => sidesOf(hunk.replace(/\n$/, "").split("\n")));
      const to = /^\*\*\* Move to: (.+)/.exec(lines[0] ?? "")?.[1]?.trim();
      const edit: Operation = { kind: "edit", path, replacements };
      return to === undefined ? [edit] : [edit, { kind: "move", path, to }];
    });
}
