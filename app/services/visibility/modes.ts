import { and, eq, type SQL, sql } from "drizzle-orm";
import { nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { modes, tags } from "~db/schema/modes";
import type { Db } from "~db/store/store";
import { OPERATOR, type Scope } from "../scope";
import { type Mode, modesByName } from "../trials/modes";
import { notOwed } from "./sight";

/** False for a mode that someone else named after a trial that this person owes, until it is seen elsewhere too. */
export function modeIsVisible(scope: Scope): SQL {
  if (scope.viewer === OPERATOR) return sql`1 = 1`;
  return sql`(${modes.firstTrialId} is null or ${modes.personId} = ${scope.viewer.id} or ${notOwed(scope, modes.firstTrialId)}
    or exists (select 1 from ${tags} where ${tags.modeId} = ${modes.id} and ${notOwed(scope, tags.trialId)}))`;
}

/** The active modes that this person may know of, oldest first. */
export function visibleModes(scope: Scope, db: Db = scope.store.db): Promise<Mode[]> {
  return db
    .select()
    .from(modes)
    .where(and(eq(modes.projectId, scope.project.id), eq(modes.active, true), modeIsVisible(scope)))
    .orderBy(modes.id);
}

/** By id, or by name as people type it. */
export async function requireMode(
  scope: Scope,
  idOrName: number | string,
  db: Db = scope.store.db,
): Promise<Mode> {
  const all = await visibleModes(scope, db);
  const mode =
    typeof idOrName === "number"
      ? all.find(({ id }) => id === idOrName)
      : modesByName(all).get(nameKey(idOrName));
  if (mode) return mode;
  const which = typeof idOrName === "number" ? "such failure mode" : `failure mode "${idOrName}"`;
  throw new Refusal(`There is no ${which} in this project. It may have been merged or retired.`, "not-found");
}

/** For reading: a mode that was merged is the one that it joined, which took its name as an alias. */
export async function modeOrSuccessor(scope: Scope, idOrName: number | string): Promise<Mode> {
  const gone =
    Number.isSafeInteger(idOrName) &&
    (await scope.store.db
      .select({ name: modes.name })
      .from(modes)
      .where(
        and(eq(modes.id, Number(idOrName)), eq(modes.projectId, scope.project.id), eq(modes.active, false)),
      )
      .get());
  const successor = gone && (await visibleModes(scope)).find(({ aliases }) => aliases.includes(gone.name));
  return successor || requireMode(scope, idOrName);
}
