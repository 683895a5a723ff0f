import { expect, test, vi } from "vitest";
import { invite } from "~/services/accounts/links";
import { B, SECRET, teamWithProvider } from "../support/provider";
import { visitor } from "../support/team";

test.each([
  ["basic", undefined, ["basic", "basic"]],
  ["basic", ["post", "basic"], ["basic", "basic"]],
  ["post", ["post"], ["post", "post"]],
  ["post", ["basic", "post"], ["basic", "post", "post"]],
  ["post", undefined, ["basic", "post", "post"]],
  [null, undefined, ["", ""]],
])("a provider that accepts only %s, and lists %j, signs people in", async (accepts, lists, expected) => {
  const { scope, server, through, attempts } = await teamWithProvider({
    accepts,
    lists,
    secret: accepts ? SECRET : "",
  });
  const { path } = await invite(scope, "Reviewer B", "reviewer");
  const guest = visitor(server);
  expect(await through(guest, path, B)).toBe(path);
  await guest.post(path, { intent: "accept" });
  const page = "/p/default/trials?q=a+b%26c&verdict=fail";
  expect(await through(visitor(server), `/sign-in?${new URLSearchParams({ next: page })}`, B)).toBe(page);
  expect(attempts).toEqual(expected);
});

test("where a refusal spends the code, the next sign-in works", async () => {
  const { scope, server, through } = await teamWithProvider({ accepts: "post", spends: true });
  const { path } = await invite(scope, "Reviewer B", "reviewer");
  expect(await through(visitor(server), path, B)).toBe(`${path}?error=invalid_code`);
  expect(await through(visitor(server), path, B)).toBe(path);
});

test("a wrong client secret leads back to the invitation, and is named in the log but not shown", async () => {
  const { scope, server, through } = await teamWithProvider({ secret: "a-mistyped-secret" });
  const { path } = await invite(scope, "Reviewer B", "reviewer");
  const guest = visitor(server);
  const { text } = await guest.get(await through(guest, path, B));
  expect(text).toMatch(/Welcome, Reviewer B.*tell whoever runs this server/s);
  await vi.waitFor(() => expect(server.output()).toContain("READBACK_OIDC_CLIENT_SECRET"), 10_000);
  expect(server.output()).not.toContain("a-mistyped-secret");
});
