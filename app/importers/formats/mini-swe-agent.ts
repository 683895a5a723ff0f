// mini-swe-agent's `.traj.json` files, with native tool calls or with commands in fenced blocks.
import type { Json, JsonObject } from "~/domain/json";
import type { Importer } from "../importer";
import type { Probe } from "../probe";
import { type CallInText, withCallsInText } from "../readers/calls-in-text";
import { type Ending, FINISHED, UNFINISHED } from "../readers/ending";
import {
  asName,
  asNumber,
  asObject,
  asObjects,
  asPositive,
  asText,
  hasKeys,
  present,
  shown,
  valueAt,
} from "../readers/fields";
import { readJson } from "../readers/json";
import { flattenContent } from "../readers/message-content";
import { readMessages } from "../readers/messages";
import { perTaskRun } from "../readers/per-task-run";
import { cardOfPrompt } from "../readers/stated-task";
import { startedAt, sumKnown, tokensOf } from "../readers/usage";
import { patchState, reportedVerdicts, runFolderOf, taskOfTrajectory } from "./swe-bench";

const RETURN_CODE = /^<returncode>-?\d+</;
const COMMAND_BLOCK = /```mswea_bash_command\s*\n.*?\n```|<mswea_bash_command>.*?<\/mswea_bash_command>/s;

export function isMiniTrajectory({ first, layout, records }: Probe): boolean {
  return (
    shown(first.trajectory_format).startsWith("mini-swe-agent") ||
    valueAt(first, "info", "mini_version") !== undefined ||
    (layout === "array" &&
      records.some((each) => RETURN_CODE.test(flattenContent(asObject(each).content).text)))
  );
}

export const miniSweAgent: Importer = {
  format: "mini-swe-agent",
  recognises: isMiniTrajectory,
  async *read(source) {
    const { file } = source;
    const value = await readJson(file);
    const log: JsonObject = Array.isArray(value) ? { messages: value } : asObject(value);
    const info = asObject(log.info);
    const messages = asObjects(log.messages).filter((message) => message.role !== "exit");
    const read = readMessages(messages.flatMap(itemsOf));
    // Since version 2 the log says which commands were taken from a reply.
    const statesActions = messages.some(
      ({ extra }) => hasKeys(extra, "actions") || hasKeys(extra, "interrupt_type"),
    );
    const steps = statesActions ? read : withCallsInText(read, findFencedCommand);
    const task = asName(log.instance_id) ?? taskOfTrajectory(file);
    const times = messages.flatMap((message) => asNumber(valueAt(message, "extra", "timestamp")) ?? []);
    const { agent, model } = asObject(info.config);
    const exit = asObjects(log.messages).find((message) => message.role === "exit");
    const ending = endingOf(
      info.exit_status === undefined ? valueAt(exit, "extra", "exit_status") : info.exit_status,
    );
    yield {
      run: source.run(await perTaskRun(source, runFolderOf(file))),
      task,
      card: cardOfPrompt(steps),
      steps,
      state: ending.status === "finished" || asText(info.submission) ? patchState(info.submission) : {},
      ...ending,
      verdicts: await reportedVerdicts(source, task),
      cost: {
        tokens: sumKnown(
          messages.map((each) => tokensOf(valueAt(each, "extra", "response", "usage") ?? each.usage)),
        ),
        usd: asPositive(valueAt(info, "model_stats", "instance_cost")),
        seconds: asPositive((times.at(-1) ?? 0) - (times[0] ?? 0)),
      },
      config: present({
        model: valueAt(model, "model_name"),
        temperature: valueAt(model, "model_kwargs", "temperature"),
        maxSteps: asPositive(valueAt(agent, "step_limit")),
        maxUsd: asPositive(valueAt(agent, "cost_limit")),
        agentVersion: info.mini_version,
      }),
      metadata: present({ startedAt: startedAt(times[0]) }),
    };
  },
};

function itemsOf(message: JsonObject): Json[] {
  // With the Responses API, a reply is stored as the whole response.
  if (message.object === "response") return asObjects(message.output);
  const extra = asObject(message.extra);
  if (extra.interrupt_type === "FormatError") return [...rejectedReply(extra), message];
  if (message.role === "user" && "returncode" in extra) return [{ ...message, role: "tool" }];
  const commands = asObjects(extra.actions).filter((action) => !action.tool_call_id);
  if (commands.length === 0 || asObjects(message.tool_calls).length > 0) return [message];
  const { text } = flattenContent(message.content);
  const said = COMMAND_BLOCK.test(text)
    ? text.replace(COMMAND_BLOCK, "")
    : (findFencedCommand(text)?.said ?? text);
  const tool_calls = commands.map((action) => ({ name: "bash", arguments: action }));
  return [{ ...message, content: said.trim(), tool_calls }];
}

/** A reply without a valid command is kept only inside the harness's complaint. None of its calls ran. */
function rejectedReply({ response, model_response }: JsonObject): Json[] {
  const content = model_response ?? valueAt(response, "choices", "0", "message", "content");
  if (content) return [{ role: "assistant", content }];
  return asObjects(valueAt(response, "output")).filter(({ type }) => type === "message");
}

/** The file is saved after every step, with a blank status until the last. A bare list of messages has none. */
function endingOf(exit: Json = "Submitted"): Ending {
  const stopReason = asText(exit);
  if (stopReason === undefined) return UNFINISHED;
  if (stopReason === "Submitted") return FINISHED;
  if (/^(?:(?:Limits|Time|ContextWindow)Exceeded|RepeatedFormatError)/.test(stopReason))
    return { status: "limit", stopReason };
  // Any other status is the name of an exception.
  return {
    status: /^(?:KeyboardInterrupt|UserInterruption)$/.test(stopReason) ? "cancelled" : "error",
    stopReason,
  };
}

/** The harness runs a reply only if it holds exactly one command. */
function findFencedCommand(text: string): CallInText | undefined {
  const [before, block, another] = text.split(/```(?:bash|mswea_bash_command)[ \t\r]*\n/);
  const end = block?.indexOf("\n```") ?? -1;
  if (block === undefined || another !== undefined || end < 0) return undefined;
  return { name: "bash", arguments: { command: block.slice(0, end) }, said: before + block.slice(end + 4) };
}
