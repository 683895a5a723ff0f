// A team server, and an OpenID Connect provider for it on loopback.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { isDeepStrictEqual } from "node:util";
import express from "express";
import { OAuth2Server } from "oauth2-mock-server";
import { onTestFinished } from "vitest";
import { testProject } from "./project";
import { joinThrough, PUBLIC_URL, serveTeam } from "./team";

// A colon, a space and a plus must all survive the encoding that RFC 6749 (2.3.1) asks for.
export const SECRET = "s3:cr et+/%";

function credentialsIn({ headers, body }) {
  const pair = Buffer.from(headers.authorization?.replace(/^Basic /, "") ?? "", "base64").toString();
  const decoded = pair.split(":").map((part) => decodeURIComponent(part.replaceAll("+", " ")));
  return {
    basic: headers.authorization && decoded,
    post: body.client_secret && [body.client_id, body.client_secret],
  };
}

/**
 * A provider that takes the client's secret in one way only. `lists` is what its discovery document says, and `spends`
 * that a refused request uses the code up.
 */
async function startProvider({ accepts, lists, spends }) {
  const provider = new OAuth2Server(undefined, undefined, { endpoints: { wellKnownDocument: "/unedited" } });
  await provider.issuer.keys.generate("RS256");
  const attempts = [];
  const front = express();
  front.get("/.well-known/openid-configuration", async (_request, response) => {
    const document = await (await fetch(`${provider.issuer.url}/unedited`)).json();
    response.json({
      ...document,
      token_endpoint_auth_methods_supported: lists?.map((way) => `client_secret_${way}`),
    });
  });
  const spent = new Set();
  front.post("/token", express.urlencoded(), (request, response, next) => {
    const given = Object.entries(credentialsIn(request)).filter(([, pair]) => pair);
    attempts.push(given.map(([way]) => way).join());
    if (!isDeepStrictEqual(given, accepts ? [[accepts, ["readback", SECRET]]] : [])) {
      if (spends) spent.add(request.body.code);
      response.status(401).json({ error: "invalid_client" });
    } else if (spent.has(request.body.code)) response.status(400).json({ error: "invalid_grant" });
    else next();
  });
  const server = front.use(provider.service.requestHandler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  provider.issuer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { provider, attempts };
}

export async function teamWithProvider({
  accepts = "basic",
  lists,
  spends = false,
  secret = SECRET,
}: Record<string, unknown> = {}) {
  const { provider, attempts } = await startProvider({ accepts, lists, spends });
  const scope = await testProject();
  const server = await serveTeam(scope.store.location, {
    READBACK_OIDC_ISSUER: provider.issuer.url,
    READBACK_OIDC_CLIENT_ID: "readback",
    READBACK_OIDC_CLIENT_SECRET: secret,
  });
  await joinThrough(server, server.ownerLink, "Reviewer A");
  /** Goes to the provider from this page, as somebody with these claims, and returns where that leads. */
  async function through(guest, page, claims, returner = guest) {
    provider.service.removeAllListeners("beforeTokenSigning");
    provider.service.on("beforeTokenSigning", ({ payload }) =>
      Object.assign(payload, { email_verified: true, ...claims }),
    );
    const { location } = await guest.post(page, { intent: "provider" });
    const back = (await fetch(location, { redirect: "manual" })).headers.get("location");
    return (await returner.get(back.replace(PUBLIC_URL, ""))).location;
  }
  return { scope, server, through, attempts };
}

export const B = { sub: "b", email: "b@example.com" };
