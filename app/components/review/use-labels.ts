import { useCallback, useMemo, useReducer, useState } from "react";
import { labelFields, type OwnLabel } from "~/domain/label";
import type { LabelSubmission } from "~/domain/label-submission";
import type { Queue } from "~/services/review/queue";
import type { TrialView } from "~/services/review/trial-view";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { randomKey } from "../saving/kept";
import { post, useOutbox } from "../saving/outbox";

export interface Labels {
  /** My label on this trial, sent or not. */
  of(view: TrialView): OwnLabel | null;
  has: (trialId: number) => boolean;
  /** `onWithdrawn` is called with the label if an undo leaves the trial without one. */
  give(view: TrialView, label: OwnLabel, seconds: number, onWithdrawn: (label: OwnLabel) => void): void;
  /** Makes something that is no label, such as a step note, the last action. */
  record: (trialId: number, takeBack: () => void) => void;
  /** Takes back the last action, and gives its trial. */
  undo(): number | undefined;
  /** The modes in the labels given, new ones among them. */
  modeNames: string[];
  canUndo: boolean;
  /** A label that was given on this visit still stands. */
  gaveOne: boolean;
  /** Something is on its way to the server, or has failed to get there. */
  unsent: "none" | "saving" | "failed";
}

interface Action {
  trialId: number;
  /** Of an action that changed the label. */
  change?: { before: OwnLabel | null; after: OwnLabel };
  takeBack: () => void;
}

/** Changed in place, because a trial that leaves the screen still hands in its note. */
interface Visit {
  given: Map<number, OwnLabel | null>;
  actions: Action[];
  /** The trials that were owed when they were labelled here, and whose answers have not been on screen since. */
  blind: Set<number>;
  /** By trial, the keys of what was sent from here. */
  sent: Map<number, string[]>;
}

/** The labels given on this visit, on top of those that the server had. */
export function useLabels(queue: Queue, rubricVersion: number): Labels {
  const url = useProjectPath()("/data/labels");
  const { person } = useVisitor();
  const unsent = useOutbox<LabelSubmission & { label: OwnLabel | null }>();
  const [, changed] = useReducer((count: number) => count + 1, 0);
  const [{ given, actions, blind, sent }] = useState<Visit>(() => ({
    given: new Map(),
    actions: [],
    blind: new Set(),
    sent: new Map(),
  }));
  const labelledBefore = useMemo(() => new Set(queue.labelledIds), [queue]);

  // Labels left unsent by an earlier page count as given.
  for (const { body, url: to } of unsent)
    if (to === url && !sent.has(body.trialId)) given.set(body.trialId, body.label);

  function send(
    trial: TrialView,
    label: OwnLabel | null,
    replaced: OwnLabel | null,
    seconds: number | null,
    undoing = false,
  ): void {
    const decides = label?.verdict !== replaced?.verdict;
    // Taken back first, a verdict is owed again, so a slip that is put right before any answer was seen stays blind.
    if (label && replaced && decides && blind.has(trial.id)) send(trial, null, replaced, null, undoing);
    given.set(trial.id, label);
    const key = randomKey();
    const ownKeys = sent.get(trial.id) ?? [];
    sent.set(trial.id, [...ownKeys, key]);
    const { modes = [], marks = [], ...rest } = label ?? { verdict: null, note: "", step: null };
    const submission: LabelSubmission = {
      key,
      personId: person.id,
      trialId: trial.id,
      trialHash: trial.hash,
      roundId: queue.round?.id ?? null,
      ...rest,
      // Of what has not changed, say nothing: a blind reviewer may have tagged this trial in an earlier round.
      modes: modes.join("\n") === (replaced?.modes.join("\n") ?? "") ? undefined : modes,
      marks: marks.length > 0 || replaced?.marks.length ? marks : undefined,
      keptModes: (undoing ? label : replaced)?.modes,
      ...(undoing ? { ownKeys } : { seen: replaced ? labelFields(replaced) : {}, follows: ownKeys.at(-1) }),
      rubricVersion,
      cardVersion: trial.card.version,
      seconds,
    };
    post({
      key,
      author: person.id,
      url,
      body: { ...submission, label },
      kind: "label",
      title: `Task ${trial.task}, trial ${trial.number}`,
      subject: `label ${trial.id}`,
      mine: label ? labelFields(label) : { Verdict: "Undo" },
    });
    changed();
  }

  const record = useCallback<Labels["record"]>(
    (trialId, takeBack) => {
      actions.push({ trialId, takeBack });
      changed();
    },
    [actions],
  );

  const of: Labels["of"] = (view) => (given.has(view.id) ? (given.get(view.id) ?? null) : view.mine);
  return {
    of,
    has: (trialId) => (given.has(trialId) ? given.get(trialId) !== null : labelledBefore.has(trialId)),
    give: (view, label, seconds, onWithdrawn) => {
      const { id } = view;
      const before = of(view);
      const last = actions.at(-1)?.trialId === id ? actions.at(-1)?.change : undefined;
      // A verdict is saved before its note is typed, and the two are one action.
      const completes =
        last && last.before?.verdict !== label.verdict && before?.note === "" && label.note !== "";
      if (completes && before.verdict === label.verdict) last.after = label;
      else {
        const change = { before, after: label };
        const takeBack = (): void => {
          send(view, before, change.after, null, true);
          if (!before) onWithdrawn(change.after);
        };
        actions.push({ trialId: id, change, takeBack });
      }
      if (view.answers) blind.delete(id);
      else if (view.visibility === "blind") blind.add(id);
      send(view, label, before, seconds);
    },
    record,
    undo: () => {
      const last = actions.pop();
      last?.takeBack();
      changed();
      return last?.trialId;
    },
    modeNames: [...new Set([...given.values()].flatMap((label) => label?.modes ?? []))],
    canUndo: actions.length > 0,
    gaveOne: actions.some(({ change }) => change),
    unsent: unsent.some(({ failure }) => failure) ? "failed" : unsent.length > 0 ? "saving" : "none",
  };
}
