import type { ReactNode } from "react";
import { Link, type LoaderFunctionArgs, redirect, useLoaderData, useSearchParams } from "react-router";
import { z } from "zod";
import { SignOut } from "~/components/accounts/entrance";
import { NewPasswordField, PasswordField } from "~/components/accounts/fields";
import { FormButton } from "~/components/accounts/form-button";
import { Notice } from "~/components/ui/notice";
import { SmallPage } from "~/components/ui/page";
import { appContext } from "~/server/app-context";
import { siteAction } from "~/server/handlers";
import { requireSignIn, withinRateLimit } from "~/server/sign-in-routes";
import { hasPassword } from "~/services/accounts/passwords";
import type { Session } from "~/services/accounts/sign-in";

async function requireSession(args: LoaderFunctionArgs): Promise<Session> {
  const session = await requireSignIn(args).session(args.request);
  if (!session) throw args.context.get(appContext).access.askWhoIsThere("/account");
  return session;
}

export async function loader(
  args: LoaderFunctionArgs,
): Promise<{ name: string; email: string; usesPassword: boolean }> {
  const { person, email, userId } = await requireSession(args);
  return {
    name: person?.name ?? "Your account",
    email,
    usesPassword: await hasPassword(args.context.get(appContext).store, userId),
  };
}

export const action = siteAction(
  z.object({ current: z.string(), password: z.string() }),
  async (input, args) => {
    const session = await requireSession(args);
    return withinRateLimit(args, session.email, async () =>
      redirect("/account?changed", {
        headers: await requireSignIn(args).changePassword(session, input.current, input.password),
      }),
    );
  },
);

export default function AccountPage(): ReactNode {
  const { name, email, usesPassword } = useLoaderData<typeof loader>();
  const changed = useSearchParams()[0].has("changed");
  return (
    <SmallPage title={name}>
      <p className="text-muted wrap-anywhere">Signed in as {email}.</p>
      {changed && (
        <Notice tone="good">Your password is changed, and your other browsers are signed out.</Notice>
      )}
      <div className="flex flex-col gap-2">
        <Link to="/" className="button button-primary">
          Back to reviewing
        </Link>
        {usesPassword && (
          <FormButton
            verb="Change password"
            description="Your other browsers will be signed out."
            fields={{}}
          >
            <PasswordField label="Current password" name="current" />
            <NewPasswordField label="New password" />
          </FormButton>
        )}
        <SignOut />
      </div>
    </SmallPage>
  );
}
