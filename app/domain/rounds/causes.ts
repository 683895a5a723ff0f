import type { Cause } from "../label";

/** Each cause of a disagreement, and what keeps it from happening again. */
export const CAUSE_WORDS: Record<Cause, { name: string; remedy: string }> = {
  slip: { name: "A reviewer’s slip", remedy: "Nothing to change." },
  "unclear-task": { name: "Unclear task", remedy: "Write or sharpen the done sentence." },
  "wrong-goal": { name: "The goal is wrong", remedy: "Correct the goal state in the harness." },
  "unclear-rubric": { name: "Unclear rubric", remedy: "Add the case to the rubric." },
  "loophole-allowed": { name: "Another route, and fair", remedy: "Let the goal accept this route." },
  "loophole-not-allowed": { name: "A loophole, not fair", remedy: "Close it in the task or its checks." },
  infrastructure: { name: "The test broke", remedy: "Repair the environment and run the trial again." },
};
