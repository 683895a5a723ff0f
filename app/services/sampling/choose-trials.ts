import { seededRandom, shuffle } from "~/domain/random";
import type { Chosen, Preset } from "~/domain/rounds/design";
import type { Db } from "~db/store/store";
import type { Run } from "../trials/runs";
import { type Draw, drawTrials } from "./draw";
import { followMainGrader, freezeFrames, readSoFar, setDrawn, type StoredStratum } from "./frames";
import { likelyFailures } from "./likely-failures";

export interface Choice {
  trialId: number;
  chosen: Chosen;
  stratumId: number | null;
  /** Its place in that stratum's shuffle, in the ranking by suspicion, or in the list given. */
  position: number;
}

/** Up to `size` trials that nobody has read, in the order in which to read them. It advances the shuffles. */
export async function chooseTrials(
  tx: Db,
  runs: Run[],
  { sample, size, seed }: { sample: Exclude<Preset, "picked">; size: number; seed: string },
): Promise<{ choices: Choice[]; notes: string[] }> {
  const runIds = runs.map(({ id }) => id);
  const { taken, finals } = await readSoFar(tx, runIds);
  if (sample === "failures") {
    const { trialIds, spread } = await likelyFailures(tx, runIds, size, taken);
    return { choices: handPicked(trialIds, spread ? "pattern" : "suspicion", seed), notes: [] };
  }
  const strata: StoredStratum[] = [];
  for (const [index, run] of runs.entries()) {
    const frozen = await freezeFrames(tx, run, taken, `${seed} ${index}`);
    strata.push(...(sample === "random" ? frozen : await followMainGrader(tx, run, frozen)));
  }
  const { draws, notes } = drawTrials(strata, { sample, size, taken, finals, random: seededRandom(seed) });
  for (const [stratum, reached] of new Map(draws.map(({ stratum, position }) => [stratum, position + 1]))) {
    if (reached > stratum.drawn) await setDrawn(tx, stratum.id, reached);
  }
  return { choices: draws.map(choiceOf), notes };
}

export function choiceOf({ trialId, stratum, position }: Draw<StoredStratum>): Choice {
  return { trialId, chosen: "shuffle", stratumId: stratum.id, position };
}

/** Shuffled, because a reviewer could read a verdict from a trial's rank. */
export function handPicked(trialIds: number[], chosen: Chosen, seed: string): Choice[] {
  const choices = trialIds.map((trialId, position) => ({ trialId, chosen, stratumId: null, position }));
  return shuffle(choices, seededRandom(seed));
}
