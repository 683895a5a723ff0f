import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { editCard } from "~/services/cards/edit-cards";
import { renderDocument } from "~/services/documents";
import { LARGE_RUN } from "~/services/freshness";
import { importPaths } from "~/services/import/import-paths";
import { runDocument } from "~/services/reports/run-document";
import { runGrid } from "~/services/runs/grid";
import { ledgerOf, runOutcomes } from "~/services/runs/outcomes";
import { requireTrialRow } from "~/services/trials/trial-row";
import { expectNear } from "../../stats/notation";
import { corpusPath, noCorpus } from "../../support/corpus";
import { letterRun, reportOf, TEN_TASKS } from "../../support/letter-runs";
import { testProject } from "../../support/project";
import { as, label } from "../../support/seed";

async function reportOn(tasks, more?, runFields?) {
  const scope = await testProject();
  await letterRun(scope, "run", tasks, more, runFields);
  return reportOf(scope, "run");
}

describe("the ledger", () => {
  it("accounts for every scheduled trial, and bounds the pass rate", async () => {
    const { ledger } = await reportOn(["PPP", "PPE", "PFM", "EEE", "PUP", "FFF", "PPP"]);
    expect(ledger).toMatchObject({ scheduled: 21, pass: 11, fail: 4, error: 4, missing: 1, unscored: 1 });
    expectNear(ledger, { passRate: { estimate: 11 / 15 }, bounds: [11 / 21, 17 / 21] }, 1e-12);
  });

  it("counts the tasks and trials that the harness scheduled and never wrote", async () => {
    const schedule = { tasks: ["a", "b", "gone"], trialsPerTask: 3 };
    const report = await reportOn({ a: "PP", b: "F" }, undefined, { schedule });
    expect(report.ledger).toMatchObject({ scheduled: 9, missing: 6 });
    expect(report.missingTasks).toEqual(["gone"]);
    expect((await reportOn(["P", "F"], undefined, { schedule: { total: 5 } })).ledger.missing).toBe(3);
  });

  it("invents no missing trials where tasks simply have different numbers of them", async () => {
    expect((await reportOn(["PPPP", "PF", "P"])).ledger).toMatchObject({ scheduled: 7, missing: 0 });
  });

  it("gives no pass rate for a run of crashes, rather than 0%", async () => {
    const report = await reportOn(["EE", "EE"]);
    expect(report.ledger).toMatchObject({ error: 4, fail: 0, passRate: null });
    expect(report.reliability).toMatchObject([{ passAtK: null, passHatK: null }]);
    expect(renderDocument(runDocument(report), "text")).not.toMatch(/\b0(\.0)?%/);
  });

  it("keeps retries apart, and unknown cost out of the mean", async () => {
    const more = (task) => (task === "0" ? { metadata: { retries: 2 }, cost: { usd: 0.5 } } : {});
    const report = await reportOn(["P", "F"], more);
    expect(report).toMatchObject({
      retries: 2,
      trials: 2,
      cost: { usd: { total: 0.5, trials: 1 }, tokens: null },
    });
  });

  it("counts each letter of any run once", async () => {
    const scope = await testProject();
    let runs = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.stringMatching(/^[PFEU]{1,4}$/), { minLength: 1, maxLength: 6 }),
        async (tasks) => {
          const { run } = await letterRun(scope, `run ${runs++}`, tasks, undefined, {
            schedule: { trialsPerTask: 4 },
          });
          const [pass, fail, error, unscored] = ["P", "F", "E", "U"].map(
            (letter) => tasks.join("").split(letter).length - 1,
          );
          const scheduled = 4 * tasks.length;
          const missing = scheduled - tasks.join("").length;
          expect(ledgerOf((await runOutcomes(scope.store, run)).groups)).toMatchObject({
            scheduled,
            pass,
            fail,
            error,
            unscored,
            missing,
          });
        },
      ),
      { numRuns: 20 },
    );
  });
});

