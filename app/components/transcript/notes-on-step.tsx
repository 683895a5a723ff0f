import type { ReactNode } from "react";
import type { StepNotes } from "./use-step-notes";

interface NotesOnStepProps {
  step: number;
  stepNotes: StepNotes;
  /** A draft that is found on arrival leaves the keys to the verdict. */
  takesFocus: boolean;
  /** The field has closed, and the keys should work again. */
  onDone: () => void;
}

export function NotesOnStep({ step, stepNotes, takesFocus, onDone }: NotesOnStepProps): ReactNode {
  const { notes, draft, setDraft, save, withdraw } = stepNotes;
  const cancel = (): void => {
    setDraft(undefined);
    onDone();
  };
  const finish = (): void => {
    save();
    if (draft?.note.trim()) onDone();
  };
  return (
    <>
      {notes
        .filter((note) => note.step === step)
        .map(({ id, author, quote, note, mine }, at) => (
          <div
            key={at}
            role="note"
            className="my-1.5 flex items-baseline gap-3 rounded-lg bg-warn-soft px-2.5 py-1 text-[13px]"
          >
            <p className="min-w-0 flex-1">
              <bdi className="font-semibold">{author}</bdi> <Quote text={quote} /> <bdi>{note}</bdi>
            </p>
            {id === undefined && <span className="text-xs text-muted">Not saved yet</span>}
            {mine && id !== undefined && (
              <button
                type="button"
                className="text-xs text-muted hover:underline"
                onClick={() => withdraw(id)}
              >
                Remove note
              </button>
            )}
          </div>
        ))}
      {draft?.step === step && (
        <div data-editing className="my-1.5 flex flex-wrap items-center gap-2 text-[13px]">
          <Quote text={draft.quote} />
          <input
            ref={takesFocus ? focus : undefined}
            dir="auto"
            maxLength={4000}
            aria-label={`Note on step ${step}`}
            placeholder="What do you notice here?"
            className="input min-w-48 flex-1"
            value={draft.note}
            onChange={(event) => setDraft({ ...draft, note: event.target.value })}
            onKeyDown={({ key, nativeEvent }) => {
              if (key === "Enter" && !nativeEvent.isComposing) finish();
              else if (key === "Escape") (draft.note.trim() ? onDone : cancel)();
            }}
          />
          <button type="button" className="button" onClick={finish}>
            Save note
          </button>
          <button type="button" className="button" onClick={cancel}>
            Cancel
          </button>
        </div>
      )}
    </>
  );
}

function focus(field: HTMLInputElement | null): void {
  field?.focus();
}

function Quote({ text }: { text: string }): ReactNode {
  return (
    text !== "" && <bdi className="text-muted">on “{text.length > 80 ? `${text.slice(0, 79)}…` : text}”</bdi>
  );
}
