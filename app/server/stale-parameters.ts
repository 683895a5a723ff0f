// A bookmark outlives a run, and Back outlives a merge. A parameter that no longer works never costs a person the page.
import { replace } from "react-router";
import { IGNORED } from "~/domain/addresses";
import { Refusal } from "~/domain/refusal";

/** Of this many parameters, each one and each pair is suspected before all are. */
const MOST_SUSPECTS = 12;

/**
 * Loads a page. If its address is refused, it is sent on to the same address without the parameters at fault, which it
 * then names. Downloads and data requests stay strict: without its filter, an export would hold everything.
 */
export async function forgivingParameters<Result>(
  url: URL,
  load: (url: URL) => Promise<Result>,
): Promise<Result> {
  try {
    return await load(url);
  } catch (error) {
    if (!blamesAddress(error) || /^\/p\/[^/]+\/data\//.test(url.pathname)) throw error;
    for (const names of suspectsIn(url)) {
      const without = new URL(url);
      for (const name of names) without.searchParams.delete(name);
      if (await load(without).then(() => false, blamesAddress)) continue;
      without.searchParams.set(IGNORED, names.join());
      // In the place of the stale address, so that Back can go past it.
      throw replace(without.pathname + without.search);
    }
    throw error;
  }
}

function blamesAddress(error: unknown): boolean {
  return error instanceof Refusal && (error.kind === "invalid" || error.kind === "not-found");
}

/** The fewest first. */
function suspectsIn({ searchParams }: URL): string[][] {
  const all = [...new Set(searchParams.keys())].filter((name) => name !== IGNORED);
  const some = all.slice(0, MOST_SUSPECTS);
  const pairs = some.flatMap((name, index) => some.slice(index + 1).map((other) => [name, other]));
  return [...some.map((name) => [name]), ...pairs, ...(all.length > 2 ? [all] : [])];
}
