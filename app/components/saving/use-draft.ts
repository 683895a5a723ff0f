// What somebody has typed or chosen and not yet saved. Each tab has its own, so that two never write over each other;
// a tab that has none takes over the latest of another, which may have been closed.
import { useCallback, useSyncExternalStore } from "react";
import { useProjectPath } from "../layout/project-path";
import { keep, keptNames, keptUnder, randomKey, useAuthor } from "./kept";

interface Kept {
  value: unknown;
  at: number;
}

const drafts = new Map<string, unknown>();
const listeners = new Set<() => void>();
let tab: string | undefined;

/** The draft, if there is one; a function that sets it, or drops it when given undefined; and one that reads it afresh. */
type DraftState<Value> = [Value | undefined, (value: Value | undefined) => void, () => Value | undefined];

/** Sets the draft of any name. */
export function useSetDraft(): (name: string, value: unknown) => void {
  const author = useAuthor();
  const prefix = usePrefix();
  return useCallback(
    (name, value) => {
      if (author === undefined) return;
      const place = `${prefix}${name}\n`;
      drafts.set(`${author} ${place}`, value);
      keep(author, place + thisTab(), value === undefined ? value : { value, at: Date.now() });
      for (const listener of listeners) listener();
    },
    [author, prefix],
  );
}

/** The names of the author's drafts that begin with `start`, in any tab. */
export function useDraftNames(start: string): string[] {
  const author = useAuthor();
  const prefix = usePrefix();
  const names = useSyncExternalStore(
    listen,
    () =>
      author === undefined
        ? ""
        : keptNames(author, prefix + start)
            .map((name) => name.slice(prefix.length).split("\n")[0])
            .sort((a = "", b = "") => a.localeCompare(b))
            .join("\n"),
    () => "",
  );
  return names.split("\n").filter(Boolean);
}

export function useDraft<Value>(name: string | false): DraftState<Value> {
  const author = useAuthor();
  const place = `${usePrefix()}${name}\n`;
  const id = `${author} ${place}`;
  const drafted = author !== undefined && name !== false;
  const setAny = useSetDraft();
  const set = useCallback(
    (value: unknown) => {
      if (name !== false) setAny(name, value);
    },
    [name, setAny],
  );
  const subscribe = useCallback(
    (listener: () => void) => {
      const stop = listen(listener);
      if (drafted && drafts.get(id) === undefined) {
        const taken = takeOver(author, place);
        if (taken) set(taken.value);
      }
      return stop;
    },
    [drafted, author, place, id, set],
  );
  const read = (): Value | undefined => drafts.get(id) as Value | undefined;
  return [useSyncExternalStore(subscribe, read, () => undefined), set, read];
}

function usePrefix(): string {
  return `draft ${useProjectPath()()} `;
}

function listen(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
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
