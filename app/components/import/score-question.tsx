import { type ReactNode, useState } from "react";
import type { Cutoff } from "~/domain/grader";
import { scoreSentence } from "~/domain/receipt";
import { FALSE_PASSES, passingScores, type ScoreField, TRUE_PASSES } from "~/domain/scores";
import { CutoffFields } from "../graders/cutoff-fields";
import { useProjectPath } from "../layout/project-path";
import { SaveForm } from "../saving/save-form";
import { SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { Panel } from "../ui/panel";

/** Asks which values of one score pass, for every run of the import that has it. */
export function ScoreQuestion({ fields }: { fields: ScoreField[] }): ReactNode {
  const [cutoff, setCutoff] = useState<Cutoff>();
  const path = useProjectPath();
  const [first] = fields;
  if (!first) return null;
  const { grader, open } = first;
  const low = Math.min(...fields.map((field) => field.low ?? 0));
  const high = Math.max(...fields.map((field) => field.high ?? 0));
  if (cutoff) {
    const isOutside = open === "scale" && (cutoff.threshold < low || cutoff.threshold > high);
    const change = (
      <button type="button" className="button" onClick={() => setCutoff(undefined)}>
        Change
      </button>
    );
    return (
      <Notice tone={isOutside ? "warning" : "good"} action={change}>
        For “{grader}”, {passingScores(cutoff)} now passes, here and in later imports.
        {isOutside && ` Its scores run from ${low} to ${high}, so they all get the same verdict.`}
      </Notice>
    );
  }

  const hasFractions = !Number.isInteger(low) || !Number.isInteger(high);
  function answerOf(form: FormData): object {
    const { passes, ...typed } = Object.fromEntries(form);
    const given = passes === undefined ? typed : passes === "true" ? TRUE_PASSES : FALSE_PASSES;
    return { runIds: fields.map(({ runId }) => runId), grader, ...given };
  }
  return (
    <Panel title={`Which values of “${grader}” pass?`}>
      <p className="text-muted">{scoreSentence({ ...first, low, high })} Your answer is remembered.</p>
      <SaveForm<{ cutoff: Cutoff }>
        action={path("/data/score-cutoff")}
        draft={`cutoff ${grader}`}
        toBody={answerOf}
        onSaved={(answer) => setCutoff(answer.cutoff)}
        className="flex flex-wrap items-end gap-3"
      >
        {open === "direction" && !hasFractions ? (
          <>
            <SubmitButton quiet name="passes" value="true">
              True, or 1, passes
            </SubmitButton>
            <SubmitButton quiet name="passes" value="false">
              False, or 0, passes
            </SubmitButton>
          </>
        ) : (
          <>
            <CutoffFields required />
            <SubmitButton>Use as verdicts</SubmitButton>
          </>
        )}
      </SaveForm>
    </Panel>
  );
}
