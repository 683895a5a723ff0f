// Sessions, passwords and OIDC, by better-auth. It is slow to load, so only team mode imports this file.
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { eq } from "drizzle-orm";
import { MAX_PASSWORD_LENGTH } from "~/domain/password";
import { Refusal } from "~/domain/refusal";
import { accounts } from "~db/schema/accounts";
import type { Store } from "~db/store/store";
import type { Person } from "../scope";
import { emailKey, findAccount } from "./accounts";
import { forgetAttempts } from "./attempts";
import { authAdapter } from "./auth-adapter";
import { hashPassword, setPassword } from "./passwords";
import { type OidcSettings, PROVIDER, providerPlugin } from "./provider";
import { cookieSecret } from "./server-settings";

const SESSION_SECONDS = 30 * 24 * 60 * 60;

export interface SignInSettings {
  url: string;
  oidc?: OidcSettings;
  warn: (message: string) => void;
}

export interface Session {
  userId: string;
  email: string;
  /** Null between the provider's answer and the acceptance of an invitation. */
  person: Person | null;
}

/** The headers that these return carry the cookies to set. */
export interface SignIn {
  providerName: string | null;
  session(request: Request): Promise<Session | null>;
  withPassword(email: string, password: string): Promise<Headers>;
  changePassword(session: Session, current: string, next: string): Promise<Headers>;
  /** The way to the provider, and on to `next` or back to `from`. Only with a link in hand may somebody new come back. */
  toProvider(
    next: string,
    options: { from: string; newcomer: boolean },
  ): Promise<{ url: string; headers: Headers }>;
  fromProvider(request: Request): Promise<Response>;
  signOut(request: Request): Promise<Headers>;
}

export async function createSignIn(store: Store, { url, oidc, warn }: SignInSettings): Promise<SignIn> {
  const auth = betterAuth({
    baseURL: url,
    basePath: "/auth",
    secret: await cookieSecret(store),
    database: authAdapter(store),
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: MAX_PASSWORD_LENGTH },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    // Nobody has checked the address of a password account, so an equal address proves nothing.
    account: { accountLinking: { enabled: false }, updateAccountOnSignIn: false },
    databaseHooks: {
      // Readback never calls the provider again, so it keeps none of its tokens.
      account: {
        create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) },
      },
    },
    advanced: { cookiePrefix: "readback", useSecureCookies: url.startsWith("https:") },
    onAPIError: { errorURL: "/sign-in" },
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    logger: {
      level: "error",
      log: (_level, message) => warn(typeof message === "string" ? message : "failed"),
    },
    plugins: oidc ? [providerPlugin(oidc, warn)] : [],
  });
  await auth.$context;

  async function withPassword(
    email: string,
    password: string,
    ifWrong = "The email address or the password is wrong.",
  ): Promise<Headers> {
    const { headers } = await auth.api
      .signInEmail({ body: { email: emailKey(email), password }, returnHeaders: true })
      .catch(refuse(ifWrong));
    await forgetAttempts(store, email);
    return cookiesOf(headers);
  }

  return {
    providerName: oidc?.name ?? null,
    withPassword,
    session: async ({ headers }) => {
      const user = (await auth.api.getSession({ headers }))?.user;
      if (!user) return null;
      const account = await findAccount(store.db, eq(accounts.userId, user.id));
      return { userId: user.id, email: user.email, person: account?.person ?? null };
    },
    changePassword: async ({ userId, email }, current, next) => {
      const hash = await hashPassword(next);
      await withPassword(email, current, "Your current password is wrong.");
      await store.write((tx) => setPassword(tx, userId, hash));
      return withPassword(email, next);
    },
    toProvider: async (next, { from, newcomer }) => {
      const { headers, response } = await auth.api
        .signInSocial({
          body: { provider: PROVIDER, callbackURL: next, errorCallbackURL: from, requestSignUp: newcomer },
          returnHeaders: true,
        })
        .catch(
          refuse("The sign-in provider cannot be reached. Try again, or tell whoever runs this server."),
        );
      return { url: response.url ?? "/sign-in", headers: cookiesOf(headers) };
    },
    fromProvider: (request) => auth.handler(request),
    signOut: async ({ headers }) =>
      cookiesOf((await auth.api.signOut({ headers, returnHeaders: true })).headers),
  };
}

function refuse(message: string): (error: unknown) => never {
  return (error) => {
    throw isAPIError(error) && error.statusCode < 500 ? new Refusal(message) : error;
  };
}

function cookiesOf(headers: Headers): Headers {
  return new Headers(headers.getSetCookie().map((cookie): [string, string] => ["Set-Cookie", cookie]));
}
