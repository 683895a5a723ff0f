// What an ignore rule would hide, found by reading some of the project's trials with and without it.
import { desc, eq } from "drizzle-orm";
import { actualOf, changeOfFile } from "~/domain/evidence/actual";
import { briefChange } from "~/domain/evidence/brief-change";
import { withEdit } from "~/domain/evidence/rule-edit";
import type { Actual, Change } from "~/domain/evidence/types";
import { titlesOf } from "~/domain/evidence/wording";
import { withoutGoal } from "~/domain/evidence/without-goal";
import { oneLine } from "~/domain/text";
import { trials } from "~db/schema/trials";
import type { Scope } from "../scope";
import { loadSight } from "../visibility/sight";
import { loadTrials } from "../trials/load-trials";
import { listRuns } from "../trials/runs";
import { requireTrialRow, trialRows } from "../trials/trial-row";
import { hidesGoal } from "../visibility/shown";
import { runRules } from "./project-rules";

const RUNS_READ = 5;
const TRIALS_READ = 100;
const LONGEST_READING_MS = 1500;
const FIELDS_LISTED = 12;
const LONGEST_VALUE = 60;

export interface HiddenField {
  field: string;
  changes: number;
  /** How many of them are missing or wrong: the goal speaks of them. */
  asked: number;
  example: { record: string; before?: string; expected?: string; actual?: string };
}

export interface IgnorePreview {
  rule: string;
  trialsRead: number;
  trialsTouched: number;
  /** Trials that differ from their goal now, and would not. */
  wouldMatch: number;
  fields: HiddenField[];
  moreFields: number;
}

/** The trial on screen is read first, then the latest of its run and of the latest runs. */
export async function previewIgnore(scope: Scope, rule: string, trialId?: number): Promise<IgnorePreview> {
  const { db } = scope.store;
  const ownRunId = trialId === undefined ? undefined : (await requireTrialRow(scope, trialId)).runId;
  const runs = (await listRuns(scope)).toSorted(
    (a, b) => Number(b.id === ownRunId) - Number(a.id === ownRunId) || b.id - a.id,
  );
  const ids = new Set(trialId === undefined ? [] : [trialId]);
  const latest = runs.slice(0, RUNS_READ);
  for (const run of latest) {
    const found = await db
      .select({ id: trials.id })
      .from(trials)
      .where(eq(trials.runId, run.id))
      .orderBy(desc(trials.id))
      .limit(Math.floor(TRIALS_READ / latest.length));
    for (const { id } of found) ids.add(id);
  }
  const sight = await loadSight(scope, [...ids]);
  const preview = { rule, trialsRead: 0, trialsTouched: 0, wouldMatch: 0 };
  const fields = new Map<string, HiddenField>();
  const deadline = performance.now() + LONGEST_READING_MS;

  // The other trials that they owe would give away how they compare with their goals.
  const readable = [...ids].filter((id) => id === trialId || !sight.owes(id));

  for await (const { row, trial: whole } of loadTrials(db, await trialRows(scope, readable))) {
    const run = runs.find(({ id }) => id === row.runId);
    if (!run || whole.purged) continue;
    const trial = (await hidesGoal(scope, row.id, db)) ? withoutGoal(whole) : whole;
    const { rules } = await runRules(db, run);
    const now = actualOf(trial, rules);
    const then = actualOf(trial, withEdit(rules, { rule: "ignore", name: rule, value: true }));
    const hidden = hiddenChanges(now, then);
    preview.trialsRead++;
    if (hidden.length > 0) preview.trialsTouched++;
    if (now.matchesGoal === false && then.matchesGoal === true) preview.wouldMatch++;
    for (const change of hidden) tally(fields, change);
    if (performance.now() > deadline) break;
  }
  const listed = [...fields.values()].sort((a, b) => b.asked - a.asked).slice(0, FIELDS_LISTED);
  return { ...preview, fields: listed, moreFields: fields.size - listed.length };
}

/** Those that would go, and those of a whole record that would turn out otherwise. */
function hiddenChanges(now: Actual, then: Actual): Change[] {
  const keyOf = ({ path, kind, step }: Change): string => JSON.stringify([path, kind, step]);
  const shown = ({ changes, effects, files, filesFrom }: Actual): Change[] => [
    ...changes,
    ...effects,
    ...(filesFrom === "calls" ? files.map(changeOfFile) : []),
  ];
  const kept = new Set(shown(then).map(keyOf));
  return shown(now).filter((change) => !kept.has(keyOf(change)));
}

function tally(fields: Map<string, HiddenField>, change: Change): void {
  const field = change.rule ?? change.path.join(".");
  const known = fields.get(field) ?? {
    field: oneLine(field, 200),
    changes: 0,
    asked: 0,
    example: exampleOf(change),
  };
  known.changes++;
  if (change.kind === "missing" || change.kind === "wrong") known.asked++;
  fields.set(field, known);
}

function exampleOf(change: Change): HiddenField["example"] {
  const sides = Object.entries(briefChange(change)).map(([side, text]) => [
    side,
    text && oneLine(text, LONGEST_VALUE),
  ]);
  return { record: oneLine(titlesOf(change).record, LONGEST_VALUE), ...Object.fromEntries(sides) };
}
