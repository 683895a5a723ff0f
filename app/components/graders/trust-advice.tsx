import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import type { Advice } from "~/services/reports/grader-report";
import { useVisitor } from "../layout/visitor";
import { PrimaryLink } from "../ui/page-link";

const MARKS = {
  trust: { words: "✓ Yes", colour: "font-semibold text-pass" },
  distrust: { words: "✕ No", colour: "font-semibold text-fail" },
  "label-more": { words: "Too few labels", colour: "text-muted" },
  undecided: { words: "Not settled", colour: "text-muted" },
};

/** The answer to "Can it be trusted?", for a table. */
export function TrustMark({ advice: { verdict } }: { advice: Advice }): ReactNode {
  return <span className={MARKS[verdict].colour}>{MARKS[verdict].words}</span>;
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
