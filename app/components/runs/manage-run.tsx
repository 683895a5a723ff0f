import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import type { RunHeading } from "~/services/runs/run-list";
import { ConfirmButton } from "../accounts/confirm-button";
import { SaveForm } from "../saving/save-form";
import { NameField, SubmitButton } from "../ui/field";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";

export function ManageRun({ run, keptBecause }: { run: RunHeading; keptBecause: string | null }): ReactNode {
  return (
    <>
      <Panel title="Rename">
        <SaveForm draft={`run name ${run.id}`} className="flex flex-wrap items-end gap-2">
          <NameField label="Name" key={run.name} className="w-96 max-w-full" defaultValue={run.name} />
          <SubmitButton quiet intent="rename">
            Rename
          </SubmitButton>
        </SaveForm>
        <p className="text-muted">Importing the same files again still adds to this run.</p>
      </Panel>
      <Panel title="Archive">
        <p className="text-muted">
          An archived run leaves the home page, the trial list and the trend. Nothing in it is lost.
        </p>
        <SaveForm draft={false}>
          <SubmitButton quiet intent={run.archived ? "restore" : "archive"}>
            {run.archived ? "Bring it back" : "Archive"}
          </SubmitButton>
        </SaveForm>
      </Panel>
      <Panel title="Delete">
        {keptBecause ? (
          <p className="text-muted">
            This run cannot be deleted, because {keptBecause}. You can{" "}
            <PageLink to="/settings/retention">purge its transcripts</PageLink> and keep the rest.
          </p>
        ) : (
          <>
            <p className="text-muted">Nobody has labelled this run, so it can be deleted.</p>
            <div>
              <ConfirmButton
                verb="Delete"
                name={run.name}
                consequence={`Its ${plural(run.trialCount, "trial")} and their verdicts are removed for good. The files that you imported are not touched.`}
                fields={{ intent: "delete" }}
              />
            </div>
          </>
        )}
      </Panel>
    </>
  );
}
