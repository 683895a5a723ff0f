import type { Estimate } from "~/domain/estimate";
import { groupBy } from "~/domain/group-by";
import { idsOf } from "~/domain/ids";
import type { ModeDetails } from "~/domain/modes/mode";
import { saturationSentence } from "~/domain/modes/saturation-words";
import { hiddenSentence } from "~/domain/rounds/round-words";
import { saturation, type Saturation, SATURATION_TARGETS } from "~/stats/saturation";
import { proportion } from "~/stats/wilson";
import { runsLackingFacts } from "../evidence/facts";
import {
  type ModeAgreement,
  modeAgreements,
  modeFrequencies,
  type ReadTrial,
  readTrials,
} from "../modes/reads";
import { type FixedMode, fixedModes } from "../modes/fixes";
import { modeHistory } from "../modes/taxonomy";
import type { Frequency } from "../sampling/estimates";
import type { Scope } from "../scope";
import { listRuns } from "../trials/runs";
import { visibleModes } from "../visibility/modes";
import { loadSight } from "../visibility/sight";

export interface ModeCount extends Omit<ModeDetails, "name"> {
  id: number;
  mode: string;
  /** Failures read that have this mode, and their share of all failures read. */
  trials: number;
  share: number;
  /** The trials of the run that those stand for, and their share of its failures. Null unless sampled at random. */
  weighted: { trials: number; share: number; intervals: Frequency } | null;
  agreement: ModeAgreement | null;
}

/** The failures of one run or task family: how many have each mode, by its id. */
export interface Breakdown {
  failures: number;
  trialsByMode: Record<number, number>;
}

export interface ModeReport extends Saturation {
  run: { id: number; name: string } | null;
  sentence: string;
  targets: typeof SATURATION_TARGETS;
  /** Labelled, but a label is still owed or a disagreement is open. They enter no count; a dispute enters the weighted figures as half a failure. */
  unsettled: number;
  /** The trials on which the viewer owes a label, which are in no figure. */
  owed: number;
  /** Merges that stand. They can create saturation, so they are always disclosed. */
  merges: number;
  /** The modes of the project that are marked as fixed. */
  fixed: FixedMode[];
  /** The commonest first. */
  counts: ModeCount[];
  /** Why the counts are not weighted. */
  unweightedBecause: string | null;
  runs: (Breakdown & { id: number; name: string; read: number; sentence: string })[];
  families: (Breakdown & { family: string | null })[];
  /** The agent claimed success and people said fail. Null while claims are still being read. */
  falseSuccesses: {
    trials: number;
    claims: number;
    /** Those whose closing is in a language that is read. The others are in neither figure. */
    failures: number;
    ofFailures: Estimate | null;
    ofClaims: Estimate | null;
  } | null;
}

/** Counts and saturation, for the project or one run, replayed from the tags as they stand. */
export async function modeReport(scope: Scope, run?: { id: number; name: string }): Promise<ModeReport> {
  const everyRead = await readTrials(scope);
  const labelled = everyRead.filter(({ runId }) => !run || runId === run.id);
  const settled = labelled.filter(isSettled);
  const failures = settled.filter(isFailure);
  const figures = saturationOf(settled);
  const frequencyOf = await modeFrequencies(scope, labelled);
  const readsByRun = groupBy(everyRead.filter(isSettled), ({ runId }) => runId);
  const pendingFacts = await runsLackingFacts(scope.store.db, [
    ...new Set(settled.map(({ runId }) => runId)),
  ]);
  const runs = await listRuns(scope);
  const owed = (await loadSight(scope)).countOwed(idsOf(run ? [run] : runs));
  return {
    run: run ? { id: run.id, name: run.name } : null,
    sentence: owed > 0 && failures.length === 0 ? hiddenSentence(owed) : saturationSentence(figures),
    owed,
    ...figures,
    targets: SATURATION_TARGETS,
    unsettled: labelled.length - settled.length,
    merges: (await modeHistory(scope)).filter(({ kind, undone }) => kind === "merge" && !undone).length,
    fixed: await fixedModes(scope),
    counts: await countsOf(scope, failures, frequencyOf, run?.id),
    unweightedBecause: frequencyOf
      ? null
      : "These counts describe only the trials read. To weight them to a run, label a random sample of both its graded passes and failures.",
    runs: runs.flatMap(({ id, name }) => {
      const reads = readsByRun.get(id);
      return reads
        ? [
            {
              id,
              name,
              read: reads.length,
              sentence: saturationSentence(saturationOf(reads)),
              ...breakdownOf(reads.filter(isFailure)),
            },
          ]
        : [];
    }),
    families: [...groupBy(failures, ({ family }) => family)]
      .map(([family, reads]) => ({ family, ...breakdownOf(reads) }))
      .sort((a, b) => b.failures - a.failures),
    falseSuccesses: pendingFacts.length > 0 ? null : falseSuccessesOf(settled),
  };
}

const isSettled = ({ final }: ReadTrial): boolean => final !== null;
const isFailure = ({ final }: ReadTrial): boolean => final === "fail";

function saturationOf(reads: ReadTrial[]): Saturation {
  return saturation(
    reads.map((read) => ({ failed: isFailure(read), modes: read.modes, sought: read.sought })),
  );
}

async function countsOf(
  scope: Scope,
  failures: ReadTrial[],
  frequencyOf: ((modeId: number) => Frequency | null) | null,
  runId?: number,
): Promise<ModeCount[]> {
  const agreementOf = await modeAgreements(scope, runId);
  const { trialsByMode } = breakdownOf(failures);
  return (await visibleModes(scope))
    .flatMap(({ id, name: mode, definition, severity }) => {
      const trials = trialsByMode[id];
      if (!trials) return [];
      const found = frequencyOf?.(id);
      const weighted = found
        ? { trials: found.trials.estimate, share: found.share.estimate, intervals: found }
        : null;
      return {
        id,
        mode,
        definition,
        severity,
        trials,
        share: trials / failures.length,
        weighted,
        agreement: agreementOf(id),
      };
    })
    .sort((a, b) => b.trials - a.trials);
}

function breakdownOf(failures: ReadTrial[]): Breakdown {
  const trialsByMode: Record<number, number> = {};
  for (const mode of failures.flatMap(({ modes }) => modes))
    trialsByMode[mode] = (trialsByMode[mode] ?? 0) + 1;
  return { failures: failures.length, trialsByMode };
}

function falseSuccessesOf(reads: ReadTrial[]): ModeReport["falseSuccesses"] {
  const claims = reads.filter(({ claimedSuccess, final }) => claimedSuccess && final !== "unsure");
  const trials = claims.filter(isFailure).length;
  const failures = reads.filter((read) => isFailure(read) && read.claimedSuccess !== null).length;
  return {
    trials,
    claims: claims.length,
    failures,
    ofFailures: proportion(trials, failures),
    ofClaims: proportion(trials, claims.length),
  };
}
