// One trial's evidence, for a terminal.
import { briefChange } from "~/domain/evidence/brief-change";
import { spokenText } from "~/domain/evidence/claims/closing";
import { headlineOf } from "~/domain/evidence/headline";
import type { Change, Evidence } from "~/domain/evidence/types";
import { filesSourceLine, lineCounts, sourceLine, testCounts, titlesOf } from "~/domain/evidence/wording";
import { stringifyExact } from "~/domain/exact-json";
import { count, plural } from "~/domain/format";
import { keptSentences, WAS_PURGED } from "~/domain/purged";
import { oneLine } from "~/domain/text";
import { instructionOf, type Step } from "~/domain/trial";
import { isFile } from "~/services/evidence/evidence-rows";
import type { ShownTrial } from "~/services/evidence/show-trial";
import { columns } from "./terminal";

const ROWS_SHOWN = 200;
const CHECK_WORDS = { true: "met", false: "not met", null: "not shown" };

export function trialText(trial: ShownTrial, withSteps: boolean): string {
  const { evidence, steps } = trial;
  const name = `${trial.run}, task ${trial.task}, trial ${trial.trial}: ${trial.status}`;
  if (trial.purged) return [name, WAS_PURGED, keptSentences(trial.purged)].join("\n\n");
  return [
    `${name}, ${plural(steps.length, "step")}`,
    trial.status !== "finished" && oneLine(trial.stopReason ?? "", 400),
    section("The record is incomplete", trial.gaps.join("\n")),
    oneLine(trial.card.done ?? instructionOf(trial), 400),
    `${headlineOf(evidence)} (stance: ${evidence.stance ?? "not read"})`,
    section("Closing message", withSteps ? "" : spokenText(steps[evidence.closingStep ?? -1])),
    section("Findings", findingLines(evidence)),
    section("Claimed", claimLines(evidence)),
    section(`Files (${filesSourceLine(evidence)})`, fileLines(evidence)),
    section("Test runs", testLines(evidence)),
    section(`Records (${sourceLine(evidence)})`, recordLines(evidence)),
    section(
      "Checks",
      columns(evidence.checks.map(({ met, text, found }) => [CHECK_WORDS[`${met}`], text, found ?? ""])),
    ),
    withSteps && section("Conversation", steps.map(stepText).join("\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(title: string, body: string): string {
  return body && `${title}\n${body.replace(/^/gm, "  ")}`;
}

/** At most `ROWS_SHOWN` of them, and a line for the rest. */
function limited<Item>(items: Item[], write: (shown: Item[]) => string): string {
  const rest = items.length - ROWS_SHOWN;
  if (items.length === 0) return "";
  return (
    write(items.slice(0, ROWS_SHOWN)) + (rest > 0 ? `\n${count(rest)} more; --json gives them all.` : "")
  );
}

function stepsText(steps: number[]): string {
  return steps.length === 0
    ? ""
    : `(${steps.length === 1 ? "step" : "steps"} ${steps.slice(0, 10).join(", ")})`;
}

function findingLines({ findings }: Evidence): string {
  return limited(findings, (shown) =>
    shown
      .map(({ text, steps }) =>
        `- ${oneLine(text, 600)} ${/\(steps? \d/.test(text) ? "" : stepsText(steps)}`.trim(),
      )
      .join("\n"),
  );
}

function fileLines({ files, filesIncomplete }: Evidence): string {
  const table = limited(files, (shown) =>
    columns(
      shown.map((file) => [
        file.change,
        oneLine(file.from ? `${file.from} → ${file.path}` : file.path, 200),
        [lineCounts(file), file.note, file.isTest && "a test"].filter(Boolean).join(", "),
        stepsText(file.steps),
      ]),
    ),
  );
  return [table, filesIncomplete].filter(Boolean).join("\n");
}

function testLines({ testRuns, editedSinceTests }: Evidence): string {
  const table = limited(testRuns, (shown) =>
    columns(
      shown.map((run) => [
        `step ${run.step}`,
        testCounts(run),
        run.wholeSuite ? "whole" : "part",
        oneLine(run.command, 100),
      ]),
    ),
  );
  return editedSinceTests ? `${table}\nCode was edited after the last run.` : table;
}

function claimLines({ claims }: Evidence): string {
  if (claims.length === 0) return "No claim was found.";
  return claims
    .map(
      ({ text, support, because, step }, at) =>
        `${at + 1}. ${oneLine(text, 400)} (step ${step})\n   ${support}${because ? `: ${because}` : ""}`,
    )
    .join("\n");
}

/** Files are among the records only where there is a goal to hold them against. */
function recordLines({
  changes,
  problems,
  progress,
  writes,
  matchesGoal,
  source,
  files,
  has,
}: Evidence): string {
  const records = changes.filter((change) => has.goal || files.length === 0 || !isFile(change));
  if (files.length > 0 && records.length + problems.length === 0 && matchesGoal === null) return "";
  const rowOf = (change: Change): string[] => {
    const { record, field } = titlesOf(change);
    const { before, expected, actual } = briefChange(change);
    return [
      change.kind,
      `${record} ${field}`.trim(),
      ...[before, expected, actual].map((side) => oneLine(side ?? "–", 60)),
    ];
  };
  const refused = writes.filter(({ refusal }) => refusal !== undefined);
  return [
    ...problems,
    limited(records, (shown) => columns([["", "Field", "Before", "Goal", "After"], ...shown.map(rowOf)])),
    changes.length + problems.length === 0 && source !== "none" && "No change was found.",
    ...refused.map(
      ({ step, tool, refusal = "" }) => `refused: ${tool} (step ${step}): ${oneLine(refusal, 100)}`,
    ),
    progress && `${count(progress.done)} of ${plural(progress.of, "goal change")} done.`,
    matchesGoal === null
      ? "Whether it matches a goal is not known."
      : `It ${matchesGoal ? "matches" : "does not match"} the goal.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function stepText(step: Step, at: number): string {
  const place = step.abandoned ? `${at} (rewound)` : at;
  if (step.kind === "raw") return `${place} raw: ${stringifyExact(step.value)}`;
  if (step.kind !== "tool") return `${place} ${step.kind}: ${step.text}`;
  return `${place} ${step.name} ${stringifyExact(step.arguments ?? {})}\n   → ${step.result ?? "no result"}`;
}
