import { isJsonObject, type Json, type JsonObject } from "~/domain/json";
import { KEY_SHAPES } from "~/domain/masking/sensitive";

/** Matched against a key in snake case. `max_tokens` and `cache_key` are not secrets. */
const SECRET_KEY =
  /(?:^|_)(?:(?:api|access|secret|private|subscription|account|license|master|signing|auth|openai|anthropic)_?keys?(?:_id)?|(?<!(?:max|per|eos|bos|pad|stop|first|next|page)_)token|secrets?|password|passwd|passphrase|credentials?|authorization|auth|bearer|cookies?|connection_string)$/;
const SECRET_VARIABLE = /^[A-Z\d_]+_KEY$/;

/** Drops the fields that hold credentials, at any depth, and masks keys inside text. */
export function withoutCredentials(object: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(object)
      .filter(([key, value]) => !holdsSecret(key, value))
      .map(([key, value]) => [key, cleaned(value)]),
  );
}

export function maskCredentials(text: string): string {
  return text.length < 12
    ? text
    : KEY_SHAPES.reduce((masked, pattern) => masked.replace(pattern, "[removed]"), text);
}

function holdsSecret(key: string, value: Json): boolean {
  if (typeof value === "boolean" || typeof value === "number") return false;
  const snake = key
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[-. ]/g, "_")
    .toLowerCase();
  return SECRET_KEY.test(snake) || SECRET_VARIABLE.test(key);
}

function cleaned(value: Json): Json {
  if (typeof value === "string") return maskCredentials(value);
  if (Array.isArray(value)) return value.map(cleaned);
  return isJsonObject(value) ? withoutCredentials(value) : value;
}
