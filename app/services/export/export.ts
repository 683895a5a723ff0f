import { createHash } from "node:crypto";
import { pick } from "es-toolkit";
import type { ExportKind, LeftOut } from "~/domain/export";
import type { LabelValue } from "~/domain/label";
import { Refusal } from "~/domain/refusal";
import { FILTER_NAMES, type TrialQuery } from "~/domain/runs/trial-filter-schema";
import type { ExportItem, Writer } from "~/exporters/records/format";
import { EXPORT_FORMATS, type ExportFormatName } from "~/exporters/records/registry";
import { currentRubric, type Rubric } from "../projects/rubric";
import { humanAgreement, type HumanAgreement } from "../rounds/agreement";
import type { Scope } from "../scope";
import { visibleModes } from "../visibility/modes";
import { briefItems, wholeItems } from "./items";
import { type ExportFilter, type Exported, selectTrials } from "./selection";

export const FORMAT_NAMES = Object.keys(EXPORT_FORMATS) as ExportFormatName[];

const CHUNK_CHARACTERS = 64_000;

export interface ExportRequest extends ExportFilter {
  format: ExportFormatName;
  /** Starts a CSV with the mark by which Excel knows UTF-8. */
  forExcel?: boolean;
}

export interface ExportCounts extends Record<LabelValue, number> {
  trials: number;
  dev: number;
  test: number;
  /** Trials with a label that no person gave. */
  simulated: number;
  /** Trials without their transcript and state. */
  purged: number;
}

export interface Manifest {
  kind: ExportKind;
  format: ExportFormatName;
  project: string;
  runs: string[];
  filter: TrialQuery;
  exportedAt: string;
  /** Of the exported file's bytes. */
  sha256: string;
  counts: ExportCounts;
  leftOut: LeftOut;
  /** Between blind labels in these runs, disputed trials included. */
  agreement: HumanAgreement;
  rubric: Rubric;
  modes: { name: string; definition: string; severity: string | null }[];
}

export interface Export {
  fileName: string;
  mediaType: string;
  /** It can be read once. */
  chunks: AsyncIterable<string>;
  /** These two are complete once every chunk has been read. */
  counts: ExportCounts;
  manifest(): Promise<Manifest>;
  leftOut: LeftOut;
}

/** For a person, it leaves out what they owe. */
export async function openExport(scope: Scope, request: ExportRequest): Promise<Export> {
  return exportOf(scope, request, await plan(scope, request));
}

/** The manifest alone. */
export async function exportManifest(scope: Scope, request: ExportRequest): Promise<Manifest> {
  const { chunks, ...exported } = exportOf(scope, request, await plan(scope, request));
  for await (const _ of chunks) await new Promise(setImmediate);
  return exported.manifest();
}

function plan(scope: Scope, request: ExportRequest): Promise<Exported> {
  const { kinds } = EXPORT_FORMATS[request.format];
  if (!kinds.includes(request.kind))
    throw new Refusal(`The format ${request.format} is for exporting ${kinds.join(" or ")}.`);
  return selectTrials(scope, request);
}

function exportOf(scope: Scope, request: ExportRequest, selection: Exported): Export {
  const { kind, format, split } = request;
  const { runs, leftOut, mostReviewers, anyMarks } = selection;
  const { extension } = EXPORT_FORMATS[format];
  const counts = { trials: 0, pass: 0, fail: 0, unsure: 0, dev: 0, test: 0, simulated: 0, purged: 0 };
  const hash = createHash("sha256");

  async function* written<Item extends ExportItem>(
    writer: Writer<Item>,
    batches: AsyncIterable<Iterable<Item>>,
  ): AsyncGenerator<string> {
    const hashed = (text: string): string => {
      hash.update(text);
      return text;
    };
    let pending = `${request.forExcel && format === "csv" ? "\ufeff" : ""}${writer.head ?? ""}`;
    for await (const batch of batches) {
      for (const item of batch) {
        const text = writer.item(item);
        if (text !== "" || writer.end) tally(counts, item);
        pending += text;
      }
      if (pending.length < CHUNK_CHARACTERS) continue;
      yield hashed(pending);
      pending = "";
    }
    yield hashed(pending + (writer.end?.() ?? ""));
  }

  const anyPurged = runs.some(({ purgedAt }) => purgedAt !== null);
  const writing = EXPORT_FORMATS[format].start({ kind, mostReviewers, anyPurged, anyMarks });
  const stem = [
    request.run === undefined ? scope.project.name : runs[0]?.name,
    kind,
    format !== extension && format,
    split,
  ];
  return {
    fileName: `${stem
      .filter(Boolean)
      .join("-")
      .replace(/[^\w.-]+/g, "-")
      .slice(-150)}.${extension}`,
    mediaType: extension === "csv" ? "text/csv" : "application/x-ndjson",
    chunks:
      "brief" in writing
        ? written(
            writing.brief,
            mapped(briefItems(scope, request, selection), (items) => items.values()),
          )
        : written(
            writing.whole,
            mapped(wholeItems(scope, request, selection), (item) => [item]),
          ),
    counts,
    leftOut,
    manifest: async () => ({
      kind,
      format,
      project: scope.project.name,
      runs: runs.map(({ name }) => name),
      filter: pick(request, FILTER_NAMES),
      exportedAt: new Date().toISOString(),
      sha256: hash.copy().digest("hex"),
      counts,
      leftOut,
      agreement: await humanAgreement(scope, request.run === undefined ? undefined : runs[0]?.id),
      rubric: await currentRubric(scope.store.db, scope.project.id),
      modes: (await visibleModes(scope)).map((mode) => pick(mode, ["name", "definition", "severity"])),
    }),
  };
}

async function* mapped<From, To>(items: AsyncIterable<From>, change: (item: From) => To): AsyncGenerator<To> {
  for await (const item of items) yield change(item);
}

function tally(counts: ExportCounts, { split, review, purged }: ExportItem): void {
  if (purged) counts.purged++;
  counts.trials++;
  counts[split === "dev" ? "dev" : "test"]++;
  if (review?.final) counts[review.final]++;
  if (review?.labels.some(({ source }) => source === "simulated")) counts.simulated++;
}
