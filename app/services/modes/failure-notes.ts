import { and, eq, isNull, ne, or, type SQL } from "drizzle-orm";
import { groupBy } from "~/domain/group-by";
import { trialIdsOf } from "~/domain/ids";
import { learnModes, type Suggester } from "~/domain/modes/suggest";
import { finals, labels, standings } from "~db/schema/labels";
import { modes, tags } from "~db/schema/modes";
import { runs } from "~db/schema/trials";
import { listReviewers } from "../projects/people";
import type { Scope } from "../scope";
import { type Mode, type Reading, readingKey } from "../trials/modes";
import { trialRows } from "../trials/trial-row";
import { notOwed } from "../visibility/sight";

/** One reviewer's fail label on a trial that has not been resolved as a pass. */
export interface FailureNote extends Reading {
  runId: number;
  note: string;
  step: number | null;
  modeIds: number[];
}

/** In the order of reading, without the trials on which this person owes a label. `only` narrows `standings`. */
export async function failureNotes(scope: Scope, only?: SQL): Promise<FailureNote[]> {
  const { db } = scope.store;
  const rows = await db
    .select({
      trialId: standings.trialId,
      personId: standings.personId,
      runId: standings.runId,
      note: labels.note,
      step: labels.step,
    })
    .from(standings)
    .innerJoin(runs, eq(runs.id, standings.runId))
    .innerJoin(labels, eq(labels.id, standings.labelId))
    .innerJoin(finals, eq(finals.trialId, standings.trialId))
    .where(
      and(
        eq(runs.projectId, scope.project.id),
        eq(standings.verdict, "fail"),
        notOwed(scope, standings.trialId),
        or(isNull(finals.verdict), ne(finals.verdict, "pass")),
        only,
      ),
    )
    .orderBy(finals.firstLabelId, standings.personId);
  const tagsByReading = groupBy(await projectTags(scope), readingKey);
  return rows.map((row) => ({
    ...row,
    modeIds: tagsByReading.get(readingKey(row))?.map(({ modeId }) => modeId) ?? [],
  }));
}

/** Every tag that stands in the project. It is not blind. */
export function projectTags({ store, project }: Scope): Promise<(Reading & { modeId: number })[]> {
  return store.db
    .select({ trialId: tags.trialId, personId: tags.personId, modeId: tags.modeId })
    .from(tags)
    .innerJoin(modes, eq(modes.id, tags.modeId))
    .where(eq(modes.projectId, project.id));
}

/** Learns from the team's own tagging, and from each mode's name and definition. */
export function suggesterFor(known: Mode[], notes: FailureNote[]): Suggester<number> {
  const ids = new Set(known.map(({ id }) => id));
  return learnModes([
    ...known.map(({ id, name, definition }) => ({ mode: id, text: `${name}. ${definition}` })),
    ...notes.flatMap(({ note, modeIds }) =>
      modeIds.filter((id) => ids.has(id)).map((mode) => ({ mode, text: note })),
    ),
  ]);
}

/** A note as a list shows it. */
export interface ShownNote {
  key: string;
  trialId: number;
  task: string;
  number: number;
  reviewer: string;
  note: string;
  step: number | null;
}

/** A lookup of these notes as a list shows them. */
export async function shownNotes(
  scope: Scope,
  notes: FailureNote[],
): Promise<(note: FailureNote) => ShownNote> {
  const rows = new Map((await trialRows(scope, trialIdsOf(notes))).map((row) => [row.id, row]));
  const reviewers = new Map((await listReviewers(scope)).map(({ id, name }) => [id, name]));
  return (failure) => ({
    key: readingKey(failure),
    trialId: failure.trialId,
    task: rows.get(failure.trialId)?.task ?? "",
    number: rows.get(failure.trialId)?.number ?? 0,
    reviewer: reviewers.get(failure.personId) ?? "",
    note: failure.note,
    step: failure.step,
  });
}
