import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import { trialsPath } from "~/domain/runs/trial-filter";
import type { RunReport } from "~/services/reports/run-report";
import type { Warning } from "~/services/runs/warnings";
import { Answer } from "../ui/answer";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { StillReading } from "./still-reading";
import { Withheld } from "./withheld";

export function Warnings({ report }: { report: RunReport }): ReactNode {
  const { warnings, sight, runId, factsPending } = report;
  return (
    <>
      <Answer
        says={
          warnings.length > 0
            ? `There ${warnings.length > 1 ? "are" : "is"} ${plural(warnings.length, "reason")} to doubt this run’s pass rate.`
            : sight === "open" && !factsPending
              ? "Nothing suggests that this run’s pass rate is misleading."
              : "No warning can be shown yet."
        }
      >
        {warnings.length > 0
          ? "The fault may lie with a task or the grader, and not with the agent. Start with the first."
          : "That is no proof: read some trials."}
      </Answer>
      {factsPending && (
        <StillReading>The transcripts are still being read, so some warnings may be missing.</StillReading>
      )}
      {warnings.map((warning) => (
        <Panel key={warning.kind} title={warning.title}>
          <p className="max-w-3xl text-muted">{warning.detail}</p>
          <p className="max-w-3xl">
            <strong className="font-semibold">Next:</strong> {warning.next}
          </p>
          {warning.tasks.length > 0 && <WarnedTasks warning={warning} run={String(runId)} />}
        </Panel>
      ))}
      <Withheld sight={sight} what="Some warnings, the tasks in them and pass rates by family or suite" />
    </>
  );
}

function WarnedTasks({
  warning: { kind, tasks, taskCount },
  run,
}: {
  warning: Warning;
  run: string;
}): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <PageLink className="button mr-1.5" to={trialsPath({ run, warning: kind })}>
        List these trials
      </PageLink>
      <span className="text-muted">Tasks</span>
      {tasks.map((task) => (
        <PageLink key={task} className="chip min-h-6 max-w-60 hover:text-ink" to={trialsPath({ run, task })}>
          <bdi className="truncate">{task}</bdi>
        </PageLink>
      ))}
      {taskCount > tasks.length && (
        <span className="text-muted">and {count(taskCount - tasks.length)} more</span>
      )}
    </div>
  );
}
