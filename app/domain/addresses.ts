export const DEFAULT_PORT = 4747;

export function projectPath(project: string, path = ""): string {
  return `/p/${encodeURIComponent(project)}${path}`;
}

/** The parameter in which a page is told which others were dropped from its address. */
export const IGNORED = "ignored";

export interface ReviewOptions {
  /** The end of the queue, after this trial. */
  finished?: boolean;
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
  { round, queue, step, tab, diff, finished }: ReviewOptions = {},
): string {
  const query = new URLSearchParams();
  if (round) query.set("round", String(round));
  if (queue) query.set("queue", queue.join("."));
  if (step !== undefined) query.set("step", String(step));
  if (tab) query.set("tab", tab);
  if (diff) query.set("diff", diff);
  if (finished) query.set("finished", "1");
  return `/review${trialId === null ? "" : `/${trialId}`}${query.size > 0 ? `?${query}` : ""}`;
}

const DATA_ADDRESS = /^(\/p\/[^/]+)\/data\//i;
const NO_PLACE_TO_LAND = /^\/(api|auth|sample|sign-in|sign-out)(?=[/?#]|$)/i;

/** Where to go after signing in: a page on this site, whatever was asked for. */
export function landingPage(wanted: string | null | undefined): string {
  if (!wanted || !/^\/(?![/\\])[^\p{Cc}]*$/u.test(wanted) || NO_PLACE_TO_LAND.test(wanted)) return "/";
  return DATA_ADDRESS.exec(wanted)?.[1] ?? wanted;
}
