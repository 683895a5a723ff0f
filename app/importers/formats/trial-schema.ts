// The trial format. docs/trial.schema.json is generated from this, by `npm run schema`.
import { z } from "zod";
import { checkSchema } from "~/domain/evidence/check";
import { rulesSchema } from "~/domain/evidence/rules";
import type { Json } from "~/domain/json";
import { CAUSES, LABEL_SOURCES, LABEL_VALUES } from "~/domain/label";
import { marksSchema } from "~/domain/label-submission";
import { purgedFiguresSchema } from "~/domain/purged-schema";
import { scheduleSchema } from "~/domain/schedule";
import { STATUSES, SUITES } from "~/domain/trial";
import { MAX_TRIAL_NUMBER } from "../limits";
import { asName, asNumber } from "../readers/fields";
import { scoreOf } from "../readers/verdict";

/** Parsed JSON needs no second walk. */
const json = z.unknown() as z.ZodType<Json>;
const fields = z.record(z.string(), json);
const text = z.string().nullish();

const name = z.preprocess(
  (value) => asName(value as Json) ?? value,
  z.union([z.string().trim().min(1), z.number()], "Expected a name or a number").transform(String),
);
const numeric = (value: unknown): unknown => scoreOf(value as Json) ?? value;
const amount = z
  .preprocess(
    (value) => (typeof value === "object" ? (asNumber(value as Json) ?? null) : numeric(value)),
    z.number().nonnegative().nullable(),
  )
  .optional();
const word = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);

const snapshot = json.optional();

const card = z.strictObject({
  instruction: text.describe("What the agent was asked to do"),
  done: text.describe("One sentence that says when the task is done"),
  lookHere: text.describe("The system of record"),
  family: text,
  suite: z.preprocess(word, z.enum(SUITES)).nullish(),
  checks: z.array(checkSchema).nullish().describe("A partial goal"),
});

const state = z.strictObject({
  before: snapshot.describe("Inline JSON, or a path from this file"),
  expected: snapshot.describe("The whole goal state"),
  after: snapshot.describe("The end state"),
  expectedCalls: z
    .array(
      z.strictObject({
        name: z.string(),
        arguments: json.default({}),
        compare: z.array(z.string()).optional().describe("The only arguments that matter"),
        byUser: z.literal(true).optional(),
      }),
    )
    .nullish()
    .describe("The goal as tool calls; an empty list means that nothing should change"),
  assertions: z.array(z.strictObject({ text: z.string(), met: z.boolean().nullable() })).nullish(),
});

const decision = {
  reviewer: z.string().trim().min(1),
  verdict: z.enum(LABEL_VALUES),
  note: z.string().default(""),
  rubricVersion: z.int().nonnegative().default(0),
  at: z.iso.datetime({ offset: true }),
};

const label = z.object({
  ...decision,
  modes: z.array(z.string()).default([]),
  step: z.int().nonnegative().nullable().default(null),
  marks: marksSchema
    .optional()
    .describe("Words marked as a false claim, and marks that the reviewer rejected"),
  blind: z.boolean().default(false),
  blindVerdict: z.enum(LABEL_VALUES).nullable().default(null),
  sawGoal: z.boolean().default(false),
  source: z.enum(LABEL_SOURCES).default("import"),
});

export const trialRecordSchema = z
  .looseObject({
    run: name.nullish().describe("By default, the file's name"),
    task: name.nullish().describe("By default, made from the instruction"),
    trial: z
      .preprocess(numeric, z.int().nonnegative().max(MAX_TRIAL_NUMBER))
      .nullish()
      .describe("By default, counted from 0 within the task"),
    card: card.nullish(),
    messages: z.array(json, "Expected a list of messages").describe("OpenAI or Anthropic messages"),
    state: state.nullish(),
    status: z.preprocess(word, z.enum(STATUSES)).nullish().describe("Why it stopped, whatever the verdict"),
    stopReason: text,
    gaps: z.array(z.string()).nullish().describe("What the log is known to lack, a sentence each"),
    purged: purgedFiguresSchema.nullish(),
    graders: fields
      .nullish()
      .describe("By grader: pass or fail, or {verdict, score, reason}. The first is the main one"),
    cost: z.looseObject({ tokens: amount, usd: amount, seconds: amount }).nullish(),
    config: fields.nullish(),
    metadata: fields.nullish(),
    rules: rulesSchema.nullish().describe("The run's evidence rules"),
    schedule: scheduleSchema.nullish().describe("What the run was meant to hold, on its first trial"),
    labels: z.array(label).nullish(),
    resolution: z.object({ ...decision, cause: z.enum(CAUSES) }).nullish(),
  })
  .meta({ title: "Readback trial" });

/** What exports add, and an import works out again. */
const DERIVED_FIELDS = [
  "id",
  "claimedSuccess",
  "final",
  "modes",
  "split",
  "weight",
  "sampling",
  "stepNotes",
  "evidence",
];

export const TRIAL_FIELDS = new Set([...Object.keys(trialRecordSchema.shape), ...DERIVED_FIELDS]);

export function trialJsonSchema(): object {
  return z.toJSONSchema(trialRecordSchema, { io: "input" });
}
