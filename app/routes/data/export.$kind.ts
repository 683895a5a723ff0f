import { z } from "zod";
import { EXPORT_KINDS } from "~/domain/export";
import { addressedQuery, trialFilterSchema } from "~/domain/runs/trial-filter-schema";
import { awaitSelection } from "~/server/api/with-facts";
import { attachment, streamDownload } from "~/server/downloads";
import { queryLoader } from "~/server/handlers";
import { exportManifest, FORMAT_NAMES, openExport } from "~/services/export/export";
import { exportQuery } from "~/services/export/selection";

const schema = trialFilterSchema.extend({
  kind: z.enum(EXPORT_KINDS),
  format: z.enum(FORMAT_NAMES).default("jsonl"),
  withLabels: z.stringbool().optional(),
  manifest: z.stringbool().optional(),
});

export const loader = queryLoader(schema, async ({ scope, query }) => {
  const request = { ...query, ...addressedQuery(query), forExcel: true };
  await awaitSelection(scope, exportQuery(request));
  if (request.manifest)
    return Response.json(await exportManifest(scope, request), {
      headers: attachment(`${request.kind}.manifest.json`),
    });
  return streamDownload(await openExport(scope, request));
});
