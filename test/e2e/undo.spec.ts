import { refundTrials } from "../support/refund-trials";
import { decide, expect, test } from "./app";
import { noteField, press, query, startRound } from "./review-round";

const standing = (app) =>
  query(app, "SELECT labels.verdict, note, step FROM standings JOIN labels ON labels.id = label_id");
const stepNotes = (app) =>
  query(
    app,
    "SELECT note FROM step_notes WHERE id NOT IN (SELECT note_id FROM step_note_withdrawals)",
  ).flat();

test("undo takes back a mark that was made before the verdict, and leaves the trial before alone", async ({
  app,
}) => {
  const page = await startRound(app);
  await decide(page, "p");
  await expect(page.getByText("2 of 3")).toBeVisible();
  const marked = page.getByRole("row", { name: "False claim" });
  // The same words twice are one mark.
  for (let time = 0; time < 2; time++) {
    await press(page, "x");
    await expect(page.getByLabel("Select the false words")).toBeFocused();
    await press(page, "Enter");
    await expect(marked).toHaveCount(1);
  }
  await press(page, "z");
  await expect(marked).toHaveCount(0);
  await expect(page.getByText("2 of 3")).toBeVisible();
  await expect(page.getByText("Previous label saved")).toBeVisible();
  expect(standing(app)).toEqual([["pass", "", null]]);
});

test("undo takes back a step note or its removal, also one that the server has not had yet", async ({
  app,
}) => {
  const page = await startRound(app);
  const field = page.getByLabel("Note on step 1");
  await decide(page, "f");
  await press(page, "Escape", "s", "n");
  await page.keyboard.type("a thought");
  await press(page, "Enter");
  await page.getByRole("button", { name: "Remove note" }).click();
  await expect.poll(() => stepNotes(app)).toEqual([]);
  await press(page, "z");
  await expect.poll(() => stepNotes(app)).toEqual(["a thought"]);
  await press(page, "z");
  await expect.poll(() => stepNotes(app)).toEqual([]);
  await expect(field).toHaveValue("a thought");

  await page.context().setOffline(true);
  await field.press("Enter");
  await expect(page.getByRole("note")).toContainText("a thought");
  await press(page, "z");
  await expect(page.getByRole("note")).toBeHidden();
  await page.context().setOffline(false);
  await expect(page.getByText("Label saved")).toBeVisible();
  expect(stepNotes(app)).toEqual([]);
  expect(standing(app)).toEqual([["fail", "", 1]]);
});

test("the bar says that a pass drops an undone failure's note, and undo brings it back", async ({ app }) => {
  const page = await startRound(app, "Reviewer A", refundTrials(2));
  await decide(page, "f");
  await page.keyboard.type("first words");
  await press(page, "Escape", "z");
  await expect(page.getByText("Pass drops it")).toBeVisible();
  await decide(page, "p");
  await expect.poll(() => standing(app)).toEqual([["pass", "", null]]);
  await press(page, "z");
  await expect(noteField(page)).toHaveValue("first words");
});
