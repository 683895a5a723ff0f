import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ModeChangeKind, ModeState, Severity } from "~/domain/modes/mode";
import { flag, id, time } from "./columns";
import { labels } from "./labels";
import { people, projects } from "./projects";
import { trials } from "./trials";

/** Each mode as it stands. Only active ones have tags. */
export const modes = sqliteTable(
  "modes",
  {
    id: id(),
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    name: text().notNull(),
    definition: text().notNull(),
    severity: text().$type<Severity>(),
    active: flag(),
    aliases: text({ mode: "json" }).$type<string[]>().notNull(),
    /** The trial that it was named after. To someone who owes that label, the name alone is an answer. */
    firstTrialId: integer(),
    personId: integer().references(() => people.id),
    createdAt: time(),
  },
  (table) => [index("modes_project").on(table.projectId)],
);

/** Appended: the history of the taxonomy. */
export const modeChanges = sqliteTable(
  "mode_changes",
  {
    id: id(),
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    kind: text().$type<ModeChangeKind>().notNull(),
    summary: text().notNull(),
    /** Every mode that it touched, as it was. */
    before: text({ mode: "json" }).$type<ModeState[]>().notNull(),
    undoesId: integer(),
    personId: integer().references(() => people.id),
    at: time(),
  },
  (table) => [index("mode_changes_project").on(table.projectId)],
);

/** Appended: a mode went on one reviewer's reading of a trial, or came off, through a label or a change. */
export const tagEvents = sqliteTable(
  "tag_events",
  {
    id: id(),
    trialId: integer()
      .notNull()
      .references(() => trials.id),
    personId: integer()
      .notNull()
      .references(() => people.id),
    modeId: integer()
      .notNull()
      .references(() => modes.id),
    added: flag(),
    labelId: integer().references(() => labels.id),
    changeId: integer().references(() => modeChanges.id),
    at: time(),
  },
  (table) => [
    index("tag_events_trial").on(table.trialId, table.personId),
    index("tag_events_change").on(table.changeId),
    index("tag_events_person").on(table.personId, table.id),
  ],
);

/** Derived from `tagEvents`, in the same transaction: the tags that stand. */
export const tags = sqliteTable(
  "tags",
  { trialId: integer().notNull(), personId: integer().notNull(), modeId: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.trialId, table.personId, table.modeId] }),
    index("tags_mode").on(table.modeId, table.trialId),
  ],
);

/** Appended: a mode was marked as fixed, or the mark was taken back. A mode's latest row is in force. */
export const modeFixes = sqliteTable(
  "mode_fixes",
  {
    id: id(),
    modeId: integer()
      .notNull()
      .references(() => modes.id),
    fixed: flag(),
    /** Where the fix is: an http(s) address, or words such as a ticket's number. It may be empty. */
    link: text().notNull(),
    personId: integer().references(() => people.id),
    at: time(),
  },
  (table) => [index("mode_fixes_mode").on(table.modeId)],
);
