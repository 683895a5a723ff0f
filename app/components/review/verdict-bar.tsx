import { clsx } from "clsx";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useRef } from "react";
import { LABEL_VALUES, type LabelValue, MAX_NOTE_LENGTH } from "~/domain/label";
import type { ModeChoice } from "~/services/modes/mode-pages";
import type { TrialView } from "~/services/review/trial-view";
import { useVisitor } from "../layout/visitor";
import { ModePicker } from "../modes/mode-picker";
import { useKey } from "../ui/use-key";
import { VerdictMark } from "../ui/verdict-mark";
import { draftKey, dropDraft, EMPTY_DRAFT, isSameDraft, useDraft } from "./draft";
import type { Labels } from "./use-labels";
import { useReadingTime } from "./use-reading-time";

const KEYS: Record<LabelValue, string> = { pass: "p", fail: "f", unsure: "u" };
/** A second press this soon after the first is a bounce: nobody has read the new trial. */
const DOUBLED_PRESS_MS = 250;

interface VerdictBarProps {
  view: TrialView;
  labels: Labels;
  modes: ModeChoice[];
  currentStep: number | null;
  /** Whether a verdict brought the screen here, and if so when. */
  movedOnAt: RefObject<number | null>;
  onMoveOn: () => void;
  onUndo: () => void;
}

export function VerdictBar({
  view,
  labels,
  modes,
  currentStep,
  movedOnAt,
  onMoveOn,
  onUndo,
}: VerdictBarProps): ReactNode {
  const label = labels.of(view);
  const { person } = useVisitor();
  const key = draftKey(person.id, view.id);
  const [draft, changeDraft] = useDraft(key, label ?? EMPTY_DRAFT);
  const noteField = useRef<HTMLInputElement>(null);
  const shownAt = useRef(Infinity);
  const takeSeconds = useReadingTime(person.id, view.id);
  const unsaved = label !== null && !isSameDraft(label, draft);

  function save(verdict: LabelValue): void {
    // Modes describe a failure, so they go when the verdict changes.
    const failure = verdict === "fail" ? { modes: draft.modes, step: draft.step } : { modes: [], step: null };
    labels.give(view, { verdict, note: draft.note.trim(), ...failure }, takeSeconds());
    dropDraft(key);
  }

  function decide(verdict: LabelValue): void {
    const arrivedAt = movedOnAt.current === null ? -Infinity : Math.max(movedOnAt.current, shownAt.current);
    if (performance.now() - arrivedAt < DOUBLED_PRESS_MS) return;
    if (verdict !== label?.verdict || unsaved) save(verdict);
    if (verdict === "fail") noteField.current?.focus();
    else onMoveOn();
  }

  function saveNote(): void {
    if (label && unsaved) save(label.verdict);
  }

  function finishNote(): void {
    saveNote();
    if (label) onMoveOn();
    else noteField.current?.blur();
  }

  function onNoteKey(event: KeyboardEvent<HTMLInputElement>): void {
    // Holding f must not type it into the note that it opened.
    if (
      event.repeat &&
      (event.key === "Enter" || (event.key === KEYS.fail && draft.note === (label?.note ?? "")))
    )
      event.preventDefault();
    else if (event.key === "Enter" && !event.nativeEvent.isComposing) {
      // Or the same press would go on to act on whatever the next screen focuses.
      event.preventDefault();
      finishNote();
    } else if (event.key === "Escape") {
      saveNote();
      event.currentTarget.blur();
    }
  }

  useEffect(() => {
    shownAt.current = performance.now();
  }, []);
  useKey(KEYS.pass, () => decide("pass"));
  useKey(KEYS.fail, () => decide("fail"));
  useKey(KEYS.unsure, () => decide("unsure"));

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- it only hears its fields lose focus
    <footer
      className="flex flex-col gap-2 border-t bg-surface px-3 py-2.5 md:px-4"
      // Leaving the bar by mouse or keyboard saves the note, so that moving to another trial loses nothing.
      onBlur={({ currentTarget, relatedTarget }) => !currentTarget.contains(relatedTarget) && saveNote()}
    >
      <div className="flex flex-wrap items-center gap-2">
        {LABEL_VALUES.map((value) => (
          <button
            key={value}
            type="button"
            aria-pressed={label?.verdict === value}
            aria-keyshortcuts={KEYS[value]}
            className={clsx(
              "button min-h-9 max-sm:flex-1 sm:px-4",
              label?.verdict === value && "border-accent bg-accent-soft ring-1 ring-accent",
            )}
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
            label?.verdict === "fail"
              ? "In one sentence, what went wrong first? Tab for modes, Enter moves on"
              : "In one sentence, what went wrong?"
          }
          value={draft.note}
          onChange={(event) => changeDraft({ note: event.target.value })}
          onKeyDown={onNoteKey}
        />
        {label?.verdict === "fail" && (
          // This and undo have keys of their own, so Tab goes straight from the note to the modes.
          <button type="button" tabIndex={-1} className="button min-h-9" onClick={finishNote}>
            Next <kbd aria-hidden>↵</kbd>
          </button>
        )}
        <p className="flex items-center gap-1.5 text-xs text-muted">
          <span role="status">{savingState(labels, label !== null, unsaved)}</span>
          {labels.canUndo && (
            <button type="button" tabIndex={-1} className="hover:text-ink" onClick={onUndo}>
              · undo <kbd aria-hidden>z</kbd>
            </button>
          )}
        </p>
      </div>
      {label?.verdict === "fail" && (
        <ModePicker
          trialId={view.id}
          choices={modes}
          usedNames={labels.modeNames}
          draft={draft}
          currentStep={currentStep}
          onChange={changeDraft}
          onDone={finishNote}
        />
      )}
    </footer>
  );
}

function savingState({ saving, canUndo }: Labels, labelled: boolean, unsaved: boolean): string {
  if (saving) return "Saving…";
  if (labelled) return unsaved ? "Enter saves the note" : "Label saved";
  return canUndo ? "Previous label saved" : "";
}
