import { type ReactNode, useState } from "react";
import { TrialLink } from "../review/trial-link";
import { count, plural } from "~/domain/format";
import type { JudgedLine, JudgedList } from "~/services/graders/listed-trials";
import { SaveForm } from "../saving/save-form";
import { DataTable } from "../ui/data-table";
import { SubmitButton } from "../ui/field";
import { Pager } from "../ui/pager";
import { Empty } from "../ui/panel";
import { VerdictMark } from "../ui/verdict-mark";

const FIRST_SHOWN = 5;

interface TrialListProps {
  list: JudgedList;
  /** Absent for a list that shows only its first page. */
  page?: number;
  runId: number;
  graders: string[];
}

export function TrialList({
  list: { trials, total, pages, onTest },
  page,
  runId,
  graders,
}: TrialListProps): ReactNode {
  const [unfolded, setUnfolded] = useState((page ?? 1) > 1);
  const shown = unfolded ? trials : trials.slice(0, FIRST_SHOWN);
  const queue = trials.map(({ id }) => id);
  if (total + onTest === 0) return <Empty>There is no such trial among these labels.</Empty>;
  return (
    <>
      {trials.length > 0 && (
        <DataTable
          head={[["Trial", "w-48"], ...graders, "People"]}
          className="table-fixed [&_tbody]:align-top [&_tbody]:wrap-anywhere"
        >
          {shown.map((trial) => (
            <tr key={trial.id}>
              <td>
                <TrialLink className="link" trialId={trial.id} queue={queue}>
                  Task <bdi>{trial.task}</bdi>, trial {trial.trial}
                </TrialLink>
                {trial.split === "test" && <div className="text-xs text-muted">held back</div>}
              </td>
              {trial.answers.map(({ verdict, score, reason }, index) => (
                <td key={graders[index]}>
                  <VerdictMark value={verdict} />{" "}
                  {score !== null && <span className="text-xs text-muted">score {score}</span>}
                  <p dir="auto" className="text-[13px] text-muted">
                    {reason}
                  </p>
                </td>
              ))}
              <td>
                <People trial={trial} />
              </td>
            </tr>
          ))}
        </DataTable>
      )}
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 border-t px-3.5 py-2 text-[13px] first:border-t-0 empty:hidden">
        {shown.length < trials.length && (
          <button type="button" className="button button-small" onClick={() => setUnfolded(true)}>
            Show more
          </button>
        )}
        {pages > 1 &&
          unfolded &&
          (page ? (
            <Pager page={page} pages={pages} />
          ) : (
            <p className="text-muted">
              The first {trials.length} of {count(total)}, those with labels first.
            </p>
          ))}
        {onTest > 0 && <TestLook runId={runId} trials={onTest} />}
      </div>
    </>
  );
}

function People({ trial: { final, modes, notes } }: { trial: JudgedLine }): ReactNode {
  return (
    <>
      <VerdictMark value={final} absent="No final label" />
      {modes.map((mode) => (
        <span key={mode} className="chip ml-2 whitespace-normal">
          {mode}
        </span>
      ))}
      {notes.map(({ reviewer, note }) => (
        <p key={`${reviewer} ${note}`} className="text-[13px] text-muted">
          <bdi>{reviewer}</bdi>: <bdi>{note}</bdi>
        </p>
      ))}
    </>
  );
}

function TestLook({ runId, trials }: { runId: number; trials: number }): ReactNode {
  return (
    <SaveForm draft={false} className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">
      {plural(trials, "trial is", "trials are")} held back as a fair test of the next version. If you look,
      this page will say so.
      <SubmitButton quiet className="button-small" name="run" value={runId}>
        Show held-back mistakes
      </SubmitButton>
    </SaveForm>
  );
}
