import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { PassRateFigures } from "~/components/runs/pass-rates";
import { PatternsPanel } from "~/components/runs/patterns-panel";
import { queryLoader } from "~/server/handlers";
import { passRates } from "~/services/reports/pass-rates";
import { runOverview } from "~/services/reports/run-overview";
import { ledgerOf, runOutcomes } from "~/services/runs/outcomes";
import { requireRun } from "~/services/trials/runs";

const ALL_ROWS = 300;

const query = z.object({
  runId: z.coerce.number().int(),
  against: z.coerce.number().int().optional(),
  all: z.string().optional(),
});

export const loader = queryLoader(query, async ({ scope, query: { runId, against, all } }) => {
  const run = await requireRun(scope, runId);
  return {
    rates: await passRates(scope, run),
    ledger: ledgerOf((await runOutcomes(scope.store, run)).groups),
    overview: await runOverview(scope, run, { against, rows: all ? ALL_ROWS : undefined }),
  };
});

export default function RunOverview(): ReactNode {
  const { rates, ledger, overview } = useLoaderData<typeof loader>();
  return (
    <>
      <PassRateFigures rates={rates} ledger={ledger} />
      <PatternsPanel overview={overview} />
    </>
  );
}
