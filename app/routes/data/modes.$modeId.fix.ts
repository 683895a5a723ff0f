import { z } from "zod";
import { projectAction } from "~/server/handlers";
import { markFixed, reopenMode } from "~/services/modes/fixes";

const schema = z.discriminatedUnion("intent", [
  z.object({ intent: z.literal("fix"), link: z.string().default("") }),
  z.object({ intent: z.literal("reopen") }),
]);

export const action = projectAction("reviewer", schema, async ({ scope, params, input }) => {
  const id = Number(params.modeId);
  return { done: await (input.intent === "fix" ? markFixed(scope, id, input.link) : reopenMode(scope, id)) };
});
