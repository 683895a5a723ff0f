// What happens when a link is opened and accepted.
import { and, eq, ne, or } from "drizzle-orm";
import { projectPath, reviewPath } from "~/domain/addresses";
import { Refusal } from "~/domain/refusal";
import type { Role } from "~/domain/role";
import { accounts, links } from "~db/schema/accounts";
import { members, people, projects } from "~db/schema/projects";
import { assignments, rounds } from "~db/schema/rounds";
import type { Db, Store } from "~db/store/store";
import { accountOf, createUser, findAccount } from "./accounts/accounts";
import { endLinks, type Link, requireLink } from "./accounts/links";
import { hashPassword, setPassword } from "./accounts/passwords";
import { ensurePerson, grantRole, localReviewerNames } from "./projects/people";
import { merge } from "./rounds/reviewers";
import type { Person, Project } from "./scope";
import { isOwed } from "./trials/histories";

export type Offer =
  | { kind: "first-owner"; localNames: string[] }
  | {
      kind: "invitation";
      person: Person;
      project: string;
      role: Role;
      hasAccount: boolean;
      /** The visitor's own account may accept it. */
      fitsVisitor: boolean;
    }
  | { kind: "password"; email: string };

/** A new account's email and password, or whoever is signed in already. */
export type Credentials = { email: string; password: string } | { userId: string };

/** Looking does not use a link up, so a chat app's preview does no harm. */
export async function offerOf(store: Store, secret: string, visitor?: Person | null): Promise<Offer> {
  const link = await requireLink(store.db, secret);
  if (link.kind === "first-owner") return { kind: link.kind, localNames: await localReviewerNames(store) };
  const account = await accountOf(store.db, link.personId ?? 0);
  if (link.kind === "password") return { kind: link.kind, email: account?.email ?? "" };
  const { person, project, role } = await invitationOf(store.db, link);
  const fitsVisitor = visitor ? await mayAccept(store.db, visitor, person, project) : !account;
  return {
    kind: link.kind,
    person,
    project: project.name,
    role,
    hasAccount: account !== undefined,
    fitsVisitor,
  };
}

/** Uses up a first owner's link or an invitation, all or nothing, and returns where to go. */
export async function join(store: Store, secret: string, given: Credentials, name = ""): Promise<string> {
  await requireLink(store.db, secret);
  const credentials = "userId" in given ? given : { ...given, password: await hashPassword(given.password) };
  return store.write(async (tx) => {
    const link = await requireLink(tx, secret);
    await endLinks(tx, eq(links.id, link.id));
    const signedIn =
      "userId" in credentials && (await findAccount(tx, eq(accounts.userId, credentials.userId)));
    if (link.kind === "first-owner") {
      const person = signedIn
        ? signedIn.person
        : await openAccount(tx, await ensurePerson(tx, name), credentials);
      for (const { id } of await tx.select().from(projects)) await grantRole(tx, id, person.id, "owner");
      return "/";
    }
    const { person: invited, project, role } = await invitationOf(tx, link);
    const person = signedIn ? signedIn.person : await openAccount(tx, invited, credentials);
    if (!(await mayAccept(tx, person, invited, project)))
      throw new Refusal(
        `This link is for ${invited.name}, and you are signed in as ${person.name}.`,
        "forbidden",
      );
    if (person.id !== invited.id) await merge(tx, { store, project, viewer: person, role }, invited, person);
    await grantRole(tx, project.id, person.id, role);
    return projectPath(project.name, role === "viewer" ? "" : await firstOwedTrial(tx, project.id, person));
  });
}

interface Invitation {
  person: Person;
  project: Project;
  role: Role;
}

async function invitationOf(db: Db, { id, role }: Link): Promise<Invitation> {
  const row = await db
    .select({
      person: { id: people.id, name: people.name },
      project: { id: projects.id, name: projects.name, sample: projects.sample },
    })
    .from(links)
    .innerJoin(people, eq(people.id, links.personId))
    .innerJoin(projects, eq(projects.id, links.projectId))
    .where(eq(links.id, id))
    .get();
  if (!row || !role) throw new Refusal("This link is not an invitation.");
  return { ...row, role };
}

/**
 * Somebody from another project may accept under their own name. But an invitation never takes over an account, makes
 * one person of two who are in its project, or hands an account what was done in a project that it is not for.
 */
async function mayAccept(db: Db, visitor: Person, invited: Person, project: Project): Promise<boolean> {
  if (visitor.id === invited.id) return true;
  const inTheWay = or(
    and(eq(members.personId, visitor.id), eq(members.projectId, project.id)),
    and(eq(members.personId, invited.id), ne(members.projectId, project.id)),
  );
  return !(await accountOf(db, invited.id)) && (await db.$count(members, inTheWay)) === 0;
}

async function openAccount(tx: Db, person: Person, credentials: Credentials): Promise<Person> {
  if (await accountOf(tx, person.id))
    throw new Refusal(
      `${person.name} has an account. Sign in to it, then open this link again.`,
      "forbidden",
    );
  const userId =
    "userId" in credentials ? credentials.userId : await createUser(tx, person.name, credentials.email);
  if ("password" in credentials) await setPassword(tx, userId, credentials.password);
  await tx.insert(accounts).values({ personId: person.id, userId, createdAt: Date.now() });
  return person;
}

async function firstOwedTrial(db: Db, projectId: number, person: Person): Promise<string> {
  const owed = await db
    .select({ trialId: assignments.trialId, round: assignments.roundId })
    .from(assignments)
    .innerJoin(rounds, eq(rounds.id, assignments.roundId))
    .where(and(eq(rounds.projectId, projectId), eq(assignments.personId, person.id), isOwed))
    .orderBy(assignments.id)
    .limit(1)
    .get();
  return owed ? reviewPath(owed.trialId, { round: owed.round }) : "";
}
