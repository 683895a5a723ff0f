import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { TrialListScreen } from "~/components/trials/trial-list-screen";
import { projectLoader } from "~/server/handlers";
import { listedPattern } from "~/services/modes/pattern-modes";
import { listTrials } from "~/services/runs/trial-list";
import { filterChoices } from "~/services/runs/trial-selection";

export const loader = projectLoader(async ({ scope, url }) => {
  const list = await listTrials(scope, url.searchParams);
  const { run, pattern } = list.filter;
  return {
    list,
    choices: await filterChoices(scope, run),
    pattern: run && pattern ? await listedPattern(scope, Number(run), pattern) : null,
  };
});

export default function Trials(): ReactNode {
  return <TrialListScreen {...useLoaderData<typeof loader>()} />;
}
