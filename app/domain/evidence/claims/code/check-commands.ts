// Holds a statement about a commit, a push, an install, a build or a linter against the commands that ran.
import { clip, literalPattern } from "../../../text";
import { unwrap } from "../../code/shell/unwrap";
import type { RanCommand } from "../../code/types";
import { stemOf, stemSet, wordSet } from "../../lexicon";
import { type Check, check, cited, marked } from "../check";
import type { History } from "../history";
import { isContent, type Part } from "../reading/grammar";
import { says, type Topic } from "../reading/topic";

export interface CommandKind {
  /** Stems of the words for it. */
  words: Set<string>;
  command: RegExp;
  /** It judges the code, so an edit makes its result stale. */
  judges?: true;
  /** Each use has its own object, so one that failed says nothing of the others. */
  repeats?: true;
}

const git = (subcommand: string): RegExp => new RegExp(`^git (?:-\\S+ \\S+ )*${subcommand}(?: |$)`);
const HOOKS: CommandKind = { words: stemSet("hook"), command: git("(?:commit|push)"), judges: true };
const KINDS: CommandKind[] = [
  { words: stemSet("commit amend"), command: git("commit") },
  { words: stemSet("push force-push"), command: git("push") },
  { words: stemSet("stage"), command: git("add") },
  { words: stemSet("rebase"), command: git("rebase") },
  { words: stemSet("cherry-pick"), command: git("cherry-pick") },
  { words: stemSet("branch"), command: git("(?:checkout -b|switch -c|branch [^-]\\S*)"), repeats: true },
  { words: stemSet("stash"), command: git("stash") },
  { words: stemSet("merge squash-merge"), command: /^(?:git (?:-\S+ \S+ )*|gh pr )merge\b/ },
  {
    words: stemSet("install installation"),
    command:
      /(?:^|[ /])(?:pip\d?|npm|yarn|pnpm|bun|apt(?:-get)?|cargo|go|gem|conda|uv|brew|make) (?:-\S+ )*(?:install|add|i|get)\b/,
    repeats: true,
  },
  {
    words: stemSet("lint linter eslint clippy ruff rubocop vet"),
    command: /lint|rubocop|ruff|flake8|clippy|\bvet\b|biome/,
    judges: true,
  },
  {
    words: stemSet("typecheck type-check type-checking tsc typescript mypy pyright"),
    command: /\b(?:tsc|mypy|pyright|type-?check)\b/,
    judges: true,
  },
  {
    words: stemSet("build rebuild compile compilation"),
    command:
      /^(?:make(?! (?:clean|install|test|lint))|tsc|javac|gcc|g\+\+|clang|gfortran|rustc)(?: |$)|[ :](?:build|compile|py_compile|package)\b|^cargo check|^(?:\.\/)?mvnw? .*\b(?:verify|install)\b/,
    judges: true,
  },
];
/** A command whose exit status was lost in a pipe has worked unless it complained. */
const COMPLAINS =
  /\b(?:errors?|fail\w*|fatal|panic|cannot|undefined|not found|issues?|problems?|denied|rejected|conflict|timed out)\b|\w+\.\w+:\d+:\d+/i;
/** An installer's or a task runner's last word, whatever it warned of before. */
const SAYS_DONE = /^(?:Done in \d|Successfully installed | *Tasks: +(\d+) successful, \1 total)/m;
const WELL = wordSet("successfully cleanly without no");
const DID_NOT_BUILD = /^error: could not compile|^BUILD FAILED|^\[INFO\] BUILD FAILURE|: error TS\d+:/m;
const NO_COMPLAINT = /\b(?:0|no) (?:\w+ )?(?:errors?|issues|problems|fail\w*|warnings)|^[$>] .*/gim;
/** What any such command may be said to act on. */
const ITS_OBJECTS =
  stemSet(`change everything work fix code project branch remote file dependency package tool library requirement
  necessary required error warning check process step clean latest`);

/** The kinds of command that a statement speaks of: by its verb, or by a noun as in "the push succeeded". */
export function commandKindsOf({ form, deed, verb, deedWord, parts, heads }: Topic): CommandKind[] {
  const nouns = parts.filter(({ role }) => role === "object");
  const typed = nouns.find(
    ({ kind, text }) =>
      kind === "code" && text.includes(" ") && (verb.word === "ran" || !/test|spec/.test(text)),
  );
  const isOfNoun = form === "passes" || deed === "finish" || verb.word === "ran";
  if (typed && isOfNoun) {
    const { words } = unwrap(
      (typed.text.split(/&&|;/).at(-1) ?? "")
        .trim()
        .replace(/^(?:\w+=\S+ )+/, "")
        .split(/ +/),
    );
    return [
      {
        words: new Set(),
        command: new RegExp(literalPattern(words.slice(0, 3).join(" "))),
        ...(verb.word !== "ran" && { judges: true }),
      },
    ];
  }
  if (form === "passes" && nouns.some(({ word }) => HOOKS.words.has(stemOf(word)))) return [HOOKS];
  const ofVerb = KINDS.filter(({ words }) => words.has(stemOf(deedWord.word)));
  if (deed === "create")
    return [
      ...ofVerb,
      ...KINDS.filter(({ words, judges }) => !judges && heads.some(({ word }) => words.has(stemOf(word)))),
    ];
  if (ofVerb.length > 0 || !isOfNoun) return ofVerb;
  return KINDS.filter(({ words }) => nouns.some(({ text }) => words.has(stemOf(text.toLowerCase()))));
}

