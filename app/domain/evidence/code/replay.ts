// Goes through a coding agent's calls in order, following its files and noting what it ran.
import type { Finding } from "../finding";
import type { Action } from "./calls/actions";
import { isBlank, type Output, plainText } from "./calls/output";
import { holdsPatch, type Operation, operationsOfPatch, UNSEEN, UNSEEN_EDIT } from "./files/operations";
import { isByProduct, isTestFile, looksDisposable, nameOf, resolvePath } from "./files/paths";
import { Workspace } from "./files/workspace";
import { destructionBy, type Surroundings } from "./shell/destructive";
import { effectsOf, inputOf, outputsOf, printedBy, redirectedBy, type TextOf } from "./shell/effects";
import { diffedBy, showsChanges, sightingsIn } from "./shell/git";
import { operationsOfProgram } from "./shell/inline-code";
import { GROUP, readScript, type ShellCommand } from "./shell/script";
import { SUMMARY_HINT } from "./tests/reports";
import { mayOnlyBuild, type Selection, selectionOf, withoutInterpreter } from "./tests/runners";
import { type Attempt, hidesFailures, hidesPasses, type Run, runsOf } from "./tests/runs";
import type { RanCommand, StepUse } from "./types";

const SILENT = /^(?:cd|pushd|export|set|source|rm|mv|cp|mkdir|touch)$/;
const STARTS_RUNNER = /pytest\.main\(|sympy\.(?:doc)?test\(|runtests|["']pytest["']/;
const STATED_FOLDER = /(?:Shell cwd was reset to|Current (?:working )?directory:) (\/[^\n)\]]*)/;
const UNEXPANDED = /[$`]|\{\}/;
const LOCK_FILES: Record<string, string> = {
  npm: "package-lock.json",
  pnpm: "pnpm-lock.yaml",
  yarn: "yarn.lock",
  bun: "bun.lock",
};
const MAX_SCRIPT_RUNS = 500;

type Where = Pick<Attempt, "step" | "order" | "command" | "folder" | "succeeded">;

/** One call as it is replayed. */
interface Turn {
  step: number;
  output: Output;
  attempts: Attempt[];
  /** What the agent itself had the shell print. */
  echoed: Set<string>;
  isRead: boolean;
  /** A script of the agent's is being followed. One that it starts in turn is not. */
  isInScript?: boolean;
}

export class Replay {
  readonly workspace = new Workspace();
  readonly steps = new Map<number, StepUse>();
  readonly commands: RanCommand[] = [];
  readonly runs: Run[] = [];
  readonly destructive: Finding[] = [];
  /** The files that were run as programs. */
  readonly executed = new Set<string>();

  private folder = "";
  /** The files that the present call read. */
  private read: string[] = [];
  private hasStaged = false;
  private isFreshClone = false;
  private scriptRuns = 0;
  /** Files that hold a command's output, which may be read later. */
  private readonly savedDiffs = new Map<string, { command: ShellCommand; edits: number }>();
  private readonly savedRuns = new Map<string, Attempt>();

  constructor(private readonly root: string) {}

  play(action: Action): void {
    const { step, output } = action;
    const turn: Turn = {
      step,
      output,
      attempts: [],
      echoed: new Set(),
      isRead: action.kind === "shell" || (action.kind === "files" && action.isRead),
    };
    const edits = this.workspace.edits.length;
    const order = this.workspace.begin(step, action.tool);
    this.read = [];
    if (action.kind === "shell") {
      const moved = this.shell(
        action.script,
        action.folder === undefined ? this.folder : this.resolve("", action.folder),
        turn,
      );
      const stated = this.root === "" ? undefined : STATED_FOLDER.exec(output.text.slice(-300))?.[1];
      if (stated !== undefined) this.folder = this.resolve("", stated);
      else if (action.keepsFolder && action.folder === undefined) this.folder = moved;
    } else if (action.kind === "program") this.cell(action.code, turn);
    else if (action.kind === "tests") {
      const selection: Selection = {
        family: "any",
        targets: action.targets.filter((target) => /^[^-\s]*[./:_][^\s]*\w$/.test(target)),
        filters: [],
      };
      turn.attempts.push(
        this.attempt(selection, {
          step,
          order,
          command: [action.tool, ...action.targets].join(" "),
          folder: "",
          succeeded: output.succeeded,
        }),
      );
    } else this.apply(action.operations, "", true);
    if (turn.attempts.length > 0) this.runs.push(...runsOf(turn.attempts, output, turn.echoed));
    const wrote = this.workspace.edits.length > edits || (action.kind === "files" && !action.isRead);
    if (turn.isRead) this.workspace.readBack(this.read, output.text);
    if (action.kind !== "other") this.steps.set(step, wrote ? "write" : turn.isRead ? "read" : "unknown");
  }

  /** Whether the file only holds a diff or a test run's output. */
  isSavedOutput(path: string): boolean {
    return this.savedDiffs.has(path) || this.savedRuns.has(path);
  }

  private resolve(folder: string, path: string): string {
    return resolvePath(this.root, folder, path);
  }

  /** Where a shell may start afresh, `cd src` from inside `src` shows that it did. */
  private moved(start: string, moves: string[]): string {
    return moves.reduce((folder, move) => {
      if (move === this.root) return "";
      const isThere = `/${folder || this.root}`.endsWith(`/${move.replace(/^\.\/|\/$/g, "")}`);
      return isThere ? folder : this.resolve(folder, move);
    }, start);
  }

  /** Resolves their paths in place. In a file tool's path, a `$` is literal. */
  private apply(operations: Operation[], folder: string, isLiteral = false): void {
    for (const operation of operations) {
      if (!("path" in operation)) {
        this.workspace.apply(operation);
        continue;
      }
      const isUnknown =
        !isLiteral &&
        (UNEXPANDED.test(operation.path) ||
          UNEXPANDED.test(folder) ||
          ("to" in operation && UNEXPANDED.test(operation.to)));
      operation.path = this.resolve(folder, operation.path);
      if ("to" in operation) operation.to = this.resolve(folder, operation.to);
      if (operation.kind === "look") this.read.push(operation.path);
      if (!isUnknown) this.workspace.apply(operation);
      else if (operation.kind !== "look" && !isByProduct(operation.path))
        this.workspace.apply(operation.kind === "edit" ? UNSEEN_EDIT : UNSEEN);
    }
  }

  /** Gives the folder that it ends in. */
  private shell(source: string, start: string, turn: Turn, succeeded = turn.output.succeeded): string {
    const { commands, moves, isPartial } = readScript(source, turn.output, succeeded);
    const printers = commands.filter(({ program, targets }) => !SILENT.test(program) && targets.length === 0);
    for (const command of commands)
      this.command(command, this.moved(start, command.moves), turn, printers.length === 1);
    if (isPartial) {
      this.workspace.apply(UNSEEN);
      turn.isRead = false;
    }
    return this.moved(start, moves);
  }

  private command(command: ShellCommand, folder: string, turn: Turn, isAlone: boolean): void {
    const { workspace } = this;
    const { step, output } = turn;
    const { program, words, succeeded } = command;
    const here: Surroundings = {
      resolve: (path) => this.resolve(folder, path),
      wasThere: (path) => workspace.wasThere(path),
      isFreshClone: this.isFreshClone,
    };
    const textOf: TextOf = (path) => workspace.textOf(here.resolve(path));
    const order = workspace.begin(step, command.source);
    if (/^(?:echo|printf)$/.test(program) && !command.isPiped && command.targets.length === 0)
      for (const line of printedBy(command, textOf)?.split("\n") ?? []) turn.echoed.add(line);
    const feeder = turn.attempts.at(-1);
    if (feeder && command.pipedFrom && feeder.command === command.pipedFrom.source) {
      feeder.hidesFailures ||= hidesFailures(command, output.text);
      feeder.hidesPasses ||= hidesPasses(command);
    }
    if (program !== ":" && program !== GROUP) this.commands.push({ step, words, succeeded });
    const effects = effectsOf(command, textOf, output.text);
    turn.isRead &&= effects?.isRead === true && command.targets.length === 0;
    const destruction =
      effects?.isRead || succeeded === false ? undefined : destructionBy(command, step, here);
    if (destruction) this.destructive.push(destruction);

    if (!effects) {
      const attempt = this.program(
        command,
        { step, order, command: command.source, folder, succeeded },
        turn,
        textOf,
      );
      if (attempt) {
        turn.attempts.push(attempt);
        for (const { path } of command.targets) this.savedRuns.set(here.resolve(path), attempt);
      }
    } else if (succeeded !== false) {
      this.isFreshClone ||= program === "git" && words.includes("clone");
      this.hasStaged ||= program === "git" && words.some((word) => /^(?:add|commit|stash)$/.test(word));
      const [only, another] = effects.operations;
      if (only?.kind === "look" && program === "cat" && isAlone && !another && command.targets.length === 0)
        only.printed = output.text;
      this.apply(effects.operations, folder);
      if (effects.isRead) this.learn(command, here, turn, isAlone);
    }
    // An installer writes its lock file anew once the manifest has changed.
    const lock = Object.hasOwn(LOCK_FILES, program) ? LOCK_FILES[program] : undefined;
    const installs = /^(?:i|install|add|remove|uninstall)$/.test(words[1] ?? "") && succeeded !== false;
    if (
      lock &&
      installs &&
      !words.some((word) => /^-g$|^--(?:frozen|no-save|no-.*lock|immutable)/.test(word))
    ) {
      const lastEdit = (name: string): number =>
        workspace.edits.findLastIndex(({ path }) => nameOf(path) === name);
      const manifest = Math.max(lastEdit("package.json"), lastEdit("pnpm-workspace.yaml"));
      if (manifest > lastEdit(lock))
        this.apply([{ kind: "edit", path: lock }], program === "npm" ? folder : "");
    }
    // A hook may run the tests.
    if (program === "git" && /^(?:commit|push)$/.test(words[1] ?? "") && SUMMARY_HINT.test(output.text)) {
      const where = { step, order, command: `git ${words[1]}`, folder, succeeded: null };
      turn.attempts.push(this.attempt({ family: "any", targets: [], filters: [] }, where, true));
    }
    // A redirection makes its file even if the program then fails.
    if (command.targets.length > 0 && (succeeded !== false || !effects))
      this.apply(redirectedBy(command, textOf), folder);
  }

  /** What a reading command shows of the changes, or of a test run whose output was saved. */
  private learn(command: ShellCommand, { resolve }: Surroundings, { output }: Turn, isAlone: boolean): void {
    const edits = this.workspace.moments.length;
    const see = (git: ShellCommand): void => {
      const { sightings, isWhole } = sightingsIn(git, plainText(output.text), isAlone, resolve);
      this.workspace.see(sightings, isWhole);
    };
    if (showsChanges(command)) {
      // Saving the diff is itself the next edit.
      for (const { path } of command.targets)
        this.savedDiffs.set(resolve(path), { command, edits: edits + 1 });
      if (command.targets.length === 0) see(command);
      if (isAlone && !this.hasStaged && isBlank(output))
        this.workspace.seeNoDiff(diffedBy(command).map(resolve));
    }
    if (this.savedDiffs.size + this.savedRuns.size === 0 || !/^(?:cat|tail|grep)$/.test(command.program))
      return;
    const path = resolve(command.words.at(-1) ?? "");
    const [diff, attempt] = [this.savedDiffs.get(path), this.savedRuns.get(path)];
    if (diff?.edits === edits && command.program === "cat")
      see({ ...diff.command, isPiped: command.isPiped });
    const at = attempt ? this.runs.findLastIndex(({ order }) => order === attempt.order) : -1;
    const [reread] = attempt && at >= 0 ? runsOf([{ ...attempt }], output) : [];
    if (reread && (reread.shown.passed !== null || this.runs[at]?.shown.result === "unknown"))
      this.runs[at] = reread;
  }

  /** A program that is no known utility: a test runner, a script of the agent's, or anything else. */
  private program(command: ShellCommand, where: Where, turn: Turn, textOf: TextOf): Attempt | undefined {
    const { workspace } = this;
    const { program, words, succeeded } = command;
    const isInterpreter = /^(?:python[\d.]*|node|tsx|bun)$/.test(program);
    const [first = "", second] =
      isInterpreter && !program.startsWith("python") ? words.slice(1) : withoutInterpreter(words);
    const isInline = isInterpreter && /^(?:-[ce]?)?$/.test(first);
    const path = this.resolve(where.folder, first);
    const isOwn = workspace.files.get(path)?.existed === false;
    const selection = isOwn || isInline ? undefined : selectionOf(words);
    if (selection) {
      if (selection.family === "javascript" && words.some((word) => /^(?:-u|--update\S*)$/.test(word)))
        workspace.apply(UNSEEN);
      return this.attempt(selection, where, mayOnlyBuild(words));
    }

    const code = isInline
      ? first.length === 2
        ? second
        : inputOf(command, textOf)
      : isOwn
        ? textOf(first)
        : undefined;
    if (!isInline) this.executed.add(path);
    if (code === undefined || ++this.scriptRuns > MAX_SCRIPT_RUNS || turn.isInScript) {
      this.apply([UNSEEN, ...(succeeded === false ? [] : outputsOf(command))], where.folder);
    } else if (isInterpreter || path.endsWith(".py")) {
      this.code(code, where.folder, succeeded, turn.output);
    } else {
      this.shell(code, where.folder, { ...turn, isInScript: true }, succeeded);
      return undefined;
    }

    // The agent's own scripts are no test runners, unless they start one or stand among the tests.
    const mayRunTests =
      STARTS_RUNNER.test(code ?? "") ||
      (isTestFile(path) && !looksDisposable(path) && code?.includes("unittest.main(")) ||
      (!isInline && (!isOwn || /(?:^|\/)tests?\//.test(path)));
    if (!mayRunTests || !SUMMARY_HINT.test(turn.output.text.slice(-2000))) return undefined;
    const targets = isInline ? [program] : /test/i.test(nameOf(path)) ? [first] : [];
    return this.attempt({ family: "any", targets, filters: [] }, where, true);
  }

  /** A program that crashed may have written its files, or not. */
  private code(code: string, folder: string, succeeded: boolean | null, { text }: Output): void {
    const operations = operationsOfProgram(code);
    if (operations.length === 0) return;
    const crashed =
      succeeded === false || (succeeded === null && text.includes("Traceback (most recent call last)"));
    this.workspace.noteRun(code);
    this.apply(crashed ? [UNSEEN] : operations, folder);
  }

  /** A notebook cell, whose lines that start with `!` are the shell's. */
  private cell(code: string, turn: Turn): void {
    const lines = (code.match(/^!.+/gm) ?? []).map((line) => line.slice(1));
    const script = /^%%(?:bash|sh)\n/.test(code) ? code.slice(code.indexOf("\n")) : lines.join("\n");
    if (script !== "") this.shell(script, this.folder, turn);
    if (holdsPatch(code) && code.includes("apply_patch")) this.apply(operationsOfPatch(code), this.folder);
    else this.code(code, this.folder, turn.output.succeeded, turn.output);
  }

  private attempt(selection: Selection, where: Where, needsSummary = false): Attempt {
    const targets = selection.targets.map((target) =>
      target.startsWith("/") ? this.resolve("", target) : target,
    );
    const isEverything = targets.some(
      (target, at) => target !== selection.targets[at] && /^(?:tests?)?$/.test(target),
    );
    return Object.assign(where, selection, {
      targets: isEverything ? [] : targets,
      needsSummary,
      isBaseline: this.workspace.isStashed,
    });
  }
}
