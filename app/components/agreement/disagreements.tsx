import { type ReactNode, useState } from "react";
import { count, plural } from "~/domain/format";
import { CAUSE_WORDS } from "~/domain/rounds/causes";
import type { AgreementReport } from "~/services/rounds/agreement";
import { EditCardButton } from "../cards/edit-card-button";
import { TrialLink } from "../review/trial-link";
import { DataTable } from "../ui/data-table";
import { Panel } from "../ui/panel";

const FIRST_SHOWN = 8;
const QUEUE_LENGTH = 100;

export function DividedTasks({ tasks }: Pick<AgreementReport, "tasks">): ReactNode {
  const [all, setAll] = useState(false);
  if (tasks.length === 0) return null;
  return (
    <Panel
      title="Tasks on which people disagree"
      hint="each may need a clearer sentence on what counts as done"
      flush
    >
      <DataTable head={["Task", ["Labelled differently", "w-40"]]} actions="Card">
        {(all ? tasks : tasks.slice(0, FIRST_SHOWN)).map(({ taskId, task, title, trialIds }) => (
          <tr key={taskId}>
            <td className="wrap-anywhere">
              <bdi className="font-semibold">Task {task}</bdi>
              <p dir="auto" className="line-clamp-1 text-[13px] text-muted">
                {title}
              </p>
            </td>
            <td className="whitespace-nowrap">
              <TrialLink className="link" trialId={trialIds[0] ?? 0} queue={trialIds.slice(0, QUEUE_LENGTH)}>
                {plural(trialIds.length, "trial")}
              </TrialLink>
            </td>
            <td className="w-48 text-right">
              <EditCardButton taskId={taskId} task={task} className="button button-small">
                Edit the done sentence
              </EditCardButton>
            </td>
          </tr>
        ))}
      </DataTable>
      {!all && tasks.length > FIRST_SHOWN && (
        <div className="border-t px-3.5 py-2">
          <button type="button" className="link" onClick={() => setAll(true)}>
            Show all {count(tasks.length)}
          </button>
        </div>
      )}
    </Panel>
  );
}

export function Causes({ causes }: Pick<AgreementReport, "causes">): ReactNode {
  if (causes.length === 0) return null;
  return (
    <Panel title="Why people disagreed" hint="as they said when resolving" flush>
      <DataTable head={["Cause", "Trials", "What to do"]}>
        {causes.map(({ cause, count: trials }) => (
          <tr key={cause}>
            <td className="font-semibold">{CAUSE_WORDS[cause].name}</td>
            <td>{count(trials)}</td>
            <td className="text-muted">{CAUSE_WORDS[cause].remedy}</td>
          </tr>
        ))}
      </DataTable>
    </Panel>
  );
}
