import { z } from "zod";
import { purgedFiguresSchema } from "~/domain/purged-schema";
import { endpoint, operation } from "~/server/api/endpoint";
import { runName } from "~/server/api/fields";
import { showTrial } from "~/services/evidence/show-trial";

export const loader = endpoint({
  GET: operation({
    summary: "One trial's steps and evidence",
    query: z.object({ run: runName, task: z.string(), trial: z.coerce.number().int().default(0) }),
    returns: z.looseObject({
      purged: purgedFiguresSchema.nullable(),
      steps: z.array(z.looseObject({ kind: z.string() })),
      evidence: z.looseObject({
        source: z.string(),
        matchesGoal: z.boolean().nullable(),
        changes: z.array(z.looseObject({ kind: z.string() })),
        claims: z.array(z.looseObject({ text: z.string(), step: z.int(), support: z.string() })),
      }),
    }),
    run: ({ scope, query: { run, ...name } }) => showTrial(scope, run, name),
  }),
});

export const action = loader;
