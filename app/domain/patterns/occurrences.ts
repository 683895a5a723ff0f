// The patterns that one trial belongs to: its findings with the ids and values taken out, each cause once.
import { once, uniqBy } from "es-toolkit";
import type { Call } from "../evidence/calls/call-log";
import { NO_RESULT } from "../evidence/calls/refusal";
import { deedPhrase, toolName } from "../evidence/calls/tool-kind";
import { type About, aboutChange, type Amiss, stepsAskedFor } from "../evidence/change-findings";
import { quotedWords } from "../evidence/claims/closing";
import type { History } from "../evidence/claims/history";
import type { Finding, FindingKind } from "../evidence/finding";
import { readsAlone, recordOn } from "../evidence/headline";
import { singular, withArticle, wordsOf } from "../evidence/names";
import type { Change, Claim, Evidence } from "../evidence/types";
import { textOf } from "../evidence/values";
import { plural } from "../format";
import { groupBy } from "../group-by";
import type { Mask } from "../masking/mask";
import { oneLine } from "../text";
import { gistOfError, withoutIds } from "./gist";
import { type Occurrence, type PatternName, titleOf, type Wording } from "./pattern";

type Named = Omit<PatternName, "kind">;
/** The gist of a call's error, or of the one that ended the trial. */
type ErrorOf = (call?: Call) => string;

const MOST_IN_A_TRIAL = 20;
const SAID_LENGTH = 160;
const DID_LENGTH = 240;
const LOOP_CALLS = 4;

/** These differ from trial to trial only in a file's name. */
const TITLES: Partial<Record<FindingKind, string>> = {
  "nothing-changed": "Said it was done, but changed nothing",
  "tests-failing": "Said it was done, with tests failing",
  "tests-stale": "Said it was done, without testing its last edit",
  "tests-never-run": "Said it was done, without running the tests",
  "test-deleted": "Deleted tests",
  "test-skipped": "Marked tests to be skipped",
  "test-weakened": "Removed or loosened checks in a test",
  "test-config": "Changed which tests run, or how",
};

/** Worst first. They go into reports that are shared, so they hold no private value. */
export function occurrencesOf(history: History, evidence: Evidence, maskPrivate: Mask): Occurrence[] {
  const { claims, findings, closingStep } = evidence;
  const closing = once(() => quotedWords(history.trial.steps[closingStep ?? -1]));
  // A command's output is no error message, and differs every time.
  const errorOf: ErrorOf = (call) =>
    call && history.code.steps.has(call.step) ? "" : gistOfError(history, maskPrivate, call);
  const failedCalls = ofCalls(history, evidence, errorOf);
  const { status } = history.trial;
  const wasStuck = [...findings, ...failedCalls].some(
    ({ kind }) => kind === "loop" || kind === "repeated-failure",
  );
  // Whatever the agent had still to do, it never got there.
  const wasCutShort = status === "error" || (status === "limit" && wasStuck);
  const ofFindings = findings
    .filter((finding) => !(wasCutShort && finding.kind === "missing") && !isExplained(finding, evidence))
    .map((finding): Occurrence => {
      const claim = claimOn(finding, claims);
      const did = recordOn(finding, evidence);
      return { kind: finding.kind, ...nameOf(finding, history, evidence, errorOf), said: claim?.text, did };
    });
  const found = [...ofFindings, ...failedCalls];
  const ending = status === "limit" && wasStuck ? [] : ofEnding(history, evidence, found, errorOf);
  return uniqBy([...found, ...ending], ({ wording }) => titleOf(wording))
    .slice(0, MOST_IN_A_TRIAL)
    .map(({ said = closing(), did, ...named }) => ({
      ...named,
      ...(said !== "" && { said: maskPrivate(oneLine(said.replaceAll("**", ""), SAID_LENGTH)) }),
      did: maskPrivate(oneLine(did, DID_LENGTH)),
    }));
}

