import { test, visit } from "./app";

export const PROJECT = "/p/sample";

/** `/runs/12/grid` and `/runs/40/grid` are one kind of page. */
const kindOf = (address) => address.split(/[?#]/)[0].replace(/\/\d+/g, "/ID").replace(/\/$/, "");

/** Opens the sample project, follows its links to one page of each kind, and returns their addresses by kind. */
export async function eachKindOfPage(page, check) {
  await page.getByRole("button", { name: "Open the sample project" }).click();
  await page.waitForURL(`**${PROJECT}`);

  // A Map's iterator also visits what is added while it runs.
  const pages = new Map([[PROJECT, PROJECT]]);
  for (const address of pages.values()) {
    await test.step(address, async () => {
      await visit(page, address);
      await check(address);
      const links = await page
        .locator(`a[href^="${PROJECT}/"]:not([href*="/data/"])`)
        .evaluateAll((anchors) => anchors.map((anchor) => anchor.getAttribute("href")));
      for (const link of links) if (!pages.has(kindOf(link))) pages.set(kindOf(link), link);
    });
  }
  return pages;
}