describe("reliability", () => {
  it("tells first attempt, pooled, pass@3 and pass^3 apart", async () => {
    const report = await reportOn(TEN_TASKS);
    const expected = {
      firstAttempt: { rate: { estimate: 0.6 } },
      pooled: { rate: { estimate: 2 / 3 } },
      reliability: { 2: { passAtK: { estimate: 0.9 }, passHatK: { estimate: 0.4 } } },
      curve: { 2: { independent: 8 / 27 } },
      repeats: { repeats: 3, lowest: 0.6, highest: 0.7 },
    };
    expectNear(report, expected, 1e-12);
  });

  it("can be by another grader, while the ledger stays with the main one", async () => {
    const scope = await testProject();
    const verdicts = (task) => [
      { grader: "judge", verdict: "pass" },
      { grader: "strict", verdict: task === "0" ? "pass" : "fail" },
    ];
    await letterRun(scope, "run", ["PP", "PP", "PP", "PP"], (task) => ({ verdicts: verdicts(task) }));
    const report = await reportOf(scope, "run", { by: "strict" });
    expect([report.ledger.pass, report.reliability[1].passHatK.estimate]).toEqual([8, 0.25]);
    await expect(reportOf(scope, "run", { by: "nobody" })).rejects.toThrow("judge@1, strict@1, labels");
  });

  it("by final labels uses only the tasks that are labelled whole", async () => {
    const scope = await testProject();
    const { trialIds } = await letterRun(scope, "run", ["PP", "PP", "PP", "PP"]);
    const reviewer = await as(scope, "Reviewer A");
    for (const [index, verdict] of ["pass", "fail", "fail", "unsure", "fail"].entries())
      await label(reviewer, trialIds[index], verdict);
    const { pooled } = await reportOf(scope, "run", { by: "labels" });
    expect(pooled).toMatchObject({ tasksUsed: 1, scored: 2, rate: { estimate: 0.5 } });
  });

  it("reports suites and families apart", async () => {
    const card = (task) => (task < 2 ? { suite: "regression", family: "refunds" } : {});
    const { suites, coverage } = await reportOn(["PP", "PE", "FF", "PF"], (task) => ({ card: card(task) }));
    expect(suites.map(({ suite, ledger }) => [suite, ledger.passRate.estimate])).toEqual([
      ["capability", 0.25],
      ["regression", 1],
    ]);
    expect(coverage.byFamily).toMatchObject([
      { name: "refunds", scheduled: 4, scored: 3, error: 1 },
      { name: null, scored: 4, pass: 1 },
    ]);
  });
});

it("the grid orders tasks as people count, and marks where people overruled the grader", async () => {
  const scope = await testProject();
  const calls = (task, number) => ({
    steps: [{ kind: "tool", name: number === 0 ? "look" : "find", arguments: {} }],
    cost: task === "t9" ? { usd: number } : {},
  });
  const { run, trialIds } = await letterRun(scope, "run", { t10: "PPP", t9: "PFF", t11: "FM" }, calls);
  await label(await as(scope, "Reviewer A"), trialIds[3], "fail");
  await reportOf(scope, "run");
  const { rows, passing } = await runGrid(scope, run, new URLSearchParams());
  expect(passing).toEqual({ always: 1, sometimes: 1, never: 1 });
  expect(rows).toMatchObject([
    { task: "t9", sequences: 2, usd: 1, passed: { passes: 1, scored: 3 } },
    { task: "t10", usd: null },
    { task: "t11", missing: 2 },
  ]);
  expect(rows[0].cells.map(({ answer }) => answer.overruled)).toEqual([true, false, false]);
  const worst = await runGrid(scope, run, new URLSearchParams("sort=worst"));
  expect(worst.rows.map(({ task }) => task)).toEqual(["t11", "t9", "t10"]);
});

it("a large run's remembered summary follows new verdicts, trials and cards", async () => {
  const scope = await testProject();
  const tasks = Array.from({ length: LARGE_RUN / 10 }, () => "PPPPPFFFFU");
  const { trialIds } = await letterRun(scope, "run", tasks);
  const report = () => reportOf(scope, "run", { whole: false });
  expect(await report()).toEqual(await report());

  await letterRun(scope, "run", ["PPPPPFFFFP"]);
  expect((await report()).ledger).toMatchObject({ pass: 1001, unscored: 199 });
  await letterRun(scope, "run", { late: "EEEEEEEEEE" });
  expect((await report()).ledger.error).toBe(10);
  await editCard(scope, (await requireTrialRow(scope, trialIds[0])).taskId, { suite: "regression" });
  expect((await report()).warnings[0]).toMatchObject({ kind: "regression-failing", tasks: ["0"] });
}, 60_000);

describe.skipIf(noCorpus)("published figures", () => {
  it("tau-bench's pass^1 to pass^4 for gpt-4o on airline", async () => {
    const scope = await testProject();
    await importPaths(scope, [corpusPath("tau-bench/official/gpt-4o-airline.json")], { run: "run" });
    const report = await reportOf(scope, "run");
    expect(report).toMatchObject({
      trials: 200,
      tasks: 50,
      toolCalls: 1164,
      ledger: { pass: 84, fail: 116 },
    });
    expect(report.reliability.map(({ passHatK }) => passHatK.estimate.toFixed(3))).toEqual([
      "0.420",
      "0.273",
      "0.220",
      "0.200",
    ]);
  }, 60_000);

  const { cases } = JSON.parse(readFileSync("test/fixtures/reference-values.json", "utf8"));
  const lettersOf = (task) => (task.n ? "P".repeat(task.passes).padEnd(task.n, "F") : task);

  it.each(cases.filter(({ fn }) => fn === "reliability"))(
    "$id, through the store",
    async ({ input, expected }) => {
      expectNear((await reportOn(input.tasks.map(lettersOf))).reliability[input.k - 1], expected, 1e-6);
    },
    60_000,
  );
});
