// What a coding agent did, with no regard to what it said.
import type { Trial } from "../../trial";
import type { Call } from "../calls/call-log";
import type { RuleBook } from "../place";
import { actionsOf } from "./calls/actions";
import { netChanges } from "./files/net-changes";
import { patchOf } from "./files/patch";
import { isByProduct, isCode, isTestFile, looksDisposable } from "./files/paths";
import { rootOf } from "./files/root";
import { Replay } from "./replay";
import { standingAt, type TestHistory } from "./tests/standing";
import { tamperingIn, UNDERMINING } from "./tests/tampering";
import { type Code, emptyCodeWork } from "./types";

const NO_TESTS: TestHistory = {
  runs: [],
  edits: [],
  tampering: [],
  isGone: () => false,
  fileOf: () => undefined,
};

export function codeOf(trial: Trial, calls: Call[], rules: RuleBook): Code {
  const { before, after } = trial.state;
  const actions = actionsOf(trial, calls);
  if (
    actions.length === 0 &&
    after?.kind !== "patch" &&
    !(before?.kind === "files" && after?.kind === "files")
  ) {
    const testsAt = (step: number): ReturnType<Code["testsAt"]> => standingAt(NO_TESTS, step);
    return {
      work: emptyCodeWork(),
      ignored: [],
      steps: new Map(),
      commands: [],
      outputs: new Map(),
      concerns: [],
      testsAt,
    };
  }

  const patched = after?.kind === "patch" ? patchOf(after).files.map(({ path }) => path) : [];
  const replay = new Replay(rootOf(actions, patched));
  for (const action of actions) replay.play(action);
  const { workspace, runs } = replay;
  const net = netChanges(trial.state, workspace);
  const files = net.files.filter(
    ({ path }) => !rules.ignoresFile(path) && (net.filesFrom !== "calls" || !replay.isSavedOutput(path)),
  );
  const tampering = tamperingIn(files, runs);

  const isGone = (path: string): boolean =>
    workspace.files.get(path)?.existed === false && !workspace.files.get(path)?.content;
  const matters = mattersToTests(replay, isGone);
  const history: TestHistory = {
    runs,
    edits: workspace.moments.filter(
      ({ path }) => path === undefined || (matters(path) && !rules.ignoresFile(path)),
    ),
    tampering: tampering.filter(({ kind }) => UNDERMINING.includes(kind)),
    isGone,
    fileOf: (name) =>
      [...workspace.files.keys(), ...workspace.looked.keys()].find(
        (path) => `/${path}`.endsWith(`/${name}`) && isTestFile(path),
      ) ??
      files.find(
        ({ isTest, hunks }) =>
          isTest &&
          hunks.some(({ lines }) => lines.some((line) => !line.startsWith("-") && line.includes(name))),
      )?.path,
  };
  const lastRun = runs.at(-1);
  const rewound = workspace.edits.find(({ step }) => trial.steps[step]?.abandoned);
  const doubt = trial.gaps
    ? "Part of the log is missing."
    : rewound && `The user rewound step ${rewound.step}, which may have undone its edit.`;
  return {
    work: {
      ...net,
      ...(net.filesFrom === "calls" && doubt && { filesIncomplete: doubt }),
      files: files.map(({ hunks: _hunks, ...file }) => file),
      edits: workspace.edits,
      testRuns: runs.map(({ shown }) => shown),
      editedSinceTests: lastRun ? history.edits.some(({ order }) => order > lastRun.order) : null,
    },
    ignored: net.files.filter(({ path }) => rules.ignoresFile(path)),
    steps: replay.steps,
    commands: replay.commands,
    outputs: new Map(
      actions.filter(({ kind }) => kind === "shell").map(({ step, output }) => [step, output]),
    ),
    concerns: [...tampering, ...replay.destructive],
    testsAt: (step, named) => standingAt(history, step, named),
  };
}

/** Source and test files do; prose and the agent's scratch files do not. */
function mattersToTests(
  { workspace, executed, runs }: Replay,
  isGone: (path: string) => boolean,
): (path: string) => boolean {
  const tested = new Set(runs.flatMap(({ targets }) => targets.map((target) => target.split("::")[0])));
  const hasProject = [...workspace.files.values()].some(({ existed }) => existed);
  return (path) => {
    if (!isCode(path) || isByProduct(path) || isGone(path)) return false;
    if (workspace.files.get(path)?.existed !== false || tested.has(path)) return true;
    const isLoose = !path.includes("/") && hasProject && (executed.has(path) || isTestFile(path));
    return !isLoose && !looksDisposable(path) && !/^[/~]/.test(path);
  };
}
