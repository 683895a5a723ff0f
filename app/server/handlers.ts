// Every route under a project goes through these, so that none can forget to ask who is there.
import { type ActionFunctionArgs, data, type LoaderFunctionArgs } from "react-router";
import type { z } from "zod";
import { landingPage } from "~/domain/addresses";
import { Refusal, type RefusalKind } from "~/domain/refusal";
import { type Role, roleAllows } from "~/domain/role";
import { SAVING_HEADER, StaleEdit } from "~/domain/saving";
import { findProject } from "~/services/projects/projects";
import type { Person, Scope } from "~/services/scope";
import { type App, appContext } from "./app-context";
import { parsePlainly } from "./plain-input";
import { readInput } from "./read-input";
import { forgivingParameters } from "./stale-parameters";

// Anyone can post to these, signed in or not.
const MAX_SITE_FORM_BYTES = 100_000;

export const STATUS_OF: Record<RefusalKind, number> = {
  invalid: 400,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  unavailable: 503,
};

export interface ProjectCall {
  scope: Scope & { viewer: Person };
  app: App;
  request: Request;
  url: URL;
  params: Record<string, string | undefined>;
}

export type Refused = ReturnType<typeof data<{ error: string }>>;

/** A refusal becomes the page's error screen, or `{error}` with its status for a data request. */
export function projectLoader<Result>(
  load: (call: ProjectCall) => Promise<Result>,
  role: Role = "viewer",
): (args: LoaderFunctionArgs) => Promise<Result> {
  return async (args) => {
    try {
      const call = await enter(args, role);
      return await forgivingParameters(call.url, (url) => load({ ...call, url }));
    } catch (error) {
      throw refused(error);
    }
  };
}

/** A loader whose address has parameters; an empty one is absent. The blindness test tries every value that `query` allows. */
export function queryLoader<Query, Result>(
  query: z.ZodType<Query>,
  load: (call: ProjectCall & { query: Query }) => Promise<Result>,
  role?: Role,
): (args: LoaderFunctionArgs) => Promise<Result> {
  const loader = projectLoader((call) => {
    const given = [...call.url.searchParams].filter(([, value]) => value !== "");
    return load({ ...call, query: parsePlainly(query, { ...Object.fromEntries(given), ...call.params }) });
  }, role);
  return Object.assign(loader, { query });
}

/** Takes a form or JSON. A refusal is returned as `{error}`, so that the form keeps what was typed. */
export function projectAction<Input, Result>(
  role: Role,
  schema: z.ZodType<Input>,
  act: (call: ProjectCall & { input: Input }) => Promise<Result>,
): (args: ActionFunctionArgs) => Promise<Result | Refused> {
  return projectUpload(role, async (call) =>
    act({ ...call, input: parsePlainly(schema, await readInput(call.request)) }),
  );
}

/** An action that reads the request's body itself. */
export function projectUpload<Result>(
  role: Role,
  act: (call: ProjectCall) => Promise<Result>,
): (args: ActionFunctionArgs) => Promise<Result | Refused> {
  return async (args) => {
    try {
      return await act(await enter(args, role));
    } catch (error) {
      return refused(error);
    }
  };
}

/** An action outside any project. It decides for itself who may use it. */
export function siteAction<Input, Result>(
  schema: z.ZodType<Input>,
  act: (input: Input, args: ActionFunctionArgs) => Promise<Result>,
): (args: ActionFunctionArgs) => Promise<Result | Refused> {
  return async (args) => {
    try {
      return await act(parsePlainly(schema, await readInput(args.request, MAX_SITE_FORM_BYTES)), args);
    } catch (error) {
      return refused(error);
    }
  };
}

export function requireRole({ role }: Scope, needed: Role): void {
  if (!roleAllows(role, needed))
    throw new Refusal(`This needs the ${needed} role, and yours is ${role}.`, "forbidden");
}

/** Anything but a refusal is thrown on. */
export function refused(error: unknown): Refused {
  const refusal = error instanceof Error && error.cause instanceof Refusal ? error.cause : error;
  if (!(refusal instanceof Refusal)) throw error;
  const stale = refusal instanceof StaleEdit && { theirs: refusal.theirs };
  return data({ error: refusal.message, ...stale }, { status: STATUS_OF[refusal.kind] });
}

/** The person behind a request, or a redirect to where they can say who they are. */
export async function requireVisitor({ context, request, url }: LoaderFunctionArgs): Promise<Person> {
  const { access } = context.get(appContext);
  const person = await access.identify(request);
  if (!person) throw access.askWhoIsThere(pageBehind(request, url));
  const author = request.headers.get(SAVING_HEADER);
  if (author && author !== String(person.id))
    throw new Refusal(
      "Somebody else is using this browser now. What you wrote waits here until you are back.",
      "forbidden",
    );
  return person;
}

/** The page that was asked for, or else the one that sent a form or fetched data. */
function pageBehind(request: Request, url: URL): string {
  const asked = url.pathname + url.search;
  const referer = request.headers.get("Referer");
  if (landingPage(asked) === asked || !referer?.startsWith(`${url.origin}/`)) return landingPage(asked);
  return landingPage(referer.slice(url.origin.length));
}

async function enter(args: LoaderFunctionArgs, needed: Role): Promise<ProjectCall> {
  const { request, params, url } = args;
  const app = args.context.get(appContext);
  const person = await requireVisitor(args);
  const project = await findProject(app.store.db, params.project ?? "");
  const role = project && (await app.access.roleIn(project, person));
  if (!project || !role)
    throw new Refusal("There is no such project, or you are not a member of it.", "not-found");
  const scope = { store: app.store, project, viewer: person, role };
  requireRole(scope, needed);
  app.upkeep.nudge();
  return { scope, app, request, url, params };
}
