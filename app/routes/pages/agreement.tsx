import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { AgreementFigures } from "~/components/agreement/agreement-figures";
import { AgreementGroups } from "~/components/agreement/agreement-groups";
import { Causes, DividedTasks } from "~/components/agreement/disagreements";
import { useVisitor } from "~/components/layout/visitor";
import { ResolveLink } from "~/components/resolve/unresolved";
import { Answer } from "~/components/ui/answer";
import { Page } from "~/components/ui/page";
import { PrimaryLink } from "~/components/ui/page-link";
import { ParamSelect } from "~/components/ui/param-select";
import { projectLoader } from "~/server/handlers";
import { agreementReport } from "~/services/rounds/agreement";
import { withinOf } from "~/services/rounds/find-round";
import { listRuns } from "~/services/trials/runs";

export const loader = projectLoader(async ({ scope, url }) => {
  const within = await withinOf(scope, url.searchParams);
  return {
    within,
    report: await agreementReport(scope, within),
    runs: (await listRuns(scope)).map(({ id, name }) => ({ id, name })),
  };
});

export default function Agreement(): ReactNode {
  const { within, report, runs } = useLoaderData<typeof loader>();
  const { may } = useVisitor();
  const newRound = `/rounds/new?sample=random${within.runId ? `&run=${within.runId}` : ""}`;
  const next =
    report.unresolved > 0 && may("reviewer") ? (
      <ResolveLink count={report.unresolved} within={within} />
    ) : (
      may("owner") && <PrimaryLink to={newRound}>Start a round for two</PrimaryLink>
    );
  return (
    <Page
      title={within.name ? `Agreement: ${within.name}` : "Agreement"}
      lead="Do two people reach the same pass or fail? Trials that you still have to label are left out."
      actions={
        <ParamSelect
          label="Run"
          name="run"
          value={within.runId ?? ""}
          options={[{ id: "", name: "All runs" }, ...runs]}
          clears={["round"]}
        />
      }
    >
      <Answer says={report.finding} next={next}>
        {report.reading}{" "}
        {report.pairs.length === 0 &&
          "Give the same trials to two people, who label them without seeing any answer."}
      </Answer>
      <AgreementFigures report={report} />
      <DividedTasks tasks={report.tasks} />
      <Causes causes={report.causes} />
      <AgreementGroups by="Round" groups={report.byRound} />
      <AgreementGroups by="Task family" groups={report.byFamily} />
      <AgreementGroups by="Rubric version" groups={report.byRubricVersion} />
      <AgreementGroups by="Week" groups={report.byWeek} />
    </Page>
  );
}
