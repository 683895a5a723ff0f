import { and, desc, eq, isNull, type SQL } from "drizzle-orm";
import { cleanName } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { apiTokens } from "~db/schema/accounts";
import { members, people, projects } from "~db/schema/projects";
import { nextIds } from "~db/store/ids";
import type { Store } from "~db/store/store";
import { type Person, type Project, requirePerson, type Scope } from "../scope";
import { hasAccounts } from "./accounts";
import { hashSecret, newSecret } from "./secrets";

const USE_RECORDED_EVERY_MS = 60 * 60 * 1000;

export interface TokenSummary {
  id: number;
  name: string;
  ending: string;
  person: string;
  /** What it can do today: no more than its maker, and only owners write. */
  access: "write" | "read" | "none";
  createdAt: number;
  usedAt: number | null;
}

/** The token acts as its maker, in this project. It is returned once: only its hash is kept. */
export function createToken(scope: Scope, name: string, readOnly: boolean): Promise<string> {
  const token = `rb_${newSecret()}`;
  return scope.store.write(async (tx) => {
    await tx.insert(apiTokens).values({
      id: await nextIds(tx),
      hash: hashSecret(token),
      ending: token.slice(-4),
      name: cleanName(name, "A token's name"),
      projectId: scope.project.id,
      personId: requirePerson(scope).id,
      readOnly,
      createdAt: Date.now(),
    });
    return token;
  });
}

export async function listTokens(scope: Scope): Promise<TokenSummary[]> {
  const { db } = scope.store;
  const { id, name, ending, readOnly, createdAt, usedAt } = apiTokens;
  const rows = await db
    .select({ id, name, ending, readOnly, createdAt, usedAt, person: people.name, role: members.role })
    .from(apiTokens)
    .innerJoin(people, eq(people.id, apiTokens.personId))
    .leftJoin(members, and(eq(members.personId, people.id), eq(members.projectId, apiTokens.projectId)))
    .where(managedBy(scope))
    .orderBy(desc(id));
  const team = await hasAccounts(db);
  return rows.map(({ readOnly: onlyReads, role, ...token }) => {
    if (team && !role) return { ...token, access: "none" };
    return { ...token, access: onlyReads || (team && role !== "owner") ? "read" : "write" };
  });
}

export async function revokeToken(scope: Scope, id: number): Promise<void> {
  const revoked = await scope.store.write((tx) =>
    tx
      .update(apiTokens)
      .set({ revokedAt: Date.now() })
      .where(and(eq(apiTokens.id, id), managedBy(scope)))
      .returning({ id: apiTokens.id }),
  );
  if (revoked.length === 0) throw new Refusal("There is no such token.", "not-found");
}

export interface Bearer {
  project: Project;
  person: Person;
  readOnly: boolean;
}

export async function bearerOf(store: Store, token: string): Promise<Bearer | undefined> {
  const row = await store.db
    .select({
      id: apiTokens.id,
      usedAt: apiTokens.usedAt,
      readOnly: apiTokens.readOnly,
      project: { id: projects.id, name: projects.name, sample: projects.sample },
      person: { id: people.id, name: people.name },
    })
    .from(apiTokens)
    .innerJoin(projects, eq(projects.id, apiTokens.projectId))
    .innerJoin(people, eq(people.id, apiTokens.personId))
    .where(and(eq(apiTokens.hash, hashSecret(token)), isNull(apiTokens.revokedAt)))
    .get();
  if (row && Date.now() - (row.usedAt ?? 0) > USE_RECORDED_EVERY_MS)
    await store.write((tx) =>
      tx.update(apiTokens).set({ usedAt: Date.now() }).where(eq(apiTokens.id, row.id)),
    );
  return row;
}

/** An owner manages all of a project's tokens, and anyone else their own. */
function managedBy(scope: Scope): SQL | undefined {
  return and(
    eq(apiTokens.projectId, scope.project.id),
    isNull(apiTokens.revokedAt),
    scope.role === "owner" ? undefined : eq(apiTokens.personId, requirePerson(scope).id),
  );
}
