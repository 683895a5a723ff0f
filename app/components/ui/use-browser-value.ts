import { useSyncExternalStore } from "react";

const neverChanges = (): (() => void) => () => {};

/** What only the browser knows. Until the page is hydrated, it is the server's guess. */
export function useBrowserValue(known: () => string, guess: () => string): string {
  return useSyncExternalStore(neverChanges, known, guess);
}
