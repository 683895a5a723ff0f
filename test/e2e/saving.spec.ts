import { refundTrials, writeJsonl } from "../support/refund-trials";
import { decide, expect, test, visit } from "./app";
import { noteField, pathOf, press, query, startRound } from "./review-round";

const standing = (app) =>
  query(
    app,
    "SELECT labels.verdict, note, step FROM standings JOIN labels ON labels.id = label_id ORDER BY labels.id",
  );
const tagged = (app) =>
  query(app, "SELECT name FROM tags JOIN modes ON modes.id = mode_id ORDER BY trial_id, name").flat();

async function fail(page, note) {
  await decide(page, "f");
  await page.keyboard.type(note);
}

async function become(page, name) {
  await page.context().addCookies([{ name: "readback_name", value: name, url: new URL(page.url()).origin }]);
}

async function secondTab(page) {
  const tab = await page.context().newPage();
  await visit(tab, page.url());
  return tab;
}

test("Back retraces a round, and a note that is left by Back or by closing the tab is saved", async ({
  app,
}) => {
  const page = await startRound(app);
  const first = page.url();
  await decide(page, "p");
  await expect(page).not.toHaveURL(first);
  await fail(page, "left by Back");
  await page.goBack();
  await expect(page.getByText("1 of 3")).toBeVisible();
  await expect(page.getByRole("button", { name: "Pass" })).toHaveAttribute("aria-pressed", "true");
  await expect
    .poll(() => standing(app))
    .toEqual([
      ["pass", "", null],
      ["fail", "left by Back", null],
    ]);

  await page.goForward();
  await expect(noteField(page)).toHaveValue("left by Back");
  await noteField(page).fill("left by closing");
  await expect(page.getByText("Enter saves the note")).toBeVisible();
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => standing(app)[1]).toEqual(["fail", "left by closing", null]);
});

test("a mode and a step are saved as they are chosen, and a pinned step is one that exists", async ({
  app,
}) => {
  const page = await startRound(app);
  await fail(page, "one");
  await press(page, "Tab");
  await page.keyboard.type("Wrong payment");
  await press(page, "Enter", "Enter");
  await fail(page, "two");
  await press(page, "Escape", "1", "s", "]");
  await expect(page.getByText("3 of 3")).toBeVisible();
  await expect(page.getByText("Previous label saved")).toBeVisible();
  expect(standing(app)[1]).toEqual(["fail", "two", 1]);
  expect(tagged(app)).toEqual(["Wrong payment", "Wrong payment"]);

  await page.waitForTimeout(300);
  await visit(page, `${page.url()}&step=9999`);
  await fail(page, "three");
  await press(page, "Escape", "s", "m");
  await page.keyboard.type("Wrong date");
  await press(page, "Enter", "Enter");
  await expect(page.getByText("Every label is saved")).toBeVisible();
  expect(standing(app)[2]).toEqual(["fail", "three", 1]);
  expect(tagged(app).sort((a, b) => a.localeCompare(b))).toEqual([
    "Wrong date",
    "Wrong payment",
    "Wrong payment",
  ]);
});

test("undo takes back one action, and a pass drops the note of the failure that it replaces", async ({
  app,
}) => {
  const page = await startRound(app);
  await fail(page, "first words");
  await press(page, "Escape", "s");
  await noteField(page).fill("second words");
  await press(page, "Escape", "p");
  await expect.poll(() => standing(app)).toEqual([["pass", "", null]]);
  await press(page, "z");
  await expect.poll(() => standing(app)).toEqual([["fail", "second words", 1]]);
  await press(page, "z");
  await expect(noteField(page)).toHaveValue("first words");
  await expect.poll(() => standing(app)).toEqual([["fail", "first words", 1]]);
  await press(page, "z");
  await expect.poll(() => standing(app)).toEqual([["fail", "first words", null]]);

  await page.waitForTimeout(300);
  await visit(page, page.url());
  await expect(noteField(page)).toHaveValue("first words");
  await expect(page.getByText("Label saved")).toBeVisible();
});

