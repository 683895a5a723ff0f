// Harbor jobs: one folder a trial, with its result, trajectory, verifier output and artifacts.
import { isEqual } from "es-toolkit";
import type { ImportedRun } from "~/domain/import";
import type { JsonObject } from "~/domain/json";
import { messageOf, Refusal } from "~/domain/refusal";
import type { Snapshot } from "~/domain/state";
import type { Cost, GraderVerdict } from "~/domain/trial";
import { type FoundTrial, type Importer, type Source, trialsFrom } from "../importer";
import { collect, utf8Of } from "../input/content";
import type { InputFolder } from "../input/entry";
import { findFile, findFolder } from "../input/find";
import type { Probe } from "../probe";
import { CODING_RULES } from "../readers/coding-tools";
import { withoutCredentials } from "../readers/credentials";
import { type Ending, FINISHED } from "../readers/ending";
import { asObject, asObjects, asPositive, asText, hasKeys, present, shown, valueAt } from "../readers/fields";
import { readHeader, readJson, readRecords } from "../readers/json";
import { folderAbove } from "../readers/per-task-run";
import { cardOfPrompt } from "../readers/stated-task";
import { secondsBetween, startedAt, sumCosts, sumKnown } from "../readers/usage";
import { readScore } from "../readers/verdict";
import { readTrajectory, type Trajectory } from "./atif";

const RESULT = "result.json";
const LIMIT = /AgentTimeout|ContextLength|ContextWindow|OutputLength|OutputTokenExceeded/;
/** The agent's own doing, so its reward stands. Any other exception is the provider's or the environment's. */
const AGENT_FAULT = /^(?:NonZeroAgentExitCode|AgentSafetyRefusal)Error/;
const REASON_CHARACTERS = 2000;

const isResult = ({ first }: Pick<Probe, "first">): boolean =>
  hasKeys(first, "task_name", "trial_name", "agent_info");
const isTrialConfig = ({ first }: Probe): boolean => hasKeys(first, "trial_name", "trials_dir");

export const harbor: Importer = {
  format: "harbor",
  async recognises(probe) {
    if (!isResult(probe) && !isTrialConfig(probe)) return false;
    return probe.file.name === RESULT || !(await probe.file.folder.child(RESULT));
  },
  isSideFile: (probe) =>
    isResult(probe) ||
    isTrialConfig(probe) ||
    hasKeys(probe.first, "n_total_trials", "stats") ||
    hasKeys(probe.first, "job_name", "jobs_dir") ||
    hasKeys(probe.first, "harbor", "trials"),
  async *read(source) {
    const { file } = source;
    const inTrialFolder = file.name === RESULT || file.name === "config.json";
    if (inTrialFolder && ((await file.folder.child("agent")) ?? (await file.folder.child("steps"))))
      source.use(file.folder);
    if (isTrialConfig(source))
      throw new Refusal(`This trial has no ${RESULT}: it is still running, or was killed.`);
    yield* trialsFrom(readRecords(file, source.layout), (result) => trialOf(source, asObject(result)));
  },
};

async function trialOf(source: Source, result: JsonObject): Promise<FoundTrial> {
  if (!asText(result.task_name)) throw new Refusal("This result has no task_name.");
  const { folder } = source.file;
  const stages = asObjects(result.step_results);
  const places = stages.length > 0 ? stages.map((stage) => `steps/${shown(stage.step_name)}`) : ["."];
  const trajectories = await Promise.all(places.map((place) => trajectoryAt(source, place)));
  const steps = trajectories.flatMap((each) => each.steps);
  const stated = sumCosts([result, ...stages].map(costOf));
  const logged = sumCosts(trajectories.map((each) => each.cost));
  const agent = asObject(result.agent_info);
  const config = {
    ...trajectories[0]?.config,
    ...present({
      model: valueAt(agent, "model_info", "name"),
      agent: agent.name,
      agentVersion: agent.version,
      agentOptions: valueAt(result, "config", "agent", "kwargs"),
    }),
  };
  const ending = endingOf([result, ...stages]);
  const isOutage =
    ["error", "cancelled"].includes(ending.status) && !AGENT_FAULT.test(ending.stopReason ?? "");
  return {
    run: await runOf(source, config, asObject(valueAt(result, "config", "agent"))),
    task: asText(result.task_name),
    card: cardOfPrompt(steps),
    steps,
    state: { after: await artifactsAt(source, places.at(-1) ?? ".") },
    ...ending,
    gaps: trajectories.flatMap((each) => each.gaps ?? []),
    verdicts: [
      ...rewardsOf(result, "", await verifierOutput(folder)),
      ...stages.flatMap((stage) => rewardsOf(stage, `${shown(stage.step_name)}/`)),
    ].filter(({ score }) => !(isOutage && score === 0)),
    cost: { ...logged, ...present(stated) },
    config,
    metadata: present({
      trialName: result.trial_name,
      dataset: result.source,
      startedAt: startedAt(result.started_at),
    }),
  };
}

