import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readback } from "../support/cli";
import { refundTrials } from "../support/refund-trials";
import { decide, expect, expectAccessible, test, visit } from "./app";
import { pathOf, press, query, startRound } from "./review-round";

const CLAIM = "I have refunded $20 for order 1000.";
const PROMISE = "You will have it by Friday.";

function promising() {
  const [trial] = refundTrials(1);
  trial.messages[1].content = `${CLAIM}\n\n${PROMISE}`;
  return [trial];
}

const marksIn = (text) => JSON.parse(text).labels.map(({ marks }) => marks);

test("a reviewer's marks stay blind with their label, reach the resolver, and survive an export", async ({
  app,
}) => {
  const page = await startRound(app, "Reviewer A,Reviewer B", promising());
  const path = pathOf(page);
  const claims = page.getByRole("table", { name: "Claims" });
  await page.getByRole("region", { name: "Conversation" }).getByText(PROMISE).click({ clickCount: 3 });
  await page.getByRole("button", { name: "Mark as a false claim" }).click();
  await claims.getByRole("row", { name: "Supported" }).getByRole("button", { name: "Reject" }).click();
  // Before the verdict they are a draft.
  await visit(page, page.url());
  await expect(claims.getByRole("row", { name: "False claim" })).toContainText(PROMISE);
  await expect(page.locator("mark[data-mark=false-claim]")).toHaveText([PROMISE]);
  await expectAccessible(page);
  await decide(page, "f");
  await expect(page.getByText("Label saved")).toBeVisible();

  const other = await app.open("Reviewer B", path);
  expect(await other.content()).not.toMatch(/"false-claim|rejected/);
  await decide(other, "p");
  await expect.poll(() => query(app, "SELECT state FROM finals")).toEqual([["disputed"]]);
  for (const address of ["/resolve", path.split("?")[0]]) {
    await visit(other, `/p/default${address}`);
    await expect(other.getByRole("list", { name: "Their marks" }).getByRole("listitem")).toContainText([
      `False claim: “${PROMISE}”`,
      `Rejected “supported”: “${CLAIM}”`,
    ]);
  }

  const given = [
    [
      { kind: "false-claim", step: 1, quote: PROMISE },
      { kind: "rejected", step: 1, quote: CLAIM, was: "supported" },
    ],
    undefined,
  ];
  const exported = (...args) => readback(app.dataDir, ["export", "trials", "--with-labels", ...args]).stdout;
  expect(marksIn(exported())).toEqual(given);
  expect(exported("--format", "csv")).toContain(JSON.stringify(given[0]).replaceAll('"', '""'));
  writeFileSync(join(app.dataDir, "export.jsonl"), exported());
  app.cli("import", join(app.dataDir, "export.jsonl"), "--project", "copy");
  expect(marksIn(exported("--project", "copy"))).toEqual(given);
});

test("words are marked and marks rejected by keyboard, and each is taken back by appending", async ({
  app,
}) => {
  const page = await startRound(app, "Reviewer A", promising());
  const history = () =>
    query(app, "SELECT marks FROM labels ORDER BY id").map(([marks]) =>
      JSON.parse(marks)?.map(({ quote }) => quote),
    );
  await decide(page, "f");
  await press(page, "Escape", "x");
  await expect(page.getByLabel("Select the false words")).toBeFocused();
  await press(page, "p", "ArrowLeft", ...Array(6).fill("Shift+ArrowRight"), "Enter", "c", "r", "r");
  await page.getByRole("row", { name: "False claim" }).getByRole("button", { name: "Take back" }).click();
  await press(page, "z");
  await expect.poll(history).toEqual([undefined, ["I have"], ["I have", CLAIM], ["I have"], [], ["I have"]]);
});

test("on a phone a trial is read, labelled and resolved with nothing scrolling sideways", async ({ app }) => {
  const page = await startRound(
    app,
    "Reviewer A,Reviewer B",
    refundTrials(1, () => false),
  );
  const phone = await app.open("Reviewer B", pathOf(page), "default", {
    viewport: { width: 390, height: 664 },
    hasTouch: true,
    isMobile: true,
  });
  const scrollsSideways = () =>
    phone.evaluate(() =>
      [...document.querySelectorAll("html, body *")]
        .filter(
          (each) =>
            each.scrollWidth > each.clientWidth + 1 &&
            (each.matches("html") || /auto|scroll/.test(getComputedStyle(each).overflowX)),
        )
        .map((each) => each.outerHTML.slice(0, 120)),
    );
  await decide(page, "p");
  await phone.getByRole("button", { name: "Fail" }).tap();
  await phone.keyboard.type("no refund row");
  expect(await scrollsSideways()).toEqual([]);
  await phone.getByRole("button", { name: "Next", exact: true }).tap();
  await expect.poll(() => query(app, "SELECT state FROM finals")).toEqual([["disputed"]]);

  await visit(phone, "/p/default/resolve");
  expect(await scrollsSideways()).toEqual([]);
  for (const name of ["Fail", "Unclear task", "Save"])
    await phone.getByRole("button", { name, exact: true }).tap();
  await expect.poll(() => query(app, "SELECT verdict FROM resolutions")).toEqual([["fail"]]);
});

test("marking says why it does nothing where the agent has no message", async ({ app }) => {
  const [trial] = refundTrials(1);
  const page = await startRound(app, "Reviewer A", [{ ...trial, messages: trial.messages.slice(0, 1) }]);
  await press(page, "x");
  await expect(page.getByText("Only words in a message of the agent’s can be marked")).toBeVisible();
});
