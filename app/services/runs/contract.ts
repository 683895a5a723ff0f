// What two runs held fixed, and what they did not. It holds their configuration: it is not blind.
import { isDeepStrictEqual } from "node:util";
import { and, eq, isNull } from "drizzle-orm";
import { intersection } from "es-toolkit";
import { stringifyExact } from "~/domain/exact-json";
import { plural } from "~/domain/format";
import { idsOf } from "~/domain/ids";
import { isJsonObject, type Json } from "~/domain/json";
import { instructionOf, type Trial } from "~/domain/trial";
import { trials } from "~db/schema/trials";
import { cachedSummary, revisionOf } from "../freshness";
import type { Scope } from "../scope";
import { loadTrials } from "../trials/load-trials";
import type { Run } from "../trials/runs";
import { trialRows } from "../trials/trial-row";
import { type SharedTask, sharedTasks } from "./task-pairs";

const VALUE_LENGTH = 160;
const MOST_SETTINGS = 12;
const TASKS_TRIED = 5;

export interface ContractTerm {
  term: string;
  /** Null when the files do not say. */
  same: boolean | null;
  before: string;
  after: string;
  note?: string;
}

/** Harnesses name their settings freely, so a setting goes under the first term that its name suggests. */
const SETTINGS: [string, RegExp][] = [
  ["Retries", /retr(y|ies)|attempts/i],
  ["Budgets", /max|limit|timeout|budget/i],
  ["Tools", /tool/i],
  ["Prompt settings", /prompt|instruction|system/i],
  ["Model", /model|llm|temperature|reasoning/i],
  ["Other settings", /(?:)/],
];
const ALWAYS_SHOWN = ["Model", "Tools", "Budgets", "Retries"];

export function settingTerms(before: Run, after: Run): ContractTerm[] {
  const [earlier, later] = [new Map(settingsOf(before.config)), new Map(settingsOf(after.config))];
  const names = [...new Set([...earlier.keys(), ...later.keys()])];
  return [...ALWAYS_SHOWN, "Prompt settings", "Other settings"].flatMap((term) => {
    const mine = names.filter((name) => SETTINGS.find(([, pattern]) => pattern.test(name))?.[0] === term);
    const differing = mine.filter((name) => earlier.get(name) !== later.get(name));
    if (differing.length === 0 && !ALWAYS_SHOWN.includes(term)) return [];
    const shown = (differing.length > 0 ? differing : mine).slice(0, MOST_SETTINGS);
    const lines = (mineNow: Map<string, string>, other: Map<string, string>): string =>
      shown
        .map((name) => `${name}: ${fromDifference(mineNow.get(name) ?? "not set", other.get(name))}`)
        .join("\n");
    return {
      term,
      same: mine.length === 0 ? null : differing.length === 0,
      before: lines(earlier, later),
      after: lines(later, earlier),
      ...(differing.length > shown.length && { note: `${plural(differing.length, "setting")} differ.` }),
    };
  });
}

function* settingsOf(value: Json, name = ""): Generator<[string, string]> {
  if (!isJsonObject(value)) yield [name, typeof value === "string" ? value : stringifyExact(value)];
  else
    for (const [key, inner] of Object.entries(value)) yield* settingsOf(inner, name ? `${name}.${key}` : key);
}

/** A long text is shown from just before the place where it parts from the other. */
function fromDifference(text: string, other = text): string {
  if (text.length <= VALUE_LENGTH) return text;
  let at = 0;
  if (text !== other) while (at < text.length && text[at] === other[at]) at++;
  const start = Math.max(0, at - 40);
  const end = start + VALUE_LENGTH;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`
    .replace(/\s+/g, " ")
    .toWellFormed();
}

/** The prompt and the starting state live in trials, so they are compared on one trial of each of a few shared tasks. */
export async function trialTerms(
  scope: Scope,
  before: Run,
  after: Run,
  sample: SharedTask[],
): Promise<ContractTerm[]> {
  const prompts = { checked: 0, differing: 0, before: "", after: "" };
  const states = { ...prompts };
  for (const { beforeTaskId, afterTaskId } of sample) {
    const earlier = await oneTrial(scope, before.id, beforeTaskId);
    const later = await oneTrial(scope, after.id, afterTaskId);
    if (!earlier?.steps.length || !later?.steps.length) continue;
    const [was, is] = [promptOf(earlier), promptOf(later)];
    if (was || is) prompts.checked++;
    if (was !== is && prompts.differing++ === 0) {
      prompts.before = fromDifference(was, is) || "None";
      prompts.after = fromDifference(is, was) || "None";
    }
    if (!earlier.state.before || !later.state.before) continue;
    states.checked++;
    if (!isDeepStrictEqual(earlier.state.before, later.state.before)) states.differing++;
  }
  return Object.entries({ "Starting state": states, "System prompt": prompts }).map(
    ([term, { checked, differing, ...texts }]) => ({
      term,
      same: checked === 0 ? null : differing === 0,
      ...texts,
      ...(checked > 0 && {
        note: `${differing > 0 ? `Differs in ${differing} of` : "Alike in"} the ${plural(checked, "shared task")} checked.`,
      }),
    }),
  );
}

/**
 * Whether two runs have tasks in common. Tasks with no card are matched by name alone, so two unrelated lists that are
 * numbered alike seem to. They are told apart by a few of their trials, which share neither an instruction nor a tool.
 */
export function haveTasksInCommon(scope: Scope, before: Run, after: Run): Promise<boolean> {
  const kept = { part: `tasks in common with ${before.id}`, inputs: revisionOf(before) };
  return cachedSummary(scope.store, after, kept, async () => {
    const sample = await sharedTasks(scope.store.db, before.id, after.id, { most: TASKS_TRIED });
    const [earlierTools, laterTools]: [string[], string[]] = [[], []];
    for (const { beforeTaskId, afterTaskId } of sample) {
      const earlier = await oneTrial(scope, before.id, beforeTaskId);
      const later = await oneTrial(scope, after.id, afterTaskId);
      if (!earlier || !later) continue;
      earlierTools.push(...toolsOf(earlier));
      laterTools.push(...toolsOf(later));
      if (instructionOf(earlier) === instructionOf(later)) return true;
      if (intersection(earlierTools, laterTools).length > 0) return true;
    }
    // A simulated user may open each trial in other words, so without tools nothing speaks against the names.
    return sample.length > 0 && (earlierTools.length === 0 || laterTools.length === 0);
  });
}

function toolsOf({ steps }: Trial): string[] {
  return steps.flatMap((step) => (step.kind === "tool" ? step.name : []));
}

function promptOf({ steps }: Trial): string {
  return steps.flatMap((step) => (step.kind === "system" && !step.subagent ? step.text : [])).join("\n");
}

/** Its first trial that was scored, or else its first. */
async function oneTrial(scope: Scope, runId: number, taskId: number): Promise<Trial | undefined> {
  const { db } = scope.store;
  const rows = await db
    .select({ id: trials.id })
    .from(trials)
    .where(and(eq(trials.runId, runId), eq(trials.taskId, taskId)))
    .orderBy(isNull(trials.verdict), trials.number)
    .limit(1);
  for await (const { trial } of loadTrials(db, await trialRows(scope, idsOf(rows)))) return trial;
  return undefined;
}
