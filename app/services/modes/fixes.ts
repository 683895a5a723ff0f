// A mode marked as fixed, and whether it has come back. Ids give the order of events, so no clock decides "later".
import { desc, eq, gt } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import { idsOf, trialIdsOf } from "~/domain/ids";
import { cleanFixLink } from "~/domain/modes/fix-link";
import { Refusal } from "~/domain/refusal";
import { standings } from "~db/schema/labels";
import { modeFixes } from "~db/schema/modes";
import { people } from "~db/schema/projects";
import { append } from "~db/store/ids";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { authorId, type Scope } from "../scope";
import { listRuns } from "../trials/runs";
import { requireMode, visibleModes } from "../visibility/modes";
import { failureNotes } from "./failure-notes";

export interface FixMark {
  id: number;
  modeId: number;
  /** False where the mark was taken back. */
  fixed: boolean;
  link: string;
  /** Null is the operator at the command line. */
  author: string | null;
  at: number;
}

export interface FixedMode extends Omit<FixMark, "id" | "fixed"> {
  mode: string;
  /** The runs imported since, newest first, in which a trial that this person may see is tagged with it. */
  returnedIn: { id: number; name: string; trials: number }[];
}

/** Marking it again is a new fix, from which only later runs count. */
export function markFixed(scope: Scope, which: number | string, link = ""): Promise<string> {
  return scope.store.write(async (tx) => {
    const { id, name } = await requireMode(scope, which, tx);
    await mark(tx, scope, { modeId: id, fixed: true, link: cleanFixLink(link) });
    return `“${name}” is marked as fixed. Home will say if it turns up in a run imported from now on.`;
  });
}

export function reopenMode(scope: Scope, which: number | string): Promise<string> {
  return scope.store.write(async (tx) => {
    const { id, name } = await requireMode(scope, which, tx);
    const [latest] = await fixMarks(tx, [id]);
    if (!latest?.fixed) throw new Refusal(`“${name}” is not marked as fixed.`, "conflict");
    await mark(tx, scope, { modeId: id, fixed: false, link: "" });
    return `“${name}” is no longer marked as fixed.`;
  });
}

async function mark(tx: Db, scope: Scope, fields: Pick<FixMark, "modeId" | "fixed" | "link">): Promise<void> {
  await append(tx, modeFixes, [{ ...fields, personId: authorId(scope), at: Date.now() }]);
}

/** Newest first. */
export function fixMarks(db: Db, modeIds: number[]): Promise<FixMark[]> {
  const { id, modeId, fixed, link, at } = modeFixes;
  return db
    .select({ id, modeId, fixed, link, author: people.name, at })
    .from(modeFixes)
    .leftJoin(people, eq(people.id, modeFixes.personId))
    .where(among(modeId, modeIds))
    .orderBy(desc(id));
}

/** The modes that stand marked as fixed, the latest first. */
export async function fixedModes(scope: Scope): Promise<FixedMode[]> {
  const known = await visibleModes(scope);
  const marks = await fixMarks(scope.store.db, idsOf(known));
  const standing = uniqBy(marks, ({ modeId }) => modeId).filter(({ fixed }) => fixed);
  const oldest = standing.at(-1);
  if (!oldest) return [];
  const runs = (await listRuns(scope)).filter(({ archivedAt }) => archivedAt === null);
  const notes = await failureNotes(scope, gt(standings.runId, oldest.id));
  return standing.map(({ id: turn, fixed: _fixed, ...fix }) => {
    const tagged = notes.filter(({ runId, modeIds }) => runId > turn && modeIds.includes(fix.modeId));
    return {
      ...fix,
      mode: known.find(({ id }) => id === fix.modeId)?.name ?? "",
      returnedIn: runs
        .map(({ id, name }) => ({
          id,
          name,
          trials: trialIdsOf(tagged.filter(({ runId }) => runId === id)).length,
        }))
        .filter(({ trials }) => trials > 0),
    };
  });
}

export async function returnedModes(scope: Scope): Promise<FixedMode[]> {
  return (await fixedModes(scope)).filter(({ returnedIn }) => returnedIn.length > 0);
}
