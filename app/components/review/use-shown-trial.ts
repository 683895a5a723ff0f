import { useEffect, useEffectEvent, useState } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";

const ADDRESS_FOLLOWS_MS = 100;

/** A trial, or the end of the queue after it. */
export interface Place {
  trialId: number;
  finished?: boolean;
}

export interface ShownTrial extends Place {
  /** The step that the address links to. */
  linkedStep: number | null;
  show: (place: Place) => void;
}

/**
 * The trial on screen. It changes at once, and the address follows after the paint, which the router would delay.
 * With `retraces`, the browser's Back goes to the trial before; without, it leaves for the list that led here.
 */
export function useShownTrial(addressOf: (place: Place) => string, retraces: boolean): ShownTrial {
  const navigate = useNavigate();
  const [query] = useSearchParams();
  const inAddress = { trialId: Number(useParams().trialId), finished: query.has("finished") };
  const step = query.get("step") ?? "";
  const [wanted, setWanted] = useState<Place>();
  if (wanted?.trialId === inAddress.trialId && Boolean(wanted.finished) === inAddress.finished)
    setWanted(undefined);

  const follow = useEffectEvent(
    (place: Place) => void navigate(addressOf(place), { replace: !retraces, preventScrollReset: true }),
  );
  useEffect(() => {
    if (!wanted) return undefined;
    const timer = window.setTimeout(() => follow(wanted), ADDRESS_FOLLOWS_MS);
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("popstate", () => setWanted(undefined), { signal });
    // Following after a link has been clicked would cancel the move to its page.
    const followFirst = ({ target }: MouseEvent): void => {
      if (!(target instanceof Element && target.closest("a"))) return;
      clearTimeout(timer);
      follow(wanted);
    };
    addEventListener("click", followFirst, { signal, capture: true });
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, [wanted]);

  return {
    ...(wanted ?? inAddress),
    linkedStep: !wanted && /^\d+$/.test(step) ? Number(step) : null,
    show: setWanted,
  };
}
