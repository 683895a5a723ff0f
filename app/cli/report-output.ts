// `--format`, `--out` and `--no-mask`, the same for every report.
import { writeFile } from "node:fs/promises";
import { Option } from "commander";
import { stringifyExact } from "~/domain/exact-json";
import { messageOf, Refusal } from "~/domain/refusal";
import { DOCUMENT_FORMATS, type Document, type DocumentFormat, renderDocument } from "~/services/documents";
import type { Call } from "./command";
import { asPlainText, printNotice, printResult } from "./terminal";

type ReportFormat = DocumentFormat | "json";

export interface ReportOptions {
  format?: ReportFormat;
  out?: string;
  mask?: boolean;
}

export function reportOptions(): Option[] {
  return [
    new Option("--format <format>", "text, unless the name of --out says otherwise")
      .choices([...Object.keys(DOCUMENT_FORMATS), "json"])
      .conflicts("json"),
    new Option("--out <file>", "write the report to this file"),
    new Option("--no-mask", "leave keys, email addresses, phone and card numbers in the report"),
  ];
}

export async function printReport(
  { options }: Pick<Call<ReportOptions>, "options">,
  result: unknown,
  document: () => Document,
): Promise<void> {
  const { out, mask } = options;
  const format = options.json ? "json" : (options.format ?? formatNamedBy(out));
  const text = format === "json" ? stringifyExact(result, 2) : renderDocument(document(), format, { mask });
  if (out === undefined) return printResult(text);
  await writeFile(out, `${asPlainText(text)}\n`).catch((error: unknown) => {
    throw new Refusal(`The report could not be written to ${out}: ${messageOf(error)}`);
  });
  printNotice(`Wrote ${out}`);
}

function formatNamedBy(file = ""): ReportFormat {
  if (/\.html?$/i.test(file)) return "html";
  if (/\.json$/i.test(file)) return "json";
  return /\.(md|markdown)$/i.test(file) ? "markdown" : "text";
}
