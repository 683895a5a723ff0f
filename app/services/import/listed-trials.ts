// A file that lists trials by run, task and number, such as `trial list` or an export writes.
import { groupBy } from "~/domain/group-by";
import { type Problem, problemAt, Refusal } from "~/domain/refusal";
import { cellName, trialNumberOf } from "~/importers/readers/cells";
import { readTable, type TableSource, TRIAL_COLUMNS } from "~/importers/readers/table";
import type { Scope } from "../scope";
import { requireRun } from "../trials/runs";
import { trialFinder } from "../trials/trial-row";

const PROBLEMS_TOLD = 5;

/** Their ids. One row that names no trial refuses the file, since a round without it would be another round. */
export async function listedTrials(
  scope: Scope,
  source: TableSource,
  [given, another]: string[],
): Promise<number[]> {
  const problems: Problem[] = [];
  const tried = async <Value>(
    place: Omit<Problem, "message">,
    read: () => Value,
  ): Promise<Awaited<Value>[]> => {
    try {
      return [await read()];
    } catch (error) {
      problems.push(problemAt(place, error));
      return [];
    }
  };
  const named = [];
  for await (const row of readTable(source, TRIAL_COLUMNS)) {
    if ("problem" in row) problems.push(row.problem);
    else
      named.push(
        ...(await tried(row, () => {
          const [task, run = another === undefined ? given : undefined] = [row.cells.task, row.cells.run].map(
            cellName,
          );
          if (task === undefined) throw new Refusal("It names no task.");
          if (run === undefined) throw new Refusal("It names no run. Add a run column, or choose one run.");
          return { file: row.file, where: row.where, run, task, number: trialNumberOf(row.cells.trial) };
        })),
      );
  }
  const ids: number[] = [];
  for (const [name, rows] of groupBy(named, ({ run }) => run)) {
    const [run] = await tried(rows[0] ?? { file: "", where: "" }, () => requireRun(scope, name));
    const trialOf = run && (await trialFinder(scope.store.db, run, rows));
    if (trialOf)
      for (const row of rows) ids.push(...(await tried(row, () => trialOf(row.task, row.number).id)));
  }
  if (problems.length === 0) return ids;
  const told = problems
    .slice(0, PROBLEMS_TOLD)
    .map(({ file, where, message }) => `${file}, ${where}: ${message}`);
  throw new Refusal([...told, "No round was made."].join("\n"));
}
