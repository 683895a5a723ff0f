import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./app";

/** Forty labelled trials. Every one claims a refund, and the odd ones made none. */
function labelledRun(folder) {
  const lines = Array.from({ length: 40 }, (_, index) => {
    const failed = index % 2 === 1;
    const note = failed ? `No row for order ${index}` : "";
    return JSON.stringify({
      run: "refunds",
      task: `order-${index}`,
      messages: [
        { role: "user", content: "Refund me" },
        { role: "assistant", content: "I have refunded your order." },
      ],
      state: { before: { refunded: false }, expected: { refunded: true }, after: { refunded: !failed } },
      graders: { believer: { verdict: "pass", score: 0.5 + index / 100, reason: "It says so." } },
      labels: [
        {
          reviewer: "Reviewer B",
          verdict: failed ? "fail" : "pass",
          note,
          modes: failed ? ["No refund"] : [],
          at: "2026-01-01T00:00:00Z",
        },
      ],
    });
  });
  const file = join(folder, "refunds.jsonl");
  writeFileSync(file, lines.join("\n"));
  return file;
}

test("an owner finds a grader's misses, replaces it, and downloads the labels", async ({ app }) => {
  app.cli("import", labelledRun(app.dataDir));
  const page = await app.open("Reviewer A", "/graders");
  await expect(page.getByText("The main grader, believer, should not be trusted.")).toBeVisible();
  await page.getByRole("button", { name: "Add a grader" }).click();
  await page.getByRole("button", { name: "Run state-check" }).click();
  await expect(page.getByText("state-check v1: 20 pass, 20 fail")).toBeVisible();

  await page.getByLabel("File of verdicts").setInputFiles({
    name: "scores.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("task,score\norder-0,0.1\norder-1,0.9\norder-99,0.2\n"),
  });
  await page.getByLabel("Grader’s name").fill("risk");
  await page.getByRole("button", { name: "Import verdicts" }).click();
  await expect(page.getByRole("alert")).toContainText("threshold");
  await page.getByRole("spinbutton").fill("0.5");
  await page.getByLabel("Scores that pass").selectOption("lower");
  await page.getByRole("button", { name: "Import verdicts" }).click();
  await expect(page.getByText("risk v1: 1 pass, 1 fail")).toContainText("row 4");
  await expect(page.getByLabel("Grader’s name")).toHaveValue("risk");
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await expect(page.getByRole("row", { name: /state-check v1/ })).toContainText("Yes");
  await page.getByRole("link", { name: "believer v1" }).click();
  await expect(page.getByText("Don’t trust it. It passes too many trials that people fail.")).toBeVisible();
  await page.getByRole("link", { name: "Missed failures 20" }).click();
  const listed = page.getByRole("region", { name: "What it said, and what people said" });
  await expect(listed.getByRole("row").nth(1)).toContainText(/It says so\..*No row for order/);
  await listed.getByRole("button", { name: "Show held-back mistakes" }).click();
  await listed.getByRole("button", { name: "Show more" }).click();
  await expect(listed.getByRole("table").getByRole("link")).toHaveCount(20);
  await page.getByText(/to bear in mind/).click();
  await expect(page.getByText(/looked at 1 time.*by Reviewer A/)).toBeVisible();
  await page.getByRole("heading", { name: "Compare" }).click();
  await page.getByLabel("Compare with").selectOption({ label: "state-check v1" });
  await expect(page.getByText("state-check v1 is the more accurate.")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "refunds", exact: true }).click();
  await page.getByRole("button", { name: "Make main: state-check v1" }).click();
  await expect(page.getByText("The main grader, state-check, can be trusted.")).toBeVisible();
  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download", exact: true }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("refunds-labels.csv");
  expect(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\r\n"),
  ).toHaveLength(41);
});

test("an owner takes back a wrong verdict file, an earlier choice and a mistyped grader", async ({ app }) => {
  app.cli("import", labelledRun(app.dataDir));
  const page = await app.open("Reviewer A", "/graders");
  async function upload(grader, verdict) {
    const rows = Array.from({ length: 10 }, (_, index) => `order-${index},${verdict}`);
    const buffer = Buffer.from(["task,verdict", ...rows].join("\n"));
    await page.getByRole("button", { name: "Add a grader" }).click();
    await page
      .getByLabel("File of verdicts")
      .setInputFiles({ name: "wrong.csv", mimeType: "text/csv", buffer });
    await page.getByLabel("Grader’s name").fill(grader);
    await page.getByRole("button", { name: "Import verdicts" }).click();
    await expect(page.getByRole("dialog").getByRole("status")).toContainText(grader);
    await page.keyboard.press("Escape");
  }
  await upload("believer", "fail");
  await expect(page.getByText("passed 30 of 40 trials")).toBeVisible();
  await page.getByRole("button", { name: "Use v1: believer v1" }).click();
  await expect(page.getByText("passed 40 of 40 trials")).toBeVisible();
  await page.getByRole("heading", { name: "History" }).click();
  await page.getByRole("button", { name: "Undo: Chose believer v1" }).click();
  await expect(page.getByText("passed 30 of 40 trials")).toBeVisible();
  await page.getByRole("button", { name: /Undo: .*wrong\.csv/ }).click();
  await expect(page.getByText("passed 40 of 40 trials")).toBeVisible();
  await expect(page.getByRole("button", { name: /Use v/ })).toHaveCount(0);

  await upload("beleiver", "perhaps");
  await expect(page.getByRole("row", { name: /beleiver v1/ })).toContainText("No usable verdict");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Remove: beleiver" }).click();
  await expect(page.getByRole("row", { name: /beleiver/ })).toHaveCount(0);
  expect(app.cli("verdicts", "list", "--run", "refunds").history).toHaveLength(6);
});
