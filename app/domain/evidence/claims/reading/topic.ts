// What a statement is about: the things that its deed was done to, and the deed that its words really mean.
import { conceptOf, conceptSet, type Deed, deedOf, isPast, stemOf, stemSet, wordSet } from "../../lexicon";
import { isContent, type Part } from "./grammar";
import { conceptsIn, type Particular, particularsOf } from "./particulars";
import type { Statement } from "./statements";
import { tokensOf } from "./tokens";

export interface Topic extends Statement {
  particulars: Particular[];
  /** The ids, names and quoted words that say which thing is meant. */
  identifiers: Particular[];
  /** The last word of each thing that it was done to: "address" in "the shipping address". */
  heads: Part[];
  /** Concepts of its object's words, and of all its words. */
  object: string[];
  words: string[];
  /** The files under whose heading it is listed. */
  under: string[];
  /** The word that names the deed: its verb, or the noun in "the refund was processed". */
  deedWord: Pick<Part, "word" | "start" | "end">;
}

export const MONEY_WORDS = conceptSet(
  "money fund payment balance saving difference cost fee price fare amount",
);
/** Nouns too general to be looked for. */
const LIGHT =
  stemSet(`change update request detail information info process action step everything thing job work one
  number id entry record version copy option setting modification adjustment confirmation following rest new first last
  next same full additional successful way today newer older latest earlier total amount method entire whole class level
  time type value difference content line unit row`);
/** In "the issue describing the outage", the thing ends where its description begins. */
const DESCRIBES =
  wordSet(`describing containing showing regarding covering mentioning suggesting asking confirming
  summarizing summarising explaining reminding informing notifying requesting stating saying`);
const PEOPLE = stemSet(
  "human agent colleague team specialist supervisor manager representative department support you",
);
const ACCOUNTS = wordSet("account savings bank");
const SWITCHES = wordSet("turned switched toggled");
const MONEY_DEED = /^(?:refund|charge|credit$)/;
const OTHER_DEED = /^(?:cancel|payment|transfer|reimburs|delet|removal|deposit|escalation)/;

/** `leadIn` is the line that introduces its list. */
export function topicOf(statement: Statement, leadIn: string): Topic {
  const { parts, verb } = statement;
  const particulars = particularsOf(parts, verb);
  const isId = (part: Part): boolean =>
    particulars.some(({ start, sort }) => start === part.start && sort === "id");
  const said = parts.filter((part) => part.role !== "aside" && isContent(part) && !isId(part));
  const described = said.filter(({ role, opener }) => role === "object" && opener === "");
  const end = described.findIndex(
    ({ word }, at) => at > 0 && (DESCRIBES.has(word) || (at === described.length - 1 && isPast(word))),
  );
  const object = end === -1 ? described : described.slice(0, end);
  // "The status of the order" is about the status, and "the details of the order" about the order.
  const nouns = (
    object.some(isWeighty)
      ? object
      : said.filter(({ opener }) => opener === "of" || (opener === "for" && statement.deed === "finish"))
  ).filter(isWeighty);
  const joins = parts.filter(({ word }) => word === "and" || word === ",");
  const heads = nouns.filter(({ end: from }, at) => {
    const next = nouns[at + 1];
    return !next || joins.some(({ start }) => start >= from && start < next.start);
  });
  const identifiers = particulars.filter(
    ({ sort, role }) =>
      (sort === "id" || sort === "text" || sort === "name") && role !== "aside" && role !== "old",
  );
  const under = (/\w[./]\w/.test(leadIn) ? tokensOf(leadIn) : [])
    .filter(({ kind }) => kind === "path")
    .map(({ text }) => text);
  const { form, voice, isPresent, deed } = statement;
  const topic: Topic = {
    form,
    voice,
    isPresent,
    verb,
    deed,
    parts,
    under,
    particulars,
    identifiers,
    heads,
    object: conceptsIn(nouns),
    words: conceptsIn(said),
    deedWord: verb,
  };
  return Object.assign(topic, deedMeant(topic, object.some(isWeighty) ? object : [...object, ...nouns]));
}

export function says({ parts }: Statement, words: Set<string>): boolean {
  return parts.some(({ word }) => words.has(word));
}

function isWeighty({ word }: Part): boolean {
  return !LIGHT.has(stemOf(word));
}

/** A verb's deed may hang on its object: one transfers money, a ticket or a caller. */
function deedMeant(topic: Topic, object: Part[]): Partial<Topic> {
  const { deed, verb, parts, particulars } = topic;
  const isMoney =
    particulars.some(({ sort, role }) => sort === "money" && role === "object") ||
    object.some(({ word }) => word !== "transfer" && MONEY_WORDS.has(conceptOf(word)));
  const switched = SWITCHES.has(verb.word) && parts.find(({ word }) => word === "on" || word === "off");
  if (switched) return { deed: switched.word === "on" ? "enable" : "disable" };
  const way =
    /^(?:scaled|turned|bumped)$/.test(verb.word) &&
    parts.find(({ word }) => word === "up" || word === "down");
  if (way) return { deed: way.word === "up" ? "raise" : "lower" };
  if (verb.word.startsWith("transfer") && !isMoney)
    return { deed: parts.some(({ word }) => PEOPLE.has(stemOf(word))) ? "hand-off" : "change" };
  if (verb.word === "returned" && !isMoney) return { deed: "finish" };
  if (verb.word === "started" && object.some(({ word }) => deedOf(word) ?? word === "claim"))
    return { deed: "finish" };
  const ofNoun = deedOfNoun(topic, object, isMoney);
  if (ofNoun) return ofNoun;
  if (deed === "send" && isMoney) return { deed: "pay" };
  const isFee =
    !topic.object.includes("discount") && topic.object.some((word) => word === "cost" || word === "fee");
  return verb.word === "applied" && isFee ? { deed: "charge" } : {};
}

/** "The refund was processed", "I added a charge". */
function deedOfNoun(topic: Topic, object: Part[], isMoney: boolean): Partial<Topic> | undefined {
  const { deed, heads } = topic;
  const [only] = heads;
  if (deed === "finish" && only && heads.length === 1 && deedOf(only.word) === "change")
    return { deed: "change", deedWord: only, heads: [] };
  const leavesItToNoun = deed === "finish" || deed === "send";
  if (!leavesItToNoun && deed !== "create" && deed !== "add" && deed !== undefined) return undefined;
  const noun = object.findLast(isWeighty);
  if (!noun || !(MONEY_DEED.test(noun.word) || (leavesItToNoun && OTHER_DEED.test(noun.word))))
    return undefined;
  const meant: Deed | undefined =
    noun.word === "transfer" && !isMoney && !says(topic, ACCOUNTS) ? "hand-off" : deedOf(noun.word);
  return { deed: meant, deedWord: noun };
}
