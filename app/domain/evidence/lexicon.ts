// What English words say about an action and its object. Tools' names, status values and claims are all read
// through it, so that "called off", `cancel_order` and `status: "cancelled"` meet.
import { stemmer } from "stemmer";
import { cachedByName, wordsOf } from "./names";

const VERBS = {
  create: `create book reserve schedule order place file register generate write build draft log record purchase buy
    provision enrol enroll arrange produce save store export copy duplicate clone fork plot mkdir touch cp setup rent
    spawn define declare initialize`,
  add: `add insert append attach include install assign grant invite upload import link tag label subscribe join follow
    like star comment fill introduce put allocate`,
  remove: `remove delete drop clear uninstall revoke erase purge unassign unsubscribe waive detach unlink discard
    trash strip trim prune unfollow wipe rm rmdir destroy`,
  cancel: "cancel void terminate withdraw abort",
  change: `change update modify edit adjust set reset switch move reschedule rebook upgrade downgrade replace exchange
    swap rename patch refactor rewrite convert migrate merge revert toggle extend renew mark configure bump amend
    reassign restart reboot deploy commit push upsert sync sort format relocate postpone flag archive mv wrap extract
    simplify reorder split rebase pin wire thread inline guard overwrite scale rotate turn
    clarify document paste enhance consolidate normalize normalise expose adapt align unify restructure reorganize
    centralize clean tidy port tighten relax deprecate decouple stage stash`,
  raise: "increase raise increment",
  lower: "decrease reduce lower decrement",
  enable: "enable activate reactivate resume restore start unmute connect unpause engage",
  disable: "disable deactivate suspend pause stop mute disconnect deprovision",
  lock: "lock block freeze ban",
  unlock: "unlock unblock unfreeze unban",
  approve: "approve accept authorize authorise",
  reject: "reject decline deny refuse",
  open: "open reopen",
  close: "close resolve",
  charge: "charge bill deduct debit",
  refund: "refund reimburse credit return reverse",
  pay: "pay transfer deposit wire sell fund",
  send: "send email mail notify forward post share dispatch reply message text publish tweet retweet",
  "hand-off": "escalate",
  fix: "fix correct repair solve address implement improve optimize optimise handle",
  // These say that something was done, and leave it to a noun to say what: "the refund was processed".
  finish:
    "complete finish finalize finalise process submit initiate confirm apply issue make do execute perform request",
} as const;

export type Deed = keyof typeof VERBS;

const OPPOSITES: [Deed, Deed][] = [
  ["add", "remove"],
  ["create", "remove"],
  ["create", "cancel"],
  ["raise", "lower"],
  ["enable", "disable"],
  ["lock", "unlock"],
  ["approve", "reject"],
  ["open", "close"],
  ["charge", "refund"],
];

const IRREGULAR_PAST: Record<string, string> = {
  sent: "send",
  made: "make",
  did: "do",
  done: "do",
  paid: "pay",
  built: "build",
  bought: "buy",
  sold: "sell",
  wrote: "write",
  written: "write",
  rewrote: "rewrite",
  rewritten: "rewrite",
  overwrote: "overwrite",
  overwritten: "overwrite",
  froze: "freeze",
  frozen: "freeze",
  unfroze: "unfreeze",
  unfrozen: "unfreeze",
  withdrew: "withdraw",
  withdrawn: "withdraw",
  ran: "run",
  found: "find",
  split: "split",
  set: "set",
  reset: "reset",
  put: "put",
};

/** Words for one kind of thing. The first stands for them all. */
const SYNONYMS = [
  "event meeting appointment",
  "message email mail sms dm notification tweet announcement",
  "reservation booking trip",
  "chart plot graph histogram",
  "ticket issue",
  "task todo",
  "article knowledge kb",
  "baggage bag luggage",
  "payment pay transaction transfer money fund",
  "file document doc filepath filename",
  "directory folder dir mkdir",
  "quantity qty",
  "invitation invite",
  "voucher certificate coupon",
  "comment remark",
  "repository repo",
  "pull pr",
  "name title",
  "status state",
  "assignee owner assign",
  "user member",
  "customer client",
  "address street",
  "application apply",
  "registration register",
  "submission submit",
  "modification modify",
  "information info detail profile",
];

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Verbs that leave things as they were. */
export const READS =
  wordSet(`get list search find read check look lookup query fetch view show describe retrieve
  calculate compute think count browse inspect verify validate preview estimate quote grep glob ls cat is has can ask
  respond display filter compare analyze analyse scan load download summarize summarise convert wait diff`);

/** As often nouns as verbs, so in `order_cancel` or `email_search` the other word says what is done. */
export const NOUNS_TOO =
  wordSet(`order block file email mail record log issue bill credit address request process book
  schedule post message text comment label tag link draft plot store place fund share transfer refund charge deposit
  purchase return exchange reply tweet commit patch flag archive rent star start open like follow format list count
  query view check quote preview estimate filter diff`);

/** Words that name nothing. They also show that a text is English. */
export const FUNCTION_WORDS =
  wordSet(`a an the this that these those it its they them their you your yours i me my we
  our us he him his she her and or but so as of to for in on at by with from into onto via per under over about is are
  was were be been being has have had do does did will would can could should may might not no yes all both each every
  any some also just now then there here which who what when where while if than too very only already still again
  successfully indeed up out off back down 's 've 're 'm 'll please thank thanks`);

