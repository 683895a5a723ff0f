// Codex's rollout files: `{timestamp, type, payload}` lines, the first of which describes the session.
import type { Json, JsonObject } from "~/domain/json";
import type { Trial } from "~/domain/trial";
import type { Importer, Source } from "../importer";
import type { InputFile, InputFolder } from "../input/entry";
import { filesUnder } from "../input/find";
import { CODING_RULES } from "../readers/coding-tools";
import { type Ending, endingOfTurns, FINISHED, limitOfReply, UNFINISHED } from "../readers/ending";
import { asArray, asNumber, asObject, asText, decoded, present, shown, valueAt } from "../readers/fields";
import { type Misread, readRecords } from "../readers/json";
import { flattenContent } from "../readers/message-content";
import { addMessage } from "../readers/messages";
import { perTaskRun } from "../readers/per-task-run";
import { Transcript } from "../readers/transcript";
import { secondsBetween, startedAt, sumKnown, tokensOf } from "../readers/usage";

const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|subagent_notification|turn_aborted|skill)>)/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;

const isRollout = (first: JsonObject): boolean => first.type === "session_meta" && "payload" in first;

export const codex: Importer = {
  format: "codex",
  recognises: ({ first }) => isRollout(first) && !valueAt(first, "payload", "source", "subagent"),
  isSideFile: ({ first }) => isRollout(first),
  async *read(source) {
    const rollout = new Rollout(source, new Set());
    yield* rollout.read(source.file);
    const trial = rollout.trial();
    const run = source.run({
      ...(await perTaskRun(source, aboveDates(source.file.folder))),
      rules: CODING_RULES,
    });
    // A session that was only opened is no attempt.
    if (trial.steps.length > 0 || trial.status !== "finished") yield { run, ...trial };
  },
};

/** Rollouts are filed under `sessions/<year>/<month>/<day>/`. */
function aboveDates(folder: InputFolder): InputFolder {
  return folder.parent && /^\d+$/.test(folder.name) ? aboveDates(folder.parent) : folder;
}

/** One thread, with the sub-agents that it started. */
class Rollout {
  private readonly transcript = new Transcript();
  private readonly config: JsonObject = {};
  private readonly gaps: string[] = [];
  private readonly lines = new Set<string>();
  /** The step at which each of the user's turns begins, but for those that were rolled back. */
  private readonly turns: number[] = [];
  private readonly spawnCalls = new Set<Json | undefined>();
  private readonly delegatedTokens: (number | undefined)[] = [];
  private inheritedTokens = 0;
  private usage: Json | undefined;
  private meta: JsonObject | undefined;
  /** Undefined in the rollouts of versions that record no turns. */
  private ending: Ending | undefined;
  private started: Json | undefined;
  private ended: Json | undefined;

  constructor(
    private readonly source: Source,
    /** The threads of this trial that have been met. */
    private readonly threads: Set<string | undefined>,
    private readonly parent?: Rollout,
  ) {}

  async *read(file: InputFile): AsyncGenerator<Misread> {
    for await (const record of readRecords(file)) {
      if ("problem" in record) {
        yield { ...record, file: file.label };
        continue;
      }
      const line = asObject(record.value);
      const payload = asObject(line.payload);
      if (this.isInherited(payload)) continue;
      this.add(line, payload);
      for (const thread of this.threadsStartedBy(payload))
        if (!this.threads.has(thread)) yield* this.readSubagent(thread, asText(payload.new_agent_nickname));
    }
  }

  trial(): Omit<Trial, "task" | "card" | "state"> {
    const { steps } = this.transcript;
    for (const step of steps) if (step.kind === "tool" && failed(step.result ?? "")) step.error = true;
    return {
      steps,
      ...(this.ending ?? endingOfTurns(steps)),
      gaps: this.gaps,
      cost: {
        tokens: sumKnown([(tokensOf(this.usage) ?? 0) - this.inheritedTokens, ...this.delegatedTokens]),
        seconds: secondsBetween(this.started, this.ended),
      },
      config: this.config,
      metadata: present({ sessionLog: this.meta?.id, startedAt: startedAt(this.started) }),
    };
  }

  /** A fork starts with a copy of its parent's lines, and counts tokens on from the parent's total. */
  private isInherited(payload: JsonObject): boolean {
    const text = shown(payload);
    this.lines.add(text);
    if (!this.meta?.forked_from_id || !this.parent?.lines.has(text)) return false;
    this.inheritedTokens = tokensOf(valueAt(payload, "info", "total_token_usage")) ?? this.inheritedTokens;
    return true;
  }

