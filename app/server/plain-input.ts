// What is wrong with a form or an address, for a reader who has never met a schema.
import type { z } from "zod";
import { count } from "~/domain/format";
import { Refusal } from "~/domain/refusal";

/** A schema's own message is kept: it was written for people. */
export function parsePlainly<Input>(schema: z.ZodType<Input>, value: unknown): Input {
  const parsed = schema.safeParse(value, { error: (issue) => `${fieldOf(issue)} ${faultOf(issue)}.` });
  if (parsed.success) return parsed.data;
  const sentences = new Set(parsed.error.issues.map(({ message }) => message.replace(/\.?$/, ".")));
  throw new Refusal([...sentences].join(" "));
}

function fieldOf({ path = [] }: z.core.$ZodRawIssue): string {
  const name = path.findLast((part) => typeof part === "string");
  return name ? `“${name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase()}”` : "What was sent";
}

function faultOf(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined || issue.input === "") return "is missing";
  if (issue.code === "too_big") return `can be at most ${amount(issue.maximum, issue.origin)}`;
  if (issue.code === "too_small")
    return `must be ${issue.inclusive ? "at least" : "more than"} ${amount(issue.minimum, issue.origin)}`;
  if (issue.code === "invalid_type" && issue.expected === "number") return "must be a number";
  if (issue.code === "invalid_type" && issue.expected === "int") return "must be a whole number";
  if (issue.code === "invalid_value") return "is not one of the choices";
  return "could not be understood";
}

const UNITS: Record<string, string> = { string: " characters", array: " entries", file: " bytes" };

function amount(limit: number | bigint, origin: string): string {
  return count(Number(limit)) + (UNITS[origin] ?? "");
}
