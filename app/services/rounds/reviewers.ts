// Putting right a mistake in who is who. Each change is recorded, and returns a sentence on what it did.
import { and, eq, getTableColumns, inArray, isNotNull } from "drizzle-orm";
import { getTableConfig } from "drizzle-orm/sqlite-core";
import { difference, uniqBy } from "es-toolkit";
import { standingLabels } from "~/domain/final-label";
import { plural } from "~/domain/format";
import { groupBy } from "~/domain/group-by";
import { idsOf, trialIdsOf } from "~/domain/ids";
import { cleanName, nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { links } from "~db/schema/accounts";
import { answersShown, labels, standings } from "~db/schema/labels";
import { tags } from "~db/schema/modes";
import { members, people, personChanges } from "~db/schema/projects";
import { assignments, rounds } from "~db/schema/rounds";
import { runs } from "~db/schema/trials";
import { insertAll } from "~db/store/batches";
import { allTables } from "~db/store/copy-tables";
import { nextIds } from "~db/store/ids";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { accountOf } from "../accounts/accounts";
import { endLinks } from "../accounts/links";
import { derive } from "../labels/derive";
import { listReviewers, namesakeBeside, personNamed, refuseComma, roleIn } from "../projects/people";
import { authorId, OPERATOR, type Person, type Scope } from "../scope";
import { historiesOf } from "../trials/histories";
import { trialRows } from "../trials/trial-row";
import { assignmentsOf, projectRounds } from "./find-round";
import { removeIfUnused, withdraw } from "./manage";

const TRIALS_NAMED = 5;

export function renamePerson(scope: Scope, oldName: string, newName: string): Promise<string> {
  const name = cleanName(newName, "A reviewer's name");
  return scope.store.write(async (tx) => {
    refuseComma(name);
    const person = await requireOwnPerson(tx, scope, oldName);
    const namesake =
      (await personNamed(tx, name, scope.project.id)) ?? (await namesakeBeside(tx, [person.id], name));
    if (namesake && namesake.id !== person.id)
      throw new Refusal(
        `There is a ${namesake.name} already. If they are one person, merge the two.`,
        "conflict",
      );
    await tx
      .update(people)
      .set({ name, nameKey: nameKey(name) })
      .where(eq(people.id, person.id));
    await record(tx, scope, "rename", person, person.id);
    return `${person.name} is now ${name}.`;
  });
}

/** All that was done under one name becomes the other's. No label is lost by it. */
export function mergePeople(scope: Scope, name: string, intoName: string): Promise<string> {
  return scope.store.write(async (tx) => {
    const [from, into] = [
      await requireOwnPerson(tx, scope, name),
      await requireReviewer(tx, scope, intoName),
    ];
    if (from.id === into.id) throw new Refusal("Choose two different people.");
    return merge(tx, scope, from, into);
  });
}

/** The caller has made sure that the two may be one. */
export async function merge(tx: Db, scope: Scope, from: Person, into: Person): Promise<string> {
  if (await accountOf(tx, from.id))
    throw new Refusal(`${from.name} has an account, so cannot be merged into somebody else.`, "conflict");
  if (await namesakeBeside(tx, [from.id, into.id], into.name))
    throw new Refusal(
      `${from.name} shares a project with another ${into.name}. An owner must rename one of the two first.`,
      "conflict",
    );
  const assigned = await tx
    .select()
    .from(assignments)
    .where(inArray(assignments.personId, [from.id, into.id]));
  const doubled = [...groupBy(assigned, ({ roundId, trialId }) => `${roundId} ${trialId}`).values()].filter(
    (same) => same.length > 1,
  );
  if (doubled.some((same) => same.every(({ labelId }) => labelId !== null)))
    throw new Refusal(
      `${from.name} and ${into.name} both labelled a trial in one round, which counts them as two people.`,
      "conflict",
    );
  const spare = doubled.flatMap(
    (same) =>
      same.find(({ withdrawnAt }) => withdrawnAt !== null) ??
      same.findLast(({ labelId }) => labelId === null) ??
      [],
  );
  await tx.delete(assignments).where(among(assignments.id, idsOf(spare)));
  const moved = await tx
    .select({ id: labels.id, trialId: labels.trialId })
    .from(labels)
    .where(eq(labels.personId, from.id));
  await refuseToHideLabels(tx, scope, from, into, trialIdsOf(moved));

  await endLinks(tx, eq(links.personId, from.id));
  await replaceEverywhere(tx, from.id, into.id);
  await record(tx, scope, "merge", from, into.id, idsOf(moved));
  await derive(
    tx,
    trialIdsOf([...moved, ...assigned]),
    spare.map(({ roundId }) => roundId),
  );
  return `${from.name} is now ${into.name}, with ${plural(moved.length, "label")}.`;
}

/** One person has one label on a trial, so of two names' labels one would stop counting, or fall to the other's undo. */
async function refuseToHideLabels(
  tx: Db,
  scope: Scope,
  from: Person,
  into: Person,
  trialIds: number[],
): Promise<void> {
  const clashes = [...(await historiesOf(tx, trialIds))].flatMap(([trialId, history]) => {
    const theirs = history.labels.filter(({ personId }) => personId === from.id || personId === into.id);
    const apart = standingLabels(theirs);
    const together = standingLabels(theirs.map((label) => ({ ...label, personId: into.id })));
    return uniqBy(apart, ({ personId }) => personId).length > 1 || together.length < apart.length
      ? trialId
      : [];
  });
  if (clashes.length === 0) return;
  const named = (await trialRows(scope, clashes, tx))
    .slice(0, TRIALS_NAMED)
    .map(({ run, task, number }) => `${run}: task ${task}, trial ${number}`);
  throw new Refusal(
    `${from.name} and ${into.name} both labelled ${plural(clashes.length, "trial")}${named.length > 0 ? ` (${named.join("; ")})` : ""}, which counts them as two people. A merge would hide a label. If one came from a mistaken import, undo that first.`,
    "conflict",
  );
}

/** Takes somebody who has no label off the project and its rounds. A round that was theirs alone goes too. */
export function removeReviewer(scope: Scope, name: string): Promise<string> {
  const { store, project } = scope;
  return store.write(async (tx) => {
    const person = await requireReviewer(tx, scope, name);
    if (await roleIn(tx, project.id, person.id))
      throw new Refusal(`${person.name} is a member of the team. End their access first.`, "conflict");
    const inProject = tx.select({ id: runs.id }).from(runs).where(eq(runs.projectId, project.id));
    const ownRounds = tx.select({ id: rounds.id }).from(rounds).where(eq(rounds.projectId, project.id));
    const theirs = await tx
      .select()
      .from(assignments)
      .where(and(eq(assignments.personId, person.id), inArray(assignments.roundId, ownRounds)));
    const standing = await tx.$count(
      standings,
      and(
        eq(standings.personId, person.id),
        isNotNull(standings.labelId),
        inArray(standings.runId, inProject),
      ),
    );
    if (standing > 0 || theirs.some(({ labelId }) => labelId !== null))
      throw new Refusal(
        `${person.name} has labels, which stay. Rename them, or merge them into somebody else.`,
        "conflict",
      );
    const owed = theirs.filter(({ withdrawnAt }) => withdrawnAt === null);
    await withdraw(tx, owed);
    for (const round of await projectRounds(scope, tx)) {
      const given = trialIdsOf(owed.filter(({ roundId }) => roundId === round.id));
      if (given.length === 0) continue;
      const left = trialIdsOf(await assignmentsOf(tx, round.id));
      const unread = difference(given, left).length;
      if (left.length === 0) await removeIfUnused(tx, round);
      else if (unread > 0 && round.closedAt === null)
        throw new Refusal(
          `Only ${person.name} has ${plural(unread, "trial")} of the round "${round.name}", which would go unread. Reassign them first.`,
          "conflict",
        );
    }
    await endLinks(tx, and(eq(links.projectId, project.id), eq(links.personId, person.id)));
    await tx.delete(members).where(and(eq(members.projectId, project.id), eq(members.personId, person.id)));
    await record(tx, scope, "remove", person);
    return `Removed ${person.name}${owed.length > 0 ? `, who had been given ${plural(owed.length, "trial")}` : ""}.`;
  });
}

async function requireReviewer(tx: Db, scope: Scope, name: string): Promise<Person> {
  const known = await listReviewers(scope, tx);
  const person = known.find((reviewer) => nameKey(reviewer.name) === nameKey(name));
  if (person) return person;
  throw new Refusal(`There is no reviewer "${name}" in project "${scope.project.name}".`, "not-found");
}

/** A name holds in every project, so on a team server it takes an owner of each to change it. */
async function requireOwnPerson(tx: Db, scope: Scope, name: string): Promise<Person> {
  const person = await requireReviewer(tx, scope, name);
  const { viewer } = scope;
  if (viewer === OPERATOR || viewer.id === person.id || !(await accountOf(tx, viewer.id))) return person;
  for (const { projectId } of await tx.select().from(members).where(eq(members.personId, person.id)))
    if ((await roleIn(tx, projectId, viewer.id)) !== "owner")
      throw new Refusal(`${person.name} is also in a project that you do not own.`, "forbidden");
  return person;
}

/** It reads the schema, so a new column that names a person is covered without a word here. */
async function replaceEverywhere(tx: Db, fromId: number, intoId: number): Promise<void> {
  for (const table of [members, answersShown, tags]) {
    const rows = await tx.delete(table).where(eq(table.personId, fromId)).returning();
    await insertAll(
      tx,
      table,
      rows.map((row) => ({ ...row, personId: intoId })),
      "skip",
    );
  }
  for (const table of allTables()) {
    const naming = getTableConfig(table)
      .foreignKeys.map((key) => key.reference())
      .flatMap(({ foreignTable, columns }) => (foreignTable === people ? columns : []));
    for (const [field, column] of Object.entries(getTableColumns(table)))
      if (naming.includes(column))
        await tx
          .update(table)
          .set({ [field]: intoId })
          .where(eq(column, fromId));
  }
  await tx.delete(people).where(eq(people.id, fromId));
}

async function record(
  tx: Db,
  scope: Scope,
  kind: typeof personChanges.$inferSelect.kind,
  { id, name }: Person,
  becameId?: number,
  labelIds: number[] = [],
): Promise<void> {
  const personId = authorId(scope) === id ? becameId : authorId(scope);
  const change = { kind, name, nameKey: nameKey(name), becameId, labelIds, personId, at: Date.now() };
  await tx.insert(personChanges).values({ id: await nextIds(tx), projectId: scope.project.id, ...change });
}
