import type { ReactNode } from "react";
import { dollars, duration, known, rounded } from "~/domain/runs/format";
import { CHOICES } from "~/domain/runs/trial-filter";
import type { ListedTrial } from "~/services/runs/trial-list";
import { TrialLink } from "../review/trial-link";
import { resultName } from "../runs/result-mark";
import { DataTable } from "../ui/data-table";
import { VerdictMark } from "../ui/verdict-mark";

const AMOUNTS = {
  steps: { name: "Steps", format: rounded },
  turns: { name: "Turns", format: rounded },
  tokens: { name: "Tokens", format: rounded },
  usd: { name: "Cost", format: dollars },
  seconds: { name: "Time", format: duration },
} satisfies Record<keyof typeof CHOICES.sort, object>;

interface TrialTableProps {
  trials: ListedTrial[];
  showRun: boolean;
  /** The one figure beside each trial: what the list is ordered by. */
  amount?: keyof typeof AMOUNTS;
  /** Absent for someone who cannot make a round. */
  ticking?: { ticked: number[]; set: (ids: number[], ticked: boolean) => void };
}

const UNSETTLED = { disputed: "Disputed", waiting: "Waiting", agreed: "", resolved: "" };

export function TrialTable({ trials, showRun, amount = "steps", ticking }: TrialTableProps): ReactNode {
  const queue = trials.map(({ id }) => id);
  const ticked = (ids: number[], label: string, words: ReactNode): ReactNode => (
    <div className="flex gap-3">
      {ticking && (
        <input
          type="checkbox"
          className="mt-0.5 size-4 shrink-0"
          aria-label={label}
          checked={ids.every((id) => ticking.ticked.includes(id))}
          onChange={({ target }) => ticking.set(ids, target.checked)}
        />
      )}
      <div className="min-w-0 flex-1">{words}</div>
    </div>
  );
  return (
    <DataTable
      className="border-b"
      head={[
        [ticked(queue, "Tick every trial on this page", "Trial"), ""],
        "Grader",
        "People",
        [AMOUNTS[amount].name, "text-right"],
      ]}
    >
      {trials.map((trial) => (
        <tr key={trial.id} className="align-top hover:bg-sunken">
          <td className="w-full max-w-0">
            {ticked(
              [trial.id],
              `Tick task ${trial.task}, trial ${trial.number}`,
              <Name trial={trial} queue={queue} showRun={showRun} />,
            )}
          </td>
          <td className="whitespace-nowrap">
            {trial.answer?.outcome === "pass" || trial.answer?.outcome === "fail" ? (
              <VerdictMark value={trial.answer.outcome} />
            ) : (
              <span className="text-muted">{resultName(trial)}</span>
            )}
          </td>
          <td className="whitespace-nowrap">
            {trial.answer?.finalState && (
              <VerdictMark value={trial.answer.final} absent={UNSETTLED[trial.answer.finalState]} />
            )}
          </td>
          <td className="text-right whitespace-nowrap text-muted">
            {known(trial[amount], AMOUNTS[amount].format)}
          </td>
        </tr>
      ))}
    </DataTable>
  );
}

function Name({
  trial,
  queue,
  showRun,
}: {
  trial: ListedTrial;
  queue: number[];
  showRun: boolean;
}): ReactNode {
  const { id, task, number, title, status, run, purged, excerpts, finding } = trial;
  return (
    <>
      <div className="flex items-baseline gap-x-2 max-sm:flex-wrap">
        <TrialLink
          className="link max-w-full shrink-0 truncate font-medium"
          trialId={id}
          queue={queue}
          step={excerpts[0]?.step ?? undefined}
        >
          Task <bdi>{task}</bdi>, trial {number}
        </TrialLink>
        {status !== "finished" && (
          <span className="text-xs whitespace-nowrap text-warn">{CHOICES.status[status]}</span>
        )}
        {purged && <span className="chip">Purged</span>}
        <span className="truncate text-muted max-sm:basis-full" title={title}>
          {showRun && run && <bdi>{run.name} · </bdi>}
          <bdi>{title}</bdi>
        </span>
      </div>
      {finding && (
        <p dir="auto" className="line-clamp-2 text-[13px] wrap-anywhere">
          {finding}
        </p>
      )}
      {excerpts.map(({ step, before, match, after }) => (
        <p key={step ?? "note"} dir="auto" className="line-clamp-2 text-[13px] wrap-anywhere text-muted">
          {step === null && <span className="font-medium text-ink">Note: </span>}
          {before}
          <mark className="rounded-sm bg-warn-soft font-medium text-ink">{match}</mark>
          {after}
        </p>
      ))}
    </>
  );
}
