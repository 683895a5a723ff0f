import type { ReactNode } from "react";
import { count, plural } from "~/domain/format";
import type { CardImport } from "~/services/cards/import-cards";
import { SaveForm } from "../saving/save-form";
import { DialogButton } from "../ui/dialog";
import { SubmitButton } from "../ui/field";
import { FileInput } from "../ui/file-input";
import { Notice } from "../ui/notice";

const PROBLEMS_SHOWN = 20;

export function CardUpload({ runId }: { runId: string }): ReactNode {
  return (
    <DialogButton
      label="Import a spreadsheet"
      description="A CSV, xlsx or JSON file with the column “task” and any of “done”, “look here”, “family”, “suite” and “reference” (a trial number in the run that the list shows). A blank cell changes nothing."
    >
      <SaveForm<CardImport> draft={false} className="flex flex-col items-start gap-3">
        {({ result }) => (
          <>
            <input type="hidden" name="run" value={runId} />
            <FileInput aria-label="Spreadsheet of cards" />
            <SubmitButton>Import cards</SubmitButton>
            {result && <Outcome result={result} />}
          </>
        )}
      </SaveForm>
    </DialogButton>
  );
}

function Outcome({ result: { changed, unchanged, problems } }: { result: CardImport }): ReactNode {
  return (
    <Notice tone={problems.length > 0 ? "warning" : "good"}>
      {[
        `${plural(changed, "card")} changed, ${count(unchanged)} unchanged.`,
        ...(problems.length > 0 ? [`${plural(problems.length, "row was", "rows were")} left out:`] : []),
        ...problems
          .slice(0, PROBLEMS_SHOWN)
          .map(({ file, where, message }) => `${file}, ${where}: ${message}`),
      ].join("\n")}
    </Notice>
  );
}
