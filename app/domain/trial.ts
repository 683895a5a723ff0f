import type { Check } from "./evidence/check";
import type { Json, JsonObject } from "./json";
import type { PurgedFigures } from "./purged";
import type { TrialState } from "./state";

export const STATUSES = ["finished", "limit", "error", "cancelled"] as const;
/** Why a trial stopped. It says nothing about whether it passed. */
export type Status = (typeof STATUSES)[number];

export const SUITES = ["capability", "regression"] as const;
export type Suite = (typeof SUITES)[number];

export interface Card {
  instruction?: string;
  /** The done sentence. */
  done?: string;
  /** The system of record. */
  lookHere?: string;
  family?: string;
  suite?: Suite;
  checks?: Check[];
}

interface StepBase {
  /** The sub-agent that took this step; absent for the main agent. */
  subagent?: string;
  /** The user rewound the conversation to before this step. A call still ran, but the agent's words no longer stand. */
  abandoned?: true;
  /** `data:` URLs, or the address of an image that is never fetched. */
  images?: string[];
}

export interface TextStep extends StepBase {
  kind: "system" | "user" | "agent" | "reasoning";
  text: string;
}

/** A call together with its result. */
export interface ToolStep extends StepBase {
  kind: "tool";
  name: string;
  /** Absent for a result whose call the log lacks. */
  arguments?: Json;
  /** Absent for a call that never returned. */
  result?: string;
  /** The log itself marks the result as an error. */
  error?: true;
  /** The user made this call, not the agent. */
  byUser?: true;
}

/** Something that the importer does not know, kept so that it can be read. */
export interface RawStep extends StepBase {
  kind: "raw";
  value: Json;
}

/** Steps are numbered by their place in `Trial.steps`, from 0. */
export type Step = TextStep | ToolStep | RawStep;

export type PassOrFail = "pass" | "fail";

export interface Verdict {
  /** Null is unscored: an unknown word, a crash, or a score with no threshold. */
  verdict: PassOrFail | null;
  score?: number;
  reason?: string;
}

export interface GraderVerdict extends Verdict {
  grader: string;
}

/** An absent field is unknown, never zero. */
export interface Cost {
  tokens?: number;
  usd?: number;
  seconds?: number;
}

/** One attempt at a task, whatever format it came in. */
export interface Trial {
  task: string;
  card: Card;
  steps: Step[];
  state: TrialState;
  status: Status;
  /** The error or limit that stopped it. */
  stopReason?: string;
  /** What the log is known to lack, a sentence each. Absent when nothing is. A blind reviewer sees them. */
  gaps?: string[];
  cost: Cost;
  /** `model`, `tools`, `maxSteps` and the like. Never holds credentials. Hidden from a blind reviewer. */
  config: JsonObject;
  /** May imply a verdict, so it is hidden from a blind reviewer. */
  metadata: JsonObject;
  /** It was purged, so its steps and state are empty. */
  purged?: PurgedFigures;
}

/** When it began, where its log says. */
export function startOf({ metadata: { startedAt } }: Trial): number | undefined {
  return (
    (typeof startedAt === "string" && /^\d{4}-\d\d-\d\d/.test(startedAt) && Date.parse(startedAt)) ||
    undefined
  );
}

/** The card's instruction, or else what the user first asked. */
export function instructionOf({ card, steps }: Pick<Trial, "card" | "steps">): string {
  return card.instruction ?? steps.find((step): step is TextStep => step.kind === "user")?.text ?? "";
}
