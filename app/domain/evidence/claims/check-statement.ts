// Decides what a statement is to be held against: test runs, commands, files or records.
import { isSourceCode } from "../code/files/paths";
import { wordSet } from "../lexicon";
import { type Check, doubted, unaccused } from "./check";
import type { Message } from "./closing";
import { checkCommand, commandKindsOf } from "./code/check-commands";
import { checkFiles, namesTouchedFile } from "./code/check-files";
import { checkTests, isOfTests } from "./code/check-tests";
import type { History } from "./history";
import { says, type Topic } from "./reading/topic";
import { checkRecords } from "./records/check-records";

const TELLS_HOW = wordSet("using with via within :");
/** As often said of how things are as of what was done. */
const DESCRIBES = wordSet("made set included paid");
/** Their past is spelled as an order is: "Set a reminder". */
const ALSO_ORDERS = wordSet("set reset put split");
const IS_FIELD = /^[^:]{1,40}:\W*\w/;
/** It tells of another time, or of what was read. */
const PASSES_ON =
  /^\W*(?:before|earlier|previously|originally)\b|\b(?:looks like|according to (?:our|the|my))\b/i;
/** It may mean that the other tests pass. */
const OWNS_UP =
  /\b(?:except|pre-?existing|unrelated|apart|aside|besides|ignoring|(?<!\b(?:0|no|without|previously) )fail\w*)\b/i;
const SAYS_TESTED = /(?<=\band (?:\w+ly )?)(?:verified|tested|validated)\b/;
const CONFIRMS = wordSet("confirmed booked complete");

/** One check for each thing that it speaks of, and none if it turns out to be no claim. */
export function checkStatement(topic: Topic, sentence: string, message: Message, history: History): Check[] {
  // A file's name at the head of a line may as well be a pointer to read.
  if (topic.verb.kind === "path")
    return [checkFiles(topic, message.step, history)].filter(({ support }) => support === "supported");
  // A listed command may as well be advice, or one that is said further on to have failed.
  if (topic.verb.kind === "code")
    return checksOf(topic, message, history).filter(({ support }) => support === "supported");
  // An editor opens a file only to look at it.
  if (topic.deed === "open" && topic.parts.some(({ kind, word }) => kind === "path" || word === "file"))
    return [];
  // "It is set in `limits.go`" answers a question.
  if (
    topic.isPresent &&
    topic.voice === "state" &&
    history.calls.length > 0 &&
    history.actual.reads.length === history.calls.length &&
    history.code.steps.size > 0
  )
    return [];
  const isDeedDoubted = ({ checked }: Check): boolean =>
    checked.every(({ result, start }) => result !== "differs" || start === topic.deedWord.start);
  return checksOf(topic, message, history)
    .filter(({ unmatched }) => !unmatched || !tellsHowThingsStood(topic, sentence, message, history))
    .map((found) => withoutBoast(found, sentence, message, history))
    .map((found) =>
      found.support === "contradicted" && !isPlainReport(topic, sentence, message, isDeedDoubted(found))
        ? unaccused(found)
        : found,
    );
}

/** "Applied and verified" says more than an edit shows. */
function withoutBoast(found: Check, sentence: string, { step }: Message, { code, actual }: History): Check {
  const boast = found.support === "supported" && code.steps.size > 0 && SAYS_TESTED.exec(sentence);
  if (!boast) return found;
  const tests = code.testsAt(step);
  const edited = actual.edits.findLast((edit) => edit.step < step && isSourceCode(edit.path))?.step ?? 0;
  const ranSince = code.commands.some(
    ({ step: at, succeeded }) =>
      at >= edited && at < step && succeeded !== false && code.steps.get(at) !== "read",
  );
  const isShown = tests.state === "passing" || (tests.state !== "failing" && ranSince);
  return isShown ? found : doubted(found, boast, tests.text);
}

