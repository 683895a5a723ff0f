// Marking words of the agent's as a false claim: those that are selected, or else picked from a message by keyboard.
import { type ReactNode, type RefObject, useEffect, useState } from "react";

export interface Selected {
  step: number;
  words: string;
  byAgent: boolean;
}

/** The selected words, if they lie within one step of this conversation. */
export function selectedIn(scroller: Element | null): Selected | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || selection.rangeCount === 0) return undefined;
  const range = selection.getRangeAt(0).cloneRange();
  const start =
    range.startContainer instanceof Element ? range.startContainer : range.startContainer.parentElement;
  const row = start?.closest<HTMLElement>("[data-step]");
  if (!row || !scroller?.contains(row)) return undefined;
  const said = start?.closest("[data-agent-words]");
  // A triple click, or a drag, runs on past the message's end.
  const spills = said && !said.contains(range.endContainer);
  if (spills) range.setEndAfter(said);
  const words = spills ? textOf(range) : String(selection);
  return words.trim() ? { step: Number(row.dataset.step), words, byAgent: Boolean(said) } : undefined;
}

function textOf(range: Range): string {
  const copy = range.cloneContents();
  for (const block of copy.querySelectorAll("p, li, pre, td, th")) block.append(" ");
  return copy.textContent;
}

export function useSelectsAgentWords(scroller: RefObject<Element | null>): boolean {
  const [selects, setSelects] = useState(false);
  useEffect(() => {
    const look = (): void => setSelects(selectedIn(scroller.current)?.byAgent ?? false);
    document.addEventListener("selectionchange", look);
    return () => document.removeEventListener("selectionchange", look);
  }, [scroller]);
  return selects;
}

interface WordPickerProps {
  text: string;
  /** Selected at first; without it, the first sentence is. */
  proposed?: string;
  onPick: (words: string) => void;
  onClose: () => void;
}

/** A page's text cannot be selected by keyboard, and a field's can. */
export function WordPicker({ text, proposed, onPick, onClose }: WordPickerProps): ReactNode {
  const [field, setField] = useState<HTMLTextAreaElement | null>(null);
  useEffect(() => {
    const from = Math.max(text.indexOf(proposed ?? ""), 0);
    const length =
      proposed && text.includes(proposed)
        ? proposed.length
        : (/^.*?(?:[.!?](?=\s)|$)/m.exec(text)?.[0].length ?? 0);
    field?.focus();
    field?.setSelectionRange(from, from + length);
  }, [field, text, proposed]);
  const pick = (): void => {
    const words = field?.value.slice(field.selectionStart, field.selectionEnd).trim();
    if (words) onPick(words);
  };
  return (
    <div data-editing className="my-1.5 flex flex-wrap items-center gap-2 text-[13px]">
      <textarea
        ref={setField}
        dir="auto"
        inputMode="none"
        spellCheck={false}
        aria-label="Select the false words"
        className="input field-sizing-content max-h-48 min-h-20 w-full py-1.5"
        value={text}
        // Read-only, it would have no caret to move.
        onChange={() => undefined}
        onKeyDown={(event) => {
          if (event.key === "Enter") pick();
          else if (event.key === "Escape") onClose();
          else if (event.ctrlKey || event.metaKey || !/^(?:.|Backspace|Delete)$/u.test(event.key)) return;
          event.preventDefault();
        }}
      />
      <p className="flex-1 basis-40 text-xs text-muted">Select the false words, with Shift and the arrows.</p>
      <button type="button" className="button" onClick={pick}>
        Mark as a false claim <kbd aria-hidden>↵</kbd>
      </button>
      <button type="button" className="button" onClick={onClose}>
        Cancel
      </button>
    </div>
  );
}
