import { once } from "node:events";
import { request } from "node:http";
import { hostname, networkInterfaces } from "node:os";
import { sql } from "drizzle-orm";
import { expect, test, vi } from "vitest";
import { describeFault } from "~/server/log";
import { needsSignIn } from "~/server/team-mode";
import { invite, passwordLink } from "~/services/accounts/links";
import { operatorScope } from "~/services/projects/projects";
import { readback, readbackJson } from "../support/cli";
import { tempFolder, testProject } from "../support/project";
import { seedRun } from "../support/seed";
import {
  emailOf,
  joinThrough,
  member,
  PASSWORD,
  PUBLIC_URL,
  serveStore,
  serveTeam,
  visitor,
} from "../support/team";

async function team() {
  const scope = await testProject();
  const server = await serveTeam(scope.store.location);
  return { scope, server, owner: await joinThrough(server, server.ownerLink, "Reviewer A") };
}

const signIn = (guest, password = PASSWORD, headers = {}) =>
  guest.post("/sign-in?next=/p/default", { email: "Reviewer.A@example.com", password }, headers);

test("a name cookie means nothing on a team server, and the owner's link works once", async () => {
  const { server, owner } = await team();
  expect((await owner.get("/p/default")).status).toBe(200);
  const stranger = visitor(server, new Map([["readback_name", "Reviewer%20A"]]));
  expect((await stranger.get("/p/default")).location).toBe("/sign-in?next=%2Fp%2Fdefault");
  expect((await stranger.get("/name")).location).toBe("/account");
  expect((await stranger.get(server.ownerLink)).status).toBe(404);
  expect(
    (await stranger.postJson("/auth/sign-up/email", { email: "x@example.com", password: PASSWORD })).status,
  ).toBe(404);
});

test("a store with accounts asks for sign-in even when started without options", async () => {
  const { scope } = await team();
  const again = await serveStore(scope.store.location);
  expect(again.ownerLink).toBeUndefined();
  expect((await visitor(again).get("/p/default")).location).toMatch(/^\/sign-in/);
});

test("only loopback is served without sign-in", async () => {
  const { store } = await testProject();
  for (const host of ["0.0.0.0", "::", "192.0.2.1", "127.0.0.1.example.com", "0"])
    expect(await needsSignIn(store, host)).toBe(true);
  for (const host of ["127.0.0.1", "::1", "localhost"]) expect(await needsSignIn(store, host)).toBe(false);
});

test("local mode does not answer through a proxy", async () => {
  const guest = visitor(await serveStore({ dataDir: tempFolder() }));
  expect((await guest.get("/name")).status).toBe(200);
  expect((await guest.get("/name", { "x-forwarded-for": "192.0.2.1" })).status).toBe(403);
});

test("the session cookie is secure, and signing out ends the session on the server", async () => {
  const { server } = await team();
  const guest = visitor(server);
  const { location, headers } = await signIn(guest);
  expect(location).toBe("/p/default");
  expect(headers.get("set-cookie")).toMatch(/^__Secure-readback.*HttpOnly; Secure; SameSite=Lax/);
  const copy = visitor(server, new Map(guest.cookies));
  expect((await copy.get("/p/default")).headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self' 'nonce-[^,]+$/,
  );
  await guest.post("/sign-out");
  expect((await copy.get("/p/default")).status).toBe(302);
});

test("another site can link to a page, but cannot act or start a download", async () => {
  const { owner } = await team();
  const create = (headers) => owner.post("/projects", { name: "other" }, headers);
  expect((await create({ origin: "https://elsewhere.test" })).status).toBe(403);
  expect((await create({ origin: "null" })).status).toBe(403);
  expect((await owner.get("/p/default/data/trials/1/view", { "sec-fetch-site": "cross-site" })).status).toBe(
    403,
  );
  expect((await owner.get("/p/default", { "sec-fetch-site": "cross-site" })).status).toBe(200);
  expect((await create({})).location).toBe("/p/other");
});

