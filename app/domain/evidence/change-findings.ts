// Each change that differs from the goal, as a sentence that needs no table beside it.
import { upperFirst } from "es-toolkit";
import { count } from "../format";
import { groupBy } from "../group-by";
import { isJsonObject, type Json } from "../json";
import { oneLine } from "../text";
import { deedPhrase } from "./calls/tool-kind";
import type { Finding } from "./finding";
import { singular, withArticle, wordsOf } from "./names";
import type { Change } from "./types";
import { fieldOf, identical, textOf } from "./values";
import { briefSides } from "./wording";

export type Amiss = Change & { kind: "missing" | "wrong" | "unrequested" };

/** Up to this many like changes are told one by one. Of more, the first stands for all. */
const TOLD_OF_A_KIND = 3;
const FIELDS_TOLD = 5;
const ONLY_SHARED = /^…(?:\s…)?$/;
const VERDICTS = {
  missing: "and did not",
  wrong: "but not as the goal asks",
  unrequested: "which was not asked for",
};

export function changeFindings(changes: Change[]): Finding[] {
  const amiss = changes.filter((change): change is Amiss => Object.hasOwn(VERDICTS, change.kind));
  const called = new Set(
    changes.flatMap((change) =>
      change.tool && change.step !== undefined && change.kind !== "missing" ? callOf(change) : [],
    ),
  );
  const asked = stepsAskedFor(changes);
  const groups = groupBy(amiss, (change) => {
    const { subject, row } = aboutChange(change, asked);
    return `${change.kind} ${subject} ${row}`;
  });
  return [...groups.values()].flatMap((alike) =>
    (alike.length > TOLD_OF_A_KIND ? alike.slice(0, 1) : alike).map((change) => {
      const untold = alike.length > TOLD_OF_A_KIND ? alike.length - 1 : 0;
      const text = `${sentenceOf(change, called.has(callOf(change)))}${untold > 0 ? ` The same goes for ${count(untold)} more.` : ""}`;
      return {
        kind: change.kind,
        subject: aboutChange(change, asked).subject,
        text,
        steps: change.step === undefined ? [] : [change.step],
        change: changes.indexOf(change),
      };
    }),
  );
}

/** What a change is about, without its ids: a whole call, a whole row, a file, or else one field of a `noun`. */
export interface About {
  subject: string;
  noun: string;
  tool?: string;
  row?: "added" | "removed" | "changed";
  file?: string;
  field?: string;
}

/** The calls that the goal asks for, though perhaps with other arguments. */
export function stepsAskedFor(changes: Change[]): Set<number | undefined> {
  return new Set(changes.flatMap(({ step, kind }) => (kind === "unrequested" ? [] : (step ?? []))));
}

export function aboutChange(change: Amiss, asked: ReadonlySet<number | undefined>): About {
  const { format, tool, rule = "", path, step, before, expected, actual } = change;
  const { recordDepth = path.length - 1 } = change;
  const [table = ""] = path;
  const noun = recordDepth > 0 ? nounOf(change) : "";
  if (format === "file" || format === "patch") return { subject: table, noun, file: table };
  if (tool !== undefined) {
    const differs = (name: string): boolean => !identical(fieldOf(expected, name), fieldOf(actual, name));
    const name =
      format === "call" ? Object.keys(isJsonObject(expected) ? expected : {}).find(differs) : path.at(-1);
    // A call that was never made, or never asked for, is one fault however many fields it sets.
    return asked.has(step) && name !== undefined
      ? { subject: `${table}.${name}`, noun, field: spaced(name) }
      : { subject: tool, noun, tool };
  }
  const subject = rule.replaceAll(".*", "");
  if (path.length > recordDepth) return { subject, noun, field: spaced(path.slice(recordDepth).join(" ")) };
  const meant = change.kind === "missing" ? expected : actual;
  return { subject, noun, row: before === undefined ? "added" : meant === undefined ? "removed" : "changed" };
}

function nounOf({ path, recordDepth = path.length - 1 }: Change): string {
  return singular(spaced(path[Math.max(recordDepth - 2, 0)] ?? ""));
}

function spaced(name: string): string {
  return wordsOf(name).join(" ");
}

function callOf({ tool, path, recordDepth = path.length - 1 }: Change): string {
  return `${tool} ${path.slice(0, recordDepth).join(" ")}`;
}

/** `wasCalled`: the same tool did write to the same record, so a missing call is a further one. */
function sentenceOf(change: Amiss, wasCalled: boolean): string {
  const {
    kind,
    path,
    format,
    tool = "",
    before,
    expected,
    actual,
    recordDepth = path.length - 1,
    byUser,
  } = change;
  const isMissing = kind === "missing";
  const told = (deed: string): string => {
    const sentence = `${isMissing ? "should have " : ""}${deed}, ${VERDICTS[kind]}.`;
    return byUser ? `The user ${sentence}` : upperFirst(sentence);
  };
  if (format === "file" || format === "patch") return told(`changed \`${path[0]}\``);
  const key = recordDepth > 1 ? (path[recordDepth - 1] ?? "") : "";
  const noun = nounOf(change);
  const record = key && `${noun} ${key.slice(key.indexOf("=") + 1)}`;
  if (format === "call")
    return told(
      `${deedPhrase(tool, record || undefined, isMissing ? "participle" : "past")}${isMissing && wasCalled ? " once more" : ""}`,
    );
  const meant = isMissing ? expected : actual;
  if (path.length <= recordDepth)
    return told(
      before === undefined
        ? `added ${withArticle(noun)}${rowText(meant)}`
        : `${meant === undefined ? "removed" : "changed"} ${record}`,
    );

  const owner = record || (recordDepth > 0 && noun ? `the ${noun}` : "");
  const field = `the ${spaced(path.slice(recordDepth).join(" "))}${owner && ` of ${owner}`}`;
  const sides = briefSides({ before, expected, actual });
  if (isMissing) return told(`changed ${field} to ${quoted(sides.expected)}`);
  // One list is the other with items added, so it has nothing of its own to show.
  if (kind === "wrong" && ONLY_SHARED.test(sides.actual ?? ""))
    return `Left ${quoted(sides.expected)} out of ${field}.`;
  if (kind === "wrong" && ONLY_SHARED.test(sides.expected ?? ""))
    return `Put ${quoted(sides.actual)} in ${field}, where it does not belong.`;
  if (kind === "wrong")
    return `Set ${field} to ${quoted(sides.actual)}. It should be ${quoted(sides.expected)}.`;
  return told(
    `changed ${field}${before === undefined ? "" : ` from ${quoted(sides.before)}`} to ${quoted(sides.actual)}`,
  );
}

function rowText(row: Json | undefined): string {
  if (!isJsonObject(row)) return "";
  const fields = Object.entries(row).slice(0, FIELDS_TOLD);
  return ` (${oneLine(fields.map(([name, held]) => `${spaced(name)} ${textOf(held)}`).join(", "), 120)})`;
}

function quoted(side: string | undefined): string {
  return side === undefined
    ? "nothing"
    : `\`${oneLine(side.replaceAll("\n", ", ").replaceAll("`", "'"), 80)}\``;
}
