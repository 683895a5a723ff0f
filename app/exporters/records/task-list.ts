// The distinct tasks that failed, as a regression suite: a line for each, with its card.
import { stringifyExact } from "~/domain/exact-json";
import { type Card, instructionOf } from "~/domain/trial";
import type { ExportFormat } from "./format";

interface FailedTask extends Card {
  task: string;
  failures: number;
  modes: string[];
  runs: string[];
  /** Only purged trials of it are left, and they have lost its instruction and checks. */
  purged?: true;
}

export const taskList: ExportFormat = {
  extension: "jsonl",
  kinds: ["failures"],
  start() {
    const tasks = new Map<string, FailedTask>();
    return {
      whole: {
        item({ task, run, trial, review }) {
          const known = tasks.get(task);
          const { failures = 0, modes = [], runs = [] } = known ?? {};
          const card = trial.purged
            ? (known ?? { ...trial.card, instruction: undefined, purged: true as const })
            : { ...trial.card, instruction: instructionOf(trial) };
          tasks.set(task, {
            task,
            ...card,
            suite: "regression",
            failures: failures + 1,
            modes: [...new Set([...modes, ...(review?.modes ?? [])])],
            runs: [...new Set([...runs, run])],
          });
          return "";
        },
        end: () => [...tasks.values()].map((task) => `${stringifyExact(task)}\n`).join(""),
      },
    };
  },
};
