// People's decisions in an exported file. What is already here, or has been decided again since, is left alone.
import { inArray } from "drizzle-orm";
import type { ImportedReview } from "~/domain/import";
import type { LabelRecord } from "~/domain/label";
import type { resolutions } from "~db/schema/labels";
import { stepNotes } from "~db/schema/step-notes";
import { append } from "~db/store/ids";
import type { Db } from "~db/store/store";
import { appendLabels, appendResolutions, type NewLabel } from "../labels/append-labels";
import { ensureReviewer } from "../projects/people";
import { carryDesign } from "../sampling/carried";
import { historiesOf } from "../trials/histories";
import type { Run } from "../trials/runs";
import type { ImportRecord } from "./import-labels";

export interface ReviewedTrial {
  id: number;
  hash: string;
  review?: ImportedReview;
}

/** Returns how many labels were added. */
export async function storeReviews(
  tx: Db,
  run: Run,
  batch: ReviewedTrial[],
  record: ImportRecord,
): Promise<number> {
  const reviewed = batch.flatMap(({ id, hash, review }) =>
    review ? [{ trialId: id, hash, ...review }] : [],
  );
  if (reviewed.length === 0) return 0;
  const ids = reviewed.map(({ trialId }) => trialId);
  const people = new Map<string, number>();
  const personOf = async (name: string): Promise<number> => {
    const id = people.get(name) ?? (await ensureReviewer(tx, run.projectId, name)).id;
    people.set(name, id);
    return id;
  };
  const latest = new Map<string, number>();
  const isNews = (key: string, at: number): boolean => {
    if (at <= (latest.get(key) ?? -Infinity)) return false;
    latest.set(key, at);
    return true;
  };
  for (const [trialId, history] of await historiesOf(tx, ids)) {
    for (const { personId, at } of history.labels) isNews(`label ${trialId} ${personId}`, at);
    for (const { at } of history.resolutions) isNews(`resolution ${trialId}`, at);
  }
  const noteKey = (note: Omit<typeof stepNotes.$inferSelect, "id" | "key">): string =>
    `note ${note.trialId} ${note.personId} ${note.step} ${note.at} ${note.note}`;
  for (const note of await tx.select().from(stepNotes).where(inArray(stepNotes.trialId, ids)))
    isNews(noteKey(note), 0);

  const newLabels: NewLabel[] = [];
  const newResolutions: Omit<typeof resolutions.$inferInsert, "id">[] = [];
  const newNotes: Omit<typeof stepNotes.$inferInsert, "id">[] = [];
  for (const { trialId, hash, resolution, ...review } of reviewed) {
    for (const label of review.labels) {
      const [personId, at] = [await personOf(label.reviewer), Date.parse(label.at)];
      if (isNews(`label ${trialId} ${personId}`, at))
        newLabels.push(...historyOf(label, { trialId, trialHash: hash, personId, at }));
    }
    if (resolution && isNews(`resolution ${trialId}`, Date.parse(resolution.at))) {
      newResolutions.push({
        ...resolution,
        trialId,
        personId: await personOf(resolution.reviewer),
        at: Date.parse(resolution.at),
      });
    }
    for (const { reviewer, at, ...text } of review.stepNotes ?? []) {
      const note = { ...text, trialId, personId: await personOf(reviewer), at: Date.parse(at) };
      if (isNews(noteKey(note), 0)) newNotes.push({ ...note, key: crypto.randomUUID() });
    }
  }
  if (newLabels.length + newResolutions.length > 0) {
    const importId = await record.written(tx);
    await appendLabels(
      tx,
      run.projectId,
      newLabels.map((label) => ({ ...label, importId })),
    );
    await appendResolutions(
      tx,
      newResolutions.map((resolution) => ({ ...resolution, importId })),
    );
  }
  await append(tx, stepNotes, newNotes);
  await carryDesign(tx, run.id, reviewed);
  return newLabels.length;
}

/** A reviewer who saw the answers and labelled again needs both labels: only the blind one enters agreement. */
function historyOf(
  { reviewer: _reviewer, blindVerdict, blind, sawGoal, ...label }: LabelRecord,
  place: Pick<NewLabel, "trialId" | "trialHash" | "personId" | "at">,
): NewLabel[] {
  const given = (declaredBlind: boolean): NewLabel => ({
    ...label,
    ...place,
    key: crypto.randomUUID(),
    declared: { blind: declaredBlind, sawGoal },
    roundId: null,
    cardVersion: 0,
    importId: null,
    seconds: null,
  });
  if (blind || blindVerdict === null) return [given(blind)];
  return [
    { ...given(true), verdict: blindVerdict, note: "", modes: undefined, step: null, marks: undefined },
    given(false),
  ];
}
