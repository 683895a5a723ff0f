// What a page and the server agree on when something is saved.
import { Refusal } from "./refusal";

/** Asks an action for a `SaveAnswer` in place of a page. Its value is the id of the author, if there is one. */
export const SAVING_HEADER = "Readback-Saving";

export interface SaveAnswer<Result> {
  result: Result;
  /** The action's redirect. `asksWho` says that it leads to signing in, and so that nothing was saved. */
  next?: { to: string; replace: boolean; wholePage: boolean; asksWho: boolean };
}

/** Something that can be edited, as its form's fields show it. */
export type Version = Record<string, string>;

/** An edit of something that has changed since its author saw it. */
export class StaleEdit extends Refusal {
  constructor(
    readonly theirs: Version,
    message = "This was changed while you were editing it, so nothing was saved.",
  ) {
    super(message, "conflict");
  }
}

export function changedFields(seen: Version, current: Version): string[] {
  return Object.keys(current).filter((field) => field in seen && seen[field] !== current[field]);
}

/**
 * Call in the transaction that writes, once it is clear that the edit changes something: a retry is no conflict.
 * Without `seen`, as from the command line, the edit simply applies.
 */
export function refuseStale(seen: Version | undefined, current: Version): void {
  if (seen && changedFields(seen, current).length > 0) throw new StaleEdit(current);
}