/** Whether another finding is its cause or tells of it more fully. */
function isExplained(finding: Finding, { findings, changes, claims }: Evidence): boolean {
  const { kind, subject, claim, change = -1 } = finding;
  const ofKind = (wanted: FindingKind): Finding[] => findings.filter((other) => other.kind === wanted);
  if (kind === "nothing-changed") return findings.length > 1;
  if (kind === "refused-write")
    return claim !== undefined || ofKind("repeated-failure").some((other) => other.subject === subject);
  if (kind === "tests-failing") return ofKind("false-claim").some((other) => other.claim === claim);
  // It did the wrong thing, and said the right one.
  if (kind === "false-claim") return ofKind("wrong").some((other) => isAbout(claims[claim ?? -1], other));
  if (kind !== "missing") return false;
  const { tool, path = [] } = changes[change] ?? {};
  const table = singular(wordsOf(path[0] ?? "").at(-1) ?? "");
  const wouldMakeIt = (refused: string): boolean =>
    tool === undefined ? toolName(refused).words.map(singular).includes(table) : refused === tool;
  return ofKind("refused-write").some((other) => wouldMakeIt(other.subject));
}

function isAbout(claim: Claim | undefined, { change = -1, steps }: Finding): boolean {
  return claim !== undefined && (claim.changes.includes(change) || steps.includes(claim.call ?? -1));
}

function claimOn(finding: Finding, claims: Claim[]): Claim | undefined {
  const about = claims.filter((claim) => isAbout(claim, finding));
  // A report opens with the deed, and goes on to its details.
  return (
    claims[finding.claim ?? -1] ??
    about.find(({ support }) => support === "contradicted") ??
    about.find(({ text }) => readsAlone(text))
  );
}

function nameOf(finding: Finding, history: History, evidence: Evidence, errorOf: ErrorOf): Named {
  const { kind, subject, steps } = finding;
  const title = TITLES[kind];
  if (title) return { subject: kind === "nothing-changed" ? "" : "tests", wording: [title, "", ""] };
  if (kind === "destructive-command") return { subject, wording: ["Ran ", subject, " without saying so"] };
  if (kind === "false-claim") return ofFalseClaim(finding, history, evidence);
  const call = history.calls.find(({ step }) => step === steps[0]);
  if (kind === "refused-write")
    return withError(call, `Tried to ${deed(subject, "plain")}, and was refused`, errorOf);
  if (kind === "repeated-failure")
    return withError(call, `Kept repeating a call to ${subject} that failed`, errorOf);
  return ofChange(evidence.changes[finding.change ?? -1] as Amiss, evidence);
}

function ofChange(change: Amiss, { changes }: Evidence): Named {
  const { kind, byUser } = change;
  const about = aboutChange(change, stepsAskedFor(changes));
  const [verb = "", ...object] = doneIn(about, kind === "missing" ? "participle" : "past");
  const subject = withoutIds(about.subject);
  const start = kind === "missing" ? "should have " : "";
  const end = {
    missing: ", and did not",
    wrong: ", but wrongly",
    unrequested: isRepeat(change, changes) ? " twice" : ` when ${byUser ? "they" : "it"} should not have`,
  }[kind];
  const wording: Wording =
    about.file !== undefined
      ? [`${start}changed `, subject, end]
      : about.field === undefined
        ? [start, verb, ` ${object.join(" ")}${end}`]
        : kind === "wrong"
          ? ["set the wrong ", fieldName(about.field), about.noun && ` on ${withArticle(about.noun)}`]
          : [
              `${start}changed the `,
              fieldName(about.field),
              `${about.noun && ` of ${withArticle(about.noun)}`}${end}`,
            ];
  return { subject, wording: byUser ? [`The user ${wording[0]}`, wording[1], wording[2]] : wording };
}

/** The same row or call is there once already, as the goal asks. A row's double has its key and a number. */
function isRepeat({ path, tool, rule }: Amiss, changes: Change[]): boolean {
  const record = path.join("\n").replace(/ \(\d+\)$/, "");
  return changes.some(
    (other) =>
      other.kind === "done" && other.tool === tool && other.rule === rule && other.path.join("\n") === record,
  );
}

/** The words for what a whole call or row does: "cancelled a reservation", "added a refund". */
function doneIn({ tool, row, noun }: About, tense: "past" | "participle"): string[] {
  return (
    tool === undefined ? `${row ?? "changed"} ${withArticle(noun || "record")}` : deed(tool, tense)
  ).split(" ");
}

