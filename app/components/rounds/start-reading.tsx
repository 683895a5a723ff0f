import type { ReactNode } from "react";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { SubmitButton } from "../ui/field";

interface StartReadingProps {
  runId: number;
  pattern?: string;
  quiet?: boolean;
  small?: boolean;
  children?: ReactNode;
}

/** Goes straight to a one-person round: a weekly read of the run, or a few trials of one of its patterns. */
export function StartReading({
  runId,
  pattern,
  quiet,
  small,
  children = "Start reading",
}: StartReadingProps): ReactNode {
  const path = useProjectPath();
  if (!useVisitor().may("reviewer")) return null;
  return (
    <SaveForm draft={false} action={path("/data/start-reading")} className="flex flex-col items-end gap-2">
      <input type="hidden" name="runId" value={runId} />
      {pattern && <input type="hidden" name="pattern" value={pattern} />}
      <SubmitButton quiet={quiet} className={small ? "button-small" : undefined}>
        {children}
      </SubmitButton>
    </SaveForm>
  );
}
