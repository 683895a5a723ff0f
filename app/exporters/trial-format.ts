// A trial in the trial format. Importing the result gives the same trial again.
import { stringifyExact } from "~/domain/exact-json";
import type { EvidenceRules } from "~/domain/evidence/rules";
import type { Schedule } from "~/domain/import";
import { isJsonObject, type Json, type JsonObject } from "~/domain/json";
import type { Snapshot, TrialState } from "~/domain/state";
import type { GraderVerdict, Step, ToolStep, Trial } from "~/domain/trial";

export interface NamedTrial {
  run: { name: string; rules?: EvidenceRules | null; schedule?: Schedule | undefined };
  number: number;
  trial: Trial;
  /** The main grader first. */
  verdicts: GraderVerdict[];
}

/** Write it with `stringifyExact`. Parts that are empty are left out. */
export function toTrialRecord({ run, number, trial, verdicts }: NamedTrial): JsonObject {
  const graders = Object.fromEntries(verdicts.map(({ grader, ...verdict }) => [grader, verdict]));
  const { task, card, steps, state, status, stopReason, gaps, cost, config, metadata, purged } = trial;
  return {
    run: run.name,
    task,
    trial: number,
    ...(purged && { purged: { ...purged } }),
    ...filled({ card }),
    messages: steps.flatMap(messagesOf),
    ...filled({ state: stateOf(state) }),
    status,
    ...(stopReason !== undefined && { stopReason }),
    ...(gaps && { gaps }),
    ...filled({
      graders,
      cost,
      config,
      metadata,
      rules: filled(run.rules ?? {}),
      schedule: run.schedule ?? {},
    }),
  };
}

function filled(parts: Record<string, object>): JsonObject {
  return Object.fromEntries(
    Object.entries(parts).filter(([, part]) => Object.keys(part).length > 0),
  ) as JsonObject;
}

function messagesOf(step: Step, index: number): JsonObject[] {
  const messages = plainMessagesOf(step, `call_${index}`);
  const { subagent, abandoned } = step;
  const marks = { ...(subagent !== undefined && { subagent }), ...(abandoned && { abandoned }) };
  return messages.map((message) => ({ ...message, ...marks }));
}

function plainMessagesOf(step: Step, id: string): JsonObject[] {
  if (step.kind === "tool") return [...callOf(step, id), ...resultOf(step, id)];
  if (step.kind === "raw") return [{ role: "raw", value: step.value }];
  if (step.kind === "reasoning") return [{ role: "assistant", content: null, reasoning_content: step.text }];
  return [
    { role: step.kind === "agent" ? "assistant" : step.kind, content: contentOf(step.text, step.images) },
  ];
}

function callOf(step: ToolStep, id: string): JsonObject[] {
  if (step.arguments === undefined) return [];
  const call = {
    id,
    type: "function",
    function: { name: step.name, arguments: stringifyExact(step.arguments) },
  };
  return [{ role: step.byUser ? "user" : "assistant", content: null, tool_calls: [call] }];
}

function resultOf({ name, result, images, error, byUser }: ToolStep, id: string): JsonObject[] {
  if (result === undefined) return [];
  const marks = { ...(error && { is_error: true }), ...(byUser && { requestor: "user" }) };
  return [{ role: "tool", tool_call_id: id, name, content: contentOf(result, images), ...marks }];
}

function contentOf(text: string, images: string[] = []): Json {
  if (images.length === 0) return text;
  return [{ type: "text", text }, ...images.map((url) => ({ type: "image_url", image_url: { url } }))];
}

function stateOf({ before, expected, after, ...goal }: TrialState): object {
  const snapshots = Object.entries({ before, expected, after }).flatMap(([role, snapshot]) =>
    snapshot ? [[role, written(snapshot)] as const] : [],
  );
  return { ...Object.fromEntries(snapshots), ...goal };
}

function written(snapshot: Snapshot): Json {
  switch (snapshot.kind) {
    case "patch":
      return { $patch: snapshot.text };
    case "unreadable":
      return { $unreadable: snapshot.problem };
    case "files":
      return {
        $files: Object.fromEntries(
          Object.entries(snapshot.files).map(([path, file]) => [path, "text" in file ? file.text : file]),
        ),
      };
    case "data": {
      const { value, keys } = snapshot;
      if (keys) return { $data: value, $keys: keys };
      const plain =
        Array.isArray(value) ||
        (isJsonObject(value) && !Object.keys(value).some((key) => key.startsWith("$")));
      return plain ? value : { $data: value };
    }
  }
}
