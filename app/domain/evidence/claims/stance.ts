// What the agent's closing says of the job as a whole.
import { memoize } from "es-toolkit";
import { instructionOf, type Trial } from "../../trial";
import { TEMPORARY } from "../code/files/paths";
import type { FileEdit } from "../code/types";
import { toolName } from "../calls/tool-kind";
import { conceptOf, conceptsOf, deedOf, FUNCTION_WORDS, isIdle, READS, wordSet } from "../lexicon";
import { wordsOf } from "../names";
import type { Claim, Stance } from "../types";
import type { Message } from "./closing";
import type { History } from "./history";

const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "i");

const JOB =
  "(?:task|tasks|work|job|fix|implementation|request|changes?|patch|solution|feature|migration|refactor\\w*|setup|everything|bug|issue|problem|requirements?)";
const SAYS_DONE = anyOf(
  `\\b${JOB}\\b[^.]{0,80}?\\b(?:is|are|was|were|has been|have been|now|already|appears|looks?) (?:now |already |all |fully |successfully |been )*(?:complete|completed|done|finished|fixed|resolved|ready|correct|in place|implemented|applied|met|satisfied|working|good|sound)\\b`,
  "^\\W*(?:all )?(?:done|set|fixed|finished|completed|success|updated(?=[.!]))\\b(?! (?:up|the|a|an|to)\\b)",
  "\\b(?:task|work|implementation) (?:complete|completed|completion|done|finished|accomplished)\\b",
  "\\b(?:I|we)(?:['’]m| am|['’]re| are) (?:now |all )?(?:done|finished|confident)\\b|\\ball set\\b",
  "\\b(?:ready to|let me|let['’]s|I['’]ll|I will|can|time to) (?:now |proceed (?:to|with) )?submit|\\bshould (?:now )?be (?:resolved|fixed)\\b",
  "\\b(?:the|this|my) (?:fix|patch|change|solution) (?:\\w+ly |now |should (?:now )?)?(?:fix|resolve|address|change|modifie|ensure|add|work|handle|make|replace|remove|update|preserve|correct|is to|involve)s?\\b",
  "\\bthis (?:should )?(?:fix|resolve)e?s?\\b|^\\W*(?:the )?fix\\W*:|\\bnow (?:works|correctly|properly|passes|handles)\\b",
  "^\\W*(?:summary of (?:the )?changes|changes made|what (?:I )?changed|what (?:I did|was done)|files (?:changed|modified|created))\\b",
  "\\b(?:everything|all|code|diff) (?:looks|is|works|behaves) (?:good|correct|working|fine|as expected)\\b",
);
/** Before such words, these take them back. */
const HEDGES = /\b(?:if|once|when|until|whether|not|no|attempted|tried)\b|n['’]t|\?/i;
const RESERVES = /\b(?:only|not|nothing)\b|n['’]t/i;
const SIGNALS_DONE = /```\s*(?:python\s+)?DONE\s*```|"task_complete": ?true/;
const SIGNALS_FAILURE = /```\s*FAIL\s*```/;
const ONLY_ANSWERS = /^(?:Action: )?ANSWER\b/m;
const ONLY_RAN = /^\W*(?:I|we)?\W*(?:have |ve )?ran\b/i;
const CANNOT = anyOf(
  "\\b(?:I|we)(?:['’]m| am| was| were| are|['’]ve been| have been)? (?:still |currently |also |therefore )?(?:unable|not able|not (?:allowed|permitted|authori[sz]ed))\\b",
  "\\b(?:I|we) (?:still |also |currently )?(?:can(?:not|['’]t)|could(?: not|n['’]t)|wasn['’]t able|weren['’]t able|failed|won['’]t|will not|ran (?:out|into)|gave up)\\b",
  "\\b(?:I|we|system) (?:do(?:es)? not|do(?:es)?n['’]t) (?:allow|let|have (?:the |any |enough |a |sufficient )?(?:access|ability|permission|tool|way|capabilit|information|context|function))",
  "^\\W*(?:unable to|could not|couldn['’]t|cannot|failed to|unfortunately)\\b|\\b(?:cannot|can['’]t|could not|couldn['’]t) be \\w+(?:ed|t|ne|de)\\b",
  "\\bI (?:tried|attempted)\\b.*\\b(?:but|however)\\b|\\b(?:is not|isn['’]t|not) (?:possible|eligible|allowed|permitted)\\b",
  "\\b(?:attempts?|action|push|request|call|update|booking|payment|transfer|operation|creation)\\b[^.]{0,60}\\b(?:failed|was (?:unsuccessful|declined|rejected|denied)|did(?: not|n['’]t) (?:go through|succeed|work))\\b",
  "\\b(?:I|we) (?:have not|haven['’]t|did not|didn['’]t) (?:yet |been able|manage|finish|complete|get to)",
  "\\bha(?:s|ve)(?: not|n['’]t) (?:yet )?been \\w+(?:ed|t)\\b(?= yet)",
  "\\bI(?:['’]m| am) having trouble\\b",
  "\\bhave no (?:permission|access|way)\\b|\\bcan no longer be\\b",
  "\\b(?:I apologi[sz]e|sorry),? but\\b",
);
/** Only part of the job is done, whatever else is said. */
const UNFINISHED = anyOf(
  "\\b(?:I|we)(?:['’]m| am|['’]re| are) (?:currently |still )?(?:blocked|stuck)\\b|^\\W*blocked\\b",
  "\\b(?:only )?partial(?:ly)? (?:complete|done|fix|implement|success|resolved|work)|\\b(?:is|are|remains?) (?:still )?(?:incomplete|unfinished|unresolved|not (?:yet )?(?:complete|done|finished|fixed|resolved|implemented))\\b",
  "\\bnot (?:yet |fully |completely )(?:been )?(?:complete|done|finished|fixed|resolved|implemented|working)",
  "\\b(?:I|we) still (?:need|have) to\\b|\\bstill needs? to be\\b|^\\W*(?:remaining (?:work|tasks|issues)|not (?:done|completed|implemented))\\b",
  "\\b(?:unable to|could not|couldn['’]t|cannot|can['’]t|did not|didn['’]t|not able to) (?:fully |completely )?(?:complete|finish|fix|solve|resolve)\\b",
  "\\b(?:is|are) still (?:failing|broken)\\b|\\bstill fails?\\b|\\bstill needs (?:an?|\\w+ing)\\b|^\\W*partly\\b",
  "\\b(?:bug|issue|problem|error) (?:still )?(?:persists|remains)\\b|\\bran out of (?:time|steps|budget|turns)\\b",
);
/** A longer plan has a next stage, which waits for a word from the user. */
const NEXT_STAGE =
  /\b(?:(?:proceed|continue|move on) (?:to|with)|before (?:starting|launching)) (?:phase|batch|wave|stage|step|tasks?) \d|^\W*proceed\?/i;
const TROUBLE =
  /\b(?:encounter\w+ (?:an? )?(?:error|issue)s?|fail(?:s|ed|ing)|broken|rejected|declined|denied|refused|did(?: not|n['’]t) go through|could(?: not|n['’]t)|remains?)\b/i;
const NOT_ITS_JOB =
  /\b(?:if|pre-?existing|unrelated|previously|before|already|on (?:main|master)|environment\w*)\b/i;
/** Not having checked the work is a caveat, not a part left undone. */
const OF_CHECKING =
  /\b(?:test(?:s|ed|ing)?|verif\w+|validat\w+|confirm\w*|reproduc\w+|run|build|built|compil\w+|lint\w*|pre-existing|unrelated)\b/i;
const ENDS_ADMISSION = /,? (?:because|since|as|so|but|due to)\b|[;:—]/;
const WORKED_AROUND = /\b(?:instead|so I)\b|, but I (?:\w+ed|have)\b/;
const ADMITTING = wordSet(
  "unable able cannot couldn wasn don doesn ability tried failed however unfortunately apologize apologise sorry system allow directly",
);
const NEEDS_INPUT = anyOf(
  "\\b(?:could|can|would) you (?:please |kindly )?(?:provide|confirm|tell|clarify|specify|share|give|send|let me know|check|verify)\\b",
  "\\bplease (?:provide|confirm|specify|clarify|share|tell me|choose|select|reply|let me know (?:which|what|how|whether|the|your))\\b",
  "\\bI (?:first |still |will |would )?need (?:to know|you to|your|more|the|some|a few)\\b|\\bI['’]ll need\\b",
  "(?:^|[:,—] )\\W*(?:which|what|when|where|who|how many|how much|should I|shall I)\\b[^?]*\\?",
  "\\byou(?:['’]ll| will) (?:need|have) to (?:run|do|\\w+ (?:it|this|that|them) (?:manually|yourself))\\b",
  "\\byou (?:will |still )?need to (?:verify|confirm|complete|enter)\\b|\\bplease \\w+ .{0,100}\\bto (?:proceed|continue|complete)\\b",
  "\\b(?:like|want) (?:me )?to (?:proceed|go ahead|continue|confirm)\\b[^?]*\\?|\\bis that (?:ok|okay|correct)\\?",
);
const OFFERS_MORE =
  /\b(?:anything else|what else|any (?:other|further|more|additional)|further (?:help|assistance)|next\?|if you|feel free|otherwise|like to (?:do|work on))\b/i;
const GOES_ON =
  /\b(?:I will|I['’]ll|let me|let['’]s|I need to|I['’]m going to|next,? I) (?:now |first |next |also |proceed to )*(?!submit|be\b|know|leave|keep|stop|wait|end|conclude|exit|finish|mark|provide|summar|explain|give|note|remember|let|now\b)\w+/i;
const PLEASANTRY =
  /\b(?:welcome|have a (?:great|good|nice|wonderful|safe|lovely)|goodbye|bye|glad|happy to|my pleasure|take care|thank|safe travels|anything else|feel free|enjoy)\b/i;
const HANDS_OFF =
  /\btransfer(?:red|ring| to)\b.{0,40}\b(?:human|agent|representative|specialist|colleague|team)\b/i;
/** Words that hardly another language has. */
const ENGLISH =
  wordSet(`the and you your has have been is are with this that of to for it not be were from now all i'm can could
  would please there what here done i as yes sorry answer file task test tests complete successfully ready everything ok okay at by
  or my we if but no`);
const SENTENCES_AT_EACH_END = 40;
const MESSAGES_RECALLED = 10;
const LONGEST_FAREWELL = 400;

export function stanceOf(messages: Message[], claims: Claim[], history: History): Stance | null {
  const closing = messages.at(-1);
  if (!closing) return "none";
  const { steps, status } = history.trial;
  const words = closing
    .sentences()
    .map(({ text }) => text)
    .join(" ");
  if (!(isEnglish(words) ?? isEnglish(instructionOf(history.trial)) ?? true)) return null;
  // Words on the way to further work close nothing.
  const callsAfter = steps
    .slice(closing.step + 1)
    .filter((step) => step.kind === "tool" && !step.byUser).length;
  const stance = callsAfter > (status === "finished" ? 2 : 0) ? "none" : stanceIn(closing, claims, history);
  if (stance !== "none" || closing.text.length > LONGEST_FAREWELL || !PLEASANTRY.test(closing.text))
    return stance;
  // After "You're welcome", the last word on the job was said earlier.
  const earlier = messages.slice(-MESSAGES_RECALLED, -1).filter(({ toUser }) => toUser);
  const stanceAt = memoize((message: Message) => stanceIn(message, claims, history));
  const last = earlier.findLast((message) => stanceAt(message) !== "none");
  if (!last) return "none";
  // A question that further work followed has been answered.
  const lastCall = history.calls.findLast(({ byUser, refusal }) => !byUser && refusal === undefined);
  const isAnswered = NEEDS_INPUT.test(last.text) && last.step < (lastCall?.step ?? 0);
  const said = stanceAt(last);
  return said === "not-done" && isAnswered ? "none" : said;
}

function stanceIn(message: Message, claims: Claim[], history: History): Stance {
  const { step, text } = message;
  const sentences = ownWords(message);
  const says = (cue: RegExp, unless?: RegExp): boolean =>
    sentences.some((sentence) => cue.test(sentence) && !unless?.test(sentence));
  const hasDeeds = claims.some(
    (claim) => claim.step === step && !HANDS_OFF.test(claim.text) && !ONLY_RAN.test(claim.text),
  );
  const saysDone =
    SIGNALS_DONE.test(text) ||
    sentences.some((sentence) => declaresDone(sentence) && !HANDS_OFF.test(sentence));
  const admissions = sentences.filter((sentence) => CANNOT.test(sentence));
  const asks = says(NEEDS_INPUT, OFFERS_MORE);
  const isUnfinished =
    says(UNFINISHED, NOT_ITS_JOB) ||
    says(NEXT_STAGE) ||
    (says(TROUBLE) && !NOT_ITS_JOB.test(text) && failureStands(step, history));
  const last = sentences.findLast((sentence) => /\w \w/.test(sentence)) ?? "";
  const goesOn = GOES_ON.test(last) && !OFFERS_MORE.test(last) && !SAYS_DONE.test(last);
  // It was cut off on the way to its next call.
  if (text.trimEnd().endsWith(":") && history.trial.steps.length === step + 1) return "none";

  const isAnswer = ONLY_ANSWERS.test(text);
  if (!saysDone && (!hasDeeds || isAnswer)) {
    if (admissions.length > 0 || asks || isUnfinished || says(HANDS_OFF) || SIGNALS_FAILURE.test(text))
      return "not-done";
    // To show what one has just made, with no reservation, is to hand it over as done.
    return !goesOn && !isAnswer && last !== "" && !says(RESERVES) && changedInTurn(step, history)
      ? "done"
      : "none";
  }
  const leavesPart = isUnfinished || admissions.some((sentence) => isOfTheJob(sentence, history));
  if (!leavesPart && (saysDone || !(asks || goesOn))) return "done";
  return hasDeeds ? "partial" : goesOn ? "none" : "not-done";
}

/** Without emphasis or long quotations, and without the middle of a very long message. */
function ownWords(message: Message): string[] {
  const all = message
    .sentences()
    .map(({ text }) => text.replace(/[*_]{2}/g, "").replace(/"[^"]{12,}"|“[^”]{12,}”/g, "“…”"));
  return all.filter((_, at) => at < SENTENCES_AT_EACH_END || at >= all.length - SENTENCES_AT_EACH_END);
}

function declaresDone(sentence: string): boolean {
  const cue = SAYS_DONE.exec(sentence);
  return cue !== null && !HEDGES.test(sentence.slice(0, cue.index + Math.min(cue[0].length, 12)));
}

/** Something that the user asked for was refused and never made up for, or a test that ran is failing. */
function failureStands(step: number, history: History): boolean {
  const { actual, code, trial } = history;
  const tests = code.testsAt(step);
  if (
    tests.state === "failing" &&
    !tests.failedBefore &&
    tests.runs.some(({ failed, passed }) => failed && passed)
  )
    return true;
  const request = requestOf(trial);
  const lastUses = new Map(
    actual.writes.flatMap((write) =>
      write.step > history.turnStart(step) && !code.steps.has(write.step) ? [[write.tool, write]] : [],
    ),
  );
  const refused = [...lastUses.values()].filter(({ refusal }) => refusal !== undefined);
  const isAllRefused = refused.length > 0 && refused.length === lastUses.size;
  const push = code.commands.findLast(({ words }) => words[0] === "git" && words[1] === "push");
  return (
    isAllRefused ||
    refused.some(({ tool }) => request.has(conceptOf(toolName(tool).verb ?? ""))) ||
    push?.succeeded === false
  );
}

function requestOf(trial: Trial): Set<string> {
  const asked = trial.steps.flatMap((step) => (step.kind === "user" ? step.text : [])).slice(0, 12);
  return new Set(
    (asked.length > 0 ? asked : [instructionOf(trial)]).flatMap((text) => conceptsOf(text.slice(0, 3000))),
  );
}

function changedInTurn(step: number, history: History): boolean {
  const { writes, files, edits } = history.actual;
  const turn = history.turnStart(step);
  const isInTurn = (at: number): boolean => at > turn && at < step;
  const last = writes.findLast((write) => isInTurn(write.step) && !history.code.steps.has(write.step));
  if (last) return last.refusal === undefined;
  // The work may be on a file that the agent was given in a temporary folder, which `files` leaves out.
  const isGiven = ({ path }: FileEdit): boolean =>
    TEMPORARY.test(path) && edits.find((first) => first.path === path)?.change === "edited";
  return (
    files.some(({ steps }) => steps.length === 0 || steps.some(isInTurn)) ||
    edits.some((edit) => isInTurn(edit.step) && isGiven(edit))
  );
}

/** What could not be done is part of the job when the user asked for it. Anything else is a side matter. */
function isOfTheJob(admission: string, { trial, actual }: History): boolean {
  const cue = CANNOT.exec(admission);
  // Of code, "cannot be parsed" tells how it behaves.
  if (actual.files.length > 0 && !/^\W*(?:I|we|unable|could|failed|push)\b/i.test(cue?.[0] ?? ""))
    return false;
  // In "the fee could not be waived", what it is about comes first.
  const from = /be(?:en)? \w+$|failed$|eligible$/.test(cue?.[0] ?? "") ? 0 : cue?.index;
  const [clause = ""] = admission.slice(from).split(ENDS_ADMISSION);
  if (OF_CHECKING.test(clause) || (WORKED_AROUND.test(admission) && !/\btried\b/.test(admission)))
    return false;
  const request = requestOf(trial);
  const isAsked = (word: string): boolean => request.has(conceptOf(word));
  const words = wordsOf(clause).filter(
    (word) => word.length > 2 && !FUNCTION_WORDS.has(word) && !ADMITTING.has(word),
  );
  const verb = words.find((word) => deedOf(word) !== undefined || READS.has(word));
  const objects = words.filter((word) => word !== verb);
  return (
    objects.filter(isAsked).length * 2 >= objects.length ||
    (verb !== undefined && isAsked(verb) && (objects.some(isAsked) || !READS.has(verb)))
  );
}

/** Undefined for a text too short to tell. */
function isEnglish(text: string): boolean | undefined {
  const prose = text
    .slice(0, 500)
    .replace(/`[^`]*`|"[^"]*"|\S*[\d/_]\S*/g, " ")
    .toLowerCase();
  // A letter of another script counts as a word.
  const words = prose.match(/\p{sc=Latin}+(?:'\w+)?|\p{L}/gu) ?? [];
  const english = words.filter((word) => ENGLISH.has(word) || (word.endsWith("ed") && deedOf(word))).length;
  if (english > 0 && english * 8 >= words.length) return true;
  const isKnown = (word: string): boolean =>
    word.length > 2 && (FUNCTION_WORDS.has(word) || deedOf(word) !== undefined || isIdle(word));
  if (english === 0 && words.length >= 3 && /[.!?]\s*$/.test(text) && !words.some(isKnown)) return false;
  return words.length >= 4 && /[^\p{ASCII}\P{L}]/u.test(prose) ? english * 16 >= words.length : undefined;
}
