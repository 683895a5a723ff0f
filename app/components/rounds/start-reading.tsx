import type { ReactNode } from "react";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { SubmitButton } from "../ui/field";

/** Goes straight to a one-person weekly read of the run. */
export function StartReading({ runId, quiet }: { runId: number; quiet?: boolean }): ReactNode {
  const path = useProjectPath();
  if (!useVisitor().may("reviewer")) return null;
  return (
    <SaveForm draft={false} action={path("/data/start-reading")} className="flex flex-col items-end gap-2">
      <input type="hidden" name="runId" value={runId} />
      <SubmitButton quiet={quiet}>Start reading</SubmitButton>
    </SaveForm>
  );
}
