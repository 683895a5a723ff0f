import { type ReactNode, useEffect, useRef, useState } from "react";
import { Notice } from "../ui/notice";

/** A link or token of which the server keeps only a hash. */
export function ShownOnce({
  label,
  secret,
  children,
}: {
  label: string;
  secret: string;
  children: ReactNode;
}): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  useEffect(() => {
    // After the dialog that made it has handed the focus back to its button, which may be far down the page.
    const timer = setTimeout(() => input.current?.focus());
    return () => clearTimeout(timer);
  }, [secret]);
  function copy(): void {
    input.current?.select();
    // Over plain HTTP there is no clipboard, and the selection is copied by hand.
    navigator.clipboard?.writeText(secret).then(
      () => setCopied(secret),
      () => {},
    );
  }
  return (
    <Notice tone="good">
      {children}
      <div className="mt-2 flex gap-2">
        <input
          ref={input}
          aria-label={label}
          className="input min-w-0 flex-1 font-mono text-xs"
          readOnly
          value={secret}
          onFocus={({ target }) => target.select()}
        />
        <button type="button" className="button" onClick={copy}>
          {copied === secret ? "Copied" : "Copy"}
        </button>
      </div>
    </Notice>
  );
}
