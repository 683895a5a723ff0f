import type { ReactNode } from "react";
import { Link } from "react-router";
import { count, percent, plural } from "~/domain/format";
import { groupBy } from "~/domain/group-by";
import { type ImportResult, NO_VERDICT, offersMapping, receiptNotes, scoreSentence } from "~/domain/receipt";
import type { ScoreField } from "~/domain/scores";
import { useProjectPath } from "../layout/project-path";
import { StartReading } from "../rounds/start-reading";
import { DataTable } from "../ui/data-table";
import { Notice } from "../ui/notice";
import { Panel } from "../ui/panel";
import { FileList } from "./file-list";
import { ProblemList } from "./problem-list";
import { ScoreQuestion } from "./score-question";
import type { ImportState } from "./use-import";

export function mappingPath(upload: string, file: string, run?: string): string {
  return `/import/map?${new URLSearchParams({ upload, file, ...(run && { name: run }) })}`;
}

/** An import's progress, and then what it added, what it could not read and what to do next. */
export function ImportOutcome({ state }: { state: ImportState }): ReactNode {
  const path = useProjectPath();
  if (state.phase === "idle") return null;
  if (state.phase === "failed") return <Notice tone="error">{state.message}</Notice>;
  if (state.phase !== "done") {
    return (
      <label className="flex flex-col gap-1.5 rounded-lg bg-accent-soft px-3.5 py-2.5">
        {state.phase === "sending"
          ? `Uploading: ${percent(state.share)}`
          : `Importing: ${plural(state.trials, "trial")} so far`}
        <progress className="w-full accent-accent" value={state.share} />
      </label>
    );
  }

  const { upload, run, result } = state;
  const { runs, scores } = result;
  const unmapped = new Set(result.unmapped);
  const [toMap] = unmapped;
  const problems = result.problems.filter(({ file }) => !unmapped.has(file));
  const problemCount = result.problemCount - unmapped.size;
  const questions = scores.filter(({ open }) => open);
  const isWhole =
    result.problemCount + result.skippedCount + result.missing + questions.length === 0 &&
    !offersMapping(result);
  const mapAddress = (file: string): string => path(mappingPath(upload, file, run));
  const [hasUpdated, hasKept] = [result.updated > 0, result.kept > 0];
  return (
    <>
      <Notice tone={isWhole ? "good" : "warning"}>{summaryOf(result, problemCount)}</Notice>
      {toMap !== undefined && (
        <Notice
          action={
            <Link className="button button-primary" to={mapAddress(toMap)}>
              Map the fields
            </Link>
          }
        >
          <bdi>{toMap}</bdi>
          {unmapped.size > 1 ? ` and ${plural(unmapped.size - 1, "other file")} need` : " needs"} a mapping.
          Say which field is which.
        </Notice>
      )}
      {[...groupBy(questions, ({ grader, open }) => `${open} ${grader}`)].map(([key, fields]) => (
        <ScoreQuestion key={`${upload} ${key}`} fields={fields} />
      ))}
      {runs.length > 0 && (
        <Panel title="Imported" flush>
          <DataTable
            head={["Run", "Added", hasUpdated && "Updated", "Already here", hasKept && "Kept as stored"]}
            actions="Next"
          >
            {runs.map(({ id, name, added, updated, unchanged, kept }, index) => (
              <tr key={id} className="*:align-middle">
                <td className="min-w-32 wrap-anywhere">
                  <Link className="link" to={path(`/runs/${id}`)}>
                    {name}
                  </Link>
                  <p className="text-[13px] text-muted">
                    {verdictNote(
                      scores.filter(({ runId }) => runId === id),
                      added,
                    )}
                  </p>
                </td>
                <td>{count(added)}</td>
                {hasUpdated && <td>{count(updated)}</td>}
                <td>{count(unchanged)}</td>
                {hasKept && <td>{count(kept)}</td>}
                <td>
                  <StartReading runId={id} quiet={index > 0} />
                </td>
              </tr>
            ))}
          </DataTable>
        </Panel>
      )}
      {problemCount > 0 && <ProblemList problems={problems} total={problemCount} />}
      <FileList result={result} mapAddress={mapAddress} />
    </>
  );
}

/** An open field has its question above. */
function verdictNote(fields: ScoreField[], added: number): string {
  if (fields.length === 0 && added > 0) return NO_VERDICT;
  return fields
    .filter(({ open }) => !open)
    .map(scoreSentence)
    .join(" ");
}

function summaryOf(result: ImportResult, problemCount: number): string {
  const { added, updated, unchanged, problems } = result;
  const skipped =
    result.skippedCount -
    result.skipped.filter(({ file, sheet }) => !sheet && problems.some((each) => each.file === file)).length;
  return [
    added > 0 ? `${plural(added, "trial")} added.` : "No trials were added.",
    updated > 0 && `${plural(updated, "trial")} updated.`,
    unchanged > 0 && `${plural(unchanged, "trial was", "trials were")} already here.`,
    ...receiptNotes(result),
    problemCount > 0 && `${plural(problemCount, "problem")}, listed below.`,
    skipped > 0 && `${plural(skipped, "file or sheet was", "files or sheets were")} skipped.`,
    result.files.some(({ leftOver }) => leftOver) && "Some fields were not used: see Files below.",
  ]
    .filter(Boolean)
    .join(" ");
}
