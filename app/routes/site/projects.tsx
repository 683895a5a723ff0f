import type { ReactNode } from "react";
import { Link, type LoaderFunctionArgs, redirect, useLoaderData } from "react-router";
import { z } from "zod";
import { SignOut } from "~/components/accounts/entrance";
import { FormButton } from "~/components/accounts/form-button";
import { NameField } from "~/components/ui/field";
import { SmallPage } from "~/components/ui/page";
import { projectPath } from "~/domain/addresses";
import { appContext } from "~/server/app-context";
import { requireVisitor, siteAction } from "~/server/handlers";
import { createOwnProject, ensureProject, listProjects } from "~/services/projects/projects";
import { projectsOf } from "~/services/projects/people";
import type { Person, Project } from "~/services/scope";

export async function loader(
  args: LoaderFunctionArgs,
): Promise<{ person: Person; projects: Project[]; mayCreate: boolean }> {
  const person = await requireVisitor(args);
  const { access, store } = args.context.get(appContext);
  if (access.mode === "local") return { person, projects: await listProjects(store), mayCreate: true };
  const projects = await projectsOf(store.db, person.id);
  return { person, projects, mayCreate: projects.some(({ role }) => role === "owner") };
}

export const action = siteAction(z.object({ name: z.string() }), async ({ name }, args) => {
  const person = await requireVisitor(args);
  const { access, store } = args.context.get(appContext);
  const project = await (access.mode === "local"
    ? ensureProject(store, name)
    : createOwnProject(store, name, person));
  return redirect(projectPath(project.name));
});

export default function ProjectsPage(): ReactNode {
  const { projects, mayCreate } = useLoaderData<typeof loader>();
  if (projects.length === 0 && !mayCreate) {
    return (
      <SmallPage title="You are in no project">
        <p>Ask an owner for an invitation, and open its link while you are signed in.</p>
        <SignOut />
      </SmallPage>
    );
  }
  return (
    <SmallPage title="Choose a project">
      <ul className="-mx-2 flex flex-col">
        {projects.map(({ id, name, sample }) => (
          <li key={id}>
            <Link className="flex items-center gap-2 rounded-lg p-2 hover:bg-sunken" to={projectPath(name)}>
              <bdi className="link font-medium wrap-anywhere">{name}</bdi>
              {sample && <span className="chip">Sample</span>}
            </Link>
          </li>
        ))}
      </ul>
      {mayCreate && (
        <FormButton
          label="New project"
          verb="Create project"
          description="One agent under review, with its own rubric, failure modes and people."
          fields={{}}
          draft="new project"
        >
          <NameField label="Name" />
        </FormButton>
      )}
    </SmallPage>
  );
}
