// Whether a stored trial may give way to a later state of the same attempt.
import { isDeepStrictEqual } from "node:util";
import { SNAPSHOT_ROLES } from "~/domain/state";
import type { Step, Trial } from "~/domain/trial";
import { stepKey } from "~/importers/readers/step-key";
import { labels, resolutions } from "~db/schema/labels";
import { assignments } from "~db/schema/rounds";
import { stepNotes } from "~db/schema/step-notes";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import type { Scope } from "../scope";
import { loadTrials } from "../trials/load-trials";
import { trialRows } from "../trials/trial-row";

/** `completed` has the same steps, and a state that the stored one lacks. Undefined for another attempt. */
export function growth(
  stored: Trial,
  arrived: Trial,
  isOneSession: boolean,
): "longer" | "completed" | "shorter" | undefined {
  if (arrived.purged)
    return arrived.purged.steps === (stored.purged?.steps ?? stored.steps.length) ? "shorter" : undefined;
  if (!isStartOf(stored.steps, arrived.steps)) {
    if (!isOneSession) return undefined;
    // A trace's late spans may belong anywhere in it.
    if (isPartOf(stored.steps, arrived.steps)) return "longer";
    return isPartOf(arrived.steps, stored.steps) ? "shorter" : undefined;
  }
  if (isStartOf(arrived.steps, stored.steps)) {
    const keepsStates = SNAPSHOT_ROLES.every((role) => {
      const held = stored.state[role];
      return !held || held.kind === "unreadable" || isDeepStrictEqual(held, plain(arrived.state[role]));
    });
    const keepsGoal = (["expectedCalls", "assertions"] as const).every(
      (key) => !stored.state[key] || isDeepStrictEqual(stored.state[key], plain(arrived.state[key])),
    );
    return isOneSession || (keepsStates && keepsGoal) ? "completed" : undefined;
  }
  // Every attempt at a task begins with its prompt, so that is no sign of being the one that crashed.
  const crashedAtOnce =
    stored.steps.length === 0 || (stored.status !== "finished" && !stored.steps.some(isAgents));
  return isOneSession || !crashedAtOnce ? "longer" : undefined;
}

export function isAgents({ kind }: Step): boolean {
  return kind === "agent" || kind === "tool";
}

function isStartOf(start: Step[], whole: Step[]): boolean {
  return start.every((step, index) => becomes(step, whole[index]));
}

/** Whether the whole has all these steps, in this order. */
function isPartOf(part: Step[], whole: Step[]): boolean {
  return whole.reduce((found, step) => found + Number(becomes(part[found], step)), 0) === part.length;
}

/** A call that had not returned may have its result by now. */
function becomes(step: Step | undefined, other: Step | undefined): boolean {
  if (!step || !other || stepKey(step) !== stepKey(other)) return false;
  return step.kind !== "tool" || other.kind !== "tool" || (step.result ?? other.result) === other.result;
}

/** As it would come back from the store. */
function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}

/** Those that somebody has labelled, noted or been assigned. */
export async function touchedTrials(db: Db, ids: number[]): Promise<Set<number>> {
  const touched = new Set<number>();
  for (const table of [labels, resolutions, stepNotes, assignments]) {
    const rows = await db.select({ id: table.trialId }).from(table).where(among(table.trialId, ids));
    for (const { id } of rows) touched.add(id);
  }
  return touched;
}

export async function* storedTrials(db: Db, scope: Scope, ids: number[]): AsyncGenerator<[number, Trial]> {
  const rows = await trialRows({ ...scope, store: { ...scope.store, db } }, [...new Set(ids)]);
  for await (const { row, trial } of loadTrials(db, rows)) yield [row.id, trial];
}
