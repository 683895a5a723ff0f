// The author's own words, with which a round's report opens.
import { desc, eq } from "drizzle-orm";
import { Refusal } from "~/domain/refusal";
import { MAX_SUMMARY_LENGTH } from "~/domain/rounds/design";
import { refuseStale, type Version } from "~/domain/saving";
import { people } from "~db/schema/projects";
import { roundSummaries } from "~db/schema/rounds";
import { append } from "~db/store/ids";
import type { Db } from "~db/store/store";
import { authorId, type Scope } from "../scope";
import { loadSight } from "../visibility/sight";
import { assignmentsOf, requireRound } from "./find-round";

export interface RoundSummary {
  /** Empty where it was cleared. */
  text: string;
  /** Null is the operator at the command line. */
  author: string | null;
  at: number;
}

/** Every version, newest first. It may tell of any of the round's trials, so somebody who owes one of them gets null. */
export async function summariesOf(
  scope: Scope,
  roundId: number,
  db: Db = scope.store.db,
): Promise<RoundSummary[] | null> {
  const sight = await loadSight(scope, undefined, db);
  if ((await assignmentsOf(db, roundId)).some(({ trialId }) => sight.owes(trialId))) return null;
  return db
    .select({ text: roundSummaries.text, author: people.name, at: roundSummaries.at })
    .from(roundSummaries)
    .leftJoin(people, eq(people.id, roundSummaries.personId))
    .where(eq(roundSummaries.roundId, roundId))
    .orderBy(desc(roundSummaries.id));
}

/** Appends a version, unless the text is unchanged. */
export function saveSummary(
  scope: Scope,
  which: string | number,
  typed: string,
  seen?: Version,
): Promise<string> {
  const text = typed.toWellFormed().replace(/\r\n?/g, "\n").replaceAll("\0", "").trim();
  return scope.store.write(async (tx) => {
    if (text.length > MAX_SUMMARY_LENGTH)
      throw new Refusal(`A summary can be at most ${MAX_SUMMARY_LENGTH} characters long.`);
    const round = await requireRound(scope, which, tx);
    const versions = await summariesOf(scope, round.id, tx);
    if (!versions)
      throw new Refusal("Label the trials that you owe first: the summary may tell of them.", "forbidden");
    const current = versions[0]?.text ?? "";
    if (text !== current) {
      refuseStale(seen, { text: current });
      await append(tx, roundSummaries, [
        { roundId: round.id, text, personId: authorId(scope), at: Date.now() },
      ]);
    }
    return text
      ? `The report of "${round.name}" opens with this summary.`
      : `The report of "${round.name}" has no summary.`;
  });
}
