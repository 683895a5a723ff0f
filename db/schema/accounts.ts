import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Role } from "~/domain/role";
import { flag, id, time } from "./columns";
import { people, projects } from "./projects";
import { authUsers } from "./sign-in";

/** Makes a person, who may have labelled long before, someone who can sign in. */
export const accounts = sqliteTable("accounts", {
  personId: id().references(() => people.id),
  userId: text()
    .notNull()
    .unique()
    .references(() => authUsers.id),
  createdAt: time(),
});

/** Links that work once: for the first owner, an invitation, or a new password. */
export const links = sqliteTable(
  "links",
  {
    id: id(),
    hash: text().notNull().unique(),
    kind: text().$type<"first-owner" | "invitation" | "password">().notNull(),
    personId: integer().references(() => people.id),
    projectId: integer().references(() => projects.id),
    role: text().$type<Role>(),
    createdBy: integer().references(() => people.id),
    createdAt: time(),
    expiresAt: time(),
    /** When it was used or withdrawn. */
    endedAt: integer(),
  },
  (table) => [index("links_person").on(table.personId)],
);

export const apiTokens = sqliteTable("api_tokens", {
  id: id(),
  hash: text().notNull().unique(),
  /** Its last characters, to tell it from others. */
  ending: text().notNull(),
  name: text().notNull(),
  projectId: integer()
    .notNull()
    .references(() => projects.id),
  personId: integer()
    .notNull()
    .references(() => people.id),
  readOnly: flag(),
  createdAt: time(),
  usedAt: integer(),
  revokedAt: integer(),
});

/** Recent sign-ins that have not succeeded. They are counted here so that every process shares one limit. */
export const signInAttempts = sqliteTable(
  "sign_in_attempts",
  { id: id(), emailHash: text().notNull(), address: text().notNull(), at: time() },
  (table) => [index("sign_in_attempts_at").on(table.at)],
);

/** What the processes of one team server share. */
export const serverSettings = sqliteTable("server_settings", {
  name: text().$type<"secret" | "url">().primaryKey(),
  value: text().notNull(),
});
