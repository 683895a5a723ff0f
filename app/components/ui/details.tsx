import { clsx } from "clsx";
import type { ReactNode } from "react";

interface DetailsProps {
  summary?: ReactNode;
  open?: boolean;
  className?: string;
  children: ReactNode;
}

/** A method or a secondary figure, a click away, inside a panel or a form. */
export function Details({
  summary = "How this is computed",
  open,
  className,
  children,
}: DetailsProps): ReactNode {
  return (
    <details open={open} className={clsx("min-w-0", className)}>
      <summary className="disclosure w-fit text-[13px] text-muted hover:text-ink">{summary}</summary>
      <div className="mt-2 flex flex-col gap-3 [&>p]:max-w-3xl">{children}</div>
    </details>
  );
}

interface FoldedPanelProps {
  title: string;
  /** What is inside, in a few words. */
  hint?: ReactNode;
  /** No padding, for a table or list. */
  flush?: boolean;
  open?: boolean;
  children: ReactNode;
}

/** A whole panel that most readers can do without. Neighbours join into one list. */
export function FoldedPanel({ title, hint, flush, open, children }: FoldedPanelProps): ReactNode {
  return (
    <details open={open} className="panel folded">
      <summary className="disclosure px-3.5 py-2.5">
        <h2 className="mr-3 inline font-semibold">{title}</h2>{" "}
        {hint && <span className="text-[13px] text-muted max-sm:block">{hint}</span>}
      </summary>
      <div className={clsx("border-t", flush ? "relative overflow-x-auto" : "flex flex-col gap-3 p-3.5")}>
        {children}
      </div>
    </details>
  );
}
