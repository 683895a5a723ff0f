import { refundTrials, writeJsonl } from "../support/refund-trials";
import { decide, expect, expectAccessible, test } from "./app";

async function failWith(page, note, ...modeKeys) {
  await decide(page, "f");
  await page.keyboard.type(note);
  await page.keyboard.press("Tab");
  for (const keys of modeKeys) {
    await page.keyboard.type(keys);
    if (!/^\d$/.test(keys)) await page.keyboard.press("Enter");
  }
  await page.keyboard.press("Enter");
}

test("failures are tagged by keyboard, sorted, merged, and the merge undone", async ({ app }) => {
  app.cli(
    "import",
    writeJsonl(
      app.dataDir,
      "week.jsonl",
      refundTrials(6, () => false),
    ),
  );
  const page = await app.open("Reviewer A");
  await page.getByRole("button", { name: "Start reading" }).first().click();
  await failWith(page, "claimed a refund that is not there", "False success");
  await failWith(page, "no row, yet it says refunded", "1");
  // A misspelling is offered the existing mode first.
  await failWith(page, "says it is done", "false sucess");
  await failWith(page, "never checked the customer's identity");
  await failWith(page, "did not check identity");
  await decide(page, "f");
  await page.keyboard.press("Escape");
  await page.keyboard.press("k");
  await page.keyboard.press("s");
  await expect(page.getByText("First failing step: 0")).toBeVisible();
  await page.keyboard.press("m");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Every label is saved")).toBeVisible();
  const counts = () => app.cli("report", "modes").counts.map(({ mode, trials }) => [mode, trials]);
  expect(counts()).toEqual([["False success", 3]]);

  await page.getByRole("link", { name: "Readback" }).click();
  await page.getByRole("link", { name: "Failure modes" }).click();
  await expect(page.getByText("so keep reading. 3 failures have no mode yet.")).toBeVisible();
  await expect(page.getByRole("main")).toContainText(/since the last new mode\s*2 \(/);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Sort the notes" }).click();
  await page.getByLabel("2 similar notes").check();
  await page.getByRole("combobox").fill("Skipped verification");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Skipped verification" }).click();
  await expect(page.getByText("People found this in 2 trials.")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Merge" }).click();
  await page.getByRole("button", { name: "Merge the modes" }).click();
  await expect(page.getByText("Merged “Skipped verification” into “False success”")).toBeVisible();
  expect(counts()).toEqual([["False success", 5]]);
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Undo: Merged/ }).click();
  await expect(page.getByText("Undone")).toBeVisible();
  expect(counts()).toEqual([
    ["False success", 3],
    ["Skipped verification", 2],
  ]);
});
