import { lazy, type ReactNode, Suspense, useDeferredValue } from "react";
import type { RowAddress } from "~/services/evidence/evidence-rows";
import type { Comparison } from "~/services/evidence/row-detail";
import { Notice } from "../ui/notice";
import { OrElse } from "../ui/or-else";
import type { EvidenceProps } from "./evidence-props";
import { useFetched } from "./use-fetched";

// diff2html is fetched when a diff is first drawn.
const DrawnDiff = lazy(() => import("./drawn-diff"));

const LOADING = <p className="px-3.5 py-1.5 text-xs text-muted">Loading…</p>;

interface DiffProps {
  /** Null when it is too large to draw. */
  patch: string | null;
  split: boolean;
}

/** Drawn after the rest of the screen, so that the next trial never waits for it. */
export function Diff(props: DiffProps): ReactNode {
  const isDue = useDeferredValue(true, false);
  return (
    <OrElse
      fallback={<pre className="px-3.5 py-1.5 text-xs wrap-anywhere whitespace-pre-wrap">{props.patch}</pre>}
    >
      <Suspense fallback={LOADING}>{isDue && <DrawnDiff {...props} />}</Suspense>
    </OrElse>
  );
}

interface ComparisonsProps extends Pick<EvidenceProps, "trialId" | "evidence"> {
  address: RowAddress;
  split: boolean;
  /** All of them, unless told. */
  only?: "goal" | "agent";
}

/** A file or a long value from the server, line by line. */
export function Comparisons({ trialId, evidence, address, split, only }: ComparisonsProps): ReactNode {
  const query = `list=${address.list}&index=${address.index}`;
  const { value, fault } = useFetched<Comparison[]>(`/data/trials/${trialId}/change?${query}`, evidence);
  if (fault) return <Notice tone="error">{fault}</Notice>;
  if (!value) return LOADING;
  return value
    .filter(({ ofGoal = false }) => !only || ofGoal === (only === "goal"))
    .map(({ title, patch }) => (
      <figure key={title}>
        {only !== "agent" && <figcaption className="px-3.5 py-1 text-xs text-muted">{title}</figcaption>}
        <Diff patch={patch} split={split} />
      </figure>
    ));
}
