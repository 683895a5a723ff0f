import { type ReactNode, useRef, useState } from "react";
import { useFormAction, useSearchParams } from "react-router";
import { count, plural } from "~/domain/format";
import type { LabelMapping } from "~/domain/label-mapping";
import { messageOf } from "~/domain/refusal";
import type { LabelImport, PastImport } from "~/services/import/import-labels";
import { ConfirmButton } from "../accounts/confirm-button";
import { useAuthor } from "../saving/kept";
import { SaveForm } from "../saving/save-form";
import { send } from "../saving/send";
import { useDraft } from "../saving/use-draft";
import { NoTrials } from "../ui/answer";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { Field, SubmitButton } from "../ui/field";
import { FileInput } from "../ui/file-input";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { Panel } from "../ui/panel";
import { Choice, Choices } from "./choice";
import { LabelMappingFields, NameField } from "./label-mapping";
import { FirstLabels, SheetOutcome, SheetReceipt } from "./label-receipt";

interface LabelImportFormProps {
  runs: { id: number; name: string }[];
  imports: PastImport[];
}

export function LabelImportForm({ runs, imports }: LabelImportFormProps): ReactNode {
  const [undone, setUndone] = useState<{ done: string }>();
  return (
    <Page
      title="Import labels"
      lead="For labels that began in a spreadsheet. You can fix a row and import the whole file again: nothing is counted twice."
    >
      {runs.length === 0 ? (
        <NoTrials>Labels belong to trials, so import those first.</NoTrials>
      ) : (
        <SheetForm runs={runs} />
      )}
      {undone && <Notice tone="good">{undone.done}</Notice>}
      {imports.length > 0 && <PastImports imports={imports} onUndone={setUndone} />}
    </Page>
  );
}

type Sheet = LabelImport & { stored: boolean };

/** How the file of this name is to be read. */
interface Reading {
  file: string;
  reviewer: string;
  mapping: LabelMapping;
}

