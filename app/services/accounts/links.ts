import { and, eq, gt, isNotNull, isNull, type SQL } from "drizzle-orm";
import { nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import type { Role } from "~/domain/role";
import { DAY_MS } from "~/domain/time";
import { links } from "~db/schema/accounts";
import { people } from "~db/schema/projects";
import { authUsers } from "~db/schema/sign-in";
import { nextIds } from "~db/store/ids";
import type { Db, Store } from "~db/store/store";
import { enrolReviewer, roleIn } from "../projects/people";
import { authorId, type Scope } from "../scope";
import { emailKey, findAccounts } from "./accounts";
import { hashSecret, newSecret } from "./secrets";

export type Link = typeof links.$inferSelect;

export interface IssuedLink {
  /** Shown once: only its hash is kept. */
  path: string;
  expiresAt: number;
}

const DAYS_VALID: Record<Link["kind"], number> = { "first-owner": 1, invitation: 7, password: 1 };

/** Accounts do not show it: an invitation from the command line may be accepted first. */
async function hasFirstOwner(db: Db): Promise<boolean> {
  return (await db.$count(links, and(eq(links.kind, "first-owner"), isNotNull(links.endedAt)))) > 0;
}

/** Nothing, once such a link has been used. */
export function firstOwnerLink(store: Store): Promise<IssuedLink | undefined> {
  return store.write(async (tx) =>
    (await hasFirstOwner(tx)) ? undefined : issue(tx, { kind: "first-owner" }),
  );
}

/** The person is a reviewer from now on, so a round can wait for them. An earlier invitation stops working. */
export function invite(scope: Scope, name: string, role: Role): Promise<IssuedLink & { name: string }> {
  const projectId = scope.project.id;
  return scope.store.write(async (tx) => {
    const person = await enrolReviewer(tx, projectId, name);
    if (await roleIn(tx, projectId, person.id))
      throw new Refusal(`${person.name} is a member already. Change their role instead.`, "conflict");
    await endLinks(tx, and(eq(links.projectId, projectId), eq(links.personId, person.id)));
    const link = { projectId, personId: person.id, role, createdBy: authorId(scope) };
    return { name: person.name, ...(await issue(tx, { kind: "invitation", ...link })) };
  });
}

export function passwordLink(store: Store, emailOrName: string): Promise<IssuedLink & { name: string }> {
  return store.write(async (tx) => {
    const byEmail = await findAccounts(tx, eq(authUsers.email, emailKey(emailOrName)));
    const named =
      byEmail.length > 0 ? byEmail : await findAccounts(tx, eq(people.nameKey, nameKey(emailOrName)));
    const [account] = named;
    if (!account)
      throw new Refusal(`No account has the email address or name "${emailOrName}".`, "not-found");
    if (named.length > 1)
      throw new Refusal(
        `Several accounts have that name. Give one of their addresses: ${named.map(({ email }) => email).join(", ")}.`,
        "conflict",
      );
    const { id: personId, name } = account.person;
    await endLinks(tx, and(eq(links.kind, "password"), eq(links.personId, personId)));
    return { name, ...(await issue(tx, { kind: "password", personId })) };
  });
}

export function linkIsLive(): SQL | undefined {
  return and(isNull(links.endedAt), gt(links.expiresAt, Date.now()));
}

export async function requireLink(db: Db, secret: string): Promise<Link> {
  const link = await db
    .select()
    .from(links)
    .where(and(eq(links.hash, hashSecret(secret)), linkIsLive()))
    .get();
  if (link && !(link.kind === "first-owner" && (await hasFirstOwner(db)))) return link;
  throw new Refusal(
    "This link has been used, withdrawn or has expired. If you have an account, sign in. Otherwise ask for a new link.",
    "not-found",
  );
}

export async function endLinks(tx: Db, which: SQL | undefined): Promise<void> {
  await tx
    .update(links)
    .set({ endedAt: Date.now() })
    .where(and(which, isNull(links.endedAt)));
}

async function issue(tx: Db, fields: Partial<Link> & Pick<Link, "kind">): Promise<IssuedLink> {
  const secret = newSecret();
  const createdAt = Date.now();
  const expiresAt = createdAt + DAYS_VALID[fields.kind] * DAY_MS;
  await tx
    .insert(links)
    .values({ ...fields, id: await nextIds(tx), hash: hashSecret(secret), createdAt, expiresAt });
  return { path: `/join/${secret}`, expiresAt };
}
