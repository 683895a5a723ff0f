import type { ReactNode } from "react";
import { useActionData, useNavigation } from "react-router";
import { count, day, plural } from "~/domain/format";
import { disagreementWarning } from "~/domain/purged";
import type { RetainedRun } from "~/services/backup/purge";
import { useVisitor } from "../layout/visitor";
import { DataTable } from "../ui/data-table";
import { ActionError, Notice } from "../ui/notice";
import { PageLink } from "../ui/page-link";
import { Empty, Panel } from "../ui/panel";
import { ConfirmButton } from "./confirm-button";

export function RetentionSettings({ runs }: { runs: RetainedRun[] }): ReactNode {
  const { may } = useVisitor();
  return (
    <>
      <ActionError result={useActionData()} />
      {useNavigation().state === "submitting" && <Notice>Purging…</Notice>}
      <p className="max-w-3xl text-muted">
        When a run's data may no longer be kept, an owner can purge its transcripts and states. Its labels,
        notes, verdicts, task names and figures stay. Earlier backups still hold everything.
      </p>
      <Panel title="Runs" flush>
        {runs.length === 0 ? (
          <Empty>Nothing has been imported yet.</Empty>
        ) : (
          <DataTable head={["Run", "Trials", "Imported", "Transcripts"]}>
            {runs.map((run) => (
              <tr key={run.id}>
                <td className="wrap-anywhere">
                  <PageLink to={`/runs/${run.id}`}>{run.name}</PageLink>
                </td>
                <td>{count(run.trialCount)}</td>
                <td>{day(run.createdAt)}</td>
                <td>
                  <div className="flex items-center justify-between gap-3">
                    {stateOf(run)}
                    {may("owner") && run.holdsTranscripts && (
                      <ConfirmButton
                        verb="Purge"
                        name={run.name}
                        fields={{ runId: run.id, abandoning: run.disagreements }}
                        consequence={`${run.disagreements > 0 ? `${disagreementWarning(run.disagreements)} ` : ""}The transcripts and states of ${plural(run.trialCount, "trial")} are deleted. This cannot be undone, and no grader can be checked on them afterwards, so export the labelled ones first if you may keep those.`}
                      />
                    )}
                  </div>
                </td>
              </tr>
            ))}
          </DataTable>
        )}
      </Panel>
    </>
  );
}

function stateOf({ purgedAt, holdsTranscripts }: RetainedRun): string {
  if (purgedAt === null) return "Kept";
  return holdsTranscripts ? "Partly purged" : `Purged on ${day(purgedAt)}`;
}
