// A note must be found the moment that it is written, so notes are not left to the index. Their tables are only ever
// appended to: a process makes the terms of each note once, and asks the store which of the matching ones still stand.
import { and, eq, gt, sql, type SQL } from "drizzle-orm";
import { idsOf } from "~/domain/ids";
import { yieldToEventLoop } from "~/platform/event-loop";
import { finals, labels, resolutions, standings } from "~db/schema/labels";
import { stepNotes, stepNoteWithdrawals } from "~db/schema/step-notes";
import { among, idList } from "~db/store/queries";
import type { Store } from "~db/store/store";
import type { Scope } from "../scope";
import { notOwed } from "../visibility/sight";
import type { Search } from "./query";
import { termsOf } from "./terms";

const READ_AT_ONCE = 2000;
const LONGEST_TURN_MS = 10;

/** Those of one trial's notes that hold some word of a search. */
export interface FoundNotes {
  texts: string[];
  /** Places in `Search.words`. */
  words: Set<number>;
}

interface Note {
  id: number;
  trialId: number;
  text: string;
  /** Each between two spaces. */
  terms: string;
}

interface Kind {
  table: typeof labels | typeof resolutions | typeof stepNotes;
  /** As a condition on that table: the note has not been replaced or taken back. */
  stands: SQL;
}

const KINDS: Kind[] = [
  {
    table: labels,
    stands: sql`exists (select 1 from ${standings} where ${and(eq(standings.trialId, labels.trialId), eq(standings.labelId, labels.id))})`,
  },
  {
    table: resolutions,
    stands: sql`exists (select 1 from ${finals} where ${and(eq(finals.trialId, resolutions.trialId), eq(finals.resolutionId, resolutions.id))})`,
  },
  {
    table: stepNotes,
    stands: sql`not exists (select 1 from ${stepNoteWithdrawals} where ${eq(stepNoteWithdrawals.noteId, stepNotes.id)})`,
  },
];

/** By trial, of any run. A note is an answer: none is found on a trial that is owed. */
export async function notesFound(scope: Scope, search: Search): Promise<Map<number, FoundNotes>> {
  const { store } = scope;
  const words = search.words.map((terms) =>
    terms.map(({ text, prefix }) => (prefix ? ` ${text}` : ` ${text} `)),
  );
  const holds = ({ terms }: Note, word: string[]): boolean => word.some((term) => terms.includes(term));
  const found = new Map<number, FoundNotes>();
  for (const kind of KINDS) {
    const matching = (await notesOf(store, kind)).filter((note) => words.some((word) => holds(note, word)));
    if (matching.length === 0) continue;
    const { table } = kind;
    const [standing] = await store.db
      .select({ ids: idList(table.id) })
      .from(table)
      .where(and(among(table.id, idsOf(matching)), kind.stands, notOwed(scope, table.trialId)));
    const stands = new Set(standing?.ids);
    for (const note of matching.filter(({ id }) => stands.has(id))) {
      const notes = found.get(note.trialId) ?? { texts: [], words: new Set() };
      notes.texts.push(note.text);
      for (const [place, word] of words.entries()) if (holds(note, word)) notes.words.add(place);
      found.set(note.trialId, notes);
    }
  }
  return found;
}

const known = new WeakMap<Store, Map<Kind, { through: number; notes: Note[] }>>();

/** Every note of this kind that was ever written, in any project. It is not blind. */
async function notesOf(store: Store, kind: Kind): Promise<Note[]> {
  const ofStore = known.get(store) ?? new Map();
  const read: { through: number; notes: Note[] } = ofStore.get(kind) ?? { through: 0, notes: [] };
  known.set(store, ofStore.set(kind, read));
  const { table } = kind;
  for (;;) {
    const rows = await store.db
      .select({ id: table.id, trialId: table.trialId, text: table.note })
      .from(table)
      .where(gt(table.id, read.through))
      .orderBy(table.id)
      .limit(READ_AT_ONCE);
    // Another search may have read these meanwhile.
    for (const row of rows.filter(({ id }) => id > read.through)) {
      if (row.text) read.notes.push({ ...row, terms: ` ${[...termsOf(row.text)].join(" ")} ` });
      read.through = row.id;
    }
    if (rows.length < READ_AT_ONCE) return read.notes;
    await yieldToEventLoop(LONGEST_TURN_MS);
  }
}
