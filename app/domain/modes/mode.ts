import type { Version } from "../saving";

export const SEVERITIES = ["low", "medium", "high"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What a person can say about a failure mode. */
export interface ModeDetails {
  name: string;
  definition: string;
  severity: Severity | null;
}

/** A mode as it stood at one time, which is what an undo restores. */
export interface ModeState extends ModeDetails {
  id: number;
  /** False once it is merged into another, or retired. */
  active: boolean;
  /** Its earlier names and those of the modes merged into it. Tagging by one of these finds it. */
  aliases: string[];
}

export type ModeChangeKind = "create" | "edit" | "merge" | "split" | "retire" | "sort" | "undo";

/** A mode as its form shows it. */
export function modeFields({ name, definition, severity }: ModeDetails): Version {
  return { name, definition: definition.replaceAll("\r\n", "\n"), severity: severity ?? "" };
}
