import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { GraderRates } from "~/components/graders/grader-rates";
import { MistakesPanel } from "~/components/graders/mistakes-panel";
import { ModeMisses } from "~/components/graders/mode-misses";
import { RoundTrend } from "~/components/graders/round-trend";
import { ThresholdPlot } from "~/components/graders/threshold-plot";
import { TrialList } from "~/components/graders/trial-list";
import { LabelMore, TrustBar } from "~/components/graders/trust-advice";
import { Answer } from "~/components/ui/answer";
import { Details, FoldedPanel } from "~/components/ui/details";
import { Page } from "~/components/ui/page";
import { PageLink, PrimaryLink } from "~/components/ui/page-link";
import { ParamSelect } from "~/components/ui/param-select";
import { reviewPath } from "~/domain/addresses";
import { count, plural } from "~/domain/format";
import { type CellName, CELLS, versionName } from "~/domain/grader";
import { fitSentences } from "~/domain/grader-sentences";
import { Refusal } from "~/domain/refusal";
import { SPLITS } from "~/domain/split";
import { projectAction, queryLoader } from "~/server/handlers";
import { recordTestLook } from "~/services/graders/listed-trials";
import { runInView } from "~/services/reports/grader-overview";
import { graderReport } from "~/services/reports/grader-report";
import { runGraderVersions } from "~/services/trials/grader-versions";

const id = z.coerce.number().int();
const query = z.object({
  graderId: id.catch(0),
  run: id.optional(),
  against: id.optional(),
  split: z.enum(["all", ...SPLITS]).optional(),
  cell: z.enum(Object.keys(CELLS) as CellName[]).optional(),
  minimum: z.coerce.number().min(0).max(1).optional(),
  page: id.min(1).default(1),
});

export const loader = queryLoader(query, async ({ scope, query: { graderId, ...chosen } }) => {
  const asked = { ...chosen, grader: graderId };
  const { run, runs } = await runInView(scope, asked.run, asked.grader);
  if (!run) throw new Refusal("There is no such grader in this project.", "not-found");
  const report = await graderReport(scope, { ...asked, run: run.id });
  const others = (await runGraderVersions(scope.store.db, run.id)).filter(
    (other) => other.id !== asked.grader,
  );
  return {
    report,
    runs,
    cell: asked.cell,
    page: asked.page,
    others: others.map((other) => ({
      id: other.id,
      name: versionName(other),
      sameGrader: other.name === report.grader.name,
    })),
  };
});

export const action = projectAction("viewer", z.object({ run: id }), async ({ scope, params, input }) => {
  await recordTestLook(scope, input.run, Number(params.graderId));
  return { ok: true };
});

export default function GraderPage(): ReactNode {
  const { report, runs, cell, page, others } = useLoaderData<typeof loader>();
  const { grader, run, comparison, advice, cautions, listed, fit } = report;
  const mistakes = cell ? [] : listed.trials.map((trial) => trial.id);
  return (
    <Page
      title={versionName(grader)}
      lead={
        <>
          {grader.main ? "The main grader of" : "A grader of"}{" "}
          <PageLink to={`/graders?run=${run.id}`}>{run.name}</PageLink>. It judged{" "}
          {run.scored < run.trials && `${count(run.scored)} of `}
          {plural(run.trials, "trial")}
          {grader.model && ` with ${grader.model}`}
          {grader.cutoff && `, passing scores of ${grader.cutoff.threshold} or ${grader.cutoff.direction}`}.
          {others
            .filter(({ sameGrader }) => sameGrader)
            .map((other) => (
              <PageLink key={other.id} className="link ml-2" to={`/graders/${other.id}?run=${run.id}`}>
                {other.name}
              </PageLink>
            ))}
        </>
      }
      actions={
        runs.length > 1 && (
          <ParamSelect label="Run" name="run" value={run.id} options={runs} clears={["against", "page"]} />
        )
      }
    >
      <Answer
        says={advice.verdict === "label-more" ? advice.reason : `${advice.lead} ${advice.reason}`}
        next={
          <LabelMore
            advice={advice}
            runId={run.id}
            otherwise={
              mistakes[0] !== undefined && (
                <PrimaryLink to={reviewPath(mistakes[0], { queue: mistakes })}>Read its mistakes</PrimaryLink>
              )
            }
          />
        }
      >
        {report.tnr && report.tpr && <TrustBar advice={advice} />}
        {cautions.length > 0 && (
          <Details summary={`${plural(cautions.length, "thing")} to bear in mind`}>
            {cautions.map((caution) => (
              <p key={caution}>{caution}</p>
            ))}
          </Details>
        )}
      </Answer>
      <GraderRates report={report} />
      <ModeMisses modes={report.modes} />
      <MistakesPanel report={report} chosen={cell} page={page} />
      <ThresholdPlot points={report.thresholds} cutoff={grader.cutoff} />
      <RoundTrend trend={report.trend} />
      {fit && (
        <FoldedPanel title="How it learnt" hint="and the words that it goes by">
          {fitSentences(fit).map((sentence) => (
            <p key={sentence} className="wrap-anywhere">
              {sentence}
            </p>
          ))}
        </FoldedPanel>
      )}
      {others.length > 0 && (
        <FoldedPanel flush title="Compare" hint="with another grader, on the same trials" open={!!comparison}>
          <div className="flex flex-col gap-3 p-3.5">
            <ParamSelect
              label="Compare with"
              name="against"
              value={comparison?.against.id ?? ""}
              options={[{ id: "", name: "Choose a grader" }, ...others]}
            />
            {comparison && <p className="max-w-3xl">{comparison.sentence}</p>}
          </div>
          {comparison && (
            <TrialList
              list={comparison.listed}
              runId={run.id}
              graders={[versionName(grader), versionName(comparison.against)]}
            />
          )}
        </FoldedPanel>
      )}
    </Page>
  );
}
