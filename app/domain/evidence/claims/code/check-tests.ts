// Holds a statement about tests against the test runs that came before it.
import { sumBy } from "es-toolkit";
import { plural } from "../../../format";
import { clip } from "../../../text";
import type { TestRun, TestStanding } from "../../code/types";
import { wordSet } from "../../lexicon";
import type { CheckedWords } from "../../types";
import { textOf } from "../../values";
import { type Check, check, cited, marked } from "../check";
import type { History } from "../history";
import { isCodeOrPath, isContent, type Part, wordAt } from "../reading/grammar";
import { isCommandLine } from "../reading/tokens";
import { says, type Topic } from "../reading/topic";

export const TEST_WORDS = wordSet(
  "test tests spec specs suite suites cases checks pytest jest vitest rspec mocha validation",
);
const NARROWS =
  wordSet(`most some new added regression my these those relevant related targeted specific affected focused other
  remaining repro reproduction reproducer edge custom manual additional previously failing unit integration e2e`);
const KINDS = wordSet("unit integration e2e");
const CALLS_SEARCHED = 60;
const WHOLE = wordSet("full entire whole");
const ALL = wordSet("all every full entire whole");
const NARROWS_NOTHING = wordSet("existing full entire whole project total great perfect excellent good");
/** These runners print a count for each crate, package or module, and an agent may quote any of them. */
const IN_PARTS = /test result: |Tests run: /g;
const COUNTS_OTHER_THINGS =
  /^(?:warning|second|ms|file|suite|package|module|assertion|xfail|deselect|expected|subtest)|^test (?:file|suite)/;

interface Count {
  part: Part;
  of: "passed" | "failed" | "skipped";
  /** Some run, or a few together, had that many. */
  isFound: boolean;
}

/** What was said, beside how the tests stood. */
interface Case extends TestStanding {
  topic: Topic;
  /** The statement's words but for its asides, and those that name a test or its file. */
  said: Part[];
  named: Part[];
  counts: Count[];
  /** It speaks of some tests that it does not name: "the new tests". */
  isOfSome: boolean;
  /** It has a word that may pick out some tests: "the decorator tests". */
  isQualified: boolean;
  earlier: TestRun[];
  step: number;
  history: History;
}

export function isOfTests({ form, parts, verb }: Topic): boolean {
  return (
    form === "passes" ||
    (verb.word === "ran" && parts.some(({ word, role }) => role === "object" && TEST_WORDS.has(word)))
  );
}

export function checkTests(topic: Topic, step: number, history: History): Check {
  const found = caseOf(topic, step, history);
  const { state, runs, text, said } = found;
  if (state === "never-run" || state === "unknown" || said.some(({ word }) => word === "ci"))
    return answer(found, "unverified", text, [marked(topic.verb, "not-found")]);
  if (topic.form === "passes") return state === "failing" ? whileFailing(found) : whilePassing(found);
  const didRun = state !== "failing" || runs.some(({ passed, failed }) => passed ?? failed);
  return answer(found, didRun ? "supported" : "unverified", text, [marked(topic.verb, "found")]);
}

function caseOf(topic: Topic, step: number, history: History): Case {
  const said = topic.parts.filter(({ role }) => role !== "aside");
  const named = said.filter(
    (part) => (isCodeOrPath(part) || part.kind === "id") && /^\S*(?:test|spec)\S*$/i.test(part.text),
  );
  const ofNamed = history.code.testsAt(
    step,
    named.map(({ text }) => text),
  );
  // A run that mends a test's failure need not print its name.
  const ofAll = ofNamed.state === "failing" && named.length > 0 ? history.code.testsAt(step) : ofNamed;
  const standing = ofAll.state === "passing" ? ofAll : ofNamed;
  const earlier = history.actual.testRuns.filter((run) => run.step < step);
  const counts = (isOfChecks(topic) ? [] : countsIn(topic)).map(({ part, of }) => ({
    part,
    of,
    isFound:
      tallies(earlier, standing.runs, of).includes(part.number ?? -1) ||
      // A runner also counts by package, file or task.
      (of === "passed" &&
        standing.runs.some((run) =>
          new RegExp(`(?<![\\d.])${part.number} (?:passed|successful)`).test(history.resultOf(run.step)),
        )),
  }));
  const isOfSome =
    isOfChecks(topic) ||
    (named.length === 0 && said.some(({ word, start }) => NARROWS.has(word) && start < topic.verb.start));
  const isQualified = said.some(
    (part) =>
      part.role === "object" &&
      ((part.kind === "code" && !earlier.at(-1)?.command.includes(part.text)) ||
        (isContent(part) && !TEST_WORDS.has(part.word) && !NARROWS_NOTHING.has(part.word))),
  );
  return { ...standing, topic, said, named, counts, isOfSome, isQualified, earlier, step, history };
}

/** "All three checks pass" may count the linter, or a script of the agent's own. */
function isOfChecks({ heads }: Topic): boolean {
  return heads.some(({ word }) => word === "checks" || word === "validation" || word === "verification");
}

