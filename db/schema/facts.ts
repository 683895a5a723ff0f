import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Stance } from "~/domain/evidence/types";
import type { Example, PatternName } from "~/domain/patterns/pattern";
import { flag, id } from "./columns";

/** Derived from each trial's evidence, for lists and reports. Rows can be rebuilt, except a purged trial's. */
export const trialFacts = sqliteTable(
  "trial_facts",
  {
    trialId: id(),
    runId: integer().notNull(),
    /** Null where the closing's language is not read. */
    claimedSuccess: integer({ mode: "boolean" }),
    stance: text().$type<Stance>(),
    /** These two are null for a trial that was purged before they were counted. */
    claims: integer(),
    supportedClaims: integer(),
    contradictedClaims: integer().notNull(),
    matchesGoal: integer({ mode: "boolean" }),
    /** Writes that were not refused. */
    writes: integer().notNull(),
    /** A hash of the tools called, in order. */
    actions: text().notNull(),
    /** A hash of how it ended, equal for trials that went wrong alike. */
    ending: text().notNull(),
    /** Null where the goal is unknown. */
    goalAsksChange: integer({ mode: "boolean" }),
    changedNothing: flag(),
    /** Earlier attempts that the harness threw away. */
    retries: integer().notNull(),
    /** The ids of its patterns, worst first, with spaces between. Null if it was purged before they were kept. */
    patterns: text(),
    /** These two are in the same order. The examples quote the transcript, so a purge takes them. */
    patternNames: text({ mode: "json" }).$type<PatternName[]>(),
    examples: text({ mode: "json" }).$type<Example[]>(),
  },
  (table) => [
    index("trial_facts_run").on(table.runId, table.claimedSuccess),
    index("trial_facts_patterns").on(table.runId, table.patterns),
  ],
);

/** How far the facts of each run have been derived, and from what. */
export const factsProgress = sqliteTable("facts_progress", {
  runId: id(),
  stamp: text().notNull(),
  throughTrialId: integer().notNull(),
  /** The tools called so far, for the trial list's filter. */
  tools: text({ mode: "json" }).$type<string[]>().notNull(),
});

/** Derived: what one pass over a large run came to. A row counts only while its stamp is the current one. */
export const runSummaries = sqliteTable(
  "run_summaries",
  {
    runId: integer().notNull(),
    part: text().notNull(),
    stamp: text().notNull(),
    summary: text({ mode: "json" }),
  },
  (table) => [primaryKey({ columns: [table.runId, table.part] })],
);
