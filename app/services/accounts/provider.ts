// Single sign-on with an OpenID Connect provider.
import { type OAuth2Tokens, validateAuthorizationCode } from "better-auth/oauth2";
import { type GenericOAuthConfig, genericOAuth } from "better-auth/plugins/generic-oauth";
import { z } from "zod";

export const PROVIDER = "oidc";

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** As on the button: "Continue with …". */
  name: string;
}

type SecretGoesIn = "basic" | "post";

const DISCOVERY_TIMEOUT_MS = 10_000;
const discoverySchema = z.object({
  token_endpoint: z.string(),
  token_endpoint_auth_methods_supported: z.array(z.string()).nullish(),
});
const refusedClientSchema = z.union([
  z.object({ status: z.literal([401, 403]) }),
  z.object({ error: z.enum(["invalid_client", "invalid_request", "unauthorized_client"]) }),
]);

export function providerPlugin(
  oidc: OidcSettings,
  warn: (message: string) => void,
): ReturnType<typeof genericOAuth> {
  const discoveryUrl = `${oidc.issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  return genericOAuth({
    config: [
      {
        providerId: PROVIDER,
        discoveryUrl,
        clientId: oidc.clientId,
        clientSecret: oidc.clientSecret,
        getToken: oidc.clientSecret ? tokenExchange(discoveryUrl, oidc, warn) : undefined,
        scopes: ["openid", "email", "profile"],
        requireIdTokenVerification: true,
        disableImplicitSignUp: true,
        disableProviderLogout: true,
      },
    ],
  });
}

/**
 * HTTP Basic is the specification's default. But discovery lists what a provider offers, not what this client was
 * registered for, so a refusal is followed by the other way. That one goes first from then on, which also serves a
 * provider that spends the code on a refused request.
 */
function tokenExchange(
  discoveryUrl: string,
  { clientId, clientSecret }: OidcSettings,
  warn: (message: string) => void,
): GenericOAuthConfig["getToken"] {
  let preferred: SecretGoesIn | undefined;
  return async ({ code, codeVerifier, redirectURI }): Promise<OAuth2Tokens> => {
    const discovery = await fetch(discoveryUrl, { signal: AbortSignal.timeout(DISCOVERY_TIMEOUT_MS) });
    const { token_endpoint: tokenEndpoint, token_endpoint_auth_methods_supported: listed } =
      discoverySchema.parse(await discovery.json());
    const usual =
      listed?.includes("client_secret_post") && !listed.includes("client_secret_basic") ? "post" : "basic";
    const request = { code, codeVerifier, redirectURI, tokenEndpoint, options: { clientId, clientSecret } };
    for (const authentication of new Set([preferred ?? usual, "basic", "post"] as const)) {
      preferred = authentication;
      try {
        return await validateAuthorizationCode({ ...request, authentication });
      } catch (error) {
        if (!refusedClientSchema.safeParse(error).success) throw error;
      }
    }
    warn("The provider refused this client. Check READBACK_OIDC_CLIENT_ID and READBACK_OIDC_CLIENT_SECRET.");
    throw new Error("The provider refused this client");
  };
}
