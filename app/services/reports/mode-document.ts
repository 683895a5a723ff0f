import { count, day, percent, plural, roughly, withInterval } from "~/domain/format";
import { WHY_NOT_PASSES } from "~/domain/modes/saturation-words";
import { type Document, documentOf, heading, sentence, table } from "~/exporters/document";
import type { ModeReport } from "./mode-report";

export function modeReportDocument(report: ModeReport): Document {
  const { counts, conditions, targets, chanceNew, chanceNewHigh, falseSuccesses, ruleOfThumb } = report;
  const met = (holds: boolean): string => (holds ? "met" : "not yet");
  return documentOf(`Failure modes${report.run ? ` of ${report.run.name}` : ""}`, [
    sentence(report.sentence),
    sentence(
      `${plural(report.read, "trial")} read, with ${plural(report.failures, "failure")} (${count(report.untagged)} untagged) in ${plural(report.modes, "mode")}.`,
    ),
    report.unsettled > 0 &&
      sentence(`In no count until they have a final label: ${plural(report.unsettled, "trial")}.`),
    table(
      [
        "Mode",
        "Severity",
        "Trials",
        "Of failures read",
        ...(report.unweightedBecause ? [] : ["Of all failures", "Trials in the run"]),
      ],
      counts.map(({ mode, severity, trials, share, weighted }) => [
        mode,
        severity ?? "",
        count(trials),
        percent(share),
        ...(weighted
          ? [withInterval(weighted.intervals.share), withInterval(weighted.intervals.trials, roughly)]
          : []),
      ]),
    ),
    counts.length > 0 && !!report.unweightedBecause && sentence(report.unweightedBecause),
    !!falseSuccesses?.ofFailures &&
      sentence(
        `The agent claimed success in ${withInterval(falseSuccesses.ofFailures)} of the ${plural(falseSuccesses.failures, "failure")} read${falseSuccesses.failures < report.failures ? " whose language Readback reads" : ""}` +
          (falseSuccesses.ofClaims
            ? `, which is ${withInterval(falseSuccesses.ofClaims)} of its ${plural(falseSuccesses.claims, "claim")} of success.`
            : "."),
        "False successes.",
      ),
    report.fixed.length > 0 && heading("Marked as fixed"),
    table(
      ["Mode", "Marked", "Link", "Back in"],
      report.fixed.map(({ mode, at, author, link, returnedIn }) => [
        mode,
        [day(at), author].filter(Boolean).join(", by "),
        link,
        returnedIn.map(({ name, trials }) => `${name} (${plural(trials, "trial")})`).join(", ") ||
          "No later run",
      ]),
    ),
    heading("Saturation"),
    table(
      ["Condition", "Now", "Needed", "State"],
      [
        ["Trials read", count(report.read), count(targets.read), met(conditions.read)],
        [
          "Failures since the last new mode",
          count(report.streak),
          count(targets.streak),
          met(conditions.streak),
        ],
        [
          "Chance that the next failure is new",
          chanceNew === null
            ? "undefined"
            : `${percent(chanceNew, 1)} (up to ${percent(chanceNewHigh ?? 1)})`,
          `${percent(targets.chanceNew)} or less`,
          met(conditions.chanceNew),
        ],
      ],
    ),
    report.merges > 0 &&
      sentence(
        `These figures are replayed after ${plural(report.merges, "merge")}, which can bring saturation forward.`,
      ),
    sentence(
      `The common rule of thumb, 100 trials read and the last 20 with nothing new, is ${ruleOfThumb.met ? "met" : "not met"}. ${WHY_NOT_PASSES}`,
    ),
  ]);
}
