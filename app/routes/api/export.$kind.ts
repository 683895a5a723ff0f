import { z } from "zod";
import { EXPORT_KINDS } from "~/domain/export";
import { trialFilterSchema } from "~/domain/runs/trial-filter-schema";
import { endpoint, operation } from "~/server/api/endpoint";
import { awaitSelection } from "~/server/api/with-facts";
import { streamDownload } from "~/server/downloads";
import { type Export, FORMAT_NAMES, openExport } from "~/services/export/export";
import { exportQuery } from "~/services/export/selection";

export const loader = endpoint({
  GET: operation({
    summary: "Export trials, final labels or failures",
    description:
      "It takes the filters of the list of trials, and leaves out the trials that the token's person owes.",
    query: z.object({
      kind: z.enum(EXPORT_KINDS),
      format: z.enum(FORMAT_NAMES).default("jsonl"),
      ...trialFilterSchema.shape,
      withLabels: z.stringbool().optional().describe("For trials: add every label"),
      forExcel: z.stringbool().optional().describe("Start a CSV with the mark by which Excel knows UTF-8"),
      withManifest: z
        .stringbool()
        .optional()
        .describe('Answer in JSON Lines: pieces of the file as {"text"}, then its {"manifest"}'),
    }),
    returns: "The file, streamed",
    async run({ scope, query }) {
      await awaitSelection(scope, exportQuery(query));
      const exported = await openExport(scope, query);
      if (!query.withManifest) return streamDownload(exported);
      return streamDownload({
        chunks: withManifest(exported),
        fileName: "export.jsonl",
        mediaType: "application/x-ndjson",
      });
    },
  }),
});

/** In one answer, because a second request could find labels that the file lacks. */
async function* withManifest(exported: Export): AsyncGenerator<string> {
  for await (const text of exported.chunks) yield `${JSON.stringify({ text })}\n`;
  yield `${JSON.stringify({ manifest: await exported.manifest() })}\n`;
}

export const action = loader;
