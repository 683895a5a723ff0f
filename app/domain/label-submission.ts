import { z } from "zod";
import { MARK_KINDS, MAX_MARKS, MAX_QUOTE_LENGTH, REJECTABLE } from "./evidence-marks";
import { LABEL_VALUES, MAX_NOTE_LENGTH } from "./label";

export const marksSchema = z
  .array(
    z.object({
      kind: z.enum(MARK_KINDS),
      step: z.int().min(0).nullable(),
      quote: z.string().min(1).max(MAX_QUOTE_LENGTH),
      was: z.enum(REJECTABLE).optional(),
    }),
  )
  .max(MAX_MARKS);

/** What the review screen sends. The verdict, note and modes are committed together. */
export const labelSubmissionSchema = z.object({
  /** Random, and the same on every retry. */
  key: z.string().min(8).max(100),
  /** Who was at the screen. A label that waited in a browser is never filed under the next person to use it. */
  personId: z.int(),
  trialId: z.int(),
  trialHash: z.string().max(100),
  roundId: z.int().nullable(),
  /** Null takes the label back. */
  verdict: z.enum(LABEL_VALUES).nullable(),
  note: z.string().max(MAX_NOTE_LENGTH).default(""),
  /** Absent keeps the modes that this reviewer gave the trial before, so that reading it again loses none. */
  modes: z.array(z.string().max(200)).max(50).optional(),
  /** Those of `modes` that were not chosen just now. One that has been retired meanwhile stays retired. */
  keptModes: z.array(z.string().max(200)).max(50).optional(),
  /** On an undo: the keys of what this page sent for the trial. It is refused if it would touch any other label. */
  ownKeys: z.array(z.string().max(100)).max(1000).optional(),
  step: z.int().min(0).nullable().default(null),
  marks: marksSchema.optional(),
  /** `labelFields` of the label that this one replaces, as the page had it. Words given elsewhere since are not lost unseen. */
  seen: z.record(z.string(), z.string()).optional(),
  /** The key of what the page last sent for the trial. */
  follows: z.string().max(100).optional(),
  /** The versions that were on the screen; the current ones when absent. */
  rubricVersion: z.int().min(0).optional(),
  cardVersion: z.int().min(0).optional(),
  seconds: z.number().min(0).nullable().default(null),
});

export type LabelSubmission = z.infer<typeof labelSubmissionSchema>;
