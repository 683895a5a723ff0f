// Tabs share one sign-in. When it passes to somebody else, a tab that was left open still shows its author's verdicts and
// drafts, so it is covered until they are back. A reload would open its trial in the newcomer's name.
import { type ReactNode, useEffect, useState } from "react";
import { useMatch } from "react-router";
import { useAuthor } from "./kept";
import { resume } from "./outbox";

export function AuthorGone(): ReactNode {
  const author = useAuthor();
  const signedOut = useMatch("/sign-in") !== null;
  const [gone, setGone] = useState<number>();
  useEffect(() => {
    const tabs = new BroadcastChannel("readback author");
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target
    if (author !== undefined || signedOut) tabs.postMessage(author ?? null);
    let away = false;
    tabs.addEventListener("message", ({ data: present }: MessageEvent<number | null>) => {
      // What the server refused meanwhile can now be sent.
      if (away && present === author) resume(author);
      away = present !== author;
      setGone(away ? author : undefined);
    });
    return () => tabs.close();
  }, [author, signedOut]);
  if (gone === undefined || gone !== author) return null;
  return (
    // As a dialog, it also stops the keys.
    <div
      data-cover
      role="dialog"
      aria-label="This page is hidden"
      className="pointer-events-auto visible fixed inset-0 z-50 flex flex-col items-center justify-center gap-3 px-5 text-center"
    >
      <h1 className="text-xl font-semibold">The person who opened this page has left</h1>
      <p className="max-w-md text-muted">It is hidden until they are back. What they wrote is kept.</p>
      <a className="button" href="/">
        Go home
      </a>
    </div>
  );
}
