import { z } from "zod";
import { SUITES } from "~/domain/trial";
import { projectAction, projectLoader } from "~/server/handlers";
import { seenSchema } from "~/server/saving";
import { cardDetail } from "~/services/cards/cards";
import { editCard, pinReference } from "~/services/cards/edit-cards";

export const loader = projectLoader(({ scope, params }) => cardDetail(scope, Number(params.taskId)));

const schema = z.object({
  seen: seenSchema,
  done: z.string(),
  lookHere: z.string(),
  family: z.string(),
  suite: z.enum(SUITES),
  trialId: z.coerce.number().int().optional(),
  wasPinned: z.stringbool().default(false),
  pinned: z.string().optional().transform(Boolean),
});

export const action = projectAction("reviewer", schema, async ({ scope, params, input }) => {
  const { seen, trialId, wasPinned, pinned, ...change } = input;
  await editCard(scope, Number(params.taskId), change, seen);
  if (trialId !== undefined && pinned !== wasPinned) await pinReference(scope, trialId, pinned);
  return { saved: true };
});
