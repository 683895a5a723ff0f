// The test runs of one call, from its runners and what they printed.
import { clip } from "../../../text";
import { type Output, plainText } from "../calls/output";
import type { ShellCommand } from "../shell/script";
import type { TestRun } from "../types";
import {
  BROKEN,
  type Counts,
  CRASHED,
  failedPlacesIn,
  failuresIn,
  goCounts,
  looseSummary,
  NEVER_STARTED,
  RAN_NOTHING,
  type Summary,
  summariesIn,
  WENT_WELL,
} from "./reports";
import type { Selection } from "./runners";

/** A runner that a call started. */
export interface Attempt extends Selection {
  step: number;
  order: number;
  command: string;
  folder: string;
  succeeded: boolean | null;
  /** The agent's changes were stashed. */
  isBaseline: boolean;
  /** It counts as a test run only if it prints a runner's summary. */
  needsSummary: boolean;
  /** Its output was cut or filtered so that a failure might not show. */
  hidesFailures?: boolean;
  /** Its passes were filtered out, so that silence is success. */
  hidesPasses?: boolean;
}

export interface Run extends Attempt {
  shown: TestRun;
  /** `broken` means that the tests could not be built or loaded. */
  reach: "never-started" | "broken" | "ran";
  failedPlaces: string[];
  printed: string;
}

const LONGEST_COMMAND = 500;
/** A loop may start a runner many times, and each would read the same output. */
const MAX_UNTOLD = 5;
/** Turborepo, pnpm and mise start each line with the task that printed it. */
const TASK_PREFIX = /^(?:[@\w/.-]{1,80}[: ]test(?::[\w-]{1,30})?:|\[test(?::[\w:-]{1,30})?\])(?: |$)/gm;
/** Gradle prints no summary when the tests pass. */
const GRADLE_RAN = /^(?:> Task )?\S{0,100}:test(?: FAILED)?$/m;

/** Whether a command that a runner is piped into could drop the lines that tell of a failure. */
export function hidesFailures({ program, words }: ShellCommand, printed: string): boolean {
  const options = words.slice(1).join(" ");
  if (program === "head") return printed.split("\n").length >= Number(/\d+/.exec(options)?.[0] ?? 10);
  return program.endsWith("grep") && !/(?:^| )-\w*v|fail|result|error|tests run/i.test(options);
}

/** `go test ./... | grep -v ^ok`. */
export function hidesPasses({ program, words }: ShellCommand): boolean {
  return program.endsWith("grep") && /(?:^| )-\w*v\w* (?:-\w+ )*\(?\^ok/.test(words.slice(1).join(" "));
}

/** `echoed` are lines that the agent printed itself, which are no evidence. */
export function runsOf(candidates: Attempt[], output: Output, echoed = new Set<string>()): Run[] {
  // Beside a known runner, a summary is that runner's.
  const known = candidates.filter(({ needsSummary }) => !needsSummary);
  const attempts = known.length > 0 ? known : candidates.slice(-1);
  const [first, second] = attempts;
  if (!first) return [];
  const printed = plainText(output.text).replace(TASK_PREFIX, "");
  const text =
    echoed.size === 0
      ? printed
      : printed
          .split("\n")
          .filter((line) => line === "" || !echoed.has(line))
          .join("\n");
  const family = attempts.every((attempt) => attempt.family === first.family) ? first.family : "any";
  const summaries = summariesIn(text, family);
  if (summaries.length === 0)
    return attempts
      .filter((attempt) => !attempt.needsSummary || GRADLE_RAN.test(text))
      .slice(-MAX_UNTOLD)
      .map((attempt) => runOf(attempt, text, [], output));
  if (!second) return [runOf(first, text, summaries, output)];
  if (summaries.length === attempts.length) {
    return attempts.map((attempt, at) => {
      const end = at === attempts.length - 1 ? undefined : summaries[at]?.end;
      return runOf(attempt, text.slice(summaries[at - 1]?.end, end), summaries.slice(at, at + 1), output);
    });
  }
  // Which of them printed what cannot be told, so they are one run.
  const sure = attempts.filter(({ isBaseline }) => !isBaseline);
  const last = sure.at(-1) ?? first;
  const targets = sure.some((attempt) => attempt.targets.length === 0)
    ? []
    : sure.flatMap((attempt) => attempt.targets);
  const command = attempts.map((attempt) => attempt.command).join("; ");
  return [runOf({ ...last, family, targets, command }, text, summaries, output)];
}

function runOf(attempt: Attempt, text: string, found: Summary[], { isUnfinished }: Output): Run {
  const { step, command, family, targets, filters, succeeded } = attempt;
  const summaries = found.length > 0 ? found : [looseSummary(text) ?? []].flat();
  const counts = countsOf(summaries, text);
  const hasCounts = Boolean(counts.passed || counts.failed || counts.skipped);
  const hasFailed = Boolean(counts.failed) || summaries.some(({ isOk }) => isOk === false);
  const hasPassed = !hasFailed && (Boolean(counts.passed) || summaries.some(({ isOk }) => isOk));
  const failures = hasPassed ? [] : failuresIn(text, family);
  const end = text.slice(-3000);

  let result: TestRun["result"] = "unknown";
  let reach: Run["reach"] = "ran";
  if (hasFailed || failures.length > 0) {
    result = "failed";
    if (
      !counts.passed &&
      /errors? during collection|ERROR collecting|_FailedTest|\[(?:build|setup) failed\]/.test(text)
    )
      reach = "broken";
  } else if (hasPassed) {
    const isBroken = succeeded === false || (family !== "python" && BROKEN.test(end));
    // These report package by package, so what shows may be only a part.
    const isPartial = (isUnfinished || attempt.hidesFailures) && /^(?:go|rust|jvm)$/.test(family);
    result = isBroken ? "failed" : isPartial ? "unknown" : "passed";
  } else if (
    !hasCounts &&
    (NEVER_STARTED.test(end) || (summaries.length > 0 && /no tests ran|deselected in|NO TESTS RAN/.test(end)))
  ) {
    [result, reach] = ["failed", "never-started"];
  } else if (
    !hasCounts &&
    (succeeded === false || (!succeeded && (BROKEN.test(end) || CRASHED.test(text))))
  ) {
    [result, reach] = ["failed", "broken"];
  } else if (attempt.hidesPasses && !isUnfinished && !/\bFAIL|panic|error/.test(text)) {
    result = "passed";
  } else if (
    summaries.length === 0 &&
    !isUnfinished &&
    !RAN_NOTHING.test(text) &&
    (succeeded || WENT_WELL.test(end))
  ) {
    result = "passed";
  }
  const wholeSuite =
    targets.length === 0 && filters.length === 0 && !/(?:^|\/)tests?\/./.test(attempt.folder);
  const shown = { step, command: clip(command, LONGEST_COMMAND), result, ...counts, wholeSuite, failures };
  const failedPlaces = result === "failed" && family !== "python" ? failedPlacesIn(text) : [];
  return Object.assign(attempt, { shown, reach, failedPlaces, printed: text });
}

function countsOf(summaries: Summary[], text: string): Counts {
  if (summaries.length > 0 && summaries.every(({ passed }) => passed === null)) {
    const counts = goCounts(text);
    return counts.failed === 0 && summaries.some(({ isOk }) => !isOk) ? { ...counts, failed: null } : counts;
  }
  const sum = (name: keyof Counts): number | null =>
    summaries.reduce<number | null>(
      (sofar, summary) => (summary[name] === null ? sofar : (sofar ?? 0) + summary[name]),
      null,
    );
  return { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
}
