import type { PassOrFail } from "../trial";

export const SAMPLES = ["weekly", "random", "measure", "failures"] as const;
/** How a round's trials are chosen: by a preset, or by hand. */
export type Preset = (typeof SAMPLES)[number] | "picked";

export const PRESETS: Record<Preset, { name: string; goodFor: string; size: number }> = {
  weekly: {
    name: "Weekly read",
    goodFor: "Five that the grader failed and one that it passed: what goes wrong, in twenty minutes.",
    size: 6,
  },
  random: {
    name: "Random",
    goodFor: "Every trial has the same chance: the fairest test of whether two people agree.",
    size: 30,
  },
  measure: {
    name: "Measure",
    goodFor: "Finds the true pass rate with as few labels as it can.",
    size: 50,
  },
  failures: {
    name: "Likely failures",
    goodFor:
      "Suspicious trials from across the patterns: good for finding new failure modes, not for a rate.",
    size: 20,
  },
  picked: {
    name: "Picked by hand",
    goodFor: "The trials that you chose: for a second opinion or a closer look, not for a rate.",
    size: 0,
  },
};

export const PATTERN_READ = 5;
export const MAX_ROUND_SIZE = 10_000;
export const MAX_SUMMARY_LENGTH = 5000;

/** What a round set out to do. Its `draws` say how each trial was chosen. */
export type RoundDesign = {
  sample: Preset;
  runIds: number[];
  seed: string;
  /** The trials in those runs at the time. */
  population: number;
  /** The share of trials that go to every reviewer; the rest go to one each. */
  overlap: number;
  /** Where the draw had to depart from the preset. */
  notes: string[];
  /** Its trials were picked from this pattern. */
  pattern?: { id: string; text: string };
  /** It asks again for trials that were labelled under an older rubric or done sentence. */
  relabels?: boolean;
  /** How many labels a `measure` round had when it last planned its unread trials. */
  plannedAfter?: number;
  /** The turn at which it had finished, if an undo or a new reviewer opened it again. It takes in nothing later. */
  endedTurn?: number;
};

/** `shuffle`: at random within its stratum. The others count as hand-picked. */
export type Chosen = "shuffle" | "suspicion" | "pattern" | "hand";

/** The trials of one frame that had one verdict, in their frozen random order. */
export interface Shuffled {
  verdict: PassOrFail | null;
  /** They were labelled or assigned before the first random draw. */
  picked: boolean;
  members: Uint32Array;
  /** How far draws have reached. */
  drawn: number;
}