/** A job is one run, or one for each agent where it compares several. */
async function runOf(
  source: Source,
  { agent, model }: JsonObject,
  settings: JsonObject,
): Promise<ImportedRun> {
  const { file } = source;
  const job = file.name === RESULT ? folderAbove(file.folder) : file.folder;
  const plan = await jobFile(file.folder.parent, "config.json");
  const agents = Math.max(1, asObjects(plan.agents).length);
  const total = asPositive((await jobFile(file.folder.parent, RESULT)).n_total_trials);
  const name = asText(plan.job_name) ?? job.name;
  return source.run({
    from: job,
    name:
      agents > 1
        ? [name, shown(agent), shown(model), variantOf(settings, asObjects(plan.agents))]
            .filter(Boolean)
            .join("-")
        : name,
    schedule: {
      ...(total && present({ total: total / agents, trialsPerTask: asPositive(plan.n_attempts) })),
      harness: { name: "Harbor", grader: "reward" },
    },
    rules: CODING_RULES,
  });
}

/** What tells an agent from the job's others of the same name and model: the options that differ, or else its place. */
function variantOf(own: JsonObject, agents: JsonObject[]): string {
  const modelOf = (agent: JsonObject): string | undefined => shown(agent.model_name).split("/").at(-1);
  const alike = agents.filter(
    (each) => (each.name ?? null) === (own.name ?? null) && modelOf(each) === modelOf(own),
  );
  if (alike.length < 2 || Object.keys(own).length === 0) return "";
  const optionsOf = (agent: JsonObject): JsonObject =>
    withoutCredentials(
      present({
        ...asObject(agent.env),
        ...asObject(agent.kwargs),
        model: agent.model_name,
        path: agent.import_path,
      }),
    );
  const all = alike.map(optionsOf);
  const differing = [...new Set(all.flatMap(Object.keys))].filter((key) =>
    all.some((options) => !isEqual(options[key], all[0]?.[key])),
  );
  const options = optionsOf(own);
  const words = differing.map((key) => shown(options[key] ?? "default")).join("-");
  return /^[\w.-]{1,40}$/.test(words) ? words : String(all.findIndex((each) => isEqual(each, options)) + 1);
}

const jobFiles = new WeakMap<InputFolder, Map<string, JsonObject>>();

/** Read once for all of a job's trials. */
async function jobFile(job: InputFolder | undefined, name: string): Promise<JsonObject> {
  if (!job) return {};
  const known = jobFiles.get(job) ?? new Map<string, JsonObject>();
  jobFiles.set(job, known);
  if (!known.has(name)) {
    const file = await findFile(job, name);
    known.set(name, file ? await readHeader(file, ["stats", "trial_results"]) : {});
  }
  return known.get(name) ?? {};
}

async function trajectoryAt(source: Source, place: string): Promise<Trajectory> {
  const file = await findFile(source.file.folder, `${place}/agent/trajectory.json`);
  if (!file)
    return {
      steps: [],
      cost: {},
      config: {},
      gaps: ["The agent wrote no trajectory, so its steps are not known."],
    };
  const root = await readJson(file).catch((error: unknown) => {
    throw new Refusal(`${file.label}: ${messageOf(error)}`);
  });
  return readTrajectory(source, file, asObject(root));
}

/** The manifest is Harbor's, and can say "empty" of a folder that is not. */
async function artifactsAt(source: Source, place: string): Promise<Snapshot | undefined> {
  const path = `${place}/artifacts`;
  if (!(await findFolder(source.file.folder, path))) return undefined;
  const snapshot = await source.snapshot(path, source.file, true);
  if (snapshot.kind !== "files") return snapshot.kind === "unreadable" ? snapshot : undefined;
  const files = Object.entries(snapshot.files).filter(([name]) => name !== "manifest.json");
  return files.length > 0 ? { kind: "files", files: Object.fromEntries(files) } : undefined;
}

/** Test runners print their summary last. */
async function verifierOutput(folder: InputFolder): Promise<string | undefined> {
  const file = await findFile(folder, "verifier/test-stdout.txt");
  return file && asText((await collect(utf8Of(file))).toString().trim().slice(-REASON_CHARACTERS));
}

function rewardsOf(result: JsonObject, prefix: string, reason?: string): GraderVerdict[] {
  return Object.entries(asObject(valueAt(result, "verifier_result", "rewards")))
    .toSorted(([a], [b]) => Number(b === "reward") - Number(a === "reward"))
    .map(([name, value], index) =>
      readScore(prefix + name, value, { highIsGood: true, reason: index === 0 ? reason : undefined }),
    );
}

function costOf(result: JsonObject): Cost {
  const usage = asObject(result.agent_result);
  const { started_at, finished_at } = asObject(result.agent_execution);
  return {
    tokens: sumKnown([usage.n_input_tokens, usage.n_output_tokens]),
    usd: asPositive(usage.cost_usd),
    seconds: secondsBetween(started_at, finished_at),
  };
}

function endingOf(results: JsonObject[]): Ending {
  const exception = results.find((each) => each.exception_info)?.exception_info;
  if (!exception) return FINISHED;
  const type = shown(valueAt(exception, "exception_type"));
  return {
    status: type === "CancelledError" ? "cancelled" : LIMIT.test(type) ? "limit" : "error",
    stopReason: [type, shown(valueAt(exception, "exception_message"))].filter(Boolean).join(": "),
  };
}
