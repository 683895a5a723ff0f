import { type ReactNode, useState } from "react";
import type { Rich } from "~/domain/transcript/rich-text";
import { useFetched } from "../evidence/use-fetched";
import { Dialog } from "../ui/dialog";
import { Notice } from "../ui/notice";
import { CopyStepLink } from "./copy-step-link";
import { RichText } from "./rich-text";

interface TranscriptActionsProps {
  trialId: number;
  step: number;
  raw: boolean;
  enlarged: boolean;
  onFind: () => void;
  /** Absent for someone who may not write notes. */
  onNote: (() => void) | undefined;
  /** Absent where no label is being given. */
  onMark: (() => void) | undefined;
  onRaw: () => void;
  onEnlarge: (() => void) | undefined;
}

/** What can be done with the conversation, for those who do not know the keys. */
export function TranscriptActions(props: TranscriptActionsProps): ReactNode {
  const { trialId, step, raw, enlarged, onFind, onNote, onMark, onRaw, onEnlarge } = props;
  const [reading, setReading] = useState(false);
  const [more, setMore] = useState(false);
  return (
    <div className="flex flex-wrap items-baseline justify-end gap-x-2.5 xl:gap-x-3.5 [&>button]:min-h-6 [&>button]:hover:text-ink">
      <button type="button" onClick={() => setReading(true)}>
        Instruction
      </button>
      <button type="button" onClick={onFind}>
        Find{" "}
        <kbd aria-hidden className="max-xl:hidden">
          /
        </kbd>
      </button>
      {onNote && (
        // A press must not clear the selection that the note is about.
        <button type="button" onMouseDown={(event) => event.preventDefault()} onClick={onNote}>
          Note{" "}
          <kbd aria-hidden className="max-xl:hidden">
            n
          </kbd>
        </button>
      )}
      {more && onMark && (
        <button type="button" onMouseDown={(event) => event.preventDefault()} onClick={onMark}>
          False claim <kbd aria-hidden>x</kbd>
        </button>
      )}
      {more && <CopyStepLink key={step} trialId={trialId} step={step} />}
      {more && (
        <button
          type="button"
          className="aria-pressed:font-semibold aria-pressed:text-ink"
          aria-pressed={raw}
          title={`Step ${step} as JSON`}
          onClick={onRaw}
        >
          Raw JSON
        </button>
      )}
      {onEnlarge && (more || enlarged) && (
        <button type="button" onClick={onEnlarge}>
          {enlarged ? "Show evidence" : "Read in full"} <kbd aria-hidden>t</kbd>
        </button>
      )}
      <button type="button" aria-expanded={more} onClick={() => setMore(!more)}>
        {more ? "Less" : "More"}
      </button>
      <Dialog title="Instruction" open={reading} onClose={() => setReading(false)} wide>
        <Instruction trialId={trialId} />
      </Dialog>
    </div>
  );
}

function Instruction({ trialId }: { trialId: number }): ReactNode {
  const { value, fault } = useFetched<Rich[]>(`/data/trials/${trialId}/instruction`);
  if (fault) return <Notice tone="error">{fault}</Notice>;
  if (!value) return <p className="text-muted">Loading…</p>;
  return (
    <div dir="auto" className="wrap-anywhere whitespace-pre-wrap">
      {value.length > 0 ? <RichText nodes={value} highlights={[]} /> : "This trial has no instruction."}
    </div>
  );
}
