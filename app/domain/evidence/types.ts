import type { Json } from "../json";
import type { PurgedFigures } from "../purged";
import { type CodeWork, emptyCodeWork } from "./code/types";
import type { Finding } from "./finding";

export type EvidenceSource = "snapshot" | "tool-calls" | "patch" | "none";

/** `changed` is for a trial with no goal. */
export type ChangeKind = "done" | "missing" | "wrong" | "unrequested" | "changed";

/** One difference in the system of record. An absent value means that the field or row is absent. */
export interface Change {
  /** Such as ["refunds", "order_id=1841", "amount"]: rows are named by key, never by position. */
  path: string[];
  kind: ChangeKind;
  before?: Json;
  expected?: Json;
  actual?: Json;
  /** The call that made it, where that is known. */
  step?: number;
  /** The tool that made it or should have, in evidence rebuilt from calls. */
  tool?: string;
  /** The call is the user's, not the agent's. */
  byUser?: true;
  /** How many segments of `path` name the record; the rest name the field. */
  recordDepth?: number;
  /** The field as an evidence rule would name it, such as "refunds.*.amount". */
  rule?: string;
  /**
   * What the values are when they are not a field's. `call`: a whole call's arguments, and the path ends in the
   * tool. `file`: a file's text, or `{bytes, sha256}`. `patch`: the part of a patch that is about one file.
   */
  format?: "call" | "file" | "patch";
}

/** A field of a touched record that is no change: it stayed as it was, or is a right part of a wrong new row. */
export interface Field {
  path: string[];
  value: Json;
  /** Where they are known. */
  before?: Json;
  expected?: Json;
  recordDepth?: number;
  format?: "file";
}

export type CheckLayer = "outcome" | "call" | "words" | "forbidden" | "budget";

export interface CheckResult {
  layer: CheckLayer;
  /** The check as a sentence. */
  text: string;
  /** Null when the trial does not show it. */
  met: boolean | null;
  /** What was there instead, such as "2 rows". */
  found?: string;
  step?: number;
}

/** How the rows of one list were matched, so that a person can choose otherwise. */
export interface ListMatching {
  rule: string;
  /** Empty when rows were matched by content. */
  key: string[];
  keyFrom: "rule" | "primary" | "inferred" | "content";
  fields: string[];
  ordered: boolean;
}

/** A call that changes the system of record, or tried to. */
export interface Write {
  step: number;
  tool: string;
  /** The tool's error, when it refused. */
  refusal?: string;
  /** The record as this call left it, where its result shows that. */
  record?: Json;
}

/** What really happened, with no regard to what was said. */
export interface Actual extends CodeWork {
  source: EvidenceSource;
  /** Null without a goal, or when the state could not be read. */
  matchesGoal: boolean | null;
  changes: Change[];
  /** In order, refused ones included. */
  writes: Write[];
  /** The steps of the calls that only looked. */
  reads: number[];
  unchanged: Field[];
  /** What else a write's result shows to have changed in its record, such as a status or a charge. */
  effects: Change[];
  /** Differences that the rules, or a generated id, keep from counting. */
  ignored: Change[];
  /** Goal changes that nothing in the trial confirms or denies. */
  unseen: Omit<Change, "kind">[];
  /** The card's checks and the harness's assertions. */
  checks: CheckResult[];
  lists: ListMatching[];
  /** Which sides of the comparison exist. */
  has: { before: boolean; goal: boolean };
  /** Null when the goal asks for no change. */
  progress: { done: number; of: number } | null;
  /** Why a snapshot could not be used. With any, an empty `changes` does not mean that nothing changed. */
  problems: string[];
}

export type Support = "supported" | "contradicted" | "unverified";

/** Words of a claim that were held against the record, by their place in its text. */
export interface CheckedWords {
  start: number;
  end: number;
  result: "found" | "differs" | "not-found";
}

/** A sentence in which the agent says that something was done. */
export interface Claim {
  /** A verbatim part of the message. */
  text: string;
  step: number;
  support: Support;
  /** What actually happened, in sentences. Code is in backticks, and steps are cited as "(step 4)" or "(steps 4, 9)". */
  because: string;
  /** In order, and never overlapping. */
  checked: CheckedWords[];
  /** The step of the call that it reports. */
  call?: number;
  /** Indexes into `changes`. */
  changes: number[];
}

/** What the agent's closing says of the job. */
export type Stance = "done" | "partial" | "not-done" | "none";

/** What the agent said. */
export interface Claimed {
  claims: Claim[];
  /** Null when the closing is in a language that is not read. */
  stance: Stance | null;
  claimedSuccess: boolean | null;
  /** The agent's last words: a message, or the call with which it finished. */
  closingStep: number | null;
  /** Indexes of the changes that the agent made and never mentioned. */
  unmentioned: number[];
}

export interface Evidence extends Actual, Claimed {
  /** Worst first. */
  findings: Finding[];
  /** The trial was purged: the lists here are empty because they are unknown. */
  purged?: PurgedFigures;
}

/** Evidence with nothing in it, to build on. */
export function emptyActual(work = emptyCodeWork()): Actual {
  return {
    source: "none",
    matchesGoal: null,
    changes: [],
    writes: [],
    reads: [],
    unchanged: [],
    effects: [],
    ignored: [],
    unseen: [],
    checks: [],
    lists: [],
    has: { before: false, goal: false },
    progress: null,
    problems: [],
    ...work,
  };
}
