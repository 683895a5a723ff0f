// Formatted text as a small tree. It holds no markup and no image, so nothing in it can run or be fetched.
import { literalPattern } from "../text";

export const RICH_TAGS = [
  "p",
  "strong",
  "em",
  "s",
  "code",
  "pre",
  "a",
  "hr",
  "blockquote",
  "ul",
  "ol",
  "li",
  "table",
  "thead",
  "tbody",
  "tr",
  "th",
  "td",
  "heading",
  "span",
] as const;
export type RichTag = (typeof RICH_TAGS)[number];

export type MarkKind = "claim" | "chosen-claim" | "quote" | "false-claim" | "found";

export interface RichElement {
  tag: RichTag | "mark";
  children: Rich[];
  href?: string;
  /** The first number of an ordered list. */
  start?: number;
  mark?: Omit<Highlight, "pattern">;
}

export type Rich = string | RichElement;

export interface Highlight {
  kind: MarkKind;
  pattern: RegExp;
  /** An index into the claims. */
  claim?: number;
}

const MOST_MARKS = 500;

/** Text to find, in any case and however its spaces fall. */
export function findPattern(query: string): RegExp {
  const words = query.trim().split(/\s+/);
  return new RegExp(words.map(literalPattern).join("\\s+"), "gi");
}

/** A passage by its letters and digits alone, so that Markdown's source finds its formatted self. */
export function passagePattern(passage: string): RegExp {
  const words = passage.replace(/\]\([^()\s]*\)/g, "").match(/[\p{L}\p{N}]+/gu);
  return words ? new RegExp(`[$#€£]?${words.join("\\W{0,20}")}[.!:)”"]{0,2}`, "g") : findPattern(passage);
}

export function plainTextOf(nodes: Rich[]): string {
  return nodes.map((node) => (typeof node === "string" ? node : plainTextOf(node.children))).join("");
}

/** Wraps each match in a mark, also where it runs across bold text or list items. Later highlights lie inside earlier ones. */
export function highlighted(nodes: Rich[], highlights: Highlight[]): Rich[] {
  if (highlights.length === 0) return nodes;
  const text = plainTextOf(nodes);
  return highlights.reduce((marked, { pattern, ...mark }) => {
    const ranges: [number, number][] = [];
    for (const { index, 0: match } of text.matchAll(pattern)) {
      if (match === "" || ranges.push([index, index + match.length]) === MOST_MARKS) break;
    }
    return ranges.length === 0 ? marked : withMarks(marked, ranges, mark, { offset: 0 });
  }, nodes);
}

function withMarks(
  nodes: Rich[],
  ranges: [number, number][],
  mark: Omit<Highlight, "pattern">,
  read: { offset: number },
): Rich[] {
  return nodes.flatMap((node): Rich[] => {
    if (typeof node !== "string")
      return [{ ...node, children: withMarks(node.children, ranges, mark, read) }];
    const base = read.offset;
    read.offset += node.length;
    const pieces: Rich[] = [];
    let copied = 0;
    for (const [start, end] of ranges) {
      if (end <= base || start >= read.offset) continue;
      const from = Math.max(start - base, 0);
      pieces.push(node.slice(copied, from), { tag: "mark", mark, children: [node.slice(from, end - base)] });
      copied = end - base;
    }
    return [...pieces, node.slice(copied)].filter((piece) => piece !== "");
  });
}
