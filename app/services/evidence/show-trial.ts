import type { Evidence } from "~/domain/evidence/types";
import type { PurgedFigures } from "~/domain/purged";
import { Refusal } from "~/domain/refusal";
import type { Card, Status, Step } from "~/domain/trial";
import type { Scope } from "../scope";
import { requireRun } from "../trials/runs";
import { trialIdNamed, type TrialName } from "../trials/trial-row";
import { openTrial } from "./open-trial";

export interface ShownTrial extends TrialName {
  id: number;
  run: string;
  status: Status;
  stopReason: string | null;
  /** What the log is known to lack. */
  gaps: string[];
  /** What it kept, if it was purged. Its steps, and the lists of its evidence, are then empty. */
  purged: PurgedFigures | null;
  card: Card;
  steps: Step[];
  evidence: Evidence;
}

/** One trial by its name, with all of its steps and evidence. */
export async function showTrial(scope: Scope, runName: string, name: TrialName): Promise<ShownTrial> {
  const run = await requireRun(scope, runName);
  const id = await trialIdNamed(scope.store.db, run.id, name);
  if (id === undefined) {
    throw new Refusal(
      `The run "${run.name}" has no trial ${name.trial} of task "${name.task}".`,
      "not-found",
    );
  }
  const { trial, evidence } = await openTrial(scope, id);
  const { status, stopReason = null, gaps = [], purged = null, card, steps } = trial;
  return { id, run: run.name, ...name, status, stopReason, gaps, purged, card, steps, evidence };
}
