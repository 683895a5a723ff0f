import type { ReactNode } from "react";
import { Outlet, useLoaderData } from "react-router";
import { useProjectPath } from "~/components/layout/project-path";
import { useVisitor } from "~/components/layout/visitor";
import { StartReading } from "~/components/rounds/start-reading";
import { Day } from "~/components/ui/day";
import { Notice } from "~/components/ui/notice";
import { Page } from "~/components/ui/page";
import { ButtonLink } from "~/components/ui/page-link";
import { Tabs } from "~/components/ui/tabs";
import { plural } from "~/domain/format";
import { trialsPath } from "~/domain/runs/trial-filter";
import { projectLoader } from "~/server/handlers";
import { runOutline } from "~/services/reports/run-overview";

export const loader = projectLoader(({ scope, params }) => runOutline(scope, Number(params.runId)));

export default function Run(): ReactNode {
  const run = useLoaderData<typeof loader>();
  const { id, model, warnings, purged } = run;
  const path = useProjectPath();
  const owner = useVisitor().may("owner");
  const lead = (
    <>
      {plural(run.trialCount, "trial")} of {plural(run.tasks, "task")}
      {model && ` · ${model}`} · imported <Day at={run.createdAt} />
    </>
  );
  const doubts = (
    <>Is the eval lying? {warnings > 0 && <b className="font-semibold text-warn">{warnings}</b>}</>
  );
  return (
    <Page
      title={run.name}
      lead={lead}
      actions={
        <>
          {run.hasOthers && <ButtonLink to={`/compare?after=${id}`}>Compare</ButtonLink>}
          {owner && !purged && <ButtonLink to={`/rounds/new?run=${id}`}>Start a round</ButtonLink>}
          {!purged && <StartReading runId={id}>Read six</StartReading>}
        </>
      }
    >
      {run.archived && <Notice>This run is archived.</Notice>}
      {purged && (
        <Notice>This run's transcripts were purged. Its figures, verdicts and labels remain.</Notice>
      )}
      <Tabs
        label="Run"
        tabs={[
          { to: path(`/runs/${id}`), name: "Overview", end: true },
          { to: path(trialsPath({ run: String(id) })), name: "Trials" },
          { to: path(`/runs/${id}/grid`), name: "Tasks" },
          { to: path(`/runs/${id}/reliability`), name: "Reliability" },
          { to: path(`/runs/${id}/warnings`), name: doubts },
          ...(owner ? [{ to: path(`/runs/${id}/manage`), name: "Manage" }] : []),
        ]}
      />
      <Outlet />
    </Page>
  );
}
