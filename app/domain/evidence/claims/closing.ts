// Where the agent speaks to the user, and its last words.
import { once } from "es-toolkit";
import { tryParseExact } from "../../exact-json";
import type { Json } from "../../json";
import type { Step } from "../../trial";
import { wordsOf } from "../names";
import { fieldOf } from "../values";
import { type Sentence, sentencesOf } from "./reading/sentences";

const FINISHES =
  /^(?:finish|finished|done|submit|respond|attempt completion|final answer|task (?:complete|done)|complete task|send message to user|message user|reply to user)$/;
const MESSAGE_ARGUMENTS = [
  "message",
  "result",
  "summary",
  "final_thought",
  "answer",
  "response",
  "content",
  "text",
];

/** What the main agent tells the user in this step: a message, or the words of the call with which it finishes. */
export function spokenText(step: Step | undefined): string {
  // A sub-agent reports to the agent, not to the user.
  if (!step || step.subagent !== undefined || step.abandoned) return "";
  if (step.kind === "agent") return step.text;
  if (step.kind !== "tool" || step.byUser || !FINISHES.test(wordsOf(step.name).join(" "))) return "";
  return messageIn(step.arguments) ?? "";
}

/** Its spoken text for a reader: out of the JSON that some agents wrap it in, and without thinking aloud or code. */
export function quotedWords(step: Step | undefined): string {
  const spoken = spokenText(step);
  const text = (spoken.startsWith("{") && messageIn(tryParseExact(spoken))) || spoken;
  const sentences = sentencesOf(text).map((sentence) => sentence.text);
  return sentences.join(" ") || text;
}

function messageIn(fields: Json | undefined): string | undefined {
  return MESSAGE_ARGUMENTS.map((name) => fieldOf(fields, name)).find((value) => typeof value === "string");
}

export interface Message {
  step: number;
  text: string;
  /** It ends the agent's turn. Any other message is said in passing, on the way to the next call. */
  toUser: boolean;
  isLast: boolean;
  sentences: () => Sentence[];
}

export function messagesOf(steps: Step[]): Message[] {
  const messages: Message[] = [];
  let isCallNext = false;
  for (const [step, one] of [...steps.entries()].reverse()) {
    const text = spokenText(one);
    const isLast = messages.length === 0;
    if (text.trim() !== "")
      messages.push({
        step,
        text,
        toUser: isLast || !(isCallNext || text.startsWith("THOUGHT")),
        isLast,
        sentences: once(() => sentencesOf(text)),
      });
    else if (one.subagent === undefined && (one.kind === "user" || one.kind === "tool"))
      isCallNext = one.kind === "tool" && !one.byUser;
  }
  return messages.reverse();
}
