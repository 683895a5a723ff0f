// The mean of one value per task, for each k. Tasks, not trials, are the independent units.
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import type { Estimate } from "~/domain/estimate";
import { clamp } from "./wilson";

export interface TaskTotals {
  tasks: number;
  sum: number;
  squares: number;
}

/** Adds the values at k = 1, 2, … of `count` like tasks to the totals at each k. */
export function addTasks(totalsByK: TaskTotals[], values: readonly number[], count: number): void {
  for (const [index, value] of values.entries()) {
    const totals = totalsByK[index] ?? { tasks: 0, sum: 0, squares: 0 };
    totals.tasks += count;
    totals.sum += count * value;
    totals.squares += count * value ** 2;
    totalsByK[index] = totals;
  }
}

/**
 * Student's interval after adding one imaginary task at each end of the possible range, `lowest` to 1,
 * so that a handful of identical tasks does not look certain. The estimate is the plain mean.
 */
export function taskMean(totals: TaskTotals | undefined, lowest: 0 | -1, level = 0.95): Estimate | null {
  if (!totals?.tasks) return null;
  const size = totals.tasks + 2;
  const centre = (totals.sum + lowest + 1) / size;
  const variance = (totals.squares + lowest ** 2 + 1 - size * centre ** 2) / (size - 1);
  const half = tQuantile((1 + level) / 2, size - 1) * Math.sqrt(variance / size);
  return {
    estimate: clamp(totals.sum / totals.tasks, lowest),
    low: clamp(centre - half, lowest),
    high: clamp(centre + half, lowest),
  };
}
