import { type ReactNode, useState } from "react";
import { count, plural } from "~/domain/format";
import { verdictColumnsSentence } from "~/domain/sheet-receipt";
import type { ImportedVerdicts } from "~/services/graders/import-verdicts";
import type { GraderLine } from "~/services/reports/grader-overview";
import type { StoredVerdicts } from "~/services/graders/verdict-writer";
import { SaveForm } from "../saving/save-form";
import { Field, InputField, Select, SubmitButton } from "../ui/field";
import { FileInput } from "../ui/file-input";
import { Notice } from "../ui/notice";
import { CutoffFields } from "./cutoff-fields";

const PROBLEMS_SHOWN = 10;

type Stored = StoredVerdicts | ImportedVerdicts;

export function AddVerdicts({ runId, graders }: { runId: number; graders: GraderLine[] }): ReactNode {
  const [stored, setStored] = useState<Stored>();
  const show = (result: { stored: Stored }): void => setStored(result.stored);
  const teachers = [...new Set(graders.map(({ name }) => name))].filter((name) => name !== "false-success");
  const run = <input type="hidden" name="run" value={runId} />;
  return (
    <>
      <SaveForm
        draft={`verdicts ${runId}`}
        onSaved={show}
        className="grid gap-3 sm:grid-cols-2 [&>.w-full]:col-span-full"
      >
        {run}
        <Field
          label="File of verdicts"
          hint="A spreadsheet or JSON Lines, with task, trial, verdict or score, and any reason."
        >
          <FileInput />
        </Field>
        <InputField
          label="Grader’s name"
          hint="Use an existing name to make its next version."
          name="grader"
          // A mended file goes in under the same name.
          defaultValue={stored && "columns" in stored ? stored.grader : ""}
          required
        />
        <CutoffFields />
        <SubmitButton className="justify-self-start" intent="import">
          Import verdicts
        </SubmitButton>
      </SaveForm>
      <SaveForm
        draft={`built-in grader ${runId}`}
        onSaved={show}
        className="grid items-center gap-3 border-t pt-3 sm:grid-cols-[1fr_auto]"
      >
        {run}
        <input type="hidden" name="intent" value="grade" />
        <h3 className="col-span-full font-semibold">Or run one that is built in</h3>
        <p>Start here if your tasks have a goal: it passes a trial whose records end up as the goal asks.</p>
        <SubmitButton quiet name="kind" value="state-check">
          Run state-check
        </SubmitButton>
        <label>
          For tasks with no goal: it learns to spot a failure by its wording, from{" "}
          <Select name="from" className="mt-1 max-w-44" none="people’s labels" options={teachers} />
        </label>
        <SubmitButton quiet name="kind" value="false-success">
          Run false-success
        </SubmitButton>
      </SaveForm>
      {stored && <Outcome stored={stored} />}
    </>
  );
}

function Outcome({ stored }: { stored: Stored }): ReactNode {
  const { grader, version, pass, fail, unscored, restored } = stored;
  const faults =
    "unknownWords" in stored
      ? [
          ...stored.unknownWords.map(
            ({ word, count: rows }) => `“${word}” is neither pass nor fail (${plural(rows, "row")}).`,
          ),
          ...stored.problems.map(({ where, message }) => (where ? `${where}: ${message}` : message)),
        ]
      : [];
  const more =
    "problemCount" in stored ? stored.unknownWords.length + stored.problemCount - PROBLEMS_SHOWN : 0;
  return (
    <Notice tone={faults.length > 0 ? "warning" : "good"}>
      {[
        `${grader} v${version}: ${count(pass)} pass, ${count(fail)} fail, ${count(unscored)} unscored.${restored ? " This earlier version is in use again." : ""}`,
        ...("columns" in stored ? [verdictColumnsSentence(stored.columns)] : []),
        ...faults.slice(0, PROBLEMS_SHOWN),
        ...(more > 0 ? [`And ${count(more)} more.`] : []),
      ].join("\n")}
    </Notice>
  );
}
