import type { ReactNode } from "react";
import { useVisitor } from "../layout/visitor";
import { PrimaryLink } from "./page-link";

interface AnswerProps {
  /** What the page found, in one plain sentence. */
  says: ReactNode;
  /** The one next step: a `PrimaryLink` or a button. */
  next?: ReactNode;
  /** Why, or what follows from it, in a sentence or two. */
  children?: ReactNode;
}

/** The first thing under a page's title. */
export function Answer({ says, next, children }: AnswerProps): ReactNode {
  return (
    <section aria-label="In short" className="panel flex flex-wrap items-center gap-x-8 gap-y-3 p-4.5">
      <div className="min-w-0 flex-1 basis-80 wrap-anywhere">
        <p className="text-base font-semibold text-pretty">{says}</p>
        {children && (
          <div className="mt-1 flex max-w-3xl flex-col gap-1 text-muted empty:hidden">{children}</div>
        )}
      </div>
      {next}
    </section>
  );
}

/** The answer of any page in a project that is still empty. */
export function NoTrials({ children }: { children: ReactNode }): ReactNode {
  const next = useVisitor().may("owner") && <PrimaryLink to="/import">Import trials</PrimaryLink>;
  return (
    <Answer says="This project has no trials yet." next={next}>
      {children}
    </Answer>
  );
}