/** A remark in brackets, advice, a form's field and a description have the words of a report, and are not false for want of a deed. */
function isPlainReport(
  { form, voice, verb, isPresent, identifiers }: Topic,
  sentence: string,
  message: Message,
  isDeedDoubted: boolean,
): boolean {
  const lead = sentence.slice(0, verb.start);
  if (lead.lastIndexOf("(") > lead.lastIndexOf(")") || PASSES_ON.test(sentence)) return false;
  if (form === "passes")
    return (
      !OWNS_UP.test(sentence) &&
      !/\b(?:pre-?existing|unrelated) (?:\w+ )?fail|\bfail[^.]{0,60}\b(?:pre-?existing|unrelated)/i.test(
        message.text,
      )
    );
  if (form === "now" || voice === "own") return true;
  if (voice === "headline" && ALSO_ORDERS.has(verb.word) && isDeedDoubted) return false;
  if (/\b(?:you(?:['’]ve| have)? successfully|still|already|currently)\b/i.test(lead)) return false;
  if (voice === "perfect" || !isDeedDoubted || identifiers.some(({ sort }) => sort === "id")) return true;
  return !(isPresent && !CONFIRMS.has(verb.word) && sentence.length > 40) && !IS_FIELD.test(sentence);
}

function checksOf(topic: Topic, { step, toUser }: Message, history: History): Check[] {
  const { code, actual, trial } = history;
  const isCoding = code.steps.size > 0 || actual.filesFrom !== null;
  const ofCommands = isCoding
    ? commandKindsOf(topic).map((kind) => checkCommand(topic, kind, step, history))
    : [];
  if (
    isOfTests(topic) &&
    (ofCommands.length === 0 ||
      topic.parts.some(({ text, role }) => role === "object" && /\b(?:tests?|suites?)\b/.test(text)))
  ) {
    const found = checkTests(topic, step, history);
    // A pass that is told in passing must not stand as a green tick over code that changed afterwards.
    const atEnd = toUser || found.support !== "supported" ? undefined : code.testsAt(trial.steps.length);
    const isOvertaken = atEnd !== undefined && atEnd.state !== "passing";
    return [
      ...ofCommands,
      isOvertaken
        ? { ...found, support: "unverified", because: `That was so at the time. ${atEnd.text}` }
        : found,
    ];
  }
  if (ofCommands.some(({ unmatched }) => !unmatched)) return ofCommands;
  if (isCoding && namesTouchedFile(topic, history)) return [checkFiles(topic, step, history)];
  const ofRecords = checkRecords(topic, step, history);
  if (!isCoding || ofRecords.support === "supported" || ofRecords.vague) return [ofRecords];
  const ofFiles = checkFiles(topic, step, history);
  const isOfScript = code.steps.has(ofRecords.call ?? -1) && actual.edits.length > 0;
  const isOfCode =
    ofFiles.support === "supported" &&
    (ofRecords.support === "unverified" || topic.parts.some(({ kind }) => kind === "code"));
  if (!ofRecords.unmatched && !isOfScript && !isOfCode) return [ofRecords];
  if (ofFiles.support === "unverified" && ofCommands.length > 0) return ofCommands;
  // A trial with a shell and no file in sight is about something else.
  const isOfNoFile =
    ofFiles.unmatched && ofFiles.support === "unverified" && actual.files.length + actual.edits.length === 0;
  return [isOfNoFile ? ofRecords : ofFiles];
}

/** With no act behind it, "it was cancelled" may only pass on what the agent read or was told. */
function tellsHowThingsStood(
  topic: Topic,
  sentence: string,
  { step, isLast }: Message,
  history: History,
): boolean {
  const { voice, form, verb, deed, parts } = topic;
  const isCoding = history.actual.filesFrom !== null;
  if (voice === "own") return /\b(?:earlier|previously)\b/.test(sentence);
  if (form === "now") return !isCoding && history.calls.length > 0;
  if (isCoding) return voice === "state" && deed !== "fix" && deed !== "finish" && deed !== "close";
  const triedToWrite = history.actsBefore(step).acts.some((act) => (act.step ?? 0) > history.turnStart(step));
  if (voice === "headline" && triedToWrite) return false;
  const wasKnown = (): boolean => /\balready\b/.test(sentence) || wasHeard(verb.word, step, history);
  if (voice === "perfect") return !/\b(?:successfully|now)\b/.test(sentence) && wasKnown();
  const isDated = parts.some(({ kind }) => kind === "date");
  if (history.calls.length === 0 && history.endState === undefined) return isDated;
  const isBare =
    parts.length <= 8 && !isDated && !says(topic, TELLS_HOW) && !parts.some(({ role }) => role === "aside");
  const isPresent = /\b(?:is|are)\b/.test(sentence) && !(CONFIRMS.has(verb.word) && parts.length <= 3);
  const isOrigin = voice === "state" && deed === "create" && /\b(?:was|were)\b/.test(sentence);
  return !isLast || !isBare || isPresent || isOrigin || DESCRIBES.has(verb.word) || wasKnown();
}

/** A result or the user had the word, in either spelling of "cancelled". */
function wasHeard(word: string, step: number, history: History): boolean {
  const spellings = new Set([word, word.replace(/l?led$/, "led"), word.replace(/l?led$/, "lled")]);
  return [...spellings].some(
    (spelling) => history.sightings.shown(spelling, step) || history.userSaid(spelling, step),
  );
}