test("a half-written step note outlives a reload and a verdict, and the end of the round says so", async ({
  app,
}) => {
  const page = await startRound(app);
  await press(page, "n");
  await page.keyboard.type("half a thought");
  await visit(page, page.url());
  await expect(page.getByLabel("Note on step 1")).toHaveValue("half a thought");
  for (let trial = 0; trial < 3; trial++) await decide(page, "p");
  await expect(page.getByRole("link", { name: "See the results" })).toBeVisible();
  await expect(page.getByText("Every label is saved")).toBeHidden();
  await page.getByRole("button", { name: "Open the trial with an unsaved draft" }).click();
  await page.getByLabel("Note on step 1").press("Enter");
  await expect.poll(() => query(app, "SELECT note FROM step_notes")).toEqual([["half a thought"]]);
});

test("unsent work is shown to nobody else, and is sent when its author is back", async ({ app }) => {
  const page = await startRound(app, "Reviewer A,Reviewer B");
  const trial = page.url();
  await press(page, "n");
  await page.keyboard.type("secret draft");
  await press(page, "Escape");
  await page.context().clearCookies();
  await fail(page, "secret verdict");
  await press(page, "Escape");
  await expect(page.getByRole("alert")).toContainText("You are signed out");
  await page.getByRole("button", { name: "Sign in again" }).click();
  await page.waitForURL(/\/name/);

  const showsNothing = async () => {
    await page.locator("body[data-ready]").waitFor();
    await page.waitForLoadState("networkidle");
    await expect(page.locator("body")).not.toContainText(/secret|not saved/);
    expect(
      await page.locator("input").evaluateAll((all) => all.map(({ value }) => value).join()),
    ).not.toContain("secret");
  };
  await showsNothing();
  await become(page, "Reviewer B");
  await visit(page, trial);
  await showsNothing();
  await expect(page.getByRole("button", { name: "Fail" })).toHaveAttribute("aria-pressed", "false");
  expect(standing(app)).toEqual([]);

  await become(page, "Reviewer A");
  await visit(page, trial);
  await expect(page.getByLabel("Note on step 1")).toHaveValue("secret draft");
  await expect.poll(() => standing(app)).toEqual([["fail", "secret verdict", null]]);
});

test("a form is not saved under the name of whoever came next, and waits for its author", async ({ app }) => {
  const page = await app.open("Reviewer A", "/settings");
  await page.getByLabel("Rubric text").fill("A's own rubric");
  await become(page, "Reviewer B");
  await page.getByRole("button", { name: "Save as a new version" }).click();
  await expect(page.getByRole("alert")).toContainText("Somebody else is using this browser");
  await visit(page, page.url());
  await expect(page.getByLabel("Rubric text")).toHaveValue("");
  await become(page, "Reviewer A");
  await visit(page, page.url());
  await expect(page.getByLabel("Rubric text")).toHaveValue("A's own rubric");
  await page.getByRole("button", { name: "Discard the draft" }).click();
  await expect(page.getByLabel("Rubric text")).toHaveValue("");
  expect(query(app, "SELECT text FROM rubrics")).toEqual([]);
});

test("a stale rubric shows both versions, also after a reload, and either can be kept", async ({ app }) => {
  const page = await app.open("Reviewer A", "/settings");
  const tab = await secondTab(page);
  const save = (where) => where.getByRole("button", { name: "Save as a new version" }).click();
  await page.getByLabel("Rubric text").fill("The slower one");
  await tab.getByLabel("Rubric text").fill("The quicker one");
  await save(tab);
  await tab.getByText("Saved as version 1").waitFor();
  await save(page);
  await expect(page.getByRole("alert")).toContainText(/The quicker one.*The slower one/);
  await visit(page, page.url());
  await page.getByRole("button", { name: "Save mine" }).click();
  await page.getByText("Saved as version 2").waitFor();

  await tab.getByLabel("Rubric text").fill("A third");
  await save(tab);
  await tab.getByRole("button", { name: "Keep the saved one" }).click();
  await expect(tab.getByLabel("Rubric text")).toHaveValue("The slower one");
  expect(query(app, "SELECT text FROM rubrics ORDER BY version").flat()).toEqual([
    "The quicker one",
    "The slower one",
  ]);
});

