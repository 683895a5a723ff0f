import {
  type ReactNode,
  type RefObject,
  useCallback,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { type EvidenceMark, toggleMark } from "~/domain/evidence-marks";
import type { ModeChoice } from "~/services/modes/mode-pages";
import type { TrialView } from "~/services/review/trial-view";
import { useVisitor } from "../layout/visitor";
import { AnswersStrip } from "./answers-strip";
import { currentStepOf, type Focus } from "./focus";
import { MarksContext } from "./marks-context";
import { TrialPanes } from "./trial-panes";
import { UndoContext } from "./undo-context";
import type { Labels } from "./use-labels";
import { useOwnLabel } from "./use-own-label";
import { VerdictBar } from "./verdict-bar";

interface TrialReviewProps {
  view: TrialView;
  linkedStep: number | null;
  labels: Labels;
  modes: ModeChoice[];
  movedOnAt: RefObject<number | null>;
  /** Says which trials hold words that were never saved. */
  drafts: ReactNode;
  onMoveOn: () => void;
  onUndo: () => void;
  onReload: () => Promise<void>;
}

/** One trial, and the verdict bar. */
export function TrialReview({ view, linkedStep, onReload, ...bar }: TrialReviewProps): ReactNode {
  const [focus, setFocus] = useState<Focus>({ step: linkedStep, claim: null });
  // Nothing is left to judge a purged trial by, but a label that was given can still be corrected.
  const mayLabel = useVisitor().may("reviewer") && (!view.evidence.keptFigures || view.mine !== null);
  const own = useOwnLabel(view, bar.labels);
  const { marks } = own.parts;
  // Typing a note must not draw the conversation again.
  const choose = useRef(own.choose);
  useLayoutEffect(() => {
    choose.current = own.choose;
  });
  const marking = useMemo(
    () => ({
      marks,
      toggle: mayLabel
        ? (mark: EvidenceMark) => choose.current({ marks: toggleMark(marks, mark) })
        : undefined,
    }),
    [marks, mayLabel],
  );
  const { record } = bar.labels;
  const recordHere = useCallback((takeBack: () => void) => record(view.id, takeBack), [record, view.id]);
  return (
    <MarksContext value={marking}>
      <main className="flex min-h-0 flex-1 flex-col">
        <UndoContext value={recordHere}>
          <TrialPanes view={view} focus={focus} onFocus={setFocus}>
            <AnswersStrip
              view={view}
              labelled={own.verdict !== undefined}
              onReload={onReload}
              onFocus={setFocus}
            />
          </TrialPanes>
        </UndoContext>
      </main>
      {mayLabel && (
        <VerdictBar
          trialId={view.id}
          own={own}
          suggestedModes={view.suggestedModes}
          currentStep={currentStepOf(focus, view.transcript)}
          {...bar}
        />
      )}
    </MarksContext>
  );
}
