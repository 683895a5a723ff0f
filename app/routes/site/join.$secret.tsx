import type { ReactNode } from "react";
import { data, type LoaderFunctionArgs, redirectDocument, useLoaderData } from "react-router";
import { z } from "zod";
import { JoinScreen, type JoinScreenProps } from "~/components/accounts/join-screen";
import { Refusal } from "~/domain/refusal";
import { appContext } from "~/server/app-context";
import { refused, siteAction } from "~/server/handlers";
import { requireSignIn, wayIn } from "~/server/sign-in-routes";
import { resetPassword } from "~/services/accounts/passwords";
import { join, offerOf } from "~/services/join";

export async function loader(args: LoaderFunctionArgs): Promise<ReturnType<typeof data<JoinScreenProps>>> {
  const signIn = requireSignIn(args);
  const session = await signIn.session(args.request);
  const { store } = args.context.get(appContext);
  const offer = await offerOf(store, args.params.secret ?? "", session?.person).catch((error: unknown) => {
    if (error instanceof Refusal && error.kind === "not-found") return null;
    throw refused(error);
  });
  const signedIn = session && { email: session.email, person: session.person };
  return data({ offer, wayIn: wayIn(args), signedIn }, { status: offer ? 200 : 404 });
}

const name = z.string().optional();
const schema = z.discriminatedUnion("intent", [
  z.object({ intent: z.literal("create"), name, email: z.string(), password: z.string() }),
  z.object({ intent: z.literal("accept"), name }),
  z.object({ intent: z.literal("reset"), password: z.string() }),
  z.object({ intent: z.literal("provider") }),
]);

export const action = siteAction(schema, async (input, args) => {
  const signIn = requireSignIn(args);
  const { store } = args.context.get(appContext);
  const secret = args.params.secret ?? "";
  switch (input.intent) {
    case "create": {
      const { email, password } = input;
      const landing = await join(store, secret, { email, password }, input.name);
      return redirectDocument(landing, { headers: await signIn.withPassword(email, password) });
    }
    case "accept": {
      const session = await signIn.session(args.request);
      if (!session) throw new Refusal("You are signed out. Reload this page.", "forbidden");
      return redirectDocument(await join(store, secret, { userId: session.userId }, input.name));
    }
    case "reset": {
      const email = await resetPassword(store, secret, input.password);
      return redirectDocument("/", { headers: await signIn.withPassword(email, input.password) });
    }
    case "provider": {
      await offerOf(store, secret);
      const here = `/join/${secret}`;
      const { url, headers } = await signIn.toProvider(here, { from: here, newcomer: true });
      return redirectDocument(url, { headers });
    }
  }
});

export default function JoinPage(): ReactNode {
  return <JoinScreen {...useLoaderData<typeof loader>()} />;
}
