// Every edit of a card is appended. A new done sentence is a new version, which later labels record.
import { stripVTControlCharacters } from "node:util";
import { and, eq } from "drizzle-orm";
import { isUndefined, omitBy, pickBy } from "es-toolkit";
import { cardFields } from "~/domain/card-fields";
import { cleanName } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { changedFields, refuseStale, type Version } from "~/domain/saving";
import { cardEdits, tasks } from "~db/schema/trials";
import { append } from "~db/store/ids";
import type { Db } from "~db/store/store";
import { authorId, type Scope } from "../scope";
import { requireTrialRow } from "../trials/trial-row";
import { loadSight } from "../visibility/sight";

const MAX_TEXT_LENGTH = 2000;
const FIELDS = ["done", "lookHere", "family", "suite", "referenceTrialId"] as const;

export type Task = typeof tasks.$inferSelect;

/** An absent field stays as it is. */
export type CardChange = Partial<Pick<Task, (typeof FIELDS)[number]>>;

export async function requireTask(scope: Scope, taskId: number, db: Db = scope.store.db): Promise<Task> {
  const task = await db
    .select()
    .from(tasks)
    .where(
      and(eq(tasks.id, Number.isSafeInteger(taskId) ? taskId : 0), eq(tasks.projectId, scope.project.id)),
    )
    .get();
  if (!task) throw new Refusal("There is no such task in this project.", "not-found");
  return task;
}

/** `seen` is the card that the editor had before them, so that nobody overwrites a field unread. */
export async function editCard(
  scope: Scope,
  taskId: number,
  change: CardChange,
  seen?: Version,
): Promise<boolean> {
  const clean = cleanChange(change);
  const touchesGoal = change.done !== undefined || seen !== undefined;
  if (touchesGoal && (await loadSight(scope)).tasksWithoutGoal.has(taskId))
    throw new Refusal(
      "A round keeps this task's goal from you. Edit its card once you have finished.",
      "forbidden",
    );
  return scope.store.write(async (tx) => {
    const task = await requireTask(scope, taskId, tx);
    if (!seen) return applyChange(tx, scope, task, clean);
    const changed = changedFields(cardFields(task), cardFields({ ...task, ...omitBy(clean, isUndefined) }));
    if (changed.length > 0) refuseStale(seen, cardFields(task));
    return applyChange(
      tx,
      scope,
      task,
      pickBy(clean, (_, field) => changed.includes(field)),
    );
  });
}

/** Marks a trial as known to be good, so that a grader that fails it is caught. */
export async function pinReference(scope: Scope, trialId: number, pinned: boolean): Promise<void> {
  const trial = await requireTrialRow(scope, trialId);
  if ((await loadSight(scope, [trial.id])).owes(trial.id))
    throw new Refusal("Whether a trial is the reference is an answer. Label it first.", "forbidden");
  if (pinned || trial.referenceTrialId === trial.id)
    await editCard(scope, trial.taskId, { referenceTrialId: pinned ? trial.id : null });
}

export function cleanChange({ done, lookHere, family, ...rest }: CardChange): CardChange {
  return {
    ...rest,
    done: done && cleanText(done, "A done sentence"),
    lookHere: lookHere && cleanText(lookHere, "“Look here”"),
    family:
      typeof family === "string" ? (family.trim() ? cleanName(family, "A family's name") : null) : family,
  };
}

function cleanText(text: string, what: string): string {
  if (text.length > MAX_TEXT_LENGTH)
    throw new Refusal(`${what} can be at most ${MAX_TEXT_LENGTH} characters long.`);
  return stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .normalize("NFC")
    .toWellFormed();
}

/** Returns whether anything changed. An emptied text is kept as "", so that the imported one does not come back. */
export async function applyChange(tx: Db, scope: Scope, task: Task, change: CardChange): Promise<boolean> {
  const changed = FIELDS.filter(
    (field) => change[field] !== undefined && (change[field] || null) !== (task[field] || null),
  );
  if (changed.length === 0) return false;
  const { done, lookHere, family, suite, referenceTrialId, cardVersion } = task;
  const before = { done, lookHere, family, suite, referenceTrialId, cardVersion };
  const after = {
    ...before,
    ...Object.fromEntries(changed.map((field) => [field, change[field]])),
    cardVersion: cardVersion + Number(changed.includes("done")),
  };
  const [edited] = await tx
    .select({ id: cardEdits.id })
    .from(cardEdits)
    .where(eq(cardEdits.taskId, task.id))
    .limit(1);
  const history = [
    ...(edited ? [] : [{ ...before, personId: null }]),
    { ...after, personId: authorId(scope) },
  ];
  await append(
    tx,
    cardEdits,
    history.map((card) => ({
      ...card,
      taskId: task.id,
      regrouped: card.family !== family || card.suite !== suite,
      at: Date.now(),
    })),
  );
  await tx.update(tasks).set(after).where(eq(tasks.id, task.id));
  return true;
}
