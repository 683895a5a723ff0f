// A round's results in sentences, the same on its page and in its report.
import type { RangedEstimate, Reasons } from "../estimate";
import { count, percent, plural, withInterval } from "../format";
import { disputesSentence } from "../grader-sentences";
import { groupBy } from "../group-by";
import { LABEL_NAMES, type LabelRecord, type LabelValue, type ResolutionRecord } from "../label";
import type { PassOrFail } from "../trial";
import { CAUSE_WORDS } from "./causes";
import { PRESETS, type RoundDesign } from "./design";

interface Said {
  reviewer: string;
  verdict: LabelValue | null;
  note: string;
}

/** The round's final labels, beside the main grader's verdicts. */
export interface RoundTally {
  people: string;
  /** Null if it judged none of them. `mistakes` is empty, or reads "it passed 1 that people failed". */
  grader: { agreed: number; of: number; mistakes: string } | null;
}

export function tallyOf(
  cases: { final: LabelValue | null; verdict: PassOrFail | null }[],
  leftOut = 0,
): RoundTally {
  const tally = (label: LabelValue, verdict?: PassOrFail): number =>
    cases.filter((trial) => trial.final === label && (!verdict || trial.verdict === verdict)).length;
  const [passes, fails, unsure] = [tally("pass"), tally("fail"), tally("unsure")];
  if (passes + fails + unsure === 0)
    return {
      people: leftOut > 0 ? hiddenSentence(leftOut) : "No trial has a final label yet.",
      grader: null,
    };
  const people = `Of ${plural(passes + fails + unsure, "trial")} with a final label, ${count(fails)} failed and ${count(passes)} passed${unsure > 0 ? `; ${plural(unsure, "was", "were")} labelled “can’t tell”` : ""}.`;
  const [missed, harsh] = [tally("fail", "pass"), tally("pass", "fail")];
  const agreed = tally("pass", "pass") + tally("fail", "fail");
  const of = agreed + missed + harsh;
  const mistakes = [
    missed > 0 && `passed ${count(missed)} that people failed`,
    harsh > 0 && `failed ${count(harsh)} that people passed`,
  ].filter(Boolean);
  return {
    people,
    grader: of > 0 ? { agreed, of, mistakes: agreed < of ? `it ${mistakes.join(", and ")}` : "" } : null,
  };
}

/** What went wrong, with no count: the draw decides how many of a round's trials fail. Empty until one is decided. */
export function failuresSentence(
  cases: { final: LabelValue | null; labels: { modes: string[] }[] }[],
): string {
  if (cases.every(({ final }) => final === null)) return "";
  const failed = cases.filter(({ final }) => final === "fail");
  if (failed.length === 0) return "No trial of this round has fail as its final label.";
  const tags = failed.flatMap(({ labels }) => [...new Set(labels.flatMap(({ modes }) => modes))]);
  const [first, second] = [...groupBy(tags, (mode) => mode).values()].sort((a, b) => b.length - a.length);
  return first && first.length > Math.max(second?.length ?? 0, 1)
    ? `The failure that people named most often is “${first[0]}”.`
    : `People found ${failed.length > 1 ? "failures" : "a failure"}. The cases below say what went wrong.`;
}

export function findingsSentence(tally: RoundTally): string {
  return `${tally.people} ${graderSentence(tally)}`.trim();
}

export function graderSentence({ grader }: RoundTally): string {
  if (!grader) return "";
  const { agreed, of, mistakes } = grader;
  return `The grader agreed on ${count(agreed)} of ${count(of)}${mistakes && `: ${mistakes}`}.`;
}

export function hiddenSentence(owed: number): string {
  return `What people said of ${plural(owed, "trial")} that you are labelling is hidden until you finish.`;
}

