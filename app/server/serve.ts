// The entry of the server bundle.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createHttpTerminator } from "http-terminator";
import * as build from "virtual:react-router/server-build";
import { firstOwnerLink } from "~/services/accounts/links";
import { rememberServerUrl } from "~/services/accounts/server-settings";
import { openStore, type Store, type StoreLocation } from "~/services/store";
import { localAccess } from "./local-mode";
import { log } from "./log";
import { listeningAt, reachableAt } from "./own-address";
import { stopJobs } from "./run-job";
import { needsSignIn, teamAccess } from "./team-mode";
import { createUpkeep } from "./upkeep";
import { type ProxySettings, webApp } from "./web-app";

const UPLOAD_TIMEOUT_MS = 60 * 60 * 1000;

// Within the ten seconds that Docker allows before it kills.
const GRACE_MS = 8000;

export interface ServeOptions extends ProxySettings {
  location: StoreLocation;
  project: string;
  port: number;
  host?: string;
}

export interface RunningServer {
  url: string;
  /** Where it answers on this machine. */
  listening: string;
  mode: "local" | "team";
  /** Until somebody has an account. */
  ownerLink?: string;
  close(): Promise<void>;
}

/** Every registered route, for the tests that walk them all. */
export const { routes } = build;

export async function serve(options: ServeOptions): Promise<RunningServer> {
  const store = await openStore(options.location);
  const server = createServer({ requestTimeout: UPLOAD_TIMEOUT_MS });
  try {
    return await start(server, store, options);
  } catch (error) {
    server.close().closeAllConnections();
    await store.close();
    throw error;
  }
}

async function start(server: Server, store: Store, options: ServeOptions): Promise<RunningServer> {
  const { host = "127.0.0.1", publicUrl } = options;
  const team = await needsSignIn(store, host, publicUrl);
  const terminator = createHttpTerminator({ server, gracefulTerminationTimeout: GRACE_MS });
  await once(server.listen(options.port, host), "listening");
  const { port } = server.address() as AddressInfo;
  const url = publicUrl ?? reachableAt(host, port);
  const upkeep = createUpkeep(store);
  // Sign-in needs the port, so a request that comes before it is ready waits.
  const ready = Promise.resolve(team ? teamAccess(store, url) : localAccess(store)).then((access) =>
    webApp({ store, access, upkeep, url, firstProject: options.project }, options),
  );
  server.on(
    "request",
    (request, response) =>
      void ready.then(
        (web) => web(request, response),
        () => {},
      ),
  );
  await ready;
  upkeep.nudge();
  if (team) log.level = "info";
  if (team) await rememberServerUrl(store, url);
  const link = team ? await firstOwnerLink(store) : undefined;
  return {
    url,
    listening: listeningAt(host, port),
    mode: team ? "team" : "local",
    ownerLink: link && url + link.path,
    close: async () => {
      log.info("stopping");
      upkeep.stop();
      await terminator.terminate();
      stopJobs();
      await store.close();
    },
  };
}
