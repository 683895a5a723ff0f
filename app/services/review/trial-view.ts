// One trial as the review screen and the resolve screen show it.
import type { JsonObject } from "~/domain/json";
import type { OwnLabel } from "~/domain/label";
import type { Version } from "~/domain/saving";
import { type Card, type Cost, instructionOf, type Status } from "~/domain/trial";
import { evidenceView, type EvidenceView } from "../evidence/evidence-view";
import { openTrial } from "../evidence/open-trial";
import { suggestedModes } from "../modes/pattern-modes";
import type { Within } from "../rounds/find-round";
import { disputeFields, openDisputes } from "../rounds/resolve";
import { OPERATOR, type Scope } from "../scope";
import { transcriptView, type TranscriptView } from "../transcript/transcript-view";
import type { VersionedVerdict } from "../trials/grader-versions";
import { type Review, reviewsOf, visibleVerdicts } from "../visibility/answers";
import type { Visibility } from "../visibility/sight";

const MAX_INSTRUCTION_CHARACTERS = 50_000;

export interface Answers {
  verdicts: VersionedVerdict[];
  review: Review | null;
  config: JsonObject;
  metadata: JsonObject;
}

/** Everything that the review screen shows of one trial. */
export interface TrialView {
  id: number;
  hash: string;
  /** Null for a blind reviewer, because a run's name often holds the model's. */
  run: { id: number; name: string } | null;
  taskId: number;
  task: string;
  number: number;
  card: Omit<Card, "checks"> & { instruction: string; version: number };
  status: Status;
  stopReason: string | null;
  gaps: string[];
  cost: Cost;
  visibility: Visibility;
  goalHidden: boolean;
  evidence: EvidenceView;
  transcript: TranscriptView;
  /** Offered once it is failed. */
  suggestedModes: string[];
  /** Null while a label is owed, even if they gave one in an earlier round: nothing is prefilled. */
  mine: OwnLabel | null;
  /** Null while a label is owed, and unless they were asked for. */
  answers: Answers | null;
}

/** A view that is fetched ahead goes without `answers`, because showing them is recorded. */
export async function trialView(scope: Scope, trialId: number, { answers = true } = {}): Promise<TrialView> {
  const { viewer } = scope;
  const opened = await openTrial(scope, trialId, { answers });
  const { row, trial, visibility, goalHidden } = opened;
  const review = visibility === "blind" ? undefined : (await reviewsOf(scope, [row.id])).get(row.id);
  const mine = review?.labels.find(({ reviewer }) => viewer !== OPERATOR && reviewer === viewer.name);
  const { done, lookHere, family, suite } = trial.card;
  const instruction = instructionOf(trial).slice(0, MAX_INSTRUCTION_CHARACTERS);
  return {
    id: row.id,
    hash: row.hash,
    run: visibility === "blind" ? null : { id: row.runId, name: row.run },
    taskId: row.taskId,
    task: row.task,
    number: row.number,
    card: { instruction, done, lookHere, family, suite, version: row.cardVersion },
    status: trial.status,
    stopReason: trial.stopReason ?? null,
    gaps: trial.gaps ?? [],
    cost: trial.cost,
    visibility,
    goalHidden,
    evidence: evidenceView(opened),
    transcript: await transcriptView(scope, opened),
    suggestedModes: goalHidden ? [] : await suggestedModes(scope, row.id),
    mine: mine
      ? {
          verdict: mine.verdict,
          note: mine.note,
          modes: mine.modes,
          step: mine.step,
          marks: mine.marks ?? [],
        }
      : null,
    answers: opened.showsAnswers
      ? {
          verdicts: (await visibleVerdicts(scope, [row.id])).get(row.id) ?? [],
          review: review ?? null,
          config: trial.config,
          metadata: trial.metadata,
        }
      : null,
  };
}

export interface ResolveView {
  trialIds: number[];
  /** Null when there is nothing to resolve. */
  current: { view: TrialView; stored: Version } | null;
}

/** The disagreement asked for, or one resolved earlier, or else the first that is open. */
export async function resolveView(scope: Scope, within: Within, trialId = 0): Promise<ResolveView> {
  const trialIds = await openDisputes(scope, within);
  const { state } = (await reviewsOf(scope, [trialId])).get(trialId) ?? {};
  const id = state === "disputed" || state === "resolved" ? trialId : trialIds[0];
  if (id === undefined) return { trialIds, current: null };
  const stored = await disputeFields(scope.store.db, id);
  return { trialIds, current: { view: await trialView(scope, id), stored } };
}
