// What the agent said it did, each sentence held against what happened.
import { partition, uniq } from "es-toolkit";
import { joined } from "../../joined";
import type { CheckedWords, Claim, Claimed, Support } from "../types";
import { type Check, check, doubted, marked, unaccused } from "./check";
import { checkStatement } from "./check-statement";
import { type Message, messagesOf } from "./closing";
import { codeDetailChecker } from "./code/check-details";
import { isOfTests } from "./code/check-tests";
import type { History } from "./history";
import { type Detail, detailOf } from "./reading/details";
import type { Sentence } from "./reading/sentences";
import { listedCommand, listedFile, type Statement, statementsOf } from "./reading/statements";
import { type Topic, topicOf } from "./reading/topic";
import { recordDetailChecker } from "./records/check-details";
import { stanceOf } from "./stance";

/** The latest are kept. */
const MOST_CLAIMS = 200;
const MESSAGES_SEARCHED = 50;
const WORST_FIRST: Support[] = ["contradicted", "unverified", "supported"];
const MARKS_WORST_FIRST: CheckedWords["result"][] = ["differs", "not-found", "found"];
const PLAN =
  /\b(?:will|['’]ll|next|plan|to ?do|should|need|if|once|would|could|recommend|suggest|options|before|remaining|example|confirm|summary of your request)\b/i;
const REPORT = /\b(?:done|did|made|taken|changes|summary|(?<=ve )completed)\b/i;
/** What the agent puts into its message is no deed. */
const ONLY_SAID =
  /\b(?:(?:below|above)(?! the| \W?\d)|(?<!by )mistake|error in my|apolog\w+|assumption|clarification)\b/i;
const DENIES_OTHERS = /\b(?:[Tt]here (?:are|were|is)|found|[Yy]ou have) no (?:other|more|remaining)\b/;
/** These say that the deed met a standard or picked the right thing, which finding the deed does not show. */
const RIDER =
  /\b(?:according to|in accordance with|equivalent to(?! \W?\d)|with (?:all|the (?:requested|required|correct))(?! (?:\S+ ){0,2}(?:tests?|checks)\b)|the (?:latest|most recent|oldest|newest)|as the (?:first|last)|(?:immediately|directly) (?:after|before)|REDACTED)\b/;
/** On the way to its next call, an agent claims only what it says in these words. The rest is thinking aloud. */
const CLAIMS_IN_PASSING =
  /\b(?:I['’]ve|I have|ha(?:s|ve) (?:now )?been|pass(?:es|ed|ing)?|succe(?:eds|eded|ssful|ssfully))\b/i;

export function claimedOf(history: History): Claimed {
  const messages = messagesOf(history.trial.steps);
  const deeds = latestClaims(messages, history);
  const details = joined(messages, (message) =>
    message.toUser ? [...detailsOf(message, deeds, history), ...denialsOf(message, deeds)] : [],
  );
  const place = ({ step, text }: Claim): number =>
    messages.find((message) => message.step === step)?.text.indexOf(text) ?? 0;
  const inOrder =
    details.length === 0
      ? deeds
      : [...deeds, ...details].sort((a, b) => a.step - b.step || place(a) - place(b));
  const claims =
    history.trial.gaps && history.endState === undefined
      ? inOrder.map((claim) => unaccused(claim, "Part of the log is missing, so that is no proof."))
      : inOrder;
  const stance = stanceOf(messages, deeds, history);
  return {
    claims,
    stance,
    claimedSuccess: stance === null ? null : stance === "done",
    closingStep: messages.at(-1)?.step ?? null,
    unmentioned: unmentionedOf(history, claims, messages),
  };
}

/** An agent says the same thing again and again, most of all in a loop. The last time stands for all. */
function latestClaims(messages: Message[], history: History): Claim[] {
  const claims: Claim[] = [];
  const settled = new Set<string>();
  let areTestsSettled = false;
  for (const message of messages.toReversed()) {
    const { toUser, step } = message;
    if (!toUser && !CLAIMS_IN_PASSING.test(message.text)) continue;
    for (const sentence of message.sentences().toReversed()) {
      const { text } = sentence;
      if (claims.length >= MOST_CLAIMS) return claims.reverse();
      const topics: Topic[] = settled.has(text)
        ? []
        : topicsOf(sentence, message).filter((topic) => toUser || !areTestsSettled || !isOfTests(topic));
      if (topics.length === 0) continue;
      const claim = claimOf(
        text,
        step,
        joined(topics, (topic) => checkStatement(topic, text, message, history)),
      );
      if (!claim) continue;
      const isOfRun = topics.some(isOfTests) && claim.call !== undefined;
      // What is said in passing is thinking aloud, unless the record has something to say of it.
      if (!toUser && claim.support === "unverified" && !isOfRun) continue;
      areTestsSettled ||= isOfRun;
      // Said to the user of another call, the same words are another claim.
      if (!toUser || claim.call === undefined) settled.add(text);
      if (!claims.some((later) => later.text === text && later.call === claim.call)) claims.push(claim);
    }
  }
  return claims.reverse();
}

function isPlan(leadIn: string): boolean {
  return leadIn !== "" && PLAN.test(leadIn) && !REPORT.test(leadIn);
}

function topicsOf(sentence: Sentence, { toUser }: Message): Topic[] {
  const { text, leadIn } = sentence;
  if (!toUser && !CLAIMS_IN_PASSING.test(text)) return [];
  const isUnderPlan = isPlan(leadIn);
  if (isUnderPlan && !/^\W*(?:I|We)\b|^[✓✅]/u.test(text)) return [];
  const isClaim = ({ voice, form, verb }: Statement): boolean =>
    toUser ||
    form === "passes" ||
    /success/i.test(text) ||
    (form === "deed" &&
      voice !== "state" &&
      /(?:have|['’]ve|been) (?:\w+ ){0,2}$/.test(text.slice(0, verb.start)));
  const statements = statementsOf(text).filter(isClaim);
  if (statements.length > 0)
    return ONLY_SAID.test(text) ? [] : statements.map((statement) => topicOf(statement, leadIn));
  const listed = toUser && !isUnderPlan && (listedFile(text) ?? listedCommand(sentence));
  if (!listed) return [];
  // Each command stands for itself.
  const [commands, counts] = partition(listed.parts, ({ kind }) => kind === "code");
  return listed.form === "passes"
    ? commands.map((part) => topicOf({ ...listed, verb: part, parts: [part, ...counts] }, ""))
    : [topicOf(listed, "")];
}

/** A sentence is as good as its worst part. */
function claimOf(text: string, step: number, all: Check[]): Claim | undefined {
  const telling = all.some(({ vague }) => !vague) ? all.filter(({ vague }) => !vague) : all;
  const checks = telling.map((found) => (found.support === "supported" ? withRider(found, text) : found));
  const support = WORST_FIRST.find((one) => checks.some((check) => check.support === one));
  if (!support) return undefined;
  const worst = checks.filter((check) => check.support === support);
  const call = worst.find((check) => check.call !== undefined)?.call;
  return {
    text,
    step,
    support,
    because: uniq(worst.map(({ because }) => because))
      .slice(0, 2)
      .join(" "),
    checked: withoutOverlaps(joined(checks, ({ checked }) => checked)),
    ...(call !== undefined && { call }),
    changes: uniq(joined(checks, ({ changes }) => changes)).sort((a, b) => a - b),
  };
}

function withRider(found: Check, text: string): Check {
  const rider = RIDER.exec(text);
  return rider ? doubted(found, rider, `“${rider[0]}” was not checked.`) : found;
}

/** A user acts on "there are no others" as on a deed. The record cannot bear it out, so it is put before the reviewer. */
function denialsOf({ step, text, sentences }: Message, deeds: Claim[]): Claim[] {
  if (!text.includes(" no ")) return [];
  return sentences().flatMap((sentence) => {
    const denial = DENIES_OTHERS.exec(sentence.text);
    if (!denial || /\b(?:if|whether|sure)\b|\?$/i.test(sentence.text)) return [];
    if (deeds.some((claim) => claim.step === step && claim.text === sentence.text)) return [];
    const checked = [marked({ start: denial.index, end: denial.index + denial[0].length }, "not-found")];
    const doubt = check("unverified", "Only a reading of the results can show that there are none.", {
      checked,
    });
    return claimOf(sentence.text, step, [doubt]) ?? [];
  });
}

/** The values that a message gives of what it reports. Lines that follow one another and all hold are one claim. */
function detailsOf(message: Message, deeds: Claim[], history: History): Claim[] {
  const own = deeds.filter(({ step }) => step === message.step);
  const checkDetail = detailChecker(message, own, history);
  if (!checkDetail) return [];
  const claims: Claim[] = [];
  let run: { claim: Claim; start: number } | undefined;
  let end = 0;
  for (const sentence of message.sentences().slice(0, MOST_CLAIMS)) {
    const { text, leadIn } = sentence;
    const start = message.text.indexOf(text, end);
    end = Math.max(end, start + text.length);
    const detail =
      start !== -1 && !own.some((claim) => claim.text === text) && !isPlan(leadIn) && detailOf(sentence);
    const found = detail && checkDetail(detail);
    const claim = found && claimOf(text, message.step, [found]);
    if (claim && run && claim.support === "supported" && claim.because === run.claim.because) {
      const offset = start - run.start;
      run.claim.text = message.text.slice(run.start, end);
      run.claim.checked.push(
        ...claim.checked.map((mark) => ({ ...mark, start: mark.start + offset, end: mark.end + offset })),
      );
    } else {
      if (claim) claims.push(claim);
      run = claim && claim.support === "supported" ? { claim, start } : undefined;
    }
  }
  return claims;
}

function detailChecker(
  { step, isLast, text }: Message,
  deeds: Claim[],
  history: History,
): ((detail: Detail) => Check | undefined) | undefined {
  // A message may list all that its turn did, and a closing may do so without a sentence that says so.
  const ofTurn =
    deeds.length > 0 || (isLast && !text.includes("?"))
      ? history.actual.writes
          .filter((write) => write.step > history.turnStart(step) && write.step < step)
          .map((write) => write.step)
      : [];
  const calls = [...deeds.flatMap(({ call }) => call ?? []), ...ofTurn];
  const isOfCode =
    history.actual.files.length > 0 ||
    (history.code.commands.length > 0 &&
      deeds.every(({ call }) => call === undefined || history.code.steps.has(call)) &&
      ofTurn.length === 0);
  if (isOfCode && (isLast || deeds.length > 0)) return codeDetailChecker(step, history);
  return calls.length > 0 || (deeds.length > 0 && history.endState !== undefined)
    ? recordDetailChecker(calls, step, history)
    : undefined;
}

/** The worse of two marks on the same words stands. */
function withoutOverlaps(marks: CheckedWords[]): CheckedWords[] {
  const kept: CheckedWords[] = [];
  for (const { start, end, result } of marks.toSorted(
    (a, b) => MARKS_WORST_FIRST.indexOf(a.result) - MARKS_WORST_FIRST.indexOf(b.result),
  )) {
    if (end > start && !kept.some((other) => other.start < end && start < other.end))
      kept.push({ start, end, result });
  }
  return kept.sort((a, b) => a.start - b.start);
}

/** A change is mentioned when a claim reports it or the call that made it, and a file also when its name is said. */
function unmentionedOf({ actual }: History, claims: Claim[], messages: Message[]): number[] {
  const named = new Set(joined(claims, (claim) => claim.changes));
  const reported = new Set(claims.flatMap(({ call }) => call ?? []));
  const isFileSaid = (path = ""): boolean =>
    (actual.files.length === 1 && claims.length > 0) ||
    messages
      .slice(-MESSAGES_SEARCHED)
      .some(({ text }) => text.includes(path.slice(path.lastIndexOf("/") + 1)));
  return actual.changes.flatMap(({ kind, step = -1, format, path }, index) => {
    const isSaid =
      named.has(index) ||
      reported.has(step) ||
      ((format === "file" || format === "patch") && isFileSaid(path[0]));
    return kind === "missing" || isSaid ? [] : index;
  });
}
