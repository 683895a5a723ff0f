// Every route under /api/v1 is made here, from a description that the OpenAPI document is made from too.
import type { LoaderFunctionArgs } from "react-router";
import { z } from "zod";
import { stringifyExact } from "~/domain/exact-json";
import { Refusal } from "~/domain/refusal";
import type { Role } from "~/domain/role";
import type { Scope } from "~/services/scope";
import { appContext } from "../app-context";
import { requireRole } from "../handlers";
import { log } from "../log";
import { readInput } from "../read-input";
import { callerScope } from "./caller";
import { apiError } from "./errors";

export interface Operation<Query extends z.ZodObject = z.ZodObject, Body = unknown> {
  summary: string;
  description?: string;
  /** Viewer by default. */
  role?: Role;
  /** The address's parameters, those in its path too. */
  query: Query;
  body?: z.ZodType<Body>;
  /** In place of `body`: the request is a file, described by this sentence, that `run` reads itself. */
  file?: string;
  /** The fields that callers may rely on, or a sentence for an answer that is not JSON. */
  returns: z.ZodType | string;
  run(call: {
    scope: Scope;
    query: z.output<Query>;
    body: Body;
    request: Request;
    url: URL;
  }): Promise<object>;
}

export type Operations = Partial<Record<"GET" | "POST", Operation>>;

export interface Endpoint {
  (args: LoaderFunctionArgs): Promise<Response>;
  operations: Operations;
}

export function operation<Query extends z.ZodObject, Body = undefined>(
  spec: Operation<Query, Body>,
): Operation {
  return spec as unknown as Operation;
}

/** Export it as both `loader` and `action`, so that every method is answered in the API's own words. */
export function endpoint(operations: Operations): Endpoint {
  const answer = (args: LoaderFunctionArgs): Promise<Response> => perform(operations, args).catch(explain);
  return Object.assign(answer, { operations });
}

async function perform(operations: Operations, args: LoaderFunctionArgs): Promise<Response> {
  const { request, url, params } = args;
  const app = args.context.get(appContext);
  const scope = await callerScope(app, request, url);
  if (!scope) {
    const message =
      "Send a valid token as “Authorization: Bearer TOKEN”. Tokens are made under Settings, API tokens.";
    return apiError("unauthorized", message, { "WWW-Authenticate": "Bearer" });
  }
  const allowed = Object.keys(operations).join(", ");
  if (allowed === "")
    throw new Refusal("There is no such address. /api/v1/openapi.json lists them.", "not-found");
  const spec = operations[(request.method === "HEAD" ? "GET" : request.method) as keyof Operations];
  if (!spec) return apiError("method-not-allowed", `This address takes ${allowed}.`, { Allow: allowed });
  requireRole(scope, spec.role ?? "viewer");
  const given = [...url.searchParams].filter(([name, value]) => name !== "project" && value !== "");
  // Strict, because a mistyped filter would otherwise answer for everything.
  const query = parseInput(z.strictObject(spec.query.shape), { ...Object.fromEntries(given), ...params });
  const body = spec.body && parseInput(spec.body, await readInput(request));
  const result = await spec.run({ scope, query, body, request, url });
  app.upkeep.nudge();
  return result instanceof Response
    ? result
    : new Response(stringifyExact(result), { headers: { "Content-Type": "application/json" } });
}

function explain(error: unknown): Response {
  const refusal = error instanceof Error && error.cause instanceof Refusal ? error.cause : error;
  if (refusal instanceof Refusal) return apiError(refusal.kind, refusal.message);
  log.error({ fault: error }, "a request failed");
  return apiError("internal", "The server failed. Its log says where.");
}

/** A program is told the path of each fault. */
function parseInput<Input>(schema: z.ZodType<Input>, value: unknown): Input {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    [z.core.toDotPath(path), message.replace(/\.?$/, ".")].filter(Boolean).join(": "),
  );
  throw new Refusal(faults.join(" "));
}
