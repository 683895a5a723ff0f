import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "@playwright/test";
import { readback, readbackJson, startServer } from "../support/cli";
import { freePort } from "../support/programs";
import { NGINX, startProxy } from "../support/proxy";
import { decide, expect, expectAccessible, visit } from "./app";

const REASON = "The judge's private reason";
const NOTE = "The owner's private note";

let dataDir;
let server;
const cli = (...args) => readbackJson(dataDir, args);
const labelsGiven = () => JSON.parse(readback(dataDir, ["export", "trials", "--with-labels"]).stdout).labels;

test.beforeEach(async () => {
  dataDir = mkdtempSync(join(tmpdir(), "readback-e2e-"));
  const trial = {
    task: "refund-1841",
    messages: [
      { role: "user", content: "Please refund order 1841." },
      { role: "assistant", content: "I have refunded order 1841." },
    ],
    graders: { judge: { verdict: "fail", reason: REASON } },
  };
  writeFileSync(join(dataDir, "trials.jsonl"), JSON.stringify(trial));
  cli("import", join(dataDir, "trials.jsonl"), "--run", "refunds");
  cli(
    "round",
    "new",
    "check",
    "--run",
    "refunds",
    "--sample",
    "random",
    "--size",
    "1",
    "--reviewers",
    "Reviewer A,Reviewer B",
  );
  const port = String(await freePort());
  server = await startServer(dataDir, ["serve", "--port", port, "--public-url", `http://localhost:${port}`]);
});

test.afterEach(async () => {
  await server.stop();
  rmSync(dataDir, { recursive: true, force: true });
});

async function createAccount(page, email) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Choose a password").fill("correct horse battery");
  await page.getByRole("button", { name: "Create account" }).click();
  await page.waitForURL(/\/p\/default/);
  await page.locator("body[data-ready]").waitFor();
}

async function firstOwner(page) {
  await visit(page, /http\S+\/join\/\S+/.exec(server.output())[0]);
  await page.getByLabel("Have you reviewed here before?").selectOption("Yes, as Reviewer A");
  await createAccount(page, "a@example.com");
}

