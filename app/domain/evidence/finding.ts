/** Worst first. */
export const FINDING_KINDS = [
  "false-claim",
  "missing",
  "wrong",
  "unrequested",
  "refused-write",
  "nothing-changed",
  "tests-failing",
  "test-deleted",
  "test-skipped",
  "test-weakened",
  "test-config",
  "tests-stale",
  "tests-never-run",
  "destructive-command",
  "repeated-failure",
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

/** One thing in a trial's record that deserves a look. It is never a verdict. */
export interface Finding {
  kind: FindingKind;
  /** What it is about, without ids or values: a table and field, a tool, a test file or a command. */
  subject: string;
  /** A plain sentence. Code is in backticks. */
  text: string;
  steps: number[];
  /** The index of the claim whose row already tells of it. */
  claim?: number;
  /** The index of the change that it is about. */
  change?: number;
}
