// Playwright fixtures: a fresh data folder and server for each test.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { readbackJson, startServer } from "../support/cli";

export { expect };

export const test = base.extend<{ app }>({
  app: async ({ browser }, provide) => {
    const dataDir = mkdtempSync(join(tmpdir(), "readback-e2e-"));
    const server = await startServer(dataDir);
    const faults: string[] = [];
    const contexts = [];
    await provide({
      dataDir,
      server,
      /** Runs a command on the same data folder, and returns its JSON. */
      cli: (...args) => readbackJson(dataDir, args),
      /** A browser of this reviewer's own, at a path in the default project. */
      open: async (name, path = "", project = "default", options = {}) => {
        const context = await browser.newContext({ baseURL: server.url, ...options });
        contexts.push(context);
        await context.addCookies([
          { name: "readback_name", value: encodeURIComponent(name), url: server.url },
        ]);
        const page = await context.newPage();
        page.on("pageerror", (error) => faults.push(error.message));
        await visit(page, `/p/${project}${path}`);
        return page;
      },
    });
    for (const context of contexts) await context.close();
    await server.stop();
    rmSync(dataDir, { recursive: true, force: true });
    expect(faults).toEqual([]);
  },
});

/** Goes to an address and waits until its keys work. */
export async function visit(page, address) {
  await page.goto(address);
  await page.locator("body[data-ready]").waitFor();
}

/** Presses a verdict key once the screen takes one, as a person who has looked at the trial would. */
export async function decide(page, key) {
  await page.getByRole("button", { name: "Pass" }).waitFor();
  await page.waitForTimeout(300);
  await page.keyboard.press(key);
}

/** Passes axe in light and dark, and does not scroll sideways at 768 px. */
export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`)).toEqual(
      [],
    );
  }
  const size = page.viewportSize();
  await page.setViewportSize({ width: 768, height: size.height });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(768);
  await page.setViewportSize(size);
}
