import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test, visit } from "./app";

const SHEETS = "test/fixtures/label-sheets";
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test.beforeEach(({ app }) => {
  app.cli("import", `${SHEETS}/trials.jsonl`, "--run", "week");
});

test("two columns that could be verdicts are a question, and the answer is previewed before it is stored", async ({
  app,
}) => {
  const page = await app.open("Reviewer A", "/labels/import");
  await page.getByLabel("File").setInputFiles(`${SHEETS}/grader-beside-label.csv`);
  await expect(page.getByText("“verdict” and “label” could each be a person’s verdict")).toBeVisible();
  await expectAccessible(page);
  await press(page, "Only “label”");
  await expect(page.getByText("Found 12 labels for week. Nothing is stored yet.")).toBeVisible();
  await expect(page.getByText("Not used: holds verdicts, but was not chosen")).toBeVisible();
  await expectAccessible(page);
  expect(app.cli("report", "modes").read).toBe(0);

  await page.getByLabel("The labels are blind.").check();
  await press(page, "Import labels");
  await expect(page.getByText("Added 12 labels to week.")).toBeVisible();
  expect(app.cli("report", "agreement").table).toEqual([2, 1, 0, 3]);
});

test("own columns and words are mapped by hand", async ({ app }) => {
  const page = await app.open("Reviewer A", "/labels/import");
  const buffer = Buffer.from("ticket,Ann,Bo\nt0,solved,solved\nt1,solved,botched\n");
  await page.getByLabel("File").setInputFiles({ name: "own.csv", mimeType: "text/csv", buffer });
  const choose = (name, option) => page.getByRole("combobox", { name }).selectOption(option);
  await choose(/^Task/, "ticket");
  await choose(/^Verdict/, "Ann");
  await expect(page.getByRole("group", { name: "Label 1" })).toBeVisible();
  await choose(/^Another person/, "Bo");
  await choose(/^“botched”/, "Fail");
  await choose(/^“solved”/, "Pass");
  await expect(page.getByText("Found 4 labels")).toBeVisible();
  await page.getByLabel("Their name").last().fill("Bob");
  await page.getByLabel("The labels are blind.").check();
  await press(page, "Import labels");
  await expect(page.getByText("Added 4 labels")).toBeVisible();
  expect(app.cli("report", "agreement")).toMatchObject({ reviewers: ["Ann", "Bob"], table: [1, 1, 0, 0] });
});

test("a file that is mended after it was chosen is asked for again, and then goes in", async ({ app }) => {
  const page = await app.open("Reviewer A", "/");
  const forms = [
    [
      "labels/import",
      "Import labels",
      "task,reviewer,verdict\nt0,A,pass\nt99,A,fail\n",
      /Added 1 label to week; 1 was there/,
    ],
    ["settings/cards", "Import cards", "task,done\nt0,Paid\nt99,Sent\n", /1 card changed, 1 unchanged/],
  ] as const;
  for (const [path, button, text, mended] of forms) {
    const file = join(app.dataDir, `${button}.csv`);
    writeFileSync(file, text);
    utimesSync(file, 1e9, 1e9);
    await visit(page, `/p/default/${path}`);
    if (path === "settings/cards") await press(page, "Import a spreadsheet");
    await page.locator("input[type=file]").setInputFiles(file);
    await press(page, button);
    await expect(page.getByText(/Added 1 label|1 card changed/)).toBeVisible();

    writeFileSync(file, text.replace("t99", "t1"));
    const chooser = page.waitForEvent("filechooser");
    await press(page, button);
    await expect(page.getByText("has changed since you chose it")).toBeVisible();
    await (await chooser).setFiles(file);
    await press(page, button);
    await expect(page.getByText(mended)).toBeVisible();
  }
});
