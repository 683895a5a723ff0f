import { z } from "zod";
import { StaleEdit } from "../saving";
import { ruleWords } from "./rule-words";
import type { EvidenceRules } from "./rules";
import type { Change } from "./types";

const name = z.string().trim().min(1, "Name a field, list or tool").max(300);
/** The value that the editor had before them, null for none. One that somebody has set since is not replaced unseen. */
const seen = z.union([z.array(z.string()), z.string(), z.boolean()]).nullish();

/** One rule, set or taken back (`null`). Edits rather than whole rule sets, so that two people never undo each other. */
export const ruleEditSchema = z.discriminatedUnion("rule", [
  z.object({ rule: z.enum(["ignore", "private"]), name, value: z.literal(true).nullable() }),
  z.object({
    rule: z.literal("keys"),
    name,
    seen,
    value: z.array(name).min(1, "Name the key's fields").max(16).nullable(),
  }),
  z.object({ rule: z.literal("ordered"), name, seen, value: z.boolean().nullable() }),
  z.object({ rule: z.literal("tools"), name, seen, value: z.enum(["read", "write"]).nullable() }),
]);

export type RuleEdit = z.infer<typeof ruleEditSchema>;

export function refuseStaleRule(rules: EvidenceRules, edit: RuleEdit): void {
  if (!("seen" in edit) || edit.seen === undefined) return;
  const current = Object.entries(rules[edit.rule] ?? {}).find(([other]) => other === edit.name)?.[1] as
    | RuleEdit["value"]
    | undefined;
  const [theirs, mine] = [ruleWords(current), ruleWords(edit.value)];
  if (current === undefined || [ruleWords(edit.seen), mine].includes(theirs)) return;
  throw new StaleEdit(
    { [edit.name]: theirs },
    `The rule for “${edit.name}” was set meanwhile to “${theirs}”. Yours, ${mine ? `“${mine}”` : "to remove it"}, is not saved. Save it again to replace that one.`,
  );
}

/** A rule that is set goes last, where it outranks older ones. */
export function withEdit(rules: EvidenceRules, { rule, name, value }: RuleEdit): EvidenceRules {
  if (rule === "ignore" || rule === "private") {
    const others = (rules[rule] ?? []).filter((other) => other !== name);
    return { ...rules, [rule]: value ? [...others, name] : others };
  }
  const others = Object.entries(rules[rule] ?? {}).filter(([other]) => other !== name);
  return { ...rules, [rule]: Object.fromEntries(value === null ? others : [...others, [name, value]]) };
}

/** The rule that ignores this field in every row of its table, and no other field. Undefined where none can. */
export function ignoreRuleOf({ rule, path, tool, format }: Omit<Change, "kind">): string | undefined {
  if (rule === undefined) return undefined;
  if (format === "file" || format === "patch") return `/${rule}`;
  // A rule on a whole row would hide its whole table. An edit, and the order of rows, are no fields.
  const isField = !/(?:^|\.)[*$]$/.test(rule) && path.at(-1) !== tool && path.at(-1) !== "(order)";
  return isField ? `$.${rule}` : undefined;
}
