import { pathToFileURL } from "node:url";
import { InvalidArgumentError, Option } from "commander";
import { DEFAULT_PORT } from "~/domain/addresses";
import { Refusal } from "~/domain/refusal";
import { packagePath } from "~/platform/package-root";
import type * as Server from "~/server/serve";
import { describeDatabase } from "~/services/store";
import { type Call, wholeNumber } from "./command";
import { printNotice } from "./terminal";

export interface ServerOptions {
  port?: number;
  host?: string;
  publicUrl?: string;
  trustProxy?: string;
  open: boolean;
}

export function serverOptions(): Option[] {
  return [
    new Option("--port <n>", `the port; ${DEFAULT_PORT} or else a free one by default`).argParser(portNumber),
    new Option("--host <address>", "the address to listen on; beyond loopback, everybody signs in"),
    new Option("--public-url <url>", "the address that the team uses; everybody signs in")
      .env("READBACK_PUBLIC_URL")
      .argParser(serverOrigin),
    new Option(
      "--trust-proxy <addresses>",
      "proxies that may name the visitor's address; loopback by default",
    ).env("READBACK_TRUST_PROXY"),
    new Option("--no-open", "do not open a browser"),
  ];
}

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError("It must be at most 65535.");
  return Number(text);
}

export function serverOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`)
    throw new InvalidArgumentError("It must look like https://readback.example.com, with no path.");
  return url.origin;
}

/** Serves until the process is told to stop. */
export async function startServer(call: Call<ServerOptions>, project: string): Promise<void> {
  const server = await listen(call, project);
  let closing: Promise<void> | undefined;
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void (closing ??= server.close()));
  const { url, listening, mode, ownerLink } = server;
  const data = describeDatabase(call.location);
  call.print({ url, listening, mode, ownerLink, data }, () =>
    [
      `Readback is at ${url}`,
      url !== listening && `It listens at ${listening}`,
      `Its data is in ${data}`,
      mode === "team" && "Team mode: everybody signs in.",
      ownerLink && `Become its first owner with this link. It works once, for a day:\n  ${ownerLink}`,
    ]
      .filter(Boolean)
      .join("\n"),
  );
  if (mode === "team" && url.startsWith("http:"))
    printNotice(
      "Over plain HTTP, others on the network can read passwords and transcripts. Put a TLS proxy in front, and give its address as --public-url.",
    );
  if (call.options.open && process.stdout.isTTY) {
    const { default: open } = await import("open");
    // The address is printed, so a machine with no browser loses nothing.
    await open(ownerLink ?? url).catch(() => undefined);
  }
}

async function listen(
  { options, location }: Call<ServerOptions>,
  project: string,
): Promise<Server.RunningServer> {
  const { serve } = (await import(pathToFileURL(packagePath("build/server/index.js")).href)) as typeof Server;
  const { port = DEFAULT_PORT, host, publicUrl, trustProxy } = options;
  const settings = { location, project, host: host || undefined, publicUrl, trustProxy };
  return serve({ ...settings, port }).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall === "getaddrinfo" || error.code === "EADDRNOTAVAIL")
      throw new Refusal(`${host} is not an address of this machine. --host 0.0.0.0 listens on all of them.`);
    if (error.code !== "EADDRINUSE") throw error;
    // A team, or its proxy, expects the port that it was told.
    if (options.port !== undefined || host || publicUrl)
      throw new Refusal(`Port ${port} is in use. Choose another with --port.`);
    printNotice(`Port ${port} is in use, so another was chosen.`);
    return serve({ ...settings, port: 0 });
  });
}