test("of two people on one card, the second keeps the fields of the first", async ({ app }) => {
  app.cli("import", writeJsonl(app.dataDir, "week.jsonl", refundTrials(1)));
  const path = `/review/${query(app, "SELECT id FROM trials")[0][0]}`;
  const [first, second] = [await app.open("Reviewer A", path), await app.open("Reviewer B", path)];
  for (const page of [first, second]) await page.getByRole("button", { name: "Edit", exact: true }).click();
  await first.getByLabel("Look here").fill("refunds");
  await second.getByLabel("Family").fill("money");
  await first.getByRole("button", { name: "Save card" }).click();
  await expect(first.getByRole("dialog")).toBeHidden();
  await second.getByRole("button", { name: "Save card" }).click();
  await expect(second.getByRole("row", { name: "Look here" }).getByRole("cell")).toHaveText([
    "Look here: refunds",
    "Look here: refunds",
  ]);
  await second.getByRole("button", { name: "Save mine" }).click();
  await expect(second.getByRole("dialog")).toBeHidden();
  expect(query(app, "SELECT look_here, family FROM tasks")).toEqual([["refunds", "money"]]);
});

test("a note from another tab is not replaced unseen", async ({ app }) => {
  const page = await startRound(app);
  const other = await app.open("Reviewer A", pathOf(page));
  await fail(page, "from the first tab");
  await press(page, "Escape");
  await expect(page.getByText("Label saved")).toBeVisible();
  await fail(other, "from the second tab");
  await press(other, "Escape");
  await expect(other.getByRole("alert")).toContainText(/from the first tab.*from the second tab/);
  await expect(other.getByText("Not saved", { exact: true })).toBeVisible();
  expect(standing(app)).toEqual([["fail", "from the first tab", null]]);
  await other.getByRole("button", { name: "Save mine" }).click();
  await expect(other.getByText("Label saved")).toBeVisible();
  expect(standing(app)).toEqual([["fail", "from the second tab", null]]);
});

test("a resolution keeps its choices through a reload and a cut network, and meets a quicker one as a conflict", async ({
  app,
}) => {
  const page = await startRound(app, "Reviewer A,Reviewer B", refundTrials(1));
  const other = await app.open("Reviewer B", pathOf(page));
  await decide(page, "p");
  await decide(other, "u");
  await expect.poll(() => query(app, "SELECT state FROM finals")).toEqual([["disputed"]]);
  for (const each of [page, other]) await visit(each, "/p/default/resolve");
  await press(page, "f", "2");
  await page.keyboard.type("the slower one");
  await visit(page, page.url());
  await expect(page.getByRole("button", { name: "Unclear task" })).toHaveAttribute("aria-pressed", "true");
  await page.context().setOffline(true);
  await noteField(page).press("Enter");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await page.context().setOffline(false);

  await press(other, "p", "1", "Enter");
  await other.getByText("No disagreement is left").waitFor();
  await noteField(page).press("Enter");
  await expect(page.getByRole("alert")).toContainText(/Final label: Pass.*Final label: Fail/);
  await page.getByRole("button", { name: "Save mine" }).click();
  await page.getByText("No disagreement is left").waitFor();
  expect(query(app, "SELECT verdict, cause, note FROM resolutions ORDER BY id")).toEqual([
    ["pass", "slip", ""],
    ["fail", "unclear-task", "the slower one"],
  ]);
});

