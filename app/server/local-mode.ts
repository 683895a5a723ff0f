// On loopback there is no password: whoever is at this machine gives a name.
import { parse, serialize } from "cookie";
import type { RequestHandler } from "express";
import { redirect } from "react-router";
import { localPerson } from "~/services/projects/people";
import type { Store } from "~/services/store";
import type { Access } from "./app-context";
import { LOOPBACK_HOST } from "./own-address";
import { turnAway } from "./turn-away";

const NAME_COOKIE = "readback_name";
const YEAR_SECONDS = 365 * 24 * 60 * 60;
const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];

export function localAccess(store: Store): Access {
  return {
    mode: "local",
    identify: async (request) => {
      const name = parse(request.headers.get("Cookie") ?? "")[NAME_COOKIE]?.trim();
      return name ? localPerson(store, name) : null;
    },
    roleIn: async () => "owner",
    askWhoIsThere: (next) => redirect(`/name?${new URLSearchParams({ next })}`),
  };
}

export function nameCookie(name: string): string {
  return serialize(NAME_COOKIE, name, { path: "/", httpOnly: true, sameSite: "lax", maxAge: YEAR_SECONDS });
}

/** Without sign-in, nobody may reach this server through a proxy, or by pointing their own name at loopback. */
export const refuseForeignRequests: RequestHandler = (request, response, next) => {
  const { host = "", origin } = request.headers;
  const proxied = PROXY_HEADERS.some((name) => name in request.headers);
  if (!proxied && LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`))
    return next();
  turnAway(
    response,
    "forbidden",
    "Readback is in local mode, and answers only its own pages on localhost. To share it, start it with --public-url.",
  );
};
