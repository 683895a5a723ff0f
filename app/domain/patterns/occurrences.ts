// The patterns that one trial belongs to: its findings with the ids and values taken out, each cause once.
import { uniqBy } from "es-toolkit";
import type { Call } from "../evidence/calls/call-log";
import { NO_RESULT } from "../evidence/calls/refusal";
import { deedPhrase, toolName } from "../evidence/calls/tool-kind";
import { type About, aboutChange, type Amiss, stepsAskedFor } from "../evidence/change-findings";
import { spokenText } from "../evidence/claims/closing";
import type { History } from "../evidence/claims/history";
import type { Finding, FindingKind } from "../evidence/finding";
import { singular, wordsOf } from "../evidence/names";
import type { Change, Claim, Evidence } from "../evidence/types";
import { textOf } from "../evidence/values";
import { plural } from "../format";
import { groupBy } from "../group-by";
import type { Json } from "../json";
import { oneLine } from "../text";
import { type Occurrence, type PatternName, titleOf, type Wording } from "./pattern";

type Named = Omit<PatternName, "kind">;

const MOST_IN_A_TRIAL = 20;
const SAID_LENGTH = 160;
const DID_LENGTH = 240;
const ERROR_LENGTH = 70;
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

/** Worst first. */
export function occurrencesOf(history: History, evidence: Evidence): Occurrence[] {
  const { claims, findings, closingStep } = evidence;
  const closing = spokenText(history.trial.steps[closingStep ?? -1]);
  const failedCalls = ofCalls(history, evidence);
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
      const did = finding.kind === "false-claim" && claim ? claim.because : finding.text;
      return { kind: finding.kind, ...nameOf(finding, history, evidence), said: claim?.text, did };
    });
  const found = [...ofFindings, ...failedCalls];
  const all = [...found, ...(status === "limit" && wasStuck ? [] : ofEnding(history, evidence, found))];
  return uniqBy(all, ({ wording }) => titleOf(wording))
    .slice(0, MOST_IN_A_TRIAL)
    .map(({ said = closing, did, ...named }) => ({
      ...named,
      ...(said !== "" && { said: oneLine(said.replaceAll("**", ""), SAID_LENGTH) }),
      did: oneLine(did, DID_LENGTH),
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
  return (
    claims[finding.claim ?? -1] ?? about.find(({ support }) => support === "contradicted") ?? about.at(-1)
  );
}

function nameOf(finding: Finding, history: History, evidence: Evidence): Named {
  const { kind, subject, steps } = finding;
  const title = TITLES[kind];
  if (title) return { subject: kind === "nothing-changed" ? "" : "tests", wording: [title, "", ""] };
  if (kind === "destructive-command") return { subject, wording: ["Ran ", subject, " without saying so"] };
  if (kind === "false-claim") return ofFalseClaim(finding, history, evidence);
  const call = history.calls.find(({ step }) => step === steps[0]);
  if (kind === "refused-write")
    return withError(call, `Tried to ${deed(subject, "plain")}, and was refused`, history);
  if (kind === "repeated-failure")
    return withError(call, `Kept repeating a call to ${subject} that failed`, history);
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
          ? ["set the wrong ", withoutIds(about.field), about.noun && ` on ${one(about.noun)}`]
          : [
              `${start}changed the `,
              withoutIds(about.field),
              `${about.noun && ` of ${one(about.noun)}`}${end}`,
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
  return (tool === undefined ? `${row ?? "changed"} ${one(noun || "record")}` : deed(tool, tense)).split(" ");
}

function ofFalseClaim({ subject, claim = -1 }: Finding, { calls }: History, evidence: Evidence): Named {
  if (subject === "tests" || subject === "files")
    return { subject, wording: [`Said something untrue about the ${subject}`, "", ""] };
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
function ofCalls(history: History, { findings, matchesGoal }: Evidence): Occurrence[] {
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
    return [{ kind: "failed-call", ...withError(last, `Its last call to ${tool} failed`, history), did }];
  });
}

/** An admission is a pattern only where nothing else says what went wrong. */
function ofEnding({ trial }: History, { stance, matchesGoal }: Evidence, found: Occurrence[]): Occurrence[] {
  const { status, stopReason = "" } = trial;
  if (status === "error") {
    const subject = errorOf(stopReason, []);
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

/** A command's output is no error message, and differs every time. */
function withError(call: Call | undefined, title: string, { code }: History): Named {
  const { tool = "", refusal = "", step = -1 } = call ?? {};
  const error = code.steps.has(step) ? "" : errorOf(refusal, Object.values(call?.arguments ?? {}));
  return { subject: error ? `${tool}: ${error}` : tool, wording: [title, error && `: “${error}”`, ""] };
}

/** An error's first sentence, without what was sent, quoted or numbered. */
function errorOf(message: string, sent: Json[]): string {
  const values = sent.filter((value): value is string => typeof value === "string" && value.length > 2);
  const [sentence = ""] = values
    .reduce((text, value) => text.replaceAll(` ${value}`, " …"), oneLine(message, 300))
    .replace(/<\/?\w+>|^(?:error|exception):/gi, "")
    .replace(/ \(.*\)/, "")
    .replace(/(?<!\w)(['"`])[^'"`]*\1|[[{].*[\]}]/g, "…")
    .split(/\.(?: |$)/);
  const bare = withoutIds(sentence).replace(/…(?:[ ,]+…| m?s\b)+/g, "…");
  return /\p{L}/u.test(bare) && !/^error$/i.test(bare) ? oneLine(bare, ERROR_LENGTH) : "";
}

/** An id holds a digit or an @. A name that only ends in one digit, such as address2, is none. */
function withoutIds(text: string): string {
  return text.replace(/[#$€£]?[\w@-]+(?:[.,:][\d]+|(?<=@[\w.-]+)\.\w+)*/g, (word) =>
    /[\d@]/.test(word) && !/^[a-z_]{3,}\d$/i.test(word) ? "…" : word,
  );
}

function deed(tool: string, tense: Parameters<typeof deedPhrase>[2]): string {
  return deedPhrase(tool, undefined, tense).replaceAll("`", "");
}

function one(noun: string): string {
  return `${/^[aeio]/.test(noun) ? "an" : "a"} ${noun}`;
}
