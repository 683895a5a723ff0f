import { randomUUID } from "node:crypto";
import { eq, type SQL } from "drizzle-orm";
import { z } from "zod";
import { Refusal } from "~/domain/refusal";
import { accounts } from "~db/schema/accounts";
import { people } from "~db/schema/projects";
import { authMethods, authSessions, authUsers } from "~db/schema/sign-in";
import type { Db } from "~db/store/store";
import type { Person } from "../scope";

export interface Account {
  person: Person;
  userId: string;
  email: string;
}

export function findAccounts(db: Db, where: SQL | undefined): Promise<Account[]> {
  return db
    .select({ person: { id: people.id, name: people.name }, userId: accounts.userId, email: authUsers.email })
    .from(accounts)
    .innerJoin(people, eq(people.id, accounts.personId))
    .innerJoin(authUsers, eq(authUsers.id, accounts.userId))
    .where(where)
    .orderBy(authUsers.email);
}

export async function findAccount(db: Db, where: SQL): Promise<Account | undefined> {
  return (await findAccounts(db, where))[0];
}

export function accountOf(db: Db, personId: number): Promise<Account | undefined> {
  return findAccount(db, eq(accounts.personId, personId));
}

export async function hasAccounts(db: Db): Promise<boolean> {
  return (await db.$count(accounts)) > 0;
}

export function emailKey(email: string): string {
  return email.trim().toLowerCase();
}

export async function createUser(tx: Db, name: string, givenEmail: string): Promise<string> {
  const email = emailKey(givenEmail);
  if (!z.email().max(254).safeParse(email).success) throw new Refusal("That is not an email address.");
  if (await findAccount(tx, eq(authUsers.email, email)))
    throw new Refusal("That email address already has an account here. Use another, or sign in.", "conflict");
  await forgetUnfinished(tx, email);
  const user = { ...newRecord(), name, email, emailVerified: false };
  await tx.insert(authUsers).values(user);
  return user.id;
}

/** Somebody who came back from the provider and never joined has no account, and no claim on the address. */
async function forgetUnfinished(tx: Db, email: string): Promise<void> {
  const user = await tx.select().from(authUsers).where(eq(authUsers.email, email)).get();
  if (!user) return;
  await endSessions(tx, user.id);
  await tx.delete(authMethods).where(eq(authMethods.userId, user.id));
  await tx.delete(authUsers).where(eq(authUsers.id, user.id));
}

export async function endSessions(tx: Db, userId: string): Promise<void> {
  await tx.delete(authSessions).where(eq(authSessions.userId, userId));
}

export function newRecord(): { id: string; createdAt: Date; updatedAt: Date } {
  return { id: randomUUID(), createdAt: new Date(), updatedAt: new Date() };
}
