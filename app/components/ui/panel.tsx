import { clsx } from "clsx";
import { type ReactNode, useId } from "react";

interface PanelProps {
  title: ReactNode;
  /** Beside the title, in a few quiet words. */
  hint?: ReactNode;
  /** On the far right: a link, a choice or a button. */
  aside?: ReactNode;
  /** No padding, for a table or list. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, hint, aside, flush, className, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className={clsx("panel", className)}>
      <div className="panel-head">
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        <div className="min-w-0 grow text-[13px] text-muted empty:hidden">{hint}</div>
        {aside && <div className="flex flex-wrap items-center gap-2 text-[13px] text-muted">{aside}</div>}
      </div>
      <div className={flush ? "relative overflow-x-auto" : "flex flex-col gap-3 p-3.5"}>{children}</div>
    </section>
  );
}

/** In place of a list with nothing in it: say why, and what to do. */
export function Empty({ children, action }: { children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col items-center gap-3 px-6 py-8 text-center">
      <p className="max-w-lg text-muted">{children}</p>
      {action}
    </div>
  );
}
