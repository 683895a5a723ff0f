import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test, visit } from "./app";

const messages = [
  { role: "user", content: "Refund order 7." },
  { role: "assistant", content: "I have refunded order 7." },
];
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a folder with its states imports, its bad line is located, and reading starts", async ({ app }) => {
  const folder = join(app.dataDir, "brought");
  mkdirSync(join(folder, "states"), { recursive: true });
  const state = { before: { refunds: [] }, after: "states/after.json" };
  writeFileSync(
    join(folder, "refunds.jsonl"),
    `${JSON.stringify({ task: "a", messages, state, graders: { db: "fail" } })}\n{"task": oops}\n`,
  );
  writeFileSync(join(folder, "states/after.json"), '{"refunds": [{"order": 7, "method": "voucher"}]}');

  const page = await app.open("Reviewer A", "/import");
  await page.getByLabel("Folder to import").setInputFiles(folder);
  await expect(page.getByText("1 trial added. 1 problem")).toBeVisible();
  await expect(page.getByRole("row", { name: /brought\/refunds.jsonl line 2 Not valid JSON/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Start reading" }).click();
  await expect(page.getByText("voucher").first()).toBeVisible();
});

test("a file dropped twice is added once", async ({ app }) => {
  const page = await app.open("Reviewer A", "/import");
  for (const outcome of ["1 trial added.", "1 trial was already here."]) {
    const dataTransfer = await page.evaluateHandle(
      (text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "dropped.json"));
        return transfer;
      },
      JSON.stringify([{ messages }]),
    );
    await page.getByRole("heading", { name: "Import", exact: true }).dispatchEvent("drop", { dataTransfer });
    await expect(page.getByText(outcome)).toBeVisible();
  }
});

test("a spreadsheet is mapped with a preview, and next week's needs no mapping", async ({ app }) => {
  const sheet = (order) =>
    `Case;Question;Bot said;Passed\n${order};Refund order ${order}.;I have refunded order ${order}.;FALSE\n`;
  const page = await app.open("Reviewer A", "/import");
  await page.getByLabel("Files to import").setInputFiles(file("week-1.csv", sheet(7)));

  await expect(page.getByLabel("User’s input")).toHaveValue("Question");
  await expect(page.getByRole("button", { name: "Import" })).toBeDisabled();
  await page.getByLabel("Agent’s output").selectOption("Bot said");
  await expect(page.getByRole("group", { name: "Preview" })).toContainText("I have refunded order 7.");
  await visit(page, page.url());
  await expect(page.getByLabel("Agent’s output")).toHaveValue("Bot said");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Import" }).click();
  await expect(page.getByText("1 trial added.")).toBeVisible();

  await page.getByRole("link", { name: "Import more" }).click();
  await page.getByLabel("Files to import").setInputFiles(file("week-2.csv", sheet(8)));
  await expect(page.getByRole("link", { name: "week-2" })).toBeVisible();
  await expectAccessible(page);

  await page.getByText("Saved mappings").click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download", exact: true }).click();
  const [mapping, next] = [await (await downloading).path(), join(app.dataDir, "week-3.csv")];
  await page.getByRole("button", { name: "Forget" }).click();
  await expect(page.getByText("Saved mappings")).toBeHidden();
  writeFileSync(next, sheet(9));
  expect(app.cli("import", next, "--map", mapping)).toMatchObject({ added: 1, problems: [] });
});

test("a scale is a question on the receipt, which names what was skipped, and the answer is remembered", async ({
  app,
}) => {
  const rated = (...scores) =>
    scores.map((rating, at) => JSON.stringify({ task: `t${at}`, messages, graders: { rating } })).join("\n");
  const page = await app.open("Reviewer A", "/import");
  await page
    .getByLabel("Files to import")
    .setInputFiles([file("monday.jsonl", rated(5, 1, 4)), file("page.html", "<!doctype html>")]);
  await expect(page.getByText("“rating” is a scale, here from 1 to 5")).toBeVisible();
  await expect(page.getByRole("row", { name: /page.html .* It is a web page/ })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("--");
  await expectAccessible(page);
  await page.getByRole("spinbutton", { name: "Threshold" }).fill("40");
  await page.getByRole("button", { name: "Use as verdicts" }).click();
  await expect(page.getByText("Its scores run from 1 to 5")).toBeVisible();
  await page.getByRole("button", { name: "Change" }).click();
  await page.getByRole("spinbutton", { name: "Threshold" }).fill("4");
  await page.getByRole("button", { name: "Use as verdicts" }).click();
  await expect(page.getByText("4 or higher now passes")).toBeVisible();

  await page.getByLabel("Files to import").setInputFiles(file("tuesday.jsonl", rated(2, 3)));
  await expect(page.getByText("The verdict is “rating”: 4 or higher passes.")).toBeVisible();
});
