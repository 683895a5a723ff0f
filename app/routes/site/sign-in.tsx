import type { ReactNode } from "react";
import { type LoaderFunctionArgs, redirectDocument, useLoaderData } from "react-router";
import { z } from "zod";
import { Entrance, ProviderButton, type WayIn } from "~/components/accounts/entrance";
import { EmailField, PasswordField } from "~/components/accounts/fields";
import { SaveForm } from "~/components/saving/save-form";
import { SubmitButton } from "~/components/ui/field";
import { SmallPage } from "~/components/ui/page";
import { landingPage } from "~/domain/addresses";
import { appContext } from "~/server/app-context";
import { siteAction } from "~/server/handlers";
import { NOT_INVITED, requireSignIn, wayIn, withinRateLimit } from "~/server/sign-in-routes";
import { hasAccounts } from "~/services/accounts/accounts";

export async function loader(args: LoaderFunctionArgs): Promise<{ wayIn: WayIn; claimed: boolean }> {
  const session = await requireSignIn(args).session(args.request);
  // They have signed in meanwhile, in another tab.
  if (session?.person) throw redirectDocument(landingPage(args.url.searchParams.get("next")));
  return {
    wayIn: wayIn(args, session ? NOT_INVITED : undefined),
    claimed: await hasAccounts(args.context.get(appContext).store.db),
  };
}

const schema = z.union([
  z.object({ email: z.string(), password: z.string() }),
  z.object({ intent: z.literal("provider") }),
]);

export const action = siteAction(schema, async (input, args) => {
  const signIn = requireSignIn(args);
  const next = landingPage(args.url.searchParams.get("next"));
  if ("intent" in input) {
    const from = `/sign-in?${new URLSearchParams({ next })}`;
    const { url, headers } = await signIn.toProvider(next, { from, newcomer: false });
    return redirectDocument(url, { headers });
  }
  return withinRateLimit(args, input.email, async () =>
    redirectDocument(next, { headers: await signIn.withPassword(input.email, input.password) }),
  );
});

export default function SignInPage(): ReactNode {
  const page = useLoaderData<typeof loader>();
  if (!page.claimed) {
    return (
      <SmallPage title="Nobody owns this server yet">
        <p>Readback printed a link when it started. Open it to create the first account.</p>
      </SmallPage>
    );
  }
  return (
    <Entrance title="Sign in" wayIn={page.wayIn}>
      <ProviderButton name={page.wayIn.provider} />
      <SaveForm draft={false} className="flex flex-col gap-4">
        <EmailField autoFocus />
        <PasswordField label="Password" name="password" />
        <SubmitButton>Sign in</SubmitButton>
      </SaveForm>
      <p className="text-xs text-muted">
        New here? Open the invitation link that you were sent. Lost your password? Whoever runs this server
        can send you a link to choose a new one.
      </p>
    </Entrance>
  );
}
