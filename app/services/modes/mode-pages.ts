// The modes as pages show them: one with its examples, the list, and those offered to a reviewer.
import { and, desc, eq, isNotNull } from "drizzle-orm";
import { trialIdsOf } from "~/domain/ids";
import type { ModeDetails } from "~/domain/modes/mode";
import { pageOf } from "~/domain/paging";
import { tagEvents } from "~db/schema/modes";
import { authorId, type Scope } from "../scope";
import { trialRows } from "../trials/trial-row";
import { requireMode, visibleModes } from "../visibility/modes";
import { type FailureNote, failureNotes, type ShownNote, shownNotes, suggesterFor } from "./failure-notes";
import { type FixedMode, fixedModes, type FixMark, fixMarks } from "./fixes";

const EXAMPLES_A_PAGE = 50;
const RESEMBLING_OFFERED = 10;

export interface ModePage {
  mode: ModeDetails & { id: number; aliases: string[] };
  /** The trials in `examples`, on all its pages. */
  trials: number;
  examples: ShownNote[];
  page: number;
  pages: number;
  /** Failures without this mode whose notes are like its own, the likeliest first. */
  resembling: (ShownNote & { modes: string[] })[];
  others: { id: number; name: string }[];
  fix: FixedMode | null;
  /** Newest first. */
  fixMarks: FixMark[];
}

export interface ModePageFilter {
  runId?: number;
  family?: string;
  page?: number;
}

export async function modePage(scope: Scope, modeId: number, filter: ModePageFilter = {}): Promise<ModePage> {
  const { id, name, definition, severity, aliases } = await requireMode(scope, modeId);
  const known = await visibleModes(scope);
  const all = await failureNotes(scope);
  const tagged = all.filter(({ modeIds }) => modeIds.includes(id));
  const matching = await narrow(scope, tagged, filter);
  const { items: examples, page, pages } = pageOf(matching, filter.page ?? 1, EXAMPLES_A_PAGE);

  const suggester = suggesterFor(known, all);
  const taggedTrials = new Set(tagged.map(({ trialId }) => trialId));
  const resembling = all
    .filter((note) => !taggedTrials.has(note.trialId))
    .map((note) => ({ note, resemblance: suggester.resemblance(note.note, id) }))
    .filter(({ resemblance }) => resemblance > 0)
    .sort((a, b) => b.resemblance - a.resemblance)
    .slice(0, RESEMBLING_OFFERED)
    .map(({ note }) => note);

  const asShown = await shownNotes(scope, [...examples, ...resembling]);
  return {
    mode: { id, name, definition, severity, aliases },
    trials: new Set(matching.map(({ trialId }) => trialId)).size,
    examples: examples.map(asShown),
    page,
    pages,
    resembling: resembling.map((note) => ({
      ...asShown(note),
      modes: known.filter((mode) => note.modeIds.includes(mode.id)).map((mode) => mode.name),
    })),
    others: known.filter((mode) => mode.id !== id).map((mode) => ({ id: mode.id, name: mode.name })),
    fix: (await fixedModes(scope)).find((fix) => fix.modeId === id) ?? null,
    fixMarks: await fixMarks(scope.store.db, [id]),
  };
}

async function narrow(
  scope: Scope,
  notes: FailureNote[],
  { runId, family }: ModePageFilter,
): Promise<FailureNote[]> {
  const inRun = notes.filter((note) => runId === undefined || note.runId === runId);
  if (family === undefined) return inRun;
  const rows = await trialRows(scope, trialIdsOf(inRun));
  const inFamily = new Set(rows.filter((row) => (row.family ?? "") === family).map(({ id }) => id));
  return inRun.filter(({ trialId }) => inFamily.has(trialId));
}

export interface ListedMode extends ModeDetails {
  id: number;
  /** Trials that anyone has tagged with it, settled or not. */
  trials: number;
  example: string | null;
}

export async function modeList(scope: Scope): Promise<ListedMode[]> {
  const notes = await failureNotes(scope);
  return (await visibleModes(scope))
    .map(({ id, name, definition, severity }) => {
      const tagged = notes.filter(({ modeIds }) => modeIds.includes(id));
      const example = tagged.find(({ note }) => note !== "")?.note ?? null;
      return {
        id,
        name,
        definition,
        severity,
        trials: new Set(tagged.map(({ trialId }) => trialId)).size,
        example,
      };
    })
    .sort((a, b) => b.trials - a.trials);
}

const RECENT_TAGS = 200;

export interface ModeChoice {
  name: string;
  definition: string;
  aliases: string[];
}

/** The modes to offer: those that this person used last come first, and get the number keys. */
export async function modeChoices(scope: Scope): Promise<ModeChoice[]> {
  const recent = await scope.store.db
    .select({ modeId: tagEvents.modeId })
    .from(tagEvents)
    .where(
      and(
        eq(tagEvents.personId, authorId(scope) ?? 0),
        eq(tagEvents.added, true),
        isNotNull(tagEvents.labelId),
      ),
    )
    .orderBy(desc(tagEvents.id))
    .limit(RECENT_TAGS);
  const used = [...new Set(recent.map(({ modeId }) => modeId))];
  const rank = (id: number): number => (used.includes(id) ? used.indexOf(id) : used.length);
  return (await visibleModes(scope))
    .sort((a, b) => rank(a.id) - rank(b.id))
    .map(({ name, definition, aliases }) => ({ name, definition, aliases }));
}
