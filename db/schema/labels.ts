import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { EvidenceMark } from "~/domain/evidence-marks";
import type { FinalState } from "~/domain/final-label";
import type { Cause, LabelSource, LabelValue } from "~/domain/label";
import { flag, id, question, time } from "./columns";
import { people } from "./projects";
import { rounds } from "./rounds";
import { runs, trials } from "./trials";

/** One file of labels. Its labels and resolutions stay when it is undone, and count for nothing. */
export const labelImports = sqliteTable(
  "label_imports",
  {
    id: id(),
    runId: integer()
      .notNull()
      .references(() => runs.id),
    file: text().notNull(),
    /** It declared that its trials were drawn at random. */
    sampled: flag(),
    personId: integer().references(() => people.id),
    at: time(),
    undoneBy: integer().references(() => people.id),
    undoneAt: integer(),
  },
  (table) => [index("label_imports_run").on(table.runId)],
);

/** Appended, never changed or deleted. */
export const labels = sqliteTable(
  "labels",
  {
    id: id(),
    /** Chosen by the sender, so that a retry adds nothing. */
    key: text().notNull().unique(),
    trialId: integer()
      .notNull()
      .references(() => trials.id),
    trialHash: text().notNull(),
    personId: integer()
      .notNull()
      .references(() => people.id),
    questionId: question(),
    /** Null for a label given outside a round. */
    roundId: integer().references(() => rounds.id),
    /** Null is an undo: it withdraws the author's label in this round. */
    verdict: text().$type<LabelValue>(),
    note: text().notNull(),
    step: integer(),
    marks: text({ mode: "json" }).$type<EvidenceMark[]>(),
    blind: flag(),
    sawGoal: flag(),
    rubricVersion: integer().notNull(),
    cardVersion: integer().notNull(),
    source: text().$type<LabelSource>().notNull(),
    importId: integer().references(() => labelImports.id),
    /** Reading time. */
    seconds: real(),
    at: time(),
  },
  (table) => [
    index("labels_trial").on(table.trialId, table.personId),
    index("labels_round").on(table.roundId),
    index("labels_import").on(table.importId),
  ],
);

/** Appended. */
export const resolutions = sqliteTable(
  "resolutions",
  {
    id: id(),
    trialId: integer()
      .notNull()
      .references(() => trials.id),
    personId: integer()
      .notNull()
      .references(() => people.id),
    questionId: question(),
    verdict: text().$type<LabelValue>().notNull(),
    cause: text().$type<Cause>().notNull(),
    note: text().notNull(),
    rubricVersion: integer().notNull(),
    importId: integer().references(() => labelImports.id),
    at: time(),
  },
  (table) => [index("resolutions_trial").on(table.trialId)],
);

/** Derived from `labels`, in the same transaction: where each reviewer stands on each trial. */
export const standings = sqliteTable(
  "standings",
  {
    trialId: integer().notNull(),
    personId: integer().notNull(),
    questionId: question(),
    runId: integer().notNull(),
    labelId: integer(),
    verdict: text().$type<LabelValue>(),
    blindLabelId: integer(),
    /** The label that last set the verdict. Editing a note does not reopen a resolution. */
    decidedId: integer(),
  },
  (table) => [
    primaryKey({ columns: [table.trialId, table.personId, table.questionId] }),
    index("standings_run").on(table.runId),
  ],
);

/** Derived, in the same transaction: a row for each trial that has a label. */
export const finals = sqliteTable(
  "finals",
  {
    trialId: integer().notNull(),
    questionId: question(),
    runId: integer().notNull(),
    state: text().$type<FinalState>().notNull(),
    /** Null while it is waiting or disputed. Once there is one, it stands while later labels are owed. */
    verdict: text().$type<LabelValue>(),
    resolutionId: integer(),
    /** Its first label, which gives the reading order. */
    firstLabelId: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.trialId, table.questionId] }),
    index("finals_run").on(table.runId, table.verdict, table.trialId, table.questionId),
  ],
);

/** Appended with each change of `finals`, so that a finished round can tell what was known when it ended. */
export const finalChanges = sqliteTable(
  "final_changes",
  {
    runId: integer().notNull(),
    trialId: integer().notNull(),
    questionId: question(),
    /** From the id sequence. */
    turn: integer().notNull(),
    /** Null while it is waiting, or has no label. */
    answer: text().$type<LabelValue | "disputed">(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.questionId, table.turn, table.trialId] })],
);

/** A person was shown the answers for a trial. Their later labels on it are not blind. */
export const answersShown = sqliteTable(
  "trial_reveals",
  {
    personId: integer()
      .notNull()
      .references(() => people.id),
    trialId: integer()
      .notNull()
      .references(() => trials.id),
    at: time(),
  },
  (table) => [primaryKey({ columns: [table.personId, table.trialId] })],
);
