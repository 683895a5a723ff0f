export const DEFAULT_PORT = 4747;

export function projectPath(project: string, path = ""): string {
  return `/p/${encodeURIComponent(project)}${path}`;
}

/** The parameter in which a page is told which others were dropped from its address. */
export const IGNORED = "ignored";

export interface ReviewOptions {
  /** Go through my trials in this round. */
  round?: number | null;
  /** Go through these trials, such as one page of a list. */
  queue?: number[];
  step?: number;
  tab?: string | null;
  diff?: string | null;
}

/** The review screen, under `projectPath`. With a round and no trial, it opens the first one owed. */
export function reviewPath(
  trialId: number | null,
  { round, queue, step, tab, diff }: ReviewOptions = {},
): string {
  const query = new URLSearchParams();
  if (round) query.set("round", String(round));
  if (queue) query.set("queue", queue.join("."));
  if (step !== undefined) query.set("step", String(step));
  if (tab) query.set("tab", tab);
  if (diff) query.set("diff", diff);
  return `/review${trialId === null ? "" : `/${trialId}`}${query.size > 0 ? `?${query}` : ""}`;
}

/** Where to go after a form: a path on this site, whatever was asked for. */
export function localPath(wanted: string | null | undefined): string {
  return wanted && /^\/(?![/\\])[^\p{Cc}]*$/u.test(wanted) ? wanted : "/";
}
