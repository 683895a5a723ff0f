import type { ReactNode } from "react";
import { redirect, useLoaderData } from "react-router";
import { z } from "zod";
import { NewRoundForm } from "~/components/rounds/new-round-form";
import { projectPath } from "~/domain/addresses";
import { SAMPLES } from "~/domain/rounds/design";
import { addressedQuery, parseFilter } from "~/domain/runs/trial-filter-schema";
import { awaitSelection } from "~/server/api/with-facts";
import { projectAction, projectLoader } from "~/server/handlers";
import { startRound } from "~/server/start-round";
import { roundOptions } from "~/services/rounds/start-reading";
import { selectedTrialIds } from "~/services/runs/trial-list";

export const loader = projectLoader(async ({ scope, url: { searchParams: query } }) => {
  // The picked trials come as `trials=1.2.3`, or as a list's filters in `selection`.
  const selection = query.get("selection");
  if (selection) await awaitSelection(scope, addressedQuery(parseFilter(new URLSearchParams(selection))));
  const picked =
    query.get("trials")?.split(".").map(Number).filter(Number.isSafeInteger) ??
    (selection === null ? null : await selectedTrialIds(scope, new URLSearchParams(selection)));
  return roundOptions(scope, query.getAll("run").map(Number), picked);
}, "owner");

const filled = z
  .string()
  .trim()
  .optional()
  .transform((text) => text || undefined);

const schema = z.object({
  name: filled,
  sample: z.enum([...SAMPLES, "picked"]),
  runs: z.array(z.coerce.number()).default([]),
  trials: filled,
  size: z.coerce.number().optional(),
  reviewers: z.array(z.string()).default([]),
  others: z.string().default(""),
  overlap: z.coerce.number().default(100),
  hideGoal: z.coerce.boolean().default(false),
  seed: filled,
});

export const action = projectAction("owner", schema, async ({ scope, input }) => {
  const { id } = await startRound(scope, {
    ...input,
    trialIds: input.trials?.split(".").map(Number).filter(Number.isSafeInteger),
    reviewers: [...input.reviewers, ...input.others.split(",")].filter((name) => name.trim() !== ""),
    overlap: input.overlap / 100,
  });
  return redirect(projectPath(scope.project.name, `/rounds/${id}`));
});

export default function NewRound(): ReactNode {
  return <NewRoundForm {...useLoaderData<typeof loader>()} />;
}