  private add({ type, timestamp }: JsonObject, payload: JsonObject): void {
    this.started ??= timestamp;
    this.ended = timestamp;
    if (type === "session_meta") {
      this.meta ??= payload;
      this.threads.add(asText(payload.id));
      Object.assign(this.config, present({ agentVersion: payload.cli_version }));
    } else if (type === "turn_context") {
      Object.assign(this.config, present({ model: payload.model, effort: payload.effort }));
    } else if (type === "response_item" && payload.type !== "ghost_snapshot") {
      // Events repeat the items' text, so only the items become steps.
      const item = withoutInjectedRole(payload);
      if (item.role === "user") this.turns.push(this.transcript.steps.length);
      if (item.name === "spawn_agent") this.spawnCalls.add(item.call_id);
      addMessage(this.transcript, item);
    } else if (type === "event_msg") {
      this.usage = valueAt(payload, "info", "total_token_usage") ?? this.usage;
      this.ending = endingAfter(payload, this.ending);
      const undone = payload.type === "thread_rolled_back" ? asNumber(payload.num_turns) : undefined;
      const [first] = undone ? this.turns.splice(-undone) : [];
      if (first !== undefined) this.transcript.abandonFrom(first);
    }
  }

  /** Versions differ in which of these they keep. */
  private threadsStartedBy(payload: JsonObject): string[] {
    const item = asObject(payload.item ?? payload);
    const answer = this.spawnCalls.has(payload.call_id) ? asObject(decoded(payload.output)) : {};
    return [
      payload.new_thread_id,
      item.kind === "started" ? item.agent_thread_id : undefined,
      answer.agent_id,
      ...(item.tool === "spawn_agent" ? asArray(item.receiver_thread_ids) : []),
    ].flatMap((id) => asText(id) ?? []);
  }

  private async *readSubagent(thread: string, nickname: string | undefined): AsyncGenerator<Misread> {
    this.threads.add(thread);
    const file = await rolloutOfThread(this.source, thread);
    if (!file)
      return void this.gaps.push("A sub-agent's rollout was not found, so its steps and tokens are missing.");
    this.source.use(file);
    const child = new Rollout(this.source, this.threads, this);
    yield* child.read(file);
    const { steps, cost, gaps = [], stopReason } = child.trial();
    const spawn = valueAt(child.meta, "source", "subagent", "thread_spawn");
    const subagent =
      nickname ?? asText(child.meta?.agent_nickname ?? valueAt(spawn, "agent_nickname")) ?? "sub-agent";
    for (const step of steps) if (step.kind !== "system") this.transcript.steps.push({ subagent, ...step });
    this.delegatedTokens.push(cost.tokens);
    this.gaps.push(...gaps);
    if (stopReason === UNFINISHED.stopReason)
      this.gaps.push("A sub-agent's rollout ends before it finished.");
  }
}

/** Context that Codex sends in the user's name is the system's. */
export function withoutInjectedRole(message: JsonObject): JsonObject {
  const injected = message.role === "user" && INJECTED.test(flattenContent(message.content).text);
  return injected ? { ...message, role: "system" } : message;
}

function failed(output: string): boolean {
  const code = valueAt(decoded(output), "metadata", "exit_code") ?? EXIT_CODE.exec(output.slice(0, 200))?.[1];
  return Number(code ?? 0) !== 0 || output.startsWith("apply_patch verification failed");
}

function endingAfter(event: JsonObject, before: Ending | undefined): Ending | undefined {
  switch (event.type) {
    case "task_started":
    case "turn_started":
      return UNFINISHED;
    case "user_message":
      return before === UNFINISHED ? before : undefined;
    case "turn_aborted":
      return {
        status: event.reason === "budget_limited" ? "limit" : "cancelled",
        stopReason: asText(event.reason),
      };
    case "error":
      return failureOf(event);
    case "task_complete":
    case "turn_complete":
      if (event.error) return failureOf(asObject(event.error));
      // Older versions report the error first, and complete the turn all the same.
      return before === undefined || before === UNFINISHED ? FINISHED : before;
    default:
      return before;
  }
}

function failureOf({ message, codex_error_info }: JsonObject): Ending {
  return { status: limitOfReply(codex_error_info) ? "limit" : "error", stopReason: shown(message) };
}

/** A sub-agent that starts after midnight is filed under the next day. */
async function rolloutOfThread({ file: own }: Source, thread: string): Promise<InputFile | undefined> {
  const isIt = (file: InputFile): boolean => file.name.includes(thread) && file.label !== own.label;
  for await (const { file } of filesUnder(own.folder, () => false)) if (isIt(file)) return file;
  const dates = aboveDates(own.folder);
  for await (const { file } of filesUnder(dates, ({ name }) => /^\d+$/.test(name)))
    if (isIt(file)) return file;
  return undefined;
}
