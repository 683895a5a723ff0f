import { addressedQuery, trialFilterSchema } from "~/domain/runs/trial-filter-schema";
import { awaitSelection } from "~/server/api/with-facts";
import { queryLoader } from "~/server/handlers";
import { exportSizes } from "~/services/export/selection";

export const loader = queryLoader(trialFilterSchema, async ({ scope, query }) => {
  await awaitSelection(scope, addressedQuery(query));
  return exportSizes(scope, addressedQuery(query));
});
