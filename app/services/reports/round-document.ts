// A round's report, for a reader who has never seen Readback: what matters first, and the method last.
import { sortBy, sumBy } from "es-toolkit";
import { reviewPath } from "~/domain/addresses";
import { count, day, interval, percent, plural } from "~/domain/format";
import { WAS_PURGED } from "~/domain/purged";
import { LABEL_NAMES } from "~/domain/label";
import {
  blindnessRemark,
  earlierRemark,
  graderSentence,
  isDecided,
  rateSentence,
  resolutionRemark,
  revisionRemark,
  tallyOf,
} from "~/domain/rounds/round-words";
import { duration, points, someOf } from "~/domain/runs/format";
import { oneLine } from "~/domain/text";
import {
  type Block,
  type Card,
  card,
  type Document,
  documentOf,
  type Figure,
  figures,
  heading,
  note,
  quote,
  sentence,
  table,
} from "~/exporters/document";
import type { Revision } from "../rounds/cases";
import { agreementBlocks } from "./agreement-document";
import type { LastRead, RoundRun } from "./round-rates";
import type { RoundReport } from "./round-report";

type ReportCase = RoundReport["cases"][number];

/** The rest of a large round is a table. */
const MOST_CARDS = 30;
/** An interval wider than this would make one figure look surer than it is. */
const ROUGH = 0.3;
const TITLE_LENGTH = 200;
const NO_FINAL = { waiting: "Waiting", disputed: "Disputed", unread: "Not read", agreed: "", resolved: "" };

export function roundDocument(report: RoundReport): Document {
  const { summary, runs, reviewers, agreement, flips } = report;
  const readers = reviewers.filter(({ labelled }) => labelled > 0).map(({ name }) => name);
  const blocks = [
    summary && quote(summary.text, [summary.author, day(summary.at)].filter(Boolean).join(", ")),
    report.state === "reading" && sentence("Some labels are still to come.", "Not finished."),
    report.notesWithheld &&
      sentence(
        "A run of this round was purged, so its private values can no longer be found and masked. Notes, instructions and the summary could hold them, and are only in Readback.",
        "Notes are left out.",
      ),
    ...rateBlocks(report),
    ...problemBlocks(report),
    ...caseBlocks(report),

    flips.relabelled > 0 && heading("Labels that flipped"),
    flips.relabelled > 0 &&
      sentence(
        `${count(flips.flipped.length)} of ${plural(flips.relabelled, "label")} changed on a second look.`,
      ),
    table(
      ["Case", "Reviewer", "Before", "Now", "Note"],
      flips.flipped.map(({ task, trial, reviewer, before, after, note: written }) => [
        `Task ${task}, trial ${trial}`,
        reviewer,
        LABEL_NAMES[before],
        LABEL_NAMES[after],
        written,
      ]),
    ),

    ...(reviewers.length > 1
      ? [heading("Agreement"), sentence(agreement.headline), ...agreementBlocks(agreement, 3)]
      : []),
    note("Method", methodLines(report)),
  ];
  const by = readers.length > 0 ? `, reviewed by ${someOf(readers)}` : "";
  return {
    ...documentOf(report.name, blocks),
    subtitle: `An AI agent’s work in ${someOf(runs.map(({ name }) => name))}${by}. Started on ${day(report.createdAt)}`,
  };
}

/** Only rates of whole runs: the share of the cases that failed is set by how they were drawn. */
function rateBlocks({ runs, rate }: RoundReport): Block[] {
  const byPeople: Figure[] = rate
    ? [
        {
          label: "People would pass",
          value:
            rate.estimate === null || rate.high - rate.low > ROUGH ? interval(rate) : percent(rate.estimate),
          meaning:
            rate.n >= rate.N
              ? `They read all ${plural(rate.N, "trial")}.`
              : rate.high - rate.low > ROUGH
                ? `A wide range, because they read only ${count(rate.n)} of the ${count(rate.N)} trials.`
                : `Between ${percent(rate.low)} and ${percent(rate.high)}, from the ${plural(rate.n, "trial")} that they read.`,
        },
      ]
    : [];
  const [only] = runs;
  if (only && runs.length === 1) return [figures([...runFigures(only), ...byPeople])];
  return [...runs.map((run) => figures(runFigures(run))), figures(byPeople)];
}

function runFigures({ name, trials, graded, lastRead }: RoundRun): Figure[] {
  if (!graded) return [];
  const { passes, scored, rate } = graded;
  const unscored = trials > scored ? ` It gave no verdict on ${count(trials - scored)} more.` : "";
  return [
    {
      label: "Pass rate",
      value: percent(rate.estimate),
      meaning: `The automatic grader passed ${count(passes)} of ${plural(scored, "trial")} in ${name}.${unscored}`,
    },
    { label: "Since the last read", ...changeSince(lastRead, graded.tasks) },
  ];
}

