import type { ReactNode } from "react";
import { Outlet, useLoaderData, useRouteLoaderData } from "react-router";
import { ErrorScreen } from "~/components/layout/error-screen";
import { Header } from "~/components/layout/header";
import { IgnoredNotice } from "~/components/layout/ignored-notice";
import { projectPath } from "~/domain/addresses";
import { projectLoader } from "~/server/handlers";

export const loader = projectLoader(async ({ scope: { project, viewer: person, role }, app }) => ({
  project,
  person,
  role,
  mode: app.access.mode,
}));

export default function ProjectLayout(): ReactNode {
  const { project, person } = useLoaderData<typeof loader>();
  return (
    <>
      <Header project={project} personName={person.name} />
      <IgnoredNotice />
      <Outlet />
    </>
  );
}

/** A page that fails keeps the header, unless it is the project that could not be opened. */
export function ErrorBoundary(): ReactNode {
  const loaded = useRouteLoaderData<typeof loader>("routes/project");
  return (
    <>
      {loaded && <Header project={loaded.project} personName={loaded.person.name} />}
      <ErrorScreen home={loaded && projectPath(loaded.project.name)} />
    </>
  );
}
