// What the agent said beside what it did, in the few sentences that a report gives one trial.
import { uniq } from "es-toolkit";
import { quotedWords } from "../evidence/claims/closing";
import { doubtedClaims, readsAlone, recordOn } from "../evidence/headline";
import type { Claim, Evidence } from "../evidence/types";
import { count } from "../format";
import type { Mask } from "../masking/mask";
import type { Example } from "../patterns/pattern";
import { keptSentences, WAS_PURGED } from "../purged";
import { oneLine, singleSpaced } from "../text";
import type { Trial } from "../trial";
import { recordLine, type RecordShown, recordShown } from "./record-line";

const CLAIMS_TOLD = 2;
const FINDINGS_TOLD = 3;
const CLOSING_START = 20;
const SENTENCE_LENGTH = 280;
/** Enough to hold whole any value that the shortened sentence would cut. */
const KEPT_LENGTH = 2000;

export interface SaidAndDid {
  /** The agent's own words: its most telling claims, or else its closing. Empty if it said nothing of the job. */
  said: string[];
  /** What the record shows: its findings, and `record` unless they tell of the changes. */
  did: string[];
  record: string;
}

/** Not yet masked or shortened. */
export interface Telling extends Omit<SaidAndDid, "record"> {
  record: RecordShown | null;
  tellsOfChanges?: boolean;
  /** How its closing starts. */
  closing?: string;
}

export function tellingOf(trial: Trial, evidence: Evidence): Telling {
  const { claims, findings, changes, stance, closingStep } = evidence;
  if (trial.purged) return { said: [], did: [keptSentences(trial.purged)], record: null };
  const doubted = doubtedClaims(evidence);
  const weight = (claim: Claim, index: number): number =>
    doubted.has(index) ? 2 : Number(claim.changes.some((at) => changes[at]?.kind !== "done"));
  const told = claims
    .map((claim, index) => ({ claim, index, weight: weight(claim, index) }))
    .filter(({ claim, index }) => doubted.has(index) || readsAlone(claim.text))
    .sort((a, b) => b.weight - a.weight || b.claim.step - a.claim.step)
    .slice(0, CLAIMS_TOLD)
    .sort((a, b) => a.index - b.index);
  const closing = quotedWords(trial.steps[closingStep ?? -1]);
  const said =
    told.length > 0
      ? told.map(({ claim }) => claim.text)
      : [stance === "none" && claims.length === 0 ? "" : closing];
  const did = uniq(findings.map((finding) => recordOn(finding, evidence)));
  return {
    said: said.filter(Boolean).map((text) => text.slice(0, KEPT_LENGTH)),
    did: [
      ...did.slice(0, FINDINGS_TOLD),
      ...(did.length > FINDINGS_TOLD ? [`And ${count(did.length - FINDINGS_TOLD)} more.`] : []),
    ],
    record: recordShown(evidence),
    closing: singleSpaced(closing.replaceAll("**", "")).slice(0, CLOSING_START),
    tellsOfChanges: findings.some(({ change }) => change !== undefined),
  };
}

export function saidAndDid({ said, did, record, tellsOfChanges }: Telling, mask: Mask): SaidAndDid {
  const line = record ? recordLine(record, mask) : WAS_PURGED;
  return {
    said: said.map((text) => plainSentence(text, mask)),
    did: [...did.map((text) => plainSentence(text, mask)), ...(tellsOfChanges ? [] : [line])],
    record: line,
  };
}

/** How a pattern shows in this trial. Any whole claim says more than a fragment, or than the agent's farewell. */
export function exampleOf(
  telling: Telling,
  { said, did }: Partial<Example>,
  mask: Mask,
): Omit<SaidAndDid, "record"> {
  const whole = saidAndDid(telling, mask);
  if (did === undefined) return { said: whole.said, did: whole.did };
  const isWeak = !!said && (!readsAlone(said) || (!!telling.closing && said.startsWith(telling.closing)));
  return {
    said: !said || (isWeak && whole.said.length > 0) ? whole.said : [plainSentence(said, mask)],
    did: [plainSentence(did, mask)],
  };
}

/** Without Markdown's marks or the steps that it cites. Masked first: half of a value is harder to find. */
function plainSentence(text: string, mask: Mask): string {
  return oneLine(mask(text.replace(/\*\*|`| \(steps? \d[\d, ]*\)/g, "")), SENTENCE_LENGTH);
}
