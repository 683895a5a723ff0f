// OpenHands: an evaluation's `output.jsonl` with one row a trial, or one conversation's events.
import type { Json, JsonObject } from "~/domain/json";
import { Refusal } from "~/domain/refusal";
import type { GraderVerdict, Step } from "~/domain/trial";
import { type FoundTrial, type Importer, type Source, trialsFrom } from "../importer";
import type { InputFile } from "../input/entry";
import { findFile } from "../input/find";
import type { Probe } from "../probe";
import { CODING_RULES } from "../readers/coding-tools";
import { type Ending, endingOfTurns, FINISHED } from "../readers/ending";
import {
  asArray,
  asName,
  asNumber,
  asObject,
  asObjects,
  asPositive,
  asText,
  hasKeys,
  present,
  valueAt,
} from "../readers/fields";
import { type Misread, readRecords } from "../readers/json";
import { perTaskRun } from "../readers/per-task-run";
import { taskWithoutPrompt } from "../readers/stated-task";
import { toolNames } from "../readers/tool-names";
import { secondsBetween, startedAt, tokensOf } from "../readers/usage";
import { readScore, verdictOf } from "../readers/verdict";
import { isEvent, stepsOfEvents } from "./openhands-events";
import { patchState, reportedVerdicts, SWE_BENCH_GRADER } from "./swe-bench";
import { instanceVerdict } from "./swe-bench-report";

const isRow = (row: JsonObject): boolean =>
  ("instruction" in row &&
    (hasKeys(row, "test_result", "instance_id") || hasKeys(row, "issue", "git_patch"))) ||
  [valueAt(row, "history", "0")].flat().some((event) => isEvent(event));

const ERRORS_FILE = /_errors(?=\.jsonl$)/;

/** `output.critic_attempt_1.jsonl` and the like repeat the rows of `output.jsonl`, or hold its retries. */
async function isReadWithOutput({ file, first }: Probe): Promise<boolean> {
  if (!isRow(first)) return false;
  // When every instance crashed the output is empty, and the errors are all that there is.
  if (ERRORS_FILE.test(file.name))
    return Boolean((await findFile(file.folder, file.name.replace(ERRORS_FILE, "")))?.size);
  return /^output[._](?!jsonl$)/.test(file.name) && Boolean(await file.folder.child("output.jsonl"));
}

export const openHands: Importer = {
  format: "openhands",
  recognises: async (probe) =>
    (isRow(probe.first) || isEvent(probe.first)) && !(await isReadWithOutput(probe)),
  isSideFile: isReadWithOutput,
  async *read(source) {
    const { file, first, layout } = source;
    if (!isEvent(first)) return yield* readOutput(source);
    // A saved conversation keeps each event in a file of its own.
    const split = layout === "document" && file.folder.name === "events";
    const history: Json[] = [];
    for (const entry of split ? await file.folder.list() : [file]) {
      source.use(entry);
      for await (const record of entry.kind === "file" ? readRecords(entry) : []) {
        if ("problem" in record) yield { ...record, file: entry.label };
        else history.push(record.value);
      }
    }
    const folder = split ? (file.folder.parent?.parent ?? file.folder) : file.folder;
    const run = source.run({ ...(await perTaskRun(source, folder)), rules: CODING_RULES });
    const trial = await trialOfRow(source, { history });
    yield {
      ...trial,
      ...(trial.status === "finished" && !endsWithFinish(trial.steps) && endingOfTurns(trial.steps)),
      run,
      task: taskWithoutPrompt(trial.steps, split ? (file.folder.parent ?? file) : file),
    };
  },
};

function endsWithFinish(steps: Step[]): boolean {
  const last = steps.at(-1);
  return last?.kind === "tool" && last.name === "finish";
}

