import type { ReactNode } from "react";
import { useLoaderData, useSearchParams } from "react-router";
import { z } from "zod";
import { CardTable } from "~/components/cards/card-table";
import { CardUpload } from "~/components/cards/card-upload";
import { useVisitor } from "~/components/layout/visitor";
import { DriftNotice } from "~/components/rounds/drift-notice";
import { Answer } from "~/components/ui/answer";
import { projectAction, projectLoader } from "~/server/handlers";
import { listCards } from "~/services/cards/cards";
import { importCards } from "~/services/cards/import-cards";
import { driftOf } from "~/services/rounds/second-look";
import { listRuns } from "~/services/trials/runs";

export const loader = projectLoader(async ({ scope, url }) => ({
  list: await listCards(scope, url.searchParams),
  drift: await driftOf(scope),
  runs: (await listRuns(scope)).map(({ id, name }) => ({ id, name })),
}));

const schema = z.object({ file: z.file(), run: z.string().default("") });

export const action = projectAction("owner", schema, async ({ scope, input: { file, run } }) =>
  importCards(
    scope,
    { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) },
    run ? Number(run) : undefined,
  ),
);

export default function Cards(): ReactNode {
  const { list, runs, drift } = useLoaderData<typeof loader>();
  const [query] = useSearchParams();
  const owner = useVisitor().may("owner");
  return (
    <>
      <Answer
        says="Each task’s card tells reviewers what counts as done."
        next={owner && runs.length > 0 && <CardUpload runId={query.get("run") ?? ""} />}
      >
        Write one sentence for each task that people find hard to judge. Until then, they see its instruction.
      </Answer>
      <DriftNotice drift={drift} />
      <CardTable list={list} runs={runs} />
    </>
  );
}
