import { type ActionFunctionArgs, redirect, redirectDocument } from "react-router";
import { landingPage } from "~/domain/addresses";
import { requireSignIn } from "~/server/sign-in-routes";

export function loader(): Response {
  return redirect("/account");
}

export async function action(args: ActionFunctionArgs): Promise<Response> {
  const headers = await requireSignIn(args).signOut(args.request);
  // A whole new page, so that nothing fetched for this person stays in the browser.
  return redirectDocument(landingPage(args.url.searchParams.get("next")), { headers });
}
