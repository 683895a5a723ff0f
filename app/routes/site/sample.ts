import { redirect } from "react-router";
import { z } from "zod";
import { projectPath } from "~/domain/addresses";
import { Refusal } from "~/domain/refusal";
import { appContext } from "~/server/app-context";
import { requireVisitor, siteAction } from "~/server/handlers";
import { ensureSampleProject } from "~/services/sample/sample-project";

export const action = siteAction(z.object({}), async (_input, args) => {
  await requireVisitor(args);
  const { access, store } = args.context.get(appContext);
  if (access.mode !== "local")
    throw new Refusal("The sample opens on your own machine, not on a team server.", "forbidden");
  return redirect(projectPath((await ensureSampleProject(store)).name));
});
