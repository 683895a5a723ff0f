// The filters of a list of trials. The Trials page, `trial list`, the API and every export take them from here.
import { z } from "zod";
import { Refusal } from "../refusal";
import { CHOICES, NO_FAMILY } from "./trial-filter";

const MAX_LENGTH = 1000;

const text = z
  .string()
  .max(MAX_LENGTH, `It can be at most ${MAX_LENGTH} characters long.`)
  // PostgreSQL refuses this character.
  .overwrite((value) => value.replaceAll("\0", ""));

function oneOf<Choice extends string>(names: Record<Choice, string>): z.ZodEnum<{ [Name in Choice]: Name }> {
  const choices = Object.keys(names) as Choice[];
  return z.enum(choices, `It must be one of: ${choices.join(", ")}.`);
}

const flag = z.stringbool("It must be true or false.");

const time = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true, local: true })],
  "It must be a date such as 2026-03-31, or a time such as 2026-03-31T09:00:00Z.",
);

export const trialFilterSchema = z
  .object({
    q: text.describe('only trials whose steps and notes hold all these words; also "a phrase" and begin*'),
    system: flag.describe("search system prompts too"),
    run: text.describe("only this run"),
    archived: flag.describe("take in archived runs"),
    since: time.describe("only trials from this date or time on: their own, or else their import's"),
    show: oneOf(CHOICES.show).describe("only trials that deserve a look for this reason"),
    verdict: oneOf(CHOICES.verdict).describe("only trials with this outcome by the main grader"),
    label: oneOf(CHOICES.label).describe("only trials with this final label"),
    pattern: text.describe("only the trials of this pattern, by the id that its report gives"),
    mode: text.describe("only trials with this failure mode"),
    round: text.describe("only the trials of this round"),
    status: oneOf(CHOICES.status).describe("only trials that stopped this way"),
    task: text.describe("only this task"),
    family: text.describe(`only tasks of this family, or of ${NO_FAMILY}`),
    suite: oneOf(CHOICES.suite).describe("only tasks of this suite"),
    split: oneOf(CHOICES.split).describe("only tasks on this side of the split"),
    tool: text.describe("only trials that called this tool"),
    metadata: text
      .regex(/^[^=]+=/, "Write it as key=value, such as region=eu.")
      .describe("only trials with this metadata, as key=value"),
    warning: text.describe("only the trials behind this warning of the run's report"),
    sort: oneOf(CHOICES.sort).describe("put the highest first"),
  })
  .partial();

export type TrialFilter = z.output<typeof trialFilterSchema>;

export const FILTER_NAMES = trialFilterSchema.keyof().options;

type Named = "run" | "mode" | "round";

/** A filter as services take it: text is a name, as commands and the API give it, and a number is an id. */
export type TrialQuery = Omit<TrialFilter, Named> & Partial<Record<Named, string | number>>;

/** A value that is no choice is refused, since passing over it would list trials that were not asked for. */
export function parseFilter(address: URLSearchParams): TrialFilter {
  const parsed = trialFilterSchema.safeParse(
    Object.fromEntries([...address].filter(([, value]) => value.trim() !== "")),
  );
  const [issue] = parsed.error?.issues ?? [];
  if (issue) throw new Refusal(`“${String(issue.path[0])}” cannot be used. ${issue.message}`);
  return parsed.data ?? {};
}

/** In a page's address, digits are an id. */
export function addressedQuery(filter: TrialFilter): TrialQuery {
  const idOrName = (given?: string): string | number | undefined =>
    given && /^\d+$/.test(given) ? Number(given) : given;
  return { ...filter, run: idOrName(filter.run), mode: idOrName(filter.mode), round: idOrName(filter.round) };
}

/** The moment that `since` names. Without a zone, it is in this machine's. */
export function sinceTime(since: string): number {
  return Date.parse(since.includes("T") ? since : `${since}T00:00`);
}