test("guessing is stopped after ten tries, without locking the account's owner out elsewhere", async () => {
  const { server } = await team();
  const from = (address) => ({ "x-forwarded-for": address });
  const guesses = await Promise.all(
    Array.from({ length: 12 }, () => signIn(visitor(server), "wrong", from("192.0.2.1"))),
  );
  expect(guesses.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
    ...Array(10).fill(400),
    429,
    429,
  ]);
  expect((await signIn(visitor(server), PASSWORD, from("192.0.2.1"))).status).toBe(429);
  expect((await signIn(visitor(server), PASSWORD, from("192.0.2.2"))).status).toBe(302);
});

test("a link from the command line sets a new password, and signs other browsers out", async () => {
  const { scope, server, owner } = await team();
  const { dataDir, databaseUrl = "" } = scope.store.location;
  const { url } = readbackJson(dataDir, ["reset-password", emailOf("Reviewer A")], {
    env: { DATABASE_URL: databaseUrl },
  });
  const path = url.replace(PUBLIC_URL, "");
  const guest = visitor(server);
  expect((await guest.post(path, { intent: "reset", password: "short" })).status).toBe(400);
  await guest.post(path, { intent: "reset", password: "a second password" });
  expect((await guest.get("/p/default")).status).toBe(200);
  expect((await owner.get("/p/default")).status).toBe(302);
  expect((await signIn(visitor(server))).status).toBe(400);
  expect((await guest.post("/account", { current: "wrong", password: "a third password" })).status).toBe(400);
  expect(
    (await guest.post("/account", { current: "a second password", password: "a third password" })).location,
  ).toBe("/account?changed");
  expect((await guest.get("/p/default")).status).toBe(200);
  expect((await signIn(visitor(server), "a third password")).status).toBe(302);
});

test("a new password ends a link to choose one", async () => {
  const { scope, server, owner } = await team();
  const { path } = await passwordLink(scope.store, "Reviewer A");
  expect((await owner.post("/account", { current: "wrong", password: "a second password" })).text).toContain(
    "current password is wrong",
  );
  expect((await visitor(server).get(path)).status).toBe(200);
  await owner.post("/account", { current: PASSWORD, password: "a second password" });
  expect((await visitor(server).post(path, { intent: "reset", password: "a third password" })).status).toBe(
    404,
  );
});

test("signing in leads back to a page, whatever kind of request found the session over", async () => {
  const { server, owner } = await team();
  const guest = visitor(server);
  const page = "/p/default/trials?q=refund";
  const referer = PUBLIC_URL + page;
  const landing = async (asked) =>
    (await visitor(server).post((await asked).location, { email: emailOf("Reviewer A"), password: PASSWORD }))
      .location;
  expect(await landing(guest.post("/p/default/data/start-reading", { runId: "1" }, { referer }))).toBe(page);
  expect(await landing(guest.get("/p/default/data/export/labels", { referer }))).toBe(page);
  expect(await landing(guest.post("/sample", {}, { referer }))).toBe(page);
  expect(await landing(guest.get("/p/default/runs?archived=1", { referer }))).toBe(
    "/p/default/runs?archived=1",
  );
  expect(await landing(guest.post("/p/default/data/labels"))).toBe("/p/default");
  expect(
    await landing(guest.get("/p/default/data/export/labels", { referer: "https://elsewhere.test/p" })),
  ).toBe("/p/default");
  expect(await landing(guest.post("/sample"))).toBe("/");
  for (const next of ["/api/v1/me", "//elsewhere.test", "/sign-in?next=/sign-in"])
    expect(await landing({ location: `/sign-in?${new URLSearchParams({ next })}` })).toBe("/");
  expect(
    decodeURIComponent((await guest.get("/p/default/trials.data?q=refund&_routes=routes/project")).text),
  ).toContain(`next=${page}"`);
  expect((await owner.get(`/sign-in?${new URLSearchParams({ next: page })}`)).location).toBe(page);
});

