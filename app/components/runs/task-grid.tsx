import type { ReactNode } from "react";
import { Link } from "react-router";
import { TrialLink } from "../review/trial-link";
import { count, plural } from "~/domain/format";
import { known } from "~/domain/runs/format";
import { OUTCOME_NAMES } from "~/domain/runs/outcome";
import { trialsPath } from "~/domain/runs/trial-filter";
import type { Grid, GridRow } from "~/services/runs/grid";
import { useProjectPath } from "../layout/project-path";
import { Answer } from "../ui/answer";
import { DataTable, type Heading } from "../ui/data-table";
import { Pager } from "../ui/pager";
import { Panel } from "../ui/panel";
import { CostCells, type CostColumn, costColumns } from "./cost-cells";
import { Withheld } from "./withheld";
import { ResultMark, resultName } from "./result-mark";

const MOST_MISSING_DRAWN = 12;

export function TaskGrid({ grid, runId }: { grid: Grid; runId: number }): ReactNode {
  const { rows, sight, worstFirst, passing } = grid;
  const open = sight === "open";
  const costs = costColumns(rows);
  const order = (
    <Link className="button" to={worstFirst ? "?" : "?sort=worst"}>
      {worstFirst ? "Show in task order" : "Show the worst first"}
    </Link>
  );
  return (
    <>
      <Withheld sight={sight} what="Your own trials and each task's pass count" />
      {passing && (
        <Answer says={passingSentence(passing)} next={order}>
          Each mark below is one trial: one attempt at that task. Choose a cross to read what went wrong.
        </Answer>
      )}
      <Panel title="How each task went" flush>
        <Legend rows={rows} />
        <DataTable
          head={[
            "Task",
            "Trials",
            open && "Passed",
            ...["Routes", ...costs.map(({ name }) => name)].map(
              (name): Heading => [name, "sm:px-2! text-right"],
            ),
          ]}
        >
          {rows.map((row) => (
            <Row key={row.id} row={row} runId={runId} costs={costs} />
          ))}
        </DataTable>
        <p className="border-t px-3.5 py-2.5 text-[13px] text-muted">
          Routes counts the different orders in which a task’s trials used their tools.
          {costs.length > 0 && " The figures after it are averages per trial."} A dash is unknown.
        </p>
        <Pager page={grid.page} pages={Math.ceil(grid.total / grid.pageSize)} />
      </Panel>
    </>
  );
}

function passingSentence({ always, sometimes, never }: NonNullable<Grid["passing"]>): string {
  if (always + sometimes + never === 0) return "No task has a verdict yet.";
  return sometimes > 0
    ? `The grader always passed ${plural(always, "task")}, sometimes passed ${count(sometimes)}, and never passed ${count(never)}.`
    : `The grader passed ${plural(always, "task")} and failed ${count(never)}.`;
}

function Row({ row, runId, costs }: { row: GridRow; runId: number; costs: CostColumn[] }): ReactNode {
  const { task, title, family, suite, cells, trials, missing, passed } = row;
  const path = useProjectPath();
  const list = path(trialsPath({ run: String(runId), task }));
  const queue = cells.map(({ id }) => id);
  return (
    <tr>
      <td className="w-2/5 max-w-0 sm:py-1.5!">
        <div className="flex items-center gap-2">
          <Link className="link max-w-full shrink-0 truncate font-medium" dir="auto" to={list}>
            {task}
          </Link>
          {suite === "regression" && <span className="chip">regression</span>}
          <span dir="auto" className="truncate text-muted" title={title}>
            {family && `${family} · `}
            {title}
          </span>
        </div>
      </td>
      <td className="sm:py-1.5!">
        <div className="inline-flex min-w-28 flex-wrap items-center gap-1">
          {cells.map((cell) => {
            const name = `Task ${task}, trial ${cell.number}: ${resultName(cell)}`;
            return (
              <TrialLink
                key={cell.id}
                className="flex rounded-md hover:brightness-90"
                trialId={cell.id}
                queue={queue}
                aria-label={name}
                title={name}
              >
                <ResultMark kind={cell.answer?.outcome ?? "owed"} overruled={cell.answer?.overruled} />
              </TrialLink>
            );
          })}
          {trials > cells.length && (
            <Link className="link" to={list}>
              {count(trials - cells.length)} more
            </Link>
          )}
          {Array.from({ length: Math.min(missing, MOST_MISSING_DRAWN) }, (_, index) => (
            <ResultMark key={index} kind="missing" />
          ))}
          {missing > 0 && <span className="text-xs text-muted">{count(missing)} missing</span>}
        </div>
      </td>
      {passed && (
        <td className="whitespace-nowrap">
          {passed.scored > 0 ? `${passed.passes} of ${passed.scored}` : "Unscored"}
        </td>
      )}
      <td className="sm:px-2! text-right text-muted">{known(row.sequences, count)}</td>
      <CostCells of={row} columns={costs} />
    </tr>
  );
}

/** Only the marks that are on the page. */
function Legend({ rows }: Pick<Grid, "rows">): ReactNode {
  const answers = rows.flatMap(({ cells }) => cells.map(({ answer }) => answer));
  const drawn = new Set<string>(answers.map((answer) => answer?.outcome ?? "owed"));
  if (rows.some(({ missing }) => missing > 0)) drawn.add("missing");
  const entry = (name: string, mark: ReactNode): ReactNode => (
    <li key={name} className="flex items-center gap-1.5">
      {mark}
      {name}
    </li>
  );
  return (
    <ul
      aria-label="Legend"
      className="flex flex-wrap gap-x-4 gap-y-1 border-b px-3.5 py-2 text-xs text-muted"
    >
      {(Object.keys(OUTCOME_NAMES) as (keyof typeof OUTCOME_NAMES)[])
        .filter((kind) => drawn.has(kind))
        .map((kind) => entry(OUTCOME_NAMES[kind], <ResultMark kind={kind} />))}
      {drawn.has("owed") && entry("You owe a label", <ResultMark kind="owed" />)}
      {answers.some((answer) => answer?.overruled) &&
        entry("People overruled the grader", <ResultMark kind="pass" overruled />)}
    </ul>
  );
}
