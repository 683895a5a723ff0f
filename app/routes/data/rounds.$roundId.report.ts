import { documentDownload, isMasked } from "~/server/downloads";
import { projectLoader } from "~/server/handlers";
import { roundDocument } from "~/services/reports/round-document";
import { roundReport } from "~/services/reports/round-report";

export const loader = projectLoader(async ({ scope, params, url }) => {
  const report = await roundReport(scope, Number(params.roundId), {
    origin: url.origin,
    mask: isMasked(url),
  });
  return documentDownload(roundDocument(report), url);
});
