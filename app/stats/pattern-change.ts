// Whether a pattern is commoner in one run than in another, paired by task.
import type { PatternChange } from "~/domain/patterns/pattern";
import { taskMean } from "./task-mean";

/** Over the tasks that two runs share. Each field is a sum over tasks, so some can be taken out again. */
export interface PairedTotals {
  /** The trials with the pattern. */
  before: number;
  after: number;
  /** Of the change in the share of a task's trials that have it, and of its square. */
  sum: number;
  squares: number;
}

/** With fewer trials than this, no change can stand out, so the pattern is not counted as a chance of a false alarm. */
const TESTABLE = 5;

/** The chance that any of them seems to change, when none has, is at most 5% (Bonferroni). */
export function patternChanges(
  patterns: PairedTotals[],
  shared: { tasks: number; trialsAfter: number },
): PatternChange[] {
  const { tasks, trialsAfter } = shared;
  const isTestable = ({ before, after }: PairedTotals): boolean => Math.max(before, after) >= TESTABLE;
  const level = 1 - 0.05 / Math.max(1, patterns.filter(isTestable).length);
  return patterns.map((totals) => {
    const { before, after, sum, squares } = totals;
    const difference = taskMean({ tasks, sum, squares }, -1, level);
    const { low = 0, high = 0 } = (isTestable(totals) && difference) || {};
    const [more, fewer] = [before === 0 ? "new" : "grown", after === 0 ? "gone" : "shrunk"] as const;
    const direction = low > 0 ? more : high < 0 ? fewer : "same";
    return { direction, before, after, difference, trials: Math.round((sum / tasks) * trialsAfter) + 0 };
  });
}
