import { z } from "zod";
import { projectAction } from "~/server/handlers";
import { seenSchema } from "~/server/saving";
import { saveSummary } from "~/services/rounds/round-summary";

export const action = projectAction(
  "reviewer",
  z.object({ text: z.string(), seen: seenSchema }),
  async ({ scope, params, input }) => ({
    done: await saveSummary(scope, Number(params.roundId), input.text, input.seen),
  }),
);
