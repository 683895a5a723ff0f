// What is derived from trials after their import, so that they can be reviewed at once.
import { and, eq, gte, isNull } from "drizzle-orm";
import { projects } from "~db/schema/projects";
import { runs } from "~db/schema/trials";
import type { Store } from "~db/store/store";
import { deriveFacts, runsLackingFacts } from "./evidence/facts";
import { LARGE_RUN } from "./freshness";
import { runReport } from "./reports/run-report";
import { previousRun } from "./runs/pattern-changes";
import { patternReport } from "./runs/pattern-report";
import { OPERATOR, type Scope } from "./scope";
import { indexTrials, searchIsBehind } from "./search/indexing";

export async function isBehind(store: Store): Promise<boolean> {
  return (await runsLackingFacts(store.db)).length > 0 || searchIsBehind(store);
}

export async function catchUp(store: Store): Promise<void> {
  await store.analyse();
  await summariseAhead(store);
  await indexTrials(store);
  await deriveFacts(store);
  // Again, for the warnings that waited for the facts.
  await summariseAhead(store);
}

/** Makes each large run's report once, so that its summaries are there before anyone opens the page. */
async function summariseAhead(store: Store): Promise<void> {
  const large = await store.db
    .select({ run: runs, project: projects })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(gte(runs.trialCount, LARGE_RUN), isNull(runs.archivedAt)))
    .orderBy(runs.id);
  for (const { run, project } of large) {
    const scope: Scope = { store, project, viewer: OPERATOR, role: "owner" };
    await runReport(scope, run);
    await patternReport(scope, run, await previousRun(scope, run));
  }
}
