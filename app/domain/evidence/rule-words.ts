/** The values of the rules that are chosen from a list, by how they read. */
export const RULE_CHOICES = {
  ordered: { "order does not matter": false, "order matters": true },
  tools: { writes: "write", "only reads": "read" },
} as const;

/** How the value of a rule about keys, order or tools reads. Empty for none. */
export function ruleWords(value: unknown): string {
  if (Array.isArray(value)) return `by ${value.join(", ")}`;
  return (
    Object.entries({ ...RULE_CHOICES.ordered, ...RULE_CHOICES.tools }).find(
      ([, each]) => each === value,
    )?.[0] ?? ""
  );
}
