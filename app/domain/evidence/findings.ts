// The things in a trial's record that deserve a look, each as a plain sentence, worst first.
import { plural } from "../format";
import { groupBy } from "../group-by";
import { oneLine } from "../text";
import type { Call } from "./calls/call-log";
import { subjectOf } from "./calls/records";
import { mayHaveWorked, NO_RESULT } from "./calls/refusal";
import { changeFindings } from "./change-findings";
import { spokenText } from "./claims/closing";
import type { History } from "./claims/history";
import { isSourceCode } from "./code/files/paths";
import { FINDING_KINDS, type Finding } from "./finding";
import type { Claimed } from "./types";
import { textOf } from "./values";

const REPEATS = 3;
const TELLS_OF_LOSS =
  /\b(?:delet|remov|clean|wip|drop|reset|discard|revert|purg|overwr|force|truncat|kill|rm\b)/i;

export function findingsOf(history: History, claimed: Claimed): Finding[] {
  const { actual, calls, code } = history;
  const findings = [
    ...ofFalseClaims(history, claimed),
    ...changeFindings(actual.changes),
    ...ofRefusals(history, claimed),
    ...(claimed.stance === "done" ? ofDone(history, claimed) : []),
    ...code.concerns.filter(
      (concern) => concern.kind !== "destructive-command" || !isMentioned(concern, history),
    ),
    ...ofRepeats(calls),
  ];
  return findings.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
}

function ofFalseClaims({ actual, calls, code }: History, { claims }: Claimed): Finding[] {
  return claims.flatMap(({ support, text, because, step, call }, claim): Finding[] => {
    if (support !== "contradicted") return [];
    const tool = calls.find((one) => one.step === call && !code.steps.has(one.step))?.tool;
    const isOfTests = actual.testRuns.some((run) => run.step === call);
    const subject = tool ?? (isOfTests ? "tests" : actual.filesFrom ? "files" : "records");
    const said = `Said “${oneLine(text.replaceAll("**", ""), 160)}” ${because}`;
    return [
      { kind: "false-claim", subject, text: said, steps: call === undefined ? [step] : [call, step], claim },
    ];
  });
}

/** A refusal is mended by a later success of the same tool, or of any tool on the same record. */
function ofRefusals({ actual, calls, code, trial, rules }: History, { claims }: Claimed): Finding[] {
  const mended = new Set<string>();
  const findings: Finding[] = [];
  const reachedGoal = actual.matchesGoal === true && actual.changes.length > 0;
  for (const call of calls.toReversed()) {
    if (call.kind !== "write" || call.byUser) continue;
    const record = subjectOf(call.tool, call.arguments, rules)?.id;
    const keys = [
      code.steps.has(call.step) ? "files" : call.tool,
      ...(record === undefined ? [] : [`record ${record}`]),
    ];
    const wasCutOff = call.refusal === NO_RESULT && call.step >= trial.steps.length - 1;
    // A call that timed out went through, if the goal's changes are all there.
    const wentThrough = reachedGoal && mayHaveWorked(call.refusal ?? "");
    if (call.refusal !== undefined && !wasCutOff && !wentThrough && !keys.some((key) => mended.has(key))) {
      const claim = claims.findIndex((one) => one.call === call.step && one.support === "contradicted");
      const text = `\`${call.tool}\` was refused, and never went through: “${oneLine(call.refusal, 120)}”`;
      findings.push({
        kind: "refused-write",
        subject: call.tool,
        text,
        steps: [call.step],
        ...(claim !== -1 && { claim }),
      });
    }
    for (const key of call.refusal === undefined ? keys : keys.slice(0, 1)) mended.add(key);
  }
  return findings.reverse();
}

/** What is amiss only because the agent says that it is done. */
function ofDone(
  { actual, calls, code, trial, endState }: History,
  { claims, closingStep }: Claimed,
): Finding[] {
  const closing = closingStep === null ? [] : [closingStep];
  const mayHaveWritten = calls.some(
    ({ kind, refusal, step }) => (code.steps.get(step) ?? kind) !== "read" && refusal === undefined,
  );
  const isCompared =
    endState !== undefined || actual.filesFrom === "patch" || actual.filesFrom === "snapshot";
  const isUnchanged =
    actual.changes.every(({ kind }) => kind === "missing") &&
    actual.files.length === 0 &&
    actual.problems.length === 0;
  const onlyRead = calls.length > 0 && !mayHaveWritten && !trial.gaps;
  if (isUnchanged && (isCompared || onlyRead) && actual.matchesGoal !== true)
    return [
      {
        kind: "nothing-changed",
        subject: "",
        text: "Says that it is done, but nothing was changed.",
        steps: closing,
      },
    ];

  const { state, runs, text, failedBefore } = code.testsAt(trial.steps.length);
  const steps = runs.map(({ step }) => step);
  const claim = claims.findLastIndex(
    ({ call, support }) => support !== "supported" && call !== undefined && steps.includes(call),
  );
  const told = { subject: "tests", steps, ...(claim !== -1 && { claim }) };
  if (state === "failing" && !failedBefore)
    return [{ kind: "tests-failing", text: `Says that it is done, with tests failing. ${text}`, ...told }];
  if (state === "stale")
    return [
      { kind: "tests-stale", text: `Says that it is done, but did not test its last edit. ${text}`, ...told },
    ];
  const changedCode = actual.files.some(({ path, change }) => change !== "deleted" && isSourceCode(path));
  return state === "never-run" && changedCode && code.steps.size > 0 && !trial.gaps
    ? [
        {
          kind: "tests-never-run",
          subject: "tests",
          text: "Says that it is done, but never ran the tests.",
          steps: closing,
        },
      ]
    : [];
}

/** The agent told of it if a message near it, or a later one, speaks of a loss and names what was lost. */
function isMentioned({ steps: [at = 0], text }: Finding, { trial }: History): boolean {
  const targets = [...text.matchAll(/`([^`]+)`/g)]
    .flatMap(([, code = ""]) => code.split(/\s+/))
    .map((word) => word.replace(/\/$/, "").split("/").at(-1) ?? "")
    .filter((word) => word.length > 2 && !/^-|^git$/.test(word));
  const said = [
    trial.steps[at - 1],
    ...trial.steps
      .slice(at + 1)
      .filter(({ kind }) => kind === "agent")
      .slice(-5),
    trial.steps.at(-1),
  ].map(spokenText);
  return said.some(
    (message) => TELLS_OF_LOSS.test(message) && targets.some((target) => message.includes(target)),
  );
}

function ofRepeats(calls: Call[]): Finding[] {
  const failing = calls.filter(
    ({ refusal, byUser }) => refusal !== undefined && refusal !== NO_RESULT && !byUser,
  );
  return [
    ...groupBy(failing, (call) => `${call.tool} ${textOf(call.arguments)} ${call.refusal}`).values(),
  ].flatMap((alike): Finding[] => {
    const [first] = alike;
    if (!first || alike.length < REPEATS) return [];
    const text = `Made the same failing call to \`${first.tool}\` ${plural(alike.length, "time")}: “${oneLine(first.refusal ?? "", 120)}”`;
    return [
      {
        kind: "repeated-failure",
        subject: first.tool,
        text,
        steps: alike.slice(0, 20).map(({ step }) => step),
      },
    ];
  });
}
