import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import { disagreementWarning } from "~/domain/purged";
import type { RetainedRun } from "~/services/backup/purge";
import { useVisitor } from "../layout/visitor";
import { Answer, NoTrials } from "../ui/answer";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { ConfirmButton } from "./confirm-button";

export function RetentionSettings({ runs }: { runs: RetainedRun[] }): ReactNode {
  const { may } = useVisitor();
  if (runs.length === 0)
    return <NoTrials>Once it has some, an owner can purge a run’s transcripts here.</NoTrials>;
  return (
    <>
      <Answer says={whatIsKept(runs)}>
        When a run’s data may no longer be kept, an owner can purge it, which deletes its conversations and
        records for good. Its labels, notes, verdicts, task names and figures stay. Earlier backups still hold
        everything.
      </Answer>
      <Panel title="Runs" flush>
        <DataTable head={["Run", "Trials", "Imported", "Transcripts"]} actions={may("owner") && "Actions"}>
          {runs.map((run) => (
            <tr key={run.id}>
              <td className="wrap-anywhere">
                <PageLink to={`/runs/${run.id}`}>{run.name}</PageLink>
              </td>
              <td>{count(run.trialCount)}</td>
              <td>
                <Day at={run.createdAt} />
              </td>
              <td>{stateOf(run)}</td>
              {may("owner") && (
                <td className="text-right">
                  {run.holdsTranscripts && (
                    <ConfirmButton
                      verb="Purge"
                      name={run.name}
                      className="button button-small"
                      fields={{ runId: run.id, abandoning: run.disagreements }}
                      consequence={`${run.disagreements > 0 ? `${disagreementWarning(run.disagreements)} ` : ""}The transcripts and states of ${plural(run.trialCount, "trial")} are deleted. This cannot be undone, and no grader can be checked on them afterwards, so export the labelled ones first if you may keep those.`}
                    />
                  )}
                </td>
              )}
            </tr>
          ))}
        </DataTable>
      </Panel>
    </>
  );
}

function whatIsKept(runs: RetainedRun[]): string {
  const kept = runs.filter(({ holdsTranscripts }) => holdsTranscripts).length;
  if (kept === runs.length) return "Every transcript is kept until somebody purges its run.";
  if (kept === 0) return "Every run has been purged, so no transcript is kept.";
  return `Transcripts are kept for ${count(kept)} of ${plural(runs.length, "run")}.`;
}

function stateOf({ purgedAt, holdsTranscripts }: RetainedRun): ReactNode {
  if (purgedAt === null) return "Kept";
  if (holdsTranscripts) return "Partly purged";
  return (
    <span>
      Purged on <Day at={purgedAt} />
    </span>
  );
}
