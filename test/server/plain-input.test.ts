import { expect, test } from "vitest";
import { z } from "zod";
import { ruleEditSchema } from "~/domain/evidence/rule-edit";
import { parsePlainly } from "~/server/plain-input";

const form = z.object({
  name: z.string().max(2000),
  hideGoal: z.enum(["on"]),
  size: z.coerce.number().int().min(1),
});
const good = { name: "", hideGoal: "on", size: "6" };

test.each([
  [{ name: undefined }, "“name” is missing."],
  [{ name: "x".repeat(2001) }, "“name” can be at most 2,000 characters."],
  [{ hideGoal: "maybe" }, "“hide goal” is not one of the choices."],
  [{ size: "six" }, "“size” must be a number."],
  [{ size: "1.5" }, "“size” must be a whole number."],
  [{ size: "0", name: [] }, "“name” could not be understood. “size” must be at least 1."],
])("fault %# of a form is a plain sentence", (fault, sentence) => {
  expect(() => parsePlainly(form, { ...good, ...fault })).toThrow(
    expect.objectContaining({ message: sentence }),
  );
});

test("a blank rule gets its schema's own words, and nothing else", () => {
  expect(() => parsePlainly(ruleEditSchema, { rule: "private", name: " ", value: true })).toThrow(
    expect.objectContaining({ message: "Name a field, list or tool." }),
  );
});
