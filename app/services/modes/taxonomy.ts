// Changes to the list of modes. Each is one entry in the history, with all that is needed to take it back.
import { and, desc, eq, inArray } from "drizzle-orm";
import { groupBy } from "~/domain/group-by";
import { trialIdsOf } from "~/domain/ids";
import { type ModeChangeKind, type ModeDetails, modeFields, type ModeState } from "~/domain/modes/mode";
import { nameKey } from "~/domain/names";
import { Refusal } from "~/domain/refusal";
import { refuseStale, type Version } from "~/domain/saving";
import { standings } from "~db/schema/labels";
import { modeChanges, modes, tagEvents, tags } from "~db/schema/modes";
import { people } from "~db/schema/projects";
import { nextIds } from "~db/store/ids";
import { among } from "~db/store/queries";
import type { Db } from "~db/store/store";
import { applyTagEvents, type TagEvent } from "../labels/tags";
import { authorId, type Scope } from "../scope";
import {
  activeModes,
  cleanModeName,
  insertMode,
  type Mode,
  type Reading,
  readingKey,
  tagsOf,
} from "../trials/modes";
import { modeIsVisible, requireMode } from "../visibility/modes";

export interface Change {
  kind: ModeChangeKind;
  summary: string;
  /** Each mode that it touches, as it was and as it will be. */
  modes: [before: ModeState, after: ModeState][];
  events?: TagEvent[];
  undoesId?: number;
}

export function createMode(scope: Scope, details: ModeDetails): Promise<Mode> {
  return scope.store.write(async (tx) => {
    const mode = await addMode(tx, scope, details, null);
    await record(tx, scope, { kind: "create", summary: `Created “${mode.name}”`, modes: [born(mode)] });
    return mode;
  });
}

export function editMode(scope: Scope, modeId: number, details: ModeDetails, seen?: Version): Promise<void> {
  return scope.store.write(async (tx) => {
    const mode = await requireMode(scope, modeId, tx);
    const [name, definition] = [cleanModeName(details.name), details.definition.trim()];
    if (name === mode.name && definition === mode.definition && details.severity === mode.severity) return;
    refuseStale(seen, modeFields(mode));
    await refuseTakenName(tx, scope, name, mode.id);
    const renamed = name !== mode.name;
    const edited = {
      ...mode,
      name,
      definition,
      severity: details.severity,
      aliases: renamed ? [...mode.aliases, mode.name] : mode.aliases,
    };
    const summary = renamed ? `Renamed “${mode.name}” to “${name}”` : `Edited “${name}”`;
    await record(tx, scope, { kind: "edit", summary, modes: [[mode, edited]] });
  });
}

export function mergeModes(scope: Scope, fromId: number, intoId: number): Promise<void> {
  return scope.store.write(async (tx) => {
    if (fromId === intoId) throw new Refusal("Choose another mode to merge this one into.");
    const [from, into] = [await requireMode(scope, fromId, tx), await requireMode(scope, intoId, tx)];
    await record(tx, scope, {
      kind: "merge",
      summary: `Merged “${from.name}” into “${into.name}”`,
      modes: [
        [from, { ...from, active: false }],
        [into, { ...into, aliases: [...into.aliases, from.name, ...from.aliases] }],
      ],
      events: await moveTags(tx, await readingsWith(tx, from.id), from.id, into.id),
    });
  });
}

/** Moves these trials from a mode to a new one. */
export function splitMode(scope: Scope, modeId: number, trialIds: number[], name: string): Promise<Mode> {
  return scope.store.write(async (tx) => {
    const from = await requireMode(scope, modeId, tx);
    const chosen = new Set(trialIds);
    const moving = (await readingsWith(tx, from.id)).filter(({ trialId }) => chosen.has(trialId));
    if (!moving[0]) throw new Refusal("Select the trials that belong in the new mode.");
    const mode = await addMode(
      tx,
      scope,
      { name, definition: "", severity: from.severity },
      moving[0].trialId,
    );
    await record(tx, scope, {
      kind: "split",
      summary: `Split “${mode.name}” from “${from.name}”`,
      modes: [[from, from], born(mode)],
      events: await moveTags(tx, moving, from.id, mode.id),
    });
    return mode;
  });
}

