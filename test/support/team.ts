// A team server in a process of its own, and visitors who speak HTTP to it as a browser without scripts would.
import { onTestFinished } from "vitest";
import { invite } from "~/services/accounts/links";
import { startServer } from "./cli";

export const PUBLIC_URL = "https://readback.test";
export const PASSWORD = "correct horse battery";

/** Serves this store until the test ends. Requests go straight to loopback, as a proxy's would. */
export async function serveStore({ dataDir, databaseUrl = "" }, args = [], env = {}) {
  const server = await startServer(dataDir, ["serve", ...args], { DATABASE_URL: databaseUrl, ...env });
  onTestFinished(() => server.stop());
  return {
    ...server,
    address: /It listens at (\S+)/.exec(server.output())?.[1] ?? server.url,
    ownerLink: /\/join\/\S+/.exec(server.output())?.[0],
  };
}

export function serveTeam(location, env = {}) {
  return serveStore(location, ["--public-url", PUBLIC_URL], env);
}

export function visitor(server, cookies = new Map()) {
  async function send(path, init: RequestInit = {}) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const response = await (server.fetch ?? fetch)(server.address + path, {
      redirect: "manual",
      ...init,
      headers: { cookie, ...(init.method && { origin: server.url }), ...(init.headers as object) },
    });
    for (const line of response.headers.getSetCookie())
      cookies.set(...(/^([^=]+)=([^;]*)/.exec(line).slice(1) as [string, string]));
    const { status, headers } = response;
    return { status, headers, location: headers.get("location"), text: await response.text() };
  }
  return {
    cookies,
    send,
    get: (path, headers = {}) => send(path, { headers }),
    post: (path, fields = {}, headers = {}) =>
      send(path, { method: "POST", body: new URLSearchParams(fields), headers }),
    postJson: (path, body) =>
      send(path, {
        method: "POST",
        body: JSON.stringify(body),
        headers: { "content-type": "application/json" },
      }),
  };
}

export const emailOf = (name) => `${name.toLowerCase().replaceAll(" ", ".")}@example.com`;

/** A visitor who has made an account through this link. */
export async function joinThrough(server, path, name) {
  const guest = visitor(server);
  const { status, location, text } = await guest.post(path, {
    intent: "create",
    name,
    email: emailOf(name),
    password: PASSWORD,
  });
  if (status !== 302) throw new Error(`Joining answered ${status}: ${text}`);
  return { ...guest, landing: location };
}

export async function member(server, scope, name, role) {
  return joinThrough(server, (await invite(scope, name, role)).path, name);
}
