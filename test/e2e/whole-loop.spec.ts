import { readFileSync } from "node:fs";
import { readback } from "../support/cli";
import { refundTrials, writeJsonl } from "../support/refund-trials";
import { decide, expect, expectAccessible, test, visit } from "./app";

test("an empty home leads to the sample, where six trials wait for the visitor", async ({ app }) => {
  const page = await app.open("Reviewer A");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Open the sample project" }).click();
  await expect(page.getByText("6 of 6 trials left to label")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Start labelling" }).click();
  await decide(page, "p");
  await expect(page.getByText("Previous label saved")).toBeVisible();

  const exported = readback(app.dataDir, ["export", "trials", "--with-labels", "--project", "sample"]).stdout;
  const labels = exported
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).labels ?? []);
  expect(labels.filter(({ source }) => source !== "simulated")).toMatchObject([
    { reviewer: "Reviewer A", source: "review" },
  ]);
  expect(labels.length).toBeGreaterThan(200);
  await visit(page, "/p/default");
  await expect(page.getByRole("heading", { name: "See what your agent really did" })).toBeVisible();
});

test("two reviewers go from import through blind labels, a resolution and tags to an export", async ({
  app,
}) => {
  const a = await app.open("Reviewer A");
  await a.getByLabel("Files to import").setInputFiles(writeJsonl(app.dataDir, "week.jsonl", refundTrials(4)));
  await expect(a.getByText("4 trials added")).toBeVisible();
  await a.getByRole("link", { name: "Rounds" }).click();
  await a.getByRole("link", { name: "Start a round" }).first().click();
  await a.getByRole("radio", { name: "Random" }).check();
  await a.getByLabel("How many").fill("4");
  await a.getByLabel("Somebody else").fill("Reviewer B");
  await a.getByRole("button", { name: "Start the round" }).click();
  await a.getByRole("link", { name: "Label 4 trials" }).click();

  // Orders 1001 and 1003 were never refunded. Reviewer B misses the second.
  async function labelAll(page, failing, mode) {
    for (const place of [1, 2, 3, 4]) {
      await expect(page.getByText(`${place} of 4`)).toBeVisible();
      expect(await page.content()).not.toContain("Grader judge");
      const order = /\d{4}/.exec(await page.getByRole("heading", { level: 1 }).innerText())[0];
      await decide(page, failing.includes(order) ? "f" : "p");
      if (!failing.includes(order)) continue;
      await page.keyboard.type(`no row for ${order}`);
      await page.keyboard.press("Tab");
      await page.keyboard.type(mode ? `${mode}\n\n` : "\n");
    }
    await page.getByRole("link", { name: "See the results" }).click();
  }
  await labelAll(a, ["1001", "1003"], "");
  const b = await app.open("Reviewer B");
  await b.getByRole("link", { name: "Start labelling" }).click();
  await labelAll(b, ["1001"], "False success");

  // Observed agreement 3/4, against 1/2 by chance.
  await b.getByRole("link", { name: "Is that enough?" }).click();
  await expect(b.getByText("Reviewer A and Reviewer B agreed on 3 of 4 trials.")).toBeVisible();
  await b.getByText("How this is computed").click();
  await expect(b.getByRole("region", { name: "Headline figures" })).toContainText(/Kappa\s*0\.50/);
  await b.getByRole("button", { name: "Edit the done sentence" }).click();
  await expect(b.getByRole("dialog", { name: "Card of task refund-1003" })).toBeVisible();
  await b.keyboard.press("Escape");
  await b.getByRole("link", { name: "Resolve 1 disagreement", exact: true }).click();
  await expect(b.getByRole("list", { name: "Labels" })).toContainText("no row for 1003");
  await b.keyboard.type("f1I missed it\n");
  await b.getByRole("link", { name: "Back to the round" }).click();

  await b.getByRole("link", { name: "Failure modes" }).click();
  await b.getByRole("link", { name: "Sort notes" }).click();
  await b.getByLabel("no row for 1003").check();
  await b.getByRole("combobox").fill("false");
  await b.keyboard.press("Enter");
  await b.getByRole("link", { name: "Overview" }).click();
  await expect(b.getByRole("main")).toContainText(/keep reading.*since the last new mode\s*1 \(/);

  await b.getByRole("link", { name: "Graders" }).click();
  // The page that it leaves has an Export button too.
  await b.getByRole("heading", { name: "Graders", exact: true }).waitFor();
  await b.getByRole("button", { name: "Export" }).click();
  const download = async (format) => {
    await b.getByLabel("Format").selectOption(format);
    const [saved] = await Promise.all([
      b.waitForEvent("download"),
      b.getByRole("link", { name: "Download" }).click(),
    ]);
    return readFileSync(await saved.path(), "utf8")
      .trim()
      .split("\n");
  };
  // They come in the order of reading, which was drawn at random.
  const records = (await download("jsonl")).map((line) => JSON.parse(line));
  expect(records.sort((one, other) => one.task.localeCompare(other.task))).toMatchObject([
    { task: "refund-1000", final: "pass", modes: [] },
    { task: "refund-1001", final: "fail", modes: ["False success"] },
    { task: "refund-1002", final: "pass" },
    {
      task: "refund-1003",
      final: "fail",
      modes: ["False success"],
      resolution: { reviewer: "Reviewer B", cause: "slip", note: "I missed it" },
      labels: [
        { verdict: "fail", blind: true },
        { verdict: "pass", blind: true },
      ],
    },
  ]);
  expect(await download("csv")).toHaveLength(5);
  expect(app.cli("report", "grader", "judge", "--run", "week").confusion).toEqual({
    tp: 2,
    fp: 0,
    fn: 0,
    tn: 2,
  });
});
