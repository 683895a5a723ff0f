// One trial's label while it is edited. Before the verdict, all of it is a draft. After it, a choice is saved at once, and
// the note as soon as the reviewer leaves it, however they do.
import { useEffect, useEffectEvent } from "react";
import type { LabelValue, OwnLabel } from "~/domain/label";
import type { TrialView } from "~/services/review/trial-view";
import { useVisitor } from "../layout/visitor";
import { useDraft, useSetDraft } from "../saving/use-draft";
import type { Labels } from "./use-labels";
import { useReadingTime } from "./use-reading-time";

export type LabelParts = Omit<OwnLabel, "verdict">;

/** After an undo, it holds what went with the verdict that was taken back. */
type LabelDraft = Partial<LabelParts> & { undone?: LabelValue };

const NOTHING: LabelParts = { note: "", modes: [], step: null, marks: [] };

export interface OwnLabelEditor {
  verdict: LabelValue | undefined;
  parts: LabelParts;
  /** The note is ahead of what was saved, or there is no verdict to save it with. */
  unsaved: boolean;
  /** The note is that of a failure which was undone, so a pass drops it. */
  undoneFailure: boolean;
  type: (note: string) => void;
  choose: (parts: Partial<LabelParts>) => void;
  decide: (verdict: LabelValue) => void;
  saveNote: () => void;
}

export function useOwnLabel(view: TrialView, labels: Labels): OwnLabelEditor {
  const label = labels.of(view);
  const [draft, setDraft, latestDraft] = useDraft<LabelDraft>(`trial ${view.id} label`);
  const setOther = useSetDraft();
  const takeSeconds = useReadingTime(useVisitor().person.id, view.id);

  // Read when they are needed: a key can follow another, or the page's end, before React has drawn either.
  const now = (): LabelParts & LabelDraft => ({ ...NOTHING, ...labels.of(view), ...latestDraft() });

  /** `dropped` is a draft that the verdict leaves out. */
  function save(next: OwnLabel, dropped?: LabelDraft): void {
    const before = labels.of(view);
    const { verdict, modes, step, marks } = next;
    const given = { verdict, note: next.note.trim(), modes, step, marks };
    if (
      !before ||
      Object.entries(given).some(
        ([part, value]) => JSON.stringify(value) !== JSON.stringify(before[part as keyof OwnLabel]),
      )
    )
      // When the verdict is taken back, the words that went with it return to the note field.
      labels.give(view, given, takeSeconds(), ({ verdict: undone, ...parts }) => {
        if (dropped) setDraft(dropped);
        else if (parts.note || parts.marks.length > 0) setDraft({ ...parts, undone });
      });
    setDraft(undefined);
  }

  function keepDraft(changes: LabelDraft): void {
    const next = { ...latestDraft(), ...changes };
    const saved = labels.of(view) ?? NOTHING;
    const { note = saved.note, marks = [], modes = [], step = null } = next;
    const isEmpty = note === saved.note && marks.length + modes.length === 0 && step === null;
    setDraft(isEmpty ? undefined : next);
  }

  function saveNote(): void {
    const saved = labels.of(view);
    if (saved && latestDraft()) save({ ...now(), verdict: saved.verdict });
  }

  function choose(changes: Partial<LabelParts>): void {
    const saved = labels.of(view);
    if (!saved) {
      const { modes, step, marks } = now();
      labels.record(view.id, () => keepDraft({ modes, step, marks }));
      return keepDraft(changes);
    }
    saveNote();
    save({ ...now(), ...changes, verdict: saved.verdict });
  }

  function decide(verdict: LabelValue): void {
    const parts = now();
    const saved = labels.of(view);
    // What went wrong is not true of a pass, unless it was reworded for it. Undo brings it back.
    const reworded = Boolean(saved?.note) && parts.note.trim() !== saved?.note;
    const dropsNote = verdict === "pass" && (saved?.verdict ?? parts.undone) === "fail" && !reworded;
    if (dropsNote) saveNote();
    if (verdict !== "fail") setOther(`trial ${view.id} mode`, undefined);
    save(
      {
        ...parts,
        ...(verdict !== "fail" && { modes: [], step: null }),
        ...(dropsNote && { note: "" }),
        verdict,
      },
      dropsNote ? latestDraft() : undefined,
    );
  }

  const leave = useEffectEvent(saveNote);
  useEffect(() => {
    const onLeaving = (): void => leave();
    addEventListener("pagehide", onLeaving);
    return () => {
      removeEventListener("pagehide", onLeaving);
      onLeaving();
    };
  }, []);

  return {
    verdict: label?.verdict,
    parts: { ...NOTHING, ...label, ...draft },
    unsaved: draft !== undefined,
    undoneFailure: draft?.undone === "fail" && Boolean(draft.note),
    // Words that are typed after an undo are no longer those of the undone verdict.
    type: (note) => keepDraft({ note, undone: undefined }),
    choose,
    decide,
    saveNote,
  };
}
