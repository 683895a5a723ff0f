import { type ReactNode, Fragment } from "react";
import { count, interval, percent, plural } from "~/domain/format";
import { claimedSentence } from "~/domain/grader-sentences";
import { CHOICES, trialsPath } from "~/domain/runs/trial-filter";
import type { CorrectedRate, PassRates } from "~/services/reports/pass-rates";
import type { Ledger } from "~/services/runs/outcomes";
import { useVisitor } from "../layout/visitor";
import { Details } from "../ui/details";
import { between, Figure, Figures } from "../ui/figure";
import { PageLink } from "../ui/page-link";
import { useRefreshWhile } from "../ui/use-refresh";

/** Where a part of the run has no label, only a range is known. */
export function peoplesRate({ rate }: CorrectedRate): string | undefined {
  if (!rate) return undefined;
  return rate.estimate === null ? interval(rate) : percent(rate.estimate);
}

/** Where people labelled every trial, nothing is estimated. */
export function peoplesBasis({ rate, n }: CorrectedRate): string {
  const labels = `from ${plural(n, "label")}`;
  return !rate || rate.estimate === null || rate.low === rate.high ? labels : `${between(rate)}, ${labels}`;
}

/** What the agent says, what the grader gives, and what people would. */
export function PassRateFigures({ rates, ledger }: { rates: PassRates; ledger: Ledger }): ReactNode {
  const { runId, claimed, graded, corrected } = rates;
  useRefreshWhile(!claimed);
  const owner = useVisitor().may("owner");
  return (
    <Figures method={<Method rates={rates} />}>
      <Figure
        label="The agent says done"
        meaning={
          !claimed
            ? "Still being read"
            : claimed.rate
              ? plural(claimed.trials, "trial")
              : claimedSentence(claimed)
        }
      >
        {claimed?.rate ? percent(claimed.rate.estimate) : "–"}
      </Figure>
      <Figure
        label="The grader passes"
        meaning={graded ? <NotPassed runId={runId} ledger={ledger} /> : "No grader has scored this run"}
      >
        {graded ? percent(graded.rate.estimate) : "–"}
      </Figure>
      <Figure
        label="People would pass"
        meaning={
          corrected.rate ? (
            peoplesBasis(corrected)
          ) : owner ? (
            <PageLink to={`/rounds/new?run=${runId}`}>Label a random sample to find out</PageLink>
          ) : (
            "Not known until a random sample is labelled"
          )
        }
      >
        {peoplesRate(corrected) ?? "–"}
      </Figure>
    </Figures>
  );
}

const NOT_PASSED = { fail: "failed", error: "crashed", unscored: "unscored", missing: "missing" } as const;

function NotPassed({ runId, ledger }: { runId: number; ledger: Ledger }): ReactNode {
  const outcomes = (["fail", "error", "unscored", "missing"] as const).filter(
    (outcome) => ledger[outcome] > 0,
  );
  if (outcomes.length === 0) return "None failed";
  return outcomes.map((outcome, at) => {
    const text = `${count(ledger[outcome])} ${NOT_PASSED[outcome]}`;
    const to =
      outcome === "missing"
        ? `/runs/${runId}/warnings`
        : trialsPath({ run: String(runId), verdict: outcome });
    return (
      <Fragment key={outcome}>
        {at > 0 && " · "}
        <PageLink to={to}>{text}</PageLink>
      </Fragment>
    );
  });
}

function Method({ rates: { runId, claimed, graded, corrected } }: { rates: PassRates }): ReactNode {
  const owner = useVisitor().may("owner");
  return (
    <Details>
      {claimed?.rate && (
        <p>
          {claimedSentence(claimed)} On other tasks like these, expect {between(claimed.rate)}.
        </p>
      )}
      {graded && (
        <p>
          The <PageLink to={`/graders/${graded.graderId}?run=${runId}`}>main grader</PageLink> passed{" "}
          {count(graded.trials)} of the {count(graded.of)} that it scored. A trial without a verdict is no
          failure. On other tasks like these, expect {between(graded.rate)}.
        </p>
      )}
      <p>{corrected.sentence} Ranges are 95% intervals.</p>
      <p className="flex flex-wrap gap-x-5">
        {(["claimed-but-failed", "overruled"] as const).map((show) => (
          <PageLink key={show} to={trialsPath({ run: String(runId), show })}>
            {CHOICES.show[show]}
          </PageLink>
        ))}
        <PageLink to={`/agreement?run=${runId}`}>Agreement between reviewers</PageLink>
        {owner && <PageLink to={`/labels/import?run=${runId}`}>Import labels</PageLink>}
      </p>
    </Details>
  );
}
