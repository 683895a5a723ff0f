import type { ReactNode } from "react";
import { type EvidenceMark, markName } from "~/domain/evidence-marks";
import type { Focus } from "../review/focus";
import { StepLink } from "./marks";

/** One reviewer's word on the evidence, under their label. */
export function MarkList({
  marks = [],
  onFocus,
}: {
  marks?: EvidenceMark[];
  onFocus: (focus: Focus) => void;
}): ReactNode {
  return (
    marks.length > 0 && (
      <ul aria-label="Their marks" className="border-l-2 pl-2 text-[13px]">
        {marks.map((mark, at) => (
          <li key={at} className="flex items-baseline gap-1.5" title={mark.quote}>
            <span className="min-w-0 md:truncate">
              <span className="font-medium">{markName(mark)}:</span>{" "}
              <bdi className="text-muted">“{mark.quote}”</bdi>
            </span>
            {mark.step !== null && (
              <span className="shrink-0">
                <StepLink step={mark.step} onFocus={onFocus} />
              </span>
            )}
          </li>
        ))}
      </ul>
    )
  );
}