/** Its failures lose the tag, so those with no other go back to the sorting board. */
export function retireMode(scope: Scope, modeId: number): Promise<void> {
  return scope.store.write(async (tx) => {
    const mode = await requireMode(scope, modeId, tx);
    const events = (await readingsWith(tx, mode.id)).map((reading) => ({
      ...reading,
      modeId: mode.id,
      added: false,
    }));
    await record(tx, scope, {
      kind: "retire",
      summary: `Retired “${mode.name}”`,
      modes: [[mode, { ...mode, active: false }]],
      events,
    });
  });
}

export async function record(tx: Db, scope: Scope, change: Change): Promise<void> {
  const { kind, summary, undoesId, events = [] } = change;
  const id = await nextIds(tx);
  const before = change.modes.map(([was]) => stateOf(was));
  await tx.insert(modeChanges).values({
    id,
    projectId: scope.project.id,
    kind,
    summary,
    before,
    undoesId,
    personId: authorId(scope),
    at: Date.now(),
  });
  for (const [, after] of change.modes) {
    const { id: modeId, ...fields } = stateOf(after);
    await tx.update(modes).set(fields).where(eq(modes.id, modeId));
  }
  await applyTagEvents(
    tx,
    events.map((event) => ({ ...event, changeId: id })),
  );
}

export async function addMode(
  tx: Db,
  scope: Scope,
  details: ModeDetails,
  firstTrialId: number | null,
): Promise<Mode> {
  await refuseTakenName(tx, scope, cleanModeName(details.name));
  return insertMode(tx, {
    ...details,
    projectId: scope.project.id,
    personId: authorId(scope),
    firstTrialId,
  });
}

/** Before it was made, a mode was as good as retired. */
export function born(mode: Mode): [ModeState, ModeState] {
  return [{ ...mode, active: false }, mode];
}

async function refuseTakenName(db: Db, scope: Scope, name: string, exceptId?: number): Promise<void> {
  const taken = (await activeModes(db, scope.project.id)).some(
    (mode) => mode.id !== exceptId && nameKey(mode.name) === nameKey(name),
  );
  if (taken)
    throw new Refusal(
      `There is already a mode named “${name}”. Merge the two, or choose another name.`,
      "conflict",
    );
}

export function readingsWith(db: Db, modeId: number): Promise<Reading[]> {
  return db
    .select({ trialId: tags.trialId, personId: tags.personId })
    .from(tags)
    .where(eq(tags.modeId, modeId))
    .orderBy(tags.trialId);
}

async function moveTags(db: Db, readings: Reading[], fromId: number, toId: number): Promise<TagEvent[]> {
  const already = new Set((await readingsWith(db, toId)).map(readingKey));
  return readings.flatMap((reading) => [
    { ...reading, modeId: fromId, added: false },
    ...(already.has(readingKey(reading)) ? [] : [{ ...reading, modeId: toId, added: true }]),
  ]);
}

function stateOf({ id, name, definition, severity, active, aliases }: ModeState): ModeState {
  return { id, name, definition, severity, active, aliases };
}

export interface HistoryEntry {
  id: number;
  kind: ModeChangeKind;
  summary: string;
  author: string | null;
  at: number;
  undone: boolean;
  /** False while a later change to the same modes stands: that one must be undone first. */
  canUndo: boolean;
}

