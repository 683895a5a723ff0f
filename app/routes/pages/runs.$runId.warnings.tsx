import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { CoveragePanel } from "~/components/runs/coverage-panel";
import { LedgerPanel } from "~/components/runs/ledger-panel";
import { Warnings } from "~/components/runs/warnings";
import { projectLoader } from "~/server/handlers";
import { runReport } from "~/services/reports/run-report";
import { requireRun } from "~/services/trials/runs";

export const loader = projectLoader(async ({ scope, params }) =>
  runReport(scope, await requireRun(scope, Number(params.runId))),
);

export default function RunWarnings(): ReactNode {
  const report = useLoaderData<typeof loader>();
  return (
    <>
      <Warnings report={report} />
      <LedgerPanel report={report} />
      <CoveragePanel report={report} />
    </>
  );
}
