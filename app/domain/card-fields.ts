import type { Version } from "./saving";

type Edited = Partial<Record<"done" | "lookHere" | "family" | "suite", string | null>>;

/** A card as its form shows it. A task with no suite counts as a capability. */
export function cardFields({ done, lookHere, family, suite }: Edited): Version {
  return { done: done ?? "", lookHere: lookHere ?? "", family: family ?? "", suite: suite ?? "capability" };
}
