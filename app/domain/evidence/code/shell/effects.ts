// What a shell command does to files.
import {
  type Operation,
  operationsOfPatch,
  type Replacement,
  UNKNOWN_LINES,
  UNSEEN,
  UNSEEN_EDIT,
  unescaped,
} from "../files/operations";
import { isRefusedEdit } from "../calls/file-tools";
import { nameOf } from "../files/paths";
import { gitOperations } from "./git";
import type { ShellCommand } from "./script";
import { operandsOf } from "./unwrap";

/** The text of a file that the agent wrote, by the name that the command gives it. */
export type TextOf = (path: string) => string | undefined;

const set = (names: string): Set<string> => new Set(names.trim().split(/\s+/));

const SHOWS_FILES = set("cat head tail nl less more wc bat");
const LOOKS = set(`
  ls ll dir tree pwd cd pushd popd echo printf egrep fgrep rg ag ack fd which whereis type command file stat du df diff cmp
  sort uniq cut tr column paste comm jq xxd od hexdump strings basename dirname realpath readlink date whoami id uname hostname
  env printenv ps pgrep top free nproc lsof test [ true false : { set export unset source . sleep wait clear exit history man seq
  md5sum sha1sum sha256sum shasum tac rev read alias break continue C-c C-d q submit Get-Content Get-ChildItem Select-String`);
/** They do something, though not to what the project's files hold. */
const LEAVES_FILES = set(`
  chmod chown kill pkill killall rmdir pip pip3 conda apt apt-get apk brew dpkg service systemctl ping aws gcloud kubectl helm psql mysql redis-cli
  mypy pyright flake8 pylint pyflakes pycodestyle shellcheck`);
/** Uses of larger programs, by their first words. */
const LOOKING_USE =
  /^(?:gh (?:\w+ (?:view|list|diff|checks|status|watch)|search)|go (?:list|doc|version|env)|(?:npm|pnpm|yarn|bun) (?:view|info|ls|list|outdated|whoami|why)|docker (?:ps|images|logs|inspect)|cargo (?:tree|metadata)|python[\d.]* -m json\.tool)(?: |$)/;
const HARMLESS_USE =
  /^(?:gh (?!pr (?:checkout|merge)|repo clone|\w+ download)|go (?:build|vet) |cargo (?:check|build|clippy|fmt --check) |golangci-lint run |(?:npm|pnpm|yarn|bun) (?:run )?(?:lint|type-?check|build) |python[\d.]* -m (?:pip|venv|py_compile|mypy|flake8|pylint) )/;
