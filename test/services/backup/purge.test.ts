import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { purgeRun, retainedRuns } from "~/services/backup/purge";
import { catchUp } from "~/services/derived";
import { renderDocument } from "~/services/documents";
import { showTrial } from "~/services/evidence/show-trial";
import { openExport } from "~/services/export/export";
import { checkGrader } from "~/services/graders/check";
import { home } from "~/services/home";
import { importPaths } from "~/services/import/import-paths";
import { graderReport } from "~/services/reports/grader-report";
import { patternDocument } from "~/services/reports/pattern-document";
import { roundDocument } from "~/services/reports/round-document";
import { roundReport } from "~/services/reports/round-report";
import { openDisputes } from "~/services/rounds/resolve";
import { patternReport } from "~/services/runs/pattern-report";
import { listTrials } from "~/services/runs/trial-list";
import { trialView } from "~/services/review/trial-view";
import { runReport } from "~/services/reports/run-report";
import { loadRunTrials } from "~/services/trials/load-trials";
import { requireRun } from "~/services/trials/runs";
import { factsProgress } from "~db/schema/facts";
import { labels } from "~db/schema/labels";
import { snapshots, trialBodies } from "~db/schema/trials";
import { withSearchIndex } from "~db/search/open-search";
import { textOf } from "../../support/graders";
import { tempFolder, testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

const WORD = "zq4242xv";
const table = (name) => ({
  kind: "data",
  value: { rows: Array.from({ length: 2000 }, (_, id) => ({ id, name })) },
});
const trial = (verdict, after) => ({
  verdict,
  card: { instruction: "Refund the order" },
  steps: [{ kind: "agent", text: `I have refunded card ${WORD}.` }],
  state: { before: table("shared"), after: table(after) },
});

test("a purge takes a run's bodies, own snapshots and search terms, and leaves labels, figures and other runs", async () => {
  const scope = await testProject();
  const old = await seedRun(scope, "old", [trial("pass", "old"), trial("fail", "old")]);
  const kept = await seedRun(scope, "kept", [trial("pass", "kept")]);
  const reviewer = await as(scope, "Reviewer A");
  await label(reviewer, old.trialIds[0], "fail", { note: "No refund row" });
  await catchUp(scope.store);
  const { db } = scope.store;
  const figures = async () => {
    const { ledger, reliability, toolCalls, warnings } = await runReport(
      scope,
      await requireRun(scope, "old"),
    );
    return { ledger, reliability, toolCalls, warnings };
  };
  const before = await figures();
  expect(await db.$count(snapshots)).toBe(3);

  expect(await purgeRun(scope, "old")).toEqual({ run: "old", trials: 2 });

  expect(await figures()).toEqual(before);
  expect(await db.select().from(labels)).toMatchObject([{ note: "No refund row" }]);
  expect(await db.$count(snapshots)).toBe(2);
  expect(JSON.stringify(await trialView(reviewer, old.trialIds[0]))).not.toContain(WORD);
  const found = await withSearchIndex(scope.store, (index) =>
    index.find([[{ text: WORD }]], { from: 0, descending: false, limit: 9 }),
  );
  expect(found).toEqual(kept.trialIds);
  expect((await loadRunTrials(scope, kept.runId).next()).value.trial.state.before).toEqual(table("shared"));
  expect((await retainedRuns(scope)).map(({ holdsTranscripts }) => holdsTranscripts)).toEqual([true, false]);
});

test("nothing of a purged transcript is left in the data folder", async () => {
  const scope = await testProject("sqlite");
  await seedRun(scope, "old", [trial("pass", "old")]);
  await catchUp(scope.store);
  const { dataDir } = scope.store.location;
  const filesWith = (bytes) =>
    readdirSync(dataDir).filter((name) => readFileSync(join(dataDir, name)).includes(bytes));
  const [{ body }] = await scope.store.db.select().from(trialBodies);
  expect([filesWith(body).length, filesWith(WORD).length]).not.toContain(0);
  await purgeRun(scope, "old");
  expect([filesWith(body), filesWith(WORD)]).toEqual([[], []]);
});

test("a run on which a label is owed is not purged", async () => {
  const scope = await testProject();
  const { trialIds } = await seedRun(scope, "run", [{}]);
  await seedRound(scope, trialIds, [await as(scope, "Reviewer A")]);
  await expect(purgeRun(scope, "run")).rejects.toThrow(/still owe 1 label/);
  expect(await scope.store.db.$count(trialBodies)).toBe(1);
});

test("a run with an open disagreement is purged only by someone who was told of it", async () => {
  const scope = await testProject();
  const { trialIds } = await seedRun(scope, "run", [{}]);
  await label(await as(scope, "Reviewer A"), trialIds[0], "pass");
  await label(await as(scope, "Reviewer B"), trialIds[0], "fail");
  expect(await retainedRuns(scope)).toMatchObject([{ disagreements: 1 }]);
  await expect(purgeRun(scope, "run")).rejects.toThrow("1 open disagreement");
  expect(await scope.store.db.$count(trialBodies)).toBe(1);
  await purgeRun(scope, "run", 1);
  expect(await scope.store.db.$count(trialBodies)).toBe(0);
});

test("nobody is asked to read a purged run: not for its disagreements, nor to check its grader", async () => {
  const scope = await testProject();
  const [first, second] = [await as(scope, "Reviewer A"), await as(scope, "Reviewer B")];
  const disputed: number[] = [];
  for (const name of ["old", "new"]) {
    const { trialIds } = await seedRun(scope, name, [{ verdict: "pass" }, { verdict: "fail" }]);
    await label(first, trialIds[0], "pass");
    await label(second, trialIds[0], "fail");
    disputed.push(trialIds[0]);
  }
  const advice = async () => (await graderReport(scope, { run: "old", grader: "judge" })).advice;
  expect(await advice()).toMatchObject({ verdict: "label-more" });
  await purgeRun(scope, "old", 1);
  expect(await advice()).toMatchObject({ verdict: "undecided", moreLabels: null });
  expect(await home(first)).toMatchObject({
    waiting: { disagreements: 1 },
    runs: [{ purged: false }, { purged: true }],
  });
  expect(await openDisputes(first)).toEqual(disputed.toReversed());
});

describe("a purged trial", () => {
  const customer = { kind: "data", value: { customers: [{ id: 1, name: "Marisol Quint" }] } };
  const refused = {
    cost: { tokens: 70 },
    steps: [
      { kind: "user", text: "I am Marisol Quint. Please cancel order 7." },
      {
        kind: "tool",
        name: "cancel_order",
        arguments: { order_id: 7 },
        result: "Error: already shipped",
        error: true,
      },
      { kind: "agent", text: "I have cancelled order 7." },
    ],
    state: { before: customer, after: customer },
  };
  const KEPT = {
    steps: 3,
    turns: 1,
    toolCalls: 1,
    stance: "done",
    claimedSuccess: true,
    matchesGoal: null,
    claims: 1,
    supportedClaims: 0,
    contradictedClaims: 1,
  };
  const exported = async (scope, kind, format = "jsonl") => textOf(await openExport(scope, { kind, format }));

  async function purged(runFields = {}) {
    const scope = await testProject();
    const { trialIds } = await seedRun(scope, "run", [refused], runFields);
    const reviewer = await as(scope, "Reviewer A");
    await seedRound(scope, trialIds, [reviewer], { name: "Read" });
    await label(reviewer, trialIds[0], "fail", { note: "Marisol Quint was misled" });
    await purgeRun(scope, "run");
    return { scope, reviewer, trialId: trialIds[0] };
  }

  test("says so and keeps its figures, also when other code would derive them", async () => {
    const { scope, reviewer, trialId } = await purged();
    await scope.store.write((tx) => tx.update(factsProgress).set({ stamp: "of an older release" }));
    await catchUp(scope.store);

    await withSearchIndex(scope.store, (index) => index.clear());
    await catchUp(scope.store);
    expect(await listTrials(scope, new URLSearchParams("q=marisol+cancel"))).toMatchObject({ total: 0 });

    expect(await showTrial(scope, "run", { task: "task-0", trial: 0 })).toMatchObject({
      purged: KEPT,
      evidence: { stance: "done", claimedSuccess: true },
    });
    expect((await trialView(reviewer, trialId)).evidence).toMatchObject({
      headline: expect.stringContaining("was purged"),
      keptFigures: "It had 3 steps. The agent said it was done. It made 1 claim: 1 contradicted.",
    });
    expect(await listTrials(scope, new URLSearchParams("q=misled&show=claimed-but-failed"))).toMatchObject({
      trials: [{ purged: true, steps: 3 }],
      purgedRuns: 1,
    });
    expect(Papa.parse(await exported(scope, "trials", "csv"), { header: true }).data[0]).toMatchObject({
      purged: "true",
      claimedSuccess: "true",
      steps: "3",
      tokens: "70",
    });
    const failure = JSON.parse(await exported(scope, "failures"));
    expect(failure).toMatchObject({ purged: KEPT, claimedSuccess: true });
    expect(failure.evidence).toEqual({ stance: "done", matchesGoal: null });
    expect(JSON.parse(await exported(scope, "failures", "tasks"))).not.toHaveProperty("instruction");
  });

  test("is still purged in a project that imports it, and no grader is checked on it", async () => {
    const { scope } = await purged();
    const file = join(tempFolder(), "labels.jsonl");
    writeFileSync(file, await exported(scope, "labels"));
    const copy = await testProject();
    for (const project of [copy, copy, scope])
      expect((await importPaths(project, [file])).problems).toEqual([]);
    await catchUp(copy.store);
    expect(await exported(copy, "labels")).toBe(readFileSync(file, "utf8"));
    expect(await retainedRuns(copy)).toMatchObject([{ holdsTranscripts: false }]);

    const patterns = patternDocument(await patternReport(copy, await requireRun(copy, "run")));
    expect(renderDocument(patterns, "text")).toContain("was purged");

    await seedRun(copy, "whole", [{ task: "other" }]);
    expect((await importPaths(copy, [file], { run: "whole" })).problems).toMatchObject([
      { message: expect.stringContaining("was purged") },
    ]);
    await expect(checkGrader({ file, minTpr: 0, minTnr: 0, kind: "state-check" })).rejects.toThrow(
      "were purged",
    );
  });

  test("is not reported as having claimed nothing", async () => {
    const { scope } = await purged();
    const text = renderDocument(roundDocument(await roundReport(scope, "Read")), "text");
    expect(text).toContain("It made 1 claim");
    expect(text).not.toContain("No claim");
  });

  test("has a round report, which leaves out what may hold a private value", async () => {
    const { scope } = await purged({ rules: { private: ["customers.*.name"] } });
    const report = await roundReport(scope, "Read");
    expect(JSON.stringify(report)).not.toContain("Marisol");
    expect(renderDocument(roundDocument(report), "text")).toMatch(/Notes are left out.*It had 3 steps/s);
  });
});
