import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import type { Within } from "~/services/rounds/find-round";
import { PrimaryLink } from "../ui/page-link";

export function resolvePath({ roundId, runId }: Within, trialId?: number): string {
  const given = Object.entries({ round: roundId, run: runId, trial: trialId }).filter(
    ([, id]) => id !== undefined,
  );
  return `/resolve?${given.map(([name, id]) => `${name}=${id}`).join("&")}`;
}

export function ResolveLink({ count, within = {} }: { count: number; within?: Within }): ReactNode {
  return <PrimaryLink to={resolvePath(within)}>Resolve {plural(count, "disagreement")}</PrimaryLink>;
}
