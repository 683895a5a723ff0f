// Apart from purged.ts, which pages load.
import { z } from "zod";
import type { PurgedFigures } from "./purged";

const count = z.int32().nonnegative();
const counted = count.nullable();

export const purgedFiguresSchema: z.ZodType<PurgedFigures> = z
  .object({
    steps: count,
    turns: count,
    toolCalls: count,
    stance: z.enum(["done", "partial", "not-done", "none"]).nullable(),
    claimedSuccess: z.boolean().nullable(),
    matchesGoal: z.boolean().nullable(),
    claims: counted,
    supportedClaims: counted,
    contradictedClaims: counted,
  })
  .describe("The figures that a purged trial kept. It has no steps or state. Null is unknown");
