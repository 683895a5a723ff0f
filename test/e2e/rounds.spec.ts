import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readback } from "../support/cli";
import { refundTrials, writeJsonl } from "../support/refund-trials";
import { decide, expect, expectAccessible, test, visit } from "./app";

const importRun = (app, trials) =>
  app.cli("import", writeJsonl(app.dataDir, "week.jsonl", refundTrials(trials)));
const newRound = (app, size, reviewers, sample = "random") =>
  app.cli(
    "round",
    "new",
    "Check",
    "--run",
    "week",
    "--sample",
    sample,
    "--size",
    String(size),
    "--reviewers",
    reviewers,
    "--seed",
    "1",
  );
const press = (page, name, role = "button") => page.getByRole(role, { name, exact: true }).click();

/** Labels a queue, one key for each trial, and goes on to the results. */
async function read(page, keys) {
  for (const [index, key] of keys.split("").entries()) {
    await expect(page.getByText(`${index + 1} of ${keys.length}`)).toBeVisible();
    await decide(page, key);
    if (key === "f") {
      await page.keyboard.type("no refund row");
      await page.keyboard.press("Enter");
    }
  }
  await press(page, "See the results", "link");
}

test("a weekly read goes from a dropped file to a shared report", async ({ app }) => {
  const page = await app.open("Reviewer A", "/import");
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles(writeJsonl(app.dataDir, "week.jsonl", refundTrials(20)));
  await page.getByRole("button", { name: "Start reading" }).first().click();
  await read(page, "ffffff");
  await expect(page.getByRole("region", { name: "In short" })).toHaveText(
    /^People found failures\..*6 failed.*do not say how often the agent fails/,
  );
  await expect(page.getByRole("region", { name: "Headline figures" })).toContainText(
    /The grader agreed on\s*5 of 6\s*it passed 1 that people failed/,
  );
  await page.getByLabel("Summary text").fill("Refunds are promised and not paid. Ask mia@example.org.");
  await press(page, "Save the summary");
  await expect(page.getByText(/Saved on .* by Reviewer A/)).toBeVisible();
  await expectAccessible(page);

  const saved = page.waitForEvent("download");
  await press(page, "Download the report", "link");
  const html = readFileSync(await (await saved).path(), "utf8");
  expect(html.split("The cases read")[1].match(/no refund row/g)).toHaveLength(6);
  expect(html.match(/Fail: agreed/g)).toHaveLength(5);
  expect(html).not.toContain("Please refund");
  expect(html).toContain("Refunds are promised and not paid. Ask [email 1].");
  const unmasked = page.waitForEvent("download");
  await press(page, "Download it unmasked", "link");
  expect(readFileSync(await (await unmasked).path(), "utf8")).toContain("mia@example.org");

  // The command waits for the run's patterns, which the server derives in the background.
  const file = join(app.dataDir, "report.html");
  const [{ name }] = app.cli("round", "list").rounds;
  readback(app.dataDir, ["report", "round", name, "--out", file, "--public-url", app.server.url]);
  await page.goto(pathToFileURL(file).href);
  await expectAccessible(page);
  await expect(page.getByRole("article").first()).toContainText(/10 of 20 trials.*I have refunded/s);
  await press(page, "See the 10 trials", "link");
  await expect(page.getByRole("link", { name: /refund-10/ })).toHaveCount(10);
});

