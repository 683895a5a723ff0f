import { html, parse } from "diff2html";
import { clsx } from "clsx";
import { type ReactNode, useMemo } from "react";

const MOST_CHANGED_LINES = 3000;
const TOO_LARGE = "Too many lines differ to draw here. An export of the trial holds them all.";

export default function DrawnDiff({ patch, split }: { patch: string | null; split: boolean }): ReactNode {
  const markup = useMemo(() => (patch === null ? undefined : markupOf(patch, split)), [patch, split]);
  if (markup === undefined) return <p className="px-3.5 py-1.5 text-muted">{TOO_LARGE}</p>;
  const isNumbered = /^@@ -(?:0,0 \+)?[1-9]/m.test(patch ?? "");
  return (
    <div
      className={clsx("diff", !isNumbered && "diff-unnumbered")}
      dangerouslySetInnerHTML={{ __html: markup }}
    />
  );
}

/** diff2html escapes every line. Each half of a split diff scrolls sideways, so each must take the keyboard. */
function markupOf(patch: string, split: boolean): string | undefined {
  const files = parse(patch, { diffMaxChanges: MOST_CHANGED_LINES });
  if (files.some(({ isTooBig }) => isTooBig)) return undefined;
  return html(files, {
    outputFormat: split ? "side-by-side" : "line-by-line",
    drawFileList: false,
    matching: "lines",
    maxLineLengthHighlight: 1000,
  }).replaceAll('<div class="d2h-file-side-diff"', '<div tabindex="0" class="d2h-file-side-diff"');
}
