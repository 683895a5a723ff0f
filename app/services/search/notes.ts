// Notes change, and must be found the moment that they are written, so they are read in place and not indexed.
import { and, type Column, eq, inArray, isNull, like, ne, or, sql, type SQL } from "drizzle-orm";
import { finals, labels, resolutions, standings } from "~db/schema/labels";
import { stepNotes, stepNoteWithdrawals } from "~db/schema/step-notes";
import { trials } from "~db/schema/trials";
import { inOrder } from "~db/store/queries";
import type { Scope } from "../scope";
import { notOwed } from "../visibility/sight";
import type { Search } from "./query";
import { folded } from "./terms";

/** With more than these, asking the database to pass over notes costs more than reading them. */
const MOST_ROOTS = 30;

/** Those of one trial's notes that hold some word of a search. */
export interface FoundNotes {
  texts: string[];
  /** Places in `Search.words`. */
  words: Set<number>;
}

/** By trial, among the notes that stand. A note is an answer: none is found on a trial that is owed. */
export async function notesFound(
  scope: Scope,
  search: Search,
  runIds: number[],
): Promise<Map<number, FoundNotes>> {
  const { db } = scope.store;
  const wanted = (note: Column, trial: { id: Column; runId: Column }): SQL | undefined =>
    and(inArray(trial.runId, runIds), ne(note, ""), mayHold(note, search), notOwed(scope, trial.id));
  const rows = [
    await db
      .select({ id: standings.trialId, note: labels.note })
      .from(standings)
      .innerJoin(labels, inOrder(eq(labels.id, standings.labelId)))
      .where(wanted(labels.note, { id: standings.trialId, runId: standings.runId })),
    await db
      .select({ id: finals.trialId, note: resolutions.note })
      .from(resolutions)
      .innerJoin(
        finals,
        inOrder(eq(finals.trialId, resolutions.trialId), eq(finals.resolutionId, resolutions.id)),
      )
      .where(wanted(resolutions.note, { id: finals.trialId, runId: finals.runId })),
    await db
      .select({ id: trials.id, note: stepNotes.note })
      .from(stepNotes)
      .innerJoin(trials, inOrder(eq(trials.id, stepNotes.trialId)))
      .leftJoin(stepNoteWithdrawals, eq(stepNoteWithdrawals.noteId, stepNotes.id))
      .where(and(wanted(stepNotes.note, trials), isNull(stepNoteWithdrawals.noteId))),
  ];
  const found = new Map<number, FoundNotes>();
  for (const { id, note } of rows.flat()) {
    const hits = [...search.hitsIn(folded(note))];
    if (hits.length === 0) continue;
    const notes = found.get(id) ?? { texts: [], words: new Set() };
    notes.texts.push(note);
    for (const { words } of hits) for (const word of words) notes.words.add(word);
    found.set(id, notes);
  }
  return found;
}

/** It only saves reading. The databases fold nothing outside ASCII, so a note with such a letter is always read. */
function mayHold(note: Column, { roots }: Search): SQL | undefined {
  if (roots.length > MOST_ROOTS) return undefined;
  return or(
    sql`octet_length(${note}) > length(${note})`,
    ...roots.map((root) => like(sql`lower(${note})`, `%${root}%`)),
  );
}
