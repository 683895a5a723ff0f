import { expect, test } from "vitest";
import { invite } from "~/services/accounts/links";
import { authMethods } from "~db/schema/sign-in";
import { B, teamWithProvider } from "../support/provider";
import { emailOf, PASSWORD, visitor } from "../support/team";

test("an invited person joins through the provider, and signs in with it from then on", async () => {
  const { scope, server, through } = await teamWithProvider();
  const { path } = await invite(scope, "Reviewer B", "reviewer");
  const guest = visitor(server);
  expect(await through(guest, path, B)).toBe(path);
  expect((await guest.get("/p/default")).status).toBe(302);
  expect((await guest.post(path, { intent: "accept" })).location).toBe("/p/default");

  const later = visitor(server);
  expect(await through(later, "/sign-in?next=/p/default", B)).toBe("/p/default");
  expect((await later.get("/p/default")).text).toContain("Reviewer B");
  const kept = (await scope.store.db.select().from(authMethods)).find(
    ({ providerId }) => providerId === "oidc",
  );
  expect(kept).toMatchObject({ accountId: "b", accessToken: null, refreshToken: null, idToken: null });
});

test("the provider alone lets nobody in", async () => {
  const { scope, server, through } = await teamWithProvider();
  const { path } = await invite(scope, "Reviewer B", "reviewer");
  const guest = visitor(server);
  expect(await through(guest, "/sign-in", B)).toBe("/sign-in?next=%2F&error=signup_disabled");
  expect(await through(guest, "/sign-in", { sub: "x", email: emailOf("Reviewer A") })).toBe(
    "/sign-in?next=%2F&error=account_not_linked",
  );
  expect(await through(guest, path, { ...B, aud: "another-app" })).toContain(`${path}?error=`);
  expect(await through(guest, path, B, visitor(server))).toMatch(/\?error=state/);
  expect((await guest.get("/account")).location).toMatch(/^\/sign-in/);
});

test("somebody who came back from the provider and never joined can choose a password instead", async () => {
  const { scope, server, through } = await teamWithProvider();
  const { path } = await invite(scope, "Reviewer B", "reviewer");
  const [abandoned, later] = [visitor(server), visitor(server)];
  await through(abandoned, path, B);
  expect((await later.post(path, { intent: "create", email: B.email, password: PASSWORD })).location).toBe(
    "/p/default",
  );
  expect((await abandoned.get("/p/default")).location).toMatch(/^\/sign-in/);
  expect(await through(visitor(server), "/sign-in", B)).toContain("account_not_linked");
});

test("somebody who never joined, and signs in through the provider, is told to open their invitation", async () => {
  const { scope, server, through } = await teamWithProvider();
  const guest = visitor(server);
  await through(guest, (await invite(scope, "Reviewer B", "reviewer")).path, B);
  expect((await guest.get("/sign-in")).text).toContain("You have no account here yet");
});
