import type { ReactNode } from "react";
import { Link } from "react-router";
import { count, plural } from "~/domain/format";
import type { LabelMapping } from "~/domain/label-mapping";
import { columnFate, tabFate } from "~/domain/sheet-receipt";
import type { LabelImport } from "~/services/import/import-labels";
import { useProjectPath } from "../layout/project-path";
import { DataTable } from "../ui/data-table";
import { Notice } from "../ui/notice";
import { Panel } from "../ui/panel";
import { VerdictMark } from "../ui/verdict-mark";

const PROBLEMS_SHOWN = 200;

interface SheetOutcomeProps {
  result: LabelImport;
  stored: boolean;
  onAnswer: (mapping: LabelMapping) => void;
}

/** The sentence that a preview or an import comes to, or the question that it waits on; then the rows to fix. */
export function SheetOutcome({ result, stored, onAnswer }: SheetOutcomeProps): ReactNode {
  const path = useProjectPath();
  const { summary, question, problems, reviewers, imports } = result;
  if (question)
    return (
      <Notice tone="warning">
        <p className="font-medium">{question.text}</p>
        <div className="mt-2 flex flex-wrap items-center gap-2">
          {question.answers.map(({ text, mapping }) => (
            <button
              key={text}
              type="button"
              className="button h-auto min-h-8 max-w-full whitespace-normal"
              onClick={() => onAnswer(mapping)}
            >
              {text}
            </button>
          ))}
          <span>
            {question.answers.length > 0 ? "Or choose" : "Choose"} in this form. Nothing is imported until
            then.
          </span>
        </div>
      </Notice>
    );
  const runId = imports.length === 1 ? imports[0]?.runId : undefined;
  const next =
    reviewers.length > 1
      ? { to: runId ? `/agreement?run=${runId}` : "/agreement", name: "See agreement" }
      : runId && { to: `/runs/${runId}`, name: "See the run" };
  return (
    <>
      <Notice
        tone={problems.length > 0 || result.read === 0 ? "warning" : stored ? "good" : "info"}
        action={
          stored &&
          next && (
            <Link className="button" to={path(next.to)}>
              {next.name}
            </Link>
          )
        }
      >
        {summary}
      </Notice>
      {problems.length > 0 && (
        <Panel title="Rows to fix">
          <ul className="flex flex-col gap-1 wrap-anywhere">
            {problems.slice(0, PROBLEMS_SHOWN).map(({ where, message }) => (
              <li key={`${where} ${message}`}>
                <span className="font-medium">{where}:</span> {message}
              </li>
            ))}
            {problems.length > PROBLEMS_SHOWN && (
              <li className="text-muted">And {plural(problems.length - PROBLEMS_SHOWN, "more row")}.</li>
            )}
          </ul>
        </Panel>
      )}
    </>
  );
}

export function FirstLabels({ result: { first, read, imports } }: { result: LabelImport }): ReactNode {
  const severalRuns = imports.length > 1;
  return (
    <Panel
      title="As they will be stored"
      aside={read > first.length && `The first ${first.length} of ${count(read)}`}
      flush
    >
      <DataTable
        stacks={false}
        head={[severalRuns && "Run", "Task", "Trial", "Reviewer", "Label", ["Note", "max-sm:hidden"]]}
      >
        {first.map(({ where, run, task, trial, reviewer, verdict, note }) => (
          <tr key={where}>
            {severalRuns && (
              <td dir="auto" className="wrap-anywhere">
                {run}
              </td>
            )}
            <td dir="auto" className="wrap-anywhere">
              {task}
            </td>
            <td>{trial}</td>
            <td dir="auto" className="wrap-anywhere sm:min-w-28">
              {reviewer}
            </td>
            <td>
              <VerdictMark value={verdict} />
            </td>
            <td dir="auto" className="max-w-48 truncate max-sm:hidden">
              {note}
            </td>
          </tr>
        ))}
      </DataTable>
    </Panel>
  );
}

export function SheetReceipt({ result: { tabs } }: { result: LabelImport }): ReactNode {
  return (
    <Panel title="What became of each column">
      {tabs.map((tab) => (
        <div key={tab.name} className="wrap-anywhere">
          {tab.name !== null && (
            <p className="mb-1">
              <span className="font-semibold">Tab “{tab.name}”.</span> {tabFate(tab)}.
            </p>
          )}
          <dl className="grid grid-cols-[fit-content(45%)_1fr] gap-x-5 gap-y-0.5">
            {tab.columns.map((column) => (
              <div key={column.name} className={column.use === null ? "contents text-muted" : "contents"}>
                <dt dir="auto" className="font-medium">
                  {column.name}
                </dt>
                <dd>{columnFate(column)}</dd>
              </div>
            ))}
          </dl>
        </div>
      ))}
    </Panel>
  );
}
