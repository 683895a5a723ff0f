// The server's side of components/saving.
import type { ActionFunction, ServerBuild } from "react-router";
import { z } from "zod";
import type { SaveAnswer } from "~/domain/saving";

const ASKS_WHO = /^\/(?:sign-in|name)\?next=/;

/** A form's field that holds JSON. */
export const jsonField = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("It is not JSON.");
    return z.NEVER;
  }
});

/** The `seen` field of a `SaveForm` that edits something. */
export const seenSchema = jsonField.pipe(z.record(z.string(), z.string())).optional();

/** The same routes without their pages, so that every action answers in JSON and the form stays on screen. */
export function withoutPages(build: ServerBuild): ServerBuild {
  const routes = Object.entries(build.routes).map(([id, route]) => {
    const { action } = route?.module ?? {};
    return [id, { ...route, module: { action: action && answering(action as ActionFunction) } }];
  });
  return { ...build, routes: Object.fromEntries(routes) as ServerBuild["routes"] };
}

function answering(action: ActionFunction): ActionFunction {
  return async (args) => {
    const outcome: unknown = await Promise.resolve(action(args)).catch((thrown: unknown) => {
      if (thrown instanceof Response) return thrown;
      throw thrown;
    });
    if (outcome instanceof Response) return outcome.headers.has("Location") ? whereNext(outcome) : outcome;
    const { data, init } = hasInit(outcome) ? outcome : { data: outcome, init: null };
    return Response.json((init?.status ?? 200) < 400 ? { result: data } : data, init ?? undefined);
  };
}

function whereNext({ headers }: Response): Response {
  const to = headers.get("Location") ?? "/";
  const wholePage = headers.has("X-Remix-Reload-Document");
  const next = {
    to,
    replace: headers.has("X-Remix-Replace"),
    wholePage,
    asksWho: !wholePage && ASKS_WHO.test(to),
  };
  const cookies = headers.getSetCookie().map((cookie): [string, string] => ["Set-Cookie", cookie]);
  return Response.json({ result: null, next } satisfies SaveAnswer<null>, { headers: cookies });
}

/** Whether React Router's `data()` made it. */
function hasInit(outcome: unknown): outcome is { data: unknown; init: ResponseInit | null } {
  return (outcome as { type?: unknown } | null | undefined)?.type === "DataWithResponseInit";
}