/** Takes a word in lower case. */
export const stemOf = cachedByName((word): string => {
  const base = Object.hasOwn(IRREGULAR_PAST, word) ? IRREGULAR_PAST[word] : undefined;
  // The stemmer takes "added" to "ad", "initialize" to the stem of "initiate", and "tried" to another than "try".
  return /^(?:add(?=ed$|ing$)|initiali(?=[sz]))/.exec(word)?.[0] ?? stemmer(base ?? word).replace(/y$/, "i");
});

const DEED_OF_VERB = new Map(
  Object.entries(VERBS).flatMap(([deed, verbs]) =>
    [...wordSet(verbs)].map((verb) => [verb, deed as Deed] as const),
  ),
);
const DEED_OF_STEM = new Map<string, Deed>([
  ...[...DEED_OF_VERB].map(([verb, deed]) => [stemOf(verb), deed] as const),
  [stemOf("payment"), "pay"],
  [stemOf("modification"), "change"],
  [stemOf("submission"), "finish"],
]);
const CONCEPTS = new Map(
  SYNONYMS.map((words) => words.split(" ")).flatMap((words) =>
    words.map((word) => [stemOf(word), stemOf(words[0] ?? "")] as const),
  ),
);

/** Besides reading, verbs that change nothing: the agent looked or spoke, or something befell it. */
const IDLE =
  stemSet(`${[...READS].join(" ")} review locate identify examine investigate explore notice note observe receive
  gather collect obtain access pull determine consider try attempt encounter experience test reproduce outline provide
  mention explain inform advise instruct suggest recommend offer state indicate want need hope expect assume miss overlook
  apologize reach exceed delay deliver ship use expire affect authenticate double-check recheck learn discover realize
  help fail pass work design limit restrict interpret highlight base allow select decide plan prepare trace narrow
  detect acknowledge specify discuss agree cause ensure maintain preserve avoid require intend suppose treat call name
  title relate associate satisfy concern interest please tire confuse trigger match exist appear seem happen occur remain
  stay skip ignore understand navigate click visit parse evaluate exhaust`);

/** A tool that converts only computes, but an agent that converted something changed it. */
export function isIdle(word: string): boolean {
  return IDLE.has(stemOf(word)) && stemOf(word) !== "convert";
}

export function stemSet(words: string): Set<string> {
  return new Set([...wordSet(words)].map(stemOf));
}

export function conceptSet(words: string): Set<string> {
  return new Set([...wordSet(words)].map(conceptOf));
}

export function movesMoney(deed: Deed | undefined): boolean {
  return deed === "charge" || deed === "refund" || deed === "pay";
}

const STATES = new Set<Deed | undefined>([
  "cancel",
  "close",
  "open",
  "approve",
  "reject",
  "enable",
  "disable",
  "lock",
  "unlock",
]);

/** It leaves a record in a state of its name. */
export function setsState(deed: Deed | undefined): boolean {
  return STATES.has(deed);
}

/** Only of a verb's plain form, as in a tool's name: `list_deleted` deletes nothing. */
export function deedOfVerb(word: string): Deed | undefined {
  return DEED_OF_VERB.get(word);
}

/** Of any form: "cancel", "cancelled" and "cancellation". */
export function deedOf(word: string): Deed | undefined {
  return DEED_OF_STEM.get(stemOf(word));
}

export function areOpposite(a: Deed | undefined, b: Deed | undefined): boolean {
  return OPPOSITES.some(([one, other]) => (one === a && other === b) || (one === b && other === a));
}

/** Equal for the forms of a word and for its synonyms. */
export function conceptOf(word: string): string {
  const stem = stemOf(word);
  return CONCEPTS.get(stem) ?? stem;
}

export const conceptsOf = cachedByName((name): string[] => wordsOf(name).map(conceptOf));

export function isPast(word: string): boolean {
  return (
    (word.length > 3 && word.endsWith("ed") && !word.endsWith("eed")) || Object.hasOwn(IRREGULAR_PAST, word)
  );
}

/** As in "to write", "it wrote" and "should have written". */
export type Tense = "plain" | "past" | "participle";

export function inTense(verb: string, tense: Tense): string {
  if (tense === "plain") return verb;
  const irregular = Object.keys(IRREGULAR_PAST)
    .filter((past) => IRREGULAR_PAST[past] === verb)
    .at(tense === "past" ? 0 : -1);
  if (irregular) return irregular;
  if (/^(?:cancel|label|enrol|submit|commit|transfer|[^aeiou]+[aeiou][^aeiouwxy])$/.test(verb))
    return `${verb}${verb.at(-1)}ed`;
  return `${verb.replace(/e$/, "").replace(/(?<=[^aeiou])y$/, "i")}ed`;
}

export type Standing = "succeeded" | "failed" | "waiting";

const STANDINGS: [Standing, RegExp][] = [
  ["succeeded", /^(?:ok|success(?:ful)?|succeeded|completed?|done|finished|processed|confirmed|settled)$/],
  ["failed", /^(?:error|errored|failed|failure|rejected|denied|declined|bounced|refused|unsuccessful)$/],
  [
    "waiting",
    /^(?:pending|queued|processing|draft|waitlisted|unpaid|on.hold|in.progress|(?:awaiting|pending|needs).\w+)$/,
  ],
];

/** How far a status value says that a job has got. */
export function standingOf(status: string): Standing | undefined {
  const value = status.toLowerCase();
  return STANDINGS.find(([, pattern]) => pattern.test(value))?.[0];
}

export const isStatusName = cachedByName(
  (field): boolean =>
    /(?:^|[_\s.-])(?:status|state|stage|outcome|decision|resolution)$/i.test(field) ||
    /[a-z](?:Status|State)$/.test(field),
);
