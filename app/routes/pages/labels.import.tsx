import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { LabelImportForm } from "~/components/rounds/label-import-form";
import { labelMappingSchema } from "~/domain/label-mapping";
import { projectAction, projectLoader } from "~/server/handlers";
import { runJob } from "~/server/run-job";
import { jsonField } from "~/server/saving";
import { pastImports, SAMPLED } from "~/services/import/import-labels";
import { listRuns } from "~/services/trials/runs";

export const loader = projectLoader(
  async ({ scope }) => ({
    runs: (await listRuns(scope)).map(({ id, name }) => ({ id, name })),
    imports: await pastImports(scope),
  }),
  "owner",
);

const undo = z.object({ intent: z.literal("undo"), id: z.coerce.number() });
const upload = z.object({
  intent: z.enum(["preview", "import"]),
  file: z.file("Choose a file of labels."),
  run: z.union([z.literal(""), z.coerce.number()]),
  mapping: jsonField.pipe(labelMappingSchema),
  blind: z.coerce.boolean().default(false),
  sampled: z.enum([...SAMPLED, ""]).default(""),
  reviewer: z.string().trim().default(""),
});

export const action = projectAction(
  "owner",
  z.discriminatedUnion("intent", [upload, undo]),
  async ({ scope, input }) => {
    if (input.intent === "undo") return { done: await runJob("undoLabelImport", scope, input) };
    const { intent, file, run, blind, sampled, reviewer, mapping } = input;
    const source = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    const options = {
      run: run || undefined,
      blind,
      sampled: sampled || undefined,
      reviewer: reviewer || undefined,
      mapping,
      dryRun: intent === "preview",
    };
    const result = await runJob("importLabels", scope, source, options);
    return { ...result, stored: !options.dryRun && !result.question };
  },
);

export default function ImportLabels(): ReactNode {
  return <LabelImportForm {...useLoaderData<typeof loader>()} />;
}
