// The address at which other people reach this server.
import { isIPv6 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import type { App } from "./app-context";

export const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const EVERY_INTERFACE = new Set(["0.0.0.0", "::"]);

/** As seen from this machine. */
export function listeningAt(host: string, port: number): string {
  if (host === "127.0.0.1" || EVERY_INTERFACE.has(host)) return `http://localhost:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** As seen from the network, where a number works without a name server. */
export function reachableAt(host: string, port: number): string {
  if (!EVERY_INTERFACE.has(host)) return listeningAt(host, port);
  const outward = Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .find(
      ({ internal, family, address }) => !internal && family === "IPv4" && !address.startsWith("169.254."),
    );
  return listeningAt(outward?.address ?? hostname().toLowerCase(), port);
}

/** For a link that is shown to be sent on: the address that the visitor used, unless it works only on this machine. */
export function originToShare(app: App, visited: URL): string {
  return LOOPBACK_HOST.test(visited.host) ? app.url : visited.origin;
}
