import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { RoundList } from "~/components/rounds/round-list";
import { projectLoader } from "~/server/handlers";
import { agreementByRound } from "~/services/rounds/agreement";
import { countAwaitedDisputes } from "~/services/rounds/resolve";
import { driftOf } from "~/services/rounds/second-look";
import { roundProgress } from "~/services/rounds/find-round";

export const loader = projectLoader(async ({ scope }) => ({
  rounds: await roundProgress(scope),
  agreement: await agreementByRound(scope),
  unresolved: await countAwaitedDisputes(scope),
  drift: await driftOf(scope),
}));

export default function Rounds(): ReactNode {
  return <RoundList {...useLoaderData<typeof loader>()} />;
}
