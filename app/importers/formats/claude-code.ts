// Claude Code's session logs, and what `claude -p --output-format stream-json` prints.
import { isJsonObject, type Json, type JsonObject } from "~/domain/json";
import type { Cost, Trial } from "~/domain/trial";
import type { Importer, Source } from "../importer";
import type { InputFile } from "../input/entry";
import { findFile, findFolder } from "../input/find";
import type { Probe } from "../probe";
import { CODING_RULES } from "../readers/coding-tools";
import { type Ending, endingOfTurns, FINISHED, limitOfReply, UNFINISHED } from "../readers/ending";
import {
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
import { type Misread, readRecords } from "../readers/json";
import { flattenContent } from "../readers/message-content";
import { addMessage } from "../readers/messages";
import { perTaskRun } from "../readers/per-task-run";
import { taskWithoutPrompt } from "../readers/stated-task";
import { Transcript } from "../readers/transcript";
import { secondsBetween, startedAt, sumCosts, sumKnown, tokensOf } from "../readers/usage";
import { stemOf } from "../runs";
import { isBesideTrajectory } from "./atif";

/** Text in a user line that the program wrote. */
const INJECTED =
  /^\s*(?:Caveat: The messages below|\[Request interrupted|<(?:command-|local-command-|system-reminder|task-notification|bash-std))/;

const isLine = (line: Json): boolean =>
  hasKeys(line, "type", "sessionId", "message") ||
  hasKeys(line, "type", "leafUuid") ||
  hasKeys(line, "type", "messageId", "snapshot") ||
  hasKeys(line, "type", "session_id", "parent_tool_use_id") ||
  (hasKeys(line, "session_id") && line.type === "system" && line.subtype === "init");

async function isSession({ records, file }: Probe): Promise<boolean> {
  const opening = records.find((line) => hasKeys(line, "message"));
  return records.some(isLine) && !asObject(opening).isSidechain && !(await isBesideTrajectory(file));
}

export const claudeCode: Importer = {
  format: "claude-code",
  recognises: isSession,
  isSideFile: ({ records, file }) => records.some(isLine) || /^agent-.*\.meta\.json$/.test(file.name),
  async *read(source) {
    const session = new Session(source);
    yield* session.read(source.file);
    yield* session.readUnreturned();
    const { steps } = session.transcript;
    // A stream that crashed before its first step is still an attempt. A session that was only opened is none.
    if (steps.length === 0 && session.trial().status === "finished") return;
    const task = taskWithoutPrompt(steps, source.file);
    yield {
      run: source.run({ ...(await perTaskRun(source)), rules: CODING_RULES }),
      task,
      ...session.trial(),
    };
  },
};

class Session {
  readonly transcript = new Transcript();
  /** By reply. One reply is split over lines that each repeat its usage, and the last is right. */
  private readonly tokens = new Map<Json, number | undefined>();
  /** Lines and sub-agents already read: a resumed session copies its history. */
  private readonly seen = new Set<string>();
  private readonly config: JsonObject = {};
  private readonly times: Json[] = [];
  private readonly gaps: string[] = [];
  private readonly rewinds = new Rewinds();
  /** Undefined where only the last step can tell. */
  private ending: Ending | undefined;
  private result: JsonObject = {};
  /** Each result states a running total, which starts again when the conversation is reset. */
  private readonly totals: Cost[] = [{}];
  /** The last line's, since a fork begins with lines of its parent. */
  private id: string | undefined;

  constructor(private readonly source: Source) {}

  async *read(file: InputFile, subagent?: string): AsyncGenerator<Misread> {
    for await (const record of readRecords(file)) {
      if ("problem" in record || !isJsonObject(record.value)) {
        yield { problem: "This line is not a JSON object.", ...record, file: file.label };
        continue;
      }
      const line = record.value;
      this.transcript.subagent =
        subagent ?? (line.isSidechain || line.parent_tool_use_id ? "sub-agent" : undefined);
      this.add(line);
      const { agentId, agentType } = asObject(line.toolUseResult);
      if (asText(agentId)) yield* this.readSubagent(shown(agentId), asText(agentType));
    }
  }

  /** A sub-agent is named by its result, so one that was at work when the session was killed has only its file. */
  async *readUnreturned(): AsyncGenerator<Misread> {
    if (this.trial().status !== "cancelled") return;
    const { folder, name } = this.source.file;
    for (const entry of (await (await findFolder(folder, `${stemOf(name)}/subagents`))?.list()) ?? []) {
      const id = /^agent-([\da-f]+)\.jsonl$/.exec(entry.name)?.[1];
      if (id) yield* this.readSubagent(id);
    }
  }

  trial(): Omit<Trial, "task" | "card" | "state"> {
    const { duration_ms, usage } = this.result;
    const { steps } = this.transcript;
    const stated = sumCosts(this.totals);
    const byReply = sumKnown([...this.tokens.values()]);
    const cost = {
      tokens: asPositive(Math.max(stated.tokens ?? 0, tokensOf(usage) ?? 0, byReply ?? 0)),
      usd: stated.usd,
      seconds:
        asPositive((asNumber(duration_ms) ?? 0) / 1000) ?? secondsBetween(this.times[0], this.times.at(-1)),
    };
    return {
      steps,
      ...(this.ending ?? endingOfTurns(steps)),
      gaps: this.gaps,
      cost,
      config: this.config,
      metadata: present({ sessionLog: this.id, startedAt: startedAt(this.times[0]) }),
    };
  }

  private add(line: JsonObject): void {
    if (line.type === "result") return this.finish(line);
    if (line.type === "conversation_reset") this.totals.push({});
    if (line.subtype === "init") {
      Object.assign(this.config, present({ tools: line.tools }));
      this.ending = UNFINISHED;
    }
    if (line.subtype === "compact_boundary") this.transcript.say("system", shown(line.content));
    const message = messageOf(line);
    if (message && line.uuid && !this.isNew(shown([line.uuid, line.timestamp ?? null]))) return;
    const isMain = this.transcript.subagent === undefined;
    if (message) this.addMessage(line, message, isMain);
    if (isMain) this.rewinds.note(line);
  }

  private addMessage(line: JsonObject, message: JsonObject, isMain: boolean): void {
    const role = line.type === "assistant" ? "assistant" : "user";
    if (line.timestamp) this.times.push(line.timestamp);
    if (message.usage) this.tokens.set(message.id ?? this.tokens.size, tokensOf(message.usage));
    const { text } = flattenContent(message.content);
    const injected =
      line.isMeta ||
      message.isMeta ||
      line.isCompactSummary ||
      line.isApiErrorMessage ||
      (role === "user" && INJECTED.test(text));
    const isResult = asObjects(message.content).some((block) => block.type === "tool_result");
    if (isMain && line.type === "user" && !injected && !isResult) this.rewinds.prompt(line, this.transcript);
    addMessage(this.transcript, { ...message, role: injected ? "system" : role });
    if (!isMain) return;
    this.id = asText(line.sessionId ?? line.session_id) ?? this.id;
    if (line.isApiErrorMessage) this.ending = { status: "error", stopReason: text };
    else if (text.startsWith("[Request interrupted")) this.ending = { status: "cancelled", stopReason: text };
    else if (!injected && message.model !== "<synthetic>") {
      // A stream closes with its result. A session has no closing line.
      const goesOn = ("session_id" in line && !("sessionId" in line)) || message.stop_reason === "tool_use";
      this.ending = goesOn ? UNFINISHED : limitOfReply(message.stop_reason);
      if (role === "assistant")
        Object.assign(this.config, present({ model: message.model, agentVersion: line.version }));
    }
  }

  private finish(result: JsonObject): void {
    this.result = result;
    // A crash's result may state 0.
    this.totals.push({ ...this.totals.pop(), ...present(runningTotalOf(result)) });
    this.ending = endingOfResult(result);
  }

  private async *readSubagent(id: string, type?: string): AsyncGenerator<Misread> {
    if (!/^[\w-]+$/.test(id) || !this.isNew(id)) return;
    const { folder, name } = this.source.file;
    const file =
      (await findFile(folder, `${stemOf(name)}/subagents/agent-${id}.jsonl`)) ??
      (await findFile(folder, `agent-${id}.jsonl`));
    this.source.use(file);
    if (file) yield* this.read(file, type ?? `agent-${id}`);
    else if (!this.transcript.steps.some((step) => step.subagent === "sub-agent"))
      this.gaps.push("A sub-agent's log was not found, so its steps and tokens are missing.");
  }

  private isNew(key: string): boolean {
    return !this.seen.has(key) && Boolean(this.seen.add(key));
  }
}

/** The result's `usage` is the main agent's alone, so tokens are taken by model. */
function runningTotalOf({ modelUsage, total_cost_usd }: JsonObject): Cost {
  const byModel = Object.values(asObject(modelUsage))
    .map(asObject)
    .flatMap((each) => [
      each.inputTokens,
      each.outputTokens,
      each.cacheReadInputTokens,
      each.cacheCreationInputTokens,
    ]);
  return { tokens: sumKnown(byModel), usd: asPositive(total_cost_usd) };
}

function endingOfResult(result: JsonObject): Ending {
  const subtype = shown(result.subtype);
  const reason = shown(result.terminal_reason);
  if (subtype.startsWith("error_max")) return { status: "limit", stopReason: subtype };
  if (reason === "prompt_too_long") return { status: "limit", stopReason: reason };
  if (/^(?:aborted_\w+|tool_deferred)$/.test(reason)) return { status: "cancelled", stopReason: reason };
  if (result.is_error || subtype.startsWith("error"))
    return {
      status: "error",
      stopReason: asText(result.result ?? valueAt(result, "errors", "0")) ?? subtype,
    };
  return limitOfReply(result.stop_reason) ?? FINISHED;
}

/** What the user types during a turn is logged as an attachment, at the place where the model was given it. */
function messageOf({ type, message, attachment }: JsonObject): JsonObject | undefined {
  if (type === "user" || type === "assistant") return isJsonObject(message) ? message : undefined;
  const { type: kind, prompt = "", commandMode = "prompt", isMeta } = asObject(attachment);
  return kind === "queued_command"
    ? { content: prompt, isMeta: isMeta === true || commandMode !== "prompt" }
    : undefined;
}

/** Lines form a tree. Parallel calls branch it too, so only a prompt that goes back past another is a rewind. */
class Rewinds {
  /** The step at which each prompt begins. */
  private readonly prompts: number[] = [];
  /** By line, how many prompts had come by then. */
  private readonly promptsBy = new Map<Json | undefined, number>();
  private session: Json | undefined;

  note({ uuid, parentUuid, sessionId }: JsonObject): void {
    if (!uuid) return;
    this.promptsBy.set(uuid, this.prompts.length);
    // Going back to the very start gives no parent, which says something only where lines have them.
    if (parentUuid) this.session ??= sessionId;
  }

  prompt({ parentUuid, sessionId }: JsonObject, transcript: Transcript): void {
    const restarts = parentUuid === null && this.session !== undefined && sessionId === this.session;
    const first = this.prompts[restarts ? 0 : (this.promptsBy.get(parentUuid) ?? this.prompts.length)];
    if (first !== undefined) transcript.abandonFrom(first);
    this.prompts.push(transcript.steps.length);
  }
}
