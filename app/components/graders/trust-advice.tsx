import type { ReactNode } from "react";
import { percent, plural } from "~/domain/format";
import type { Advice } from "~/services/reports/grader-report";
import { useVisitor } from "../layout/visitor";
import { PrimaryLink } from "../ui/page-link";

const MARKS = {
  trust: { words: "✓ Yes", colour: "font-semibold text-pass" },
  distrust: { words: "✕ No", colour: "font-semibold text-fail" },
  "label-more": { words: "Needs more labels", colour: "text-muted" },
  undecided: { words: "Not proven", colour: "text-muted" },
};

/** The answer to "Can it be trusted?", for a table. */
export function TrustMark({ advice: { verdict, lead, reason } }: { advice: Advice }): ReactNode {
  return (
    <>
      <span className={MARKS[verdict].colour}>{MARKS[verdict].words}</span>
      {verdict === "undecided" && (
        <p className="text-[13px] text-muted sm:max-w-48">
          {lead} {reason}
        </p>
      )}
    </>
  );
}

/** Why a grader whose figures look good is not trusted yet. */
export function TrustBar({ advice: { verdict, minimum } }: { advice: Advice }): ReactNode {
  if (verdict !== "label-more") return null;
  return (
    <p>
      It must be right on {percent(minimum)} of failures and of passes, even at the low end of each range.
      More labels narrow them.
    </p>
  );
}

interface LabelMoreProps {
  advice: Advice;
  runId: number;
  /** The next step where more labels are not it. */
  otherwise?: ReactNode;
}

export function LabelMore({ advice: { moreLabels }, runId, otherwise }: LabelMoreProps): ReactNode {
  if (!useVisitor().may("owner") || moreLabels === null) return otherwise;
  return (
    <PrimaryLink to={`/rounds/new?run=${runId}&sample=measure&size=${moreLabels}`}>
      Start a round of {plural(moreLabels, "trial")}
    </PrimaryLink>
  );
}
