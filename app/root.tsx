import type { ReactNode } from "react";
import { Links, Meta, Outlet, Scripts, ScrollRestoration } from "react-router";
import { NonceContext } from "~/components/layout/nonce";
import { ErrorScreen } from "~/components/layout/error-screen";
import { AuthorGone } from "~/components/saving/author-gone";
import { CutPaste } from "~/components/saving/cut-paste";
import { UnsentWork } from "~/components/saving/unsent-work";
import { use, useEffect } from "react";
import "./styles.css";

export function Layout({ children }: { children: ReactNode }): ReactNode {
  const nonce = use(NonceContext);
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="/favicon.svg" />
        <Meta />
        <Links nonce="" />
      </head>
      <body className="has-[>[data-cover]]:invisible">
        {children}
        <UnsentWork />
        <CutPaste />
        <AuthorGone />
        <ScrollRestoration nonce={nonce} />
        <Scripts nonce={nonce} />
      </body>
    </html>
  );
}

export default function Root(): ReactNode {
  // Marks the moment from which keys work.
  useEffect(() => document.body.setAttribute("data-ready", ""), []);
  return <Outlet />;
}

export const ErrorBoundary = ErrorScreen;
