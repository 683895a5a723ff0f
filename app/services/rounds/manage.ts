// Changes to a round. Each returns a sentence on what it did, and none touches a label.
import { and, eq } from "drizzle-orm";
import { plural } from "~/domain/format";
import { groupBy } from "~/domain/group-by";
import { idsOf, trialIdsOf } from "~/domain/ids";
import { Refusal } from "~/domain/refusal";
import { assignments, rounds } from "~db/schema/rounds";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { requireLabeller, whyCannotLabel } from "../accounts/members";
import { derive } from "../labels/derive";
import { findPerson, listReviewers } from "../projects/people";
import type { Person, Scope } from "../scope";
import { exposureWarnings } from "../visibility/shown";
import { assign, deal, drawFromRuns, requireRuns } from "./create-round";
import { type Assignment, assignmentsOf, requireRound, type Round } from "./find-round";

type RoundRef = string | number;

/** Hands one reviewer's unlabelled trials to another, except those that the other has in this round already. */
export function reassign(scope: Scope, ref: RoundRef, fromName: string, toName: string): Promise<string> {
  return changeRound(scope, ref, async (tx, round, assigned) => {
    const from = await findPerson(tx, fromName, scope.project.id);
    const owed = assigned.filter(({ personId, labelId }) => personId === from?.id && labelId === null);
    if (!from || owed.length === 0)
      throw new Refusal(`${fromName} has nothing left to label in this round.`, "conflict");
    const to = await requireLabeller(tx, scope.project.id, toName);
    const theirs = trialsOf(to, assigned);
    const moved = owed.filter(({ trialId }) => !theirs.has(trialId));
    if (moved.length === 0)
      throw new Refusal(
        `${to.name} has these trials already, and two labels need two people. Choose somebody else, or close the round.`,
        "conflict",
      );
    // Given before they are withdrawn, so that the trials are owed without a break.
    const warnings = await give(tx, round, to, trialIdsOf(moved));
    await withdraw(tx, moved);
    const kept = owed.length - moved.length;
    const stays =
      kept > 0 ? [`${from.name} keeps ${plural(kept, "trial")} that ${to.name} already had.`] : [];
    return [
      `${plural(moved.length, "trial")} went from ${from.name} to ${to.name}.`,
      ...stays,
      ...warnings,
    ].join(" ");
  });
}

/** Gives a reviewer every trial of the round that they do not have yet. */
export function addReviewer(scope: Scope, ref: RoundRef, name: string): Promise<string> {
  return changeRound(scope, ref, async (tx, round, assigned) => {
    await requireRuns(scope, round.design.runIds, tx);
    const person = await requireLabeller(tx, scope.project.id, name);
    const theirs = trialsOf(person, assigned);
    const trialIds = trialIdsOf(assigned).filter((id) => !theirs.has(id));
    if (trialIds.length === 0)
      throw new Refusal(`${person.name} has every trial of this round already.`, "conflict");
    const warnings = await give(tx, round, person, trialIds);
    return [`${person.name} has ${plural(trialIds.length, "trial")} to label.`, ...warnings].join(" ");
  });
}

/** Draws more trials by the round's own preset. */
export function extendRound(scope: Scope, ref: RoundRef, size: number): Promise<string> {
  return changeRound(scope, ref, async (tx, { id, design }, assigned) => {
    const { sample, runIds, overlap } = design;
    if (sample === "picked")
      throw new Refusal("These trials were picked by hand. Start another round for more.");
    const { present, unrelieved } = await remainingReviewers(tx, scope, id);
    if (present.length === 0)
      throw new Refusal("Nobody in this round can label. Add a reviewer first.", "conflict");
    const seed = `${design.seed} ${assigned.length}`;
    const { choices, notes } = await drawFromRuns(scope, runIds, { sample, size, seed }, tx);
    await assign(
      tx,
      id,
      deal(choices, overlap, present, unrelieved.length > 0 ? unrelieved : present),
      choices,
    );
    // The new trials follow whatever was drawn meanwhile, and count only with it.
    await tx
      .update(rounds)
      .set({ design: { ...design, endedTurn: undefined, notes: [...new Set([...design.notes, ...notes])] } })
      .where(eq(rounds.id, id));
    return `Added ${plural(choices.length, "trial")}.`;
  });
}

