import { clsx } from "clsx";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useRef } from "react";
import { LABEL_VALUES, type LabelValue, MAX_NOTE_LENGTH } from "~/domain/label";
import type { ModeChoice } from "~/services/modes/mode-pages";
import { ModePicker } from "../modes/mode-picker";
import { useKey } from "../ui/use-key";
import { VerdictMark } from "../ui/verdict-mark";

import type { Labels } from "./use-labels";
import type { OwnLabelEditor } from "./use-own-label";

const KEYS: Record<LabelValue, string> = { pass: "p", fail: "f", unsure: "u" };
/** A second press this soon after the first is a bounce: nobody has read the new trial. */
const DOUBLED_PRESS_MS = 250;

interface VerdictBarProps {
  trialId: number;
  own: OwnLabelEditor;
  labels: Labels;
  modes: ModeChoice[];
  suggestedModes: string[];
  currentStep: number | null;
  /** Whether a verdict brought the screen here, and if so when. */
  movedOnAt: RefObject<number | null>;
  drafts: ReactNode;
  onMoveOn: () => void;
  onUndo: () => void;
}

export function VerdictBar({
  trialId,
  own,
  drafts,
  labels,
  modes,
  suggestedModes,
  currentStep,
  movedOnAt,
  onMoveOn,
  onUndo,
}: VerdictBarProps): ReactNode {
  const { verdict, parts, saveNote } = own;
  const noteField = useRef<HTMLInputElement>(null);
  const modeField = useRef<HTMLInputElement>(null);
  const shownAt = useRef(Infinity);

  function decide(value: LabelValue): void {
    const arrivedAt = movedOnAt.current === null ? -Infinity : Math.max(movedOnAt.current, shownAt.current);
    if (performance.now() - arrivedAt < DOUBLED_PRESS_MS) return;
    own.decide(value);
    if (value !== "fail") return onMoveOn();
    noteField.current?.focus();
    // A note that came with the page would be typed into from its start.
    noteField.current?.setSelectionRange(MAX_NOTE_LENGTH, MAX_NOTE_LENGTH);
  }

  function finishNote(): void {
    saveNote();
    if (verdict) onMoveOn();
    else noteField.current?.blur();
  }

  function onNoteKey(event: KeyboardEvent<HTMLInputElement>): void {
    // Holding f must not type it into the note that it opened.
    if (event.repeat && (event.key === "Enter" || (event.key === KEYS.fail && !own.unsaved)))
      event.preventDefault();
    else if (event.key === "Enter" && !event.nativeEvent.isComposing) {
      // Or the same press would go on to act on whatever the next screen focuses.
      event.preventDefault();
      finishNote();
    } else if (event.key === "Tab" && !event.shiftKey && modeField.current) {
      // On anything between the two fields, the letters of a mode's name would act as keys.
      event.preventDefault();
      modeField.current.focus();
    } else if (event.key === "Escape") event.currentTarget.blur();
  }

  useEffect(() => {
    shownAt.current = performance.now();
  }, []);
  useKey(KEYS.pass, () => decide("pass"));
  useKey(KEYS.fail, () => decide("fail"));
  useKey(KEYS.unsure, () => decide("unsure"));

  return (
    <footer className="flex flex-col gap-2 border-t bg-surface px-3 py-2.5 md:px-4">
      <div className="flex flex-wrap items-center gap-2">
        {LABEL_VALUES.map((value) => (
          <button
            key={value}
            type="button"
            aria-pressed={verdict === value}
            aria-keyshortcuts={KEYS[value]}
            className={clsx(
              "button min-h-9 max-sm:flex-1 sm:px-4",
              verdict === value && "border-accent bg-accent-soft ring-1 ring-accent",
            )}
            // The note keeps the focus, so that words just typed go with this verdict.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => decide(value)}
          >
            <VerdictMark value={value} />{" "}
            <kbd aria-hidden className="max-sm:hidden">
              {KEYS[value]}
            </kbd>
          </button>
        ))}
        <input
          ref={noteField}
          aria-label="Note"
          dir="auto"
          autoComplete="off"
          maxLength={MAX_NOTE_LENGTH}
          className="input min-h-9 min-w-48 flex-1 max-sm:basis-3/5"
          placeholder={
            verdict === "fail"
              ? "In one sentence, what went wrong first? Tab for modes, Enter moves on"
              : "In one sentence, what went wrong?"
          }
          value={parts.note}
          onChange={(event) => own.type(event.target.value)}
          onBlur={saveNote}
          onKeyDown={onNoteKey}
        />
        {verdict === "fail" && (
          // This and undo have keys of their own, so Shift+Tab leads back from the modes to the note.
          <button type="button" tabIndex={-1} className="button min-h-9" onClick={finishNote}>
            Next <kbd aria-hidden>↵</kbd>
          </button>
        )}
        <p className="flex flex-wrap items-center gap-x-1.5 text-xs text-muted">
          {drafts}
          <span role="status">{savingState(labels, own)}</span>
          {labels.canUndo && (
            <button type="button" tabIndex={-1} className="hover:text-ink" onClick={onUndo}>
              · undo <kbd aria-hidden>z</kbd>
            </button>
          )}
        </p>
      </div>
      {verdict === "fail" && (
        <ModePicker
          field={modeField}
          trialId={trialId}
          choices={modes}
          suggested={suggestedModes}
          usedNames={labels.modeNames}
          draft={parts}
          currentStep={currentStep}
          onChange={own.choose}
          onDone={finishNote}
        />
      )}
    </footer>
  );
}

function savingState(
  { unsent, gaveOne }: Labels,
  { verdict, unsaved, undoneFailure }: OwnLabelEditor,
): string {
  if (unsent !== "none") return unsent === "saving" ? "Saving…" : "Not saved";
  if (undoneFailure) return "Fail saves this note, and Pass drops it";
  if (unsaved) return verdict ? "Enter saves the note" : "A verdict saves this";
  if (verdict) return "Label saved";
  return gaveOne ? "Previous label saved" : "";
}