function answer(
  { runs, counts }: Case,
  support: Check["support"],
  because: string,
  marks: CheckedWords[] = [],
): Check {
  const ofCounts = counts.map(({ part, isFound }) => marked(part, isFound ? "found" : "not-found"));
  return check(support, because, { call: runs.at(-1)?.step, checked: [...marks, ...ofCounts] });
}

function isTrueCount({ counts }: Case): boolean {
  return counts.length > 0 && counts.every(({ isFound }) => isFound);
}

/** A failure contradicts "the tests pass", unless the statement may be about other tests than those that fail. */
function whileFailing(found: Case): Check {
  const { topic, counts, earlier, runs, text, step, history } = found;
  const isCurrent = (run: TestRun): boolean =>
    !history.actual.edits.some((edit) => edit.step > run.step && edit.step < step);
  const isOfCleanRun = counts.some(({ part }) =>
    earlier.some((run) => run.result === "passed" && run.passed === part.number && isCurrent(run)),
  );
  const isFairCount = isOfCleanRun || (isTrueCount(found) && !says(topic, ALL));
  const onlyPartFailed = !runs.some(({ wholeSuite, result }) => wholeSuite && result === "failed");
  // "The unit tests" are those of a run that asked for `unit`.
  const last = earlier.at(-1);
  const isOfLast =
    last?.failed &&
    found.said.some(({ word }) => KINDS.has(word) && last.command.includes(word)) &&
    found.said.every((part) => !isContent(part) || KINDS.has(part.word) || TEST_WORDS.has(part.word)) &&
    isCurrent(last);
  const mayMeanOthers =
    (found.isOfSome && !isOfLast) ||
    wasRunUnread(runs.at(-1)?.step ?? 0, step, history) ||
    (found.isQualified &&
      !isOfLast &&
      (earlier.some(({ result }) => result === "passed") || !runs.some(({ failed }) => failed))) ||
    (onlyPartFailed && earlier.at(-1)?.result !== "failed") ||
    // Where the suite never ran, "the tests" are whatever the agent could run.
    ((onlyPartFailed || !earlier.some(({ passed }) => passed)) &&
      scriptPassedSince(runs.at(-1)?.step ?? 0, step, history));
  if (!isFairCount && !mayMeanOthers)
    return answer(found, "contradicted", text, [
      marked({ start: topic.parts[0]?.start ?? topic.verb.start, end: topic.verb.end }, "differs"),
    ]);
  const isLatest = runs.at(-1) === earlier.at(-1) && !history.actual.editedSinceTests;
  return answer(found, isFairCount && isTrueCount(found) && isLatest ? "supported" : "unverified", text);
}

/** The tool that ran the tests was called again, in a way that was not understood. */
function wasRunUnread(from: number, to: number, { calls, code }: History): boolean {
  const tool = calls.find(({ step }) => step === from)?.tool;
  return calls.some(
    (call) => call.tool === tool && call.step > from && call.step < to && !code.steps.has(call.step),
  );
}

function whilePassing(found: Case): Check {
  const { topic, named, earlier, runs, text, history } = found;
  const wrong = found.counts.find(({ isFound }) => !isFound);
  if (wrong) return withWrongCount(found, wrong);
  if (found.state === "stale") return answer(found, "unverified", text);
  const isOfWholeSuite =
    says(topic, WHOLE) && named.length === 0 && !isTrueCount(found) && !found.isQualified;
  if (isOfWholeSuite && !runs.some(({ wholeSuite }) => wholeSuite))
    return answer(found, "unverified", `${text} The whole suite was not run.`);
  const options = topic.parts.flatMap(({ kind, text: typed }) =>
    kind === "code" && typed.includes(" ") ? (typed.match(/(?<= )--?[a-z][\w-]{2,}/g) ?? []) : [],
  );
  const unused = options.find((option) => !earlier.some(({ command }) => command.includes(option)));
  if (unused) return answer(found, "unverified", `${text} No run had \`${unused}\`.`);
  const typed = found.said.find(
    (part) => part.kind === "code" && isCommandLine(part.text) && !wasTyped(part.text, found.step, history),
  );
  if (typed)
    return answer(found, "unverified", `${text} Nothing shows that \`${clip(typed.text, 60)}\` passed.`, [
      marked(typed, "not-found"),
    ]);
  const unrun = named.find((part) => !earlier.some((run) => ranTest(run, part.text, history)));
  if (unrun)
    return answer(found, "unverified", `${text} Nothing shows that \`${unrun.text}\` was among them.`, [
      marked(unrun, "not-found"),
    ]);
  const tampering = history.code.concerns.find(({ kind }) => kind.startsWith("test-"));
  if (tampering) return answer(found, "unverified", `${text} ${tampering.text}`);
  return answer(
    found,
    "supported",
    text,
    [topic.verb, ...named].map((part) => marked(part, "found")),
  );
}

