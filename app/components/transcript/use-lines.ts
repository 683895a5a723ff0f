import { useMemo, useState } from "react";
import { type Fold, foldsOf, holds, type Line, linesOf } from "~/domain/transcript/folds";
import type { Focus } from "../review/focus";

export interface Lines {
  all: Line[];
  /** The place of a step's line, or of the closed fold that holds it. */
  placeOf: (step: number) => number;
  isOpen: (fold: Fold) => boolean;
  toggle: (fold: Fold) => void;
}

/** The conversation's lines. A fold opens when the focus moves into it, or it comes to hold a note. */
export function useLines(marks: string, focus: Focus, notedSteps: number[]): Lines {
  const folds = useMemo(() => foldsOf(marks), [marks]);
  const foldsAt = (steps: number[]): number[] =>
    folds.filter((fold) => steps.some((step) => holds(fold, step))).map(({ from }) => from);
  const [opened, setOpened] = useState(() => new Set(foldsAt([focus.step ?? -1, ...notedSteps])));
  // Other people's notes can arrive after the trial is on screen.
  const [followed, setFollowed] = useState({ focus, notes: notedSteps.length });
  if (followed.focus !== focus || followed.notes !== notedSteps.length) {
    setFollowed({ focus, notes: notedSteps.length });
    const entered = foldsAt(followed.focus === focus ? notedSteps : [focus.step ?? -1]);
    if (entered.some((from) => !opened.has(from))) setOpened(new Set([...opened, ...entered]));
  }
  const all = useMemo(
    () => linesOf(marks.length, folds, ({ from }) => opened.has(from)),
    [marks, folds, opened],
  );
  return {
    all,
    placeOf: (step) => all.findLastIndex((line) => (typeof line === "number" ? line : line.from) <= step),
    isOpen: ({ from }) => opened.has(from),
    toggle({ from }) {
      const next = new Set(opened);
      if (!next.delete(from)) next.add(from);
      setOpened(next);
    },
  };
}
