import { Option } from "commander";
import { plural } from "~/domain/format";
import { SAMPLES, type Preset } from "~/domain/rounds/design";
import { listedTrials } from "~/services/import/listed-trials";
import { createRound } from "~/services/rounds/create-round";
import { type CommandSpec, UsageError, wholeNumber } from "../command";
import { columns, printNotice } from "../terminal";

interface Options {
  run?: string[];
  sample: Preset;
  pattern?: string;
  trials?: string;
  size?: number;
  reviewers: string;
  overlap: number;
  hideGoal?: true;
  seed?: string;
}

export default {
  usage: "round new <name>",
  summary: "draw a sample of trials and assign it to reviewers",
  example: 'readback round new week-1 --run refunds-v2 --sample weekly --reviewers "Reviewer A,Reviewer B"',
  options: [
    new Option("--run <name>", "the run to draw from; repeat it for several").argParser(
      (name, earlier: string[] | undefined) => [...(earlier ?? []), name],
    ),
    new Option("--sample <preset>", "how to choose the trials").choices(SAMPLES).default("weekly"),
    new Option("--pattern <id>", "instead, five trials of this pattern, each of another task").conflicts(
      "sample",
    ),
    new Option("--trials <file>", "instead, the trials that this file lists").conflicts([
      "sample",
      "pattern",
      "size",
    ]),
    new Option("--size <n>", "how many trials, instead of the preset's number").argParser(wholeNumber),
    new Option("--reviewers <names>", "their names, with commas between").makeOptionMandatory(),
    new Option("--overlap <percent>", "the share of trials that every reviewer labels")
      .argParser(wholeNumber)
      .default(100),
    new Option("--hide-goal", "keep the goal state from the reviewers"),
    new Option("--seed <seed>", "makes the draw repeatable"),
  ],
  async run({ args: [name], options, scope, print }) {
    const { run: runs = [], pattern, trials: file } = options;
    if (runs.length === 0 && file === undefined)
      throw new UsageError("Name the run to draw from, with --run.");
    const opened = await scope();
    const round = await createRound(opened, {
      ...options,
      name,
      runs,
      sample: (pattern ?? file) === undefined ? options.sample : "picked",
      trialIds: file === undefined ? undefined : await listedTrials(opened, file, runs),
      reviewers: options.reviewers.split(",").filter((reviewer) => reviewer.trim() !== ""),
      overlap: options.overlap / 100,
    });
    [...round.notes, ...round.warnings].forEach(printNotice);
    print(round, () =>
      [
        `Round "${round.name}": ${plural(round.trials.length, "trial")} for ${round.reviewers.join(", ")} (seed ${round.seed}).`,
        columns([
          ["Run", "Task", "Trial"],
          ...round.trials.map(({ run, task, trial }) => [run, task, String(trial)]),
        ]),
        "Next: readback serve. Each reviewer finds the round on the home page.",
      ].join("\n\n"),
    );
  },
} satisfies CommandSpec<Options>;
