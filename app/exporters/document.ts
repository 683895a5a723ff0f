// A report as plain data. Every string in it is text: no renderer reads markup from one.

export type Block =
  | { kind: "heading"; text: string; level?: 2 | 3 }
  /** `lead` is set in bold before the text. */
  | { kind: "sentence"; text: string; lead?: string }
  /** Somebody's own words, such as a note or a claim. Line breaks are kept. */
  | { kind: "quote"; text: string; by?: string }
  | { kind: "list"; items: string[] }
  | { kind: "table"; head: string[]; rows: string[][] }
  /** A few figures in large type, side by side. */
  | { kind: "figures"; items: Figure[] }
  | ({ kind: "card" } & Card)
  /** Small print. */
  | { kind: "note"; title: string; lines: string[] };

export interface Figure {
  label: string;
  value: string;
  meaning: string;
}

/** One problem or case. It is never split between printed pages. */
export interface Card {
  title: string;
  mark?: { text: string; tone: "good" | "bad" | "plain" };
  lead?: string;
  /** Side by side, where there is room. */
  sides: { label: string; lines: string[] }[];
  rows: { label: string; text: string }[];
  /** To http(s) addresses that Readback made itself, never to one from a transcript or a note. */
  links: { text: string; href: string }[];
}

export interface Document {
  title: string;
  subtitle?: string;
  blocks: Block[];
}

export const heading = (text: string, level: 2 | 3 = 2): Block => ({ kind: "heading", text, level });
export const sentence = (text: string, lead?: string): Block => ({ kind: "sentence", text, lead });
export const quote = (text: string, by?: string): Block => ({ kind: "quote", text, by });
export const figures = (items: Figure[]): Block => ({ kind: "figures", items });
export const card = (content: Card): Block => ({ kind: "card", ...content });
export const note = (title: string, lines: string[]): Block => ({ kind: "note", title, lines });
export const list = (items: string[]): Block => ({ kind: "list", items });
export const table = (head: string[], rows: string[][]): Block => ({ kind: "table", head, rows });

/** Leaves out empty lists and tables, and whatever was written as `condition && block`. */
export function documentOf(title: string, blocks: (Block | false | null | undefined)[]): Document {
  return { title, blocks: blocks.filter((block): block is Block => !!block && !isEmpty(block)) };
}

function isEmpty(block: Block): boolean {
  return ("items" in block && !block.items.length) || (block.kind === "table" && !block.rows.length);
}

export function linesOf(text: string): string[] {
  return text.trim().split(/\r\n|[\r\n]/);
}