test("sorting keeps its ticks and its typed mode while the server cannot be reached", async ({ app }) => {
  const page = await startRound(app, "Reviewer A", refundTrials(1));
  await fail(page, "booked the wrong day");
  await press(page, "Enter");
  await page.getByText("Every label is saved").waitFor();
  await visit(page, "/p/default/modes/sort");
  await page.getByLabel("booked the wrong day").check();
  await page.getByRole("combobox", { name: "Failure mode" }).fill("Wrong date");
  await page.context().setOffline(true);
  await press(page, "Enter");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await page.context().setOffline(false);
  await visit(page, page.url());
  await page.getByRole("combobox", { name: "Failure mode" }).press("Enter");
  await expect.poll(() => tagged(app)).toEqual(["Wrong date"]);
});

test("a rule that somebody set meanwhile is named before it is replaced, and a blank one is refused in words", async ({
  app,
}) => {
  const [first, second] = [
    await app.open("Reviewer A", "/settings/evidence"),
    await app.open("Reviewer B", "/settings/evidence"),
  ];
  for (const page of [first, second]) await page.locator("summary", { hasText: "Keys" }).click();
  const addKey = async (page, fields) => {
    await page.getByLabel("Table").fill("refunds");
    await page.getByLabel("Key fields").fill(fields);
    await press(page, "Enter");
  };
  await addKey(first, " , ");
  await expect(first.getByRole("alert")).toHaveText(/^[^✖→]*Name the key's fields\.?$/);
  await addKey(first, "id");
  await first.getByText("by id").waitFor();
  await addKey(second, "order_id");
  await expect(second.getByRole("alert")).toContainText(/“by id”.*“by order_id”/);
  await press(second, "Enter");
  await expect(second.getByRole("listitem").filter({ hasText: "refunds" })).toContainText("by order_id");
});

test("Tab leads from the note to the modes while another trial holds a draft", async ({ app }) => {
  const page = await startRound(app);
  await noteField(page).fill("left behind");
  await press(page, "Escape", "]");
  await page.getByRole("button", { name: "Open the trial with an unsaved draft" }).waitFor();
  await fail(page, "paid twice");
  await press(page, "Tab");
  await page.keyboard.type("Wrong payment");
  await press(page, "Enter");
  await expect.poll(() => tagged(app)).toEqual(["Wrong payment"]);
  expect(standing(app)).toEqual([["fail", "paid twice", null]]);
});

test("a tab that was left open is covered while somebody else has the browser", async ({ app }) => {
  const page = await startRound(app, "Reviewer A,Reviewer B");
  await noteField(page).fill("secret draft");
  await press(page, "Escape");
  await become(page, "Reviewer B");
  const tab = await secondTab(page);
  await expect(page.getByRole("dialog")).toContainText("hidden until they are back");
  await expect(page.locator("footer input")).toBeHidden();
  await press(page, "p");

  await become(page, "Reviewer A");
  await visit(tab, "/p/default");
  await expect(noteField(page)).toHaveValue("secret draft");
  await expect(page.getByText("A verdict saves this")).toBeVisible();
  expect(standing(app)).toEqual([]);
});

test("a paste that is too long for its field is not cut in silence", async ({ app }) => {
  const page = await startRound(app);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "n");
  await page.evaluate(() => navigator.clipboard.writeText("x".repeat(2000)));
  await press(page, "ControlOrMeta+v", "ControlOrMeta+v");
  await expect(page.getByLabel("Note on step 1")).toHaveValue("x".repeat(4000));
  await expect(page.getByRole("alert")).toBeHidden();
  await press(page, "ControlOrMeta+v");
  await expect(page.getByRole("alert")).toContainText("This field holds 4,000 characters");
});

test("a link that is clicked just after moving to another trial is followed", async ({ app }) => {
  const page = await startRound(app);
  await page.route("**/*.data*", async (route) => {
    await page.waitForTimeout(400);
    await route.continue();
  });
  await page.getByRole("button", { name: "Next trial" }).evaluate(async (next: HTMLElement) => {
    next.click();
    await new Promise((resolve) => setTimeout(resolve));
    document.querySelector<HTMLElement>("header a")?.click();
  });
  await expect(page.getByRole("heading", { name: "Home" })).toBeVisible();
});
