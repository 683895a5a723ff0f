import type { ReactNode } from "react";
import { count, decimal, percent } from "~/domain/format";
import { RATE_NAMES } from "~/domain/grader";
import { ceilingSentence, countsSentence } from "~/domain/grader-sentences";
import type { GraderReport } from "~/services/reports/grader-report";
import { Details } from "../ui/details";
import { EstimateFigure, Figure, Figures, MinorFigures } from "../ui/figure";
import { ParamSelect } from "../ui/param-select";

const SIDES = [
  { id: "all", name: "All" },
  { id: "dev", name: "For tuning (dev)" },
  { id: "test", name: "Held back (test)" },
];

const MINIMUMS = [0.7, 0.8, 0.9, 0.95];

/** The two rates that decide whether to trust a grader. The others wait under its method. */
export function GraderRates({ report }: { report: GraderReport }): ReactNode {
  const { reasons, falseSuccesses, tnr, tpr } = report;
  if (report.n === 0 && report.split === "all") return null;
  return (
    <Figures method={<Method report={report} />}>
      <EstimateFigure label="Of real failures, it catches" value={tnr} reason={reasons.tnr} />
      <EstimateFigure label="Of real passes, it recognises" value={tpr} reason={reasons.tpr} />
      {falseSuccesses.failures > 0 && (
        <Figure label="Of false successes, it caught" meaning="the agent said done, and people said fail">
          {count(falseSuccesses.caught)} of {count(falseSuccesses.failures)}
        </Figure>
      )}
    </Figures>
  );
}

function Method({ report }: { report: GraderReport }): ReactNode {
  const { reasons, advice, corrected, falseSuccesses } = report;
  const minimums = [...new Set([...MINIMUMS, advice.minimum])].map((id) => ({ id, name: percent(id) }));
  const rates = [
    ["passPrecision", "When it says pass, how often people agree."],
    ["failPrecision", "When it says fail, how often people agree."],
    ["accuracy", "Over all trials, how often it says what people say."],
  ] as const;
  return (
    <Details summary="How this is computed, and more figures">
      <p>
        {countsSentence(report)} Each is weighted by how it was sampled, so a rate can differ from the counts
        below. Ranges are 95% intervals, for new trials like these. The first two figures are also called TNR
        and TPR.
      </p>
      <p>{ceilingSentence(report.humanAgreement)}</p>
      <div className="flex flex-wrap gap-x-6 gap-y-2">
        <ParamSelect
          label="Trust it when both reach"
          name="minimum"
          value={advice.minimum}
          options={minimums}
        />
        <ParamSelect label="Tasks" name="split" value={report.split} options={SIDES} clears={["page"]} />
      </div>
      <MinorFigures
        figures={[
          ...rates.map(([rate, meaning]) => ({
            name: RATE_NAMES[rate],
            value: report[rate],
            meaning: reasons[rate] ?? meaning,
          })),
          {
            name: "False successes caught",
            value: falseSuccesses.share,
            meaning: "Estimated for the whole run.",
          },
          {
            name: "AUROC",
            value: report.auroc,
            format: decimal,
            meaning: reasons.auroc ?? "The chance that a pass scores better than a failure; 0.50 is a coin.",
          },
          { name: "Corrected pass rate", value: corrected.rate, meaning: corrected.sentence },
        ]}
      />
    </Details>
  );
}
