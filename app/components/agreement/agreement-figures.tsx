import type { ReactNode } from "react";
import { count, decimal, plural } from "~/domain/format";
import { BEYOND_CHANCE, pairFigures, pairRemarks, sampleRemarks } from "~/domain/rounds/agreement-words";
import type { AgreementReport, PairAgreement } from "~/services/rounds/agreement";
import { DataTable } from "../ui/data-table";
import { Details, FoldedPanel } from "../ui/details";
import { EstimateFigure, Figures, MinorFigures } from "../ui/figure";

/** Two people get headline figures. More get a folded panel for each pair. */
export function AgreementFigures({ report }: { report: AgreementReport }): ReactNode {
  const { pairs, alpha, units, reasons } = report;
  const [pair] = pairs;
  if (!pair) return null;
  const remarks = <p>{sampleRemarks(report).join(" ")} Ranges are 95% intervals.</p>;
  if (pairs.length > 1) {
    const meaning = reasons.alpha ?? `${BEYOND_CHANCE} All reviewers, on ${plural(units, "trial")}.`;
    return (
      <>
        {pairs.map((each) => (
          <FoldedPanel
            key={JSON.stringify([each.a, each.b])}
            title={`${each.a} and ${each.b}`}
            hint={`agreed on ${count(each.table[0] + each.table[3])} of ${plural(each.n, "trial")}`}
          >
            <PairDetails pair={each} />
          </FoldedPanel>
        ))}
        <FoldedPanel title="How this is computed">
          {remarks}
          <MinorFigures
            figures={[{ name: "Krippendorff’s alpha", value: alpha, format: decimal, meaning }]}
          />
        </FoldedPanel>
      </>
    );
  }
  return (
    <Figures
      method={
        <Details summary="How this is computed, and more figures">
          {remarks}
          <PairDetails pair={pair} without={["passAgreement", "failAgreement"]} />
        </Details>
      }
    >
      <EstimateFigure
        label="When one passes a trial, so does the other"
        value={pair.passAgreement}
        reason={pair.reasons.passAgreement}
      />
      <EstimateFigure
        label="When one fails a trial, so does the other"
        value={pair.failAgreement}
        reason={pair.reasons.failAgreement}
      />
    </Figures>
  );
}

function PairDetails({ pair, without = [] }: { pair: PairAgreement; without?: string[] }): ReactNode {
  const { a, b, table } = pair;
  return (
    <>
      <p>{pairRemarks(pair).join(" ")}</p>
      <DataTable
        label={`Blind labels of ${a} and ${b}`}
        head={["Both passed", `Only ${a} passed`, `Only ${b} passed`, "Both failed"]}
        stacks={false}
        className="max-w-2xl table-fixed border wrap-anywhere max-sm:**:px-1.5"
      >
        <tr>
          {table.map((trials, cell) => (
            <td key={cell}>{count(trials)}</td>
          ))}
        </tr>
      </DataTable>
      <MinorFigures figures={pairFigures(pair).filter(({ field }) => !without.includes(field))} />
    </>
  );
}
