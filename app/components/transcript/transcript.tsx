import { type MouseEvent, type ReactNode, useRef, useState } from "react";
import { plural } from "~/domain/format";
import type { FoundStep } from "~/services/transcript/find-steps";
import type { TranscriptView } from "~/services/transcript/transcript-view";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import type { Focus } from "../review/focus";
import { Notice } from "../ui/notice";
import { Empty } from "../ui/panel";
import { useKey } from "../ui/use-key";
import { FindBar } from "./find-bar";
import { highlightsOf } from "./highlights";
import { NotesOnStep } from "./notes-on-step";
import { StepMap } from "./step-map";
import { FoldRow, StepRow } from "./step-row";
import { TranscriptActions } from "./transcript-actions";
import { useLines } from "./use-lines";
import { useStepNotes } from "./use-step-notes";
import { useStepWindow } from "./use-step-window";
import { useSteps } from "./use-steps";

/** A shorter conversation is taken in by scrolling. */
const LINES_FOR_A_MAP = 50;

interface TranscriptProps {
  trialId: number;
  transcript: TranscriptView;
  focus: Focus;
  onFocus: (focus: Focus) => void;
  /** Where a page has two transcripts, each has its own name and only one takes the keys. */
  name?: string;
  takesKeys?: boolean;
  /** Where it can be given the whole screen. */
  enlarged?: boolean;
  onEnlarge?: () => void;
}

