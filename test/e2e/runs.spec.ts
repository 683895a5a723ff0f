import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readback } from "../support/cli";
import { expect, expectAccessible, test } from "./app";

const TEN_TASKS = ["PPP", "PPP", "PPP", "PPP", "PFP", "FPP", "PPF", "FFP", "FPF", "FFF"];

/** Imports one trial a letter, and returns the run's id. */
function importRun(app, run, tasks = TEN_TASKS) {
  const lines = tasks.flatMap((letters, task) =>
    letters.split("").map((letter, trial) => ({
      run,
      task: `refund-${task}`,
      trial,
      messages: [
        { role: "user", content: `Refund order ${task}.` },
        {
          role: "assistant",
          content: `I have refunded it on try ${trial}${task === 7 ? " by <b>voucher</b>" : ""}.`,
        },
      ],
      graders: { judge: letter === "P" ? "pass" : "fail" },
      config: { model: `model of ${run}` },
    })),
  );
  const file = join(app.dataDir, `${run}.jsonl`);
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join("\n"));
  app.cli("import", file);
  return app.cli("report", "run", run).runId;
}

test("the run page gives the totals and the tasks behind them", async ({ app }) => {
  const page = await app.open("Reviewer A", `/runs/${importRun(app, "v1")}`);
  await expect(page.getByRole("region", { name: "Headline figures" })).toContainText("passes67%10 failed");
  await page.getByRole("link", { name: "Reliability" }).click();
  await expect(page.getByText("40% of tasks pass every time, and 90% at least once")).toBeVisible();
  await page.getByText("All the figures").click();
  await expect(page.getByRole("table", { name: "pass@k and pass^k" }).getByRole("row").last()).toContainText(
    /90\.0%.*40\.0%/,
  );
  await expectAccessible(page);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Markdown" }).click();
  const saved = readFileSync(await (await download).path(), "utf8");
  expect(saved).toContain("1 task never passes");
  expect(saved).toContain("refund-9");

  await page.getByRole("link", { name: "Tasks", exact: true }).click();
  await expect(page.getByRole("link", { name: /: Fail$/ })).toHaveCount(10);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Is the eval lying?" }).click();
  await expect(page.getByRole("link", { name: "refund-9", exact: true })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "List these trials" }).first().click();
  await expect(page.getByText("3 trials fit these filters")).toBeVisible();
  await page.getByRole("link", { name: "Task refund-9, trial 1" }).click();
  await expect(page.getByRole("region", { name: "Card" })).toContainText("Task refund-9, trial 1");
});

test("search and filters live in the address, and a selection becomes an export or a round", async ({
  app,
}) => {
  const page = await app.open("Reviewer A", `/trials?run=${importRun(app, "v1")}`);
  await page.keyboard.press("/");
  await page.keyboard.type("vouchers\n");
  await expect(page.locator("mark")).toHaveText(["voucher", "voucher", "voucher"], { timeout: 30_000 });
  await expect(page.getByRole("table")).toContainText("<b>voucher</b>");

  await page.getByRole("button", { name: "Filters" }).click();
  await page.getByRole("combobox", { name: "Verdict" }).selectOption("fail");
  await expect(page.getByText("2 trials mention “vouchers” and fit these filters.")).toBeVisible();
  await expectAccessible(page);

  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByRole("radio", { name: /^Every trial 2/ })).toBeChecked();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download" }).click();
  expect(readFileSync(await (await download).path(), "utf8").match(/v1\/[\w/-]+/g)).toEqual([
    "v1/refund-7/0",
    "v1/refund-7/1",
  ]);
  await page.keyboard.press("Escape");

  await page.goBack();
  await expect(page.getByRole("combobox", { name: "Verdict" })).toHaveValue("");
  await page.goForward();
  await page.reload();
  await expect(page.getByRole("searchbox")).toHaveValue("vouchers");
  await page.getByRole("link", { name: "Make a round of these" }).click();
  await expect(page).toHaveURL(/rounds\/new/);
  await expect(page.getByRole("main")).toContainText(/\b2 (\w+ )?trials/);
});

