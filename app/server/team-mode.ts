// Beyond this machine, everybody signs in.
import type { RequestHandler } from "express";
import { redirect } from "react-router";
import { Refusal } from "~/domain/refusal";
import { hasAccounts } from "~/services/accounts/accounts";
import type { OidcSettings } from "~/services/accounts/provider";
import type { SignIn } from "~/services/accounts/sign-in";
import { roleIn } from "~/services/projects/people";
import type { Store } from "~/services/store";
import type { Access } from "./app-context";
import { log } from "./log";

const LOOPBACK = new Set(["localhost", "127.0.0.1", "::1"]);

/** A store with accounts stays in team mode, so a forgotten option cannot open it to a proxy in front. */
export async function needsSignIn(store: Store, host: string, publicUrl?: string): Promise<boolean> {
  return publicUrl !== undefined || !LOOPBACK.has(host) || hasAccounts(store.db);
}

export async function teamAccess(store: Store, url: string): Promise<Access & { signIn: SignIn }> {
  const oidc = oidcSettings(process.env);
  const { createSignIn } = await import("~/services/accounts/sign-in");
  const signIn = await createSignIn(store, { url, oidc, warn: (reason) => log.warn({ reason }, "sign-in") });
  return {
    mode: "team",
    signIn,
    identify: async (request) => (await signIn.session(request))?.person ?? null,
    roleIn: (project, person) => roleIn(store.db, project.id, person.id),
    askWhoIsThere: (next) => redirect(`/sign-in?${new URLSearchParams({ next })}`),
  };
}

function oidcSettings(env: NodeJS.ProcessEnv): OidcSettings | undefined {
  const { READBACK_OIDC_ISSUER: issuer, READBACK_OIDC_CLIENT_ID: clientId } = env;
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId || !URL.canParse(issuer))
    throw new Refusal("Single sign-on needs both READBACK_OIDC_ISSUER (a URL) and READBACK_OIDC_CLIENT_ID.");
  return {
    issuer,
    clientId,
    clientSecret: env.READBACK_OIDC_CLIENT_SECRET || undefined,
    name: env.READBACK_OIDC_NAME || "single sign-on",
  };
}

/** Every request counts as made to the public address, whatever a proxy did with its headers. */
export function atPublicUrl(publicUrl: string): RequestHandler {
  const { host, protocol } = new URL(publicUrl);
  return (request, response, next) => {
    request.headers.host = host;
    delete request.headers["x-forwarded-host"];
    Object.defineProperty(request, "protocol", { value: protocol.slice(0, -1) });
    if (protocol === "https:") response.set("Strict-Transport-Security", "max-age=31536000");
    next();
  };
}
