import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import type { RoundView } from "~/services/rounds/round-view";
import { useProjectPath } from "../layout/project-path";
import { Day } from "../ui/day";
import { DownloadLink } from "../ui/download-link";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { CaseTable, FlipTable } from "./case-table";
import { ProgressPanel } from "./progress-panel";
import { ReportPanel } from "./report-panel";
import { RoundAnswer } from "./round-answer";

export function RoundPage({ round, names }: { round: RoundView; names: string[] }): ReactNode {
  const path = useProjectPath();
  const { id, name, trials, createdAt, state, results } = round;
  const started = round.reviewers.some(({ labelled }) => labelled > 0);
  const shareable = started && results;
  return (
    <Page
      title={name}
      lead={
        <>
          {plural(trials, "trial")}, started on <Day at={createdAt} />
          {state === "closed" && " and now closed"}.
        </>
      }
      actions={
        shareable && (
          <DownloadLink className="button" href={path(`/data/rounds/${id}/report`)}>
            Download the report
          </DownloadLink>
        )
      }
    >
      {round.stalled.length > 0 && <Notice tone="warning">{round.stalled.join(" ")}</Notice>}
      <RoundAnswer round={round} />
      {shareable && round.summaries && <ReportPanel roundId={id} summaries={round.summaries} />}
      <ProgressPanel round={round} names={names} />
      {shareable && <FlipTable flips={results.flips} />}
      {shareable && <CaseTable roundId={id} results={results} />}
    </Page>
  );
}
