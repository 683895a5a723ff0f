import { literalPattern } from "~/domain/text";
import type { Step } from "~/domain/trial";
import type { Search } from "./query";
import { textOf } from "./terms";

const [BEFORE, AFTER] = [50, 110];
const CHARACTERS_READ = 300_000;
/** A sentence says more to a reader than a piece of JSON does. */
const RANKS: Record<Step["kind"], number> = { user: 0, agent: 0, reasoning: 1, tool: 1, raw: 1, system: 2 };

/** The words around one match. */
export interface Excerpt {
  /** Null in a note. */
  step: number | null;
  before: string;
  match: string;
  after: string;
}

interface Match {
  /** How many of the search's words the text holds, and one more if they stand as typed. */
  score: number;
  start: number;
  end: number;
}

/** Why a trial was found: its best step, and its best note. */
export function excerptsOf(search: Search, steps: Step[], notes: string[]): Excerpt[] {
  const spokenFirst = [...steps.entries()].sort(([, a], [, b]) => RANKS[a.kind] - RANKS[b.kind]);
  function* stepTexts(): Generator<Passage> {
    for (const [index, step] of spokenFirst)
      yield { step: index, text: textOf(step), lastResort: step.kind === "system" };
  }
  const noteTexts = notes.map((text) => ({ step: null, text }));
  return [bestOf(search, stepTexts()), bestOf(search, noteTexts)].filter((excerpt) => !!excerpt);
}

interface Passage {
  step: number | null;
  text: string;
  lastResort?: boolean;
}

function bestOf(search: Search, passages: Iterable<Passage>): Excerpt | undefined {
  const typed = (search.quoted[0] ?? search.typed).replace(/["*]/g, "").trim();
  const asTyped = new RegExp(`(?<![a-z\\d])${literalPattern(typed)}[a-z]{0,12}`, "iu");
  let best: (Match & Passage) | undefined;
  let room = CHARACTERS_READ;
  for (const passage of passages) {
    if (room <= 0 || (best && (passage.lastResort || best.score > search.words.length))) break;
    const text = passage.text.slice(0, room);
    room -= text.length;
    const match = matchIn(text, search, asTyped);
    if (match && match.score > (best?.score ?? 0)) best = { ...passage, ...match };
  }
  if (!best) return undefined;
  const { step, text, start, end } = best;
  return {
    step,
    before: tidy(`${start > BEFORE ? "…" : ""}${text.slice(Math.max(0, start - BEFORE), start)}`),
    match: tidy(text.slice(start, end)),
    after: tidy(`${text.slice(end, end + AFTER)}${end + AFTER < text.length ? "…" : ""}`),
  };
}

function matchIn(text: string, search: Search, asTyped: RegExp): Match | undefined {
  const held = new Set<number>();
  let first: Match | undefined;
  for (const { index, text: word, words } of search.hitsIn(text)) {
    first ??= { score: 0, start: index, end: index + Math.min(word.length, AFTER) };
    for (const place of words) held.add(place);
    if (held.size === search.words.length) break;
  }
  if (!first) return undefined;
  // From the first hit on, because "car" is in "card", and the trial was not found for that.
  const whole = held.size === search.words.length && asTyped.exec(text.slice(first.start));
  if (!whole) return { ...first, score: held.size };
  const start = first.start + whole.index;
  return { score: held.size + 1, start, end: start + whole[0].length };
}

const tidy = (text: string): string => text.replace(/\s+/g, " ").toWellFormed();
