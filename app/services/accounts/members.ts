import { and, count, eq, isNotNull, isNull } from "drizzle-orm";
import { Refusal } from "~/domain/refusal";
import type { Role } from "~/domain/role";
import { accounts, apiTokens, links } from "~db/schema/accounts";
import { standings } from "~db/schema/labels";
import { members, people } from "~db/schema/projects";
import { assignments, rounds } from "~db/schema/rounds";
import { authUsers } from "~db/schema/sign-in";
import { runs } from "~db/schema/trials";
import type { Db } from "~db/store/store";
import { enrolReviewer, ensureReviewer, grantRole, projectsOf, roleIn } from "../projects/people";
import type { Person, Scope } from "../scope";
import { isOwed } from "../trials/histories";
import { accountOf, endSessions } from "./accounts";
import { endLinks, linkIsLive } from "./links";

export interface Member extends Person {
  /** Null: known by name, with no access to a team server. */
  role: Role | null;
  /** Shown to owners only. */
  email: string | null;
  invitedAs: Role | null;
  invitedUntil: number | null;
  /** The invitation ends when this person stops being an owner. */
  invitedBy: number | null;
  hasAccount: boolean;
  /** For a new invitation. Null for a former member, whose last role is not kept. */
  suggestedRole: Role | null;
  owes: number;
  hasLabels: boolean;
}

export async function listMembers({ store: { db }, project, role }: Scope): Promise<Member[]> {
  const rows = await db
    .select({
      id: people.id,
      name: people.name,
      role: members.role,
      email: authUsers.email,
      invitedAs: links.role,
      invitedUntil: links.expiresAt,
      invitedBy: links.createdBy,
    })
    .from(members)
    .innerJoin(people, eq(people.id, members.personId))
    .leftJoin(accounts, eq(accounts.personId, people.id))
    .leftJoin(authUsers, eq(authUsers.id, accounts.userId))
    .leftJoin(links, and(eq(links.personId, people.id), eq(links.projectId, project.id), linkIsLive()))
    .where(eq(members.projectId, project.id))
    .orderBy(people.nameKey);
  const owed = await db
    .select({ personId: assignments.personId, assigned: count() })
    .from(assignments)
    .innerJoin(rounds, eq(rounds.id, assignments.roundId))
    .where(and(eq(rounds.projectId, project.id), isOwed))
    .groupBy(assignments.personId);
  const owes = new Map(owed.map(({ personId, assigned }) => [personId, assigned]));
  const labellers = await db
    .selectDistinct({ id: standings.personId })
    .from(standings)
    .innerJoin(runs, eq(runs.id, standings.runId))
    .where(and(eq(runs.projectId, project.id), isNotNull(standings.labelId)));
  const invitations = await db
    .select({ personId: links.personId, role: links.role })
    .from(links)
    .where(eq(links.projectId, project.id))
    .orderBy(links.id);
  return rows.map((row) => ({
    ...row,
    suggestedRole: row.email
      ? null
      : (invitations.findLast(({ personId }) => personId === row.id)?.role ?? "reviewer"),
    hasAccount: row.email !== null,
    hasLabels: labellers.some(({ id }) => id === row.id),
    email: role === "owner" && row.role ? row.email : null,
    owes: owes.get(row.id) ?? 0,
  }));
}

export function addReviewer({ store, project }: Scope, name: string): Promise<Person> {
  return store.write((tx) => enrolReviewer(tx, project.id, name));
}

/** Why a round would wait for this person for ever; null if it would not. Somebody without an account can be invited later. */
export async function whyCannotLabel(
  db: Db,
  projectId: number,
  { id, name }: Person,
): Promise<string | null> {
  const invitation = await db
    .select({ role: links.role })
    .from(links)
    .where(and(eq(links.projectId, projectId), eq(links.personId, id), linkIsLive()))
    .get();
  const role = (await roleIn(db, projectId, id)) ?? invitation?.role;
  if (role === "viewer") return `${name} is a viewer, and cannot label. Make them a reviewer first.`;
  return !role && (await accountOf(db, id))
    ? `${name} has no access to this project. Invite them first.`
    : null;
}

/** The person of this name, who is about to be given trials. */
export async function requireLabeller(tx: Db, projectId: number, name: string): Promise<Person> {
  const person = await ensureReviewer(tx, projectId, name);
  const reason = await whyCannotLabel(tx, projectId, person);
  if (reason) throw new Refusal(reason, "conflict");
  return person;
}

export function changeRole({ store, project }: Scope, personId: number, role: Role): Promise<void> {
  return store.write(async (tx) => {
    if (!(await roleIn(tx, project.id, personId)))
      throw new Refusal("That person is not a member. Invite them instead.", "not-found");
    await setRole(tx, project.id, personId, role);
  });
}

/** Ends a person's access, tokens and invitation at once. Their labels stay. */
export function removeMember({ store, project }: Scope, personId: number): Promise<void> {
  return store.write(async (tx) => {
    await endLinks(tx, and(eq(links.projectId, project.id), eq(links.personId, personId)));
    if (!(await roleIn(tx, project.id, personId))) return;
    await setRole(tx, project.id, personId, null);
    await tx
      .update(apiTokens)
      .set({ revokedAt: Date.now() })
      .where(
        and(
          eq(apiTokens.projectId, project.id),
          eq(apiTokens.personId, personId),
          isNull(apiTokens.revokedAt),
        ),
      );
    const account = await accountOf(tx, personId);
    if (account && (await projectsOf(tx, personId)).length === 0) await endSessions(tx, account.userId);
  });
}

async function setRole(tx: Db, projectId: number, personId: number, role: Role | null): Promise<void> {
  await grantRole(tx, projectId, personId, role);
  if (role === "owner") return;
  if ((await tx.$count(members, and(eq(members.projectId, projectId), eq(members.role, "owner")))) === 0)
    throw new Refusal("A project needs an owner. Make somebody else one first.", "conflict");
  // Or a former owner could come back through a link that they had kept.
  await endLinks(tx, and(eq(links.projectId, projectId), eq(links.createdBy, personId)));
}
