// Labels, verdicts and cards: the columns wanted, from a table as people really save it.
import { Readable } from "node:stream";
import { isJsonObject, type Json, type JsonObject } from "~/domain/json";
import { type Problem, Refusal } from "~/domain/refusal";
import { loneFile, openPath } from "../input/disk";
import type { InputFile } from "../input/entry";
import { explain } from "../input/explain";
import { collect } from "../input/content";
import { columnKey, filled } from "./cells";
import type { JsonRecord } from "./json";
import { readRows } from "./rows";

/** A path ("-" is stdin), or an upload. */
export type TableSource = string | { name: string; bytes: Uint8Array };

export interface Column {
  /** Other names for it, best first. Case, spaces and punctuation never matter. */
  aliases?: string[];
  /** The file is refused without this column. A blank cell in it is for the caller to judge. */
  required?: boolean;
}

/** The columns that name a stored trial. */
export const TRIAL_COLUMNS = {
  task: { required: true, aliases: ["task_id", "task name", "instance_id", "sample_id", "id"] },
  run: { aliases: ["run name"] },
  trial: { aliases: ["trial number", "trial_id", "attempt", "epoch"] },
};

export interface TableRow<Name extends string> {
  file: string;
  where: string;
  /** Blank cells are absent. Read them with cells.ts and verdict.ts. */
  cells: Partial<Record<Name, Json>>;
  /** The whole row, under the file's own names. */
  record: JsonObject;
}

/** Rows and the problems of single rows. A file that cannot be read at all is a Refusal that names it. */
export async function* readTable<Name extends string>(
  source: TableSource,
  columns: Record<Name, Column>,
): AsyncGenerator<TableRow<Name> | { problem: Problem }> {
  const file = typeof source === "string" ? source : source.name;
  const wanted = (Object.entries(columns) as [Name, Column][]).map(([name, { aliases = [], required }]) => ({
    name,
    required,
    keys: [name, ...aliases].map(columnKey),
  }));
  const missingFrom = (names: string[]): string[] => {
    const have = new Set(names.map(columnKey));
    return wanted
      .filter(({ required, keys }) => required && !keys.some((key) => have.has(key)))
      .map(({ name }) => name);
  };
  const isHeader = (names: string[]): boolean => missingFrom(names).length === 0;

  let rows = 0;
  try {
    const read = readRows(
      await openTable(source),
      wanted.some(({ required }) => required) ? isHeader : undefined,
    );
    for await (const row of withPagesOpened(read)) {
      rows++;
      if ("problem" in row || !isJsonObject(row.value)) {
        const message = "problem" in row ? row.problem : "Expected an object with named fields.";
        yield { problem: { file, where: row.where, message } };
        continue;
      }
      const names = Object.keys(row.value);
      const missing = rows === 1 ? missingFrom(names) : [];
      if (missing.length > 0)
        throw new Refusal(
          `It has no column for ${missing.join(" or ")}. Its columns are: ${names.slice(0, 20).join(", ")}.`,
        );
      const byKey = new Map(Object.entries(row.value).map(([name, cell]) => [columnKey(name), cell]));
      const cells: Partial<Record<Name, Json>> = {};
      for (const { name, keys } of wanted) {
        const cell = byKey.get(keys.find((key) => byKey.has(key)) ?? "");
        if (filled(cell) !== undefined) cells[name] = cell;
      }
      yield { file, where: row.where, cells, record: row.value };
    }
  } catch (error) {
    throw new Refusal(`${file}: ${explain(error)}`);
  }
  if (rows === 0) throw new Refusal(`${file}: It has no rows.`);
}

/** What `trial list` and the API give is a page, whose `items` are the rows. */
async function* withPagesOpened(rows: AsyncIterable<JsonRecord>): AsyncGenerator<JsonRecord> {
  for await (const row of rows) {
    const page = "value" in row && isJsonObject(row.value) ? row.value : {};
    if (Array.isArray(page.items) && ("total" in page || "nextCursor" in page))
      yield* page.items.map((value, at) => ({ where: `item ${at + 1}`, value }));
    else yield row;
  }
}

export async function openTable(source: TableSource): Promise<InputFile> {
  if (source === "-") return openTable({ name: "stdin", bytes: await collect(process.stdin) });
  if (typeof source !== "string") {
    const { buffer, byteOffset, length } = source.bytes;
    return loneFile(source.name, length, () => Readable.from([Buffer.from(buffer, byteOffset, length)]));
  }
  const entry = await openPath(source, false);
  if (entry.kind === "folder") throw new Refusal("It is a folder. Name one file.");
  return entry;
}
