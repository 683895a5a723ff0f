// Finding a project's rounds, as they are stored.
import { and, desc, eq, isNull } from "drizzle-orm";
import { Refusal } from "~/domain/refusal";
import { rounds } from "~db/schema/rounds";
import type { Db } from "~db/store/store";
import type { Scope } from "../scope";

export type Round = typeof rounds.$inferSelect;

const NAMES_IN_ADVICE = 10;

/** Newest first. */
export function projectRounds({ store, project }: Scope, db: Db = store.db): Promise<Round[]> {
  return db
    .select()
    .from(rounds)
    .where(and(eq(rounds.projectId, project.id), isNull(rounds.removedAt)))
    .orderBy(desc(rounds.id));
}

/** By name, as commands give it, or by id, as addresses do. */
export async function requireRound(
  scope: Scope,
  nameOrId: string | number,
  db: Db = scope.store.db,
): Promise<Round> {
  const all = await projectRounds(scope, db);
  const round = all.find(({ id, name }) => id === nameOrId || name === nameOrId);
  if (round) return round;
  const known = all.slice(0, NAMES_IN_ADVICE).map(({ name }) => name);
  const advice =
    known.length > 0 ? `The latest rounds are: ${known.join(", ")}.` : "No round has been started.";
  throw new Refusal(
    `There is no round "${nameOrId}" in project "${scope.project.name}". ${advice}`,
    "not-found",
  );
}
