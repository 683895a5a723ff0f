import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import { MAX_ROUND_SIZE } from "~/domain/rounds/design";
import type { Criteria, Drift } from "~/services/rounds/second-look";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";

const SUGGESTED_SIZE = 20;
const CHANGED = { rubric: "the rubric", done: "their done sentence" };

/** Offers a round of the trials that were labelled before the criteria changed. */
export function DriftNotice({ drift }: { drift: Drift }): ReactNode {
  return (["rubric", "done"] as const).map(
    (criteria) =>
      drift[criteria] > 0 && (
        <SecondLook key={criteria} criteria={criteria} affected={drift[criteria]}>
          {plural(drift[criteria], "trial was", "trials were")} labelled before {CHANGED[criteria]} last
          changed. A second look shows which labels flip, and today’s labels stand until it does.
        </SecondLook>
      ),
  );
}

function SecondLook({
  criteria,
  affected,
  children,
}: {
  criteria: Criteria;
  affected: number;
  children: ReactNode;
}): ReactNode {
  const path = useProjectPath();
  const button = useVisitor().may("owner") && (
    <SaveForm
      draft={`second look ${criteria}`}
      action={path("/data/second-look")}
      className="flex flex-wrap items-center gap-2"
    >
      <label className="flex items-center gap-2">
        How many
        <input
          key={affected}
          className="input w-20"
          type="number"
          name="size"
          required
          min={1}
          max={Math.min(affected, MAX_ROUND_SIZE)}
          defaultValue={Math.min(affected, SUGGESTED_SIZE)}
        />
      </label>
      <SubmitButton quiet name="criteria" value={criteria}>
        Label them again
      </SubmitButton>
    </SaveForm>
  );
  return <Notice action={button}>{children}</Notice>;
}
