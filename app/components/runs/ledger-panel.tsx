import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import { OUTCOME_NAMES } from "~/domain/runs/outcome";
import { costSentence } from "~/domain/runs/tables";
import { trialsPath } from "~/domain/runs/trial-filter";
import type { RunReport } from "~/services/reports/run-report";
import { Bar } from "../charts/bar";
import { FoldedPanel } from "../ui/details";
import { PageLink } from "../ui/page-link";

const ENTRIES = [
  { outcome: "pass", hint: "The grader passed it" },
  { outcome: "fail", hint: "The grader failed it" },
  { outcome: "error", hint: "Crashed or cancelled" },
  { outcome: "missing", hint: "Not in the files" },
  { outcome: "unscored", hint: "Ran, with no verdict" },
] as const;

export function LedgerPanel({ report }: { report: RunReport }): ReactNode {
  const { ledger, sentences, retries, runId } = report;
  const { scheduled, pass, fail } = ledger;
  return (
    <FoldedPanel
      title="Every scheduled trial"
      hint="passed, failed, crashed, missing or unscored"
      open={pass + fail < scheduled}
    >
      <p className="wrap-anywhere">
        {sentences.ledger} {sentences.missing} {sentences.harness}
      </p>
      <Bar
        of={scheduled}
        parts={[
          { value: pass, tone: "pass" },
          { value: fail, tone: "fail" },
          { value: ledger.error + ledger.missing, tone: "warn" },
          { value: ledger.unscored, tone: "muted" },
        ]}
      />
      <dl className="grid grid-cols-3 gap-3 md:grid-cols-6">
        <Entry name="Scheduled" hint={`Over ${plural(report.tasks, "task")}`}>
          {count(scheduled)}
        </Entry>
        {ENTRIES.map(({ outcome, hint }) => (
          <Entry key={outcome} name={OUTCOME_NAMES[outcome]} hint={hint}>
            {outcome !== "missing" && ledger[outcome] > 0 ? (
              <PageLink to={trialsPath({ run: String(runId), verdict: outcome })}>
                {count(ledger[outcome])}
              </PageLink>
            ) : (
              count(ledger[outcome])
            )}
          </Entry>
        ))}
      </dl>
      <p className="text-[13px] text-muted">
        {costSentence(report.cost, report.trials)}
        {!!retries && ` Apart from these trials, the harness retried ${plural(retries, "attempt")}.`}
      </p>
    </FoldedPanel>
  );
}

function Entry({ name, hint, children }: { name: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="eyebrow">{name}</dt>
      <dd className="text-base font-semibold tabular-nums">{children}</dd>
      <dd className="text-xs text-muted">{hint}</dd>
    </div>
  );
}
