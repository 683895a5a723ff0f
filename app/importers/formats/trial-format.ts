// Readback's own format. app/exporters/trial-format.ts is its inverse.
import type { Json, JsonObject } from "~/domain/json";
import { Refusal } from "~/domain/refusal";
import { type FoundTrial, type Importer, type RunDescription, type Source, trialsFrom } from "../importer";
import { guessMapping } from "../mapping/guess";
import { asObject, asObjects, hasKeys, present } from "../readers/fields";
import { readRecords } from "../readers/json";
import { isConversation, readMessages } from "../readers/messages";
import { runOfRecords } from "../readers/per-task-run";
import { parseOrRefuse } from "../readers/schema";
import { readScore } from "../readers/verdict";
import { readSnapshots } from "../snapshots/written";
import { reviewOf } from "./trial-review";
import { TRIAL_FIELDS, trialRecordSchema } from "./trial-schema";

export const trialFormat: Importer = {
  format: "trials",
  general: true,
  recognises({ records }) {
    if (asObjects(records).some(hasOwnFields)) return true;
    // Messages in another wrapper, such as {task_id, passed, messages}, would lose their fields here.
    if (!asObjects(records).some(({ messages }) => isConversation(messages))) return false;
    const { task = "task", ...others } = guessMapping(records);
    return (
      task === "task" && Object.values(others).every((path) => TRIAL_FIELDS.has(path.split(".")[0] ?? ""))
    );
  },
  async *read(source) {
    const home = await runOfRecords(source);
    yield* trialsFrom(readRecords(source.file, source.layout), (record) => trialOf(record, source, home));
  },
};

function hasOwnFields(record: JsonObject): boolean {
  const marked =
    ["before", "expected", "after"].some((role) => hasKeys(record.state, role)) ||
    "card" in record ||
    "graders" in record;
  if (!("messages" in record)) return marked && hasKeys(record, "task", "trial");
  return marked || ("task" in record && Object.keys(record).every((key) => TRIAL_FIELDS.has(key)));
}

async function trialOf(value: Json, source: Source, home: RunDescription): Promise<FoundTrial> {
  const record = parseOrRefuse(trialRecordSchema, value);
  const { run, messages, cost, status } = record;
  if (
    messages.length > 0 &&
    !messages.some((message) => hasKeys(message, "role")) &&
    !isConversation(messages)
  ) {
    throw new Refusal("messages: none of them is a message with a role and content.");
  }
  if (record.purged && messages.length > 0) throw new Refusal("purged: a purged trial has no messages.");
  const { expectedCalls, assertions, ...snapshots } = record.state ?? {};
  const extras = Object.entries(asObject(value)).filter(([key]) => !TRIAL_FIELDS.has(key));
  const crashed = status === "error" || status === "cancelled";
  return {
    run: source.run({
      ...home,
      named: Boolean(run),
      ...present({ name: run, rules: record.rules, schedule: record.schedule }),
    }),
    ...present({
      task: record.task,
      number: record.trial,
      status,
      stopReason: record.stopReason,
      gaps: record.gaps,
      purged: record.purged,
      config: record.config,
    }),
    card: present(record.card ?? {}),
    steps: readMessages(messages),
    state: { ...(await readSnapshots(snapshots, source)), ...present({ expectedCalls, assertions }) },
    verdicts: Object.entries(record.graders ?? {})
      .filter(([, output]) => !(crashed && output === 0))
      .map(([grader, output]) =>
        readScore(grader, output, { highIsGood: asObject(output).unclear !== true }),
      ),
    cost: present({ tokens: cost?.tokens, usd: cost?.usd, seconds: cost?.seconds }),
    metadata: { ...Object.fromEntries(extras), ...record.metadata },
    review: reviewOf(record),
  };
}
