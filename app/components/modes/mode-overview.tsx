import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import { hiddenSentence } from "~/domain/rounds/round-words";
import type { ModeReport } from "~/services/reports/mode-report";
import { useVisitor } from "../layout/visitor";
import { StillReading } from "../runs/still-reading";
import { Answer } from "../ui/answer";
import { Details, FoldedPanel } from "../ui/details";
import { MinorFigures } from "../ui/figure";
import { PrimaryLink } from "../ui/page-link";
import { ModeBreakdowns } from "./mode-breakdowns";
import { Pareto } from "./pareto";
import { SaturationPanel } from "./saturation-panel";

export function ModeOverview({ report }: { report: ModeReport }): ReactNode {
  const { run, runs, counts, untagged, unsettled, owed, sentence } = report;
  const { may } = useVisitor();
  const startRound = may("owner") && (
    <PrimaryLink to={`/rounds/new${run ? `?run=${run.id}` : ""}`}>Start a round</PrimaryLink>
  );
  const notCounted =
    unsettled > 0 &&
    `Not counted yet: ${plural(unsettled, "trial")} with a label still owed or a disagreement to resolve.`;
  if (runs.length === 0) {
    return (
      <Answer
        says={owed > 0 ? hiddenSentence(owed) : "No trial has a final label yet."}
        next={owed > 0 ? <PrimaryLink to="/rounds">Go to your rounds</PrimaryLink> : startRound}
      >
        When you fail a trial, write one line on what went wrong; the counts grow from those. {notCounted}
      </Answer>
    );
  }
  const [first, second] = counts;
  const commonest =
    first &&
    `${first.trials === second?.trials ? "One of the commonest failures" : "The commonest failure"} is “${first.mode}”.`;
  return (
    <>
      <Answer
        says={commonest ?? sentence}
        next={
          untagged > 0 ? (
            <PrimaryLink to="/modes/sort">Sort the notes</PrimaryLink>
          ) : (
            !report.saturated && startRound
          )
        }
      >
        {commonest && (
          <p>
            {whetherToRead(report)}{" "}
            {untagged > 0 && `${plural(untagged, "failure has", "failures have")} no mode yet.`}
          </p>
        )}
        {(notCounted || (owed > 0 && report.failures > 0)) && (
          <Details summary="Some trials are not counted yet">
            <p>
              {notCounted} {owed > 0 && report.failures > 0 && hiddenSentence(owed)}
            </p>
          </Details>
        )}
      </Answer>
      <Pareto report={report} />
      <SaturationPanel report={report} />
      <FalseSuccesses report={report} />
      <ModeBreakdowns report={report} />
    </>
  );
}

/** The figures behind it are under "When to stop reading". */
function whetherToRead({ chanceNew, saturated, untagged, sentence }: ModeReport): string {
  if (chanceNew === null) return sentence;
  if (!saturated) return "New kinds of failure may still turn up, so keep reading.";
  return `New kinds of failure have stopped turning up, so you can stop reading for them${untagged > 0 ? " once all are sorted" : ""}.`;
}

function FalseSuccesses({ report: { falseSuccesses, failures } }: { report: ModeReport }): ReactNode {
  if (failures === 0) return null;
  return (
    <FoldedPanel title="False successes" hint="the agent said done, and people said fail">
      {falseSuccesses ? (
        <MinorFigures
          figures={[
            {
              name: "Failures that it called done",
              value: falseSuccesses.ofFailures,
              meaning: `${falseSuccesses.trials} of the ${plural(falseSuccesses.failures, "failure")} read ended with a claim of success.${falseSuccesses.failures < failures ? ` That leaves out ${failures - falseSuccesses.failures} in a language that Readback does not read.` : ""}`,
            },
            {
              name: "Claims that were false",
              value: falseSuccesses.ofClaims,
              meaning: falseSuccesses.ofClaims
                ? `${falseSuccesses.trials} of the ${plural(falseSuccesses.claims, "claim")} of success read were failures. Rounds that favour failures make this higher than in the whole run.`
                : "No trial that was read claims success.",
            },
          ]}
        />
      ) : (
        <StillReading>Readback is still finding the agent’s claims.</StillReading>
      )}
    </FoldedPanel>
  );
}
