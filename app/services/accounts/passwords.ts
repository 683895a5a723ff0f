import { and, eq, inArray, type SQL } from "drizzle-orm";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "~/domain/password";
import { Refusal } from "~/domain/refusal";
import { accounts, links } from "~db/schema/accounts";
import { authMethods } from "~db/schema/sign-in";
import type { Db, Store } from "~db/store/store";
import { accountOf, endSessions, newRecord } from "./accounts";
import { endLinks, requireLink } from "./links";

/** Slow on purpose, so call it before a write. */
export async function hashPassword(password: string): Promise<string> {
  if (password.length < MIN_PASSWORD_LENGTH || password.length > MAX_PASSWORD_LENGTH)
    throw new Refusal(`A password needs ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters.`);
  return (await import("better-auth/crypto")).hashPassword(password);
}

const passwordOf = (userId: string): SQL | undefined =>
  and(eq(authMethods.userId, userId), eq(authMethods.providerId, "credential"));

export async function hasPassword(store: Store, userId: string): Promise<boolean> {
  return (await store.db.$count(authMethods, passwordOf(userId))) > 0;
}

/** Whoever knew the old password, or held a link to replace it, is shut out. */
export async function setPassword(tx: Db, userId: string, hash: string): Promise<void> {
  await tx.delete(authMethods).where(passwordOf(userId));
  await tx
    .insert(authMethods)
    .values({ ...newRecord(), userId, providerId: "credential", accountId: userId, password: hash });
  await endSessions(tx, userId);
  const holder = tx.select({ id: accounts.personId }).from(accounts).where(eq(accounts.userId, userId));
  await endLinks(tx, and(eq(links.kind, "password"), inArray(links.personId, holder)));
}

/** Uses up a password link, and returns the account's email address. */
export async function resetPassword(store: Store, secret: string, password: string): Promise<string> {
  await requireLink(store.db, secret);
  const hash = await hashPassword(password);
  return store.write(async (tx) => {
    const link = await requireLink(tx, secret);
    const account = link.kind === "password" && (await accountOf(tx, link.personId ?? 0));
    if (!account) throw new Refusal("This link does not set a password.");
    await setPassword(tx, account.userId, hash);
    return account.email;
  });
}
