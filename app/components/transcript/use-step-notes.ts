import { use, useEffect, useReducer, useState } from "react";
import type { NewStepNote, StepNote } from "~/services/transcript/step-notes";
import type { TranscriptView } from "~/services/transcript/transcript-view";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { UndoContext } from "../review/undo-context";
import { randomKey } from "../saving/kept";
import { post, useOutbox, whenSent } from "../saving/outbox";
import { useDraft } from "../saving/use-draft";

export type NoteDraft = Omit<NewStepNote, "key">;

type NoteEdit = ({ intent: "add" } & NewStepNote) | { intent: "withdraw"; noteId: number | string };

export interface StepNotes {
  /** One that is still on its way has no id. */
  notes: (Omit<StepNote, "id" | "at"> & { id?: number })[];
  draft: NoteDraft | undefined;
  setDraft: (draft: NoteDraft | undefined) => void;
  begin: (step: number, quote: string) => void;
  save: () => void;
  withdraw: (noteId: number) => void;
}

// The review screen keeps a trial's view while the reviewer moves on and comes back, so answers must outlive this hook.
const answered = new WeakMap<TranscriptView, StepNote[]>();

// By trial and note, the key under which it was last sent. An undo needs it, because it may come before the note's id.
const sentAs = new Map<string, string>();

export function useStepNotes(trialId: number, view: TranscriptView): StepNotes {
  const url = useProjectPath()(`/data/trials/${trialId}/notes`);
  const { person } = useVisitor();
  const [, changed] = useReducer((count: number) => count + 1, 0);
  const record = use(UndoContext);
  const [typed, keepTyped, latestTyped] = useDraft<NoteDraft>(`trial ${trialId} note`);
  /** A field with no words in it is nothing to come back to. */
  const [opened, setOpened] = useState<NoteDraft>();
  const draft = typed ?? opened;
  const unsent = useOutbox<NoteEdit>(url);
  useEffect(() => {
    for (const entry of unsent)
      whenSent(entry, (notes: StepNote[]) => {
        answered.set(view, notes);
        changed();
      });
  });

  function setDraft(next: NoteDraft | undefined): void {
    setOpened(next);
    keepTyped(next?.note ? next : undefined);
  }

  function send(key: string, body: NoteEdit, title: string, note: string): void {
    post({ key, author: person.id, url, body, kind: "note", title, subject: key, mine: { note } });
  }

  const nameOf = ({ step, note }: NoteDraft): string => `${trialId} ${step} ${note.trim()}`;

  function add({ step, quote, note }: NoteDraft): void {
    const key = randomKey();
    sentAs.set(nameOf({ step, quote, note }), key);
    send(key, { intent: "add", key, step, quote, note }, `Note on step ${step}`, note);
  }

  function remove(noteId: number | string, { note }: NoteDraft): void {
    send(randomKey(), { intent: "withdraw", noteId }, "Removing a note", note);
  }

  const edits = unsent.map(({ body }) => body);
  const stands = (noteId: number | string): boolean =>
    !edits.some((edit) => edit.intent === "withdraw" && edit.noteId === noteId);
  const stored = answered.get(view) ?? view.notes;
  return {
    notes: [
      ...stored.filter(({ id }) => stands(id)),
      ...edits.flatMap((edit) =>
        edit.intent === "add" && stands(edit.key) ? { ...edit, author: person.name, mine: true } : [],
      ),
    ],
    draft,
    setDraft,
    begin: (step, quote) =>
      setDraft({
        step,
        quote: quote.trim().slice(0, 500) || (draft?.step === step ? draft.quote : ""),
        note: draft?.note ?? "",
      }),
    save() {
      if (!draft?.note.trim()) return;
      add(draft);
      setDraft(undefined);
      record(() => {
        remove(sentAs.get(nameOf(draft)) ?? "", draft);
        // Its words return to the field, unless newer ones are there.
        if (!latestTyped()) keepTyped(draft);
      });
    },
    withdraw(noteId) {
      const note = stored.find(({ id }) => id === noteId);
      if (!note) return;
      remove(noteId, note);
      record(() => add(note));
    },
  };
}
