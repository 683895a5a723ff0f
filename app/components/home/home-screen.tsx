import type { ReactNode } from "react";
import type { Home } from "~/services/home";
import { DropZone } from "../import/drop-zone";
import { useVisitor } from "../layout/visitor";
import { ReturnedModes } from "../modes/mode-fix";
import { WaitingPanel } from "../rounds/waiting";
import { omittedSentence, PatternTable } from "../runs/pattern-table";
import { SaveForm } from "../saving/save-form";
import { SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { RunTable } from "./run-table";

export function HomeScreen({ home }: { home: Home }): ReactNode {
  const { may, mode } = useVisitor();
  const empty = home.allRuns === 0;
  const { newest } = home;
  // Labels that are owed come before anything else.
  const owes = home.waiting.rounds.length > 0;
  const waiting = <WaitingPanel waiting={home.waiting} />;
  return (
    <Page title={empty ? "See what your agent really did" : "Home"} lead={leadOf(home)}>
      <ReturnedModes modes={home.returned} />
      {owes && waiting}
      {newest && (
        <Panel
          title={
            <>
              What goes wrong in <bdi>{newest.report.run}</bdi>
            </>
          }
          hint={newest.report.against && `against ${newest.report.against.name}`}
          aside={<PageLink to={`/runs/${newest.report.runId}`}>The run’s overview</PageLink>}
          flush
        >
          <PatternTable {...newest} />
          {newest.report.omitted > 0 && (
            <p className="border-t px-3.5 py-2 text-[13px] text-muted">
              {omittedSentence(newest.report.omitted)}
            </p>
          )}
        </Panel>
      )}
      {!empty && !owes && waiting}
      {!empty && <RunTable runs={home.runs} allRuns={home.allRuns} />}
      {!home.sample && <DropZone leads={empty} />}
      {!home.sample && may("owner") && (
        <PageLink className="link self-center text-[13px]" to="/import">
          See the formats, or name the run yourself
        </PageLink>
      )}
      {empty && !may("owner") && (
        <Notice>
          Nothing has been imported yet. Trials appear here once an owner of this project adds them.
        </Notice>
      )}
      {empty && mode === "local" && <OpenSample />}
    </Page>
  );
}

function leadOf({ sample, allRuns }: Home): string {
  if (sample) {
    return "A simulated refund desk, whose agent sometimes says “done” when the records say otherwise, and whose grader believes it. Label the six trials that wait for you, then look around. To bring your own trials, switch project at the top.";
  }
  return allRuns === 0
    ? "Readback shows what an agent claimed beside what changed in the system of record. You say pass or fail, and your labels check the graders. Start with a results file."
    : "A trial is one attempt by the agent at a task. You read it, and label it pass or fail.";
}

function OpenSample(): ReactNode {
  return (
    <SaveForm draft={false} action="/sample" className="flex flex-col gap-2">
      <div className="panel flex flex-wrap items-center justify-between gap-3 px-3.5 py-3">
        <div>
          <p className="font-medium">No file at hand?</p>
          <p className="text-muted">
            The sample is a simulated refund desk, kept apart from your own projects.
          </p>
        </div>
        <SubmitButton quiet busyText="Preparing it…">
          Open the sample project
        </SubmitButton>
      </div>
    </SaveForm>
  );
}
