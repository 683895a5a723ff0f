// What waits for a person, for the home page. It names no trial, and nothing of a run in which they owe labels.
import { count, eq, max } from "drizzle-orm";
import { idsOf } from "~/domain/ids";
import { configChanges } from "~/domain/rounds/config-changes";
import { DAY_MS } from "~/domain/time";
import { finals, labels } from "~db/schema/labels";
import { among, inOrder } from "~db/store/queries";
import { authorId, type Scope } from "../scope";
import { listRuns, type Run } from "../trials/runs";
import { loadSight } from "../visibility/sight";
import { roundProgress } from "./find-round";
import { countAwaitedDisputes } from "./resolve";

const DAYS_BETWEEN_READS = 7;

export interface Suggestion {
  runId: number;
  run: string;
  why: string;
}

export interface Waiting {
  rounds: { id: number; name: string; owed: number; total: number }[];
  disagreements: number;
  suggestion: Suggestion | null;
}

export async function waitingFor(scope: Scope, now = Date.now()): Promise<Waiting> {
  const runs = (await listRuns(scope)).filter(({ archivedAt }) => archivedAt === null);
  const owing = (await roundProgress(scope))
    .filter(({ owed, runIds }) => owed > 0 && runs.some(({ id }) => runIds.includes(id)))
    .reverse();
  return {
    rounds: owing.map(({ id, name, owed, reviewers }) => ({
      id,
      name,
      owed,
      total: reviewers.find((reviewer) => reviewer.id === authorId(scope))?.total ?? owed,
    })),
    disagreements: await countAwaitedDisputes(scope),
    suggestion: await suggestRead(
      scope,
      runs.filter(({ purgedAt }) => purgedAt === null),
      now,
    ),
  };
}

async function suggestRead(scope: Scope, runs: Run[], now: number): Promise<Suggestion | null> {
  const [latest, previous] = runs;
  const sight = await loadSight(scope);
  if (!latest || sight.owesInRun(latest.id)) return null;
  const read = await scope.store.db
    .select({ runId: finals.runId, trials: count(), at: max(labels.at) })
    .from(finals)
    .innerJoin(labels, inOrder(eq(labels.id, finals.firstLabelId)))
    .where(among(finals.runId, idsOf(runs)))
    .groupBy(finals.runId);
  const readInLatest = read.find(({ runId }) => runId === latest.id)?.trials ?? 0;
  if (readInLatest >= latest.trialCount) return null;

  const suggest = (why: string): Suggestion => ({ runId: latest.id, run: latest.name, why });
  const comparable = readInLatest === 0 && previous && !sight.owesInRun(previous.id);
  const changes = comparable ? configChanges(previous.config, latest.config) : [];
  if (changes.length > 0)
    return suggest(
      `Its ${new Intl.ListFormat("en-GB").format(changes)} changed since the run before, and nobody has read it.`,
    );
  if (read.length === 0) return suggest("Nobody has read a trial yet.");
  const days = Math.floor((now - Math.max(...read.map(({ at }) => at ?? 0))) / DAY_MS);
  return days >= DAYS_BETWEEN_READS ? suggest(`The last read was ${days} days ago.`) : null;
}
