import { and, eq } from "drizzle-orm";
import { labelFields, type LabelSource } from "~/domain/label";
import type { LabelSubmission } from "~/domain/label-submission";
import { nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { changedFields, StaleEdit } from "~/domain/saving";
import { labels, standings } from "~db/schema/labels";
import type { Db } from "~db/store/store";
import { currentRubric } from "../projects/rubric";
import { requirePerson, type Scope } from "../scope";
import { activeModes, cleanModeName, modesByName, tagsOf } from "../trials/modes";
import { requireTrialRow } from "../trials/trial-row";
import { loadSight } from "../visibility/sight";
import { appendLabels } from "./append-labels";

/** A label from the review screen. It resolves once the label is on disk, and sending it again changes nothing. */
export function submitLabel(
  scope: Scope,
  submission: LabelSubmission,
  source: LabelSource = "review",
): Promise<{ labelId: number }> {
  const person = requirePerson(scope);
  return scope.store.write(async (tx) => {
    const trial = await requireTrialRow(scope, submission.trialId, tx);
    const retried = await tx
      .select({ labelId: labels.id })
      .from(labels)
      .where(
        and(eq(labels.key, submission.key), eq(labels.trialId, trial.id), eq(labels.personId, person.id)),
      )
      .get();
    if (retried) return retried;
    if (submission.personId !== person.id)
      throw new Refusal("This label was given under another name. Switch back to save it.", "forbidden");
    if (trial.hash !== submission.trialHash)
      throw new Refusal("This label was given to a trial with other content. Reload the page.", "conflict");
    if ([submission, ...(submission.marks ?? [])].some(({ step }) => step !== null && step >= trial.steps))
      throw new Refusal("This trial has no such step.");
    await refuseStaleLabel(scope, tx, submission);
    const rubric = await currentRubric(tx, scope.project.id);
    const { verdict, modes, keptModes = [] } = submission;
    const active = modesByName(keptModes.length > 0 ? await activeModes(tx, scope.project.id) : []);
    const stands = (name: string): boolean =>
      !keptModes.includes(name) || active.has(nameKey(cleanModeName(name)));
    const [labelId = 0] = await appendLabels(tx, scope.project.id, [
      {
        ...submission,
        // Modes describe a failure.
        modes: verdict === "fail" ? modes?.filter(stands) : [],
        rubricVersion: Math.min(submission.rubricVersion ?? Infinity, rubric.version),
        cardVersion: Math.min(submission.cardVersion ?? Infinity, trial.cardVersion),
        source,
        importId: null,
        at: Date.now(),
      },
    ]);
    return { labelId };
  });
}

/** A verdict can be changed from anywhere. A note, a mode, a step or a mark from another tab is not replaced unseen. */
async function refuseStaleLabel(scope: Scope, tx: Db, submission: LabelSubmission): Promise<void> {
  const { trialId, personId, seen, follows, verdict } = submission;
  if (!seen) return;
  const { label } =
    (await tx
      .select({ label: labels })
      .from(standings)
      .innerJoin(labels, eq(labels.id, standings.labelId))
      .where(and(eq(standings.trialId, trialId), eq(standings.personId, personId)))
      .get()) ?? {};
  // Asked again, a reviewer is not shown their earlier label.
  if (!label?.verdict || label.key === follows || (await loadSight(scope, [trialId], tx)).owes(trialId))
    return;
  const modes = (await tagsOf(tx, [trialId]))
    .filter((tag) => tag.personId === personId)
    .map(({ mode }) => mode);
  const theirs = labelFields({ ...label, verdict: label.verdict, modes, marks: label.marks ?? [] });
  const mine = labelFields({
    ...submission,
    verdict: verdict ?? label.verdict,
    modes: verdict === "fail" ? (submission.modes ?? modes) : [],
    marks: submission.marks ?? [],
  });
  const lost = changedFields(mine, theirs).filter((field) => field !== "Verdict" && theirs[field] !== "");
  if (lost.some((field) => seen[field] !== theirs[field])) throw new StaleEdit(theirs);
}
