import { type MouseEvent, type ReactNode, use, useRef, useState } from "react";
import { isSameMark, quoteOf } from "~/domain/evidence-marks";
import { plural } from "~/domain/format";
import { plainTextOf } from "~/domain/transcript/rich-text";
import type { FoundStep } from "~/services/transcript/find-steps";
import type { TranscriptView } from "~/services/transcript/transcript-view";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { currentStepOf, type Focus } from "../review/focus";
import { MarksContext } from "../review/marks-context";
import { Notice } from "../ui/notice";
import { Empty } from "../ui/panel";
import { useKey } from "../ui/use-key";
import { selectedIn, useSelectsAgentWords, WordPicker } from "./false-claims";
import { FindBar } from "./find-bar";
import { highlightsOf } from "./highlights";
import { NotesOnStep } from "./notes-on-step";
import { StepMap } from "./step-map";
import { FoldRow, isAgentWords, StepRow } from "./step-row";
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
  const current = currentStepOf(focus, transcript) ?? 0;
  const steps = useSteps(address, transcript.steps);
  const stepNotes = useStepNotes(trialId, transcript);
  const lines = useLines(
    marks,
    focus,
    stepNotes.notes.map(({ step }) => step),
  );
  const { scroller, rows } = useStepWindow(marks, lines, steps, current, focus);
  /** Undefined while find is closed. */
  const [query, setQuery] = useState<string>();
  const [noting, setNoting] = useState(false);
  const own = use(MarksContext);
  const selectsAgentWords = useSelectsAgentWords(scroller);
  /** The message from which false words are being picked. */
  const [picking, setPicking] = useState<{ step: number; text: string; proposed?: string }>();
  /** Where marking was tried, with no words of the agent's to offer. */
  const [wordlessStep, setWordlessStep] = useState<number>();
  const findField = useRef<HTMLInputElement>(null);

  const goTo = (step: number): void => {
    if (marks !== "") onFocus({ step: currentStepOf({ step, claim: null }, transcript), claim: null });
  };

  function takeKeysBack(): void {
    setNoting(false);
    setPicking(undefined);
    scroller.current?.focus({ preventScroll: true });
  }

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
    const { step = stepNotes.draft?.note ? stepNotes.draft.step : current, words = "" } =
      selectedIn(scroller.current) ?? {};
    stepNotes.begin(step, words);
    setNoting(true);
    goTo(step);
  }

  function markFalse(step: number, words: string): void {
    const mark = { kind: "false-claim", step, quote: quoteOf(words) } as const;
    if (!own.marks.some((other) => isSameMark(other, mark))) own.toggle?.(mark);
    getSelection()?.removeAllRanges();
    takeKeysBack();
  }

  function beginMark(): void {
    const selected = selectedIn(scroller.current);
    if (selected?.byAgent) return markFalse(selected.step, selected.words);
    // On any other step, the agent's closing message is the likeliest to be meant.
    const step = [current, opensAt].map(steps.shown).find((each) => each && isAgentWords(each))?.index;
    if (step === undefined) return setWordlessStep(current);
    const said = scroller.current?.querySelector<HTMLElement>(`[data-step="${step}"] [data-agent-words]`);
    const proposed = [...(said?.querySelectorAll("[data-mark=chosen-claim]") ?? [])]
      .map((part) => part.textContent)
      .join("");
    const { message, line = "" } = steps.shown(step) ?? {};
    setPicking({
      step,
      text: said?.innerText ?? (message ? plainTextOf(message) : line),
      proposed: proposed || undefined,
    });
    onFocus({ step, claim: step === focus.step ? focus.claim : null });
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
    else if (step !== focus.step && !(target as Element).closest("[data-editing]")) goTo(step);
  }

  const marked = {
    chosen: focus.claim,
    quotes: [...stepNotes.notes, stepNotes.draft],
    own: own.marks,
    query,
  };

  const keys = { enabled: takesKeys };
  useKey("j", () => goTo(current + 1), { ...keys, repeats: true });
  useKey("k", () => goTo(current - 1), { ...keys, repeats: true });
  useKey("J", () => goToNotable(1), keys);
  useKey("K", () => goToNotable(-1), keys);
  useKey("o", toggleCurrent, { enabled: takesKeys && marks !== "" });
  useKey("t", () => onEnlarge?.(), { enabled: onEnlarge !== undefined });
  useKey("/", openFind, keys);
  useKey("n", beginNote, { enabled: takesKeys && mayNote });

  useKey("x", beginMark, { enabled: own.toggle !== undefined });

  const items = rows.getVirtualItems();
  const [currentPlace, closingPlace] = [lines.placeOf(current), lines.placeOf(opensAt)];
  const { startIndex = closingPlace, endIndex = closingPlace } = rows.range ?? {};
  const isClosingAway =
    steps.shown(opensAt)?.closing && (closingPlace < startIndex || closingPlace > endIndex);
  const leftDraft = stepNotes.draft?.note && stepNotes.draft.step !== current ? stepNotes.draft : undefined;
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
              onMark={own.toggle && beginMark}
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
      {steps.fault !== undefined && (
        <Notice
          tone="error"
          action={
            <button type="button" className="button" onClick={steps.retry}>
              Try again
            </button>
          }
        >
          {steps.fault}
        </Notice>
      )}
      {leftDraft && (
        <button
          type="button"
          className="truncate border-b bg-warn-soft px-3.5 py-1 text-left text-xs"
          onClick={beginNote}
        >
          Your note on step {leftDraft.step} is not saved yet: <bdi>{leftDraft.note}</bdi>
        </button>
      )}
      {wordlessStep === current && (
        <p role="status" className="border-b bg-warn-soft px-3.5 py-1 text-xs">
          Only words in a message of the agent’s can be marked, and this step is not one.
        </p>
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
                    <NotesOnStep
                      step={index}
                      stepNotes={stepNotes}
                      takesFocus={noting}
                      onDone={takeKeysBack}
                    />
                    {picking?.step === index && (
                      <WordPicker
                        {...picking}
                        onPick={(words) => markFalse(index, words)}
                        onClose={takeKeysBack}
                      />
                    )}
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
      {selectsAgentWords && own.toggle && (
        <button
          type="button"
          className="button absolute top-12 right-5 z-10 min-h-7 rounded-full text-xs shadow-md"
          onMouseDown={(event) => event.preventDefault()}
          onClick={beginMark}
        >
          Mark as a false claim <kbd aria-hidden>x</kbd>
        </button>
      )}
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
