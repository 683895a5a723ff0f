import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { isDeepStrictEqual } from "node:util";
import express from "express";
import { OAuth2Server } from "oauth2-mock-server";
import { expect, onTestFinished, test, vi } from "vitest";
import { invite } from "~/services/accounts/links";
import { authMethods } from "~db/schema/sign-in";
import { testProject } from "../support/project";
import { emailOf, joinThrough, PASSWORD, PUBLIC_URL, serveTeam, visitor } from "../support/team";

// A colon, a space and a plus must all survive the encoding that RFC 6749 (2.3.1) asks for.
const SECRET = "s3:cr et+/%";

function credentialsIn({ headers, body }) {
  const pair = Buffer.from(headers.authorization?.replace(/^Basic /, "") ?? "", "base64").toString();
  const decoded = pair.split(":").map((part) => decodeURIComponent(part.replaceAll("+", " ")));
  return {
    basic: headers.authorization && decoded,
    post: body.client_secret && [body.client_id, body.client_secret],
  };
}

/**
 * A provider that takes the client's secret in one way only. `lists` is what its discovery document says, and `spends`
 * that a refused request uses the code up.
 */
async function startProvider({ accepts, lists, spends }) {
  const provider = new OAuth2Server(undefined, undefined, { endpoints: { wellKnownDocument: "/unedited" } });
  await provider.issuer.keys.generate("RS256");
  const attempts = [];
  const front = express();
  front.get("/.well-known/openid-configuration", async (_request, response) => {
    const document = await (await fetch(`${provider.issuer.url}/unedited`)).json();
    response.json({
      ...document,
      token_endpoint_auth_methods_supported: lists?.map((way) => `client_secret_${way}`),
    });
  });
  const spent = new Set();
  front.post("/token", express.urlencoded(), (request, response, next) => {
    const given = Object.entries(credentialsIn(request)).filter(([, pair]) => pair);
    attempts.push(given.map(([way]) => way).join());
    if (!isDeepStrictEqual(given, accepts ? [[accepts, ["readback", SECRET]]] : [])) {
      if (spends) spent.add(request.body.code);
      response.status(401).json({ error: "invalid_client" });
    } else if (spent.has(request.body.code)) response.status(400).json({ error: "invalid_grant" });
    else next();
  });
  const server = front.use(provider.service.requestHandler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  provider.issuer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { provider, attempts };
}

async function teamWithProvider({
  accepts = "basic",
  lists,
  spends = false,
  secret = SECRET,
}: Record<string, unknown> = {}) {
  const { provider, attempts } = await startProvider({ accepts, lists, spends });
  const scope = await testProject();
  const server = await serveTeam(scope.store.location, {
    READBACK_OIDC_ISSUER: provider.issuer.url,
    READBACK_OIDC_CLIENT_ID: "readback",
    READBACK_OIDC_CLIENT_SECRET: secret,
  });
  await joinThrough(server, server.ownerLink, "Reviewer A");
  /** Goes to the provider from this page, as somebody with these claims, and returns where that leads. */
  async function through(guest, page, claims, returner = guest) {
    provider.service.removeAllListeners("beforeTokenSigning");
    provider.service.on("beforeTokenSigning", ({ payload }) =>
      Object.assign(payload, { email_verified: true, ...claims }),
    );
    const { location } = await guest.post(page, { intent: "provider" });
    const back = (await fetch(location, { redirect: "manual" })).headers.get("location");
    return (await returner.get(back.replace(PUBLIC_URL, ""))).location;
  }
  return { scope, server, through, attempts };
}

const B = { sub: "b", email: "b@example.com" };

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
