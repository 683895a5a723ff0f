import { type EvidenceMark, markName } from "./evidence-marks";
import type { Version } from "./saving";

export const LABEL_VALUES = ["pass", "fail", "unsure"] as const;
export type LabelValue = (typeof LABEL_VALUES)[number];

/** What people have said of a trial that they have read: its final label, or an open disagreement. */
export type Answer = LabelValue | "disputed";

export const LABEL_NAMES: Record<LabelValue, string> = { pass: "Pass", fail: "Fail", unsure: "Can’t tell" };

/** Generated labels are `simulated`, and say so wherever they are shown or exported. */
export const LABEL_SOURCES = ["review", "import", "simulated"] as const;
export type LabelSource = (typeof LABEL_SOURCES)[number];

export const CAUSES = [
  "slip",
  "unclear-task",
  "wrong-goal",
  "unclear-rubric",
  "loophole-allowed",
  "loophole-not-allowed",
  "infrastructure",
] as const;
/** Why two reviewers disagreed. */
export type Cause = (typeof CAUSES)[number];

/** One reviewer's latest label on a trial, as it is shown and exported. */
export interface LabelRecord {
  reviewer: string;
  verdict: LabelValue;
  note: string;
  modes: string[];
  /** The first failing step. */
  step: number | null;
  /** Absent if there are none. */
  marks?: EvidenceMark[];
  blind: boolean;
  /** Their blind label, if they gave one. It differs from `verdict` if they changed that afterwards. */
  blindVerdict: LabelValue | null;
  sawGoal: boolean;
  rubricVersion: number;
  source: LabelSource;
  at: string;
}

export interface ResolutionRecord {
  reviewer: string;
  verdict: LabelValue;
  cause: Cause;
  note: string;
  rubricVersion: number;
  at: string;
}

/** What people decided about one trial. */
export interface ReviewRecord {
  labels: LabelRecord[];
  resolution: ResolutionRecord | null;
}

export const MAX_NOTE_LENGTH = 10_000;

/** A reviewer's own label, as the verdict bar edits it. */
export type OwnLabel = Required<Pick<LabelRecord, "verdict" | "note" | "modes" | "step" | "marks">>;

/** A label in words, part by part. */
export function labelFields({ verdict, note, modes, step, marks }: OwnLabel): Version {
  return {
    Verdict: LABEL_NAMES[verdict],
    Note: note,
    Modes: modes.toSorted().join(", "),
    "First failing step": String(step ?? ""),
    Marks: marks.map((mark) => `${markName(mark)}: ${mark.quote}`).join("\n"),
  };
}

type Given = Pick<LabelRecord, "blind" | "sawGoal"> & { verdict: LabelValue | null; roundId: number | null };

/** A note or a mode that is added after seeing the answers leaves a blind label blind. A changed verdict does not. */
export function blindnessOf(
  latest: Given & { source: LabelSource },
  blind: Given | null | undefined,
): Pick<LabelRecord, "blind" | "blindVerdict" | "sawGoal"> {
  const amended =
    latest.source === "review" &&
    blind?.verdict === latest.verdict &&
    [null, blind.roundId].includes(latest.roundId);
  const { blind: isBlind, sawGoal } = amended ? blind : latest;
  return { blind: isBlind, blindVerdict: blind?.verdict ?? null, sawGoal };
}
