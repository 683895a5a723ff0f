import type { ReactNode } from "react";

interface PageProps {
  title: string;
  /** One quiet line on what this is. What the page found goes in an `Answer`. */
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, actions, children }: PageProps): ReactNode {
  return (
    <main className="mx-auto flex w-full max-w-285 flex-col gap-3.5 px-4 pt-5 pb-12 sm:px-5">
      <title>{`${title} · Readback`}</title>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <div className="min-w-0 flex-1 basis-80">
          <h1 className="text-[22px] leading-8 font-semibold tracking-tight wrap-anywhere" dir="auto">
            {title}
          </h1>
          {lead && <p className="max-w-3xl text-muted">{lead}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </main>
  );
}

/** A page that stands alone, such as the one that asks for a name. */
export function SmallPage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex max-w-md flex-col gap-4 px-5 pt-[14vh] pb-10">
      <title>{`${title} · Readback`}</title>
      <p className="font-semibold [header+main_&]:hidden">Readback</p>
      <div className="panel flex flex-col gap-4 p-6">
        <h1 className="text-xl font-semibold">{title}</h1>
        {children}
      </div>
    </main>
  );
}
