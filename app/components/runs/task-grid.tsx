import type { ReactNode } from "react";
import { Link } from "react-router";
import { TrialLink } from "../review/trial-link";
import { count } from "~/domain/format";
import { known } from "~/domain/runs/format";
import { OUTCOME_NAMES } from "~/domain/runs/outcome";
import { trialsPath } from "~/domain/runs/trial-filter";
import type { Grid, GridRow } from "~/services/runs/grid";
import { useProjectPath } from "../layout/project-path";
import { DataTable, type Heading } from "../ui/data-table";
import { Pager } from "../ui/pager";
import { Panel } from "../ui/panel";
import { CostCells, type CostColumn, costColumns } from "./cost-cells";
import { Withheld } from "./withheld";
import { ResultMark, resultName } from "./result-mark";

const MOST_MISSING_DRAWN = 12;

export function TaskGrid({ grid, runId }: { grid: Grid; runId: number }): ReactNode {
  const { rows, sight, worstFirst } = grid;
  const open = sight === "open";
  const costs = costColumns(rows);
  const order = open && (
    <Link className="link" to={worstFirst ? "?" : "?sort=worst"}>
      {worstFirst ? "In task order" : "Fewest passes first"}
    </Link>
  );
  return (
    <>
      <Withheld sight={sight} what="Your own trials and each task's pass count" />
      <Panel
        title="How each task went"
        hint="a mark for each trial: choose one to read it"
        aside={order}
        flush
      >
        <Legend owes={!open} />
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
          Routes counts the different orders in which a task's trials called their tools. Cost, tokens, turns
          and time are means per trial; a dash is unknown.
        </p>
        <Pager page={grid.page} pages={Math.ceil(grid.total / grid.pageSize)} />
      </Panel>
    </>
  );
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
          <span dir="auto" className="truncate text-muted max-lg:hidden" title={title}>
            {family && `${family} · `}
            {title}
          </span>
        </div>
      </td>
      <td className="sm:py-1.5!">
        <div className="flex min-w-28 flex-wrap items-center gap-1">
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

function Legend({ owes }: { owes: boolean }): ReactNode {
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
      {(Object.keys(OUTCOME_NAMES) as (keyof typeof OUTCOME_NAMES)[]).map((kind) =>
        entry(OUTCOME_NAMES[kind], <ResultMark kind={kind} />),
      )}
      {owes && entry("You owe a label", <ResultMark kind="owed" />)}
      {entry("People overruled the grader", <ResultMark kind="pass" overruled />)}
    </ul>
  );
}