async function linkFrom(page, button, role?) {
  await page.getByRole("button", { name: button }).click();
  if (role) await page.getByRole("radio", { name: role }).check();
  await page.getByRole("button", { name: "Make a link" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  return page.getByLabel("Invitation link").inputValue();
}

async function signIn(page) {
  await page.getByLabel("Email").fill("a@example.com");
  await page.locator("body[data-ready]").waitFor();
  await page.getByLabel("Password").fill("correct horse battery");
  await page.keyboard.press("Enter");
}

/** Reviewer B, signed in with a browser of their own. */
async function secondOwner(browser) {
  const second = await (await browser.newContext()).newPage();
  await visit(second, cli("invite", "Reviewer B", "--role", "owner").url);
  await createAccount(second, "b@example.com");
  return second;
}

test("from the owner's link, through an invitation, to a second person's blind label", async ({
  page: owner,
  browser,
}) => {
  await firstOwner(owner);
  await visit(owner, `${server.url}/p/default/settings/people`);
  const invitation = await linkFrom(owner, "Invite Reviewer B");
  await expectAccessible(owner);

  const expert = await (await browser.newContext()).newPage();
  await visit(expert, invitation);
  await expect(expert.getByRole("heading", { name: "Welcome, Reviewer B" })).toBeVisible();
  await expectAccessible(expert);
  await createAccount(expert, "b@example.com");
  await expect(expert).toHaveURL(/\/review\/\d+\?round=\d+$/);

  await visit(owner, expert.url());
  await decide(owner, "f");
  await owner.keyboard.type(NOTE);
  await owner.keyboard.press("Enter");
  await expect.poll(labelsGiven).toMatchObject([{ reviewer: "Reviewer A", verdict: "fail", note: NOTE }]);

  const sent = await (await expert.request.get(expert.url())).text();
  expect(sent).toContain("I have refunded order 1841.");
  expect(sent).not.toMatch(/private (note|reason)/);
  await decide(expert, "p");
  await expect
    .poll(labelsGiven)
    .toContainEqual(expect.objectContaining({ reviewer: "Reviewer B", verdict: "pass", blind: true }));

  await visit(owner, `${server.url}/p/default/settings/people`);
  await owner.getByRole("button", { name: "Remove Reviewer B" }).click();
  await owner.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await owner.getByRole("button", { name: "Invite Reviewer B" }).waitFor();
  expect(labelsGiven()).toHaveLength(2);
  await expert.reload();
  await expect(expert.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expectAccessible(expert);
  await visit(expert, invitation);
  await expect(expert.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
});

test("an owner makes a token, signs out, and comes back to the page that they asked for", async ({
  page,
}) => {
  await firstOwner(page);
  await visit(page, `${server.url}/p/default/settings/tokens`);
  await page.getByRole("button", { name: "Make a token" }).click();
  await page.getByLabel("What it is for").fill("Nightly CI");
  await page.getByRole("button", { name: "Make token" }).click();
  await expect(page.getByLabel("New token")).toHaveValue(/^rb_/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Reviewer A" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL(/sign-in/);
  await visit(page, `${server.url}/p/default/settings/retention`);
  await page.getByLabel("Email").fill("a@example.com");
  await page.getByLabel("Password").fill("not the password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("is wrong");
  await page.getByLabel("Password").fill("correct horse battery");
  await page.keyboard.press("Enter");
  await page.waitForURL(/settings\/retention/);
  await page.locator("body[data-ready]").waitFor();

  await page.getByRole("button", { name: "Purge refunds" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Purge" }).click();
  await expect(page.getByRole("alert")).toContainText("still owe 2 labels");
  await expectAccessible(page);
});

test("only the live invitation is on screen, and a viewer is invited again as a viewer", async ({ page }) => {
  await firstOwner(page);
  await visit(page, `${server.url}/p/default/settings/people`);
  const links = [await linkFrom(page, "Invite Reviewer B", /^Viewer/)];
  for (const _ of [1, 2]) links.push(await linkFrom(page, "New link for Reviewer B"));
  await expect(page.getByLabel("Invitation link")).toHaveCount(1);
  await expect(page.getByLabel("Invitation link")).toBeFocused();
  const statuses = await Promise.all(links.map(async (link) => (await page.request.get(link)).status()));
  expect(statuses).toEqual([404, 404, 200]);
  await page.getByRole("button", { name: "Withdraw the invitation of Reviewer B" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Withdraw" }).click();
  await expect(page.getByLabel("Invitation link")).toHaveCount(0);
  await linkFrom(page, "Invite Reviewer B");
  await expect(page.getByRole("row", { name: /Reviewer B/ })).toContainText("Invited as viewer");
});

test("an arrow key changes no role, and a demoted owner's token says that it only reads", async ({
  page,
  browser,
}) => {
  await firstOwner(page);
  await secondOwner(browser);
  await visit(page, `${server.url}/p/default/settings/tokens`);
  await page.getByRole("button", { name: "Make a token" }).click();
  await page.getByLabel("What it is for").fill("Nightly CI");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: /Nightly CI/ })).toContainText("Read and write");

  await page.getByRole("link", { name: "People" }).click();
  await page.getByRole("button", { name: "Change role of Reviewer A" }).click();
  await page.getByRole("radio", { name: /^Owner/ }).press("ArrowUp");
  await expect(page.getByRole("dialog")).toContainText("This is your own role");
  await expectAccessible(page);
  expect(cli("people", "list").people[0].role).toBe("owner");
  await page.getByRole("dialog").getByRole("button", { name: "Change role" }).click();
  await expect(page.getByText("An owner can invite others")).toBeVisible();
  await page.getByRole("link", { name: "API tokens" }).click();
  await expect(page.getByRole("row", { name: /Nightly CI/ })).toContainText("Read only");
});

test("under another host name, signing in points to the right one and keeps the page", async ({
  page,
  browser,
}) => {
  await firstOwner(page);
  const guest = await (await browser.newContext()).newPage();
  await visit(guest, `${server.url.replace("localhost", "127.0.0.1")}/p/default/rounds`);
  await expect(guest.getByRole("heading")).toHaveText("Readback is at another address");
  await expectAccessible(guest);
  await guest.getByRole("link", { name: "Continue there" }).click();
  await signIn(guest);
  await expect(guest).toHaveURL(`${server.url}/p/default/rounds`);
});

test("behind the TLS proxy, a form sent after the session has ended leads back to its page", async ({
  browser,
}) => {
  test.skip(!NGINX, "nginx is not on PATH");
  await server.stop();
  const port = await freePort();
  server = await startServer(dataDir, ["serve", "--public-url", `https://localhost:${port}`]);
  const proxy = await startProxy(dataDir, port, /It listens at (\S+)/.exec(server.output())[1]);
  try {
    const context = await browser.newContext({ ignoreHTTPSErrors: true });
    const page = await context.newPage();
    await firstOwner(page);
    expect(await context.cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
    const rubric = `${server.url}/p/default/settings`;
    await visit(page, rubric);
    await page.getByLabel("Rubric text").fill("A refund needs a row.");
    await context.clearCookies();
    await page.getByRole("button", { name: "Save as a new version" }).click();
    await page.getByRole("button", { name: "Sign in again" }).click();
    await signIn(page);
    await expect(page).toHaveURL(rubric);
    await expect(page.getByLabel("Rubric text")).toHaveValue("A refund needs a row.");
  } finally {
    await proxy.stop();
  }
});

test("a download after the session has ended asks for sign-in, and never saves the sign-in page", async ({
  page,
}) => {
  await firstOwner(page);
  const saved = [];
  page.on("download", (download) => saved.push(download.suggestedFilename()));
  await visit(page, `${server.url}/p/default/trials`);
  const download = page.getByRole("link", { name: "Download", exact: true });
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("dialog").getByText("0", { exact: true }).first().waitFor();
  await page.context().clearCookies();
  await download.click();
  await expect.poll(() => saved[0] ?? page.url()).toContain("/sign-in?next=");
  await signIn(page);
  await page.waitForURL("**/p/default/trials");
  await page.locator("body[data-ready]").waitFor();
  await page.getByRole("button", { name: "Export" }).click();
  await download.click();
  await expect.poll(() => saved).toEqual([expect.stringMatching(/\.csv$/)]);
});

test("an owner is told whose invitations a change of role ends, and a removed person is shown as that", async ({
  page,
  browser,
}) => {
  await firstOwner(page);
  const second = await secondOwner(browser);
  await visit(second, `${server.url}/p/default/settings/people`);
  await second.getByRole("button", { name: "Invite somebody" }).click();
  await second.getByRole("dialog").getByLabel("Name").fill("Reviewer C");
  await second.getByRole("button", { name: "Make a link" }).click();
  await expect(second.getByLabel("Invitation link")).toBeVisible();

  await visit(page, `${server.url}/p/default/settings/people`);
  await page.getByRole("button", { name: "Change role of Reviewer B" }).click();
  await expect(page.getByRole("dialog")).toContainText("Reviewer C would need a new link");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Remove Reviewer B" }).click();
  await expect(page.getByRole("dialog")).toContainText("Reviewer C would need a new link");
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("row", { name: /Reviewer B/ })).toContainText("Removed");
  await expect(page.getByRole("button", { name: "Merge Reviewer B" })).toHaveCount(0);
});

test("a purged trial is offered for no new label, and its run for no round", async ({ page }) => {
  cli("round", "close", "check");
  cli("purge", "--run", "refunds", "--yes");
  await firstOwner(page);
  await visit(page, `${server.url}/p/default/trials`);
  await page.getByRole("link", { name: /Task refund-1841/ }).click();
  await expect(page.getByText("This trial was purged")).toBeVisible();
  await expect(page.getByRole("button", { name: /Pass/ })).toHaveCount(0);
  await visit(page, `${server.url}/p/default/rounds/new`);
  await expect(page.getByText("Every run is purged or archived")).toBeVisible();
  await visit(page, `${server.url}/p/default/runs`);
  await expect(page.getByRole("row", { name: /refunds/ })).toContainText("purged");
});
