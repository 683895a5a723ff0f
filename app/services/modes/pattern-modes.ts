// A failure mode stands for a pattern when it has the pattern's title as its name or as one of its other names.
import { eq } from "drizzle-orm";
import { pick, uniqBy } from "es-toolkit";
import { nameKey } from "~/domain/names";
import { NO_FINDING, titleOf } from "~/domain/patterns/pattern";
import { Refusal } from "~/domain/refusal";
import { trialFacts } from "~db/schema/facts";
import { patternReport, type ReportedPattern } from "../runs/pattern-report";
import type { Scope } from "../scope";
import { cleanModeName, modesByName } from "../trials/modes";
import { requireRun } from "../trials/runs";
import { visibleModes } from "../visibility/modes";
import { addMode, born, record } from "./taxonomy";

export interface ListedPattern
  extends Pick<ReportedPattern, "id" | "text" | "trials" | "tasks" | "also" | "parts"> {
  runId: number;
  purged: boolean;
  mode: { id: number; name: string } | null;
}

/** A row of the run's report, or a part of one. Null when this viewer sees no trial of it. */
export async function listedPattern(scope: Scope, runId: number, id: string): Promise<ListedPattern | null> {
  const run = await requireRun(scope, runId);
  const { patterns } = await patternReport(scope, run);
  const parts = patterns.flatMap((row) => row.parts.map((part) => ({ ...part, also: [], parts: [] })));
  const found = [...patterns, ...parts].find((pattern) => pattern.id === id);
  if (!found) return null;
  const named = modesByName(await visibleModes(scope));
  const [mode, ...others] = titlesOf(found).map((title) => named.get(nameKey(title)));
  return {
    ...pick(found, ["id", "text", "trials", "tasks", "also", "parts"]),
    runId,
    purged: run.purgedAt !== null,
    mode: mode && others.every((other) => other === mode) ? { id: mode.id, name: mode.name } : null,
  };
}

/** Makes the mode of this name, unless there is one, and has it stand for the pattern. No trial is tagged. */
export async function modeFromPattern(scope: Scope, runId: number, id: string, name: string): Promise<void> {
  const pattern = id === NO_FINDING.id ? null : await listedPattern(scope, runId, id);
  if (!pattern) throw new Refusal("This run has no such pattern.", "not-found");
  await scope.store.write(async (tx) => {
    const named = modesByName(await visibleModes(scope, tx));
    const existing = named.get(nameKey(cleanModeName(name)));
    const mode = existing ?? (await addMode(tx, scope, { name, definition: "", severity: null }, null));
    const titles = titlesOf(pattern).filter((title) => !named.has(nameKey(title)));
    const aliases = uniqBy([mode.name, ...mode.aliases, ...titles], nameKey).slice(1);
    await record(tx, scope, {
      kind: existing ? "edit" : "create",
      summary: existing ? `Linked “${mode.name}” to a pattern` : `Created “${mode.name}” from a pattern`,
      modes: [[existing ?? born(mode)[0], { ...mode, aliases }]],
    });
  });
}

/** The names of the modes that stand for this trial's patterns. They rest on its evidence alone, and tell no answer. */
export async function suggestedModes(scope: Scope, trialId: number): Promise<string[]> {
  const facts = await scope.store.db
    .select({ names: trialFacts.patternNames })
    .from(trialFacts)
    .where(eq(trialFacts.trialId, trialId))
    .get();
  if (!facts?.names?.length) return [];
  const named = modesByName(await visibleModes(scope));
  return [...new Set(facts.names.flatMap(({ wording }) => named.get(nameKey(titleOf(wording)))?.name ?? []))];
}

/** As a trial's own facts word them. */
function titlesOf({ text, parts }: Pick<ReportedPattern, "text" | "parts">): string[] {
  return parts.length > 0 ? parts.map((part) => part.text) : [text];
}
