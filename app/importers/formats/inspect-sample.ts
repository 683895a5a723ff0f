// One Inspect sample, which is one epoch of one task.
import { isJsonObject, type Json, type JsonObject } from "~/domain/json";
import { Refusal } from "~/domain/refusal";
import type { GraderVerdict, Step } from "~/domain/trial";
import type { FoundTrial } from "../importer";
import { type Ending, FINISHED, limitOfReply } from "../readers/ending";
import {
  asArray,
  asName,
  asNumber,
  asObject,
  asObjects,
  asPositive,
  asText,
  present,
  shown,
  valueAt,
} from "../readers/fields";
import { readMessages } from "../readers/messages";
import { toolNames } from "../readers/tool-names";
import { startedAt } from "../readers/usage";
import { readScore, verdictOf } from "../readers/verdict";
import { agentUsage, placeEvents, type PlacedEvent, wholeConversation } from "./inspect-events";

/** Correct, partial, incorrect and no answer. */
const GRADES = new Map<Json | undefined, number>([
  ["C", 1],
  ["P", 0.5],
  ["I", 0],
  ["N", 0],
]);
/** What Inspect's own tools and agents keep in the store is no system of record. */
const TOOL_STATE = /^(?:(?:Memory|BashSession|WebBrowser)Store|InstalledSkills|HumanAgentState):/;
const ATTACHMENT = /^(?:attachment|tc):\/\/(\w+)$/;

export function trialOfSample(sample: JsonObject): Omit<FoundTrial, "run"> {
  const task = asName(sample.id);
  if (task === undefined) throw new Refusal("This sample has no id.");
  const events = placeEvents(asObjects(sample.events ?? valueAt(sample, "transcript", "events")));
  const target = [sample.target]
    .flat()
    .flatMap((each) => asName(each) ?? [])
    .join(" or ");
  const store = Object.fromEntries(
    Object.entries(asObject(sample.store)).filter(([key]) => !TOOL_STATE.test(key)),
  );
  return {
    task,
    number: asNumber(sample.epoch),
    card: { instruction: asText(sample.input), done: target ? `Target: ${target}` : undefined },
    steps: stepsOf(sample, events),
    state:
      Object.keys(store).length > 0
        ? { before: { kind: "data", value: {} }, after: { kind: "data", value: store } }
        : {},
    ...endingOf(sample),
    verdicts: Object.entries(asObject(sample.scores ?? present({ score: sample.score })))
      .flatMap(verdictsOf)
      .map((verdict) =>
        sample.invalidation ? invalidated(verdict, asObject(sample.invalidation)) : verdict,
      ),
    cost: { ...agentUsage(sample, events), seconds: asPositive(sample.total_time) },
    config: present({ tools: toolNames(events.find(({ event }) => event.event === "model")?.event.tools) }),
    metadata: {
      ...present({ startedAt: startedAt(sample.started_at ?? events[0]?.event.timestamp) }),
      ...asObject(sample.metadata),
      ...present({ uuid: sample.uuid, retries: asPositive(asArray(sample.error_retries).length) }),
    },
  };
}

function endingOf({ error, limit, output }: JsonObject): Ending {
  if (error) {
    const stopReason = shown(asObject(error).message ?? error);
    return { status: stopReason.startsWith("CancelledError") ? "cancelled" : "error", stopReason };
  }
  if (!isJsonObject(limit)) return limitOfReply(valueAt(output, "choices", "0", "stop_reason")) ?? FINISHED;
  if (limit.type === "operator") return { status: "cancelled", stopReason: "Stopped by the operator" };
  return { status: "limit", stopReason: `Reached the ${shown(limit.type)} limit of ${shown(limit.limit)}` };
}

/** Somebody has said that this sample's scores are not to be counted. */
function invalidated({ grader }: GraderVerdict, { author, reason }: JsonObject): GraderVerdict {
  const by = asText(author) ? ` by ${shown(author)}` : "";
  return { grader, verdict: null, reason: `Invalidated${by}. ${shown(reason)}`.trim() };
}

/** A score that holds several values counts as one grader for each. */
function verdictsOf([scorer, score]: [string, Json]): GraderVerdict[] {
  const { value, explanation } = asObject(score);
  const parts: [string, Json | undefined][] =
    isJsonObject(value) || Array.isArray(value)
      ? Object.entries(value).map(([key, part]) => [`${scorer}/${key}`, part])
      : [[scorer, value]];
  return parts.map(([grader, part]) => {
    // A grade says pass or fail itself, whatever its scorer is called.
    const graded = GRADES.has(part)
      ? { grader, ...verdictOf(GRADES.get(part)) }
      : readScore(grader, part, { highIsGood: true });
    const reason = [graded.reason, asText(explanation)].filter(Boolean).join(" ");
    return { ...graded, ...present({ reason: asText(reason) }) };
  });
}

function stepsOf(sample: JsonObject, events: PlacedEvent[]): Step[] {
  const messages = wholeConversation(sample, events);
  const input =
    typeof sample.input === "string" ? [{ role: "user", content: sample.input }] : asArray(sample.input);
  const attachments = asObject(sample.attachments ?? valueAt(sample, "transcript", "content"));
  const steps = readMessages(asArray(withAttachments(messages.length > 0 ? messages : input, attachments)));
  // A solver may set the output without adding a message.
  const completion = asText(valueAt(sample, "output", "completion"));
  if (completion && !steps.some((step) => step.kind === "agent"))
    steps.push({ kind: "agent", text: completion });
  return steps;
}

function withAttachments(value: Json, attachments: JsonObject): Json {
  if (typeof value === "string") return valueAt(attachments, ATTACHMENT.exec(value)?.[1] ?? "") ?? value;
  if (Array.isArray(value)) return value.map((item) => withAttachments(item, attachments));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withAttachments(item, attachments)]),
  );
}
