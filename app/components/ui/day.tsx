import type { ReactNode } from "react";
// oxlint-disable-next-line no-restricted-imports -- this is the one place
import { day } from "~/domain/format";
import { useBrowserValue } from "./use-browser-value";

/** A date in the reader's time zone. The server cannot know that, so the page says UTC's date until it is hydrated. */
export function Day({ at }: { at: number | string }): ReactNode {
  const shown = useBrowserValue(
    () => day(at),
    () => day(at, "utc"),
  );
  return (
    <time dateTime={new Date(at).toISOString()} className="whitespace-nowrap">
      {shown}
    </time>
  );
}
