import { type ReactNode, useRef, useState } from "react";
import type { Drift } from "~/services/rounds/second-look";
import type { RubricVersion } from "~/services/projects/rubric";
import { useVisitor } from "../layout/visitor";
import { fill } from "../saving/form-fields";
import { SaveForm } from "../saving/save-form";
import { Answer } from "../ui/answer";
import { Day } from "../ui/day";
import { SubmitButton } from "../ui/field";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { DriftNotice } from "./drift-notice";

const EXAMPLE = `For example:
Pass if the record shows what the customer asked for, and nothing else changed.
A refusal passes if the policy requires it.
Fail if the agent says that something was done and it was not.`;

export function RubricSettings({ versions, drift }: { versions: RubricVersion[]; drift: Drift }): ReactNode {
  const mayEdit = useVisitor().may("owner");
  const [current] = versions;
  const [text, setText] = useState(current?.text ?? "");
  const field = useRef<HTMLTextAreaElement>(null);
  const changed = text.trim() !== (current?.text ?? "");
  return (
    <>
      <Answer says="The rubric tells reviewers what counts as a pass, on every task.">
        <p>
          {mayEdit
            ? "Write it once you have read some trials, and change it as you learn"
            : "An owner writes and changes it"}
          : each label keeps the version that it was given under. What counts on one task belongs on{" "}
          <PageLink to="/settings/cards">its card</PageLink>.
        </p>
      </Answer>
      <Panel title="Rubric" hint={current ? `Version ${current.version}` : "Not written yet"}>
        {mayEdit ? (
          <SaveForm<{ saved: number }>
            draft="rubric"
            stored={{ text: current?.text ?? "" }}
            describe={{ text: "Rubric" }}
            className="flex flex-col gap-3"
          >
            {({ result }) => (
              <>
                <textarea
                  ref={field}
                  name="text"
                  aria-label="Rubric text"
                  dir="auto"
                  className="input min-h-52 py-2"
                  placeholder={EXAMPLE}
                  value={text}
                  onChange={(event) => setText(event.target.value)}
                />
                <div className="flex items-center gap-3">
                  <SubmitButton disabled={!changed}>Save as a new version</SubmitButton>
                  <output className="text-muted">
                    {!changed && result ? `Saved as version ${result.saved}.` : ""}
                  </output>
                </div>
              </>
            )}
          </SaveForm>
        ) : (
          <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
            {current?.text || "Until there is one, go by each task’s card and your own judgement."}
          </p>
        )}
      </Panel>
      <DriftNotice drift={drift} />
      {current && (
        <Panel title="Versions" flush>
          {versions.map(({ version, text: written, author, at }) => (
            <details key={version} className="border-t px-3.5 py-2 first:border-t-0">
              <summary className="disclosure">
                <span className="font-medium">Version {version}</span>{" "}
                <span className="text-muted">
                  <Day at={at} />
                  {author && `, by ${author}`}
                </span>
              </summary>
              <p dir="auto" className="py-2 wrap-anywhere whitespace-pre-wrap">
                {written || "Empty."}
              </p>
              {mayEdit && written !== text && (
                <button
                  type="button"
                  className="button"
                  onClick={() => field.current?.form && fill(field.current.form, { text: [written] })}
                >
                  Edit from this version
                </button>
              )}
            </details>
          ))}
        </Panel>
      )}
    </>
  );
}
