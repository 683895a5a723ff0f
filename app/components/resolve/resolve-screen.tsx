import { type ReactNode, useMemo, useState } from "react";
import { useNavigate } from "react-router";
import { count } from "~/domain/format";
import type { ResolveView, TrialView } from "~/services/review/trial-view";
import type { Within } from "~/services/rounds/find-round";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import type { Focus } from "../review/focus";
import { MarksContext } from "../review/marks-context";
import { TrialPanes } from "../review/trial-panes";
import { Page } from "../ui/page";
import { PageLink, PrimaryLink } from "../ui/page-link";
import { Empty } from "../ui/panel";
import { useKey } from "../ui/use-key";
import { ResolutionBar } from "./resolution-bar";
import { Sides } from "./sides";
import { resolvePath } from "./unresolved";

export function ResolveScreen({ within, trialIds, current }: ResolveView & { within: Within }): ReactNode {
  const path = useProjectPath();
  const navigate = useNavigate();
  const mayResolve = useVisitor().may("reviewer");
  const index = trialIds.indexOf(current?.view.id ?? 0);
  const [previous, next] = [trialIds[index - 1], trialIds[index + 1]];
  const open = (id?: number): void => {
    if (id !== undefined) void navigate(path(resolvePath(within, id)), { replace: true });
  };
  useKey("[", () => open(previous));
  useKey("]", () => open(next));

  const back = within.roundId
    ? { to: `/rounds/${within.roundId}`, name: "Back to the round" }
    : { to: `/agreement${within.runId ? `?run=${within.runId}` : ""}`, name: "See agreement" };
  if (!current) {
    return (
      <Page title="Resolve">
        <Empty action={<PrimaryLink to={back.to}>{back.name}</PrimaryLink>}>
          No disagreement is left to resolve.
        </Empty>
      </Page>
    );
  }

  const { view, stored } = current;
  const step = (id: number | undefined, name: string, key: string): ReactNode => (
    <button
      type="button"
      className="hover:underline disabled:invisible max-sm:disabled:hidden"
      disabled={id === undefined}
      onClick={() => open(id)}
    >
      {name} <kbd aria-hidden>{key}</kbd>
    </button>
  );
  return (
    <main className="flex h-[calc(100dvh-5.25rem)] min-h-[560px] flex-col lg:h-[calc(100dvh-2.625rem)]">
      <title>Resolve · Readback</title>
      <div className="flex min-h-0 flex-1 flex-col">
        <div className="flex shrink-0 flex-wrap items-center gap-x-5 px-5 pt-3 text-muted">
          <strong className="font-semibold text-ink">
            {index < 0
              ? "A resolved disagreement"
              : `Disagreement ${count(index + 1)} of ${count(trialIds.length)}`}
          </strong>
          {step(previous, "Previous", "[")}
          {step(next, "Next", "]")}
          <PageLink className="link ml-auto" to={back.to}>
            {back.name}
          </PageLink>
        </div>
        <Disagreement key={view.id} view={view} />
      </div>
      {mayResolve && (
        <ResolutionBar
          key={view.id}
          trialId={view.id}
          stored={stored}
          next={next}
          earlier={view.answers?.review?.resolution ?? null}
        />
      )}
    </main>
  );
}

function Disagreement({ view }: { view: TrialView }): ReactNode {
  const [focus, setFocus] = useState<Focus>({ step: null, claim: null });
  const theirs = useMemo(
    () => ({ marks: view.answers?.review?.labels.flatMap(({ marks = [] }) => marks) ?? [] }),
    [view],
  );
  return (
    <MarksContext value={theirs}>
      <TrialPanes view={view} focus={focus} onFocus={setFocus}>
        {view.answers && <Sides answers={view.answers} onFocus={setFocus} />}
      </TrialPanes>
    </MarksContext>
  );
}
