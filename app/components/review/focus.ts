/** What the reviewer has selected. The evidence panels and the transcript both follow it. */
export interface Focus {
  /** The transcript's current step. Null leaves it at the agent's closing message. */
  step: number | null;
  /** An index into the claims. */
  claim: number | null;
}

/** The step that the conversation shows as current, whatever an address asked for. Null if it has none. */
export function currentStepOf(
  { step }: Focus,
  { marks, opensAt }: { marks: string; opensAt: number },
): number | null {
  return marks === "" ? null : Math.max(Math.min(step ?? opensAt, marks.length - 1), 0);
}
