// The answers of trials, without those that the viewer owes.
import { and, eq, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { pick } from "es-toolkit";
import type { FinalState } from "~/domain/final-label";
import { groupBy } from "~/domain/group-by";
import {
  blindnessOf,
  type LabelRecord,
  type LabelValue,
  type ResolutionRecord,
  type ReviewRecord,
} from "~/domain/label";
import { type Outcome, outcomeOf } from "~/domain/runs/outcome";
import type { PassOrFail, Status } from "~/domain/trial";
import { finals, labels, resolutions, standings } from "~db/schema/labels";
import { people } from "~db/schema/projects";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import type { Scope } from "../scope";
import { verdictsOf, type VersionedVerdict } from "../trials/grader-versions";
import { historiesOf, type StoredLabel, type StoredResolution, type TrialHistory } from "../trials/histories";
import { type NamedTagEvent, tagEventsOf, tagsOf } from "../trials/modes";
import { loadSight, notOwed, type Sight, type Visibility } from "./sight";

export interface Review extends ReviewRecord {
  state: FinalState;
  final: LabelValue | null;
  /** Every mode that anyone put on the trial. */
  modes: string[];
}

const blindLabels = alias(labels, "blind_labels");

// An export reads thousands of these, and its time goes by the column.
const LABEL_COLUMNS = {
  trialId: labels.trialId,
  personId: labels.personId,
  roundId: labels.roundId,
  verdict: labels.verdict,
  note: labels.note,
  step: labels.step,
  marks: labels.marks,
  blind: labels.blind,
  sawGoal: labels.sawGoal,
  rubricVersion: labels.rubricVersion,
  source: labels.source,
  at: labels.at,
};

/** What people decided about each of these trials that has a label. */
export async function reviewsOf(scope: Scope, trialIds: number[]): Promise<Map<number, Review>> {
  const { db } = scope.store;
  const decided = await db
    .select({
      trialId: finals.trialId,
      state: finals.state,
      verdict: finals.verdict,
      resolutionId: finals.resolutionId,
    })
    .from(finals)
    .where(and(among(finals.trialId, trialIds), notOwed(scope, finals.trialId)));
  const resolved = await db
    .select({ resolution: resolutions, resolver: people.name })
    .from(resolutions)
    .innerJoin(people, eq(people.id, resolutions.personId))
    .where(
      among(
        resolutions.id,
        decided.flatMap(({ resolutionId }) => resolutionId ?? []),
      ),
    );
  const resolvedByTrial = new Map(resolved.map((row) => [row.resolution.trialId, row]));
  const labelled = decided.map(({ trialId }) => trialId);
  const given = await db
    .select({
      label: LABEL_COLUMNS,
      reviewer: people.name,
      blind: pick(blindLabels, ["id", "verdict", "roundId", "blind", "sawGoal"]),
    })
    .from(standings)
    .innerJoin(labels, eq(labels.id, standings.labelId))
    .innerJoin(people, eq(people.id, standings.personId))
    .leftJoin(blindLabels, eq(blindLabels.id, standings.blindLabelId))
    .where(among(standings.trialId, labelled))
    .orderBy(people.nameKey);
  const labelsByTrial = groupBy(given, ({ label }) => label.trialId);
  const tagsByTrial = groupBy(await tagsOf(db, labelled), ({ trialId }) => trialId);

  return new Map(
    decided.map((final): [number, Review] => {
      const { resolution = null, resolver } = resolvedByTrial.get(final.trialId) ?? {};
      const tags = tagsByTrial.get(final.trialId) ?? [];
      const records = (labelsByTrial.get(final.trialId) ?? []).map(({ label, reviewer, blind }) => {
        const modes = tags.filter(({ personId }) => personId === label.personId).map(({ mode }) => mode);
        return labelRecord(label, blind, { reviewer, modes });
      });
      return [
        final.trialId,
        {
          state: final.state,
          final: final.verdict,
          labels: records,
          modes: [...new Set(tags.map(({ mode }) => mode))],
          resolution: resolution && resolutionRecord(resolution, resolver ?? ""),
        },
      ];
    }),
  );
}

/** Whether any label that the viewer may see in these runs has marks on the evidence. */
export async function hasMarks(scope: Scope, runIds: number[]): Promise<boolean> {
  const marked = await scope.store.db
    .select({ id: labels.id })
    .from(standings)
    .innerJoin(labels, eq(labels.id, standings.labelId))
    .where(
      and(among(standings.runId, runIds), sql`${labels.marks} <> '[]'`, notOwed(scope, standings.trialId)),
    )
    .limit(1);
  return marked.length > 0;
}

/** Each grader's verdict on these trials, the main one first. */
export async function visibleVerdicts(
  scope: Scope,
  trialIds: number[],
): Promise<Map<number, VersionedVerdict[]>> {
  const sight = await loadSight(scope, trialIds.length === 1 ? trialIds : undefined);
  return verdictsOf(
    scope.store.db,
    trialIds.filter((id) => !sight.owes(id)),
  );
}

/** Everything that was ever decided about these trials, with the tag events of each reading. */
export async function visibleHistories(
  scope: Scope,
  trialIds: number[],
): Promise<{ histories: Map<number, TrialHistory>; tagEvents: Map<string, NamedTagEvent[]> }> {
  const sight = await loadSight(scope);
  const open = trialIds.filter((id) => !sight.owes(id));
  return {
    histories: await historiesOf(scope.store.db, open),
    tagEvents: await tagEventsOf(scope.store.db, open),
  };
}

export function labelRecord(
  label: Pick<StoredLabel, keyof typeof LABEL_COLUMNS>,
  blind: Parameters<typeof blindnessOf>[1],
  { reviewer, modes }: Pick<LabelRecord, "reviewer" | "modes">,
): LabelRecord {
  const { verdict, note, step, rubricVersion, source } = label;
  if (!verdict) throw new Error("An undo is no label");
  const at = new Date(label.at).toISOString();
  const marks = label.marks?.length ? { marks: label.marks } : {};
  return {
    reviewer,
    verdict,
    note,
    modes,
    step,
    ...marks,
    ...blindnessOf(label, blind),
    rubricVersion,
    source,
    at,
  };
}

export function resolutionRecord(resolution: StoredResolution, reviewer: string): ResolutionRecord {
  const { verdict, cause, note, rubricVersion, at } = resolution;
  return { reviewer, verdict, cause, note, rubricVersion, at: new Date(at).toISOString() };
}

/** What a grid or a list says of one trial's result. */
export interface Result {
  visibility: Visibility;
  /** Null while a label is owed. */
  answer: {
    outcome: Outcome;
    final: LabelValue | null;
    finalState: FinalState | null;
    /** People's final label is the opposite of the grader's verdict. */
    overruled: boolean;
  } | null;
}

interface Judged {
  id: number;
  runId: number;
  verdict: PassOrFail | null;
  status: Status;
}

/** A lookup of these trials' results, as this person may see them. */
export async function resultsOf(db: Db, sight: Sight, rows: Judged[]): Promise<(row: Judged) => Result> {
  const labelled = await db
    .select()
    .from(finals)
    .where(
      among(
        finals.trialId,
        rows.filter((row) => !sight.owes(row.id)).map(({ id }) => id),
      ),
    );
  const byTrial = new Map(labelled.map((final) => [final.trialId, final]));
  return (row) => {
    if (sight.owes(row.id)) return { visibility: "blind", answer: null };
    const { verdict: final = null, state: finalState = null } = byTrial.get(row.id) ?? {};
    const overruled = row.verdict !== null && final !== null && final !== "unsure" && final !== row.verdict;
    return { visibility: "open", answer: { outcome: outcomeOf(row), final, finalState, overruled } };
  };
}
