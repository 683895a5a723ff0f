// The one way in for a label or a resolution, whether it comes from the page, a sheet or an export.
import { and, eq, inArray } from "drizzle-orm";
import { difference } from "es-toolkit";
import type { EvidenceMark } from "~/domain/evidence-marks";
import { place, standingLabels } from "~/domain/final-label";
import { trialIdsOf } from "~/domain/ids";
import { Refusal } from "~/domain/refusal";
import { answersShown, labels, resolutions } from "~db/schema/labels";
import { members } from "~db/schema/projects";
import { insertAll } from "~db/store/batches";
import { append, withIds } from "~db/store/ids";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { historiesOf, type StoredLabel, type TrialHistory } from "../trials/histories";
import { readingKey } from "../trials/modes";
import { derive } from "./derive";
import { restoreTags, setTags } from "./tags";

export interface NewLabel extends Omit<StoredLabel, "id" | "questionId" | "blind" | "sawGoal" | "marks"> {
  marks?: EvidenceMark[];
  /** Absent leaves the reviewer's tags on the trial as they are. */
  modes?: string[];
  /** For an undo: the keys of the only labels that it may take back or replace. */
  ownKeys?: string[];
  /** What an import says of how it was given. On the page, the store knows. */
  declared?: Pick<StoredLabel, "blind" | "sawGoal">;
}

/** Appends labels in order and returns their ids. It decides each one's round and blindness, and all that follows. */
export async function appendLabels(tx: Db, projectId: number, given: NewLabel[]): Promise<number[]> {
  const trialIds = trialIdsOf(given);
  const histories = await historiesOf(tx, trialIds);
  const shown = await tx
    .select()
    .from(answersShown)
    .where(and(inArray(answersShown.personId, peopleOf(given)), among(answersShown.trialId, trialIds)));
  const shownAt = new Map(shown.map((row) => [readingKey(row), row.at]));
  const rows: (StoredLabel & Pick<NewLabel, "modes">)[] = [];
  const withdrawn: StoredLabel[] = [];
  for (const label of await withIds(tx, given)) {
    const history = histories.get(label.trialId) ?? { labels: [], assignments: [], resolutions: [] };
    const row = placed(label, history, shownAt.get(readingKey(label)));
    const before = standingLabels(history.labels);
    const latest = history.labels.findLast(({ personId }) => personId === label.personId);
    history.labels.push(row);
    const gone = difference(before, standingLabels(history.labels));
    if ([latest, ...gone].some((touched) => touched && label.ownKeys?.includes(touched.key) === false))
      throw new Refusal(
        "You have also labelled this trial elsewhere, such as in another tab, so nothing was undone. Discard the undo, and reload to see the label that stands.",
        "conflict",
      );
    withdrawn.push(...gone);
    rows.push(row);
  }
  await insertAll(tx, labels, rows);
  await restoreTags(tx, projectId, withdrawn);
  await setTags(
    tx,
    projectId,
    rows.flatMap(({ id, trialId, personId, verdict, modes }) =>
      verdict && modes ? { trialId, personId, modes, labelId: id } : [],
    ),
  );
  await insertAll(
    tx,
    members,
    peopleOf(given).map((personId) => ({ projectId, personId })),
    "skip",
  );
  await derive(tx, trialIds);
  return rows.map(({ id }) => id);
}

export async function appendResolutions(
  tx: Db,
  given: Omit<typeof resolutions.$inferInsert, "id">[],
): Promise<void> {
  await append(tx, resolutions, given);
  await derive(tx, trialIdsOf(given));
}

/** Call for the trials of an import once it is marked as undone. Doing so again changes nothing. */
export async function withdrawImported(
  tx: Db,
  projectId: number,
  importId: number,
  trialIds: number[],
): Promise<void> {
  const imported = await tx
    .select()
    .from(labels)
    .where(and(inArray(labels.trialId, trialIds), eq(labels.importId, importId)))
    .orderBy(labels.id);
  const histories = await historiesOf(tx, trialIds);
  const stillLatest = imported.filter(({ id, trialId, personId }) =>
    standingLabels(histories.get(trialId)?.labels ?? []).every(
      (label) => label.personId !== personId || label.id < id,
    ),
  );
  await restoreTags(tx, projectId, stillLatest);
  await derive(tx, trialIds);
}

function placed(label: NewLabel & { id: number }, history: TrialHistory, shownAt = Infinity): StoredLabel {
  const { personId, verdict, declared } = label;
  const { roundId, blind } = place(history, {
    ...label,
    declaredBlind: declared?.blind,
    shown: shownAt <= label.at,
  });
  const theirs = history.labels.filter((earlier) => earlier.personId === personId);
  const assigned = history.assignments.filter((each) => each.open && each.personId === personId);
  const goalHidden = assigned.some(({ hideGoal }) => hideGoal) && theirs.every(({ sawGoal }) => !sawGoal);
  // Asked again, a reviewer does not see their earlier note. With the same verdict and no new words, it still holds.
  const askedAt = assigned.find((each) => each.roundId === roundId)?.id ?? 0;
  const earlier = standingLabels(theirs).findLast(({ id }) => id < askedAt);
  const kept = label.note === "" &&
    earlier?.verdict === verdict && {
      note: earlier.note,
      step: label.step ?? earlier.step,
      marks: label.marks ?? earlier.marks,
    };
  return {
    ...label,
    marks: label.marks ?? null,
    ...kept,
    questionId: 0,
    roundId,
    blind,
    sawGoal: declared?.sawGoal ?? !(blind && goalHidden),
  };
}

function peopleOf(given: NewLabel[]): number[] {
  return [...new Set(given.map(({ personId }) => personId))];
}
