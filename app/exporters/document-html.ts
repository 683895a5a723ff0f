import type { Block, Card, Document } from "./document";

const STYLE = `
:root { color-scheme: light dark; background: Canvas; --line: #8884; --soft: #8881; --muted: #5d626b; --good: #14703a; --bad: #b3202c; --link: #3050d0; }
@media screen and (prefers-color-scheme: dark) { :root { --muted: #a3a8b3; --good: #6fd394; --bad: #ff9099; --link: #9db1ff; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6em; margin-bottom: .2em; } h2 { font-size: 1.2em; margin: 1.8em 0 .5em; } h3 { font-size: 1em; }
h1, h2, h3, h2 + p { break-after: avoid; }
a { color: var(--link); }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums; }
th, td { min-width: 4.6em; text-align: left; vertical-align: top; padding: .35em 1.25em .35em 0; border-bottom: 1px solid var(--line); }
th, dt, cite, .note, .meaning { font-size: .87em; }
dt, cite, .note, .meaning, .subtitle { color: var(--muted); }
tr, article, .figures { break-inside: avoid; }
dl, dd, .subtitle { margin: 0; }
blockquote { margin: 1.25em 0; padding-left: .9em; border-left: 3px solid var(--line); white-space: pre-wrap; font-size: 1.07em; }
cite { display: block; font-style: normal; }
.figures, .sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(13em, 1fr)); gap: .6em; }
.figures, article { border: 1px solid var(--line); border-radius: .6em; padding: .8em 1em; margin: .8em 0; }
.figures { gap: 1.25em; margin-top: 1.25em; }
.value { font-size: 1.7em; font-weight: 600; line-height: 1.3; }
article > * + * { margin: .5em 0 0; }
article h3 { margin: 0; }
.mark { float: right; margin-left: 1em; } .good { color: var(--good); } .bad { color: var(--bad); }
.sides > div { background: var(--soft); border-radius: .4em; padding: .45em .7em; print-color-adjust: exact; }
.sides dd + dd { margin-top: .3em; }
.rows { display: grid; grid-template-columns: fit-content(11em) 1fr; gap: .15em .9em; align-items: baseline; }
.links { font-size: .87em; } .links a { margin-right: 1.25em; }
.note p { margin: .3em 0; }
@page { margin: 16mm; @bottom-right { content: counter(page) " of " counter(pages); font: 8pt system-ui, sans-serif; } }
@media print { body { font-size: 9pt; max-width: none; margin: 0; padding: 0 1px; } h1 { margin-top: 0; } }`;

/** One file that loads nothing and runs nothing, so it can be mailed. */
export function documentHtml({ title, subtitle, blocks }: Document): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${element("title", title)}
<style>${STYLE}
</style>
</head>
<body>
<main>
${[element("h1", title), ...(subtitle ? [element("p", subtitle, "subtitle")] : []), ...blocks.map(blockHtml)].join("\n")}
</main>
</body>
</html>`;
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case "heading":
      return element(`h${block.level ?? 2}`, block.text);
    case "sentence":
      return `<p>${block.lead ? `${element("strong", block.lead)} ` : ""}${escaped(block.text)}</p>`;
    case "quote":
      return `<blockquote dir="auto">${escaped(block.text)}${block.by ? element("cite", block.by) : ""}</blockquote>`;
    case "figures":
      return `<dl class="figures">\n${block.items.map(({ label, value, meaning }) => `<div>${element("dt", label)}${element("dd", value, "value")}${element("dd", meaning, "meaning")}</div>`).join("\n")}\n</dl>`;
    case "card":
      return cardHtml(block);
    case "note":
      return `<section class="note">\n${[element("h2", block.title), ...block.lines.map((line) => element("p", line))].join("\n")}\n</section>`;
    case "list":
      return `<ul>\n${block.items.map((item) => element("li", item)).join("\n")}\n</ul>`;
    case "table":
      return `<table>\n<thead>${row("th", block.head)}</thead>\n<tbody>\n${block.rows.map((cells) => row("td", cells)).join("\n")}\n</tbody>\n</table>`;
  }
}

function cardHtml({ title, mark, lead, sides, rows, links }: Card): string {
  const term = (label: string, lines: string[]): string =>
    element("dt", label) + lines.map((line) => `<dd dir="auto">${escaped(line)}</dd>`).join("");
  const group = (tag: string, name: string, parts: string[]): string | false =>
    parts.length > 0 && `<${tag} class="${name}">${parts.join("\n")}</${tag}>`;
  return [
    "<article>",
    `<h3>${escaped(title)}${mark ? ` ${element("span", mark.text, `mark ${mark.tone}`)}` : ""}</h3>`,
    lead && element("p", lead),
    group(
      "dl",
      "sides",
      sides.map(({ label, lines }) => `<div>${term(label, lines)}</div>`),
    ),
    group(
      "dl",
      "rows",
      rows.map(({ label, text }) => term(label, [text])),
    ),
    group(
      "p",
      "links",
      links.map(({ text, href }) => `<a href="${escaped(href)}">${escaped(text)}</a>`),
    ),
    "</article>",
  ]
    .filter(Boolean)
    .join("\n");
}

function row(tag: "th" | "td", cells: string[]): string {
  return `<tr>${cells.map((cell) => element(tag, cell)).join("")}</tr>`;
}

function element(tag: string, text: string, className?: string): string {
  return `<${tag}${className ? ` class="${className}"` : ""}>${escaped(text)}</${tag}>`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