/** Every choice sends the file for a preview, which is the import without its last step. */
function SheetForm({ runs }: Pick<LabelImportFormProps, "runs">): ReactNode {
  const [query] = useSearchParams();
  const [action, author] = [useFormAction(), useAuthor()];
  const [draft, setDraft] = useDraft<Reading>("columns of a label sheet");
  /** What the last import used. It is no draft any more, and a mended file needs it again. */
  const [used, setUsed] = useState<Reading>({ file: "", reviewer: "", mapping: {} });
  const [{ sheet, fault, reading }, setShown] = useState<{
    sheet?: Sheet;
    fault?: string;
    reading?: boolean;
  }>({});
  const runField = useRef<HTMLSelectElement>(null);
  const previews = useRef(0);
  const chosen = draft ?? used;
  const { mapping, reviewer } = chosen;

  function preview(change: Partial<Reading> = {}): void {
    const next = { ...chosen, ...change };
    setDraft(next);
    const fields = new FormData(runField.current?.form ?? undefined);
    if (!(fields.get("file") as File).name) return;
    fields.set("intent", "preview");
    fields.set("reviewer", next.reviewer);
    fields.set("mapping", JSON.stringify(next.mapping));
    const turn = ++previews.current;
    setShown({ sheet, reading: true });
    send<Sheet>(action, fields, author).then(
      ({ result }) => turn === previews.current && setShown({ sheet: result }),
      (error: unknown) => turn === previews.current && setShown({ fault: messageOf(error) }),
    );
  }

  function showImported(result: Sheet): void {
    previews.current++;
    setShown({ sheet: result });
    setUsed(chosen);
    if (result.stored) setDraft(undefined);
  }

  return (
    <SaveForm
      draft={`label sheet ${query}`}
      staysFilled
      onSaved={showImported}
      className="grid items-start gap-4 lg:grid-cols-2"
    >
      <input type="hidden" name="mapping" value={JSON.stringify(mapping)} />
      <input type="hidden" name="reviewer" value={reviewer} />
      <div className="panel flex min-w-0 flex-col gap-5 p-5">
        <Field
          label="File"
          hint="CSV, xlsx or JSON Lines, with a row for each label, or a column or a tab for each person. You see how it is read before anything is stored."
        >
          <FileInput
            onChange={({ target }) => {
              const file = target.files?.[0]?.name;
              // A mended file keeps its mapping.
              if (file) preview({ file, mapping: file === chosen.file ? mapping : {} });
            }}
          />
        </Field>
        <div className="grid gap-5 sm:grid-cols-2">
          <Field label="Run that was labelled">
            <select
              className="input"
              ref={runField}
              name="run"
              defaultValue={query.get("run") ?? undefined}
              onChange={() => preview()}
            >
              {runs.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
              <option value="">The run that each row names</option>
            </select>
          </Field>
          <NameField
            label="Reviewer"
            hint="Only for labels that name nobody."
            value={reviewer}
            onChange={(name) => preview({ reviewer: name })}
          />
        </div>
        <Choices legend="How the trials were chosen">
          <Choice
            type="radio"
            name="sampled"
            value=""
            defaultChecked
            label="By hand, or unknown."
            hint="Each label speaks for its own trial alone."
          />
          <Choice
            type="radio"
            name="sampled"
            value="random"
            label="At random."
            hint="They give a pass rate for the whole run."
          />
          <Choice
            type="radio"
            name="sampled"
            value="by-verdict"
            label="At random within the grader’s passes and fails."
          />
        </Choices>
        <Choice
          type="checkbox"
          name="blind"
          label="The labels are blind."
          hint="Nobody had seen the grader’s verdict or another’s label. Only these show whether people agree."
        />
        <SubmitButton intent="import" className="self-start" busyText="Importing…">
          Import labels
        </SubmitButton>
      </div>
      <div className="flex min-w-0 flex-col gap-4" aria-busy={reading}>
        {reading && !sheet && <Notice>Reading the file…</Notice>}
        {fault && <Notice tone="error">{fault}</Notice>}
        {sheet && (
          <>
            <SheetOutcome
              result={sheet}
              stored={sheet.stored}
              onAnswer={(answer) => preview({ mapping: { ...mapping, ...answer } })}
            />
            {!sheet.stored && sheet.first.length > 0 && <FirstLabels result={sheet} />}
            {!sheet.question && <SheetReceipt result={sheet} />}
          </>
        )}
        {Object.keys(mapping).length > 0 && (
          <button type="button" className="link self-start" onClick={() => preview({ mapping: {} })}>
            Forget my choices of columns and words
          </button>
        )}
      </div>
      {sheet && (!sheet.stored || sheet.problems.length > 0) && (
        <Panel title="Which column is which" className="min-w-0 lg:col-span-2">
          {/* Each choice builds on the last preview, so the next must wait for it. */}
          <fieldset disabled={reading} className="flex min-w-0 flex-col gap-3">
            <LabelMappingFields
              view={sheet}
              mapping={mapping}
              runs={runs.map(({ name }) => name)}
              onChange={(next) => preview({ mapping: next })}
            />
          </fieldset>
        </Panel>
      )}
    </SaveForm>
  );
}

function PastImports({
  imports,
  onUndone,
}: {
  imports: PastImport[];
  onUndone: (result: { done: string }) => void;
}): ReactNode {
  return (
    <Panel title="Earlier imports" flush>
      <DataTable
        head={["File", "Run", "Labels", "Imported"]}
        actions="Actions"
        className="[&_tbody]:wrap-anywhere"
      >
        {imports.map(({ id, file, run, labels, at, by, undone }) => (
          <tr key={id}>
            <td dir="auto">{file}</td>
            <td dir="auto">{run}</td>
            <td>{count(labels)}</td>
            <td>
              <Day at={at} />
              {by && `, by ${by}`}
            </td>
            <td className="text-right whitespace-nowrap">
              {undone ? (
                <span className="text-muted">Undone</span>
              ) : (
                <ConfirmButton
                  verb="Undo"
                  name={`the import of ${file}`}
                  fields={{ intent: "undo", id }}
                  onSaved={onUndone}
                  consequence={`Its ${plural(labels, "label")} on ${run} will count for nothing, and earlier labels stand again. You can import the file again.`}
                />
              )}
            </td>
          </tr>
        ))}
      </DataTable>
    </Panel>
  );
}
