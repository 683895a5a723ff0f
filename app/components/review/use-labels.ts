import { useMemo, useReducer, useState } from "react";
import { labelFields, type OwnLabel } from "~/domain/label";
import type { LabelSubmission } from "~/domain/label-submission";
import type { Queue } from "~/services/review/queue";
import type { TrialView } from "~/services/review/trial-view";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { randomKey } from "../saving/kept";
import { post, useOutbox } from "../saving/outbox";

type Labelled = Pick<TrialView, "id" | "hash" | "task" | "number" | "card">;

export interface Labels {
  /** My label on this trial, sent or not. */
  of(view: TrialView): OwnLabel | null;
  has: (trialId: number) => boolean;
  give(view: TrialView, label: OwnLabel, seconds: number): void;
  /** Takes back the last action. `withdrawn` is the label, if that leaves the trial without one. */
  undo(): { trialId: number; withdrawn?: OwnLabel } | undefined;
  /** The modes in the labels given, new ones among them. */
  modeNames: string[];
  canUndo: boolean;
  /** Something is on its way to the server, or has failed to get there. */
  unsent: "none" | "saving" | "failed";
}

/** Changed in place, because a trial that leaves the screen still hands in its note. */
interface Visit {
  given: Map<number, OwnLabel | null>;
  actions: { trial: Labelled; before: OwnLabel | null; after: OwnLabel }[];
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
    trial: Labelled,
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

  const of: Labels["of"] = (view) => (given.has(view.id) ? (given.get(view.id) ?? null) : view.mine);
  return {
    of,
    has: (trialId) => (given.has(trialId) ? given.get(trialId) !== null : labelledBefore.has(trialId)),
    give: (view, label, seconds) => {
      const { id, hash, task, number, card } = view;
      const before = of(view);
      const last = actions.at(-1);
      // A verdict is saved before its note is typed, and the two are one action.
      const completes =
        last?.trial.id === id &&
        last.before?.verdict !== label.verdict &&
        before?.note === "" &&
        label.note !== "";
      if (completes && before.verdict === label.verdict) last.after = label;
      else actions.push({ trial: { id, hash, task, number, card }, before, after: label });
      if (view.answers) blind.delete(id);
      else if (view.visibility === "blind") blind.add(id);
      send(view, label, before, seconds);
    },
    undo: () => {
      const last = actions.pop();
      if (!last) return undefined;
      send(last.trial, last.before, last.after, null, true);
      return { trialId: last.trial.id, withdrawn: last.before ? undefined : last.after };
    },
    modeNames: [...new Set([...given.values()].flatMap((label) => label?.modes ?? []))],
    canUndo: actions.length > 0,
    unsent: unsent.some(({ failure }) => failure) ? "failed" : unsent.length > 0 ? "saving" : "none",
  };
}
