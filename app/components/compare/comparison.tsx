import { upperFirst } from "es-toolkit";
import type { ReactNode } from "react";
import { count, percent, plural } from "~/domain/format";
import {
  differenceTable,
  FLIP_RULE,
  modesSentence,
  modesTable,
  passedOf,
  sameness,
} from "~/domain/runs/comparison-tables";
import { points } from "~/domain/runs/format";
import type { CompareReport } from "~/services/reports/compare-report";
import { DownloadLinks } from "../runs/download-links";
import { TextTable } from "../runs/text-table";
import { Withheld } from "../runs/withheld";
import { Answer } from "../ui/answer";
import { DataTable } from "../ui/data-table";
import { Details, FoldedPanel } from "../ui/details";
import { between, Figure, Figures } from "../ui/figure";
import { PageLink, PrimaryLink } from "../ui/page-link";

const CONCLUSIONS = {
  better: "does better than",
  worse: "does worse than",
  "cannot-tell": "is not clearly better or worse than",
};

/** As precise as the two rates beside it. */
const wholePoints = (difference: number): string => points(difference, 0);

export function Comparison({ report }: { report: CompareReport }): ReactNode {
  const { before, after, modes, reliability, conclusion, sharedTasks } = report;
  const change = reliability[0]?.passHatKDifference;
  return (
    <>
      <Answer
        says={`${after.name} ${CONCLUSIONS[conclusion]} ${before.name}.`}
        next={<PrimaryLink to={`/runs/${after.id}?against=${before.id}`}>See what goes wrong</PrimaryLink>}
      >
        {!change && <p>No task has a scored trial in both runs.</p>}
        {change && conclusion === "cannot-tell" && (
          <p>The difference could be chance. That does not show that the two are alike.</p>
        )}
        {report.warnings.map(({ kind, text }) =>
          kind === "tasks-changed" ? (
            <Details key={kind} summary="Only some tasks are in both runs">
              <p>{text}</p>
            </Details>
          ) : (
            <p key={kind} className="text-warn">
              {text}
            </p>
          ),
        )}
      </Answer>
      <Figures
        method={
          <Details>
            <p>Each task is set against itself in the other run. Ranges are 95% intervals over tasks.</p>
            {change && <TextTable label="Change in pass^k" table={differenceTable(reliability)} />}
            <DownloadLinks
              route="/data/comparison"
              query={{ before: String(before.id), after: String(after.id) }}
            />
          </Details>
        }
      >
        {Object.entries({ "Before, the grader passed": before, "After, it passed": after }).map(
          ([label, { id, name, ledger }]) => (
            <Figure
              key={label}
              label={label}
              meaning={
                <PageLink className="link wrap-anywhere" to={`/runs/${id}`}>
                  {name}
                </PageLink>
              }
            >
              {ledger.passRate ? percent(ledger.passRate.estimate) : "–"}
            </Figure>
          ),
        )}
        <Figure
          label={`Change on ${plural(sharedTasks, "shared task")}`}
          meaning={change && between(change, wholePoints)}
        >
          {change ? `${wholePoints(change.estimate)} points` : "–"}
        </Figure>
      </Figures>
      <Flipped report={report} />
      <Contract report={report} />
      <FoldedPanel title="Failure modes" hint="as reviewers tagged them" flush>
        <p className="px-3.5 py-2.5 text-muted">{modesSentence(modes.failures)}</p>
        {modes.counts.length > 0 && (
          <TextTable
            label="Failure modes"
            table={modesTable(modes)}
            first={(name, row) => (
              <PageLink dir="auto" to={`/modes/${modes.counts[row]?.id}`}>
                {name}
              </PageLink>
            )}
          />
        )}
      </FoldedPanel>
    </>
  );
}

function Contract({ report: { contract, sight } }: { report: CompareReport }): ReactNode {
  const differing = contract.filter(({ same }) => same === false).map(({ term }) => term.toLowerCase());
  const unknown = contract.filter(({ same }) => same === null).map(({ term }) => term.toLowerCase());
  return (
    <FoldedPanel title="What differs between the runs" hint={differing.join(", ")} flush>
      <DataTable head={[["Part", "w-36"], ["Finding", "w-1/5"], "Before", "After"]} className="table-fixed">
        {contract
          .filter(({ same }) => same !== null)
          .map(({ term, same, note, before, after }) => (
            <tr key={term} className="align-top">
              <td>{term}</td>
              <td>
                <span className={same ? "text-muted" : "font-semibold text-warn"}>{sameness(same)}</span>
                {note && <p className="text-xs text-muted">{note}</p>}
              </td>
              <td dir="auto" className="wrap-anywhere whitespace-pre-line">
                {before}
              </td>
              <td dir="auto" className="wrap-anywhere whitespace-pre-line">
                {after}
              </td>
            </tr>
          ))}
      </DataTable>
      {(sight === "owes" || unknown.length > 0) && (
        <p className="border-t px-3.5 py-2.5 text-muted">
          {sight === "owes"
            ? "The model and its settings are withheld while you owe labels here."
            : `The files do not give: ${unknown.join(", ")}.`}
        </p>
      )}
    </FoldedPanel>
  );
}

function Flipped({ report: { flipped, flippedCount, sight } }: { report: CompareReport }): ReactNode {
  return (
    <FoldedPanel
      title={`${plural(flippedCount, "task")} flipped`}
      hint="from passing to failing, or the other way"
      flush
    >
      <div className="flex flex-col gap-2.5 px-3.5 py-2.5">
        <p className="text-muted">
          {FLIP_RULE} With few trials, some flip by chance.
          {sight === "open" &&
            flippedCount > flipped.length &&
            ` These are the ${count(flipped.length)} largest changes.`}
        </p>
        {flippedCount > 0 && <Withheld sight={sight} what="These tasks" />}
      </div>
      {flipped.length > 0 && (
        <DataTable head={["Task", "Change", "Passed before", "Passed after", "Read"]}>
          {flipped.map((flip) => (
            <tr key={flip.task}>
              <td dir="auto" className="wrap-anywhere">
                {flip.task}
              </td>
              <td className={flip.direction === "better" ? "text-pass" : "text-fail"}>
                <span aria-hidden>{flip.direction === "better" ? "↑" : "↓"}</span>{" "}
                {upperFirst(flip.direction)}
              </td>
              <td>{passedOf(flip.before)}</td>
              <td>{passedOf(flip.after)}</td>
              <td>
                <PageLink to={`/beside/${flip.before.trialId}?with=${flip.after.trialId}`}>
                  Side by side
                </PageLink>
              </td>
            </tr>
          ))}
        </DataTable>
      )}
    </FoldedPanel>
  );
}