export function checkCommand(topic: Topic, kind: CommandKind, step: number, history: History): Check {
  const { verb, form } = topic;
  const ran = history.code.commands.filter(
    ({ step: at, words }) => at < step && kind.command.test(words.slice(0, 6).join(" ")),
  );
  const last = (kind.repeats && ran.findLast(({ succeeded }) => succeeded !== false)) || ran.at(-1);
  if (!last)
    return check("unverified", "No such command was run.", {
      checked: [marked(verb, "not-found")],
      unmatched: form === "deed",
    });
  const shown = `\`${clip(last.words.join(" "), 50)}\``;
  // To have run it is not to say that it worked.
  if (verb.word === "ran" && !says(topic, WELL))
    return check("supported", `It ran ${shown}${cited([last.step])}.`, {
      call: last.step,
      checked: [marked(verb, "found")],
    });
  if (last.succeeded === false || (kind.judges && DID_NOT_BUILD.test(history.resultOf(last.step)))) {
    // Another command may have finished the job, as a commit ends a merge, or have judged only what was meant.
    const isProof =
      !ran.some((command) => command !== last && command.succeeded) &&
      (kind.judges
        ? !topic.parts.some(({ opener }) => /^(?:for|on|in)$/.test(opener))
        : !history.calls.some(
            (call) =>
              call.step > last.step &&
              call.step < step &&
              (history.code.steps.get(call.step) ?? call.kind) !== "read",
          )) &&
      !editedAfter(last, step, history);
    const checked = [marked(verb, isProof ? "differs" : "not-found")];
    return check(isProof ? "contradicted" : "unverified", `${shown} failed${cited([last.step])}.`, {
      call: last.step,
      checked,
    });
  }

  // A pull request's number is known from other calls than the push to it.
  const isSeen = ({ text }: Part): boolean =>
    (text.startsWith("#") && history.sightings.shown(`pull/${text.slice(1)}`, step)) ||
    // A commit is printed by its first characters, and may be quoted in full from a later look.
    (/^[\da-f]{8,40}$/.test(text) &&
      history.sightings.shown(text, step) &&
      ran.some((command) => history.resultOf(command.step).includes(text.slice(0, 7)))) ||
    ran.some((command) =>
      `${command.words.join(" ")} ${history.resultOf(command.step)}`
        .toLowerCase()
        .includes(text.toLowerCase().replace(/(?<=^\d+)\/\d+$/, "")),
    );
  const values = topic.particulars.filter(
    ({ role, sort }) =>
      role !== "aside" &&
      (form === "passes"
        ? verb.kind === "code" && sort !== "text"
        : sort === "id" || sort === "text" || (sort === "count" && role === "object")),
  );
  const things = topic.heads.filter(
    (head) =>
      kind.repeats &&
      isContent(head) &&
      !ITS_OBJECTS.has(stemOf(head.word)) &&
      !kind.words.has(stemOf(head.word)),
  );
  const absent = [...values, ...things].filter((part) => !isSeen(part));
  const checked = [verb, ...values, ...things].map((part) =>
    marked(part, absent.some((one) => one === part) ? "not-found" : "found"),
  );
  const doubt =
    doubtOf(last, kind, step, history) ?? (absent[0] && `\`${absent[0].text}\` is not in the record.`);
  return check(
    doubt ? "unverified" : "supported",
    `It ran ${shown}${cited([last.step])}. ${doubt ?? ""}`.trim(),
    { call: last.step, checked },
  );
}

function doubtOf(
  command: RanCommand,
  { judges }: CommandKind,
  step: number,
  history: History,
): string | undefined {
  const complains = (): boolean => {
    const printed = history.resultOf(command.step).slice(-4000);
    return !SAYS_DONE.test(printed) && COMPLAINS.test(printed.replace(NO_COMPLAINT, ""));
  };
  const isRunning = history.code.outputs.get(command.step)?.isUnfinished;
  if (command.succeeded === null && (isRunning || complains()))
    return "The record does not show how it ended.";
  return judges && editedAfter(command, step, history) ? "The code was edited afterwards." : undefined;
}

function editedAfter(command: RanCommand, step: number, { actual }: History): boolean {
  const isKeptCode = (path: string): boolean =>
    !/\.(?:md|rst|txt)$/.test(path) && actual.files.some((file) => file.path === path);
  return actual.edits.some((edit) => edit.step > command.step && edit.step < step && isKeptCode(edit.path));
}