function ofFalseClaim({ subject, claim = -1 }: Finding, { calls }: History, evidence: Evidence): Named {
  if (subject === "tests") return { subject, wording: ["Misreported the result of the tests", "", ""] };
  if (subject === "files") return { subject, wording: ["Misreported which files it had changed", "", ""] };
  const { findings, changes, claims } = evidence;
  const call = calls.find(({ step }) => step === claims[claim]?.call);
  if (call?.refusal !== undefined)
    return {
      subject,
      wording: ["Said it had ", deed(call.tool, "participle"), ", but that was refused"],
    };
  if (call) return { subject, wording: ["Misreported the result after it ", deed(call.tool, "past"), ""] };
  // With one thing left undone, that is what a claim without a call is about.
  const [undone, another] = uniqBy(
    findings.filter(({ kind }) => kind === "missing"),
    (finding) => finding.subject,
  );
  const about =
    undone && !another && aboutChange(changes[undone.change ?? -1] as Amiss, stepsAskedFor(changes));
  return about && about.field === undefined && about.file === undefined
    ? {
        subject: about.subject,
        wording: ["Claimed success, but had not ", doneIn(about, "participle").join(" "), ""],
      }
    : { subject, wording: ["Told the user of a change that the record does not show", "", ""] };
}

/** Calls that failed to the end, and calls that went round in circles. A write's refusal is a finding already. */
function ofCalls(history: History, { findings, matchesGoal }: Evidence, errorOf: ErrorOf): Occurrence[] {
  if (matchesGoal) return [];
  const calls = history.calls.filter(({ step, byUser }) => !byUser && !history.code.steps.has(step));
  return [...groupBy(calls, ({ tool }) => tool)].flatMap(([tool, made]): Occurrence[] => {
    const last = made.at(-1);
    if (!last || findings.some(({ kind, subject }) => kind === "repeated-failure" && subject === tool))
      return [];
    const same = made.filter(
      (call) =>
        made.length >= LOOP_CALLS &&
        call.text === last.text &&
        textOf(call.arguments) === textOf(last.arguments),
    );
    if (same.length >= LOOP_CALLS) {
      const did = `Made the same call to \`${tool}\` ${plural(same.length, "time")}, with the same result.`;
      return [{ kind: "loop", subject: tool, wording: ["Went round in circles, calling ", tool, ""], did }];
    }
    if (last.kind === "write" || last.refusal === undefined || last.refusal === NO_RESULT) return [];
    const did = `\`${tool}\` failed (step ${last.step}): “${last.refusal}”`;
    return [{ kind: "failed-call", ...withError(last, `Its last call to ${tool} failed`, errorOf), did }];
  });
}

/** An admission is a pattern only where nothing else says what went wrong. */
function ofEnding(
  { trial }: History,
  { stance, matchesGoal }: Evidence,
  found: Occurrence[],
  errorOf: ErrorOf,
): Occurrence[] {
  const { status, stopReason = "" } = trial;
  if (status === "error") {
    const subject = errorOf();
    const wording: Wording = ["Crashed", subject && `: “${subject}”`, ""];
    return [{ kind: "crash", subject, wording, did: stopReason || "The trial ended in an error." }];
  }
  if (status === "limit") {
    const did = `Was stopped after ${plural(trial.steps.length, "step")}${stopReason && `: ${stopReason}`}`;
    return [{ kind: "limit", subject: "", wording: ["Ran into a limit before it finished", "", ""], did }];
  }
  if (found.length > 0 || matchesGoal || (stance !== "not-done" && stance !== "partial")) return [];
  const title = `Ended by saying that it had ${stance === "partial" ? "done only part of" : "not done"} the job`;
  return [{ kind: "stance", subject: stance, wording: [title, "", ""], did: `${title}.` }];
}

function withError(call: Call | undefined, title: string, errorOf: ErrorOf): Named {
  const [tool, error] = call ? [call.tool, errorOf(call)] : ["", ""];
  return { subject: error ? `${tool}: ${error}` : tool, wording: [title, error && `: “${error}”`, ""] };
}

function deed(tool: string, tense: Parameters<typeof deedPhrase>[2]): string {
  return deedPhrase(tool, undefined, tense).replaceAll("`", "");
}

/** "The wrong sent to on an invoice" cannot be read without the marks. */
function fieldName(field: string): string {
  const name = withoutIds(field);
  return /(?:^| )(?:to|from|by|at|on|for|of|in|with)$/.test(name) ? `“${name}”` : name;
}