test("two reviewers label blind, disagree, and resolve by keyboard", async ({ app }) => {
  importRun(app, 4);
  const a = await app.open("Reviewer A", "/rounds/new");
  await a.getByRole("radio", { name: "Random" }).check();
  await a.getByLabel("How many").fill("4");
  await a.getByLabel("Somebody else").fill("Reviewer B");
  await expectAccessible(a);
  await press(a, "Start the round");
  await press(a, "Label 4 trials", "link");
  await read(a, "ppfp");
  await expect(a.getByText("Waiting for Reviewer B")).toBeVisible();

  const b = await app.open("Reviewer B", new URL(a.url()).pathname.replace("/p/default", ""));
  expect(await b.content()).not.toContain("no refund row");
  await press(b, "Label 4 trials", "link");
  await read(b, "pffu");
  const figures = b.getByRole("region", { name: "Headline figures" });
  await expect(figures).toContainText(/The reviewers agreed on\s*2 of 3/);
  await expectAccessible(b);

  await press(b, "Resolve 2 disagreements", "link");
  await expect(b.getByText("Disagreement 1 of 2")).toBeVisible();
  await expect(b.getByRole("list", { name: "Labels" })).toContainText("no refund row");
  await expectAccessible(b);
  await visit(a, b.url());
  await b.keyboard.type("f2The card is vague\n");
  await expect(b.getByText("Disagreement 1 of 1")).toBeVisible();

  await a.keyboard.type("p1\n");
  await expect(a.getByRole("alert")).toContainText(/changed while you were editing.*The card is vague/);
  await expect(a.getByText("resolved this as fail")).toBeVisible();

  await b.keyboard.type("p1\n");
  await press(b, "Back to the round", "link");
  await expect(b.getByText("People passed 50% of all 4 trials.")).toBeVisible();
  await expect(b.getByText("Of 4 trials with a final label, 2 failed and 2 passed.")).toBeVisible();
  await expect(figures).toContainText(/The reviewers agreed on\s*2 of 3/);
});

test("two tabs on one round fill each assignment once", async ({ app }) => {
  importRun(app, 2);
  const { id } = newRound(app, 2, "Reviewer A");
  const tabs = [
    await app.open("Reviewer A", `/review?round=${id}`),
    await app.open("Reviewer A", `/review?round=${id}`),
  ];
  await Promise.all(tabs.map((tab) => read(tab, "pp")));
  expect(app.cli("report", "round", "Check").cases.map(({ labels }) => labels.length)).toEqual([1, 1]);
});

test("an owner reassigns, extends and closes, and a reader's queue follows", async ({ app }) => {
  importRun(app, 12);
  const { id } = newRound(app, 5, "Reviewer B");
  const owner = await app.open("Reviewer A", `/rounds/${id}`);
  await press(owner, "Reassign");
  await owner.getByRole("dialog").getByLabel("Reviewer").fill("Reviewer C");
  await expectAccessible(owner);
  await owner.keyboard.press("Enter");
  await expect(owner.getByText("5 trials went from Reviewer B to Reviewer C.")).toBeVisible();

  const reader = await app.open("Reviewer C", `/review?round=${id}`);
  await press(owner, "Add trials");
  await owner.getByRole("dialog").getByRole("button", { name: "Add trials" }).click();
  await expect(owner.getByText("0 of 11 trials")).toBeVisible();
  for (const place of [1, 2, 3]) {
    await expect(reader.getByText(`${place} of 5`)).toBeVisible();
    await decide(reader, "p");
  }
  await expect(reader.getByText("4 of 11")).toBeVisible();

  await press(owner, "Close the round");
  await owner.getByRole("dialog").getByRole("button", { name: "Close the round" }).click();
  await expect(owner.getByText("with 8 labels not given")).toBeVisible();
  await expect(owner.getByRole("region", { name: "Cases" })).toBeVisible();
});

