import type { ReactNode } from "react";
import { redirect, useLoaderData } from "react-router";
import { z } from "zod";
import { useVisitor } from "~/components/layout/visitor";
import { ModeTable } from "~/components/modes/mode-table";
import { History } from "~/components/ui/history";
import { projectPath } from "~/domain/addresses";
import { modeDetailsSchema } from "~/domain/modes/details-schema";
import { projectAction, projectLoader } from "~/server/handlers";
import { modeList } from "~/services/modes/mode-pages";
import { createMode, modeHistory, undoModeChange } from "~/services/modes/taxonomy";

export const loader = projectLoader(async ({ scope }) => ({
  modes: await modeList(scope),
  history: await modeHistory(scope),
}));

const schema = z.discriminatedUnion("intent", [
  modeDetailsSchema.extend({ intent: z.literal("create") }),
  z.object({ intent: z.literal("undo"), changeId: z.coerce.number() }),
]);

export const action = projectAction("reviewer", schema, async ({ scope, input }) => {
  if (input.intent === "undo") return undoModeChange(scope, input.changeId);
  const { name, definition, severity } = input;
  const mode = await createMode(scope, { name, definition, severity });
  return redirect(projectPath(scope.project.name, `/modes/${mode.id}`));
});

export default function ModeList(): ReactNode {
  const { modes, history } = useLoaderData<typeof loader>();
  const { may } = useVisitor();
  return (
    <>
      <ModeTable modes={modes} />
      <History
        history={history}
        open
        hint="Changes to one mode are undone from the latest back"
        mayUndo={may("reviewer")}
      />
    </>
  );
}
