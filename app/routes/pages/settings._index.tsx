import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { RubricSettings } from "~/components/rounds/rubric-settings";
import { projectAction, projectLoader } from "~/server/handlers";
import { seenSchema } from "~/server/saving";
import { rubricHistory, saveRubric } from "~/services/projects/rubric";
import { driftOf } from "~/services/rounds/second-look";

const MAX_RUBRIC_LENGTH = 50_000;

export const loader = projectLoader(async ({ scope }) => ({
  versions: await rubricHistory(scope),
  drift: await driftOf(scope),
}));

export const action = projectAction(
  "owner",
  z.object({ text: z.string().max(MAX_RUBRIC_LENGTH), seen: seenSchema }),
  async ({ scope, input }) => ({
    saved: (await saveRubric(scope, input.text.replaceAll("\r\n", "\n"), input.seen)).version,
  }),
);

export default function Rubric(): ReactNode {
  return <RubricSettings {...useLoaderData<typeof loader>()} />;
}
