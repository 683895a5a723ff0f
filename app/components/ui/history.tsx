import type { ReactNode } from "react";
import { SaveForm } from "../saving/save-form";
import { SubmitButton } from "./field";
import { Day } from "./day";
import { FoldedPanel } from "./details";

interface HistoryProps {
  /** Newest first. */
  history: {
    id: number;
    summary: string;
    author: string | null;
    at: number;
    undone: boolean;
    canUndo: boolean;
  }[];
  hint: string;
  mayUndo: boolean;
  open?: boolean;
  /** More hidden fields, posted beside `intent=undo` and `changeId`. */
  children?: ReactNode;
}

/** Appended changes, each with a button to take it back. */
export function History({ history, hint, mayUndo, open, children }: HistoryProps): ReactNode {
  if (history.length === 0) return null;
  return (
    <FoldedPanel title="History" hint={hint} open={open} flush>
      <SaveForm draft={false}>
        <input type="hidden" name="intent" value="undo" />
        {children}
        <ul className="divide-y">
          {history.map(({ id, summary, author, at, undone, canUndo }) => (
            <li
              key={id}
              className="flex min-h-10 flex-wrap items-center gap-x-4 px-3.5 py-1 max-sm:gap-y-1 max-sm:py-2.5"
            >
              <span className="min-w-0 flex-1 basis-64 wrap-anywhere">{summary}</span>
              <span className="text-xs text-muted">
                {author && (
                  <>
                    <bdi>{author}</bdi>,{" "}
                  </>
                )}
                <Day at={at} />
              </span>
              <span className="ml-auto w-16 text-right text-xs text-muted">
                {undone && "Undone"}
                {canUndo && mayUndo && (
                  <SubmitButton
                    quiet
                    name="changeId"
                    value={id}
                    aria-label={`Undo: ${summary}`}
                    className="button-small"
                  >
                    Undo
                  </SubmitButton>
                )}
              </span>
            </li>
          ))}
        </ul>
      </SaveForm>
    </FoldedPanel>
  );
}
