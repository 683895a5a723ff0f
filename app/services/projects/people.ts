// People, and the part that each has in a project.
import { and, desc, eq, inArray, isNotNull, notExists, notInArray, or, type SQL } from "drizzle-orm";
import { cleanName, nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import type { Role } from "~/domain/role";
import { accounts } from "~db/schema/accounts";
import { members, people, personChanges, projects } from "~db/schema/projects";
import { nextIds } from "~db/store/ids";
import type { Db, Store } from "~db/store/store";
import type { Person, Project, Scope } from "../scope";

const COLUMNS = { id: people.id, name: people.name };

/** On one machine a name means one person. Once there are accounts, no project has a hold on a namesake in another. */
function knownTo(db: Db, projectId?: number): SQL | undefined {
  if (projectId === undefined) return undefined;
  const inProject = db.select({ id: members.personId }).from(members).where(eq(members.projectId, projectId));
  return or(notExists(db.select().from(accounts)), inArray(people.id, inProject));
}

export function personNamed(db: Db, name: string, projectId?: number): Promise<Person | undefined> {
  return db
    .select(COLUMNS)
    .from(people)
    .where(and(eq(people.nameKey, nameKey(name)), knownTo(db, projectId)))
    .get();
}

/** Also by a name that they had before a rename or a merge, which files and browsers go on using. */
export async function findPerson(db: Db, name: string, projectId?: number): Promise<Person | undefined> {
  return (
    (await personNamed(db, name, projectId)) ??
    db
      .select(COLUMNS)
      .from(personChanges)
      .innerJoin(people, eq(people.id, personChanges.becameId))
      .where(and(eq(personChanges.nameKey, nameKey(name)), knownTo(db, projectId)))
      .orderBy(desc(personChanges.id))
      .get()
  );
}

/** Somebody else of this name in any of these people's projects. */
export function namesakeBeside(db: Db, personIds: number[], name: string): Promise<Person | undefined> {
  const theirs = db
    .select({ id: members.projectId })
    .from(members)
    .where(inArray(members.personId, personIds));
  return db
    .select(COLUMNS)
    .from(people)
    .innerJoin(members, eq(members.personId, people.id))
    .where(
      and(
        eq(people.nameKey, nameKey(name)),
        notInArray(people.id, personIds),
        inArray(members.projectId, theirs),
      ),
    )
    .get();
}

export async function ensurePerson(
  tx: Db,
  givenName: string,
  projectId?: number,
  find = findPerson,
): Promise<Person> {
  const name = cleanName(givenName, "A reviewer's name");
  const existing = await find(tx, name, projectId);
  if (existing) return existing;
  const person = { id: await nextIds(tx), name };
  await tx.insert(people).values({ ...person, nameKey: nameKey(name), createdAt: Date.now() });
  return person;
}

/** The person of this name, known to the project as a reviewer. It grants no access to a team server. */
export async function ensureReviewer(
  tx: Db,
  projectId: number,
  name: string,
  find = findPerson,
): Promise<Person> {
  const person = await ensurePerson(tx, name, projectId, find);
  await tx.insert(members).values({ projectId, personId: person.id }).onConflictDoNothing();
  return person;
}

/** Somebody whom an owner names. Unlike a file, they never mean a person by a name that was given up. */
export async function enrolReviewer(tx: Db, projectId: number, name: string): Promise<Person> {
  if (!(await personNamed(tx, name, projectId))) refuseComma(name);
  return ensureReviewer(tx, projectId, name, personNamed);
}

export function refuseComma(newName: string): void {
  if (newName.includes(","))
    throw new Refusal("A new name cannot hold a comma, which separates reviewers in a list.");
}

/** Whoever gave this name in local mode. */
export async function localPerson(store: Store, name: string): Promise<Person> {
  return (await findPerson(store.db, name)) ?? store.write((tx) => ensurePerson(tx, name));
}

export function listReviewers(
  { store, project }: Pick<Scope, "store" | "project">,
  db: Db = store.db,
): Promise<Person[]> {
  return db
    .select(COLUMNS)
    .from(members)
    .innerJoin(people, eq(people.id, members.personId))
    .where(eq(members.projectId, project.id))
    .orderBy(people.nameKey);
}

/** The names to offer in local mode, without the sample project's simulated reviewers. */
export async function localReviewerNames(store: Store): Promise<string[]> {
  const rows = await store.db
    .selectDistinct({ name: people.name })
    .from(members)
    .innerJoin(people, eq(people.id, members.personId))
    .innerJoin(projects, eq(projects.id, members.projectId))
    .where(eq(projects.sample, false))
    .orderBy(people.name);
  return rows.map(({ name }) => name);
}

export async function roleIn(db: Db, projectId: number, personId: number): Promise<Role | null> {
  const member = await db
    .select({ role: members.role })
    .from(members)
    .where(and(eq(members.projectId, projectId), eq(members.personId, personId)))
    .get();
  return member?.role ?? null;
}

/** Null takes access away, and leaves the person known as a reviewer. */
export async function grantRole(
  tx: Db,
  projectId: number,
  personId: number,
  role: Role | null,
): Promise<void> {
  await tx
    .insert(members)
    .values({ projectId, personId, role })
    .onConflictDoUpdate({ target: [members.projectId, members.personId], set: { role } });
}

export function projectsOf(db: Db, personId: number): Promise<(Project & { role: Role | null })[]> {
  return db
    .select({ id: projects.id, name: projects.name, sample: projects.sample, role: members.role })
    .from(members)
    .innerJoin(projects, eq(projects.id, members.projectId))
    .where(and(eq(members.personId, personId), isNotNull(members.role)))
    .orderBy(projects.id);
}
