import type { ReactNode } from "react";
import { type LoaderFunctionArgs, redirect, redirectDocument, useLoaderData } from "react-router";
import { z } from "zod";
import { SaveForm } from "~/components/saving/save-form";
import { NameField, SubmitButton } from "~/components/ui/field";
import { SmallPage } from "~/components/ui/page";
import { landingPage } from "~/domain/addresses";
import { appContext } from "~/server/app-context";
import { siteAction } from "~/server/handlers";
import { nameCookie } from "~/server/local-mode";
import { localPerson, localReviewerNames } from "~/services/projects/people";
import type { Store } from "~/services/store";

const NAMES_OFFERED = 12;

/** On a team server a name proves nothing. */
function localStore({ context }: LoaderFunctionArgs): Store {
  const { access, store } = context.get(appContext);
  if (access.mode === "team") throw redirect("/account");
  return store;
}

export async function loader(args: LoaderFunctionArgs): Promise<{ names: string[] }> {
  return { names: (await localReviewerNames(localStore(args))).slice(0, NAMES_OFFERED) };
}

export const action = siteAction(z.object({ name: z.string() }), async ({ name }, args) => {
  const person = await localPerson(localStore(args), name);
  // A whole new page, so that nothing fetched for the last reviewer stays in the browser.
  return redirectDocument(landingPage(args.url.searchParams.get("next")), {
    headers: { "Set-Cookie": nameCookie(person.name) },
  });
});

export default function NamePage(): ReactNode {
  const { names } = useLoaderData<typeof loader>();
  return (
    <SmallPage title="Who is reviewing?">
      <SaveForm draft={false} className="flex flex-col gap-4">
        <NameField
          label="Your name"
          hint="It goes on your labels. On this machine there is no password."
          autoFocus
        />
        <SubmitButton>Continue</SubmitButton>
      </SaveForm>
      {names.length > 0 && (
        <SaveForm draft={false} className="flex flex-wrap items-center gap-2 border-t pt-4">
          <span className="text-muted">Or go on as</span>
          {names.map((name) => (
            <button key={name} type="submit" name="name" value={name} className="button">
              {name}
            </button>
          ))}
        </SaveForm>
      )}
    </SmallPage>
  );
}