/** The rows of a run, then those of the instances that crashed on every attempt, which have a file of their own. */
async function* readOutput(source: Source): AsyncGenerator<FoundTrial | Misread> {
  const { file } = source;
  const isStandard = file.name.replace(ERRORS_FILE, "") === "output.jsonl" && file.folder.label !== "";
  const run = source.run({ name: isStandard ? file.folder.name : undefined, rules: CODING_RULES });
  if (isStandard) source.use(await file.folder.child("llm_completions"));
  const errors = file.name.endsWith(".jsonl")
    ? await findFile(file.folder, file.name.replace(/\.jsonl$/, "_errors.jsonl"))
    : undefined;
  const rowsOf = (from: InputFile): AsyncGenerator<FoundTrial | Misread> =>
    trialsFrom(readRecords(from), async (row) => ({ run, ...(await trialOfRow(source, row)) }));
  const tasks = new Set<string | undefined>();
  for await (const found of rowsOf(file)) {
    if (errors && "run" in found) tasks.add(found.task);
    yield found;
  }
  if (!errors) return;
  source.use(errors);
  // An instance that a resumed run completed may still be listed among the errors.
  for await (const found of rowsOf(errors))
    if ("problem" in found || !tasks.has(found.task)) yield { ...found, file: errors.label };
}

async function trialOfRow(source: Source, value: Json): Promise<Omit<FoundTrial, "run">> {
  if (!hasKeys(value, "history") && !hasKeys(value, "instance_id"))
    throw new Refusal("This row has no history.");
  const row = asObject(value);
  const events = asObjects(asArray(row.history).flat());
  const issue = asObject(row.issue);
  const task =
    asName(row.instance_id ?? row.id) ??
    (issue.number ? `${asName(issue.repo)}#${asName(issue.number)}` : undefined);
  const metrics = asObject(row.metrics ?? events.findLast((event) => event.llm_metrics)?.llm_metrics);
  const metadata = asObject(row.metadata);
  const model = asObject(metadata.llm_config ?? metadata.llm);
  const ending = endingOf(asText(row.error) ?? lastError(events));
  const patch = valueAt(row, "test_result", "git_patch") ?? row.git_patch;
  const reported = patch === undefined ? [] : await reportedVerdicts(source, task);
  return {
    task,
    card: { instruction: asText(valueAt(row, "instance", "problem_statement")) },
    steps: stepsOfEvents(events),
    state: patchState(patch),
    ...ending,
    verdicts: reported.length > 0 ? reported : verdictsOf(row),
    cost: {
      tokens: tokensOf(metrics.accumulated_token_usage),
      usd: asPositive(metrics.accumulated_cost),
      seconds: secondsBetween(events[0]?.timestamp, events.findLast((event) => event.timestamp)?.timestamp),
    },
    config: present({
      model: model.model ?? metadata.model_name,
      temperature: model.temperature,
      agent: metadata.agent_class,
      maxSteps: metadata.max_iterations,
      tools: events.map((event) => toolNames(valueAt(event, "args", "tools"))).find(Boolean),
    }),
    metadata: present({
      retries: asPositive((asNumber(row.attempt) ?? 1) - 1),
      startedAt: startedAt(events[0]?.timestamp),
    }),
  };
}

function lastError(events: JsonObject[]): string | undefined {
  const last = events.findLast((event) => event.kind !== "ConversationStateUpdateEvent");
  return last?.kind === "ConversationErrorEvent"
    ? [last.code, last.detail].map(asText).join(": ")
    : undefined;
}

/** Limits are reported as errors. */
function endingOf(error: string | undefined): Ending {
  if (error === undefined) return FINISHED;
  return { status: /max(?:imum)? ?(?:iteration|budget)/i.test(error) ? "limit" : "error", stopReason: error };
}

function verdictsOf(row: JsonObject): GraderVerdict[] {
  const tests = asObject(row.test_result);
  const report = row.report ?? tests.report;
  if (hasKeys(report, "resolved")) return [{ grader: SWE_BENCH_GRADER, ...instanceVerdict(report) }];
  if (typeof row.success === "boolean") {
    return [
      { grader: "resolver", ...verdictOf(present({ success: row.success, reason: row.result_explanation })) },
    ];
  }
  const result = typeof row.test_result === "boolean" ? row.test_result : (tests.result ?? tests.score);
  return result === undefined || result === null
    ? []
    : [readScore("test_result", result, { highIsGood: true })];
}
