import { createContext } from "react";
import type { EvidenceMark } from "~/domain/evidence-marks";

export interface OwnMarks {
  marks: EvidenceMark[];
  /** Adds a mark or takes it back. Absent where marks are only shown, as to a resolver. */
  toggle?: (mark: EvidenceMark) => void;
}

/** The marks on the trial on screen, for the conversation and the claims. */
export const MarksContext = createContext<OwnMarks>({ marks: [] });
