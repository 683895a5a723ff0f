// It finds the forms by itself, so a new one is tried without being listed.
import { expect, test, visit } from "./app";
import { eachKindOfPage, PROJECT } from "./sample-pages";

const TYPED =
  ":is(textarea, input:not([type]), input[type=text]):not([type=search], [readonly], [role=search] *)";
const CHOSEN = "form[method=post] :is(select, input[type=checkbox], input[type=radio], input[type=number])";
const FIELDS = `:is(${TYPED}, ${CHOSEN}):visible`;
const SUBMIT = "form[method=post] button[type=submit]:visible:enabled";

const unfold = (page) =>
  page.locator("details").evaluateAll((all) => all.forEach((each) => each.setAttribute("open", "")));

const contents = (place) =>
  place
    .locator(FIELDS)
    .evaluateAll((fields) =>
      fields.map((field) => (/checkbox|radio/.test(field.type) ? field.checked : field.value)),
    );

/** The page itself, or the dialog that its nth such button opens. */
async function enter(page, opener) {
  await page.locator("body[data-ready]").waitFor();
  await unfold(page);
  if (opener === undefined) return page.locator("body");
  await page.locator("button[aria-haspopup=dialog]:visible").nth(opener).click();
  // At first it may hold only the button that closes it.
  await page.getByRole("dialog").locator("button, a").nth(1).waitFor();
  return page.getByRole("dialog");
}

async function changeEveryField(place) {
  const groups = new Set();
  for (let at = 0; at < (await place.locator(FIELDS).count()); at++) {
    const field = place.locator(FIELDS).nth(at);
    const { type, name, options, checked } = await field.evaluate((each) => ({
      type: each.type,
      name: each.name,
      options: each.options?.length,
      checked: each.checked,
    }));
    if (options) await field.selectOption({ index: options - 1 });
    else if (type === "number") await field.fill("3");
    else if (!/checkbox|radio/.test(type)) await field.fill(`Zażółć ${at} words`);
    else if (!checked && !groups.has(name)) {
      groups.add(name);
      await field.check();
    }
  }
}

async function submitWithoutNetwork(page, place) {
  await page.context().setOffline(true);
  for (const form of await place
    .locator("form[method=post]")
    .filter({ has: page.locator("button[type=submit]:visible:enabled") })
    .all()) {
    if (!(await form.evaluate((each) => each.checkValidity()))) continue;
    await form.locator("button[type=submit]:visible:enabled").first().click();
    // A rule that hides something is first shown in a dialog, which needs the server too.
    const unopened = page.getByRole("alert").filter({ hasText: "could not be opened" });
    await expect(form.getByRole("alert").filter({ hasText: "cannot be reached" }).or(unopened)).toBeVisible();
    if (await unopened.isVisible()) await unopened.getByRole("button", { name: "Close" }).click();
  }
  await page.context().setOffline(false);
}

async function loseNothing(page, address, opener) {
  let place = await enter(page, opener);
  // A dialog that only reads or downloads has nothing to lose.
  if (opener !== undefined && (await place.locator("form[method=post]").count()) === 0) return 0;
  if ((await place.locator(`${FIELDS}, ${SUBMIT}`).count()) === 0) return 0;
  await changeEveryField(place);
  const written = await contents(place);
  await submitWithoutNetwork(page, place);
  expect(await contents(place), "with the network cut").toEqual(written);
  if (written.length === 0) return 0;

  const title = await page.title();
  if (opener !== undefined) await page.keyboard.press("Escape");
  await page.locator(`a[href^="/p/"]:not([href*="/data/"], [href="${address}"]):visible`).first().click();
  await expect(page).not.toHaveTitle(title);
  await page.goBack();
  await expect(page).toHaveTitle(title);
  place = await enter(page, opener);
  await expect.poll(() => contents(place), "after Back").toEqual(written);

  const tab = await page.context().newPage();
  await visit(tab, address);
  place = await enter(tab, opener);
  await expect.poll(() => contents(place), "in a new tab").toEqual(written);
  await tab.close();
  return written.length;
}

test("no form loses a word or a choice to a cut network, Back or a closed tab", async ({ app }) => {
  test.setTimeout(900_000);
  const page = await app.open("Reviewer A");
  page.setDefaultNavigationTimeout(30_000);
  const pages = await eachKindOfPage(page, () => undefined);
  const withFields = new Set();
  for (const [kind, address] of [...pages, ["/import", "/p/default/import"], ["/projects", "/projects"]]) {
    await visit(page, address);
    await unfold(page);
    // A table has the same dialog on every row.
    const names = await page
      .locator("button[aria-haspopup=dialog]:visible")
      .evaluateAll((all) => all.map((each) => each.firstChild.textContent));
    const openers = [...new Set(names)].map((name) => names.indexOf(name));
    for (const opener of [undefined, ...openers]) {
      await test.step(`${address} ${names[opener] ?? ""}`, async () => {
        await page.evaluate(() => localStorage.clear());
        await visit(page, address);
        if (await loseNothing(page, address, opener)) withFields.add(kind.replace(PROJECT, ""));
      });
    }
  }
  expect([...withFields]).toEqual(
    expect.arrayContaining([
      "/settings",
      "/settings/cards",
      "/settings/evidence",
      "/settings/people",
      "/modes/ID",
      "/rounds/new",
      "/review/ID",
      "/labels/import",
      "/projects",
    ]),
  );
});
