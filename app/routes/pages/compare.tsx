import type { ReactNode } from "react";
import { redirect, useLoaderData } from "react-router";
import { Comparison } from "~/components/compare/comparison";
import { RunPicker } from "~/components/compare/run-picker";
import { Notice } from "~/components/ui/notice";
import { Page } from "~/components/ui/page";
import { ButtonLink } from "~/components/ui/page-link";
import { projectPath } from "~/domain/addresses";
import { projectLoader } from "~/server/handlers";
import { compareReport } from "~/services/reports/compare-report";
import { listRuns, requireRun } from "~/services/trials/runs";

export const loader = projectLoader(async ({ scope, url }) => {
  const runs = await listRuns(scope);
  const asked = url.searchParams;
  if (!asked.has("after") || runs.length < 2) throw redirect(projectPath(scope.project.name, "/runs"));
  const after = await requireRun(scope, Number(asked.get("after")));
  if (!asked.has("before")) {
    // Given one run, compare it with its neighbour, the older first.
    const older = runs.find(({ id }) => id < after.id);
    const [first, second] = older ? [older, after] : [after, runs.at(-2)];
    throw redirect(projectPath(scope.project.name, `/compare?before=${first.id}&after=${second?.id}`));
  }
  const before = await requireRun(scope, Number(asked.get("before")));
  return {
    picker: { runs: runs.map(({ id, name }) => ({ id, name })), before: before.id, after: after.id },
    report: before.id === after.id ? null : await compareReport(scope, before, after),
  };
});

export default function Compare(): ReactNode {
  const { picker, report } = useLoaderData<typeof loader>();
  return (
    <Page title="Compare two runs" actions={<ButtonLink to="/runs">All runs</ButtonLink>}>
      <RunPicker {...picker} />
      {report ? <Comparison report={report} /> : <Notice>Choose two different runs.</Notice>}
    </Page>
  );
}
