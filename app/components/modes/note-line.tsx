import type { ComponentProps, ReactNode } from "react";
import { TrialLink } from "../review/trial-link";
import type { ShownNote } from "~/services/modes/failure-notes";

interface NoteLineProps {
  note: ShownNote;
  /** The trials that `[` and `]` go through once this one is open. */
  queue?: number[];
  /** The attributes of a checkbox that selects it. */
  checkbox?: ComponentProps<"input">;
  children?: ReactNode;
}

export function NoteLine({ note, queue, checkbox, children }: NoteLineProps): ReactNode {
  const words = (
    <span dir="auto" className="wrap-anywhere">
      {note.note || <i className="text-muted">No note</i>}
    </span>
  );
  return (
    <li className="flex flex-wrap items-baseline gap-x-4 border-t px-3.5 first:border-t-0 max-sm:py-1 has-checked:bg-accent-soft">
      {checkbox ? (
        <label className="flex min-w-0 flex-1 basis-80 cursor-pointer items-baseline gap-2.5 py-1.5">
          <input type="checkbox" className="translate-y-0.5" {...checkbox} />
          {words}
        </label>
      ) : (
        <p className="min-w-0 flex-1 basis-80 py-1.5">{words}</p>
      )}
      {children}
      <TrialLink
        className="max-w-[min(20rem,100%)] truncate py-1.5 text-xs text-accent hover:underline max-sm:-mt-1 max-sm:ml-auto"
        trialId={note.trialId}
        queue={queue}
        step={note.step ?? undefined}
      >
        Task <bdi>{note.task}</bdi>, trial {note.number} · <bdi>{note.reviewer}</bdi>
      </TrialLink>
    </li>
  );
}
