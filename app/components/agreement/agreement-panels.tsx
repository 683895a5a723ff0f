import type { ReactNode } from "react";
import { reviewPath } from "~/domain/addresses";
import { count, decimal, plural } from "~/domain/format";
import { BEYOND_CHANCE, sampleRemarks } from "~/domain/rounds/agreement-words";
import { CAUSE_WORDS } from "~/domain/rounds/causes";
import type { AgreementReport, Group } from "~/services/rounds/agreement";
import { DataTable } from "../ui/data-table";
import { EstimateText, Figure } from "../ui/figure";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { PairFigures } from "./pair-figures";

const TASKS_SHOWN = 25;
const QUEUE_LENGTH = 100;

export function AgreementPanels({ report }: { report: AgreementReport }): ReactNode {
  const { headline, pairs, alpha, units, reasons, causes } = report;
  const [onlyPair] = pairs.length === 1 ? pairs : [];
  return (
    <>
      <Panel title="Agreement">
        <p className="text-base font-medium wrap-anywhere">{headline}</p>
        {onlyPair && <PairFigures pair={onlyPair} />}
        {pairs.length > 1 && (
          <>
            <Figure
              label="Krippendorff’s alpha"
              meaning={reasons.alpha ?? `${BEYOND_CHANCE} All reviewers, on ${plural(units, "trial")}.`}
            >
              {alpha ? <EstimateText value={alpha} format={decimal} /> : "Undefined"}
            </Figure>
            {pairs.map((pair) => (
              <details key={JSON.stringify([pair.a, pair.b])} className="border-t pt-2">
                <summary className="wrap-anywhere">
                  <span className="font-medium">
                    <bdi>{pair.a}</bdi> and <bdi>{pair.b}</bdi>
                  </span>
                  , {plural(pair.n, "trial")}: kappa{" "}
                  {pair.kappa ? <EstimateText value={pair.kappa} format={decimal} /> : "undefined"}
                </summary>
                <div className="pt-3">
                  <PairFigures pair={pair} />
                </div>
              </details>
            ))}
          </>
        )}
        <p className="text-[13px] text-muted">
          {pairs.length > 0
            ? sampleRemarks(report).join(" ")
            : "It appears once two people have labelled the same trials without seeing any answer."}
        </p>
      </Panel>
      <DividedTasks tasks={report.tasks} />
      {causes.length > 0 && (
        <Panel title="Why people disagreed" flush>
          <DataTable head={["Cause", "Trials", "What to do"]}>
            {causes.map(({ cause, count: trials }) => (
              <tr key={cause}>
                <td>{CAUSE_WORDS[cause].name}</td>
                <td>{count(trials)}</td>
                <td className="text-muted">{CAUSE_WORDS[cause].remedy}</td>
              </tr>
            ))}
          </DataTable>
        </Panel>
      )}
      <Groups by="Round" groups={report.byRound} />
      <Groups by="Task family" groups={report.byFamily} />
      <Groups by="Rubric version" groups={report.byRubricVersion} />
      <Groups by="Week" groups={report.byWeek} />
    </>
  );
}

function DividedTasks({ tasks }: Pick<AgreementReport, "tasks">): ReactNode {
  if (tasks.length === 0) return null;
  return (
    <Panel
      title="Tasks on which people disagree"
      aside="These do not say clearly enough what counts as done"
      flush
    >
      <DataTable head={["Task", "Instruction", "Labelled differently", "Card"]}>
        {tasks.slice(0, TASKS_SHOWN).map(({ taskId, task, title, trialIds }) => (
          <tr key={taskId}>
            <td className="font-medium wrap-anywhere">
              <bdi>{task}</bdi>
            </td>
            <td className="truncate sm:w-1/2 sm:max-w-0 text-muted" dir="auto">
              {title}
            </td>
            <td>
              <PageLink to={reviewPath(trialIds[0] ?? null, { queue: trialIds.slice(0, QUEUE_LENGTH) })}>
                {plural(trialIds.length, "trial")}
              </PageLink>
            </td>
            <td>
              <PageLink to={`/settings/cards?${new URLSearchParams({ q: task })}`}>
                Edit the done sentence
              </PageLink>
            </td>
          </tr>
        ))}
      </DataTable>
      {tasks.length > TASKS_SHOWN && (
        <p className="border-t px-3.5 py-2 text-muted">
          And {plural(tasks.length - TASKS_SHOWN, "more task")}, which <code>readback report agreement</code>{" "}
          lists.
        </p>
      )}
    </Panel>
  );
}

function Groups({ by, groups }: { by: string; groups: Group[] }): ReactNode {
  if (groups.length < 2) return null;
  return (
    <Panel title={`By ${by.toLowerCase()}`} flush>
      <DataTable head={[by, ["Trials", "w-24"], "Same label", "Beyond chance"]} className="sm:table-fixed">
        {groups.map(({ name, roundId, n, percent, statistic, beyondChance, reason }) => (
          <tr key={name}>
            <td className="wrap-anywhere">
              {roundId ? <PageLink to={`/rounds/${roundId}`}>{name}</PageLink> : name}
            </td>
            <td>{count(n)}</td>
            <td>{percent ? <EstimateText value={percent} /> : "Undefined"}</td>
            <td>
              <span className="text-muted">{beyondChance ? statistic : reason}</span>{" "}
              {beyondChance && <EstimateText value={beyondChance} format={decimal} />}
            </td>
          </tr>
        ))}
      </DataTable>
    </Panel>
  );
}
