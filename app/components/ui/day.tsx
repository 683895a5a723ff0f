import { type ReactNode, useSyncExternalStore } from "react";
import { day } from "~/domain/format";

const neverChanges = (): (() => void) => () => {};

/** A date in the reader's time zone. The server cannot know that, so the page says UTC's date until it is hydrated. */
export function Day({ at }: { at: number | string }): ReactNode {
  const shown = useSyncExternalStore(
    neverChanges,
    () => day(at),
    () => day(at, "utc"),
  );
  return (
    <time dateTime={new Date(at).toISOString()} className="whitespace-nowrap">
      {shown}
    </time>
  );
}
