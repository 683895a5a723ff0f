import type { TrialQuery } from "~/domain/runs/trial-filter-schema";
import { runsLackingFacts } from "~/services/evidence/facts";
import { isPartial } from "~/services/runs/trial-selection";
import type { Scope } from "~/services/scope";
import { listRuns, requireRun, type Run } from "~/services/trials/runs";
import { runJob } from "../run-job";

/** A script asks for a report the moment that it has pushed, so its answer waits for what a page would mark as pending. */
export async function awaitFacts(scope: Scope, runs?: Run[]): Promise<void> {
  const runIds = (runs ?? (await listRuns(scope))).map(({ id }) => id);
  if ((await runsLackingFacts(scope.store.db, runIds)).length > 0)
    await runJob("deriveFacts", scope.store, runIds);
}

export async function runWithFacts(scope: Scope, name: string): Promise<Run> {
  const run = await requireRun(scope, name);
  await awaitFacts(scope, [run]);
  return run;
}

/** For an answer that must hold every trial that the filter selects. */
export async function awaitSelection(scope: Scope, query: TrialQuery): Promise<void> {
  if (await isPartial(scope, query)) await runJob("catchUpFor", scope, query);
}
