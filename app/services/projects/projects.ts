import { eq } from "drizzle-orm";
import { cleanName } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { accounts } from "~db/schema/accounts";
import { members, projects } from "~db/schema/projects";
import { nextIds } from "~db/store/ids";
import type { Db, Store } from "~db/store/store";
import { OPERATOR, type Person, type Project, type Scope } from "../scope";
import { grantRole, projectsOf } from "./people";

const COLUMNS = { id: projects.id, name: projects.name, sample: projects.sample };

export function listProjects(store: Store): Promise<Project[]> {
  return store.db.select(COLUMNS).from(projects).orderBy(projects.id);
}

export function findProject(db: Db, name: string): Promise<Project | undefined> {
  return db.select(COLUMNS).from(projects).where(eq(projects.name, name)).get();
}

/** On a team server, a project that is made this way belongs to whoever looks after the oldest. */
export async function ensureProject(store: Store, givenName: string, sample = false): Promise<Project> {
  const name = projectName(givenName);
  return (
    (await findProject(store.db, name)) ??
    store.write(
      async (tx) =>
        (await findProject(tx, name)) ?? insertProject(tx, { name, sample }, await seniorOwner(tx)),
    )
  );
}

/** Of the oldest project's owners, the one who has had an account the longest. */
async function seniorOwner(db: Db): Promise<number | undefined> {
  const owner = await db
    .select({ id: members.personId })
    .from(members)
    .innerJoin(projects, eq(projects.id, members.projectId))
    .innerJoin(accounts, eq(accounts.personId, members.personId))
    .where(eq(members.role, "owner"))
    .orderBy(projects.sample, projects.id, accounts.createdAt)
    .limit(1)
    .get();
  return owner?.id;
}

/** A new project for a team member, who must own one already. */
export function createOwnProject(store: Store, givenName: string, owner: Person): Promise<Project> {
  const name = projectName(givenName);
  return store.write(async (tx) => {
    if (!(await projectsOf(tx, owner.id)).some(({ role }) => role === "owner"))
      throw new Refusal("Only the owner of a project can create another.", "forbidden");
    if (await findProject(tx, name)) throw new Refusal("That name is taken. Choose another.", "conflict");
    return insertProject(tx, { name, sample: false }, owner.id);
  });
}

function projectName(givenName: string): string {
  const name = cleanName(givenName, "A project's name");
  if (/[/\\]|^\.+$/.test(name)) throw new Refusal("A project's name cannot hold a slash, or be only dots.");
  return name;
}

async function insertProject(tx: Db, fields: Omit<Project, "id">, ownerId?: number): Promise<Project> {
  const project = { id: await nextIds(tx), ...fields };
  await tx.insert(projects).values({ ...project, createdAt: Date.now() });
  if (ownerId !== undefined) await grantRole(tx, project.id, ownerId, "owner");
  return project;
}

/** The scope of whoever runs the CLI on the data folder. */
export async function operatorScope(
  store: Store,
  name: string,
  options: { create?: boolean } = {},
): Promise<Scope> {
  const project = options.create ? await ensureProject(store, name) : await findProject(store.db, name);
  if (!project) {
    const known = (await listProjects(store)).map((other) => other.name).join(", ");
    const advice = known ? `Choose one with --project: ${known}.` : "Import some trials first.";
    throw new Refusal(`There is no project "${name}". ${advice}`, "not-found");
  }
  return { store, project, viewer: OPERATOR, role: "owner" };
}
