// Whether reading more failures is still likely to turn up new failure modes.
import type { Reasons } from "~/domain/estimate";
import { reasonsThatApply } from "./reasons";
import { proportion } from "./wilson";

export const SATURATION_TARGETS = { read: 100, streak: 20, chanceNew: 0.05 } as const;

/** One trial that was read, with its modes as they stand after any merges and splits. */
export interface Read<Mode = string | number> {
  failed: boolean;
  modes: readonly Mode[];
  /** Someone went looking for it. It can add a mode, but says nothing of what the next failure will be. */
  sought?: boolean;
}

/** How many modes were known once so many trials, and tagged failures among them, had been read. */
export interface Discovery {
  read: number;
  failures: number;
  modes: number;
}

export interface Saturation {
  read: number;
  failures: number;
  /** Failures with no mode yet. They enter none of the figures below. */
  untagged: number;
  modes: number;
  /** Tagged failures since the last new mode, apart from those that were sought. */
  streak: number;
  /** Which tagged failure, counting from 1, brought the last new mode. */
  lastNewAt: number | null;
  /** The Good-Turing chance that the next failure shows a new mode, and its upper limit. */
  chanceNew: number | null;
  chanceNewHigh: number | null;
  /** Chao's lower estimate of how many modes there are. */
  chao: number | null;
  conditions: Record<keyof typeof SATURATION_TARGETS, boolean>;
  saturated: boolean;
  /** The looser common rule, in which passes extend the streak too. */
  ruleOfThumb: { streak: number; met: boolean };
  /** The corners of the discovery curve: its start, each failure that brought a new mode, and its end. */
  curve: Discovery[];
  reasons: Reasons<"lastNewAt" | "chanceNew" | "chanceNewHigh" | "chao">;
}

/** Takes each trial once, in the order in which they were read. */
export function saturation(reads: readonly Read[]): Saturation {
  const { known, sightings, tagged, discoveries, streak, trialsSinceNew } = replay(reads);
  const start = { read: 0, failures: 0, modes: 0 };
  const lastNew = discoveries.at(-1) ?? start;
  const end = { read: reads.length, failures: tagged.length, modes: known.size };
  const unsought = tagged.filter(({ sought }) => !sought);
  const withRareMode = unsought.filter(({ modes }) => modes.some((mode) => sightings.get(mode) === 1));
  const chanceNew = proportion(withRareMode.length, unsought.length);
  const conditions = {
    read: end.read >= SATURATION_TARGETS.read,
    streak: streak >= SATURATION_TARGETS.streak,
    chanceNew: chanceNew !== null && chanceNew.estimate <= SATURATION_TARGETS.chanceNew,
  };
  const failures = reads.filter(({ failed }) => failed).length;
  const noModes = known.size === 0 && "No failure has been tagged with a mode yet.";
  const noChance =
    noModes || (!chanceNew && "Every tagged failure was picked by a pattern, by a search or by hand.");
  return {
    read: end.read,
    failures,
    untagged: failures - tagged.length,
    modes: end.modes,
    streak,
    lastNewAt: noModes ? null : lastNew.failures,
    chanceNew: chanceNew?.estimate ?? null,
    chanceNewHigh: chanceNew?.high ?? null,
    chao: chanceNew && known.size + unseenModes([...sightings.values()]),
    conditions,
    saturated: conditions.read && conditions.streak && conditions.chanceNew,
    ruleOfThumb: {
      streak: trialsSinceNew,
      met: conditions.read && trialsSinceNew >= SATURATION_TARGETS.streak,
    },
    curve: [start, ...discoveries, ...(end.read > lastNew.read ? [end] : [])],
    reasons: reasonsThatApply({
      lastNewAt: noModes,
      chanceNew: noChance,
      chanceNewHigh: noChance,
      chao: noChance,
    }),
  };
}

interface Replay<Mode> {
  known: Set<Mode>;
  /** Among the failures that nobody sought. */
  sightings: Map<Mode, number>;
  tagged: Read<Mode>[];
  discoveries: Discovery[];
  streak: number;
  trialsSinceNew: number;
}

function replay<Mode>(reads: readonly Read<Mode>[]): Replay<Mode> {
  const [known, sightings] = [new Set<Mode>(), new Map<Mode, number>()];
  const tagged: Read<Mode>[] = [];
  const discoveries: Discovery[] = [];
  let [streak, trialsSinceNew] = [0, 0];
  for (const [index, read] of reads.entries()) {
    if (!read.sought) trialsSinceNew++;
    if (!read.failed || read.modes.length === 0) continue;
    tagged.push(read);
    const knownBefore = known.size;
    for (const mode of new Set(read.modes)) {
      known.add(mode);
      if (!read.sought) sightings.set(mode, (sightings.get(mode) ?? 0) + 1);
    }
    if (known.size > knownBefore) {
      discoveries.push({ read: index + 1, failures: tagged.length, modes: known.size });
      [streak, trialsSinceNew] = [0, 0];
    } else if (!read.sought) streak++;
  }
  return { known, sightings, tagged, discoveries, streak, trialsSinceNew };
}

function unseenModes(sightings: number[]): number {
  const once = sightings.filter((count) => count === 1).length;
  const twice = sightings.filter((count) => count === 2).length;
  return (once * (once - 1)) / (2 * (twice + 1));
}
