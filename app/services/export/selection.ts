// Which of the selected trials an export holds, and which it leaves out.
import { and, count, desc, eq, inArray, isNotNull, max } from "drizzle-orm";
import { pick } from "es-toolkit";
import type { ExportKind, LeftOut } from "~/domain/export";
import { idsOf } from "~/domain/ids";
import { Refusal } from "~/domain/refusal";
import { FILTER_NAMES, type TrialQuery } from "~/domain/runs/trial-filter-schema";
import { finals, standings } from "~db/schema/labels";
import { trials } from "~db/schema/trials";
import { inOrder } from "~db/store/queries";
import { selectionOf, sortedBy, unreadRuns, wholeCondition } from "../runs/trial-selection";
import type { Scope } from "../scope";
import type { Run } from "../trials/runs";
import { hasMarks } from "../visibility/answers";
import { loadSight } from "../visibility/sight";

export interface ExportFilter extends TrialQuery {
  kind: ExportKind;
  /** For `trials`: add every label, on disputed trials too. */
  withLabels?: boolean;
}

export interface Exported {
  /** Oldest first. */
  runs: Run[];
  /** Unless they are sorted, labelled trials come in the order in which they were read, so that an import replays it. */
  trialIds: number[];
  leftOut: LeftOut;
  mostReviewers: number;
  /** Some label in these runs has marks on the evidence. */
  anyMarks: boolean;
}

/** Whether any filter but these takes trials out of a run. */
export function isNarrowed(filter: TrialQuery, but: (keyof TrialQuery)[] = []): boolean {
  const others = new Set(["run", "archived", "system", "sort", ...but]);
  return FILTER_NAMES.some((name) => !others.has(name) && filter[name] !== undefined);
}

/** An export of everything leaves no run behind, and an archived run's labels still count. */
export function exportQuery(filter: ExportFilter): TrialQuery {
  const query = pick(filter, FILTER_NAMES);
  const takesArchived = filter.kind !== "trials" || !isNarrowed(filter, ["split"]);
  return takesArchived ? { ...query, archived: query.archived ?? true } : query;
}

export async function selectTrials(scope: Scope, filter: ExportFilter): Promise<Exported> {
  const { db } = scope.store;
  const { kind, sort, withLabels } = filter;
  const sight = await loadSight(scope);
  const selection = await selectionOf(scope, exportQuery(filter), sight);
  const runs = selection.runs.toReversed();
  if (runs.length + selection.archived.length === 0)
    throw new Refusal("Nothing has been imported yet.", "not-found");
  const where = await wholeCondition(scope, selection);
  const sorted = sort ? [desc(sortedBy(sort))] : [];
  const rows: { id: number; state?: string; verdict?: string | null }[] =
    kind === "trials"
      ? await db
          .select({ id: trials.id })
          .from(trials)
          .where(where)
          .orderBy(...sorted, trials.runId, trials.id)
      : await db
          .select({ id: finals.trialId, state: finals.state, verdict: finals.verdict })
          .from(finals)
          .innerJoin(trials, inOrder(eq(trials.id, finals.trialId)))
          .where(and(inArray(finals.runId, idsOf(runs)), where))
          .orderBy(...sorted, finals.firstLabelId);
  const open = rows.filter(({ id }) => !sight.owes(id));
  const inState = (wanted: string): number => open.filter(({ state }) => state === wanted).length;
  return {
    runs,
    trialIds: idsOf(
      open.filter(({ verdict }) => (kind === "failures" ? verdict === "fail" : verdict !== null)),
    ),
    leftOut: {
      disputed: inState("disputed"),
      waiting: inState("waiting"),
      // Where the choice rests on answers, how many of the owed trials it would have taken is an answer too.
      owedByYou:
        kind === "trials" && !selection.byAnswers ? rows.length - open.length : sight.countOwed(idsOf(runs)),
      ...unreadRuns(selection),
    },
    mostReviewers: kind !== "trials" || withLabels ? await countReviewers(scope, idsOf(runs)) : 0,
    anyMarks: await hasMarks(scope, idsOf(runs)),
  };
}

/** What each kind of export of this selection would hold. */
export async function exportSizes(
  scope: Scope,
  query: TrialQuery,
): Promise<Record<ExportKind, { trials: number; leftOut: LeftOut }>> {
  const sizeOf = async (kind: ExportKind): Promise<{ trials: number; leftOut: LeftOut }> => {
    const { trialIds, leftOut } = await selectTrials(scope, { ...query, sort: undefined, kind });
    return { trials: trialIds.length, leftOut };
  };
  return {
    trials: await sizeOf("trials"),
    labels: await sizeOf("labels"),
    failures: await sizeOf("failures"),
  };
}

async function countReviewers({ store: { db } }: Scope, runIds: number[]): Promise<number> {
  const perTrial = db
    .select({ reviewers: count().as("reviewers") })
    .from(standings)
    .where(and(inArray(standings.runId, runIds), isNotNull(standings.verdict)))
    .groupBy(standings.trialId)
    .as("per_trial");
  const [row] = await db.select({ most: max(perTrial.reviewers) }).from(perTrial);
  return Number(row?.most ?? 0);
}
