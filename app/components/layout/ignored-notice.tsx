import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { IGNORED } from "~/domain/addresses";
import { Notice } from "../ui/notice";

/** Anyone can write a link, so only these words of ours are ever shown. */
const NAMES = new Map(
  Object.entries({
    q: "search",
    run: "run",
    before: "run",
    after: "run",
    mode: "failure mode",
    round: "round",
    trial: "trial",
    since: "date",
    selection: "selection",
  }),
);

/** Says that the page is shown without a part of the address that was asked for. */
export function IgnoredNotice(): ReactNode {
  const [query] = useSearchParams();
  const ignored = query.get(IGNORED)?.split(",");
  if (!ignored) return null;
  const rest = new URLSearchParams([...query].filter(([name]) => name !== IGNORED));
  const named = [...new Set(ignored.map((name) => NAMES.get(name) ?? "filter"))];
  return (
    <div className="mx-auto w-full max-w-285 px-4 pt-4 sm:px-5">
      <Notice
        tone="warning"
        action={
          <Link className="button button-small" to={`?${rest}`} replace preventScrollReset>
            Dismiss
          </Link>
        }
      >
        The {named.join(" and ")} in this link could not be used, so this is the nearest page. Something may
        have been removed since the link was made.
      </Notice>
    </div>
  );
}
