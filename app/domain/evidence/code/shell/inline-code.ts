// The files that a short Python or JavaScript program writes, as far as its text gives them away.
import { type Operation, UNSEEN, UNSEEN_EDIT } from "../files/operations";

const ARGUMENT = String.raw`(r?"[^"\n]{1,300}"|r?'[^'\n]{1,300}'|[\w.]{1,60})`;
const OPEN = new RegExp(String.raw`\bopen\( ?${ARGUMENT}, ?(?:mode ?= ?)?["']([wax]|r\+)`, "g");
const PATH_WRITE = new RegExp(
  String.raw`(?:\bPath\(${ARGUMENT}\)|\b(\w{1,60}))\.write_(?:text|bytes)\(`,
  "g",
);
const FILE_CALL = new RegExp(
  String.raw`\b(writeFileSync|writeFile|appendFileSync|unlinkSync|os\.remove|os\.unlink|shutil\.rmtree|os\.rename|shutil\.move|shutil\.copy\w{0,4}|savefig|to_csv|to_json|to_excel|to_parquet|edit_file_by_replace|insert_content_at_line|edit_file|create_file|append_file)\(\s{0,20}${ARGUMENT}(?:, ?${ARGUMENT})?`,
  "g",
);
const WRITES =
  /\bopen\(.{0,200}["'](?:[wax][bt+]?|r\+)["']|\.write_(?:text|bytes)\(|(?:write|append)File|unlink|os\.re(?:move|name)|shutil\.|_file(?:_by_replace)?\(|insert_content_at_line|\.(?:savefig|to_(?:csv|json|excel|parquet))\(/;
const MAY_WRITE =
  /subprocess|os\.system|child_process|inplace ?= ?True|\.(?:save|savez|savetxt|writeto|extractall)\(/;
const REWRITES = /\.replace\(|\bre\.subn?\(|readlines\(|splitlines\(/;
/** It stops where the text to be replaced is missing. */
const CHECKS_MATCH =
  /\bassert .{0,200}(?: in |count\()|\.index\(|(?:not in|!\w+\.includes)[^]{0,200}?\b(?:raise|throw|sys\.exit)/;
const LONGEST = 50_000;
const MAX_WRITES = 40;

export function operationsOfProgram(source: string): Operation[] {
  const code = source.slice(0, LONGEST);
  const operations: Operation[] = MAY_WRITE.test(code) || source.length > LONGEST ? [UNSEEN] : [];
  if (!WRITES.test(code)) return operations;
  const isRewrite = REWRITES.test(code) && /\.read(?:_text|lines)?\(|readFile/.test(code);
  const calls = (pattern: RegExp): RegExpExecArray[] => [...code.matchAll(pattern)].slice(0, MAX_WRITES);
  const written = (argument: string | undefined, at: number, appends = false): Operation => {
    const path = pathOf(argument, code, at);
    if (path === undefined) return isRewrite && !/tempfile|mkdtemp|tmpdir/i.test(code) ? UNSEEN_EDIT : UNSEEN;
    if (isRewrite && !appends) return { kind: "edit", path, isBlind: !CHECKS_MATCH.test(code) };
    return { kind: appends ? "append" : "write", path };
  };
  for (const { 1: argument, 2: mode, index } of calls(OPEN))
    operations.push(written(argument, index, mode === "a"));
  for (const { 1: argument, 2: variable, index } of calls(PATH_WRITE))
    operations.push(written(argument ?? variable, index));
  for (const { 1: name = "", 2: first, 3: second, index } of calls(FILE_CALL)) {
    const [path, to] = [pathOf(first, code, index), pathOf(second, code, index)];
    if (/write|append|create|save|^to_/.test(name))
      operations.push(written(first, index, name.startsWith("append")));
    else if (path === undefined) operations.push(UNSEEN);
    else if (/edit|insert/.test(name)) operations.push({ kind: "edit", path });
    else if (/remove|unlink|rmtree/.test(name)) operations.push({ kind: "delete", path });
    else
      operations.push(
        to === undefined ? UNSEEN : { kind: name.includes("copy") ? "copy" : "move", path, to },
      );
  }
  if (operations.length === 0 || operations.length >= MAX_WRITES) return [...operations, UNSEEN];
  // A program that moves to another folder, usually a temporary one, writes its relative paths there.
  return code.includes("chdir(")
    ? operations.map((each) => ("path" in each && !each.path.startsWith("/") ? UNSEEN : each))
    : operations;
}

/** A quoted path, or a variable that was last given one. */
function pathOf(argument: string | undefined, code: string, at: number): string | undefined {
  if (argument === undefined) return undefined;
  const quoted = /^r?["'](.*)["']$/.exec(argument)?.[1];
  if (quoted !== undefined || !/^\w+$/.test(argument)) return quoted;
  const assigned = new RegExp(
    String.raw`\b${argument} ?= ?(?:(?:pathlib\.)?Path\()?(?:r?["']([^"'\n]{1,300})["']\)? *(?:$|[;#]))?`,
    "gm",
  );
  const values = [...code.matchAll(assigned)];
  return (values.findLast(({ index }) => index < at) ?? values[0])?.[1];
}
