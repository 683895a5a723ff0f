// What the pages for signing in, joining and the account have in common.
import { type ActionFunctionArgs, data, type LoaderFunctionArgs, redirect } from "react-router";
import type { WayIn } from "~/components/accounts/entrance";
import { ATTEMPT_WINDOW_MINUTES, takeAttempt } from "~/services/accounts/attempts";
import type { SignIn } from "~/services/accounts/sign-in";
import { addressContext, appContext } from "./app-context";
import type { Refused } from "./handlers";

/** In local mode there is nothing to sign in to. */
export function requireSignIn({ context }: LoaderFunctionArgs): SignIn {
  const { signIn } = context.get(appContext).access;
  if (!signIn) throw redirect("/");
  return signIn;
}

/** Everything that checks a password goes through here. */
export async function withinRateLimit<Result>(
  { context }: ActionFunctionArgs,
  email: string,
  attempt: () => Promise<Result>,
): Promise<Result | Refused> {
  if (await takeAttempt(context.get(appContext).store, email, context.get(addressContext))) return attempt();
  return data(
    { error: `Too many attempts. Try again in ${ATTEMPT_WINDOW_MINUTES} minutes.` },
    { status: 429, headers: { "Retry-After": String(ATTEMPT_WINDOW_MINUTES * 60) } },
  );
}

// The codes with which better-auth comes back from the provider.
export const NOT_INVITED = "signup_disabled";
const PROVIDER_FAULTS = new Map([
  [
    NOT_INVITED,
    "You have no account here yet. Open the invitation link that you were sent, or ask an owner for one.",
  ],
  [
    "account_not_linked",
    "That email address has an account with a password here. Sign in with the password.",
  ],
  ["email_not_found", "The provider did not share your email address. Tell whoever runs this server."],
  [
    "invalid_code",
    "The provider did not confirm who you are. Try once more, then tell whoever runs this server.",
  ],
]);

/** What each page on the way in needs, to offer the provider and to notice that it was opened under another address. */
export function wayIn(args: LoaderFunctionArgs, fault = args.url.searchParams.get("error")): WayIn {
  return {
    origin: args.url.origin,
    provider: requireSignIn(args).providerName,
    fault: fault && (PROVIDER_FAULTS.get(fault) ?? "The provider did not sign you in. Try again."),
  };
}
