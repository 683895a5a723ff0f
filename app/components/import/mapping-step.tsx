import { type ReactNode, useState } from "react";
import { Link, useNavigate, useNavigation } from "react-router";
import { yieldsTranscript } from "~/domain/mapped-fields";
import type { Mapping } from "~/domain/mapping";
import type { MappingView } from "~/services/import/uploads";
import { useProjectPath } from "../layout/project-path";
import { Answer } from "../ui/answer";
import { DataTable } from "../ui/data-table";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { Panel } from "../ui/panel";
import { ImportOutcome, mappingPath } from "./import-outcome";
import { MappingFields } from "./mapping-fields";
import { TrialPreview } from "./trial-preview";
import { useImport } from "./use-import";

const FIELDS_SHOWN = 30;

interface MappingStepProps {
  upload: string;
  file: string;
  runName: string;
  view: MappingView;
}

export function MappingStep({ upload, file, runName, view }: MappingStepProps): ReactNode {
  const { state, busy, start } = useImport();
  const path = useProjectPath();
  const navigate = useNavigate();
  const { location: pending } = useNavigation();
  const [save, setSave] = useState(view.saved === undefined);
  const [shown, setShown] = useState(0);
  const mapping: Mapping = pending?.state?.mapping ?? view.mapping;
  const trial = view.trials[shown] ?? view.trials[0];

  function choose(next: Mapping): void {
    const chosen = new URLSearchParams(Object.entries(next).filter(([, field]) => field !== undefined));
    const address = path(`${mappingPath(upload, file, runName)}&chosen&${chosen}`);
    void navigate(address, { replace: true, preventScrollReset: true, state: { mapping: next } });
  }

  if (state.phase === "done") {
    const more = (
      <Link className="button" to={path("/import")}>
        Import more
      </Link>
    );
    return (
      <Page title="Import" actions={more}>
        <ImportOutcome state={state} />
      </Page>
    );
  }
  return (
    <Page title={`Map the fields of ${file}`} lead={leadOf(view)}>
      <Answer
        says={
          yieldsTranscript(mapping)
            ? "Correct the fields until the preview reads right, then import."
            : "Choose the field that holds the messages, or the agent’s output."
        }
        next={
          <button
            type="button"
            className="button button-primary"
            disabled={busy || pending !== undefined || !trial}
            onClick={() =>
              void start({
                upload,
                run: runName,
                mapped: { file, mapping, fields: view.topFields, save, replaces: view.saved?.id },
              })
            }
          >
            Import
          </button>
        }
      >
        <label className="flex items-center gap-1.5">
          <input type="checkbox" checked={save} onChange={({ target }) => setSave(target.checked)} />
          {view.saved ? "Replace the saved mapping" : "Remember for files with these fields"}
        </label>
      </Answer>
      <ImportOutcome state={state} />
      <Panel title="Which field is which">
        <MappingFields view={view} mapping={mapping} onChange={choose} />
      </Panel>
      {view.problems.map(({ where, message }, index) => (
        <Notice key={index} tone="warning">
          {where ? `${where}: ${message}` : message}
        </Notice>
      ))}
      {!trial && view.fields.length > 0 && (
        <Panel title="What the file holds" hint="its first fields, each with an example" flush>
          <DataTable head={[["Field", "w-1/4"], "Example"]} className="wrap-anywhere">
            {view.fields.slice(0, FIELDS_SHOWN).map((field) => (
              <tr key={field.path}>
                <td dir="auto" className="font-medium">
                  {field.path}
                </td>
                <td dir="auto">{field.example}</td>
              </tr>
            ))}
          </DataTable>
        </Panel>
      )}
      {trial && (
        <div className="flex flex-col gap-3" aria-busy={pending !== undefined}>
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="mr-2 font-semibold">As a reviewer will see it</h2>
            {view.trials.map((each, index) => (
              <button
                key={index}
                type="button"
                className="button aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:font-semibold"
                aria-pressed={each === trial}
                onClick={() => setShown(index)}
              >
                {["First", "Second", "Third"][index]} trial
              </button>
            ))}
          </div>
          <TrialPreview key={trial.where} trial={trial} />
        </div>
      )}
    </Page>
  );
}

function leadOf({ saved, gained }: MappingView): string {
  if (!saved)
    return "Readback does not know this file’s layout, so it needs you to check which field is which.";
  const start = `This starts from the mapping saved for ${saved.name}`;
  return gained.length > 0 ? `${start}, and adds ${gained.join(", ")}, which that file lacked.` : `${start}.`;
}
