import type { ReactNode } from "react";
import { redirect, replace, useLoaderData } from "react-router";
import { z } from "zod";
import { ModeDetail } from "~/components/modes/mode-detail";
import { IGNORED, projectPath } from "~/domain/addresses";
import { modeDetailsSchema } from "~/domain/modes/details-schema";
import { pageNumber } from "~/domain/paging";
import { Refusal } from "~/domain/refusal";
import { projectAction, projectLoader } from "~/server/handlers";
import { seenSchema } from "~/server/saving";
import { sortNotes } from "~/services/modes/board";
import { modePage } from "~/services/modes/mode-pages";
import { requireRun } from "~/services/trials/runs";
import { modeOrSuccessor, requireMode } from "~/services/visibility/modes";
import { editMode, mergeModes, retireMode, splitMode } from "~/services/modes/taxonomy";

export const loader = projectLoader(async ({ scope, params, url: { search, searchParams } }) => {
  // Back can lead here after a merge or a retirement.
  const mode = await modeOrSuccessor(scope, Number(params.modeId)).catch((error: unknown) => {
    throw error instanceof Refusal
      ? replace(projectPath(scope.project.name, `/modes/list?${IGNORED}=mode`))
      : error;
  });
  if (mode.id !== Number(params.modeId))
    throw replace(projectPath(scope.project.name, `/modes/${mode.id}${search}`));
  const run = searchParams.get("run");
  return modePage(scope, mode.id, {
    runId: run ? (await requireRun(scope, Number(run))).id : undefined,
    family: searchParams.get("family") ?? undefined,
    page: pageNumber(searchParams),
  });
});

const schema = z.discriminatedUnion("intent", [
  modeDetailsSchema.extend({ intent: z.literal("edit"), seen: seenSchema }),
  z.object({ intent: z.literal("merge"), into: z.coerce.number() }),
  z.object({
    intent: z.literal("split"),
    name: z.string(),
    trialIds: z.array(z.coerce.number()).default([]),
  }),
  z.object({ intent: z.literal("retire") }),
  z.object({ intent: z.literal("add"), key: z.string() }),
]);

export const action = projectAction("reviewer", schema, async ({ scope, params, input }) => {
  const { id, name } = await requireMode(scope, Number(params.modeId));
  const goTo = (page: number | "list"): Response =>
    redirect(projectPath(scope.project.name, `/modes/${page}`));
  switch (input.intent) {
    case "edit":
      await editMode(scope, id, input, input.seen);
      return { ok: true };
    case "add":
      return sortNotes(scope, [input.key], name);
    case "split":
      return goTo((await splitMode(scope, id, input.trialIds, input.name)).id);
    case "merge":
      await mergeModes(scope, id, input.into);
      return goTo("list");
    case "retire":
      await retireMode(scope, id);
      return goTo("list");
  }
});

export default function Mode(): ReactNode {
  const page = useLoaderData<typeof loader>();
  return <ModeDetail key={page.mode.id} page={page} />;
}
