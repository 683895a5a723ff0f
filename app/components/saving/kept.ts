// Work that is not on the server yet. It waits in localStorage, which a reload or a crash leaves alone, under the id of
// its author: nobody else's pages read it.
import { useMatches } from "react-router";
import type { Person } from "~/services/scope";

/** What a browser with no room, or with storage turned off, could not take. */
const unstored = new Set<string>();

/** Who is at the screen, by the `person` in a loader's data. Nobody, on the pages that ask who is there. */
export function useAuthor(): number | undefined {
  return useMatches()
    .map(({ loaderData }) => (loaderData as { person?: Person } | null | undefined)?.person?.id)
    .find((id) => id !== undefined);
}

/** Undefined forgets it. */
export function keep(author: number, name: string, value: unknown): void {
  const key = keyOf(author, name);
  unstored.delete(key);
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    if (value !== undefined) unstored.add(key);
    addEventListener("beforeunload", warnOfLoss);
  }
}

/** The names that begin with `prefix` under which this author has something. */
export function keptNames(author: number, prefix: string): string[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(keyOf(author, prefix)))
      .map((key) => key.slice(keyOf(author, "").length));
  } catch {
    return [];
  }
}

export function keptUnder<Value>(author: number, prefix: string): Map<string, Value> {
  return new Map(
    keptNames(author, prefix).flatMap((name) => {
      // Another tab may have taken it away this moment.
      const text = localStorage.getItem(keyOf(author, name));
      return text === null ? [] : [[name, JSON.parse(text) as Value]];
    }),
  );
}

/** `crypto.randomUUID` is absent from a page that is served without TLS. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function keyOf(author: number, name: string): string {
  return `readback ${author} ${name}`;
}

function warnOfLoss(event: BeforeUnloadEvent): void {
  if (unstored.size > 0) event.preventDefault();
}
