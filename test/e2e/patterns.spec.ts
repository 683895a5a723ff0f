import { readback } from "../support/cli";
import { refundTrials, writeJsonl } from "../support/refund-trials";
import { decide, expect, expectAccessible, test } from "./app";

const MISSING = "Should have added a refund, and did not";

/** The first `missed` of 40 refunds are claimed and not made. The grader believes the first three. */
function importRun(app, run, missed) {
  const trials = refundTrials(40, (index) => index >= missed).map((trial, index) => ({
    ...trial,
    ...(index < 3 && { graders: { judge: "pass" } }),
  }));
  app.cli("import", writeJsonl(app.dataDir, `${run}.jsonl`, trials), "--run", run);
  return app.cli("report", "patterns", "--run", run);
}

test("a pattern leads from Home to its trials, a failure mode and a round", async ({ app }) => {
  importRun(app, "v1", 4);
  importRun(app, "v2", 24);
  const page = await app.open("Reviewer A");
  const row = page.getByRole("table", { name: "Patterns" }).getByRole("row", { name: MISSING });
  await expect(row.getByRole("cell")).toContainText([/1000/, "24", "20 more", "3"]);
  await page.getByRole("link", { name: "The run’s overview" }).click();
  await expect(page.getByRole("region", { name: "Headline figures" })).toContainText(
    /says done100%.*21 failed/,
  );
  await expectAccessible(page);

  await row.getByRole("link", { name: MISSING, exact: true }).click();
  await expect(page.getByRole("row", { name: /Should have added a refund \(order id/ })).toHaveCount(24);
  await page.getByRole("button", { name: "Make it a failure mode" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Phantom refund");
  await page.getByRole("button", { name: "Save the mode" }).click();
  await expect(page.getByRole("link", { name: "Phantom refund" })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Read five" }).click();
  await page.getByRole("button", { name: "Pass" }).waitFor();
  await expect(page.getByText("Phantom refund")).toBeHidden();
  await decide(page, "f");
  await page.getByRole("button", { name: /Suggested: Phantom refund/ }).click();
  await page.getByRole("combobox", { name: "Failure mode" }).press("Enter");
  await expect
    .poll(() => app.cli("report", "modes").counts)
    .toMatchObject([{ mode: "Phantom refund", trials: 1 }]);

  const home = await app.open("Reviewer A");
  await expect(home.getByText("4 trials are left out")).toBeVisible();
  await expect(home.getByRole("row", { name: MISSING }).getByRole("cell").nth(1)).toHaveText("20");
});

test("the command line lists a pattern, makes rounds of it, and gates a release", ({ app }) => {
  importRun(app, "v1", 4);
  importRun(app, "noisy", 6);
  const [{ id }] = importRun(app, "v2", 24).patterns;
  const listed = app.cli("trial", "list", "--run", "v2", "--pattern", id, "--verdict", "pass");
  expect(listed.items.map(({ task }) => task)).toEqual(["refund-1000", "refund-1001", "refund-1002"]);
  const file = writeJsonl(app.dataDir, "misses.json", [listed]);
  expect(app.cli("round", "new", "misses", "--trials", file, "--reviewers", "A").trials).toHaveLength(3);
  expect(
    app.cli("round", "new", "five", "--run", "v2", "--pattern", id, "--reviewers", "A").trials,
  ).toHaveLength(5);

  app.cli(
    "import",
    writeJsonl(app.dataDir, "other.jsonl", [{ ...refundTrials(1)[0], task: "x" }]),
    "--run",
    "other",
  );
  const gate = (before, after) =>
    readback(app.dataDir, ["report", "compare", before, after, "--fail-on-regression"]);
  expect(gate("v1", "v2")).toMatchObject({ status: 1, stderr: expect.stringContaining("Worse than before") });
  expect([gate("v2", "v1"), gate("v1", "noisy"), gate("v1", "other")].map(({ status }) => status)).toEqual([
    0, 0, 1,
  ]);
});
