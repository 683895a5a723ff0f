import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { Trend } from "~/components/compare/trend";
import { useVisitor } from "~/components/layout/visitor";
import { Answer, NoTrials } from "~/components/ui/answer";
import { Page } from "~/components/ui/page";
import { ButtonLink, PrimaryLink } from "~/components/ui/page-link";
import { projectLoader } from "~/server/handlers";
import { runTrend } from "~/services/runs/run-list";

export const loader = projectLoader(async ({ scope }) => ({
  runs: await runTrend(scope),
  sample: scope.project.sample,
}));

export default function Runs(): ReactNode {
  const { runs, sample } = useLoaderData<typeof loader>();
  const imports = useVisitor().may("owner") && !sample;
  const latest = runs.findLast(({ archived }) => !archived);
  return (
    <Page
      title="Runs"
      lead="A run is one go of the agent at a list of tasks. Each attempt at a task is a trial."
      actions={
        <>
          {latest && runs.length > 1 && (
            <ButtonLink to={`/compare?after=${latest.id}`}>Compare two runs</ButtonLink>
          )}
          {imports && runs.length > 0 && <ButtonLink to="/import">Import a run</ButtonLink>}
        </>
      }
    >
      {runs.length === 0 && <NoTrials>Each file or folder of results becomes a run.</NoTrials>}
      {latest && (
        <Answer
          says={`The latest run is ${latest.name}.`}
          next={<PrimaryLink to={`/runs/${latest.id}`}>See what goes wrong in it</PrimaryLink>}
        >
          {latest.previousId === null
            ? "With a second run of the same tasks, you can see what got better or worse."
            : latest.changed.length > 0
              ? `Its ${latest.changed.join(" and ")} changed since the run before, so a change in its pass rate may say nothing about the agent.`
              : "It has the same tasks and grader as the run before, so the two can be compared."}
        </Answer>
      )}
      <Trend runs={runs} />
    </Page>
  );
}