export function Transcript({
  trialId,
  transcript,
  focus,
  onFocus,
  name,
  takesKeys = true,
  enlarged = false,
  onEnlarge,
}: TranscriptProps): ReactNode {
  const { marks, opensAt } = transcript;
  const address = useProjectPath()(`/data/trials/${trialId}`);
  const mayNote = useVisitor().may("reviewer") && marks !== "";
  const within = (step: number): number => Math.max(Math.min(step, marks.length - 1), 0);
  const current = within(focus.step ?? opensAt);
  const steps = useSteps(address, transcript.steps);
  const stepNotes = useStepNotes(address, transcript);
  const lines = useLines(
    marks,
    focus,
    stepNotes.notes.map(({ step }) => step),
  );
  const { scroller, rows } = useStepWindow(marks, lines, steps, current, focus);
  /** Undefined while find is closed. */
  const [query, setQuery] = useState<string>();
  const findField = useRef<HTMLInputElement>(null);

  const goTo = (step: number): void => {
    if (marks !== "") onFocus({ step: within(step), claim: null });
  };
  const takeKeysBack = (): void => scroller.current?.focus({ preventScroll: true });

  function openFind(): void {
    setQuery(query ?? "");
    findField.current?.select();
  }

  function showFound(text: string, found: FoundStep | undefined): void {
    setQuery(text);
    if (found?.folded) steps.setOpen(found.step, true);
    if (found) goTo(found.step);
  }

  function beginNote(): void {
    const selection = getSelection();
    const selectedStep = selection?.isCollapsed
      ? undefined
      : stepAround(selection?.anchorNode?.parentElement, scroller.current);
    stepNotes.begin(selectedStep ?? current, selectedStep === undefined ? "" : String(selection));
    goTo(selectedStep ?? current);
  }

  function goToNotable(direction: 1 | -1): void {
    for (let step = current + direction; marks[step] !== undefined; step += direction) {
      if (marks[step] === "w" || marks[step] === "e" || stepNotes.notes.some((note) => note.step === step))
        return goTo(step);
    }
  }

  function toggleCurrent(): void {
    steps.setOpen(current, !steps.isOpen(current));
    goTo(current);
  }

  function onClick({ target }: MouseEvent, step: number): void {
    const claim = (target as Element).closest<HTMLElement>("[data-claim]")?.dataset.claim;
    if (claim !== undefined) onFocus({ step, claim: Number(claim) });
    else if (step !== focus.step && !(target as Element).closest("form")) goTo(step);
  }

  const marked = { chosen: focus.claim, quotes: [...stepNotes.notes, stepNotes.draft], query };

  const keys = { enabled: takesKeys };
  useKey("j", () => goTo(current + 1), { ...keys, repeats: true });
  useKey("k", () => goTo(current - 1), { ...keys, repeats: true });
  useKey("J", () => goToNotable(1), keys);
  useKey("K", () => goToNotable(-1), keys);
  useKey("o", toggleCurrent, { enabled: takesKeys && marks !== "" });
  useKey("t", () => onEnlarge?.(), { enabled: onEnlarge !== undefined });
  useKey("/", openFind, keys);
  useKey("n", beginNote, { enabled: takesKeys && mayNote });

  const items = rows.getVirtualItems();
  const [currentPlace, closingPlace] = [lines.placeOf(current), lines.placeOf(opensAt)];
  const { startIndex = closingPlace, endIndex = closingPlace } = rows.range ?? {};
  const isClosingAway =
    steps.shown(opensAt)?.closing && (closingPlace < startIndex || closingPlace > endIndex);
  const fault = steps.fault ?? stepNotes.fault;
  return (
    <section aria-label={name ?? "Conversation"} className="panel relative flex min-h-48 flex-1 flex-col">
      <div className="panel-head shrink-0 gap-x-2 text-xs text-muted">
        <div className="flex items-baseline gap-2 whitespace-nowrap">
          <h2 className="text-sm font-semibold text-ink">Conversation</h2>
          <button
            type="button"
            className="min-h-6 hover:text-ink"
            title="Go to the first step"
            onClick={() => goTo(0)}
          >
            {plural(marks.length, "step")}
            {stepNotes.notes.length > 0 && ` · ${plural(stepNotes.notes.length, "note")}`}
            <span aria-hidden className={startIndex === 0 ? "invisible" : undefined}>
              {" "}
              ↑
            </span>
          </button>
        </div>
        <div>
          {query === undefined ? (
            <TranscriptActions
              trialId={trialId}
              step={current}
              raw={steps.isRaw(current)}
              enlarged={enlarged}
              onFind={openFind}
              onNote={mayNote ? beginNote : undefined}
              onRaw={() => {
                steps.toggleRaw(current);
                goTo(current);
              }}
              onEnlarge={onEnlarge}
            />
          ) : (
            <FindBar
              ref={findField}
              address={address}
              onFound={showFound}
              onClose={() => {
                setQuery(undefined);
                takeKeysBack();
              }}
            />
          )}
        </div>
      </div>
      {lines.all.length > LINES_FOR_A_MAP && (
        <div className="border-b">
          <StepMap marks={marks} current={current} onPick={goTo} />
        </div>
      )}
      {fault !== undefined && (
        <Notice
          tone="error"
          action={
            steps.fault && (
              <button type="button" className="button" onClick={steps.retry}>
                Try again
              </button>
            )
          }
        >
          {fault}
        </Notice>
      )}
      {marks === "" && <Empty>This trial has no steps. It stopped before any were logged.</Empty>}
      <div
        ref={scroller}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
        tabIndex={0}
        role="group"
        aria-label="Steps"
        className="min-h-0 flex-1 overflow-y-auto rounded-b-xl -outline-offset-2 contain-strict [overflow-anchor:none]"
      >
        <ol style={{ height: rows.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map(({ index: place, key, size }) => {
            const index = lines.all[place] ?? 0;
            if (typeof index !== "number") {
              return (
                <li key={key} ref={rows.measureElement} data-index={place}>
                  <FoldRow
                    fold={index}
                    open={lines.isOpen(index)}
                    current={place === currentPlace}
                    onToggle={() => lines.toggle(index)}
                  />
                </li>
              );
            }
            const step = steps.shown(index);
            return (
              // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-noninteractive-element-interactions -- j and k do the same
              <li
                key={`${key} ${step === undefined}`}
                ref={step && rows.measureElement}
                data-index={place}
                data-step={index}
                aria-current={index === current ? "step" : undefined}
                aria-posinset={index + 1}
                aria-setsize={marks.length}
                onClick={(event) => onClick(event, index)}
              >
                {step ? (
                  <StepRow
                    step={step}
                    steps={steps}
                    current={index === current}
                    highlights={highlightsOf(step, marked)}
                  >
                    <NotesOnStep step={index} stepNotes={stepNotes} onDone={takeKeysBack} />
                  </StepRow>
                ) : (
                  <p className="py-1.5 pl-3.5 text-[11px] text-muted" style={{ height: size }}>
                    {index}
                  </p>
                )}
              </li>
            );
          })}
        </ol>
      </div>
      {isClosingAway && (
        <button
          type="button"
          className="button absolute right-5 bottom-3 min-h-7 rounded-full text-xs shadow-md"
          onClick={() => goTo(opensAt)}
        >
          Closing message <span aria-hidden>{closingPlace < startIndex ? "↑" : "↓"}</span>
        </button>
      )}
    </section>
  );
}

function stepAround(element: Element | null | undefined, scroller: Element | null): number | undefined {
  const row = element?.closest<HTMLElement>("[data-step]");
  return row && scroller?.contains(row) ? Number(row.dataset.step) : undefined;
}
