import type { ReactNode } from "react";
import { replace, useLoaderData } from "react-router";
import { z } from "zod";
import { ResolveScreen } from "~/components/resolve/resolve-screen";
import { resolvePath } from "~/components/resolve/unresolved";
import { projectPath } from "~/domain/addresses";
import { CAUSES, LABEL_VALUES, MAX_NOTE_LENGTH } from "~/domain/label";
import { projectAction, projectLoader } from "~/server/handlers";
import { seenSchema } from "~/server/saving";
import { resolveView } from "~/services/review/trial-view";
import { withinOf } from "~/services/rounds/find-round";
import { resolve } from "~/services/rounds/resolve";

export const loader = projectLoader(async ({ scope, url }) => {
  const within = await withinOf(scope, url.searchParams);
  const asked = Number(url.searchParams.get("trial")) || undefined;
  const view = await resolveView(scope, within, asked);
  // The address names the trial, so that a reload never puts another in its place.
  if (view.current && view.current.view.id !== asked)
    throw replace(projectPath(scope.project.name, resolvePath(within, view.current.view.id)));
  return { within, ...view };
});

const schema = z.object({
  trialId: z.coerce.number().int(),
  verdict: z.enum(LABEL_VALUES),
  cause: z.enum(CAUSES),
  note: z.string().max(MAX_NOTE_LENGTH).default(""),
  seen: seenSchema,
  next: z.string().optional(),
});

export const action = projectAction("reviewer", schema, async ({ scope, url, input }) => {
  const query = new URLSearchParams(url.searchParams);
  query.delete("trial");

  await resolve(scope, input);
  if (input.next) query.set("trial", input.next);
  return replace(projectPath(scope.project.name, `/resolve?${query}`));
});

export default function Resolve(): ReactNode {
  return <ResolveScreen {...useLoaderData<typeof loader>()} />;
}
