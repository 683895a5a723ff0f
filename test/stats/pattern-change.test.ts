import { range, sum } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { seededRandom } from "~/domain/random";
import { patternChanges } from "~/stats/pattern-change";

const [TASKS, TRIES, PATTERNS, REPEATS] = [200, 3, 20, 200];

/** Each task has its own chance of each pattern. `rise` is added to the first pattern's in the later run. */
function comparison(random, rise) {
  const totals = range(PATTERNS).map((pattern) => {
    const pairs = range(TASKS).map(() => {
      const chance = random.fraction() < 0.2 ? 0.6 : 0.02;
      const hits = (p) => range(TRIES).filter(() => random.fraction() < p).length;
      return [hits(chance), hits(chance + (pattern === 0 ? rise : 0))];
    });
    const shifts = pairs.map(([before, after]) => (after - before) / TRIES);
    return {
      before: sum(pairs.map(([before]) => before)),
      after: sum(pairs.map(([, after]) => after)),
      sum: sum(shifts),
      squares: sum(shifts.map((shift) => shift ** 2)),
    };
  });
  return patternChanges(totals, { tasks: TASKS, trialsAfter: TASKS * TRIES });
}

describe("the change in a pattern", () => {
  it("is seen in any of 20 unchanged patterns in at most 5% of comparisons", () => {
    const random = seededRandom("no change");
    const alarms = range(REPEATS).filter(() =>
      comparison(random, 0).some(({ direction }) => direction !== "same"),
    );
    expect(alarms.length / REPEATS).toBeLessThanOrEqual(0.05);
  });

  it("is seen nearly always when it rises by 12 points", () => {
    const random = seededRandom("a rise");
    const seen = range(50).filter(() => comparison(random, 0.12)[0].direction === "grown");
    expect(seen.length).toBeGreaterThanOrEqual(47);
  });
});
