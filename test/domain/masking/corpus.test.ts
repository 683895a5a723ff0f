// The logs' own field names say what a value is. The mask is given each value alone, without that name.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { findSensitive } from "~/domain/masking/sensitive";
import { corpusPath, noCorpus } from "../../support/corpus";

const FIELDS = {
  email: /^(?:\w+_)?email$/,
  phone: /^phone(?:_number)?$/,
  harmless:
    /(?:^|_)(?:ids?|uuid|price|amount|balance|total|cost|date|dob|at|time|timestamp|nano|zip|imei)$|^(?:flight|ticket|confirmation|order)_number$/,
};

function valuesByField(): Record<keyof typeof FIELDS, string[]> {
  const found = { email: new Set<string>(), phone: new Set<string>(), harmless: new Set<string>() };
  const collect = (text: string): void => {
    for (const [, name, value] of text.matchAll(/"(\w+)": ?\[?"?([^"\\,\]}\n]{5,80})/g))
      for (const [kind, field] of Object.entries(FIELDS)) if (field.test(name)) found[kind].add(value);
  };
  for (const file of readdirSync(corpusPath(), { recursive: true, encoding: "utf8" }))
    if (/\.jsonl?$/.test(file)) collect(readFileSync(corpusPath(file), "utf8").replaceAll('\\"', '"'));
  return {
    email: [...found.email].filter((value) => /\w@/.test(value)),
    phone: [...found.phone].filter((value) => /\d{3}/.test(value)),
    harmless: [...found.harmless].filter((value) => !value.includes("@")),
  };
}

describe.skipIf(noCorpus)("masking on real logs", () => {
  it("finds email addresses and phone numbers whole, and touches no id, amount or date", () => {
    const { email, phone, harmless } = valuesByField();
    const isFound = (kind: string, value: string): boolean =>
      findSensitive(`It is ${value}.`).some((each) => each.kind === kind && each.value === value);
    expect(Math.min(email.length, phone.length, harmless.length / 50)).toBeGreaterThan(200);
    // One address has no dot in its domain.
    expect(email.filter((value) => !isFound("email", value))).toEqual([expect.stringMatching(/@\w+$/)]);
    expect(phone.filter((value) => !isFound("phone", value))).toEqual([]);
    expect(harmless.filter((value) => findSensitive(`It is ${value}.`).length > 0)).toEqual([]);
  });
});
