import { and, eq, isNull } from "drizzle-orm";
import { Refusal } from "~/domain/refusal";
import { people } from "~db/schema/projects";
import { stepNotes as notes, stepNoteWithdrawals as withdrawals } from "~db/schema/step-notes";
import { insertAll } from "~db/store/batches";
import { withIds } from "~db/store/ids";
import { authorId, requirePerson, type Scope } from "../scope";
import { requireTrialRow } from "../trials/trial-row";
import { hasBeenShown } from "../visibility/shown";

export interface StepNote {
  id: number;
  step: number;
  quote: string;
  note: string;
  author: string;
  mine: boolean;
  at: number;
}

export interface NewStepNote extends Pick<StepNote, "step" | "quote" | "note"> {
  key: string;
}

/** A person's own notes, and other people's where the trial's answers show. */
export async function stepNotes(
  scope: Scope,
  trial: { id: number },
  showsAnswers: boolean,
): Promise<StepNote[]> {
  const me = authorId(scope);
  const { id, step, quote, note, at, personId } = notes;
  const rows = await scope.store.db
    .select({ id, step, quote, note, at, personId, author: people.name })
    .from(notes)
    .innerJoin(people, eq(people.id, personId))
    .leftJoin(withdrawals, eq(withdrawals.noteId, id))
    .where(
      and(
        eq(notes.trialId, trial.id),
        isNull(withdrawals.noteId),
        showsAnswers || me === null ? undefined : eq(personId, me),
      ),
    )
    .orderBy(id);
  return rows.map(({ personId, ...row }) => ({ ...row, mine: personId === me }));
}

/** Resolves, with the trial's notes, once this one is on disk. */
export async function addStepNote(scope: Scope, trialId: number, note: NewStepNote): Promise<StepNote[]> {
  const person = requirePerson(scope);
  const trial = await requireTrialRow(scope, trialId);
  if (note.step >= trial.steps) throw new Refusal("This trial has no such step.", "not-found");
  const row = { ...note, key: `${person.id} ${note.key}`, trialId, personId: person.id, at: Date.now() };
  await scope.store.write(async (tx) => insertAll(tx, notes, await withIds(tx, [row]), "skip"));
  return stepNotes(scope, trial, await hasBeenShown(scope, trialId));
}

/** The note is named by its id, or by the key with which it was added. */
export async function withdrawStepNote(
  scope: Scope,
  trialId: number,
  noteId: number | string,
): Promise<StepNote[]> {
  const person = requirePerson(scope);
  const trial = await requireTrialRow(scope, trialId);
  await scope.store.write(async (tx) => {
    const named = typeof noteId === "number" ? eq(notes.id, noteId) : eq(notes.key, `${person.id} ${noteId}`);
    const mine = and(named, eq(notes.trialId, trialId), eq(notes.personId, person.id));
    const [note] = await tx.select({ id: notes.id }).from(notes).where(mine);
    if (!note) throw new Refusal("You have no such note on this trial.", "not-found");
    await insertAll(tx, withdrawals, [{ noteId: note.id, at: Date.now() }], "skip");
  });
  return stepNotes(scope, trial, await hasBeenShown(scope, trialId));
}
