import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { Reliability } from "~/components/runs/reliability";
import { projectLoader } from "~/server/handlers";
import { runReport } from "~/services/reports/run-report";
import { requireRun } from "~/services/trials/runs";

export const loader = projectLoader(async ({ scope, params, url }) =>
  runReport(scope, await requireRun(scope, Number(params.runId)), { by: url.searchParams.get("by") }),
);

export default function RunReliability(): ReactNode {
  return <Reliability report={useLoaderData<typeof loader>()} />;
}