/** In its round, or by later labels. Until then the grader's verdict is kept from those who must decide it. */
export function isDecided(
  { final }: { final: LabelValue | null },
  revision?: { final?: LabelValue | "disputed" | null },
): boolean {
  return final !== null || (revision?.final ?? "disputed") !== "disputed";
}

export const NO_RATE =
  "There is no pass rate: a label counts only once the trials drawn before it have a final label. Unread ones come first in the next random round.";

/** How the trials were chosen from the runs of these names. */
export function designSentences(
  { design, hideGoal }: { design: RoundDesign; hideGoal: boolean },
  names: string[],
): string {
  const { sample, population, seed, overlap, notes, relabels, pattern } = design;
  const from = `from the ${plural(population, "trial")} of ${names.join(", ")}`;
  const chosen = relabels
    ? "These trials were first labelled under an older rubric or done sentence."
    : sample === "picked"
      ? `These trials were picked ${pattern ? `from the pattern “${pattern.text}”` : "by hand"}.`
      : `Chosen by the preset “${PRESETS[sample].name}” ${from}, with seed ${seed}.`;
  return [
    chosen,
    ...notes,
    overlap < 1 && `${Math.round(overlap * 100)}% of them go to every reviewer.`,
    hideGoal && "The goal was hidden from the reviewers.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** What sets a label apart from the one that enters agreement; empty if nothing does. */
export function blindnessRemark({
  verdict,
  blindVerdict,
}: Pick<LabelRecord, "verdict" | "blindVerdict">): string {
  if (blindVerdict === null) return "not blind";
  return blindVerdict === verdict ? "" : `changed afterwards; the blind label was ${wordOf(blindVerdict)}`;
}

export function resolutionRemark({ verdict, cause, note }: ResolutionRecord): string {
  return `Resolved as ${wordOf(verdict)} (${CAUSE_WORDS[cause].name.toLowerCase()})${note && `: ${note}`}`;
}

export function earlierRemark({
  labels,
  resolution,
}: {
  labels: Said[];
  resolution: ResolutionRecord | null;
}): string {
  return `Before: ${[...labels.map(saidBy), ...(resolution ? [resolutionRemark(resolution)] : [])].join(" · ")}`;
}

export function revisionRemark({
  labels,
  final,
}: {
  labels: Said[];
  final?: LabelValue | "disputed" | null;
}): string {
  const now =
    final === "disputed" ? "It is disputed now" : final && `The final label is now ${wordOf(final)}`;
  return `Revised later: ${[...labels.map(saidBy), ...(now ? [now] : [])].join(" · ")}`;
}

function saidBy({ reviewer, verdict, note }: Said): string {
  return `${reviewer} (${verdict ? wordOf(verdict) : "no longer counts"})${note && `: ${note}`}`;
}

function wordOf(verdict: LabelValue): string {
  return LABEL_NAMES[verdict].toLowerCase();
}

type Rate = RangedEstimate & {
  n: number;
  N: number;
  disputed: number;
  uncounted: number;
  reasons: Reasons<"estimate">;
};

export function rateSentence(rate: Rate): string {
  const { n, N, uncounted, reasons } = rate;
  const isCensus = n === N && rate.estimate !== null && rate.low === rate.high;
  return [
    isCensus
      ? `People passed ${percent(rate.low)} of all ${plural(N, "trial")}: they labelled every one.`
      : `People would pass ${rate.estimate === null ? "anywhere from " : ""}${withInterval(rate)} of all ${count(N)} trials, from the ${count(n)} that they labelled, weighted for how they were drawn.`,
    disputesSentence(rate.disputed),
    reasons.estimate,
    rate.estimateRange &&
      `That is ${percent(rate.estimateRange[0])} if those fail, and ${percent(rate.estimateRange[1])} if they pass.`,
    uncounted > 0 &&
      `${plural(uncounted, "more label")} will count once the trials drawn before ${uncounted === 1 ? "it" : "them"} have a final label.`,
  ]
    .filter(Boolean)
    .join(" ");
}
