// Finding a project's runs, and changing what is said of one.
import { and, desc, eq, ne } from "drizzle-orm";
import type { Schedule } from "~/domain/import";
import { cleanName } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { mergeSchedules } from "~/domain/schedule";
import { runs } from "~db/schema/trials";
import type { Db } from "~db/store/store";
import type { Scope } from "../scope";

/** It holds the configuration: withhold that while `sight.owesInRun`. */
export type Run = typeof runs.$inferSelect;

const NAMES_IN_ADVICE = 10;

/** Newest first, archived ones too. */
export function listRuns({ store, project }: Scope, db: Db = store.db): Promise<Run[]> {
  return db.select().from(runs).where(eq(runs.projectId, project.id)).orderBy(desc(runs.id));
}

/** By name, as commands give it, or by id, as addresses do. */
export async function requireRun(
  scope: Scope,
  nameOrId: string | number,
  db: Db = scope.store.db,
): Promise<Run> {
  const match =
    typeof nameOrId === "string"
      ? eq(runs.name, nameOrId)
      : eq(runs.id, Number.isSafeInteger(nameOrId) ? nameOrId : 0);
  const run = await db
    .select()
    .from(runs)
    .where(and(eq(runs.projectId, scope.project.id), match))
    .get();
  if (run) return run;
  const known = (await listRuns(scope, db)).slice(0, NAMES_IN_ADVICE).map(({ name }) => name);
  const advice =
    known.length > 0 ? `The latest runs are: ${known.join(", ")}.` : "Nothing has been imported yet.";
  throw new Refusal(
    `There is no ${Number.isNaN(nameOrId) ? "such run" : `run "${nameOrId}"`} in project "${scope.project.name}". ${advice}`,
    "not-found",
  );
}

/** Its files still find it on the next import. Returns the name as stored. */
export function renameRun(scope: Scope, which: string | number, wanted: string): Promise<string> {
  const name = cleanName(wanted, "A run's name");
  return scope.store.write(async (tx) => {
    const { id, projectId } = await requireRun(scope, which, tx);
    const [taken] = await tx
      .select({ id: runs.id })
      .from(runs)
      .where(and(eq(runs.projectId, projectId), eq(runs.name, name), ne(runs.id, id)));
    if (taken) throw new Refusal(`There is already a run named "${name}".`, "conflict");
    await tx.update(runs).set({ name }).where(eq(runs.id, id));
    return name;
  });
}

/** An archived run leaves the home page, the trial list and the trend. Its labels still count. */
export function archiveRun(scope: Scope, which: string | number, archived: boolean): Promise<void> {
  return scope.store.write(async (tx) => {
    const { id, archivedAt } = await requireRun(scope, which, tx);
    await tx
      .update(runs)
      .set({ archivedAt: archived ? (archivedAt ?? Date.now()) : null })
      .where(eq(runs.id, id));
  });
}

/** Adds to what a run was meant to hold, so that its ledger counts the trials that never arrived. */
export function declareSchedule(scope: Scope, runName: string, declared: Schedule): Promise<Schedule> {
  return scope.store.write(async (tx) => {
    const run = await requireRun(scope, runName, tx);
    const schedule = mergeSchedules(run.schedule, declared);
    await tx.update(runs).set({ schedule }).where(eq(runs.id, run.id));
    return schedule;
  });
}
