import { writeFile } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { Option } from "commander";
import { EXPORT_KINDS, leftOutSentences } from "~/domain/export";
import { plural } from "~/domain/format";
import { type ExportRequest, FORMAT_NAMES, openExport } from "~/services/export/export";
import { exportQuery } from "~/services/export/selection";
import { catchUpFor } from "~/services/runs/trial-selection";
import { type CommandSpec, UsageError } from "../command";
import { filterOf, type FilterOptions, filterOptions } from "../filter-options";
import { serverOption } from "../remote/api-client";
import { type PulledExport, pullExport } from "../remote/pull-export";
import { asPlainText, printNotice } from "../terminal";
import { writeWhole } from "../write-whole";

type Options = FilterOptions &
  Partial<Pick<ExportRequest, "format" | "withLabels" | "forExcel">> & {
    out?: string;
    manifest?: string;
    server?: string;
  };

export default {
  usage: "export <trials|labels|failures>",
  summary: "export trials, final labels or failures",
  example: "readback export labels --run refunds-v2 --out labels.jsonl",
  options: [
    ...filterOptions(),
    new Option("--with-labels", "trials: add every label, on disputed trials too"),
    new Option("--format <format>", "jsonl, unless --out ends in .csv").choices(FORMAT_NAMES),
    new Option("--for-excel", "start a CSV with the mark by which Excel knows UTF-8"),
    new Option("--out <file>", "write to this file, and its manifest beside it"),
    new Option("--manifest <file>", "write the manifest to this file"),
    serverOption(),
  ],
  async run({ args: [word], options, scope, print }) {
    const kind = EXPORT_KINDS.find((known) => known === word);
    if (!kind) throw new UsageError(`Export what? Choose ${EXPORT_KINDS.join(", ")}.`);
    const out = options.out === "-" ? undefined : options.out;
    const format = options.format ?? (/\.csv$/i.test(out ?? "") ? "csv" : "jsonl");
    const { server, project, withLabels, forExcel } = options;
    const request = { ...filterOf(options), kind, format, withLabels, forExcel };
    if (!server) await catchUpFor(await scope(), exportQuery(request));
    const exported = server
      ? await pullExport({ server, project }, request)
      : await openExport(await scope(), request);
    if (out !== undefined) await writeWhole(out, exported.chunks);
    else if (process.stdout.isTTY)
      for await (const chunk of exported.chunks)
        process.stdout.write(asPlainText(chunk.replaceAll("\r\n", "\n")));
    else await pipeline(exported.chunks, process.stdout, { end: false });

    const manifestFile =
      options.manifest ?? (out === undefined || out.startsWith("/dev/") ? undefined : `${out}.manifest.json`);
    const manifest = manifestFile === undefined ? undefined : await exported.manifest();
    if (manifestFile !== undefined) await writeFile(manifestFile, `${JSON.stringify(manifest, null, 2)}\n`);
    if (out === undefined || !manifest) printNotice(summary(exported));
    else print(manifest, () => `${summary(exported)}\nWrote ${out} and ${manifestFile}`);
  },
} satisfies CommandSpec<Options>;

function summary({ counts: { trials, purged }, leftOut }: PulledExport): string {
  const bare =
    purged > 0 ? [`${plural(purged, "is", "are")} purged: figures and labels, but no transcript.`] : [];
  return [`Exported ${plural(trials, "trial")}.`, ...bare, ...leftOutSentences(leftOut)].join(" ");
}
