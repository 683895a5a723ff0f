// Agreement's figures with what each means, the same on the page and in a report.
import type { Estimate, OpenEstimate } from "../estimate";
import { count, decimal, interval, percent, plural } from "../format";

export interface WordedFigure {
  field: Figure | "ac1";
  name: string;
  /** Null where it is undefined: `meaning` then says why. */
  value: OpenEstimate | number | null;
  format: (value: number) => string;
  meaning: string;
}

type Figure = "percent" | "kappa" | "passAgreement" | "failAgreement";

interface Pair extends Record<Figure, Estimate | null> {
  a: string;
  b: string;
  ac1: number | null;
  stricter: "A" | "B" | null;
  mcnemarP: number;
  cantTellPairs: number;
  threeWayPercent: number | null;
  kappaCaveat?: string;
  reasons: Partial<Record<Figure | "ac1", string>>;
}

export const BEYOND_CHANCE = "Agreement beyond chance: 0 is none, 1 is perfect.";

export function pairFigures(pair: Pair): WordedFigure[] {
  const figure = (
    field: Figure | "ac1",
    name: string,
    format: WordedFigure["format"],
    meaning: string,
  ): WordedFigure => ({
    field,
    name,
    value: pair[field],
    format,
    meaning: pair.reasons[field] ?? meaning,
  });
  return [
    figure("percent", "Same label", (share) => percent(share, 1), "The share of trials on which they agree."),
    figure("kappa", "Kappa", decimal, pair.kappaCaveat ?? BEYOND_CHANCE),
    figure("passAgreement", "On passes", percent, "When one passes a trial, how often the other does."),
    figure("failAgreement", "On fails", percent, "When one fails a trial, how often the other does."),
    figure("ac1", "AC1", decimal, "Like kappa, but kinder when one label is rare."),
  ];
}

export function pairRemarks({ a, b, stricter, mcnemarP, cantTellPairs, threeWayPercent }: Pair): string[] {
  const p = mcnemarP < 0.001 ? "p < 0.001" : `p = ${decimal(mcnemarP, 3)}`;
  return [
    stricter
      ? `${stricter === "A" ? a : b} is stricter: they fail more trials than chance explains (${p}).`
      : "Neither is clearly stricter.",
    ...(cantTellPairs > 0
      ? [
          `${plural(cantTellPairs, "trial")} with a “can’t tell” ${cantTellPairs === 1 ? "is" : "are"} left out; counting it as a third answer, they agree on ${percent(threeWayPercent ?? 0)}.`,
        ]
      : []),
  ];
}

export function sampleRemarks(report: {
  notBlind: number;
  simulated: boolean;
  byRubricVersion: unknown[];
}): string[] {
  return [
    "These figures describe the trials that were read, from blind labels alone. Resolving never changes them.",
    report.notBlind > 0 && `${plural(report.notBlind, "label was", "labels were")} not blind, and left out.`,
    report.byRubricVersion.length > 1 && "They span more than one version of the rubric: see each version.",
    report.simulated && "Some of the labels are simulated.",
  ].filter((remark) => remark !== false);
}

/** Below this, the usual advice is not to rely on the labels (Landis and Koch call it moderate at best). */
const RELIABLE = 0.6;

export function partlyImportedSentence(came: number, compared: number): string {
  return `An export brought ${count(came)} of the ${plural(compared, "trial")} that two people labelled, chosen by their answers, so its labels stay out of agreement. An export of all trials, with their labels, brings the rest.`;
}

export interface AgreementWords {
  /** All of it in one sentence, for a report. */
  headline: string;
  /** The count, and then what it means, with no statistic: for a page. */
  finding: string;
  reading: string;
}

/** The reading follows the interval, never the estimate alone. */
export function agreementWords(
  summary: { n: number; percent: Estimate | null; statistic: string; beyondChance: Estimate | null },
  pairs: Pair[],
  notBlind: number,
  caveat?: string,
): AgreementWords {
  const plainly = (finding: string, reading: string): AgreementWords => {
    return { headline: `${finding} ${reading}`.trim(), finding, reading };
  };
  if (caveat) {
    if (pairs.length === 0) return plainly("Agreement cannot be measured.", caveat);
    const { headline, finding, reading } = agreementWords(summary, pairs, notBlind);
    return { headline: `${headline} ${caveat}`, finding, reading: `${reading} ${caveat}` };
  }
  const { n, percent: share, statistic, beyondChance } = summary;
  if (!share) {
    const why =
      pairs.length > 0
        ? "every shared trial has a “can’t tell”"
        : "no trial has blind labels from two people";
    const leftOut = notBlind > 0 ? `${plural(notBlind, "label was", "labels were")} not blind.` : "";
    return plainly(`Agreement cannot be measured yet: ${why}.`, leftOut);
  }
  const [pair] = pairs;
  const who = pair && pairs.length === 1 ? `${pair.a} and ${pair.b} agreed` : "The reviewers all agreed";
  const found = `${who} on ${count(Math.round(share.estimate * n))} of ${plural(n, "trial")}`;
  const withShare = `${found} (${percent(share.estimate, 1)})`;
  if (!beyondChance) {
    const same = "every label is the same, so that cannot be told from chance.";
    return { headline: `${withShare}, but ${same}`, finding: `${found}.`, reading: `But ${same}` };
  }
  const [reading, plainReading] =
    beyondChance.low >= RELIABLE
      ? ["well beyond chance", "good: far more often than guessing would give"]
      : beyondChance.high < RELIABLE
        ? ["too little to rely on until the tasks or the rubric are clearer"]
        : beyondChance.low > 0
          ? [
              "beyond chance, though it takes more trials to say how far",
              "better than guessing, but it takes more trials to say whether it is good enough",
            ]
          : ["too few trials to tell from chance"];
  return {
    headline: `${withShare}, ${reading}: ${statistic} is ${decimal(beyondChance.estimate)} (${interval(beyondChance, decimal)}).`,
    finding: `${found}.`,
    reading: `That is ${plainReading ?? reading}.`,
  };
}
