import * as build from "virtual:react-router/server-build";
import { createRequestHandler } from "@react-router/express";
import compression from "compression";
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import staticCompressed from "express-static-gzip";
import {
  type HandleErrorFunction,
  isRouteErrorResponse,
  RouterContextProvider,
  type ServerBuild,
} from "react-router";
import { Refusal } from "~/domain/refusal";
import { SAVING_HEADER } from "~/domain/saving";
import { packagePath } from "~/platform/package-root";
import { listProjects } from "~/services/projects/projects";
import { type App, addressContext, appContext } from "./app-context";
import { refuseCrossSiteRequests } from "./cross-site";
import { refuseForeignRequests } from "./local-mode";
import { log, logRequests } from "./log";
import { withoutPages } from "./saving";
import { securityHeaders } from "./security-headers";
import { atPublicUrl } from "./team-mode";
import { turnAway } from "./turn-away";

export interface ProxySettings {
  publicUrl?: string;
  /** Addresses or subnets, separated by commas, whose X-Forwarded-For is believed. */
  trustProxy?: string;
}

export function webApp(app: App, { publicUrl, trustProxy = "loopback" }: ProxySettings): Express {
  const web = express();
  web.disable("x-powered-by");
  web.use(securityHeaders);
  if (app.access.mode === "local") web.use(refuseForeignRequests);
  else trust(web, trustProxy);
  if (publicUrl) web.use(atPublicUrl(publicUrl));
  const forGood = { immutable: true, maxAge: "1y" };
  web.use(
    "/assets",
    staticCompressed(packagePath("build/client/assets"), {
      enableBrotli: true,
      orderPreference: ["br"],
      index: false,
      serveStatic: forGood,
    }),
  );
  // Over loopback, compressing an answer takes longer than sending it whole.
  if (app.access.mode === "team") web.use(compression());
  web.get("/favicon.svg", express.static(packagePath("build/client"), { maxAge: "1d" }));
  web.use((_request, response, next) => {
    // What a person may see changes with every label, so no answer may be reused.
    response.set("Cache-Control", "no-store");
    next();
  });
  web.get("/healthz", health(app));
  web.use(logRequests, refuseCrossSiteRequests);
  const routes = { ...build, entry: { module: { ...build.entry.module, handleError } } };
  const [pages, saves] = [routing(app, routes), routing(app, withoutPages(routes))];
  web.use((request, response, next) =>
    (request.get(SAVING_HEADER) === undefined ? pages : saves)(request, response, next),
  );
  web.use(lastResort);
  return web;
}

function routing(app: App, routes: ServerBuild): RequestHandler {
  return createRequestHandler({
    build: routes,
    mode: "production",
    getLoadContext: (request) => {
      const context = new RouterContextProvider();
      context.set(appContext, app);
      context.set(addressContext, request.ip ?? "");
      return context;
    },
  });
}

function trust(web: Express, proxies: string): void {
  try {
    web.set("trust proxy", proxies);
  } catch {
    throw new Refusal("--trust-proxy takes addresses or subnets, such as 10.0.0.0/8, separated by commas.");
  }
}

function health({ store }: App): RequestHandler {
  return async (_request, response) => {
    const ok = await listProjects(store).then(
      () => true,
      () => false,
    );
    response.status(ok ? 200 : 503).json({ ok });
  };
}

const handleError: HandleErrorFunction = (fault, { request }) => {
  if (!request.signal.aborted && !isRouteErrorResponse(fault)) log.error({ fault }, "a request failed");
};

// Express's own would send the stack to the browser, and print the message.
const lastResort: ErrorRequestHandler = (fault, _request, response, _next) => {
  log.error({ fault }, "a request failed");
  // A download that breaks off must not look whole.
  if (response.headersSent) response.destroy();
  else turnAway(response, "internal", "The server failed. Its log says where.");
};