/** Newest first. */
export async function modeHistory(scope: Scope, db: Db = scope.store.db): Promise<HistoryEntry[]> {
  const changes = await db
    .select({ change: modeChanges, author: people.name })
    .from(modeChanges)
    .leftJoin(people, eq(people.id, modeChanges.personId))
    .where(eq(modeChanges.projectId, scope.project.id))
    .orderBy(desc(modeChanges.id));
  const known = await db
    .select({ id: modes.id })
    .from(modes)
    .where(and(eq(modes.projectId, scope.project.id), modeIsVisible(scope)));
  const visible = new Set(known.map(({ id }) => id));
  const undoneIds = new Set(changes.map(({ change }) => change.undoesId));
  const changedSince = new Set<number>();
  return changes.flatMap(({ change: { id, kind, summary, at, before }, author }) => {
    const undone = undoneIds.has(id);
    const stands = !undone && kind !== "undo";
    const canUndo = stands && !before.some((mode) => changedSince.has(mode.id));
    // Sorting notes into a mode leaves the mode itself as it was.
    if (stands && kind !== "sort") for (const mode of before) changedSince.add(mode.id);
    return before.every((mode) => visible.has(mode.id))
      ? [{ id, kind, summary, author, at, undone, canUndo }]
      : [];
  });
}

/** Appends the opposite change. What reviewers have tagged since stays as they left it. */
export function undoModeChange(scope: Scope, changeId: number): Promise<void> {
  return scope.store.write(async (tx) => {
    const entry = (await modeHistory(scope, tx)).find(({ id }) => id === changeId);
    const change = entry && (await tx.select().from(modeChanges).where(eq(modeChanges.id, changeId)).get());
    if (!entry || !change) throw new Refusal("There is no such change in this project.", "not-found");
    if (!entry.canUndo) {
      throw new Refusal(
        entry.undone ? "That has been undone already." : "Undo the later changes to these modes first.",
        "conflict",
      );
    }
    const events = await oppositeEvents(tx, changeId);
    const current = await tx
      .select()
      .from(modes)
      .where(
        inArray(
          modes.id,
          change.before.map(({ id }) => id),
        ),
      );
    const restored: [ModeState, ModeState][] = [];
    for (const now of current) {
      const was = change.before.find(({ id }) => id === now.id) ?? now;
      const leaving = events.filter(({ modeId, added }) => modeId === now.id && !added).length;
      // A mode that this change made stays if people have used it since.
      const stays = was.active || (await readingsWith(tx, now.id)).length > leaving;
      // A sort alters no mode that it finds, and changes made before it may have been undone since.
      const after =
        change.kind === "sort" ? { ...now, active: now.active && stays } : { ...was, active: stays };
      if (after.active) await refuseTakenName(tx, scope, after.name, now.id);
      restored.push([now, after]);
    }
    await record(tx, scope, {
      kind: "undo",
      summary: `Undid: ${change.summary}`,
      modes: restored,
      events,
      undoesId: changeId,
    });
  });
}

async function oppositeEvents(db: Db, changeId: number): Promise<TagEvent[]> {
  const done = await db
    .select({
      trialId: tagEvents.trialId,
      personId: tagEvents.personId,
      modeId: tagEvents.modeId,
      added: tagEvents.added,
    })
    .from(tagEvents)
    .where(eq(tagEvents.changeId, changeId))
    .orderBy(tagEvents.id);
  const trialIds = trialIdsOf(done);
  const standing = new Set((await tagsOf(db, trialIds)).map((tag) => `${readingKey(tag)} ${tag.modeId}`));
  const stands = (event: TagEvent): boolean => standing.has(`${readingKey(event)} ${event.modeId}`);
  const verdicts = await db.select().from(standings).where(among(standings.trialId, trialIds));
  const noLongerFail = new Set(
    verdicts
      .filter(({ verdict, labelId }) => verdict !== "fail" && (labelId ?? Infinity) > changeId)
      .map(readingKey),
  );

  return [...groupBy(done, readingKey)].flatMap(([key, events]) => {
    const overruled = noLongerFail.has(key) || events.some((event) => event.added && !stands(event));
    return overruled
      ? []
      : events
          .filter((event) => event.added === stands(event))
          .map((event) => ({ ...event, added: !event.added }));
  });
}
