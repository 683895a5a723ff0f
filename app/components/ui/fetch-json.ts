import type { Version } from "~/domain/saving";

export const SIGNED_OUT = "You are signed out.";

/** A request that the server answered with a refusal, or that never reached it (status 0). */
export class RequestFailed extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** After a stale edit, what is stored. */
    readonly theirs?: Version,
  ) {
    super(message);
  }

  /** The server answered no, so trying again unchanged will not help. */
  get isRefusal(): boolean {
    return [400, 403, 404, 409].includes(this.status);
  }
}

export const TIMEOUT_MS = 30_000;

/** Gets a data route, or asks it a question in `body`, without the router reloading the page's data. */
export function fetchJson<Result>(url: string, body?: unknown): Promise<Result> {
  return fetchAnswer(url, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...(body !== undefined && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    }),
  });
}

export async function fetchAnswer<Result>(url: string, request: RequestInit): Promise<Result> {
  const response = await fetch(url, { redirect: "manual", ...request }).catch(() => {
    throw new RequestFailed("The server cannot be reached.", 0);
  });
  if (response.type === "opaqueredirect")
    throw new RequestFailed(`${SIGNED_OUT} Reload the page to sign in.`, 401);
  const result: unknown = await response.json().catch(() => undefined);
  if (response.ok && result !== undefined) return result as Result;
  const { error, theirs } = (result ?? {}) as { error?: string; theirs?: Version };
  throw new RequestFailed(error ?? `The server failed (status ${response.status}).`, response.status, theirs);
}
