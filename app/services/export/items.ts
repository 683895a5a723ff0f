// The selected trials as export items, a few hundred at a time.
import { and, eq, inArray, isNull } from "drizzle-orm";
import { difference, sumBy } from "es-toolkit";
import { evidenceOf } from "~/domain/evidence/evidence";
import type { EvidenceRules } from "~/domain/evidence/rules";
import type { Evidence } from "~/domain/evidence/types";
import type { SampleDesign, Sampling, StepNoteRecord } from "~/domain/export";
import { groupBy } from "~/domain/group-by";
import { trialIdsOf } from "~/domain/ids";
import type { TrialQuery } from "~/domain/runs/trial-filter-schema";
import { taskSplit } from "~/domain/split";
import { byName } from "~/domain/text";
import type { ExportItem, WholeItem } from "~/exporters/records/format";
import { carriedDesigns } from "~db/schema/carried";
import { standings } from "~db/schema/labels";
import { people } from "~db/schema/projects";
import { stepNotes, stepNoteWithdrawals } from "~db/schema/step-notes";
import { tasks, trials } from "~db/schema/trials";
import { slices } from "~db/store/batches";
import type { Db } from "~db/store/store";
import { runRules } from "../evidence/project-rules";
import { openDisputes } from "../rounds/resolve";
import { carriedRecords, labelledTwice, partlyCarried } from "../sampling/carried";
import { formedBy, runSample } from "../sampling/run-sample";
import { isCarried } from "../sampling/sample";
import type { Scope } from "../scope";
import { loadTrials, purgedAmong } from "../trials/load-trials";
import type { Run } from "../trials/runs";
import { trialRows } from "../trials/trial-row";
import { reviewsOf, visibleVerdicts } from "../visibility/answers";
import { loadSight, notOwed } from "../visibility/sight";
import { type Exported, type ExportFilter, isNarrowed } from "./selection";

/** Filters that cannot favour the trials on which people agreed. */
const BLIND_TO_ANSWERS: (keyof TrialQuery)[] = ["round", "split", "since", "task", "family", "suite"];

type Weighed = { weight: number | null; sampling: Sampling };

export async function* briefItems(
  scope: Scope,
  filter: ExportFilter,
  selection: Exported,
): AsyncGenerator<Map<number, ExportItem>> {
  const { kind, withLabels } = filter;
  const { runs, trialIds } = selection;
  const { db } = scope.store;
  const labelled = kind !== "trials" || withLabels;
  const runById = new Map(runs.map((run) => [run.id, run]));
  const sight = await loadSight(scope);
  const [weights, designs] = [new Map<number, Weighed>(), new Map<number, SampleDesign>()];
  const byAnswer = kind === "failures" || isNarrowed(filter, BLIND_TO_ANSWERS);
  for (const run of labelled ? runs : []) {
    const { weighed, design } = await exportedSample(scope, run, kind === "trials");
    for (const [id, each] of weighed) weights.set(id, each);
    const mayBeWhole = kind !== "failures" && !isNarrowed(filter, ["round"]) && !sight.owesInRun(run.id);
    const compared = await comparedIn(scope, run, selection, byAnswer);
    const told = { ...(mayBeWhole && design), ...(compared > 0 && { compared }) };
    if (Object.keys(told).length > 0) designs.set(run.id, told);
  }

  for (const ids of slices(trialIds)) {
    const rows = await db
      .select({
        id: trials.id,
        runId: trials.runId,
        task: tasks.name,
        number: trials.number,
        verdict: trials.verdict,
      })
      .from(trials)
      .innerJoin(tasks, eq(tasks.id, trials.taskId))
      .where(inArray(trials.id, ids));
    const rowById = new Map(rows.map((row) => [row.id, row]));
    const reviews = await reviewsOf(scope, labelled ? ids : []);
    const purged = await purgedAmong(db, ids);
    const items = new Map<number, ExportItem>();
    for (const id of ids) {
      const row = rowById.get(id);
      const run = row && runById.get(row.runId);
      if (!row || !run) continue;
      const item: ExportItem = {
        run: run.name,
        task: row.task,
        number: row.number,
        verdict: row.verdict,
        split: taskSplit(row.task),
        purged: purged.has(id),
      };
      const decided = reviews.get(id);
      if (decided) {
        const { final, labels, resolution, modes } = decided;
        const { weight, sampling } = weights.get(id) ?? {
          weight: null,
          sampling: { chosen: "later", population: run.trialCount },
        };
        item.review = {
          final,
          labels,
          resolution,
          modes,
          weight,
          sampling: { ...sampling, design: designs.get(run.id) },
        };
        designs.delete(run.id);
      }
      items.set(id, item);
    }
    yield items;
  }
}

