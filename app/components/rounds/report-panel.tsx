import { type ReactNode, useState } from "react";
import { MAX_SUMMARY_LENGTH } from "~/domain/rounds/design";
import type { RoundSummary } from "~/services/rounds/round-summary";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { Day } from "../ui/day";
import { Details } from "../ui/details";
import { DownloadLink } from "../ui/download-link";
import { SubmitButton } from "../ui/field";
import { Panel } from "../ui/panel";

interface ReportPanelProps {
  roundId: number;
  /** Newest first. */
  summaries: RoundSummary[];
}

/** The summary with which the round's report opens, and what the report hides. */
export function ReportPanel({ roundId, summaries }: ReportPanelProps): ReactNode {
  const path = useProjectPath();
  const mayEdit = useVisitor().may("reviewer");
  const [current, ...earlier] = summaries;
  const stored = current?.text ?? "";
  const [text, setText] = useState(stored);
  const changed = text.trim() !== stored;
  return (
    <Panel title="Summary" hint="the report opens with it">
      {mayEdit ? (
        <SaveForm
          action={path(`/data/rounds/${roundId}/summary`)}
          draft={`summary ${roundId}`}
          stored={{ text: stored }}
          describe={{ text: "Summary" }}
          className="flex flex-col gap-2"
        >
          <textarea
            name="text"
            aria-label="Summary text"
            dir="auto"
            className="input min-h-20 py-2"
            placeholder="In a few sentences, for somebody who has not read the trials: what goes wrong, and what happens next."
            maxLength={MAX_SUMMARY_LENGTH}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <SubmitButton quiet disabled={!changed}>
              Save the summary
            </SubmitButton>
            <output className="text-[13px] text-muted">
              {changed
                ? "Not in the report until you save it."
                : current && (
                    <>
                      Saved <Written {...current} />.
                    </>
                  )}
            </output>
          </div>
        </SaveForm>
      ) : (
        <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
          {stored || "Nobody has written one."}
        </p>
      )}
      {earlier.length > 0 && (
        <Details summary="Earlier versions">
          {earlier.map((version, index) => (
            <p key={earlier.length - index} dir="auto" className="wrap-anywhere whitespace-pre-wrap">
              {version.text || "Empty."}{" "}
              <span className="text-muted">
                (<Written {...version} />)
              </span>
            </p>
          ))}
        </Details>
      )}
      <p className="text-[13px] text-muted">
        The report masks keys, email addresses, phone and card numbers.{" "}
        <DownloadLink className="link" href={path(`/data/rounds/${roundId}/report?mask=false`)}>
          Download it unmasked
        </DownloadLink>
        . To paste into a wiki:{" "}
        <DownloadLink className="link" href={path(`/data/rounds/${roundId}/report?format=markdown`)}>
          As Markdown
        </DownloadLink>
      </p>
    </Panel>
  );
}

function Written({ at, author }: RoundSummary): ReactNode {
  return (
    <>
      on <Day at={at} />
      {author && ` by ${author}`}
    </>
  );
}
