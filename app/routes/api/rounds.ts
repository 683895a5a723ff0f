import { z } from "zod";
import { projectPath } from "~/domain/addresses";
import { SAMPLES } from "~/domain/rounds/design";
import { endpoint, operation } from "~/server/api/endpoint";
import { pageOf, pageQuery, pageSchema, runName } from "~/server/api/fields";
import { runJob } from "~/server/run-job";
import { roundProgress } from "~/services/rounds/find-round";

export const loader = endpoint({
  GET: operation({
    summary: "The project's rounds, and how far each has come",
    query: z.object(pageQuery),
    returns: pageSchema(
      z.looseObject({
        id: z.int(),
        name: z.string(),
        state: z.enum(["reading", "complete", "closed"]),
        trials: z.int(),
      }),
    ),
    run: async ({ scope, query }) => pageOf(await roundProgress(scope), query),
  }),
  POST: operation({
    summary: "Create a round",
    description:
      "A name that is taken is a conflict, so a repeated request with a name draws no second sample.",
    role: "owner",
    query: z.object({}),
    body: z.strictObject({
      name: z.string().optional(),
      run: z.union([runName, z.array(runName)]),
      sample: z.enum(SAMPLES).default("weekly"),
      pattern: z.string().optional().describe("Draws from this pattern of the run, in place of `sample`"),
      size: z.int().optional(),
      reviewers: z.array(z.string()),
      overlap: z
        .number()
        .min(0)
        .max(100)
        .default(100)
        .describe("The percentage of trials that every reviewer labels"),
      hideGoal: z.boolean().optional(),
      seed: z.string().max(200).optional(),
    }),
    returns: z.object({ id: z.int(), name: z.string(), url: z.string() }),
    async run({ scope, body, url }) {
      const wanted = {
        ...body,
        sample: body.pattern === undefined ? body.sample : ("picked" as const),
        runs: [body.run].flat(),
        overlap: body.overlap / 100,
      };
      // The caller may be one of its reviewers, so nothing is said of how its trials were drawn.
      const { id, name } = await runJob("createRound", scope, wanted);
      return { id, name, url: url.origin + projectPath(scope.project.name, `/rounds/${id}`) };
    },
  }),
});

export const action = loader;
