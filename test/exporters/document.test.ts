import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { card, documentOf, figures, heading, list, note, quote, sentence, table } from "~/exporters/document";
import { renderDocument } from "~/services/documents";

const everywhere = (text) =>
  documentOf(text, [
    heading(text),
    sentence(text),
    quote(text),
    list([text]),
    table([text, "b"], [[text, "c"]]),
    quote("a", text),
    figures([{ label: text, value: text, meaning: text }]),
    card({
      title: text,
      mark: { text, tone: "bad" },
      lead: text,
      sides: [{ label: text, lines: [text] }],
      rows: [{ label: "a", text }],
      links: [{ text, href: "https://example.com/p/a(b" }],
    }),
    note(text, [text]),
  ]);
const tagsOf = (html) => html.match(/<[a-z][a-z0-9]*/g);
const marks = [
  "<b>",
  "![x](y)",
  "[a]: b",
  "|",
  "#",
  "- ",
  "1. ",
  "*",
  "_",
  "`",
  "~~",
  "\\",
  "&lt;",
  "---",
  "a",
  " ",
];
const awkward = fc
  .array(fc.constantFrom(...marks), { minLength: 1, maxLength: 6 })
  .map((parts) => `${parts.join("")}z`);

test("a user's text stays text in Markdown", () => {
  const markdown = new MarkdownIt({ html: true });
  const shown = (text) => markdown.render(renderDocument(everywhere(text), "markdown"));
  fc.assert(
    fc.property(awkward, (text) => {
      const literal = markdown.utils.escapeHtml(text.replace(/ +/g, " ").trim());
      expect(shown(text)).toBe(shown("PLAIN").replaceAll("PLAIN", () => literal));
    }),
  );
});

test("a user's text adds no element to the HTML file", () => {
  const plain = tagsOf(renderDocument(everywhere("plain"), "html"));
  expect(tagsOf(renderDocument(everywhere('</title><img src="x"><script>1</script>'), "html"))).toEqual(
    plain,
  );
});

test.each(["html", "markdown", "text"] as const)(
  "every part of a document is masked in %s, unless asked not to",
  (format) => {
    const document = everywhere("mia@example.org");
    expect(renderDocument(document, format)).not.toContain("example.org");
    expect(renderDocument(document, format, { mask: false })).toContain("mia@example.org");
  },
);

test("the terminal gets aligned columns, and no empty table", () => {
  const document = documentOf("Run", [
    table(["Task", "n"], [["refund\n7", "12"]]),
    table(["Empty"], []),
    false,
  ]);
  expect(renderDocument(document, "text")).toBe("Run\n===\n\nTask      n\nrefund 7  12");
});

test("a table too wide for a terminal is printed row by row", () => {
  const [first, second] = ["a".repeat(90), "b".repeat(90)];
  const document = documentOf("Run", [table(["Note", "Claim", "Mode"], [[first, second, ""]])]);
  expect(renderDocument(document, "text")).toBe(`Run\n===\n\nNote: ${first}\nClaim: ${second}`);
});
