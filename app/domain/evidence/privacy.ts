import { tryParseExact } from "../exact-json";
import { isJsonObject, type Json } from "../json";
import { findSensitive, type Sensitive } from "../masking/sensitive";
import { SNAPSHOT_ROLES } from "../state";
import type { Trial } from "../trial";
import { type Place, ruleBook, within } from "./place";
import type { EvidenceRules } from "./rules";
import { dataOf } from "./snapshots";
import type { Actual } from "./types";
import { isKeyedRow, textOf } from "./values";

/** The values that a trial's private fields hold, in its states, calls and results. */
export function privateValues({ state, steps }: Trial, rules: EvidenceRules): Set<string> {
  if (!rules.private?.length) return new Set();
  const secret = ruleBook({ ignore: rules.private });
  const values = new Set<string>();
  const collect = (value: Json | undefined, place: Place, inPrivate = false): void => {
    const isPrivate = inPrivate || secret.ignores(place);
    if (Array.isArray(value)) {
      for (const item of value) collect(item, within(place, "", true), isPrivate);
    } else if (isJsonObject(value)) {
      for (const [name, held] of Object.entries(value))
        collect(held, within(place, name, isKeyedRow(name, held)), isPrivate);
    } else if (isPrivate && value !== undefined && value !== null && value !== "") {
      values.add(textOf(value));
    }
  };
  for (const role of SNAPSHOT_ROLES) collect(dataOf(state[role]), null);
  for (const call of state.expectedCalls ?? []) collect(call.arguments, within(null, call.name));
  for (const step of steps) {
    if (step.kind !== "tool") continue;
    for (const value of [step.arguments, tryParseExact(step.result ?? "")])
      collect(value, within(null, step.name));
  }
  return values;
}

/** The keys, email addresses, phone and card numbers in a trial, where a field's name may be all that gives one away. */
export function sensitiveValues({ steps }: Trial, { changes }: Actual): Sensitive[] {
  const texts = [
    ...steps.flatMap((step) =>
      step.kind === "tool"
        ? [textOf(step.arguments), step.result ?? ""]
        : step.kind === "raw"
          ? []
          : step.text,
    ),
    ...changes.flatMap(({ path, before, expected, actual }) =>
      [before, expected, actual].flatMap((value) =>
        value === undefined ? [] : `${path.at(-1)}: ${textOf(value)}`,
      ),
    ),
  ];
  // In JSON, the n of a line break would join the value after it.
  return texts.flatMap((text) => findSensitive(text.replace(/\\[nt]/g, " ")));
}
