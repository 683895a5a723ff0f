import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { useVisitor } from "../layout/visitor";

/** Saves a file. A browser saves whatever comes back, even the sign-in page, so it first asks whether the session holds. */
export function DownloadLink({ href, children, ...link }: ComponentProps<"a"> & { href: string }): ReactNode {
  const { mode } = useVisitor();
  async function download(event: MouseEvent): Promise<void> {
    event.preventDefault();
    const account = await fetch("/account", { method: "HEAD", redirect: "manual" }).catch(() => undefined);
    // Loading the page again leads through signing in, and back here.
    if (account?.type === "opaqueredirect") location.reload();
    else Object.assign(document.createElement("a"), { href, download: "" }).click();
  }
  return (
    <a {...link} href={href} download onClick={mode === "team" ? (event) => void download(event) : undefined}>
      {children}
    </a>
  );
}