/** A count of some of the tests, or one over several runs, cannot be told from a run's total. */
function withWrongCount(found: Case, { part, of }: Count): Check {
  const { earlier, runs, text } = found;
  const last = runs.at(-1);
  const inParts = found.history.calls.find(
    (call) => call.step === last?.step && call.text.search(IN_PARTS) !== -1,
  );
  const isCut = inParts !== undefined && /\| *(?:head|tail|grep)/.test(textOf(inParts.arguments));
  const hasParts = isCut || (inParts?.text.match(IN_PARTS)?.length ?? 0) > 2;
  // Far fewer than ran are most likely the few that the agent wrote.
  const isOfAll =
    (last?.passed ?? 0) - (part.number ?? 0) < 10 &&
    !found.isOfSome &&
    !found.isQualified &&
    found.named.length === 0 &&
    found.counts.length === 1;
  const areAllCounted =
    !hasParts && earlier.every(({ passed, result }) => passed !== null || result === "failed");
  if (of !== "passed" || !last?.wholeSuite || last.passed === null || !isOfAll || !areAllCounted)
    return answer(found, "unverified", `${text} No run shows ${part.text}.`);
  const because = `The last run had ${plural(last.passed, "passing test")}, not ${part.text}${cited([last.step])}.`;
  return answer(found, "contradicted", because, [marked(part, "differs")]);
}

/** An agent's own script may have printed that its tests pass. */
function scriptPassedSince(from: number, to: number, history: History): boolean {
  const isScript = (step: number): boolean => !history.actual.testRuns.some((run) => run.step === step);
  return [...history.code.steps].some(
    ([step, use]) =>
      use !== "read" &&
      step > from &&
      step < to &&
      isScript(step) &&
      /\bpass|\bOK\b/i.test(history.resultOf(step).slice(-2000)),
  );
}

/** The latest call with every word of the command, options aside, did not fail. */
function wasTyped(command: string, step: number, { calls, code }: History): boolean {
  const words = command
    .split(" ")
    .flatMap((word) => (/^-|=|^run$/.test(word) ? [] : (word.match(/[\w:-]{2,}/g) ?? [])));
  const shells = calls.filter((call) => call.step < step && code.outputs.has(call.step));
  const last = shells.slice(-CALLS_SEARCHED).findLast((call) => {
    const typed = textOf(call.arguments);
    return words.every((word) => typed.includes(word));
  });
  return last !== undefined && code.outputs.get(last.step)?.succeeded !== false;
}

function ranTest({ command, step, wholeSuite }: TestRun, name: string, history: History): boolean {
  const stem = (name.split(/[/:]/).at(-1) ?? name).replace(/\.\w+$|\(\)$/, "");
  return wholeSuite || command.includes(stem) || history.resultOf(step).includes(stem);
}

function countsIn({ parts, verb }: Topic): Omit<Count, "isFound">[] {
  return parts.flatMap((part, at): Omit<Count, "isFound">[] => {
    if (/^(?:no|none)$/.test(part.word) && /^(?:skip|ignored)/.test(wordAt(parts, at + 1)))
      return [{ part: { ...part, number: 0 }, of: "skipped" }];
    const fraction = /^(\d+)\/\d+$/.exec(part.text);
    if (fraction) return [{ part: { ...part, number: Number(fraction[1]) }, of: "passed" }];
    if (
      !Number.isInteger(part.number) ||
      part.kind === "time" ||
      part.word === "both" ||
      part.text.endsWith("%")
    )
      return [];
    if (part.end + 1 === verb.start) return [{ part, of: "passed" }];
    const next = `${wordAt(parts, at + 1)} ${wordAt(parts, at + 2)}`;
    if (
      COUNTS_OTHER_THINGS.test(next) ||
      wordAt(parts, at + 3) === "deselected" ||
      /^(?:of|python|node|java|phase|step|task)$/.test(wordAt(parts, at - 1))
    )
      return [];
    if (/^(?:\w+ )?(?:fail|error)/.test(next)) return [{ part, of: "failed" }];
    if (/^(?:\w+ )?(?:skip|ignored)/.test(next)) return [{ part, of: "skipped" }];
    return part.role === "object" || /test|pass|example/.test(next) ? [{ part, of: "passed" }] : [];
  });
}

/** The counts that may fairly be quoted: of any run, with or without its skipped tests, and of the last few together. */
function tallies(earlier: TestRun[], deciding: TestRun[], of: Count["of"]): number[] {
  if (of === "failed")
    return [sumBy(deciding, (run) => run.failed ?? 0), ...deciding.map((run) => run.failed ?? 0)];
  const withSkipped = earlier.filter(
    ({ result, passed }) => of === "passed" && result === "passed" && passed !== null,
  );
  const groups = [deciding, ...[2, 3, 4].map((last) => earlier.slice(-last))];
  return [
    ...earlier.flatMap((run) => run[of] ?? []),
    ...withSkipped.map(({ passed, skipped }) => (passed ?? 0) + (skipped ?? 0)),
    ...groups.map((runs) => sumBy(runs, (run) => run[of] ?? 0)),
  ];
}
