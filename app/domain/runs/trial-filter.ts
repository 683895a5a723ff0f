// The trial list's address, and the names of its choices. The schema is kept apart, so that no page has to load it.
import { LABEL_NAMES } from "../label";
import type { Split } from "../split";
import type { Status } from "../trial";
import type { TrialFilter } from "./trial-filter-schema";

export const CHOICES = {
  status: {
    finished: "Finished",
    limit: "Stopped at a limit",
    error: "Error",
    cancelled: "Cancelled",
  } satisfies Record<Status, string>,
  verdict: { pass: "Pass", fail: "Fail", error: "Error", unscored: "Unscored" },
  label: { ...LABEL_NAMES, disputed: "Disputed", any: "Labelled", none: "Not labelled" },
  suite: { capability: "Capability", regression: "Regression" },
  split: { dev: "Dev", test: "Test" } satisfies Record<Split, string>,
  show: {
    "claimed-but-failed": "Claimed success but failed",
    overruled: "Grader and people disagree",
    contradicted: "A claim is contradicted",
  },
  sort: {
    steps: "Most steps",
    turns: "Most turns",
    tokens: "Most tokens",
    usd: "Dearest",
    seconds: "Slowest",
  },
};

/** As a `family`: the tasks that have none. */
export const NO_FAMILY = "(none)";

export type { TrialFilter };

export function filterQuery(filter: TrialFilter & { page?: number }): string {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** The trial list, under `projectPath`. */
export function trialsPath(filter: TrialFilter & { page?: number }): string {
  return `/trials?${filterQuery(filter)}`;
}