const CHECKERS = set("eslint ruff biome oxlint prettier black isort gofmt rubocop tsc");
const SUBSTITUTION = /^(?:[\d,$]{0,20}|\/[^/]{0,200}\/)s([/|#@,:!])/;

interface Effects {
  operations: Operation[];
  /** It only looked. */
  isRead: boolean;
}

/** Undefined for a program that is not known here. What a command redirects is in `redirectedBy`. */
export function effectsOf(command: ShellCommand, textOf: TextOf, printed: string): Effects | undefined {
  const { program, words } = command;
  const read = (paths: string[] = []): Effects => ({
    operations: paths.map((path) => ({ kind: "look", path })),
    isRead: true,
  });
  // The project's own `bin/test` is not the shell's `test`.
  if (words[0] !== program && !/^\/(?:usr|bin|opt)\//.test(words[0] ?? "")) return undefined;
  if (SHOWS_FILES.has(program)) return read(operandsOf(words, /^-[nc]$/));
  if (/^(?:grep|g?awk)$/.test(program) && !words.includes("inplace"))
    return read(command.pipedFrom ? [] : operandsOf(words).slice(1).slice(-1));
  if (LOOKS.has(program) || (words.length <= 4 && /^--(?:version|help)$/.test(words.at(-1) ?? "")))
    return read();
  const inPlace =
    /^(?:g?sed|perl|ruby)$/.test(program) &&
    words.some((word) => /^-[a-zA-Z0-9]{0,5}i(?:$|[.~a-zA-Z])|^--in-place/.test(word));
  if (/^g?sed$/.test(program) && !inPlace) return read(operandsOf(words).slice(1));
  if (program === "find" && !words.some((word) => /^-(?:delete|exec|execdir)$/.test(word))) return read();
  if (program === "str_replace_editor" && words[1] === "view") return read(words.slice(2, 3));
  if (program === "git") return gitOperations(command, () => patchOperations(command, textOf, printed));
  if (program === "find") {
    const at = words.findIndex((word) => word.startsWith("-exec"));
    if (at < 0) return { operations: [UNSEEN], isRead: false };
    const inner = words.slice(at + 1).filter((word) => !word.startsWith("-exec"));
    const effects = effectsOf(
      { ...command, words: inner, program: nameOf(inner[0] ?? ""), hasUnknownArguments: true },
      textOf,
      printed,
    );
    return effects?.isRead ? read() : effects;
  }
  const use = `${program} ${words[1]?.slice(0, 20)} ${words[2]?.slice(0, 20)} `;
  if (LOOKING_USE.test(use)) return read();
  if (HARMLESS_USE.test(use) && !words.includes("--fix")) return { operations: [], isRead: false };
  if (LEAVES_FILES.has(program))
    return { operations: [], isRead: /^(?:list|show|freeze|info)$/.test(words[1] ?? "") };
  if (CHECKERS.has(program)) {
    const only =
      words.some((word) => /^--(?:check|noEmit|diff)/.test(word)) ||
      /lint|rubocop/.test(program) ||
      /^(?:check|-l)$/.test(words[1] ?? "");
    return {
      operations: only && !words.some((word) => /^--(?:fix|write)|^-[aAw]$/.test(word)) ? [] : [UNSEEN],
      isRead: false,
    };
  }
  const operations = changesBy(command, inPlace, textOf, printed);
  if (!operations) return undefined;
  if (!command.hasUnknownArguments) return { operations, isRead: false };
  return { operations: [inPlace ? UNSEEN_EDIT : UNSEEN], isRead: false };
}

function changesBy(
  command: ShellCommand,
  inPlace: boolean,
  textOf: TextOf,
  printed: string,
): Operation[] | undefined {
  const { program, words } = command;
  const paths = operandsOf(words);
  switch (program) {
    case "sed":
    case "gsed":
    case "perl":
    case "ruby":
      return inPlace ? inPlaceEdits(words) : undefined;
    case "awk":
    case "gawk":
    case "ed":
    case "ex":
    case "vi":
    case "vim":
    case "nano":
    case "dos2unix":
    case "truncate":
      return paths.slice(-1).map((path) => ({ kind: "edit", path }));
    case "rm":
    case "unlink":
      return paths.map((path) => ({ kind: "delete", path }));
    case "shred":
      return operandsOf(words, /^-[ns]$/).map((path) => ({
        kind: words.some((word) => /^-\w*u|^--remove/.test(word)) ? "delete" : "edit",
        path,
      }));
    case "npm":
    case "pnpm":
    case "yarn":
    case "bun":
      return /^(?:i|install|add|remove|uninstall)$/.test(paths[0] ?? "") &&
        paths.length > 1 &&
        !words.includes("-g") &&
        !words.includes("--no-save")
        ? [{ kind: "edit", path: "package.json" }, UNSEEN]
        : undefined;
    case "mv":
    case "cp":
      return transfers(program === "mv" ? "move" : "copy", words);
    case "touch":
      return operandsOf(words, /^-[dtr]$/).map((path) => ({ kind: "touch", path }));
    case "mkdir":
      return operandsOf(words, /^-m$/).map((path) => ({ kind: "make-folder", path }));
    case "tee": {
      const kind = words.includes("-a") || words.includes("--append") ? "append" : "write";
      return paths
        .filter((path) => !path.startsWith("/dev/"))
        .map((path) => ({ kind, path, text: inputOf(command, textOf) }));
    }
    case "patch":
    case "apply_patch":
    case "applypatch":
      return patchOperations(command, textOf, printed);
    case "str_replace_editor":
      return isRefusedEdit(printed) ? [] : editorOperations(words);
    case "curl":
    case "wget": {
      const path = words[words.indexOf(program === "curl" ? "-o" : "-O") + 1];
      if (path !== words[0] && path !== undefined) return path === "-" ? [] : [{ kind: "write", path }];
      return program === "wget" || words.includes("-O") ? [UNSEEN] : [];
    }
    default:
      return undefined;
  }
}

/** The files that any program is told to make, as in `gcc -o tool` or `openssl -out key.pem`. */
export function outputsOf({ program, words }: ShellCommand): Operation[] {
  const makesFiles = /^(?:g?cc|[gc]\+\+|clang\S*|gfortran|rustc|gpg|pandoc)$/.test(program);
  return words.flatMap((path, at): Operation[] => {
    const option = words[at - 1] ?? "";
    const isOutput =
      /^(?:-o|-out|-keyout|--out(?:put|file)?)$/.test(option) ||
      (program === "tar" && /^-?[a-z]*c[a-z]*f$/.test(option));
    return isOutput && (makesFiles || /^[^=]+\.[a-z]\w*$/.test(path)) ? [{ kind: "write", path }] : [];
  });
}

export function redirectedBy(command: ShellCommand, textOf: TextOf): Operation[] {
  return command.targets.map(({ path, appends, isErrors }) => ({
    kind: appends ? "append" : "write",
    path,
    text: isErrors ? undefined : printedBy(command, textOf),
  }));
}

export function inputOf({ input, inputFile, pipedFrom }: ShellCommand, textOf: TextOf): string | undefined {
  return input ?? (inputFile === undefined ? pipedFrom && printedBy(pipedFrom, textOf) : textOf(inputFile));
}

export function printedBy(command: ShellCommand, textOf: TextOf): string | undefined {
  const { program, words } = command;
  const [, first = "", second] = words;
  if (program === "cat" && second === undefined)
    return first === "" ? inputOf(command, textOf) : textOf(first);
  if (program === ":") return "";
  if (program === "printf") return second === undefined ? unescaped(first) : undefined;
  if (program !== "echo") return undefined;
  const flags = /^-[neE]{1,3}$/.test(first) ? first : "";
  const text = words.slice(flags === "" ? 1 : 2).join(" ");
  return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

function inPlaceEdits(words: string[]): Operation[] {
  const isScriptFlag = /^(?:-[a-zA-Z0-9]{0,6}e|-f|--expression)$/;
  const scripts = words.filter((_, at) => isScriptFlag.test(words[at - 1] ?? ""));
  // BSD's `sed -i ''` takes a suffix.
  const paths = operandsOf(words, isScriptFlag).filter((word) => word !== "" && word !== ".bak");
  if (scripts.length === 0) scripts.push(paths.shift() ?? "");
  const replacements = scripts.map(gistOf);
  return paths.map((path) => ({ kind: "edit", path, replacements, isBlind: true }));
}

function gistOf(script: string): Replacement {
  const literal = (text = ""): string => unescaped(text).replace(/\\(?=\W)/g, "");
  const [start, separator] = SUBSTITUTION.exec(script) ?? [];
  if (start !== undefined && separator !== undefined) {
    const [before, after] = script
      .slice(start.length)
      .replaceAll(`\\${separator}`, "\0")
      .split(separator)
      .map((side) => literal(side.replaceAll("\0", separator)));
    return {
      before: before ?? "",
      after: after?.replaceAll("&", before?.slice(0, 200) ?? "") ?? "",
      everywhere: start.startsWith("s"),
      isRough: true,
    };
  }
  const [, pattern, verb, rest] =
    /^(?:\/([^/]{0,200})\/|[\d$]{1,9})(?:,\S{1,200}?)? ?([aid])(?:\\\n?| |$|(?=[@#]))([^]*)/.exec(script) ??
    [];
  if (verb === "d" && pattern) return { before: literal(pattern), after: "", isRough: true };
  const anchor = literal(pattern);
  const after = verb === "a" ? `${anchor}\n${literal(rest)}` : `${literal(rest)}\n${anchor}`;
  return verb === undefined || verb === "d"
    ? { before: "", after: UNKNOWN_LINES, isRough: true }
    : { before: anchor, after, isRough: true };
}

function transfers(kind: "move" | "copy", words: string[]): Operation[] {
  const paths = operandsOf(words);
  const target = (words.includes("-t") ? paths.shift() : paths.pop()) ?? "";
  const hasExtension = (name: string): boolean => /[^/]\.\w+$/.test(name.slice(-20));
  return paths.flatMap((path): Operation[] => {
    const intoFolder =
      paths.length > 1 || /(?:^|\/)\.{0,2}$/.test(target) || (hasExtension(path) && !hasExtension(target));
    const to = intoFolder ? `${target}/${nameOf(path.replace(/\/$/, ""))}` : target;
    // What a folder holds is unknown.
    const isFolder =
      path.endsWith("/") ||
      (kind === "copy" && !hasExtension(path) && words.some((word) => /^-\w*[rRa]/.test(word)));
    return isFolder ? [{ kind: "make-folder", path: to }, UNSEEN] : [{ kind, path, to }];
  });
}

function patchOperations(command: ShellCommand, textOf: TextOf, printed: string): Operation[] {
  const { program, words } = command;
  if (words.some((word) => /^--(?:dry-run|check|stat|cached)$/.test(word))) return [];
  if (
    program.startsWith("apply") &&
    /^(?:apply_patch verification failed|Invalid (?:patch|Context)|Failed to )/im.test(printed.slice(0, 400))
  )
    return [];
  const operands = operandsOf(words, /^-[pd]$/).slice(program === "git" ? 1 : 0);
  const text =
    inputOf(command, textOf) ?? (program.startsWith("apply") ? words[1] : textOf(operands.at(-1) ?? ""));
  const operations = operationsOfPatch(text ?? "", words.includes("-R") || words.includes("--reverse"));
  const [only] = operations;
  const named = program === "patch" && !words.includes("-i") ? operands[0] : undefined;
  if (named !== undefined && only?.kind === "edit") return [{ ...only, path: named }];
  if (operations.length > 0) return operations;
  const reported = [...printed.slice(0, 5000).matchAll(/^patching file '?([^'\r\n]+)/gm)];
  return reported.length > 0 ? reported.map(([, path = ""]) => ({ kind: "edit", path })) : [UNSEEN_EDIT];
}

/** SWE-agent also offers its editor as a command. */
function editorOperations([, deed, path = "", ...options]: string[]): Operation[] {
  const option = (name: string): string =>
    (options.includes(name) && options[options.indexOf(name) + 1]) || "";
  if (deed === "undo_edit") return [{ kind: "undo", path }];
  if (deed === "create") return [{ kind: "write", path, text: option("--file_text") }];
  return [
    { kind: "edit", path, replacements: [{ before: option("--old_str"), after: option("--new_str") }] },
  ];
}
