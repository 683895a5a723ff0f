import { blob, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Chosen, RoundDesign } from "~/domain/rounds/design";
import type { PassOrFail } from "~/domain/trial";
import { flag, id, question, time } from "./columns";
import { people, projects } from "./projects";
import { runs, trials } from "./trials";

export const rounds = sqliteTable(
  "rounds",
  {
    id: id(),
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    name: text().notNull(),
    questionId: question(),
    design: text({ mode: "json" }).$type<RoundDesign>().notNull(),
    hideGoal: flag(),
    personId: integer().references(() => people.id),
    createdAt: time(),
    closedAt: integer(),
    /** When nobody owed a label in it any more, by the clock and by the id sequence. From then on it is history. */
    finishedAt: integer(),
    finishedTurn: integer(),
    /** It had no labels, and was taken back. */
    removedAt: integer(),
  },
  (table) => [uniqueIndex("rounds_name").on(table.projectId, table.name)],
);

/** Appended: the words with which a round's report opens. The latest row is in force, and an empty one clears it. */
export const roundSummaries = sqliteTable(
  "round_summaries",
  {
    id: id(),
    roundId: integer()
      .notNull()
      .references(() => rounds.id),
    text: text().notNull(),
    personId: integer().references(() => people.id),
    at: time(),
  },
  (table) => [index("round_summaries_round").on(table.roundId)],
);

/** One for each trial, round and reviewer. A reviewer meets theirs in id order. */
export const assignments = sqliteTable(
  "assignments",
  {
    id: id(),
    roundId: integer()
      .notNull()
      .references(() => rounds.id),
    trialId: integer()
      .notNull()
      .references(() => trials.id),
    personId: integer()
      .notNull()
      .references(() => people.id),
    /** From the id sequence: since when a label has been owed on the trial without a break, by anyone. */
    owedSince: integer().notNull().default(0),
    /** The label that fills it; null while it is owed. */
    labelId: integer(),
    blindLabelId: integer(),
    /** Set when it was handed to someone else. */
    withdrawnAt: integer(),
  },
  (table) => [
    uniqueIndex("assignments_slot").on(table.roundId, table.personId, table.trialId),
    index("assignments_trial").on(table.trialId, table.personId),
    index("assignments_person").on(table.personId, table.labelId),
  ],
);

/** One verdict's trials in one frame of a run, shuffled once. Every random draw continues these shuffles. */
export const strata = sqliteTable(
  "strata",
  {
    id: id(),
    runId: integer()
      .notNull()
      .references(() => runs.id),
    questionId: question(),
    /** The last trial of its frame. */
    throughTrialId: integer().notNull(),
    graderId: integer(),
    verdict: text().$type<PassOrFail>(),
    picked: flag(),
    seed: text().notNull(),
    /** Trial ids in their shuffled order, four bytes each. */
    members: blob({ mode: "buffer" }).notNull(),
    drawn: integer().notNull(),
    /** Set when it was split by a newer grader, or reordered for a sample drawn elsewhere. */
    replacedAt: integer(),
  },
  (table) => [index("strata_run").on(table.runId)],
);

/** How each trial of a round was chosen. */
export const draws = sqliteTable(
  "draws",
  {
    id: id(),
    roundId: integer()
      .notNull()
      .references(() => rounds.id),
    trialId: integer()
      .notNull()
      .references(() => trials.id),
    chosen: text().$type<Chosen>().notNull(),
    stratumId: integer().references(() => strata.id),
    position: integer().notNull(),
    /** The main grader's verdict and the card as they were when the round finished. */
    verdict: text().$type<PassOrFail>(),
    done: text(),
    family: text(),
  },
  (table) => [uniqueIndex("draws_trial").on(table.roundId, table.trialId)],
);
