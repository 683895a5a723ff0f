import { z } from "zod";
import { endpoint, operation } from "~/server/api/endpoint";
import { runName } from "~/server/api/fields";
import { runWithFacts } from "~/server/api/with-facts";
import { patternReport } from "~/services/runs/pattern-report";

export const loader = endpoint({
  GET: operation({
    summary: "What goes wrong in a run, commonest first",
    query: z.object({ run: runName, against: runName.optional() }),
    returns: z.looseObject({
      patterns: z.array(
        z.looseObject({
          id: z.string(),
          kind: z.string(),
          subject: z.string(),
          text: z.string(),
          trials: z.int(),
          tasks: z.int(),
          graderPassed: z.int(),
        }),
      ),
    }),
    run: async ({ scope, query: { run, against } }) =>
      patternReport(
        scope,
        await runWithFacts(scope, run),
        against === undefined ? undefined : await runWithFacts(scope, against),
      ),
  }),
});

export const action = loader;
