// The trials that people have read, with their modes: what every count of modes is made from.
import { and, eq, isNull, ne, or } from "drizzle-orm";
import type { Estimate } from "~/domain/estimate";
import { groupBy } from "~/domain/group-by";
import type { LabelValue } from "~/domain/label";
import { agreement } from "~/stats/agreement";
import { trialFacts } from "~db/schema/facts";
import { finals, labels } from "~db/schema/labels";
import { modeChanges, tagEvents } from "~db/schema/modes";
import { draws } from "~db/schema/rounds";
import { runs, tasks, trials } from "~db/schema/trials";
import { inOrder } from "~db/store/queries";
import { type Frequency, frequencyOf, reachesEveryStratum } from "../sampling/estimates";
import { runSample } from "../sampling/run-sample";
import { type Sample, withStrata } from "../sampling/sample";
import type { Scope } from "../scope";
import { type Reading, readingKey } from "../trials/modes";
import { listRuns } from "../trials/runs";
import { loadSight, notOwed } from "../visibility/sight";
import { failureNotes, projectTags } from "./failure-notes";

/** A trial that people have read, once however many did. */
export interface ReadTrial {
  trialId: number;
  runId: number;
  family: string | null;
  /** Null while a label is owed or a disagreement is open. */
  final: LabelValue | null;
  claimedSuccess: boolean | null;
  /** It was first read in a round of trials that someone picked, by a search, a pattern or otherwise. */
  sought: boolean;
  modes: number[];
}

/** In the order of reading, without those on which this person owes a label. */
export async function readTrials(scope: Scope): Promise<ReadTrial[]> {
  const rows = await scope.store.db
    .select({
      trialId: finals.trialId,
      runId: finals.runId,
      family: tasks.family,
      final: finals.verdict,
      claimedSuccess: trialFacts.claimedSuccess,
      chosen: draws.chosen,
    })
    .from(finals)
    .innerJoin(runs, inOrder(eq(runs.id, finals.runId)))
    .innerJoin(trials, inOrder(eq(trials.id, finals.trialId)))
    .innerJoin(tasks, inOrder(eq(tasks.id, trials.taskId)))
    .leftJoin(trialFacts, eq(trialFacts.trialId, finals.trialId))
    .leftJoin(labels, eq(labels.id, finals.firstLabelId))
    .leftJoin(draws, and(eq(draws.roundId, labels.roundId), eq(draws.trialId, finals.trialId)))
    .where(and(eq(runs.projectId, scope.project.id), notOwed(scope, finals.trialId)))
    .orderBy(finals.firstLabelId);
  const tagsByTrial = groupBy(await projectTags(scope), ({ trialId }) => trialId);
  return rows.map(({ chosen, ...row }) => ({
    ...row,
    sought: chosen === "hand" || chosen === "pattern",
    modes: [...new Set(tagsByTrial.get(row.trialId)?.map(({ modeId }) => modeId))],
  }));
}

/** The function that gives a mode's frequency in the runs of these reads; null unless their samples reach every part of them. */
export async function modeFrequencies(
  scope: Scope,
  reads: ReadTrial[],
): Promise<((modeId: number) => Frequency | null) | null> {
  const sight = await loadSight(scope);
  const runIds = new Set(reads.flatMap(({ runId, final }) => (final ? runId : [])));
  const samples: Sample[] = [];
  for (const run of (await listRuns(scope)).filter(({ id }) => runIds.has(id))) {
    const sample = await runSample(scope.store.db, run);
    // An owed trial's modes are hidden, so it must not pass for a failure that has none.
    const strata = sample.strata.map((stratum) => ({
      ...stratum,
      labels: stratum.labels.filter(({ trialId }) => !sight.owes(trialId)),
    }));
    samples.push(withStrata(sample, strata));
  }
  if (!reachesEveryStratum(samples)) return null;
  const modesOf = new Map(reads.map(({ trialId, modes }) => [trialId, modes]));
  return (modeId) => frequencyOf(samples, (trialId) => modesOf.get(trialId)?.includes(modeId) ?? false);
}

export interface ModeAgreement {
  /** Failures on which both used this mode, and on which only one did. */
  both: number;
  one: number;
  /** Failures that two people tagged. */
  n: number;
  kappa: Estimate | null;
}

/** The function that gives a mode's agreement, over the failures that two people each tagged by themselves. */
export async function modeAgreements(
  scope: Scope,
  runId?: number,
): Promise<(modeId: number) => ModeAgreement | null> {
  const dependent = new Set((await dependentReadings(scope)).map(readingKey));
  const tagged = (await failureNotes(scope)).filter(
    (note) =>
      note.modeIds.length > 0 &&
      !dependent.has(readingKey(note)) &&
      (runId === undefined || note.runId === runId),
  );
  const pairs = [...groupBy(tagged, ({ trialId }) => trialId).values()].flatMap(([a, b]) =>
    a && b ? [[a.modeIds, b.modeIds] as const] : [],
  );
  return (modeId) => {
    const cell = (first: boolean, second: boolean): number =>
      pairs.filter(([a, b]) => a.includes(modeId) === first && b.includes(modeId) === second).length;
    const table = [cell(true, true), cell(true, false), cell(false, true), cell(false, false)] as const;
    const [both, onlyA, onlyB] = table;
    return both + onlyA + onlyB === 0
      ? null
      : { both, one: onlyA + onlyB, n: pairs.length, kappa: agreement([...table]).kappa };
  };
}

/** Tags that one person sorted for both, or that were given with the other's in view, would agree by construction. */
async function dependentReadings({ store, project }: Scope): Promise<Reading[]> {
  const reading = { trialId: tagEvents.trialId, personId: tagEvents.personId };
  const sortedByAnother = await store.db
    .selectDistinct(reading)
    .from(modeChanges)
    .innerJoin(tagEvents, eq(tagEvents.changeId, modeChanges.id))
    .where(
      and(
        eq(modeChanges.projectId, project.id),
        eq(modeChanges.kind, "sort"),
        or(isNull(modeChanges.personId), ne(modeChanges.personId, tagEvents.personId)),
      ),
    );
  const notBlind = await store.db
    .selectDistinct(reading)
    .from(tagEvents)
    .innerJoin(labels, eq(labels.id, tagEvents.labelId))
    .where(and(eq(labels.blind, false), eq(labels.source, "review")));
  return [...sortedByAnother, ...notBlind];
}