test("labels come from a spreadsheet, and a new rubric shows which flip", async ({ app }) => {
  importRun(app, 2);
  const page = await app.open("Reviewer A", "/labels/import");
  const rows =
    "Task;Reviewer;Verdict\r\nrefund-1000;Reviewer A;✓\r\nrefund-1001; reviewer a ;yes\r\nrefund-1001;Reviewer B;meh\r\n";
  await page
    .getByLabel("File")
    .setInputFiles({ name: "labels.csv", mimeType: "text/csv", buffer: Buffer.from(rows) });
  await press(page, "Import labels");
  await expect(page.getByText("Added 2 labels")).toBeVisible();
  await expect(page.getByText("row 4: “meh” is not a verdict")).toBeVisible();
  await expectAccessible(page);

  await visit(page, "/p/default/settings");
  await page.getByLabel("Rubric text").fill("A refund needs its row.");
  await press(page, "Save as a new version");
  await expect(page.getByText("2 trials were labelled before the rubric last changed")).toBeVisible();
  await expectAccessible(page);
  await press(page, "Label them again");
  await press(page, "Label 2 trials", "link");
  await read(page, "pf");
  await expect(page.getByText("1 of 2 labels changed on a second look.")).toBeVisible();

  for (const path of ["rounds", "agreement"]) {
    await visit(page, `/p/default/${path}`);
    await expectAccessible(page);
  }
});

test("an owner takes back a sheet, a round and a mistyped name", async ({ app }) => {
  importRun(app, 6);
  newRound(app, 2, "Reviewer A,Reviwer B,Nobody");
  const page = await app.open("Reviewer A", "/labels/import");
  const confirm = (name) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  const buffer = Buffer.from("task,reviewer,verdict\nrefund-1000,Reviewer A,fail\n");
  await page.getByLabel("File").setInputFiles({ name: "wrong.csv", mimeType: "text/csv", buffer });
  await press(page, "Import labels");
  await press(page, "Undo the import of wrong.csv");
  await confirm("Undo");
  await expect(page.getByText("Took back 1 label that wrong.csv brought to week.")).toBeVisible();
  expect(app.cli("report", "modes").read).toBe(0);

  await visit(page, "/p/default/settings/people");
  await press(page, "Rename Reviwer B");
  await page.getByLabel("New name").fill("Reviewer B");
  await confirm("Rename");
  await press(page, "Remove Nobody");
  await confirm("Remove");
  await expect(page.getByRole("row", { name: /Nobody/ })).toHaveCount(0);
  await press(page, "Merge Reviewer B");
  await page.getByLabel("Into").selectOption("Reviewer A");
  await confirm("Merge");
  await expect(page.getByRole("row", { name: /Reviewer B/ })).toHaveCount(0);
  await expectAccessible(page);
  expect(app.cli("people", "list").people).toMatchObject([{ name: "Reviewer A", owes: 2 }]);

  await visit(page, "/p/default/rounds");
  await press(page, "Check", "link");
  await press(page, "Remove the round");
  await confirm("Remove the round");
  await page.waitForURL("**/rounds");
  expect(app.cli("round", "list").rounds).toEqual([]);
});

test("a mode is marked as fixed, and Home says when it is back", async ({ app }) => {
  const failIn = (run) => {
    app.cli("import", writeJsonl(app.dataDir, `${run}.jsonl`, refundTrials(2)), "--run", run);
    const sheet = join(app.dataDir, "labels.csv");
    writeFileSync(sheet, "task,trial,reviewer,verdict,modes\nrefund-1001,0,Reviewer A,fail,Never paid\n");
    app.cli("labels", "import", sheet, "--run", run);
  };
  failIn("v1");
  const page = await app.open("Reviewer A", `/modes/${app.cli("report", "modes").counts[0].id}`);
  await press(page, "Mark as fixed");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Link to the fix").fill("ftp://example.com/fix");
  await press(dialog, "Mark as fixed");
  await expect(dialog.getByRole("alert")).toContainText("http or https address");
  await dialog.getByLabel("Link to the fix").fill("https://example.com/pull/41");
  await press(dialog, "Mark as fixed");
  await expect(page.getByRole("link", { name: "example.com/pull/41" })).toBeVisible();

  failIn("v2");
  await visit(page, "/p/default");
  await expect(page.getByText("is back in 1 trial of v2")).toBeVisible();
  await expectAccessible(page);
  await press(page, "See the mode", "link");
  await press(page, "Not fixed after all");
  await expect(page.getByRole("button", { name: "Mark as fixed", exact: true })).toBeVisible();
  expect(app.cli("report", "modes").fixed).toEqual([]);
});
