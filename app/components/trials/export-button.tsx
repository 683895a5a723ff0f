import { type ReactNode, useState } from "react";
import { type ExportKind, type LeftOut, leftOutSentences } from "~/domain/export";
import { count } from "~/domain/format";
import { filterQuery, type TrialFilter } from "~/domain/runs/trial-filter";
import type { ExportFormatName } from "~/exporters/records/registry";
import { useFetched } from "../evidence/use-fetched";
import { useProjectPath } from "../layout/project-path";
import { DialogButton } from "../ui/dialog";
import { DownloadLink } from "../ui/download-link";
import { SelectField } from "../ui/field";
import { Notice } from "../ui/notice";

const KINDS: Record<ExportKind, { name: string; holds: string; formats: ExportFormatName[] }> = {
  trials: {
    name: "Every trial",
    holds: "With all labels and notes, disputed ones too.",
    formats: ["csv", "jsonl"],
  },
  labels: {
    name: "Those with a final label",
    holds: "To test a grader against.",
    formats: ["csv", "jsonl", "by-reviewer", "scout"],
  },
  failures: {
    name: "Those that people failed",
    holds: "With their notes, failure modes and evidence.",
    formats: ["csv", "jsonl", "by-reviewer", "tasks"],
  },
};

const FORMATS: Record<ExportFormatName, string> = {
  csv: "Spreadsheet, a row for each trial",
  jsonl: "JSON Lines, with whole transcripts",
  "by-reviewer": "Spreadsheet, a row for each label",
  scout: "Validation set for Inspect Scout",
  tasks: "Regression tasks, each task once",
};

const SPLITS = [
  { id: "dev", name: "The dev half, to tune a grader on" },
  { id: "test", name: "The test half, to measure it on" },
];

interface ExportProps {
  /** The trials in view, as the Trials page would select them. */
  filter: TrialFilter;
  /** The choice that is made at first. */
  kind?: ExportKind;
}

export function ExportButton({ className, ...props }: ExportProps & { className?: string }): ReactNode {
  return (
    <DialogButton label="Export" title="Export these trials" className={className}>
      <ExportChoices {...props} />
    </DialogButton>
  );
}

function ExportChoices({ filter, kind: firstKind = "trials" }: ExportProps): ReactNode {
  const path = useProjectPath();
  const [kind, setKind] = useState(firstKind);
  const [wanted, setFormat] = useState<string>();
  const [split, setSplit] = useState(filter.split ?? "");
  const query = filterQuery({ ...filter, split: split as TrialFilter["split"] });
  const { value: sizes, fault } = useFetched<Record<ExportKind, { trials: number; leftOut: LeftOut }>>(
    `/data/export-sizes?${query}`,
  );
  const { formats } = KINDS[kind];
  const format = formats.find((each) => each === wanted) ?? formats[0];
  const address = path(`/data/export/${kind}?${query}&format=${format}&withLabels=true`);
  const leftOut = sizes ? leftOutSentences(sizes[kind].leftOut) : [];
  return (
    <>
      <fieldset className="flex flex-col divide-y rounded-lg border">
        <legend className="sr-only">Which trials</legend>
        {Object.entries(KINDS).map(([id, { name, holds }]) => (
          <label key={id} className="grid grid-cols-[auto_1fr_auto] items-center gap-x-3 px-3 py-2">
            <input
              type="radio"
              name="kind"
              checked={id === kind}
              onChange={() => setKind(id as ExportKind)}
            />
            <span className="font-medium">{name}</span>
            <span className="tabular-nums">{sizes && count(sizes[id as ExportKind].trials)}</span>
            <span className="col-span-2 col-start-2 text-[13px] text-muted">{holds}</span>
          </label>
        ))}
      </fieldset>
      {fault && <Notice tone="error">{fault}</Notice>}
      {leftOut.length > 0 && <Notice tone="warning">{leftOut.join(" ")}</Notice>}
      <div className="grid gap-3 sm:grid-cols-2">
        <SelectField
          label="Format"
          options={formats.map((id) => ({ id, name: FORMATS[id] }))}
          value={format}
          onChange={({ target }) => setFormat(target.value)}
        />
        {!filter.split && (
          <SelectField
            label="Tasks"
            none="All"
            options={SPLITS}
            value={split}
            onChange={({ target }) => setSplit(target.value)}
          />
        )}
      </div>
      <div className="mt-1 flex flex-wrap items-center gap-x-4 gap-y-2">
        <DownloadLink className="button button-primary" href={address}>
          Download
        </DownloadLink>
        <DownloadLink className="link text-[13px]" href={`${address}&manifest=true`}>
          Manifest: its counts, rubric and checksum
        </DownloadLink>
      </div>
    </>
  );
}
