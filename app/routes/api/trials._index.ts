import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { LABEL_VALUES } from "~/domain/label";
import { Refusal } from "~/domain/refusal";
import { trialFilterSchema } from "~/domain/runs/trial-filter-schema";
import { parsePassRule } from "~/domain/scores";
import { STATUSES } from "~/domain/trial";
import { endpoint, operation } from "~/server/api/endpoint";
import { failingOnProblems } from "~/server/api/errors";
import { fileName, pageQuery, pageSchema, problemFields, runName } from "~/server/api/fields";
import { awaitSelection } from "~/server/api/with-facts";
import { limitedBody } from "~/server/read-input";
import { runJob } from "~/server/run-job";
import { discardUpload, MAX_UPLOAD_BYTES, receiveFile, uploadedFiles } from "~/services/import/uploads";
import { trialsAfter } from "~/services/runs/trial-list";
import { isPartial } from "~/services/runs/trial-selection";

export const loader = endpoint({
  GET: operation({
    summary: "List or search trials, in the order of import unless sorted",
    query: z.object({
      ...trialFilterSchema.shape,
      ...pageQuery,
      withTotal: z.stringbool().optional().describe("Count every match, once new trials have been read"),
    }),
    returns: pageSchema(
      z.object({
        id: z.int(),
        run: z.string().nullable(),
        task: z.string(),
        trial: z.int(),
        status: z.enum(STATUSES),
        steps: z.int(),
        purged: z.boolean(),
        visibility: z.enum(["blind", "open"]),
        answer: z
          .looseObject({ outcome: z.string(), final: z.enum(LABEL_VALUES).nullable() })
          .nullable()
          .describe("Null while the token's person owes a label on it"),
      }),
    ).extend({
      total: z.int().optional(),
      withheld: z.int().describe("Owed trials that a filter on answers did not consider"),
      archivedRuns: z.int().describe("Archived runs that were left out"),
      purgedRuns: z.int().describe("Purged runs, in which a search reads only the notes"),
      partial: z.boolean().describe("New trials are still being read, so a search or filter may miss them"),
    }),
    async run({ scope, query: { cursor, limit, withTotal, ...filter } }) {
      if (withTotal) await awaitSelection(scope, filter);
      const partial = await isPartial(scope, filter);
      return { ...(await trialsAfter(scope, filter, { cursor, limit, withTotal })), partial };
    },
  }),
  POST: operation({
    summary: "Push trials",
    description: "Pushing the same trials again changes nothing, so a push that broke off can be repeated.",
    role: "owner",
    query: z.object({
      run: runName.optional(),
      format: z.string().optional().describe("The format, instead of detecting it"),
      file: fileName("pushed"),
      pass: z
        .string()
        .optional()
        .describe("Which scores pass, as rating>=4,hallucination=false. It is remembered"),
      dryRun: z.stringbool().optional().describe("Say what would be added, and store nothing"),
    }),
    file: "A file in any format that Readback imports, such as JSON Lines in the trial format. It may be gzipped, or a zip.",
    returns: z.looseObject({
      added: z.int(),
      updated: z.int(),
      unchanged: z.int(),
      kept: z.int().describe("They differ from the stored trials, which stay"),
      files: z.array(z.looseObject({ file: z.string(), format: z.string(), trials: z.int() })),
      unmapped: z.array(z.string()).describe("Files that need a field mapping"),
      skipped: z.array(z.looseObject({ file: z.string(), reason: z.string() })),
      scores: z
        .array(
          z.looseObject({
            run: z.string(),
            grader: z.string(),
            main: z.boolean(),
            open: z.enum(["scale", "direction"]).optional(),
          }),
        )
        .describe("Which field became the verdict, and which are no verdicts until `pass` says"),
      runs: z.array(z.looseObject({ name: z.string(), added: z.int(), unchanged: z.int() })),
      ...problemFields,
    }),
    async run({ scope, query: { file, pass, ...rest }, request }) {
      // An unset variable in a script leaves it empty, and the trials would go to a run that nobody meant.
      if (new URL(request.url).searchParams.get("run")?.trim() === "")
        throw new Refusal("run is empty. Give the run’s name, or leave the parameter out.");
      const options = { ...rest, cutoffs: pass?.split(",").map(parsePassRule) };
      const upload = randomBytes(16).toString("hex");
      try {
        await receiveFile(scope, upload, file, limitedBody(request, MAX_UPLOAD_BYTES));
        const path = join(await uploadedFiles(scope, upload), file);
        return failingOnProblems(await runJob("importPaths", scope, [path], { ...options, uploaded: true }));
      } finally {
        await discardUpload(scope, upload);
      }
    },
  }),
});

export const action = loader;
