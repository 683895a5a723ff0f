import { redirect } from "react-router";
import { z } from "zod";
import { projectPath, reviewPath } from "~/domain/addresses";
import { projectAction } from "~/server/handlers";
import { startRound } from "~/server/start-round";
import { startReading } from "~/services/rounds/start-reading";

export const action = projectAction(
  "reviewer",
  z.object({ runId: z.coerce.number().int(), pattern: z.string().optional() }),
  async ({ scope, input }) =>
    redirect(
      projectPath(
        scope.project.name,
        reviewPath(null, { round: await startReading(scope, input, startRound) }),
      ),
    ),
);
