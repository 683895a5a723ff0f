// A grader's figures in plain words, the same on the page and in the report.
import type { Estimate, RangedEstimate } from "./estimate";
import { count, decimal, plural, withInterval } from "./format";
import type { DetectorFit, Separation } from "./grader";
import type { Verdict } from "./trial";

export function fitSentences({ from, all, claimed, topTerms }: DetectorFit): string[] {
  return [
    `Fitted on ${from === null ? "final labels" : `the verdicts of ${from}`}, and scored on tasks that it had not seen. An AUROC of 0.5 is chance.`,
    separationSentence("Among trials that claimed success", claimed),
    separationSentence("Among all trials", all),
    `Terms that point to failure: ${topTerms.fail.join(", ")}.`,
    `Terms that point to a pass: ${topTerms.pass.join(", ")}.`,
  ];
}

function separationSentence(group: string, { passes, fails, auroc, stepCountAuroc }: Separation): string {
  const figures =
    auroc && stepCountAuroc
      ? `AUROC ${withInterval(auroc, decimal)}; counting steps gives ${withInterval(stepCountAuroc, decimal)}`
      : "no AUROC, which needs both";
  return `${group} (${plural(passes, "pass", "passes")}, ${plural(fails, "failure")}): ${figures}.`;
}

export function countsSentence(
  counts: Record<"n" | "cantTell" | "labelledUnscored" | "disputed", number>,
): string {
  const { n, cantTell, labelledUnscored, disputed } = counts;
  return [
    `${plural(n, "trial has", "trials have")} both a final label and a verdict${cantTell > 0 ? `, ${count(cantTell)} of them “can’t tell”` : ""}.`,
    labelledUnscored > 0 && `It left ${count(labelledUnscored)} more unscored.`,
    disputed > 0 && `${plural(disputed, "more is", "more are")} disputed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function falseSuccessSentence({
  failures,
  caught,
  share,
}: {
  failures: number;
  caught: number;
  share: RangedEstimate | null;
}): string {
  if (failures === 0)
    return "No false success (claimed by the agent, failed by people) is among these labels.";
  return `It caught ${count(caught)} of ${plural(failures, "false success", "false successes")}, where the agent claimed success and people said fail${share ? `: over the run, ${withInterval(share)}` : ""}.`;
}

export function ceilingSentence({ trials, percent }: { trials: number; percent: Estimate | null }): string {
  return percent
    ? `People agree with each other on ${withInterval(percent)} of the ${plural(trials, "trial")} that two labelled blind. That is about the most to expect of a grader.`
    : "No trial has two blind labels that count, so how far people agree with each other is unknown.";
}

/** Says so when scores were left unscored for want of a cutoff. */
export function scoresWithoutVerdict(
  given: Verdict[],
  advice = "Say which scores pass, as in --threshold 0.5 --direction higher.",
): string[] {
  const scored = given.filter(({ verdict, score }) => verdict === null && score !== undefined).length;
  return scored === 0
    ? []
    : [`${plural(scored, "trial has", "trials have")} a score but no verdict. ${advice}`];
}

export function disputesSentence(disputed: number): string | false {
  return (
    disputed > 0 &&
    `${plural(disputed, "disputed trial counts", "disputed trials count")} as half a pass, and the range holds either way.`
  );
}

export function claimedSentence({ trials, of, unread }: Record<"trials" | "of" | "unread", number>): string {
  if (of === 0)
    return unread > 0
      ? "The agent’s closings are in a language that Readback does not read."
      : "There are no trials.";
  const left =
    unread > 0
      ? ` That leaves out ${count(unread)} whose closing is in a language that Readback does not read.`
      : "";
  return `The agent said that it succeeded in ${count(trials)} of ${plural(of, "trial")}.${left}`;
}
