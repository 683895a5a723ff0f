import { Readable } from "node:stream";
import { createReadableStreamFromReadable } from "@react-router/node";
import { type Document, DOCUMENT_FORMATS, renderDocument } from "~/services/documents";

export function attachment(name: string): Record<string, string> {
  return { "Content-Disposition": `attachment; filename="${name}"` };
}

export function streamDownload(file: {
  chunks: AsyncIterable<string>;
  fileName: string;
  mediaType: string;
}): Response {
  return new Response(createReadableStreamFromReadable(Readable.from(file.chunks, { objectMode: false })), {
    headers: { ...attachment(file.fileName), "Content-Type": `${file.mediaType}; charset=utf-8` },
  });
}

/** Only `?mask=false` turns masking off. */
export function isMasked(url: URL): boolean {
  return url.searchParams.get("mask") !== "false";
}

/** A report as a file to save: HTML, or Markdown with `?format=markdown`. */
export function documentDownload(document: Document, url: URL): Response {
  const format = url.searchParams.get("format") === "markdown" ? "markdown" : "html";
  const { extension, mediaType } = DOCUMENT_FORMATS[format];
  const name = document.title.replace(/[^\w.]+/g, "-").slice(0, 100);
  return new Response(`${renderDocument(document, format, { mask: isMasked(url) })}\n`, {
    headers: {
      "Content-Type": `${mediaType}; charset=utf-8`,
      ...attachment(`${name}.${extension}`),
    },
  });
}
