import { singleSpaced } from "~/domain/text";
import { type Block, type Card, type Document, linesOf } from "./document";

export function documentMarkdown({ title, subtitle, blocks }: Document): string {
  return [`# ${escaped(title)}`, ...(subtitle ? [escaped(subtitle)] : []), ...blocks.map(blockMarkdown)].join(
    "\n\n",
  );
}

function blockMarkdown(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `${"#".repeat(block.level ?? 2)} ${escaped(block.text)}`;
    case "sentence":
      return block.lead ? `**${escaped(block.lead)}** ${escaped(block.text)}` : escaped(block.text);
    case "quote":
      return [...linesOf(block.text), ...(block.by ? [`— ${block.by}`] : [])]
        .map((line) => `> ${escaped(line)}`)
        .join("  \n");
    case "figures":
      return block.items
        .map(({ label, value, meaning }) => `- ${escaped(label)}: **${escaped(value)}**. ${escaped(meaning)}`)
        .join("\n");
    case "card":
      return cardMarkdown(block);
    case "note":
      return [`## ${escaped(block.title)}`, ...block.lines.map(escaped)].join("\n\n");
    case "list":
      return block.items.map((item) => `- ${escaped(item)}`).join("\n");
    case "table":
      return [
        row(block.head),
        `|${" --- |".repeat(block.head.length)}`,
        ...block.rows.map((cells) => row(cells)),
      ].join("\n");
  }
}

function cardMarkdown({ title, mark, lead, sides, rows, links }: Card): string {
  const target = (href: string): string => href.replaceAll("(", "%28").replaceAll(")", "%29");
  return [
    `### ${escaped(mark ? `${title}: ${mark.text}` : title)}`,
    lead && escaped(lead),
    sides.length > 0 &&
      blockMarkdown({
        kind: "table",
        head: sides.map(({ label }) => label),
        rows: [sides.map(({ lines }) => lines.join(" "))],
      }),
    rows.map(({ label, text }) => `- **${escaped(label)}:** ${escaped(text)}`).join("\n"),
    links.map(({ text, href }) => `[${escaped(text)}](${target(href)})`).join(" · "),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function row(cells: string[]): string {
  return `| ${cells.map(escaped).join(" | ")} |`;
}

/** No image, link, HTML, table cell or list can start in the result. */
function escaped(text: string): string {
  return singleSpaced(text)
    .replace(/[\\`*_[\]<>|~#&$]/g, "\\$&")
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}
