import { type ReactNode, useEffect, useState } from "react";
import { plural } from "~/domain/format";

/** A browser drops the end of a paste that is too long for its field, and says nothing. */
export function CutPaste(): ReactNode {
  const [limit, setLimit] = useState<number>();
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const measure = ({ target: field, clipboardData }: ClipboardEvent): void => {
      if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
      const kept = field.value.length - ((field.selectionEnd ?? 0) - (field.selectionStart ?? 0));
      const pasted = clipboardData?.getData("text").replaceAll("\r", "").trimEnd().length ?? 0;
      setLimit(field.maxLength >= 0 && kept + pasted > field.maxLength ? field.maxLength : undefined);
    };
    document.addEventListener("paste", measure, { signal });
    document.addEventListener("focusin", () => setLimit(undefined), { signal });
    return () => listening.abort();
  }, []);
  return (
    limit !== undefined && (
      <p
        role="alert"
        className="panel fixed inset-x-3 top-12 z-60 mx-auto w-fit border-warn bg-warn-soft px-3.5 py-2 shadow-lg"
      >
        The end of what you pasted was left out. This field holds {plural(limit, "character")}.
      </p>
    )
  );
}
