// Disagreements, and their resolution.
import { and, count, desc, eq, inArray, isNotNull, isNull, type SQL } from "drizzle-orm";
import type { FinalState } from "~/domain/final-label";
import { idsOf } from "~/domain/ids";
import { type Cause, LABEL_NAMES, type LabelValue } from "~/domain/label";
import { Refusal } from "~/domain/refusal";
import { refuseStale, type Version } from "~/domain/saving";
import { finals, resolutions, standings } from "~db/schema/labels";
import { people } from "~db/schema/projects";
import { assignments } from "~db/schema/rounds";
import { runs } from "~db/schema/trials";
import { inOrder } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { appendResolutions } from "../labels/append-labels";
import { currentRubric } from "../projects/rubric";
import { requirePerson, type Scope } from "../scope";
import type { StoredResolution } from "../trials/histories";
import { requireTrialRow } from "../trials/trial-row";
import { recordShown } from "../visibility/shown";
import { loadSight, notOwed } from "../visibility/sight";
import { runIsWithin, type Within } from "./find-round";

export interface Resolution {
  trialId: number;
  verdict: LabelValue;
  cause: Cause;
  note: string;
  /** `disputeFields` when the page was loaded. If something has been decided since, the resolution is refused. */
  seen?: Version;
}

/** What a resolver decides on: the reviewers' verdicts, and the resolution that stands, as its form shows it. */
export async function disputeFields(db: Db, trialId: number): Promise<Version> {
  const sides = await db
    .select({ name: people.name, verdict: standings.verdict })
    .from(standings)
    .innerJoin(people, eq(people.id, standings.personId))
    .where(eq(standings.trialId, trialId))
    .orderBy(people.id);
  const { verdict = "", cause = "", note = "" } = (await standingOf(db, trialId))?.resolution ?? {};
  const verdicts = sides.flatMap((side) =>
    side.verdict ? `${side.name}, ${LABEL_NAMES[side.verdict].toLowerCase()}` : [],
  );
  return { verdict, cause, note, verdicts: verdicts.join("; ") };
}

function standingOf(
  db: Db,
  trialId: number,
): Promise<{ state: FinalState; resolution: StoredResolution | null } | undefined> {
  return db
    .select({ state: finals.state, resolution: resolutions })
    .from(finals)
    .leftJoin(resolutions, eq(resolutions.id, finals.resolutionId))
    .where(eq(finals.trialId, trialId))
    .get();
}

/** Settles a disagreement, or changes an earlier resolution. The labels, and so agreement, stay as they are. */
export async function resolve(scope: Scope, { trialId, seen, ...decision }: Resolution): Promise<void> {
  const person = requirePerson(scope);
  const { verdict, cause } = decision;
  const note = decision.note.trim();
  await scope.store.write(async (tx) => {
    await requireTrialRow(scope, trialId, tx);
    const held = await standingOf(tx, trialId);
    const owes = (await loadSight(scope, [trialId], tx)).owes(trialId);
    if (owes || (held?.state !== "disputed" && held?.state !== "resolved")) {
      throw new Refusal(
        "This trial has no disagreement to resolve, or somebody still owes a label on it.",
        "conflict",
      );
    }
    const last = held.resolution;
    const agrees = last?.verdict === verdict && last.cause === cause && last.note === note;
    if (agrees && last.personId === person.id) return;
    if (!agrees) refuseStale(seen, await disputeFields(tx, trialId));
    const { version: rubricVersion } = await currentRubric(tx, scope.project.id);
    await appendResolutions(tx, [
      { trialId, personId: person.id, verdict, cause, note, rubricVersion, at: Date.now() },
    ]);
  });
  await recordShown(scope, [trialId]);
}

/** The trials with an open disagreement, in reading order, and purged ones last. */
export async function openDisputes(scope: Scope, within: Within = {}): Promise<number[]> {
  return idsOf(await disputes(scope, within));
}

/** How many wait for somebody. Those of a purged run were abandoned with it. */
export async function countAwaitedDisputes(scope: Scope): Promise<number> {
  return (await disputes(scope, {})).filter(({ purgedAt }) => purgedAt === null).length;
}

function disputes(scope: Scope, within: Within): Promise<{ id: number; purgedAt: number | null }[]> {
  return scope.store.db
    .select({ id: finals.trialId, purgedAt: runs.purgedAt })
    .from(finals)
    .innerJoin(runs, inOrder(eq(runs.id, finals.runId)))
    .where(and(finalIsWithin(scope, within), isNull(finals.verdict), eq(finals.state, "disputed")))
    .orderBy(isNotNull(runs.purgedAt), finals.firstLabelId);
}

/** Why people disagreed, by the resolutions that stand, commonest first. */
export function resolutionCauses(scope: Scope, within: Within): Promise<{ cause: Cause; count: number }[]> {
  return scope.store.db
    .select({ cause: resolutions.cause, count: count() })
    .from(resolutions)
    .innerJoin(finals, inOrder(eq(finals.trialId, resolutions.trialId)))
    .where(and(eq(finals.resolutionId, resolutions.id), finalIsWithin(scope, within)))
    .groupBy(resolutions.cause)
    .orderBy(desc(count()), resolutions.cause);
}

function finalIsWithin(scope: Scope, within: Within): SQL | undefined {
  const { roundId } = within;
  const assigned = scope.store.db.select({ id: assignments.trialId }).from(assignments);
  return and(
    runIsWithin(scope, within, finals.runId),
    roundId === undefined
      ? undefined
      : inArray(finals.trialId, assigned.where(eq(assignments.roundId, roundId))),
    notOwed(scope, finals.trialId),
  );
}
