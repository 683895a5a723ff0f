import { Refusal } from "~/domain/refusal";
import { AGENTS } from "~/sample/agents";
import { simulateCodingRun } from "~/sample/coding/coding-run";
import { SAMPLE_MODES, SAMPLE_RUBRIC } from "~/sample/modes";
import { FIRST_REVIEWER, resolutionOf, SECOND_REVIEWER, type SimulatedReviewer } from "~/sample/reviewers";
import { simulateRuns } from "~/sample/simulate";
import type { Store } from "~db/store/store";
import { deriveFacts } from "../evidence/facts";
import { grade } from "../graders/grade";
import { storeImport } from "../import/store-import";
import { createMode } from "../modes/taxonomy";
import { ensureProject } from "../projects/projects";
import { saveRubric } from "../projects/rubric";
import { roundQueue } from "../review/queue";
import { createRound, type NewRound } from "../rounds/create-round";
import { projectRounds } from "../rounds/find-round";
import { resolve } from "../rounds/resolve";
import { OPERATOR, type Project, type Scope } from "../scope";
import { activeModes } from "../trials/modes";
import { trialRows } from "../trials/trial-row";
import { reviewsOf } from "../visibility/answers";
import { actingAs, simulateLabels, simulationOf } from "./simulated-labels";

const SAMPLE_PROJECT = "sample";
const DISAGREEMENTS_LEFT_OPEN = 2;

/** Makes the sample project, apart from the user's own. Once it exists, it stays as the visitor left it. */
export async function ensureSampleProject(store: Store): Promise<Project> {
  const project = await ensureProject(store, SAMPLE_PROJECT, true);
  if (!project.sample) {
    throw new Refusal(
      `You have a project of your own named "${SAMPLE_PROJECT}". The sample needs that name, so open it in another data folder.`,
      "conflict",
    );
  }
  const scope: Scope = { store, project, viewer: OPERATOR, role: "owner" };
  const [earlier = "", later = ""] = AGENTS.map(({ run }) => run);
  if (!(await hasRound(scope, "Two-expert check"))) await importSample(scope);

  await simulateRound(
    scope,
    { name: "Measure the first agent", sample: "measure", runs: [earlier], size: 70 },
    [FIRST_REVIEWER],
  );
  await simulateRound(
    scope,
    { name: "Measure the second agent", sample: "measure", runs: [later], size: 70 },
    [FIRST_REVIEWER],
  );
  await simulateRound(scope, { name: "Two-expert check", sample: "random", runs: [earlier], size: 40 }, [
    FIRST_REVIEWER,
    SECOND_REVIEWER,
  ]);
  return project;
}

async function importSample(scope: Scope): Promise<void> {
  // First, so that the runs which the tour is about are the latest.
  const coding = await storeImport(scope, simulateCodingRun());
  const { runs } = await storeImport(
    scope,
    simulateRuns().map(({ imported }) => imported),
  );
  await deriveFacts(
    scope.store,
    [...coding.runs, ...runs].map(({ id }) => id),
  );
  for (const { id } of runs) await grade(scope, { kind: "state-check", run: id });
  await saveRubric(scope, SAMPLE_RUBRIC);
  const existing = await activeModes(scope.store.db, scope.project.id);
  for (const mode of SAMPLE_MODES.slice(existing.length)) await createMode(scope, mode);
}

async function hasRound(scope: Scope, name: string): Promise<boolean> {
  return (await projectRounds(scope)).some((round) => round.name === name);
}

async function simulateRound(
  scope: Scope,
  round: Omit<NewRound, "reviewers"> & { name: string },
  reviewers: SimulatedReviewer[],
): Promise<void> {
  if (await hasRound(scope, round.name)) return;
  const { id } = await createRound(scope, {
    ...round,
    reviewers: reviewers.map(({ name }) => name),
    seed: "sample",
  });
  for (const reviewer of reviewers) await simulateLabels(scope, id, reviewer);

  const resolver = await actingAs(scope, FIRST_REVIEWER);
  const { trialIds } = await roundQueue(resolver, id);
  const reviews = await reviewsOf(scope, trialIds);
  const disputed = await trialRows(
    scope,
    trialIds.filter((trialId) => reviews.get(trialId)?.state === "disputed"),
  );
  // The last ones wait for the visitor, which also keeps the labelled start of each shuffle long.
  for (const row of disputed.slice(0, -DISAGREEMENTS_LEFT_OPEN)) {
    const trial = simulationOf(row);
    if (trial)
      await resolve(resolver, { trialId: row.id, verdict: trial.truth.verdict, ...resolutionOf(trial) });
  }
}
