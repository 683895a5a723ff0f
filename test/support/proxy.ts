// nginx on loopback, with the configuration that docs/team.md shows.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, makeCertificate } from "./programs";

export const NGINX = findProgram("nginx");

/** Only the port, the certificate and the upstream's port differ from the docs. */
export async function startProxy(folder: string, port: number, upstream: string) {
  const { cert, key } = makeCertificate(folder, "proxy");
  const docs = readFileSync(new URL("../../docs/team.md", import.meta.url), "utf8");
  const server = /```nginx\n([^`]+)```/
    .exec(docs)[1]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("/etc/ssl/readback.crt", cert)
    .replace("/etc/ssl/readback.key", key)
    .replace("127.0.0.1:4747", `127.0.0.1:${new URL(upstream).port}`);
  if (/listen 443|:4747\b|\/etc\//.test(server))
    throw new Error("The docs name a port or file that is not the test's");
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const config = join(folder, "nginx.conf");
  writeFileSync(
    config,
    `daemon off; master_process off; pid nginx.pid; events {} http { ${scratch.join(" ")} ${server} }`,
  );
  const nginx = spawn(NGINX, ["-p", folder, "-c", config, "-e", "stderr"]);
  let errors = "";
  nginx.stderr.on("data", (chunk) => (errors += chunk));
  const exited = once(nginx, "exit");
  const fetchFrom = (localAddress: string) => fetchOverTls({ ca: readFileSync(cert), localAddress });
  while (!(await fetchFrom("127.0.0.1")(`https://localhost:${port}/healthz`).catch(() => false))) {
    if (nginx.exitCode !== null) throw new Error(`nginx stopped: ${errors}`);
    await sleep(50);
  }
  return {
    cert,
    fetchFrom,
    errors: () => errors,
    stop: async () => {
      nginx.kill();
      await exited;
    },
  };
}

/** Node's own fetch can neither trust one certificate nor choose the address that it comes from. */
function fetchOverTls(options) {
  return async (url: string, init: RequestInit = {}) => {
    const { method, headers, body } = new Request(url, init);
    const sent = request(url, {
      ...options,
      family: 4,
      agent: false,
      method,
      headers: Object.fromEntries(headers),
    });
    if (body) Readable.from(body).pipe(sent);
    else sent.end();
    const [answer] = await once(sent, "response");
    const received = Object.entries<string[]>(answer.headersDistinct).flatMap(([name, values]) =>
      values.map((value): [string, string] => [name, value]),
    );
    return new Response(Buffer.concat(await answer.toArray()), {
      status: answer.statusCode,
      headers: received,
    });
  };
}
