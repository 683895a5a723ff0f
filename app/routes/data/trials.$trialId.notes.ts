import { z } from "zod";
import { projectAction } from "~/server/handlers";
import { addStepNote, withdrawStepNote } from "~/services/transcript/step-notes";

const words = (longest: number): z.ZodString =>
  z
    .string()
    .overwrite((text) => text.replaceAll("\0", "").trim())
    .max(longest);

const noteKey = z.string().regex(/^[\w.-]{1,80}$/);

const schema = z.discriminatedUnion("intent", [
  z.object({
    intent: z.literal("add"),
    key: noteKey,
    step: z.int().min(0),
    quote: words(500),
    note: words(4000).min(1),
  }),
  z.object({ intent: z.literal("withdraw"), noteId: z.union([z.int(), noteKey]) }),
]);

export const action = projectAction("reviewer", schema, ({ scope, params, input }) => {
  const trialId = Number(params.trialId);
  if (input.intent === "withdraw") return withdrawStepNote(scope, trialId, input.noteId);
  const { key, step, quote, note } = input;
  return addStepNote(scope, trialId, { key, step, quote, note });
});
