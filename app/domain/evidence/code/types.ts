import type { Finding } from "../finding";
import type { Output } from "./calls/output";

export type FileChangeKind = "added" | "edited" | "deleted" | "renamed";

/** How one file differs at the end. */
export interface FileChange {
  /** From the project's root, where that is known. */
  path: string;
  change: FileChangeKind;
  /** The old path of a renamed file. */
  from?: string;
  isTest: boolean;
  /** The calls that touched it. */
  steps: number[];
  /** A unified diff of this file alone, where the record shows its lines. */
  patch?: string;
  /** Counts of lines, where they are known. */
  added?: number;
  removed?: number;
  /** What a diff cannot show, such as "binary" or "made executable". */
  note?: string;
}

/** One call's change to one file, be it a scratch file or one that was later put back. */
export interface FileEdit extends Pick<FileChange, "path" | "change" | "from" | "added" | "removed"> {
  step: number;
  /** `sed` and scripts succeed whether or not they change anything. Absent where the change is certain or was seen. */
  effect?: "unseen" | "none";
}

/** One use of a test runner. A count is null when the output does not show it. */
export interface TestRun {
  step: number;
  command: string;
  /** A runner that could not start has failed. */
  result: "passed" | "failed" | "unknown";
  passed: number | null;
  failed: number | null;
  skipped: number | null;
  /** No file, folder, name or filter narrowed it. */
  wholeSuite: boolean;
  /** The names of the failing tests, as far as the output gives them. */
  failures: string[];
}

/** What a coding agent did. */
export interface CodeWork {
  /** The net changes at the end. */
  files: FileChange[];
  filesFrom: "patch" | "snapshot" | "calls" | null;
  /** Why `files` may be incomplete, as a sentence; null when it is whole. */
  filesIncomplete: string | null;
  edits: FileEdit[];
  testRuns: TestRun[];
  /** A source or test file changed after the last test run; null without one. */
  editedSinceTests: boolean | null;
}

/** Whether a call only looked, is known to have changed files, or ran something whose effects are unseen. */
export type StepUse = "read" | "write" | "unknown";

/** A simple command that ran, without wrappers such as `sudo`, `timeout` or `npx`. */
export interface RanCommand {
  step: number;
  words: string[];
  /** Null when the record does not tell, as when its output was piped on. */
  succeeded: boolean | null;
}

/** How the tests stood at some step. */
export interface TestStanding {
  state: "never-run" | "unknown" | "failing" | "stale" | "passing";
  /** The runs that decide it. */
  runs: TestRun[];
  /** Plain sentences that cite steps as "(step 22)". Code is in backticks. */
  text: string;
  /** Every failure that stands was also seen with the agent's changes stashed. */
  failedBefore?: true;
}

export interface Code {
  work: CodeWork;
  /** The changed files that a rule keeps out of `work.files`. Claims are held against them all the same. */
  ignored: FileChange[];
  /** The calls that are a shell, an editor or a file tool. */
  steps: Map<number, StepUse>;
  commands: RanCommand[];
  /** The output of each shell call, with what later calls collected of it. */
  outputs: Map<number, Output>;
  /** Tests that were deleted, skipped or weakened, changes to their configuration, and destructive commands. */
  concerns: Finding[];
  /** `named` are the test files or names that a claim speaks of. */
  testsAt(step: number, named?: string[]): TestStanding;
}

export function emptyCodeWork(): CodeWork {
  return {
    files: [],
    filesFrom: null,
    filesIncomplete: null,
    edits: [],
    testRuns: [],
    editedSinceTests: null,
  };
}