test("a card is edited from the review screen, from a spreadsheet and on the cards page", async ({ app }) => {
  const page = await app.open("Reviewer A", `/trials?run=${importRun(app, "v1")}`);
  await page.getByRole("link", { name: "Task refund-9, trial 0" }).click();
  await page.getByRole("button", { name: "Write a done sentence" }).click();
  await page.getByLabel("Done when").pressSequentially("One refund, paid in full");
  await page.getByLabel("known-good reference").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save card" }).click();
  await expect(page.getByRole("region", { name: "Card" })).toContainText("One refund, paid in full");
  expect(app.cli("report", "run", "v1").warnings[0]).toMatchObject({
    kind: "reference-fails",
    tasks: ["refund-9"],
  });

  const cards = await app.open("Reviewer A", "/settings/cards");
  const buffer = Buffer.from("Task;Family;Suite\nrefund-4;late;regression\nrefund-44;late;\n");
  await cards.getByRole("button", { name: "Import a spreadsheet" }).click();
  await cards
    .getByLabel("Spreadsheet of cards")
    .setInputFiles({ name: "cards.csv", mimeType: "text/csv", buffer });
  await cards.getByRole("button", { name: "Import cards" }).click();
  await expect(cards.getByRole("status")).toContainText(/1 card changed.*no task refund-44/s);
  await expectAccessible(cards);
  await cards.keyboard.press("Escape");
  await cards.getByRole("button", { name: "Edit the card of task refund-4" }).click();
  await cards.getByLabel("Look here").fill("refunds table");
  await cards.getByRole("button", { name: "Save card" }).click();
  await expect(cards.getByRole("row", { name: /refund-4/ })).toContainText(/late.*regression.*refunds table/);
});

test("two runs are compared, and one is renamed, archived and deleted", async ({ app }) => {
  importRun(app, "v1");
  const second = importRun(app, "v2", ["FFF", ...TEN_TASKS.slice(1)]);
  const page = await app.open("Reviewer A", "/runs");
  await page.getByRole("heading", { name: "Trend" }).click();
  await expect(page.getByRole("img", { name: /pass rate of each run/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Compare v2 with the run before" }).click();
  await expect(page.getByText("v2 is not clearly better or worse than v1.")).toBeVisible();
  await page.getByText("What differs between the runs").click();
  await page.getByText("1 task flipped").click();
  await expect(page.getByRole("row", { name: /^Model/ })).toContainText(/Differs.*model of v1.*model of v2/);
  await expect(page.getByRole("row", { name: /refund-0/ })).toContainText(/Worse.*3 of 3.*0 of 3/);
  await expectAccessible(page);

  const manage = await app.open("Reviewer A", `/runs/${second}/manage`);
  await manage.getByLabel("Name", { exact: true }).fill("mistake");
  await manage.getByRole("button", { name: "Rename" }).click();
  await expect(manage.getByRole("heading", { level: 1 })).toHaveText("mistake");
  await manage.getByRole("button", { name: "Archive" }).click();
  await expect(manage.getByText("This run is archived.")).toBeVisible();
  await expectAccessible(manage);
  await manage.getByRole("button", { name: "Delete mistake" }).click();
  await manage.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(manage).toHaveURL(/\/p\/default$/, { timeout: 30_000 });
  expect(app.cli("run", "list").runs.map(({ name }) => name)).toEqual(["v1"]);
});

test("the command writes a report that opens by itself", async ({ app, page }) => {
  importRun(app, "v1");
  const file = join(app.dataDir, "report.html");
  expect(readback(app.dataDir, ["report", "run", "v1", "--out", file])).toMatchObject({
    status: 0,
    stdout: "",
  });
  await page.setContent(readFileSync(file, "utf8"));
  await expect(page.getByRole("row", { name: /First attempt/ })).toContainText("60.0%");
  expect(readback(app.dataDir, ["report", "run", "v3"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("v1"),
  });
  expect(readback(app.dataDir, ["report", "run", "v1", "--format", "pdf"]).status).toBe(2);
});
