import { sumBy } from "es-toolkit";
import { singleSpaced } from "~/domain/text";
import { type Block, type Card, type Document, linesOf } from "./document";

const WIDTH = 100;
const WIDEST_TABLE = 160;

/** For a terminal. */
export function documentText({ title, subtitle, blocks }: Document): string {
  return [
    underlined(title, "="),
    ...(subtitle ? [wrapped(subtitle).join("\n")] : []),
    ...blocks.map(blockText),
  ].join("\n\n");
}

function blockText(block: Block): string {
  switch (block.kind) {
    case "heading":
      return block.level === 3 ? singleSpaced(block.text) : underlined(block.text, "-");
    case "sentence":
      return wrapped(`${block.lead ?? ""} ${block.text}`).join("\n");
    case "quote":
      return [...linesOf(block.text), ...(block.by ? [`— ${block.by}`] : [])]
        .flatMap(wrapped)
        .map((line) => `  | ${line}`)
        .join("\n");
    case "figures":
      return block.items
        .map(({ label, value, meaning }) => wrapped(`${label}: ${value}. ${meaning}`).join("\n  "))
        .join("\n");
    case "card":
      return cardText(block);
    case "note":
      return [underlined(block.title, "-"), ...block.lines.map((line) => wrapped(line).join("\n"))].join(
        "\n",
      );
    case "list":
      return block.items.map((item) => `- ${wrapped(item).join("\n  ")}`).join("\n");
    case "table":
      return aligned([block.head, ...block.rows].map((row) => row.map(singleSpaced)));
  }
}

function cardText({ title, mark, lead, sides, rows, links }: Card): string {
  const lines = [
    ...(lead ? [lead] : []),
    ...sides.map(({ label, lines: side }) => `${label}: ${side.join(" ")}`),
    ...rows.map(({ label, text }) => `${label}: ${text}`),
    ...links.map(({ text, href }) => `${text}: ${href}`),
  ];
  return [
    wrapped(mark ? `${title}: ${mark.text}` : title).join("\n"),
    ...lines.map((line) => wrapped(line).join("\n    ")),
  ].join("\n  ");
}

function underlined(text: string, rule: string): string {
  const line = singleSpaced(text);
  return `${line}\n${rule.repeat(Math.min(line.length, WIDTH))}`;
}

function wrapped(text: string): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of singleSpaced(text).split(" ")) {
    if (line && line.length + word.length >= WIDTH) {
      lines.push(line);
      line = word;
    } else line = line ? `${line} ${word}` : word;
  }
  return [...lines, line];
}

function aligned(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  if (sumBy(widths, (width) => width + 2) > WIDEST_TABLE) return records(rows);
  const padded = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}

/** A table too wide for a terminal, one row after another. */
function records([head = [], ...rows]: string[][]): string {
  const field = (cell: string, column: number): string[] =>
    cell ? [wrapped(head[column] ? `${head[column]}: ${cell}` : cell).join("\n  ")] : [];
  return rows.map((row) => row.flatMap(field).join("\n")).join("\n\n");
}
