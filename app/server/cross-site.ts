import type { RequestHandler } from "express";
import { turnAway } from "./turn-away";

// Fetching a trial's answers is recorded, so another site must not do that either.
const DATA_PATH = /^\/+(p\/[^/]+\/data|api)\//i;

/** Another site may link to a page. It may not act with a visitor's cookies. */
export const refuseCrossSiteRequests: RequestHandler = (request, response, next) => {
  const { origin, "sec-fetch-site": site } = request.headers;
  const own = `${request.protocol}://${request.host}`;
  const foreign = (origin !== undefined && origin !== own) || site === "cross-site" || site === "same-site";
  const onlyLooks = ["GET", "HEAD"].includes(request.method) && !DATA_PATH.test(request.path);
  if (!foreign || onlyLooks) return next();
  turnAway(
    response,
    "forbidden",
    `Readback takes this only from its own pages, at ${own}. Open it there, or ask whoever runs it to set its public address to the one that you use.`,
  );
};
