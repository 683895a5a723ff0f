// A file's text, out of the output that showed it.
import { LONGEST_TEXT } from "./operations";

const NUMBERED = /^ {0,8}(\d{1,7})(?:\t|→|\| ?|: ?)(.*)$/gm;
const CUT = /truncated|clipped|elided|omitted|abbreviated|more lines|<warning>|lines? \d+-\d+ of|offset=/i;
const WRAPPED = /^<returncode>0<\/returncode>\n<output>\n([^]*)<\/output>$/;
const HARNESS_WORDS =
  /^(?:OBSERVATION|Chunk ID|Exit code|New Terminal Output|<returncode>|\{"|\[(?:The command|Command|Current working))/m;

export function unnumbered(printed: string): string {
  return printed.replace(NUMBERED, "$2");
}

/** Undefined unless the output plainly holds the whole file. */
export function listedText(printed: string | undefined): string | undefined {
  if (printed === undefined || printed.length > LONGEST_TEXT || CUT.test(printed)) return undefined;
  const text = printed.replaceAll("\r\n", "\n");
  const lines: string[] = [];
  for (const [, number, line = ""] of text.matchAll(NUMBERED)) {
    if (Number(number) === lines.length + 1) lines.push(line);
    else if (lines.length > 0 || text.startsWith(" ")) return undefined;
    else break;
  }
  if (lines.length > 0) return lines.join("\n");
  return WRAPPED.exec(text)?.[1] ?? (HARNESS_WORDS.test(text) || /^\d+[\t→|]/.test(text) ? undefined : text);
}
