import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { Severity } from "~/domain/modes/mode";

export function SeverityChip({ severity }: { severity: Severity | null }): ReactNode {
  return (
    severity && (
      <span className={clsx("chip", severity === "high" && "border-transparent bg-fail-soft text-fail")}>
        {severity} severity
      </span>
    )
  );
}
