// What somebody has typed or chosen and not yet saved. Each tab has its own, so that two never write over each other;
// a tab that has none takes over the latest of another, which may have been closed.
import { useCallback, useSyncExternalStore } from "react";
import { useProjectPath } from "../layout/project-path";
import { keep, keptUnder, randomKey, useAuthor } from "./kept";

interface Kept {
  value: unknown;
  at: number;
}

const drafts = new Map<string, unknown>();
const listeners = new Set<() => void>();
let tab: string | undefined;

/** The draft of this name, if there is one, and a function that sets it, or drops it when given undefined. */
export function useDraft<Value>(
  name: string | false,
): [Value | undefined, (value: Value | undefined) => void] {
  const author = useAuthor();
  const place = `draft ${useProjectPath()()} ${name}\n`;
  const id = `${author} ${place}`;
  const drafted = author !== undefined && name !== false;

  const set = useCallback(
    (value: unknown) => {
      if (!drafted) return;
      drafts.set(id, value);
      keep(author, place + thisTab(), value === undefined ? value : { value, at: Date.now() });
      for (const listener of listeners) listener();
    },
    [drafted, author, place, id],
  );
  const subscribe = useCallback(
    (listener: () => void) => {
      listeners.add(listener);
      if (drafted && drafts.get(id) === undefined) {
        const taken = takeOver(author, place);
        if (taken) set(taken.value);
      }
      return () => listeners.delete(listener);
    },
    [drafted, author, place, id, set],
  );
  const draft = useSyncExternalStore(
    subscribe,
    () => drafts.get(id) as Value | undefined,
    () => undefined,
  );
  return [draft, set];
}

function takeOver(author: number, place: string): Kept | undefined {
  const all = [...keptUnder<Kept>(author, place)].sort(([, a], [, b]) => b.at - a.at);
  const [name, kept] = all.find(([each]) => each === place + thisTab()) ?? all[0] ?? [];
  if (name) keep(author, name, undefined);
  return kept;
}

/** The same after a reload. */
function thisTab(): string {
  try {
    tab ??= sessionStorage.getItem("readback tab") ?? randomKey();
    sessionStorage.setItem("readback tab", tab);
  } catch {
    tab ??= randomKey();
  }
  return tab;
}
