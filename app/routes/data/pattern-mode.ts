import { z } from "zod";
import { projectAction } from "~/server/handlers";
import { modeFromPattern } from "~/services/modes/pattern-modes";

const schema = z.object({ runId: z.coerce.number().int(), pattern: z.string(), name: z.string() });

export const action = projectAction(
  "reviewer",
  schema,
  async ({ scope, input: { runId, pattern, name } }) => {
    await modeFromPattern(scope, runId, pattern, name);
    return null;
  },
);
