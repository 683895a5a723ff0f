// Tokens, money and time under each provider's names. What is not stated stays unknown.
import type { Json } from "~/domain/json";
import type { Cost } from "~/domain/trial";
import { millisecondsOf } from "../spans/span";
import { asObject, asPositive } from "./fields";

/** The total of the amounts that are known; undefined when none is. */
export function sumKnown(amounts: (Json | undefined)[]): number | undefined {
  return asPositive(amounts.reduce<number>((sum, amount) => sum + (asPositive(amount) ?? 0), 0));
}

export function sumCosts(costs: Cost[]): Cost {
  return {
    tokens: sumKnown(costs.map((cost) => cost.tokens)),
    usd: sumKnown(costs.map((cost) => cost.usd)),
    seconds: sumKnown(costs.map((cost) => cost.seconds)),
  };
}

/** Input, cached or not, and output. Anthropic and Inspect count cached input apart; OpenAI includes it. */
export function tokensOf(value: Json | undefined): number | undefined {
  const usage = asObject(value);
  return (
    asPositive(usage.total_tokens ?? usage.total) ??
    sumKnown([usage.prompt_tokens, usage.completion_tokens]) ??
    sumKnown([
      usage.input_tokens,
      usage.output_tokens,
      usage.cache_read_input_tokens ?? usage.input_tokens_cache_read,
      usage.cache_creation_input_tokens ?? usage.input_tokens_cache_write,
    ])
  );
}

export function secondsBetween(start: Json | undefined, end: Json | undefined): number | undefined {
  if (typeof start !== "string" || typeof end !== "string") return undefined;
  return asPositive((Date.parse(end) - Date.parse(start)) / 1000);
}

/** For `metadata.startedAt`, from a time in any of the forms that logs use. */
export function startedAt(time: Json | undefined): string | undefined {
  return time ? (new Date(millisecondsOf(time)).toJSON() ?? undefined) : undefined;
}
