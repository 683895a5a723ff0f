import { createMask, maskedCopy } from "~/domain/masking/mask";
import type { Document } from "~/exporters/document";
import { documentHtml } from "~/exporters/document-html";
import { documentMarkdown } from "~/exporters/document-markdown";
import { documentText } from "~/exporters/document-text";

export type { Document };

export const DOCUMENT_FORMATS = {
  text: { render: documentText, extension: "txt", mediaType: "text/plain" },
  markdown: { render: documentMarkdown, extension: "md", mediaType: "text/markdown" },
  html: { render: documentHtml, extension: "html", mediaType: "text/html" },
};

export type DocumentFormat = keyof typeof DOCUMENT_FORMATS;

const LINKS = new Set(["href"]);

/** Every report leaves through here, so none holds a key, an email address, a phone or card number unless asked to. */
export function renderDocument(document: Document, format: DocumentFormat, { mask = true } = {}): string {
  return DOCUMENT_FORMATS[format].render(mask ? maskedCopy(document, createMask(), LINKS) : document);
}