function changeSince(last: LastRead | null, tasks: number): Omit<Figure, "label"> {
  if (!last) return { value: "First read", meaning: "There is no earlier one to compare with." };
  const { conclusion, difference, graded, run } = last;
  const when = day(last.createdAt);
  if (conclusion === "same-run")
    return { value: "Same run", meaning: `The read of ${when} was of this run too.` };
  if (!difference || !graded) {
    const why =
      conclusion === "other-grader" ? "was scored by another grader" : "has no scored task in common with it";
    return { value: "Not comparable", meaning: `${run}, read on ${when}, ${why}.` };
  }
  const size = plural(Math.round(Math.abs(difference.estimate) * 100) || 1, "point");
  // Two rates over different tasks would invite a comparison that the figure does not make.
  const before =
    difference.tasks === tasks && graded.tasks === tasks
      ? `It was ${percent(graded.rate.estimate)} in ${run}, read on ${when}. On the same ${plural(tasks, "task")},`
      : `Against ${run}, read on ${when}, on the ${plural(difference.tasks, "task")} that both have:`;
  return conclusion === "cannot-tell"
    ? { value: "No clear change", meaning: `${before} the difference is within noise.` }
    : {
        value: `${conclusion === "better" ? "Up" : "Down"} ${size}`,
        meaning: `${before} that is more than noise.`,
      };
}

function problemBlocks(report: RoundReport): Block[] {
  const { problems, patternsPending } = report;
  if (problems.length === 0 && !patternsPending) return [];
  return [
    heading("Top problems"),
    ...(patternsPending
      ? [
          sentence(
            "The run is still being analysed, so these come from the cases read alone. Make the report again in a moment.",
          ),
        ]
      : []),
    ...problems.map((problem, index) => card(problemCard(report, problem, index + 1))),
  ];
}

function problemCard(
  { address, runs, cases }: RoundReport,
  problem: RoundReport["problems"][number],
  place: number,
): Card {
  const { title, definition, wasFixed, failures, pattern, example, path } = problem;
  const read = cases.filter(({ final }) => final).length;
  const listed = pattern?.trials ?? failures;
  // They may have failed more of the pattern's cases than they tagged with its mode.
  const found =
    problem.titledBy === "mode"
      ? `named it in ${plural(failures, "case")}`
      : `failed ${plural(failures, "such case")}`;
  const remarks = [
    wasFixed &&
      `It is back, after being marked as fixed on ${day(wasFixed.at)}${wasFixed.link && ` (${wasFixed.link})`}.`,
    pattern && pattern.text !== title && `Counted as the trials whose records show: “${pattern.text}”.`,
    pattern && failures > 0 && `Reviewers ${found}.`,
    !!pattern?.graderPassed && `The grader passed ${plural(pattern.graderPassed, "such trial")}.`,
    !pattern && "There is no count of it for the whole run.",
  ];
  return {
    title: `${place}. ${oneLine(title, TITLE_LENGTH)}`,
    mark: {
      text: pattern
        ? `${count(pattern.trials)} of ${plural(
            sumBy(runs, ({ trials }) => trials),
            "trial",
          )}`
        : `${count(failures)} of ${plural(read, "case")} read`,
      tone: "plain",
    },
    lead: remarks.filter(Boolean).join(" "),
    sides: example ? sidesOf(example) : [],
    rows: [
      { label: "Meaning", text: definition },
      { label: "Reviewer’s note", text: example && example.note !== title ? example.note : "" },
    ].filter(({ text }) => text),
    links: [
      { text: listed === 1 ? "See the trial" : `See the ${count(listed)} trials`, href: address + path },
      ...(example && listed > 1
        ? [{ text: "Open this example", href: address + reviewPath(example.trialId) }]
        : []),
    ],
  };
}

function caseBlocks(report: RoundReport): Block[] {
  const revisions = new Map(report.revisions.map((revision) => [revision.trialId, revision]));
  const cards = sortBy(report.cases, [placeOf]).map((each) => caseCard(report, each, revisions.get(each.id)));
  if (cards.length === 0) return [];
  // Only in a plain random sample does the share of failures among the cases mean anything.
  const share =
    report.sample === "random"
      ? `They were drawn at random. ${report.findings}`
      : `They were chosen for reading, so how many of them failed says nothing of the run. ${graderSentence(tallyOf(report.cases))}`;
  return [
    heading("The cases read"),
    sentence(share.trim()),
    ...cards.slice(0, MOST_CARDS).map(card),
    ...(cards.length > MOST_CARDS ? [heading(`${count(cards.length - MOST_CARDS)} more`, 3)] : []),
    table(
      ["Case", "Label", "Said", "Did", "Remarks"],
      cards
        .slice(MOST_CARDS)
        .map(({ title, mark, sides, rows }) => [
          title,
          mark?.text ?? "",
          ...sides.map(({ lines }) => lines.join(" ")),
          rows.map(({ label, text }) => `${label}: ${text}`).join(" · "),
        ]),
    ),
  ];
}

