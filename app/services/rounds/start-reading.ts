// The ways into a round from a page: straight to reading, or through the form.
import { count } from "~/domain/format";
import { Refusal } from "~/domain/refusal";
import { MAX_ROUND_SIZE } from "~/domain/rounds/design";
import { whyCannotLabel } from "../accounts/members";
import { listReviewers } from "../projects/people";
import { requirePerson, type Scope } from "../scope";
import { listRuns } from "../trials/runs";
import { trialRows } from "../trials/trial-row";
import { exposureWarnings } from "../visibility/shown";
import { createRound, type NewRound } from "./create-round";
import { projectRounds, roundProgress } from "./find-round";

/** The round in which this person owes labels on the run, or on that pattern of it; failing that, a new one of their own. */
export async function startReading(
  scope: Scope,
  { runId, pattern }: { runId: number; pattern?: string },
  create: (scope: Scope, wanted: NewRound) => Promise<{ id: number }> = createRound,
): Promise<number> {
  const person = requirePerson(scope);
  // How somebody else chose a round's trials is not theirs to know.
  const own = (await projectRounds(scope)).filter(({ personId }) => personId === person.id);
  const patternOf = new Map(own.map(({ id, design }) => [id, design.pattern?.id]));
  const unfinished = (await roundProgress(scope)).findLast(
    ({ id, owed, runIds }) => owed > 0 && runIds.includes(runId) && patternOf.get(id) === pattern,
  );
  const sample = pattern === undefined ? "weekly" : "picked";
  const wanted: NewRound = { sample, runs: [runId], pattern, reviewers: [person.name] };
  return (unfinished ?? (await create(scope, wanted))).id;
}

/** What the form for a new round offers. */
export interface RoundOptions {
  /** Purged and archived ones too, which `runs` leaves out. */
  hasRuns: boolean;
  runs: { id: number; name: string; trialCount: number }[];
  /** `warning`: what they have seen of the picked trials. */
  reviewers: { name: string; warning?: string }[];
  picked: number[] | null;
}

/** An archived run is offered only if it is among those `asked` for. */
export async function roundOptions(
  scope: Scope,
  asked: number[],
  listed: number[] | null,
): Promise<RoundOptions> {
  const { db } = scope.store;
  if (listed && listed.length > MAX_ROUND_SIZE)
    throw new Refusal(
      `This list has ${count(listed.length)} trials, and a round takes at most ${count(MAX_ROUND_SIZE)}. Narrow its filters.`,
    );
  const picked = listed && (await trialRows(scope, [...new Set(listed)])).map(({ id }) => id);
  if (picked?.length === 0) throw new Refusal("This list has no trials to make a round of.", "not-found");
  const reviewers: RoundOptions["reviewers"] = [];
  for (const person of await listReviewers(scope)) {
    if (await whyCannotLabel(db, scope.project.id, person)) continue;
    const [warning] = await exposureWarnings(db, [person], picked ?? []);
    reviewers.push({ name: person.name, warning });
  }
  const all = await listRuns(scope);
  const runs = all
    .filter(
      ({ id, archivedAt, purgedAt }) => purgedAt === null && (archivedAt === null || asked.includes(id)),
    )
    .map(({ id, name, trialCount }) => ({ id, name, trialCount }));
  return { runs, hasRuns: all.length > 0, reviewers, picked };
}
