import { clsx } from "clsx";
import { type ReactNode, useRef } from "react";
import { Form, Link, useLocation, useNavigation } from "react-router";
import type { Project } from "~/services/scope";
import { PageLink } from "../ui/page-link";
import { useKey } from "../ui/use-key";
import { useProjectPath } from "./project-path";
import { useVisitor } from "./visitor";

const SCREENS = [
  { path: "", name: "Home" },
  { path: "/runs", name: "Runs", holds: ["/compare", "/import", "/trials", "/beside"] },
  { path: "/rounds", name: "Rounds", holds: ["/agreement", "/resolve", "/labels"] },
  { path: "/modes", name: "Failure modes" },
  { path: "/graders", name: "Graders" },
  { path: "/settings", name: "Settings" },
];

export function Header({ project, personName }: { project: Project; personName: string }): ReactNode {
  const path = useProjectPath();
  const { mode } = useVisitor();
  const loading = useNavigation().state !== "idle";
  const [, , , section] = useLocation().pathname.split("/");
  const here = section ? `/${section}` : "";
  const current = SCREENS.find((screen) => screen.path === here || screen.holds?.includes(here));
  return (
    <header className="relative flex flex-wrap items-center gap-x-4 border-b bg-surface px-4 sm:px-4.5">
      <PageLink to="" className="py-2.5 font-semibold">
        Readback
      </PageLink>
      <Link
        to="/projects"
        className="flex max-w-44 min-w-0 gap-1 text-muted hover:text-ink max-sm:flex-1"
        title="Switch project"
      >
        <span className="truncate">{project.name}</span> <span aria-hidden>▾</span>
      </Link>
      <nav
        aria-label="Screens"
        className="flex flex-wrap max-lg:order-last max-lg:w-full max-lg:pb-1 max-sm:justify-between max-sm:text-[13px] sm:gap-x-4"
      >
        {SCREENS.map(({ path: to, name }) => (
          <PageLink key={to} to={to} aria-current={to === current?.path ? "page" : undefined} className="tab">
            {name}
          </PageLink>
        ))}
      </nav>
      <div className="flex justify-end sm:flex-1">
        {here !== "/trials" && <TrialSearch takesKey={here !== "/beside"} />}
      </div>
      <Link
        to={mode === "team" ? "/account" : `/name?${new URLSearchParams({ next: path() })}`}
        className="max-w-24 truncate hover:underline max-sm:ml-auto sm:max-w-40"
        title={mode === "team" ? "Your account" : "Change reviewer"}
      >
        {personName}
      </Link>
      {project.sample && (
        <p className="order-last -mx-4 grow basis-full bg-accent-soft px-4 py-0.5 text-center text-xs text-muted sm:-mx-4.5">
          Sample: simulated trials and labels
        </p>
      )}
      <div
        aria-hidden
        className={clsx(
          "absolute inset-x-0 -bottom-px h-0.5 bg-accent transition-opacity delay-150",
          !loading && "opacity-0",
        )}
      />
    </header>
  );
}

/** The way to the trial list, which has a search box of its own. A conversation on the page keeps the key for its Find. */
function TrialSearch({ takesKey }: { takesKey: boolean }): ReactNode {
  const box = useRef<HTMLInputElement>(null);
  useKey("/", () => box.current?.focus(), { enabled: takesKey });
  return (
    <>
      <PageLink to="/trials" className="text-muted sm:hidden">
        Search
      </PageLink>
      <Form action={useProjectPath()("/trials")} className="relative w-full max-w-65 max-sm:hidden">
        <input
          ref={box}
          type="search"
          name="q"
          aria-label="Search trials"
          placeholder="Search trials"
          className="peer input min-h-7 w-full py-0 text-[13px]"
        />
        {takesKey && (
          <kbd aria-hidden className="absolute top-1 right-2 hidden peer-placeholder-shown:block">
            /
          </kbd>
        )}
      </Form>
    </>
  );
}
