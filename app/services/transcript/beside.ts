// Two trials side by side: by default, one trial and a passing trial of its task.
import { and, eq, isNull, ne, or, sql } from "drizzle-orm";
import { fieldOf, identical, textOf } from "~/domain/evidence/values";
import { isJsonObject, type Json } from "~/domain/json";
import type { LabelValue } from "~/domain/label";
import { oneLine } from "~/domain/text";
import { callSummary } from "~/domain/transcript/call-summary";
import { instructionOf, type PassOrFail } from "~/domain/trial";
import { finals } from "~db/schema/labels";
import { runs, trials } from "~db/schema/trials";
import { inOrder } from "~db/store/queries";
import { openTrial, type OpenTrial } from "../evidence/open-trial";
import type { Scope } from "../scope";
import { notOwed } from "../visibility/sight";
import { transcriptView, type TranscriptView } from "./transcript-view";

const MOST_CHOICES = 200;
const MOST_WRITES = 200;

export interface DifferingArgument {
  name: string;
  /** As this side has it. */
  value: string;
}

export interface SideWrite {
  step: number;
  tool: string;
  line: string;
  /** Null when the other trial has no such call; else the arguments in which the two differ. */
  differs: DifferingArgument[] | null;
}

export interface Side {
  id: number;
  run: string;
  task: string;
  number: number;
  answers: { verdict: PassOrFail | null; final: LabelValue | null };
  writes: SideWrite[];
  writesLeftOut: number;
  transcript: TranscriptView;
}

export interface Choice {
  id: number;
  run: string;
  number: number;
}

export type Beside =
  | { state: "blind"; owedId: number }
  | { state: "purged"; trialId: number }
  | {
      state: "shown";
      instruction: string;
      /** The second is absent when no passing trial is open to this person. */
      sides: Side[];
      passing: Choice[];
    };

export async function beside(scope: Scope, trialId: number, withId?: number): Promise<Beside> {
  const first = await openTrial(scope, trialId, { answers: true });
  if (first.visibility === "blind") return { state: "blind", owedId: trialId };
  if (first.trial.purged) return { state: "purged", trialId };
  const passing = await passingTrials(scope, first);
  const otherId = withId ?? passing[0]?.id;
  const second = otherId === undefined ? undefined : await openTrial(scope, otherId, { answers: true });
  if (second?.visibility === "blind") return { state: "blind", owedId: second.row.id };
  if (second?.trial.purged) return { state: "purged", trialId: second.row.id };
  const sides = [await sideOf(scope, first, second)];
  if (second) sides.push(await sideOf(scope, second, first));
  const instruction = (first.trial.card.done ?? instructionOf(first.trial)).slice(0, 2000);
  return { state: "shown", instruction, sides, passing };
}

/** People's word outranks the grader's. The card's reference trial comes first, then labelled ones, then this run's. */
function passingTrials(scope: Scope, { row }: OpenTrial): Promise<Choice[]> {
  const passes = or(eq(finals.verdict, "pass"), and(isNull(finals.verdict), eq(trials.verdict, "pass")));
  const rank = sql`case when ${trials.id} = ${row.referenceTrialId ?? 0} then 0 when ${finals.verdict} = 'pass' then 1 when ${trials.runId} = ${row.runId} then 2 else 3 end`;
  return scope.store.db
    .select({ id: trials.id, run: runs.name, number: trials.number })
    .from(runs)
    .innerJoin(trials, inOrder(eq(trials.runId, runs.id), eq(trials.taskId, row.taskId)))
    .leftJoin(finals, eq(finals.trialId, trials.id))
    .where(
      and(
        and(eq(runs.projectId, scope.project.id), isNull(runs.purgedAt)),
        ne(trials.id, row.id),
        passes,
        notOwed(scope, trials.id),
      ),
    )
    .orderBy(rank, trials.id)
    .limit(MOST_CHOICES);
}

async function sideOf(scope: Scope, opened: OpenTrial, other: OpenTrial | undefined): Promise<Side> {
  const { id, run, task, number, verdict } = opened.row;
  const [final] = await scope.store.db
    .select({ verdict: finals.verdict })
    .from(finals)
    .where(eq(finals.trialId, id));
  const calls = successfulWrites(opened);
  return {
    id,
    run,
    task,
    number,
    answers: { verdict, final: final?.verdict ?? null },
    writes: compared(calls.slice(0, MOST_WRITES), other ? successfulWrites(other).slice(0, MOST_WRITES) : []),
    writesLeftOut: Math.max(calls.length - MOST_WRITES, 0),
    transcript: await transcriptView(scope, opened),
  };
}

interface WriteCall {
  step: number;
  tool: string;
  args: Json | undefined;
}

function successfulWrites({ trial, evidence }: OpenTrial): WriteCall[] {
  return evidence.writes.flatMap(({ step, tool, refusal }) => {
    const call = trial.steps[step];
    return refusal === undefined && call?.kind === "tool" ? [{ step, tool, args: call.arguments }] : [];
  });
}

/** Equal calls pair off first; the rest pair in order by tool, so a call made twice shows once as unpaired. */
function compared(calls: WriteCall[], others: WriteCall[]): SideWrite[] {
  const unpaired = new Set(others);
  const take = (fits: (other: WriteCall) => boolean): WriteCall | undefined => {
    const other = [...unpaired].find(fits);
    if (other) unpaired.delete(other);
    return other;
  };
  const twins = calls.map((call) =>
    take(({ tool, args }) => tool === call.tool && identical(args, call.args)),
  );
  return calls.map(({ step, tool, args }, at) => {
    const other = twins[at] ?? take((candidate) => candidate.tool === tool);
    return {
      step,
      tool,
      line: callSummary(args),
      differs: other ? differingArguments(args, other.args) : null,
    };
  });
}

function differingArguments(a: Json | undefined, b: Json | undefined): DifferingArgument[] {
  const shown = (name: string, value: Json | undefined): DifferingArgument => ({
    name,
    value: oneLine(textOf(value), 300),
  });
  if (!isJsonObject(a) || !isJsonObject(b)) return identical(a, b) ? [] : [shown("arguments", a)];
  return Object.keys({ ...a, ...b })
    .sort()
    .filter((name) => !identical(fieldOf(a, name), fieldOf(b, name)))
    .map((name) => shown(name, fieldOf(a, name)));
}
