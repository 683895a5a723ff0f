import {
  blob,
  index,
  integer,
  primaryKey,
  real,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import type { EvidenceRules } from "~/domain/evidence/rules";
import type { Schedule } from "~/domain/import";
import type { JsonObject } from "~/domain/json";
import type { PassOrFail, Status, Suite } from "~/domain/trial";
import { flag, id, time } from "./columns";
import { people, projects } from "./projects";

export const runs = sqliteTable(
  "runs",
  {
    id: id(),
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    name: text().notNull(),
    /** The name that its files give it, by which a renamed run is found on the next import. */
    importedAs: text().notNull(),
    origin: text(),
    format: text().notNull(),
    /** The configuration of its first trial that had one. */
    config: text({ mode: "json" }).$type<JsonObject>().notNull(),
    schedule: text({ mode: "json" }).$type<Schedule>().notNull(),
    rules: text({ mode: "json" }).$type<EvidenceRules>().notNull(),
    mainGraderId: integer(),
    trialCount: integer().notNull(),
    /** Goes up whenever its verdicts change. */
    revision: integer().notNull().default(0),
    createdAt: time(),
    archivedAt: integer(),
    purgedAt: integer(),
  },
  (table) => [uniqueIndex("runs_name").on(table.projectId, table.name)],
);

/** A task and its card as they stand now. Runs share a task when its name and instruction are the same. */
export const tasks = sqliteTable(
  "tasks",
  {
    id: id(),
    projectId: integer()
      .notNull()
      .references(() => projects.id),
    name: text().notNull(),
    instructionHash: text().notNull(),
    /** The start of the instruction, for lists. */
    title: text().notNull(),
    done: text(),
    lookHere: text(),
    family: text(),
    suite: text().$type<Suite>(),
    referenceTrialId: integer(),
    /** Counts edits of the done sentence; 0 is the card as imported. */
    cardVersion: integer().notNull(),
  },
  (table) => [
    uniqueIndex("tasks_name").on(table.projectId, table.name, table.instructionHash),
    index("tasks_family").on(table.projectId, table.family),
    index("tasks_reference").on(table.referenceTrialId),
  ],
);

/** Appended: the whole card after each edit. */
export const cardEdits = sqliteTable(
  "card_edits",
  {
    id: id(),
    taskId: integer()
      .notNull()
      .references(() => tasks.id),
    cardVersion: integer().notNull(),
    done: text(),
    lookHere: text(),
    family: text(),
    suite: text().$type<Suite>(),
    referenceTrialId: integer(),
    /** It moved the task to another family or suite, which outdates the summaries of large runs. */
    regrouped: flag(),
    personId: integer().references(() => people.id),
    at: time(),
  },
  (table) => [index("card_edits_task").on(table.taskId)],
);

export const runTasks = sqliteTable(
  "run_tasks",
  {
    runId: integer()
      .notNull()
      .references(() => runs.id),
    name: text().notNull(),
    taskId: integer()
      .notNull()
      .references(() => tasks.id),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.name] }),
    index("run_tasks_task").on(table.taskId, table.runId),
  ],
);

export const trials = sqliteTable(
  "trials",
  {
    id: id(),
    runId: integer()
      .notNull()
      .references(() => runs.id),
    taskId: integer()
      .notNull()
      .references(() => tasks.id),
    number: integer().notNull(),
    /** Of its steps and state. */
    hash: text().notNull(),
    /** A coding agent's session, by which a log that has grown is told from a second attempt. */
    session: text(),
    /** Its file's name and its place there, hashed. Null for a trial that release 0.1.0 stored. */
    place: text(),
    /** The size and checksum of its file. */
    source: text(),
    /** How that file was read: the readers' version, with the format or mapping, hashed. */
    reading: text(),
    status: text().$type<Status>().notNull(),
    /** The main grader's, copied here so that ledgers and samples read one index. */
    verdict: text().$type<PassOrFail>(),
    steps: integer().notNull(),
    turns: integer().notNull(),
    toolCalls: integer().notNull(),
    tokens: real(),
    usd: real(),
    seconds: real(),
    /** When it began, if its log says, or else when it was imported. Null if stored by 0.1.0: its run's time stands in. */
    at: integer(),
  },
  (table) => [
    uniqueIndex("trials_name").on(table.taskId, table.runId, table.number),
    index("trials_run").on(table.runId, table.id),
    index("trials_outcome").on(table.runId, table.verdict, table.status),
    index("trials_tally").on(table.runId, table.taskId, table.number, table.verdict, table.status),
  ],
);

export const trialBodies = sqliteTable("trial_bodies", {
  trialId: id().references(() => trials.id),
  codec: text().$type<"brotli">().notNull(),
  body: blob({ mode: "buffer" }).notNull(),
});

/** Large snapshots, stored once however many trials share them. */
export const snapshots = sqliteTable("snapshots", {
  hash: text().primaryKey(),
  codec: text().$type<"brotli">().notNull(),
  body: blob({ mode: "buffer" }).notNull(),
});

export const trialSnapshots = sqliteTable(
  "trial_snapshots",
  {
    trialId: integer()
      .notNull()
      .references(() => trials.id),
    hash: text()
      .notNull()
      .references(() => snapshots.hash),
  },
  (table) => [
    primaryKey({ columns: [table.trialId, table.hash] }),
    index("trial_snapshots_hash").on(table.hash),
  ],
);
