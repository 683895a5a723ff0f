import { startServer } from "../support/cli";
import { decide, expect, expectAccessible, test, visit } from "./app";
import { query, startRound } from "./review-round";

const stored = (app) => query(app, "SELECT verdict, note FROM labels ORDER BY id");

test("one key labels and advances; a failure is saved at once and takes a note", async ({ app }) => {
  const page = await startRound(app);
  await expectAccessible(page);
  await decide(page, "p");
  await expect(page.getByText("2 of 3")).toBeVisible();
  await decide(page, "f");
  await expect
    .poll(() => stored(app))
    .toEqual([
      ["pass", ""],
      ["fail", ""],
    ]);
  await page.keyboard.type("puzzling: no refund row");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.getByText("3 of 3")).toBeVisible();
  await decide(page, "u");
  await expect(page.getByRole("heading", { name: "You have labelled all 3 trials" })).toBeVisible();
  expect(stored(app)).toEqual([
    ["pass", ""],
    ["fail", ""],
    ["fail", "puzzling: no refund row"],
    ["unsure", ""],
  ]);
});

test("a held or doubled key labels one trial", async ({ app }) => {
  const page = await startRound(app);
  await page.evaluate(async () => {
    const press = (type, repeat) =>
      document.body.dispatchEvent(new KeyboardEvent(type, { key: "p", code: "KeyP", bubbles: true, repeat }));
    press("keydown", false);
    press("keyup", false);
    while (!document.body.innerText.includes("2 of 3")) await new Promise(requestAnimationFrame);
    press("keydown", false);
    for (let held = 0; held < 12; held++) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      press("keydown", true);
    }
  });
  await expect(page.getByText("Previous label saved")).toBeVisible();
  await expect(page.getByText("2 of 3")).toBeVisible();
  expect(stored(app)).toEqual([["pass", ""]]);
});

test("undo returns to the trial with the note in its field", async ({ app }) => {
  const page = await startRound(app);
  await decide(page, "f");
  await page.keyboard.type("wrong amount");
  await page.keyboard.press("Enter");
  await expect(page.getByText("2 of 3")).toBeVisible();
  await page.keyboard.press("z");
  await expect(page.getByText("1 of 3")).toBeVisible();
  await expect(page.getByLabel("Note", { exact: true })).toHaveValue("wrong amount");
  await expect(page.getByRole("button", { name: "Fail" })).toHaveAttribute("aria-pressed", "false");
  await expect.poll(() => stored(app).map(([verdict]) => verdict)).toEqual(["fail", "fail", null]);
});

test("undo leaves alone what another tab labelled", async ({ app }) => {
  const page = await startRound(app);
  const other = await app.open("Reviewer A", page.url().split("/p/default")[1]);
  await decide(page, "u");
  await expect.poll(() => stored(app)).toHaveLength(1);
  await decide(other, "p");
  await expect.poll(() => stored(app)).toHaveLength(2);
  for (const tab of [page, other]) {
    await tab.keyboard.press("z");
    await expect(tab.getByRole("alert")).toContainText("nothing was undone");
  }
  expect(query(app, "SELECT verdict FROM standings")).toEqual([["pass"]]);
});

test("undo brings back a failure, but not its mode that was retired meanwhile", async ({ app }) => {
  const page = await startRound(app);
  await decide(page, "f");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Short-lived");
  await page.keyboard.press("Enter");
  await page.getByRole("textbox", { name: "Note", exact: true }).press("Escape");
  await expect.poll(() => query(app, "SELECT name FROM modes")).toEqual([["Short-lived"]]);
  await decide(page, "p");
  await expect.poll(() => query(app, "SELECT verdict FROM standings")).toEqual([["pass"]]);
  const other = await app.open("Reviewer A", `/modes/${query(app, "SELECT id FROM modes")[0][0]}`);
  await other.getByRole("button", { name: "Retire" }).click();
  await expect.poll(() => query(app, "SELECT active FROM modes")).toEqual([[0]]);
  await page.keyboard.press("z");
  await expect.poll(() => query(app, "SELECT verdict FROM standings")).toEqual([["fail"]]);
  expect(query(app, "SELECT active FROM modes")).toEqual([[0]]);
});

test("reading time goes on across a reload", async ({ app }) => {
  const page = await startRound(app);
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 600_000;
  });
  await visit(page, page.url());
  await decide(page, "p");
  await expect.poll(() => query(app, "SELECT seconds >= 600 FROM labels")).toEqual([[1]]);
});

test("g reveals the grader only after the label, which stays blind", async ({ app }) => {
  const page = await startRound(app);
  await page.keyboard.press("g");
  await expect(page.getByText("Label this trial first")).toBeVisible();
  await decide(page, "f");
  await page.keyboard.press("Escape");
  await page.keyboard.press("g");
  await expect(page.getByRole("region", { name: "Verdicts and labels" })).toContainText("Grader judge");
  await decide(page, "p");
  await expect
    .poll(() => query(app, "SELECT verdict, blind FROM labels ORDER BY id"))
    .toEqual([
      ["fail", 1],
      ["pass", 0],
    ]);
});

test("a label that cannot be sent stays in sight, survives a reload, and is sent later", async ({ app }) => {
  const page = await startRound(app);
  await page.route("**/data/labels", (route) => route.abort());
  await decide(page, "f");
  await page.keyboard.type("the ledger is empty");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("1 label not saved yet");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("the ledger is empty");
  expect(stored(app)).toEqual([]);
  await page.unroute("**/data/labels");
  await expect(page.getByRole("alert")).toBeHidden();
  // The alert goes with the label that had failed. The note behind it is sent next.
  await expect
    .poll(() => stored(app))
    .toEqual([
      ["fail", ""],
      ["fail", "the ledger is empty"],
    ]);
});

test("a label whose answer was lost is sent again and stored once", async ({ app }) => {
  const page = await startRound(app);
  await page.route("**/data/labels", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await decide(page, "p");
  await expect(page.getByText("Previous label saved")).toBeVisible();
  expect(stored(app)).toEqual([["pass", ""]]);
});

test("a half-typed note survives a reload", async ({ app }) => {
  const page = await startRound(app);
  await page.getByLabel("Note", { exact: true }).fill("half a thought");
  await page.reload();
  await expect(page.getByLabel("Note", { exact: true })).toHaveValue("half a thought");
});

test("a server that dies mid-round gets the label when it is back", async ({ app }) => {
  const page = await startRound(app);
  await page.waitForLoadState("networkidle");
  await app.server.stop("SIGKILL");
  await decide(page, "p");
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  const restarted = await startServer(app.dataDir, ["serve", "--port", new URL(app.server.url).port]);
  try {
    await expect(page.getByText("Previous label saved")).toBeVisible();
    expect(stored(app)).toEqual([["pass", ""]]);
  } finally {
    await restarted.stop();
  }
});

test("a trial that fails to load is an error, never the end of the round", async ({ app }) => {
  const page = await startRound(app);
  await page.route("**/view?ahead", (route) => route.fulfill({ status: 500 }));
  await page.reload();
  await page.locator("body[data-ready]").waitFor();
  await decide(page, "p");
  await expect(page.getByText("This trial could not be loaded")).toBeVisible();
  await page.unroute("**/view?ahead");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("button", { name: "Pass" })).toBeVisible();
});
