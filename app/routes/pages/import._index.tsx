import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { DropZone } from "~/components/import/drop-zone";
import { FormatGuide } from "~/components/import/format-guide";
import { SavedMappings } from "~/components/import/saved-mappings";
import { useDraft } from "~/components/saving/use-draft";
import { Field } from "~/components/ui/field";
import { Page } from "~/components/ui/page";
import { projectAction, projectLoader } from "~/server/handlers";
import { forgetMapping, savedMappings } from "~/services/import/mappings";
import { discardStaleUploads } from "~/services/import/uploads";

export const loader = projectLoader(async ({ scope }) => {
  await discardStaleUploads(scope);
  return { mappings: await savedMappings(scope) };
}, "owner");

export const action = projectAction(
  "owner",
  z.object({ forget: z.coerce.number().int() }),
  async ({ scope, input }) => {
    await forgetMapping(scope, input.forget);
    return null;
  },
);

export default function Import(): ReactNode {
  const { mappings } = useLoaderData<typeof loader>();
  const [run = "", setRun] = useDraft<string>("name of the run to import");
  return (
    <Page
      title="Import"
      lead="Bring your agent’s conversations or test results, as they are. Importing them again adds only what is new."
    >
      <div className="max-w-sm">
        <Field label="Run name (optional)" hint="Without one, each run is named after its file or folder.">
          <input
            className="input"
            value={run}
            onChange={(event) => setRun(event.target.value || undefined)}
          />
        </Field>
      </div>
      <DropZone leads run={run} onImported={() => setRun(undefined)} />
      <FormatGuide />
      {mappings.length > 0 && <SavedMappings mappings={mappings} />}
    </Page>
  );
}
