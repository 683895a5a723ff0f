// tau2's results: one document, or results.json with a file for each trial under simulations/.
import type { Json, JsonObject } from "~/domain/json";
import { messageOf, Refusal } from "~/domain/refusal";
import type { Status } from "~/domain/trial";
import { type FoundTrial, type Importer, type Source, trialsFrom } from "../importer";
import { filesUnder, findFolder } from "../input/find";
import { trialNumberOf } from "../readers/cells";
import {
  asArray,
  asName,
  asObject,
  asObjects,
  asPositive,
  asText,
  hasKeys,
  present,
  shown,
  valueAt,
} from "../readers/fields";
import { type JsonRecord, readHeader, readItems, readJson } from "../readers/json";
import { readMessages } from "../readers/messages";
import { startedAt } from "../readers/usage";
import { rewardVerdicts } from "./tau-goal";
import { TAU_RULES } from "./tau-rules";
import { Tau2Tasks } from "./tau2-tasks";

const FINISHED = new Set(["user_stop", "agent_stop"]);
const LIMITS = new Set(["max_steps", "timeout", "too_many_errors", "context_window_exceeded"]);

export const tau2: Importer = {
  format: "tau2",
  recognises: ({ first }) =>
    (hasKeys(first.info, "agent_info", "environment_info") && ("tasks" in first || "simulations" in first)) ||
    hasKeys(valueAt(first, "simulations", "0"), "task_id", "termination_reason"),

  async *read(source) {
    const header = await readHeader(source.file, ["simulations"]);
    const info = asObject(header.info);
    const tasks = new Tau2Tasks(asObjects(header.tasks));
    const trialsPerTask = asPositive(info.num_trials);
    const run = source.run({
      from: source.file.name === "results.json" ? source.file.folder : source.file,
      schedule: {
        ...(tasks.ids.length > 0 && { tasks: tasks.ids, ...present({ trialsPerTask }) }),
        // An infrastructure error is stored without messages, and tau2's metrics leave it out.
        harness: { name: "tau2", grader: "reward", dropsUnstarted: true },
      },
      rules: TAU_RULES,
    });
    const config = configOf(info);
    yield* trialsFrom(simulations(source), (simulation) => ({
      run,
      config,
      ...trialOf(asObject(simulation), tasks),
    }));
  },
};

async function* simulations(source: Source): AsyncGenerator<JsonRecord> {
  let inline = false;
  for await (const record of readItems(source.file, ["simulations"])) {
    inline = true;
    yield record;
  }
  const folder = inline ? undefined : await findFolder(source.file.folder, "simulations");
  if (!folder) return;
  source.use(folder);
  for await (const { path, file } of filesUnder(folder)) {
    if (!/^[^./][^/]*\.json(?:\.gz)?$/.test(path)) continue;
    const where = `simulations/${path}`;
    yield await readJson(file).then(
      (value) => ({ where, value }),
      (error: unknown) => ({ where, problem: messageOf(error) }),
    );
  }
}

function trialOf(simulation: JsonObject, tasks: Tau2Tasks): Omit<FoundTrial, "run"> {
  const task = asName(simulation.task_id);
  if (task === undefined) throw new Refusal("It has no task_id.");
  const reward = asObject(simulation.reward_info);
  const ending = asText(simulation.termination_reason) ?? "agent_stop";
  const status: Status = FINISHED.has(ending) ? "finished" : LIMITS.has(ending) ? "limit" : "error";
  const error = asText(valueAt(simulation, "info", "error"));
  const messages = messagesOf(simulation);
  return {
    task,
    number: trialNumberOf(simulation.trial),
    ...tasks.goalOf(task, reward),
    steps: readMessages(messages),
    status,
    stopReason: status === "finished" ? undefined : [ending, error].filter(Boolean).join(": "),
    // The agent's own breach of protocol earns its 0. Any other crash's 0 is a placeholder.
    verdicts:
      status === "error" && ending !== "agent_error" ? [] : rewardVerdicts(reward.reward, reasonOf(reward)),
    cost: {
      usd: asPositive(simulation.agent_cost),
      seconds: asPositive(simulation.duration),
      tokens: tokensOf(messages),
    },
    metadata: present({
      simulationId: simulation.id,
      startedAt: startedAt(simulation.start_time),
      dbMatch: valueAt(reward, "db_check", "db_match"),
      rewardBasis: reward.reward_basis,
      nlAssertions: asArray(reward.nl_assertions).length > 0 ? reward.nl_assertions : undefined,
    }),
  };
}

/** Parallel results may come wrapped in one message. */
function messagesOf({ messages, ticks }: JsonObject): Json[] {
  if (asArray(messages).length === 0 && asArray(ticks).length > 0) {
    throw new Refusal(
      "It is a full-duplex voice simulation with ticks and no messages, which is not supported.",
    );
  }
  return asArray(messages).flatMap((message) => asObject(message).tool_messages ?? [message]);
}

/** The agent's own, like the cost: the simulated user is part of the harness. */
function tokensOf(messages: Json[]): number | undefined {
  const usages = asObjects(messages).flatMap((message) =>
    message.role === "assistant" ? [asObject(message.usage)] : [],
  );
  return asPositive(
    usages.reduce(
      (sum, usage) =>
        sum + (asPositive(usage.prompt_tokens) ?? 0) + (asPositive(usage.completion_tokens) ?? 0),
      0,
    ),
  );
}

function reasonOf(reward: JsonObject): string | undefined {
  const parts = Object.entries(asObject(reward.reward_breakdown)).map(
    ([part, score]) => `${part} ${shown(score)}`,
  );
  return parts.length > 0 ? `The product of ${parts.join(", ")}.` : asText(valueAt(reward, "info", "note"));
}

function configOf(info: JsonObject): JsonObject {
  const agent = asObject(info.agent_info);
  const user = asObject(info.user_info);
  return present({
    model: agent.llm,
    modelArguments: agent.llm_args,
    agent: agent.implementation,
    userModel: user.llm,
    userModelArguments: user.llm_args,
    domain: valueAt(info, "environment_info", "domain_name"),
    maxSteps: info.max_steps,
    maxErrors: info.max_errors,
    seed: info.seed,
    commit: info.git_commit,
  });
}