function placeOf({ final, state }: ReportCase): number {
  return ["fail", "disputed", "unsure", "pass", "waiting", "unread"].indexOf(final ?? state);
}

function caseCard({ runs, address }: RoundReport, each: ReportCase, revision?: Revision): Card {
  const { final, verdict, graderAgreed, resolution, modes, earlier } = each;
  const agreed = graderAgreed === null ? "" : `: ${graderAgreed ? "agreed" : "disagreed"} with the reviewers`;
  const rows: [string, string | false | null | undefined][] = [
    ...noteRows(each),
    ["Resolution", resolution && resolutionRemark(resolution)],
    ["Failure mode", modes.join("; ")],
    ["Grader", verdict && isDecided(each, revision) && `${LABEL_NAMES[verdict]}${agreed}`],
    [
      "History",
      [earlier && earlierRemark(earlier), revision && revisionRemark(revision)].filter(Boolean).join(" · "),
    ],
  ];
  return {
    title: `${runs.length > 1 ? `${each.run}: ` : ""}Task ${each.task}, trial ${each.trial}`,
    mark: {
      text: final ? LABEL_NAMES[final] : NO_FINAL[each.state],
      tone: final === "fail" ? "bad" : final === "pass" ? "good" : "plain",
    },
    lead: each.done && `The job: ${each.done}`,
    sides: sidesOf(each),
    rows: rows.flatMap(([label, text]) => (text ? { label, text } : [])),
    links: [{ text: "Open the trial", href: address + reviewPath(each.id) }],
  };
}

function sidesOf({ said, did }: Pick<ReportCase, "said" | "did">): Card["sides"] {
  const silence = did.includes(WAS_PURGED) ? "Its words are no longer kept." : "No claim is on record.";
  return [
    { label: "The agent said", lines: said.length > 0 ? said.map((words) => `“${words}”`) : [silence] },
    { label: "What it did", lines: did },
  ];
}

/** A reviewer's verdict is repeated only where it is not simply the case's. */
function noteRows({ labels, final }: ReportCase): [string, string][] {
  return labels.flatMap((label): [string, string][] => {
    const { reviewer, verdict, note: written, blindVerdict } = label;
    const changed = blindVerdict !== null && blindnessRemark(label);
    if (!changed && verdict === final) return [[`Note by ${reviewer}`, written]];
    const own = `${reviewer} (${LABEL_NAMES[verdict].toLowerCase()}${changed ? `, ${changed}` : ""})`;
    return [["Label", `${own}${written && `: ${written}`}`]];
  });
}

function methodLines(report: RoundReport): string[] {
  const { cases, revisions, rate, reviewers, leftOut, runs, patternsOmit } = report;
  const newModes = report.modes.flatMap(({ name, isNew }) => (isNew ? name : []));
  const differences = runs.flatMap(({ name, lastRead }) =>
    lastRead?.difference
      ? `From ${lastRead.run} to ${name}, the pass rate on shared tasks moved by ${points(lastRead.difference.estimate)} points (${interval(lastRead.difference, points)}). It is called a change only if that range leaves out zero.`
      : [],
  );
  const times = reviewers.map(
    ({ name, labelled, total, timed, seconds }) =>
      `${name} labelled ${count(labelled)} of ${count(total)}${timed > 0 ? `, in ${duration(seconds)}` : ""}.`,
  );
  const paragraphs = [
    [
      "A trial is one attempt by the agent at a task. “What it did” comes from the records and tool calls, never from the agent’s words.",
      report.design,
      ...times,
      reviewers.length === 1 && "One person read this round, so there is no agreement to measure.",
      cases.some(({ labels }) => labels.some(({ source }) => source === "simulated")) &&
        "Some of the labels are simulated.",
      leftOut > 0 &&
        `${plural(leftOut, "trial is", "trials are")} left out while being read in another round.`,
      patternsOmit > 0 &&
        `The problems’ counts leave out ${plural(patternsOmit, "trial")} that you are labelling.`,
      newModes.length > 0 && `Failure modes first named in this round: ${newModes.join("; ")}.`,
      revisions.length > 0 &&
        `${plural(revisions.length, "trial was", "trials were")} revised later, as ${revisions.length === 1 ? "its case says" : "their cases say"}. The figures are this round’s own.`,
    ],
    [
      ...runs.map(
        ({ name, graded }) =>
          graded && `On other tasks like those of ${name}, the grader would pass ${interval(graded.rate)}.`,
      ),
      ...differences,
      rate ? rateSentence(rate) : report.noRateBecause,
      (rate !== null || runs.some(({ graded }) => graded)) && "Ranges are 95% intervals.",
    ],
    [
      report.masked
        ? "Keys, email addresses, phone and card numbers are masked. Each has one number throughout, as in [email 1]."
        : "Keys, email addresses, phone and card numbers are not masked in this copy.",
      `Links open Readback at ${new URL(report.address).origin}.`,
    ],
  ];
  return paragraphs.map((parts) => parts.filter(Boolean).join(" ")).filter(Boolean);
}
