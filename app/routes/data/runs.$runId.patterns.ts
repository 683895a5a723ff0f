import { documentDownload } from "~/server/downloads";
import { projectLoader } from "~/server/handlers";
import { patternDocument } from "~/services/reports/pattern-document";
import { patternReport } from "~/services/runs/pattern-report";
import { requireRun } from "~/services/trials/runs";

export const loader = projectLoader(async ({ scope, params, url }) => {
  const against = url.searchParams.get("against");
  const run = await requireRun(scope, Number(params.runId));
  const report = await patternReport(
    scope,
    run,
    against ? await requireRun(scope, Number(against)) : undefined,
  );
  return documentDownload(patternDocument(report), url);
});