export async function* wholeItems(
  scope: Scope,
  filter: ExportFilter,
  selection: Exported,
): AsyncGenerator<WholeItem> {
  const { db } = scope.store;
  const sight = await loadSight(scope);
  const rulesOf = new Map<number, EvidenceRules>();
  for (const run of selection.runs) rulesOf.set(run.id, (await runRules(db, run)).rules);
  // Beside a part of a run, its schedule would count the trials left out as missing.
  const isWhole = filter.kind === "trials" && !isNarrowed(filter);
  const schedules = new Map(
    selection.runs.filter(({ id }) => isWhole && !sight.owesInRun(id)).map((run) => [run.id, run.schedule]),
  );

  for await (const items of briefItems(scope, filter, selection)) {
    const ids = [...items.keys()];
    const verdicts = await visibleVerdicts(scope, ids);
    const notes = await stepNotesOf(db, filter.kind !== "trials" || filter.withLabels ? ids : []);
    for await (const { row, trial } of loadTrials(db, await trialRows(scope, ids))) {
      const item = items.get(row.id);
      if (!item) continue;
      const rules = rulesOf.get(row.runId) ?? {};
      const schedule = schedules.get(row.runId);
      schedules.delete(row.runId);
      let evidence: Evidence | undefined;
      yield {
        ...item,
        // One trial's configuration would name the model of those that they still owe.
        trial: sight.owesInRun(row.runId) ? { ...trial, config: {}, metadata: {} } : trial,
        rules,
        schedule,
        verdicts: (verdicts.get(row.id) ?? []).map(({ version: _version, ...verdict }) => verdict),
        stepNotes: (notes.get(row.id) ?? []).map(({ trialId: _trialId, ...note }) => note),
        evidence: () => (evidence ??= evidenceOf(trial, rules)),
      };
    }
  }
}

/** Each answer's weight, and whatever else another project needs in order to rebuild the run's sample. */
async function exportedSample(
  scope: Scope,
  run: Run,
  withDisputes: boolean,
): Promise<{ weighed: Map<number, Weighed>; design: SampleDesign }> {
  const { db } = scope.store;
  const sample = await runSample(db, run);
  const { basis, strata } = sample;
  const population = Math.round(sumBy(strata, ({ N }) => N));
  const drawn = strata.flatMap(({ N, picked, verdict, labels }) =>
    labels.map((label) => ({
      ...label,
      verdict,
      chosen: picked ? ("hand" as const) : ("random" as const),
      weight: N / labels.length,
    })),
  );
  // Part of a sample that came from elsewhere measures nothing here, but keeps its weights.
  const carried = basis === "sample" && !isCarried(sample) ? [] : (await carriedRecords(db, run.id)).records;
  const weighed = new Map(
    [...drawn.map((label) => ({ ...label, population })), ...carried].map(
      ({ trialId, weight, chosen, population }) => [trialId, { weight, sampling: { chosen, population } }],
    ),
  );
  if (basis !== "sample") return { weighed, design: {} };

  const leftOut = drawn.filter(({ answer, absent }) => absent || (answer === "disputed" && !withDisputes));
  const rows = await trialRows(scope, trialIdsOf(leftOut));
  const names = new Map(rows.map(({ id, task, number }) => [id, { task, trial: number }]));
  const disputed = leftOut
    .flatMap(({ trialId, absent = names.get(trialId), chosen, weight, verdict }) =>
      absent ? { ...absent, chosen, weight, verdict } : [],
    )
    .sort((a, b) => byName(a.task, b.task) || a.trial - b.trial);
  const unlabelled = strata.flatMap(({ N, verdict, labels }) =>
    labels.length === 0 ? { verdict, trials: N } : [],
  );
  return {
    weighed,
    design: {
      ...(!(await formedBy(db, run, sample, run.mainGraderId)) && { byVerdict: false }),
      ...(disputed.length > 0 && { disputed }),
      ...(unlabelled.length > 0 && { unlabelled }),
    },
  };
}

/** How many of the run's trials two people labelled; 0 unless some are left out by their answers, which skews agreement. */
async function comparedIn(
  scope: Scope,
  run: Run,
  { trialIds, leftOut }: Exported,
  byAnswer: boolean,
): Promise<number> {
  const { db } = scope.store;
  const { compared } = await partlyCarried(db, eq(carriedDesigns.runId, run.id));
  if (compared > 0 || (!byAnswer && leftOut.disputed === 0)) return compared;
  const twice = await labelledTwice(db, and(eq(standings.runId, run.id), notOwed(scope, standings.trialId)));
  const skewed = byAnswer ? twice : await openDisputes(scope, { runId: run.id });
  return difference(skewed, trialIds).length > 0 ? twice.length : 0;
}

async function stepNotesOf(
  db: Db,
  ids: number[],
): Promise<Map<number, (StepNoteRecord & { trialId: number })[]>> {
  const { trialId, step, quote, note, at } = stepNotes;
  const rows = await db
    .select({ trialId, reviewer: people.name, step, quote, note, at })
    .from(stepNotes)
    .innerJoin(people, eq(people.id, stepNotes.personId))
    .leftJoin(stepNoteWithdrawals, eq(stepNoteWithdrawals.noteId, stepNotes.id))
    .where(and(inArray(trialId, ids), isNull(stepNoteWithdrawals.noteId)))
    .orderBy(stepNotes.id);
  return groupBy(
    rows.map((row) => ({ ...row, at: new Date(row.at).toISOString() })),
    (row) => row.trialId,
  );
}