/** After this nobody owes a label in it. Drawn trials that stayed unread come first in the next random round. */
export function closeRound(scope: Scope, ref: RoundRef): Promise<string> {
  return changeRound(scope, ref, async (tx, { id }, assigned) => {
    await tx.update(rounds).set({ closedAt: Date.now() }).where(eq(rounds.id, id));
    const owed = assigned.filter(({ labelId }) => labelId === null);
    await derive(tx, trialIdsOf(owed), [id]);
    return owed.length > 0
      ? `The round is closed, with ${plural(owed.length, "label")} not given.`
      : "The round is closed.";
  });
}

/** Takes back a round that has no labels, open or closed. */
export function removeRound(scope: Scope, ref: RoundRef): Promise<string> {
  return scope.store.write(async (tx) => {
    const round = await requireRound(scope, ref, tx);
    if (!(await removeIfUnused(tx, round)))
      throw new Refusal(`The round "${round.name}" has labels, so it stays. Close it instead.`, "conflict");
    return `Removed the round "${round.name}".`;
  });
}

/** Its row stays, under a name that nobody can type, so that its own is free again. */
export async function removeIfUnused(tx: Db, { id, name }: Round): Promise<boolean> {
  const assigned = await assignmentsOf(tx, id);
  if (assigned.some(({ labelId }) => labelId !== null)) return false;
  const now = Date.now();
  await tx
    .update(rounds)
    .set({ name: `${name}\n${id}`, closedAt: now, removedAt: now })
    .where(eq(rounds.id, id));
  await withdraw(tx, assigned);
  return true;
}

export async function withdraw(tx: Db, assigned: Assignment[]): Promise<void> {
  await tx
    .update(assignments)
    .set({ withdrawnAt: Date.now() })
    .where(among(assignments.id, idsOf(assigned)));
  await derive(
    tx,
    trialIdsOf(assigned),
    assigned.map(({ roundId }) => roundId),
  );
}

function changeRound(
  scope: Scope,
  ref: RoundRef,
  change: (tx: Db, round: Round, assigned: Assignment[]) => Promise<string>,
): Promise<string> {
  return scope.store.write(async (tx) => {
    const round = await requireRound(scope, ref, tx);
    if (round.closedAt !== null) throw new Refusal(`The round "${round.name}" is closed.`, "conflict");
    return change(tx, round, await assignmentsOf(tx, round.id));
  });
}

function trialsOf(person: Person, assigned: Assignment[]): Set<number> {
  return new Set(trialIdsOf(assigned.filter(({ personId }) => personId === person.id)));
}

async function give(tx: Db, round: Round, person: Person, trialIds: number[]): Promise<string[]> {
  // An assignment that comes back is made anew, because only a label given after it can fill it.
  const theirs = and(eq(assignments.roundId, round.id), eq(assignments.personId, person.id));
  await tx.delete(assignments).where(and(theirs, among(assignments.trialId, trialIds)));
  await assign(
    tx,
    round.id,
    trialIds.map((trialId) => ({ trialId, personId: person.id })),
  );
  return exposureWarnings(tx, [person], trialIds);
}

/** Somebody whose trials were handed on has left, unless they kept some. They then get only those that everyone labels. */
async function remainingReviewers(
  tx: Db,
  scope: Scope,
  roundId: number,
): Promise<{ present: number[]; unrelieved: number[] }> {
  const all = await tx
    .select()
    .from(assignments)
    .where(eq(assignments.roundId, roundId))
    .orderBy(assignments.id);
  const lastGiven = new Map(all.map(({ trialId, id }) => [trialId, id]));
  const people = await listReviewers(scope, tx);
  const [present, unrelieved]: [number[], number[]] = [[], []];
  for (const [personId, theirs] of groupBy(all, (assignment) => assignment.personId)) {
    const person = people.find(({ id }) => id === personId);
    if (!person || (await whyCannotLabel(tx, scope.project.id, person))) continue;
    const handedOn = theirs.findLast(({ withdrawnAt }) => withdrawnAt !== null);
    const relievedAt = (handedOn && lastGiven.get(handedOn.trialId)) ?? 0;
    if (theirs.some(({ withdrawnAt, labelId }) => withdrawnAt === null && (labelId ?? Infinity) > relievedAt))
      present.push(personId);
    if (!handedOn) unrelieved.push(personId);
  }
  return { present, unrelieved };
}
