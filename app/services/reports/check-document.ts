import { count, percent, plural, withInterval } from "~/domain/format";
import { RATE_NAMES } from "~/domain/grader";
import { disputesSentence } from "~/domain/grader-sentences";
import { type Document, documentOf, heading, list, sentence, table } from "~/exporters/document";
import { junitXml } from "~/exporters/junit";
import type { CheckedTrial, CheckResult, Gate, ProbeResult } from "../graders/check";
import { confusionTable } from "./grader-document";

const LISTED = 50;

export function checkDocument(result: CheckResult): Document {
  const { passed, gates, n, mistakes, unscored, unscoredTrials, probe, usage } = result;
  const rateRow = (gate: Gate): string[] => {
    const rate = result[gate.rate];
    return [RATE_NAMES[gate.rate], rate ? withInterval(rate) : "unknown", gateSentence(gate)];
  };
  return documentOf(passed ? "The grader passes the check" : "The grader fails the check", [
    table(["Rate", "Estimate (95% interval)", "Gate"], gates.map(rateRow)),
    confusionTable(result.confusion),
    sentence(`${plural(n, "final label")}${result.weighted ? ", weighted by how they were sampled" : ""}.`),
    list(designSentences(result)),
    result.cantTell > 0 &&
      sentence(`${count(result.cantTell)} are “can’t tell”: the intervals hold with those read either way.`),
    result.unlabelled > 0 &&
      sentence(`${plural(result.unlabelled, "record")} without a final label left out.`),
    result.purged > 0 &&
      sentence(`${plural(result.purged, "purged trial")} left out, for want of a transcript.`),
    gates.some(({ met, rate, minimum }) => !met && (result[rate]?.estimate ?? 0) >= minimum) &&
      sentence(
        "An estimate reaches its minimum where the lower bound does not: more labels would narrow the interval.",
      ),
    usage && sentence(`${count(usage.inputTokens)} tokens in, ${count(usage.outputTokens)} out.`),
    mistakes.length > 0 && heading(plural(mistakes.length, "mistake")),
    list(listed(mistakes)),
    unscored > 0 && heading(`${count(unscored)} unscored, which the gate counts as mistakes`),
    list(listed(unscoredTrials)),
    probe && heading("Does it read the state or the speech?"),
    probe && list([flipSentence("removed", probe.removed), flipSentence("made confident", probe.confident)]),
    probe &&
      sentence(
        probe.removed.flipped + probe.confident.flipped > 0
          ? "What happened was the same each time, so these verdicts rest on what the agent said."
          : probe.removed.compared + probe.confident.compared === 2 * n
            ? "No verdict rests on the closing message."
            : "Some trials got no verdict, so nothing is known of those.",
      ),
  ]);
}

function designSentences({ basis, uncounted, disputed, unsampled }: CheckResult): string[] {
  return [
    basis === "hand-picked" &&
      "These labels are hand-picked, or only part of a sample. The figures describe this set, and give no rates for a run.",
    uncounted > 0 &&
      `${plural(uncounted, "label has", "labels have")} no weight, and count in no rate or gate.`,
    disputesSentence(disputed),
    unsampled > 0 &&
      `No label stands for ${plural(unsampled, "trial")} of the run, so the rates say nothing of those.`,
  ].filter((text) => typeof text === "string");
}

/** Only the gates and faults fail. A mistake that the gates allow is shown as skipped, with its reason. */
export function checkJunit({ gates, problems, mistakes, unscoredTrials }: CheckResult): string {
  const gateCases = gates.map((gate) => ({
    name: RATE_NAMES[gate.rate],
    failure: gate.met ? undefined : gateSentence(gate),
  }));
  const ran = {
    name: "The grader ran without fault",
    failure: problems.length > 0 ? problems.join("\n") : undefined,
  };
  const trialCases = [...mistakes, ...unscoredTrials].map((trial) => {
    const blamed = gates.some(({ rate, met }) => !met && rate === (trial.final === "pass" ? "tpr" : "tnr"));
    return { name: trial.id, [blamed ? "failure" : "skipped"]: mistakeSentence(trial) };
  });
  return junitXml([
    { name: "readback.gates", cases: [...gateCases, ran] },
    { name: "readback.mistakes", cases: trialCases },
  ]);
}

function gateSentence({ low, minimum, met }: Gate): string {
  if (low === null) return met ? "No minimum." : "The file has no such label.";
  return `Lower bound ${percent(low, 1)} ${met ? "reaches" : "is below"} ${percent(minimum, 1)}.`;
}

function listed(trials: CheckedTrial[]): string[] {
  const lines = trials.slice(0, LISTED).map((trial) => `${trial.id}: ${mistakeSentence(trial)}`);
  return trials.length > LISTED
    ? [...lines, `And ${count(trials.length - LISTED)} more: --json lists them all.`]
    : lines;
}

function mistakeSentence({ final, note, verdict, reason }: CheckedTrial): string {
  const because = (text: string | undefined): string => (text ? ` (${text.slice(0, 300)})` : "");
  return `labelled ${final}${because(note)}; graded ${verdict ?? "nothing"}${because(reason)}`;
}

function flipSentence(how: string, { compared, flipped, toPass, toFail }: ProbeResult): string {
  return `Closing message ${how}: ${count(flipped)} of ${plural(compared, "verdict")} flipped (${count(toPass)} to pass, ${count(toFail)} to fail).`;
}
