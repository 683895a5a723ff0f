import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { EvidenceRules } from "~/domain/evidence/rules";
import type { Role } from "~/domain/role";
import { flag, id, time } from "./columns";

export const sequence = sqliteTable("sequence", { id: id(), last: integer().notNull() });

export const projects = sqliteTable("projects", {
  id: id(),
  name: text().notNull().unique(),
  sample: flag(),
  createdAt: time(),
});

export const people = sqliteTable(
  "people",
  {
    id: id(),
    name: text().notNull(),
    /** The name without case or spacing, so that "ana " and "Ana" are one reviewer. No project has one twice. */
    nameKey: text().notNull(),
    createdAt: time(),
  },
  (table) => [index("people_name").on(table.nameKey)],
);

/** Appended: a person was renamed, merged into another, or taken off a project. */
export const personChanges = sqliteTable(
  "person_changes",
  {
    id: id(),
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    kind: text().$type<"rename" | "merge" | "remove">().notNull(),
    /** The name until then. After a rename or a merge, a file that still uses it means `becameId`. */
    name: text().notNull(),
    nameKey: text().notNull(),
    becameId: integer().references(() => people.id),
    /** The labels that a merge moved. */
    labelIds: text({ mode: "json" }).$type<number[]>().notNull(),
    personId: integer().references(() => people.id),
    at: time(),
  },
  (table) => [index("person_changes_name").on(table.nameKey)],
);

export const members = sqliteTable(
  "members",
  {
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    personId: integer()
      .notNull()
      .references(() => people.id),
    /** Null for a reviewer who has labels or assignments here, but no access to a team server. */
    role: text().$type<Role>(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.personId] })],
);

/** Appended. Version 0 is "no rubric yet". */
export const rubrics = sqliteTable(
  "rubrics",
  {
    id: id(),
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    version: integer().notNull(),
    text: text().notNull(),
    personId: integer().references(() => people.id),
    at: time(),
  },
  (table) => [uniqueIndex("rubrics_version").on(table.projectId, table.version)],
);

/** Appended. A project's latest row is in force. */
export const evidenceRules = sqliteTable("evidence_rules", {
  id: id(),
  projectId: integer()
    .notNull()
    .references(() => projects.id),
  rules: text({ mode: "json" }).$type<EvidenceRules>().notNull(),
  personId: integer().references(() => people.id),
  at: time(),
});
