import { readdirSync } from "node:fs";
import { refundTrials, writeJsonl } from "../support/refund-trials";
import { expect, expectAccessible, test, visit } from "./app";
import { eachKindOfPage, PROJECT } from "./sample-pages";

/** The kinds that the route files serve, so that a new page cannot be left out. */
const routedKinds = readdirSync("app/routes/pages").map((file) =>
  `${PROJECT}/${file}`
    .replace(/[./]_index|\.tsx$|_(?=\.)/g, "")
    .replace(/\$\w+/g, "ID")
    .replaceAll(".", "/"),
);

// The sample takes no imports. The tests of importing check these.
const NOT_LINKED = ["/import", "/import/map"].map((path) => PROJECT + path);

const FLAG = /(?<![\w-])--[a-z][\w-]*/g;
const STATISTICS = /\b(?:kappa|AUROC|AC1|TPR|TNR|Krippendorff|McNemar|strat(?:um|a))\b/gi;

async function expectCalm(page, address) {
  await expect(page).toHaveTitle(/ · Readback$/);
  expect
    .soft((await page.locator("body").innerText()).match(STATISTICS), `${address} at first sight`)
    .toBeNull();
  await page.locator("details").evaluateAll((all) => all.forEach((each) => each.setAttribute("open", "")));
  expect.soft((await page.locator("body").innerText()).match(FLAG), address).toBeNull();
  await expectAccessible(page);

  const size = page.viewportSize();
  await page.setViewportSize({ width: 390, height: size.height });
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth), address)
    .toBeLessThanOrEqual(390);
  // A matrix, with a column for each run or trial, may scroll in its panel. No other table may.
  const overflowing = await page
    .locator("table.stacks")
    .evaluateAll(
      (tables) => tables.filter((table) => table.scrollWidth > table.parentElement.clientWidth).length,
    );
  expect.soft(overflowing, `tables of ${address}`).toBe(0);
  await page.setViewportSize(size);
}

test("links lead to every kind of page, and each is plain, accessible and fits a phone", async ({ app }) => {
  test.slow();
  // At any hour, one of these two zones is on another date than UTC, and a page that ignored that would fail to hydrate.
  const timezoneId = new Date().getUTCHours() < 11 ? "Pacific/Pago_Pago" : "Pacific/Kiritimati";
  const page = await app.open("Reviewer A", "", "default", { timezoneId });
  const pages = await eachKindOfPage(page, (address) => expectCalm(page, address));
  expect(routedKinds.filter((kind) => !pages.has(kind) && !NOT_LINKED.includes(kind))).toEqual([]);
});

test("an empty project's pages say what to do, and a missing page keeps the header", async ({ app }) => {
  const page = await app.open("Reviewer A", "/import");
  await expectCalm(page, "/import");
  for (const path of ["runs", "graders", "rounds/new", "labels/import"]) {
    await visit(page, `/p/default/${path}`);
    await expect(page.getByRole("region", { name: "In short" }).getByRole("link")).toHaveText(
      "Import trials",
    );
  }
  await visit(page, "/p/default/rounds/999");
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Screens" })).toBeVisible();
});

test("a date is the reader's own, and the typeface is the one shipped", async ({ app }) => {
  app.cli("import", writeJsonl(app.dataDir, "week.jsonl", refundTrials(2)));
  const shown = [];
  // These zones are 25 hours apart, so they are never on the same date.
  for (const timeZone of ["Pacific/Pago_Pago", "Pacific/Kiritimati"]) {
    const page = await app.open("Reviewer A", "/runs", "default", { timezoneId: timeZone });
    const date = page.locator("time");
    const at = new Date(await date.getAttribute("datetime"));
    await expect(date).toContainText(
      new RegExp(`^${at.toLocaleDateString("en-US", { timeZone, day: "numeric" })} `),
    );
    shown.push(await date.innerText());
    await expect
      .poll(() =>
        page.evaluate(() =>
          [...document.fonts]
            .filter(({ status }) => status === "loaded")
            .map(({ family, display }) => `${family} ${display}`),
        ),
      )
      .toContain("Inter Variable swap");
  }
  expect(shown[0]).not.toBe(shown[1]);
});

test("the header searches trials from the keyboard, and the list of runs leads to Compare", async ({
  app,
}) => {
  for (const run of ["v1", "v2"])
    app.cli("import", writeJsonl(app.dataDir, `${run}.jsonl`, refundTrials(2)), "--run", run);
  const page = await app.open("Reviewer A", "/runs");
  await page.getByRole("link", { name: "Compare two runs" }).click();
  await expect(page.getByRole("heading", { name: "Compare two runs" })).toBeVisible();
  await page.keyboard.type("/refund\n");
  await page.waitForURL("**/trials?q=refund");
});
