import { count, percent, plural } from "../format";

export interface SaturationFigures {
  read: number;
  failures: number;
  untagged: number;
  streak: number;
  chanceNew: number | null;
  saturated: boolean;
  conditions: { read: boolean; streak: boolean; chanceNew: boolean };
}

/** Whether to keep reading, in one sentence. */
export function saturationSentence({
  read,
  failures,
  untagged,
  streak,
  chanceNew,
  saturated,
  conditions,
}: SaturationFigures): string {
  if (failures === 0) return "No failure has been read yet; start a round.";
  if (chanceNew === null && untagged < failures)
    return "Every tagged failure was picked by hand or by a search; read a drawn sample to learn whether more modes remain.";
  if (chanceNew === null)
    return `${plural(failures, "failure")} so far, and none has a mode yet; sort their notes.`;
  const since =
    streak === 0
      ? "The latest failure brought a new mode"
      : `${plural(streak, "failure")} since the last new mode`;
  if (saturated && untagged > 0)
    return `${since}, which is enough; sort the ${plural(untagged, "failure")} without a mode before you stop.`;
  if (saturated) return `${since}; you can stop reading for new ones.`;
  if (!conditions.streak) return `${since}; keep reading.`;
  if (!conditions.read) return `${since}, but only ${count(read)} trials are read; keep reading.`;
  return `${since}, but the next has a ${percent(chanceNew, 1)} chance of being new; keep reading.`;
}

export const WHY_NOT_PASSES =
  "Passes do not count in ours: a pass cannot show a new failure mode, so a run of them says nothing about the modes not yet seen.";
