import { type FixedMode, returnedModes } from "./modes/fixes";
import { type PassRates, passRates } from "./reports/pass-rates";
import { runOverview, type RunOverview } from "./reports/run-overview";
import { type Waiting, waitingFor } from "./rounds/waiting";
import { ensureFirstRead } from "./sample/first-read";
import type { Scope } from "./scope";
import { listRuns } from "./trials/runs";

const RUNS_SHOWN = 10;
const PATTERNS_SHOWN = 3;

export interface HomeRun extends PassRates {
  name: string;
  trials: number;
  purged: boolean;
  createdAt: number;
}

export interface Home {
  sample: boolean;
  waiting: Waiting;
  returned: FixedMode[];
  /** The latest that are not archived. */
  runs: HomeRun[];
  allRuns: number;
  /** The top patterns of the first of them. */
  newest: RunOverview | null;
}

export async function home(scope: Scope): Promise<Home> {
  await ensureFirstRead(scope);
  const all = await listRuns(scope);
  const shown = all.filter(({ archivedAt }) => archivedAt === null).slice(0, RUNS_SHOWN);
  const runs: HomeRun[] = [];
  for (const run of shown)
    runs.push({
      ...(await passRates(scope, run)),
      name: run.name,
      trials: run.trialCount,
      purged: run.purgedAt !== null,
      createdAt: run.createdAt,
    });
  return {
    sample: scope.project.sample,
    waiting: await waitingFor(scope),
    returned: await returnedModes(scope),
    runs,
    allRuns: all.length,
    newest: shown[0] ? await runOverview(scope, shown[0], { rows: PATTERNS_SHOWN }) : null,
  };
}
