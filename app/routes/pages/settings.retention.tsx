import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { RetentionSettings } from "~/components/accounts/retention-settings";
import { projectAction, projectLoader } from "~/server/handlers";
import { runJob } from "~/server/run-job";
import { retainedRuns } from "~/services/backup/purge";

export const loader = projectLoader(async ({ scope }) => ({ runs: await retainedRuns(scope) }));

export const action = projectAction(
  "owner",
  z.object({ runId: z.coerce.number().int(), abandoning: z.coerce.number().int().default(0) }),
  ({ scope, input }) => runJob("purgeRun", scope, input.runId, input.abandoning),
);

export default function Retention(): ReactNode {
  return <RetentionSettings {...useLoaderData<typeof loader>()} />;
}
