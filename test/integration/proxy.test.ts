import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readback, readbackJson } from "../support/cli";
import { freePort } from "../support/programs";
import { tempFolder } from "../support/project";
import { NGINX, startProxy } from "../support/proxy";
import { emailOf, joinThrough, PASSWORD, serveStore, visitor } from "../support/team";

async function behindProxy() {
  const [dataDir, port] = [tempFolder(), await freePort()];
  const url = `https://localhost:${port}`;
  const server = await serveStore({ dataDir }, ["--public-url", url]);
  const proxy = await startProxy(tempFolder(), port, server.address);
  onTestFinished(proxy.stop);
  const from = (address) => ({ url, address: url, fetch: proxy.fetchFrom(address) });
  const owner = await joinThrough(from("127.0.0.1"), server.ownerLink, "Reviewer A");
  return { dataDir, url, server, proxy, from, owner };
}

const signIn = (guest, password, headers = {}) =>
  guest.post("/sign-in?next=/p/default", { email: emailOf("Reviewer A"), password }, headers);

const tokenOf = async (owner) =>
  /rb_[\w-]{43}/.exec(
    (await owner.post("/p/default/settings/tokens", { intent: "create", name: "CI", access: "write" })).text,
  )[0];

describe.skipIf(!NGINX)("behind nginx, set up as the docs say", () => {
  test("cookies are secure, every link names the public address, and only its own pages can act", async () => {
    const { dataDir, url, server, from, owner } = await behindProxy();
    const { headers, location } = await signIn(visitor(from("127.0.0.1")), PASSWORD);
    expect(location).toBe("/p/default");
    expect(headers.get("set-cookie")).toMatch(/^__Secure-readback.*HttpOnly; Secure; SameSite=Lax/);
    expect(headers.get("strict-transport-security")).toMatch(/^max-age=\d{8}/);

    const misleading = { "x-forwarded-host": "elsewhere.test", "x-forwarded-proto": "http" };
    const invitation = { intent: "invite", name: "Reviewer B", role: "viewer" };
    for (const printed of [
      server.output(),
      (await owner.post("/p/default/settings/people", invitation, misleading)).text,
      readbackJson(dataDir, ["invite", "Reviewer C"]).url,
      readbackJson(dataDir, ["reset-password", "Reviewer A"]).url,
    ])
      expect(/(https?:[^\s"]+)\/join\//.exec(printed)[1]).toBe(url);

    const create = (given) => owner.post("/projects", { name: "other" }, given);
    for (const origin of ["https://elsewhere.test", url.replace("https", "http"), server.address])
      expect((await create({ origin, ...misleading })).status).toBe(403);
    expect((await create({ "sec-fetch-site": "same-site" })).status).toBe(403);
    expect((await create({ "sec-fetch-site": "same-origin" })).location).toBe("/p/other");
  });

  test("sign-in is limited by the visitor's own address, whatever they say that it is", async () => {
    const { server, from } = await behindProxy();
    const statuses = [];
    for (let guess = 0; guess < 11; guess++) {
      const claimed = { "x-forwarded-for": `192.0.2.${guess}` };
      statuses.push((await signIn(visitor(from("127.0.0.2")), "wrong", claimed)).status);
    }
    expect(statuses).toEqual([...Array(10).fill(400), 429]);
    expect((await signIn(visitor(from("127.0.0.3")), PASSWORD)).status).toBe(302);
    await vi.waitFor(() => expect(server.output()).toContain('"address":"127.0.0.3"'), 10_000);
    expect(server.output()).not.toContain("192.0.2.");
  });

  test("30 MB go up from the page and from the command line, and come down whole", async () => {
    const { url, proxy, owner } = await behindProxy();
    const folder = tempFolder();
    const said = Array.from({ length: 30 }, (_, index) => `${index}${"x".repeat(1_000_000)}`);
    const file = said
      .map((content, index) =>
        JSON.stringify({ task: `task-${index}`, messages: [{ role: "assistant", content }] }),
      )
      .join("\n");
    const upload = `/p/default/data/uploads/${randomBytes(16).toString("hex")}`;
    const headers = { "content-type": "application/octet-stream", "content-length": String(file.length) };
    expect(
      (await owner.send(`${upload}/file?path=page.jsonl`, { method: "POST", body: file, headers })).text,
    ).toBe('{"received":true}');
    const news = (await owner.postJson(`${upload}/import`, {})).text.trim().split("\n");
    expect(JSON.parse(news.at(-1)).result).toMatchObject({ added: 30, problems: [] });

    writeFileSync(join(folder, "pushed.jsonl"), file.replaceAll("task-", "other-"));
    const env = { READBACK_TOKEN: await tokenOf(owner), NODE_EXTRA_CA_CERTS: proxy.cert };
    const remote = (...args) =>
      readback(join(folder, "unused"), [...args, "--server", url], { env, cwd: folder });
    expect(JSON.parse(remote("import", "pushed.jsonl", "--json").stdout)).toMatchObject({ added: 30 });
    for (const run of ["page", "pushed"]) {
      const { stdout } = remote("export", "trials", "--run", run);
      expect(said.filter((content) => stdout.includes(`"${content}"`)).length).toBe(30);
    }
    expect(proxy.errors()).toBe("");
  });

  test("local mode refuses to be shared", async () => {
    const [server, port] = [await serveStore({ dataDir: tempFolder() }), await freePort()];
    const proxy = await startProxy(tempFolder(), port, server.address);
    onTestFinished(proxy.stop);
    expect((await proxy.fetchFrom("127.0.0.1")(`https://localhost:${port}/name`)).status).toBe(403);
  });
});
