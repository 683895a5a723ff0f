import type { ReactNode } from "react";
import { isRouteErrorResponse, useRouteError } from "react-router";
import { SmallPage } from "../ui/page";

const FAILED = {
  title: "This page could not be shown",
  cause: "The server failed or cannot be reached. Your saved labels are safe.",
};

/** Trying again would change nothing for these. */
const REFUSED: Record<number, typeof FAILED> = {
  400: { title: "This address cannot be opened", cause: "Part of it may be missing or mistyped." },
  403: { title: "This page is not open to you", cause: "Ask an owner of the project." },
  404: { title: "Not found", cause: "There is nothing at this address." },
};

export function ErrorScreen({ home = "/" }: { home?: string }): ReactNode {
  const error = useRouteError();
  const response = isRouteErrorResponse(error) ? error : undefined;
  const refused = response && REFUSED[response.status];
  const { title, cause } = refused ?? FAILED;
  return (
    <SmallPage title={title}>
      <p role="alert" className="wrap-anywhere whitespace-pre-line">
        {(response?.data as { error?: string } | undefined)?.error ?? cause}
      </p>
      <div className="flex gap-2">
        {!refused && (
          <button type="button" className="button button-primary" onClick={() => location.reload()}>
            Try again
          </button>
        )}
        <a className={refused ? "button button-primary" : "button"} href={home}>
          Go home
        </a>
      </div>
    </SmallPage>
  );
}
