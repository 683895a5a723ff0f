import { createElement, memo, type ReactNode } from "react";
import {
  type Highlight,
  highlighted,
  type MarkKind,
  type Rich,
  type RichTag,
} from "~/domain/transcript/rich-text";

const MARK_CLASSES: Record<MarkKind, string> = {
  claim:
    "cursor-pointer bg-transparent text-inherit underline decoration-accent/60 decoration-dotted decoration-2 underline-offset-4",
  "chosen-claim": "rounded-sm bg-accent/20 text-inherit",
  quote: "bg-warn-soft text-inherit",
  "false-claim":
    "bg-fail-soft text-inherit underline decoration-fail decoration-wavy decoration-1 underline-offset-3",
  found: "rounded-sm bg-warn text-on-accent",
};

const CLASSES: Partial<Record<RichTag, string>> = {
  p: "not-first:mt-1.5",
  heading: "font-semibold not-first:mt-2",
  strong: "font-semibold",
  code: "font-mono text-[12.5px]",
  pre: "my-1.5 rounded-lg border bg-sunken p-2 font-mono text-xs whitespace-pre-wrap",
  blockquote: "my-1 border-s-2 border-line-strong ps-3 text-muted",
  ul: "list-disc ps-5 not-first:mt-1",
  ol: "list-decimal ps-6 not-first:mt-1",
  table: "my-1.5 text-[13px]",
  th: "border px-2 py-0.5 text-start font-semibold",
  td: "border px-2 py-0.5",
  hr: "my-2",
};

/** Formatted or plain text, with its claims, quotes and matches marked. */
export const RichText = memo(
  function RichText({ nodes, highlights }: { nodes: Rich[]; highlights: Highlight[] }): ReactNode {
    return highlighted(nodes, highlights).map(render);
  },
  // Scrolling draws every row again, each with a new but equal list of highlights.
  (a, b) => a.nodes === b.nodes && keyOf(a.highlights) === keyOf(b.highlights),
);

function keyOf(highlights: Highlight[]): string {
  return highlights.map(({ kind, claim, pattern }) => `${kind} ${claim} ${pattern.source}`).join();
}

function render(node: Rich, key: number): ReactNode {
  if (typeof node === "string") return node;
  const { tag, href, start, mark } = node;
  const children = tag === "hr" ? undefined : node.children.map(render);
  if (tag === "mark") {
    return (
      <mark
        key={key}
        className={mark && MARK_CLASSES[mark.kind]}
        data-mark={mark?.kind}
        data-claim={mark?.claim}
      >
        {children}
      </mark>
    );
  }
  if (tag === "a") {
    return (
      <a key={key} className="link" href={href} title={href} target="_blank" rel="noreferrer nofollow">
        {children}
      </a>
    );
  }
  // A message's headings are not the page's, so they stay out of its outline.
  return createElement(tag === "heading" ? "p" : tag, { key, start, className: CLASSES[tag] }, children);
}
