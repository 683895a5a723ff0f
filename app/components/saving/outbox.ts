// What is saved without making its author wait: labels and notes. Each is kept in the browser, and sent again and again,
// until the server says that it is on disk. So the action must take the same body twice without harm.
import { useSyncExternalStore } from "react";
import type { Version } from "~/domain/saving";
import { RequestFailed, TIMEOUT_MS } from "../ui/fetch-json";
import { keep, keptUnder, useAuthor } from "./kept";
import { send } from "./send";

const PREFIX = "unsent ";
const RETRY_MS = 1500;

export interface Posting<Body = object> {
  key: string;
  author: number;
  url: string;
  body: Body;
  kind: "label" | "note";
  /** Names it in a message. */
  title: string;
  /** What it is about. A later posting on a subject replaces an earlier one. */
  subject: string;
  /** What it says, in the fields that a conflict gives for the other version. */
  mine: Version;
}

export interface Unsent<Body = object> extends Posting<Body> {
  order: number;
  /** Of the last attempt. */
  failure?: RequestFailed;
}

const NONE: Unsent[] = [];
const listeners = new Set<() => void>();
const answerers = new Map<string, (result: never) => void>();
let unsent = NONE;
let sending: Promise<void> | undefined;
let retry: number | undefined;

/** What the person at the screen has not got through yet; with `url`, only what goes there. */
export function useOutbox<Body = object>(url?: string): Unsent<Body>[] {
  const author = useAuthor();
  const all = useSyncExternalStore(
    subscribe,
    () => unsent,
    () => NONE,
  );
  return all.filter((entry) => entry.author === author && (url ?? entry.url) === entry.url) as Unsent<Body>[];
}

export function post(posting: Posting): void {
  const entry = { ...posting, order: Math.max(Date.now(), (unsent.at(-1)?.order ?? 0) + 1) };
  keep(entry.author, PREFIX + entry.key, entry);
  publish([...unsent, entry]);
  void flush();
}

/** Hands over the action's result, just before the posting leaves the outbox. */
export function whenSent<Result>({ key }: Unsent, take: (result: Result) => void): void {
  answerers.set(key, take);
}

export function discard({ author, key }: Unsent): void {
  keep(author, PREFIX + key, undefined);
  answerers.delete(key);
  publish(unsent.filter((entry) => entry.key !== key));
}

/** Resolves when everything has been tried once. */
export function flush(): Promise<void> {
  sending ??= sendAll().finally(() => {
    sending = undefined;
  });
  return sending;
}

/** Takes up what this author left unsent on an earlier page or in another tab, and tries what was refused again. */
export function resume(author: number): void {
  const theirs = [
    ...unsent.filter((entry) => entry.author === author),
    ...keptUnder<Unsent>(author, PREFIX).values(),
  ];
  const byKey = new Map(theirs.map((entry) => [entry.key, { ...entry, failure: undefined }]));
  publish([...byKey.values()].sort((a, b) => a.order - b.order));
  void flush();
}

async function sendAll(): Promise<void> {
  // One at a time and in order, so that a correction never overtakes the label that it corrects.
  for (let entry = nextToSend(); entry; entry = nextToSend()) {
    const { key, url, body, author } = entry;
    try {
      const { result } = await send<never>(url, body, author, AbortSignal.timeout(TIMEOUT_MS));
      answerers.get(key)?.(result);
      discard(entry);
    } catch (failure) {
      if (!(failure instanceof RequestFailed)) throw failure;
      publish(unsent.map((other) => (other.key === key ? { ...other, failure } : other)));
      if (failure.isRefusal) continue;
      clearTimeout(retry);
      retry = window.setTimeout(() => void flush(), RETRY_MS);
      return;
    }
  }
}

function nextToSend(): Unsent | undefined {
  return unsent.find(({ failure }) => !failure?.isRefusal);
}

function publish(entries: Unsent[]): void {
  unsent = entries;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