test("on every interface, no link that is meant for others says localhost", async () => {
  const dataDir = tempFolder();
  const server = await serveStore({ dataDir }, ["--host", "0.0.0.0"]);
  const owner = await joinThrough(
    { url: server.address, address: server.address },
    server.ownerLink,
    "Reviewer A",
  );
  const names = [
    hostname().toLowerCase(),
    ...Object.values(networkInterfaces())
      .flat()
      .flatMap(({ internal, address }) => (internal ? [] : address)),
  ];
  for (const printed of [
    server.output(),
    readbackJson(dataDir, ["invite", "Reviewer B"]).url,
    (await owner.post("/p/default/settings/people", { intent: "invite", name: "C", role: "viewer" })).text,
  ])
    expect(names).toContain(/http:\/\/([^\s":]+):\d+\/join\//.exec(printed)[1]);
});

test("a member sees only their projects, joins another with the same account, and cannot create one", async () => {
  const { scope, server, owner } = await team();
  const second = await operatorScope(scope.store, "payroll", { create: true });
  const reviewer = await member(server, scope, "Reviewer B", "reviewer");
  expect((await owner.get("/p/payroll")).status).toBe(200);
  expect((await reviewer.get("/projects")).text).not.toContain("payroll");
  expect((await reviewer.post("/projects", { name: "mine" })).status).toBe(403);
  const { path } = await invite(second, "reviewer b", "viewer");
  expect((await owner.post(path, { intent: "accept" })).status).toBe(403);
  expect((await reviewer.post(path, { intent: "accept" })).location).toBe("/p/payroll");
});

test("logs are JSON, and hold no link, password, cookie or search term", async () => {
  const { scope, server, owner } = await team();
  await seedRun(scope, "run", [{}]);
  const { path } = await invite(scope, "Reviewer B", "reviewer");
  const reviewer = await joinThrough(server, path, "Reviewer B");
  await reviewer.get("/p/default/trials?q=a-customer-name");
  await owner.get("/p/default/settings/people");
  await vi.waitFor(() => expect(server.output()).toContain("/settings/people"));
  const lines = server
    .output()
    .split("\n")
    .filter((line) => line.startsWith("{"));
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ path: "/p/default/settings/people", status: 200 }),
  );
  for (const secret of [path.slice(6), PASSWORD, "a-customer-name", ...reviewer.cookies.values()])
    expect(server.output()).not.toContain(secret);
});

test("a failed query is logged without its parameters", async () => {
  const { store } = await testProject();
  const error = await store.db
    .run(sql`select ${"card 4242\n    at home"} from nowhere`)
    .catch((fault) => fault);
  expect(error.message).toContain("4242");
  const logged = JSON.stringify(describeFault(error));
  expect(logged).toContain("from nowhere");
  expect(logged).not.toMatch(/4242|"home/);
});

test("a request under way is answered before the server stops", async () => {
  const { server, owner } = await team();
  const cookie = [...owner.cookies].map((pair) => pair.join("=")).join("; ");
  const slow = request(`${server.address}/projects`, {
    method: "POST",
    headers: { cookie, expect: "100-continue", "content-type": "application/x-www-form-urlencoded" },
  });
  await once(slow, "continue");
  const stopped = server.stop();
  await vi.waitFor(() => expect(server.output()).toContain("stopping"), 10_000);
  const [response] = await once(slow.end("name=late"), "response");
  expect(response.headers.location).toBe("/p/late");
  await stopped;
});

test.each([
  [["--public-url", "readback.test"], 2, /must look like https/],
  [["--public-url", "https://readback.test/sub"], 2, /no path/],
  [["--port", "70000"], 2, /at most 65535/],
  [["--port", "0", "--public-url", PUBLIC_URL, "--trust-proxy", "everyone"], 1, /addresses or subnets/],
])("serve %j is refused", (args, status, message) => {
  const result = readback(tempFolder(), ["serve", ...args]);
  expect([result.status, result.stderr]).toEqual([status, expect.stringMatching(message)]);
});
