// Two runs with the same totals and different verdicts must look alike to someone who owes labels on them.
import { expect, it } from "vitest";
import { listCards } from "~/services/cards/cards";
import { editCard, pinReference } from "~/services/cards/edit-cards";
import { catchUp } from "~/services/derived";
import { compareReport } from "~/services/reports/compare-report";
import { runGrid } from "~/services/runs/grid";
import { runReport } from "~/services/reports/run-report";
import { listTrials, selectedTrialIds } from "~/services/runs/trial-list";
import { requireTrialRow } from "~/services/trials/trial-row";
import { letterRun } from "../../support/letter-runs";
import { testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

const FILTERS = [
  "",
  "verdict=pass",
  "verdict=fail",
  "label=fail",
  "label=none",
  "show=overruled",
  "show=claimed-but-failed",
  "metadata=reward=P",
  "q=pelican",
  "warning=never-passes",
  "warning=regression-failing",
  "warning=reference-fails",
  "sort=steps",
];

/** Tasks a and b trade their verdicts, notes and reference between the two worlds. */
async function world(swapped, prepare?) {
  const scope = await testProject();
  const more = (task, _number, letter) => ({
    card: { family: task, suite: task === "a" ? "regression" : "capability" },
    metadata: { reward: letter },
    config: { model: "secret-model" },
    steps: [{ kind: "agent", text: "I have refunded the order." }],
  });
  const [a, b] = swapped ? ["FFF", "PPP"] : ["PPP", "FFF"];
  const { run, trialIds } = await letterRun(scope, "run", { a, b, c: "PFP" }, more);
  const other = await letterRun(scope, "other", { a: "PFF", b: "PFF", c: "PPP" }, more);
  const viewer = await as(scope, "Reviewer A");
  await label(await as(scope, "Reviewer B"), trialIds[swapped ? 3 : 0], "fail", { note: "a pelican" });
  await pinReference(scope, trialIds[swapped ? 0 : 3], true);
  await catchUp(scope.store);
  await prepare?.(scope, viewer, trialIds);

  const lists = [];
  for (const filter of FILTERS) {
    const query = new URLSearchParams(`run=${run.id}&${filter}`);
    lists.push(await listTrials(viewer, query), await selectedTrialIds(viewer, query));
  }
  return {
    lists,
    report: await runReport(viewer, run),
    grid: await runGrid(viewer, run, new URLSearchParams("sort=worst")),
    comparison: await compareReport(viewer, other.run, run),
    cards: await listCards(viewer, new URLSearchParams()),
  };
}

it("nothing tells two runs apart by the trials that are owed", async () => {
  async function owe(scope, viewer, trialIds) {
    await seedRound(scope, trialIds.slice(0, 6), [viewer]);
  }
  const seen = await world(true, owe);
  expect(seen).toEqual(await world(false, owe));
  expect(JSON.stringify(seen)).not.toContain("secret-model");
});

it("every part tells them apart when nothing is owed", async () => {
  const [one, two] = [await world(true), await world(false)];
  for (const part of Object.keys(one)) expect(one[part], part).not.toEqual(two[part]);
  for (const [index, filter] of FILTERS.entries())
    expect(one.lists[2 * index], filter).not.toEqual(two.lists[2 * index]);
});

it("a done sentence stays off the cards while a round hides the goal", async () => {
  const scope = await testProject();
  const { trialIds } = await letterRun(scope, "run", ["P"], () => ({ card: { done: "One refund row" } }));
  const viewer = await as(scope, "Reviewer A");
  await seedRound(scope, trialIds, [viewer], { hideGoal: true });
  expect((await listCards(viewer, new URLSearchParams())).cards).toMatchObject([
    { done: null, goalHidden: true },
  ]);
  expect((await listCards(viewer, new URLSearchParams("q=refund"))).total).toBe(0);
  const { taskId } = await requireTrialRow(scope, trialIds[0]);
  await expect(editCard(viewer, taskId, { done: "" }, { done: "A guess" })).rejects.toThrow(
    "keeps this task's goal from you",
  );
  await expect(pinReference(viewer, trialIds[0], true)).rejects.toThrow("is an answer");
});

it("does not tell, by the filter, which of two runs an owed trial is from", async () => {
  const scope = await testProject();
  const [first, second] = [await seedRun(scope, "model-a", [{}, {}]), await seedRun(scope, "model-b", [{}])];
  const reviewer = await as(scope, "Reviewer A");
  const listed = (query) => selectedTrialIds(reviewer, new URLSearchParams(query));
  await seedRound(scope, [first.trialIds[0]], [reviewer]);
  expect(await listed("run=model-a")).toEqual(first.trialIds);
  await seedRound(scope, second.trialIds, [reviewer]);
  expect(await listed("run=model-a")).toEqual([first.trialIds[1]]);
  expect(await listTrials(reviewer, new URLSearchParams("run=model-b"))).toMatchObject({
    total: 0,
    byAnswers: true,
  });
  expect(await listed("")).toHaveLength(3);
});
