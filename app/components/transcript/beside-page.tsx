import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { reviewPath } from "~/domain/addresses";
import { plural } from "~/domain/format";
import { WAS_PURGED } from "~/domain/purged";
import type { Beside, Side, SideWrite } from "~/services/transcript/beside";
import type { Focus } from "../review/focus";
import { Page } from "../ui/page";
import { ButtonLink, PageLink, PrimaryLink } from "../ui/page-link";
import { Empty } from "../ui/panel";
import { VerdictMark } from "../ui/verdict-mark";
import { Transcript } from "./transcript";

export function BesidePage({ beside }: { beside: Beside }): ReactNode {
  const [, setQuery] = useSearchParams();
  const [keysOn, setKeysOn] = useState(0);
  if (beside.state === "blind") {
    return (
      <Page title="Side by side">
        <Empty action={<PrimaryLink to={reviewPath(beside.owedId)}>Label the trial</PrimaryLink>}>
          You owe a blind label on this trial. It can be compared with another once you have given it.
        </Empty>
      </Page>
    );
  }
  if (beside.state === "purged") {
    return (
      <Page title="Side by side">
        <Empty action={<ButtonLink to={reviewPath(beside.trialId)}>See what was kept</ButtonLink>}>
          {WAS_PURGED}
        </Empty>
      </Page>
    );
  }
  const { sides, passing, instruction } = beside;
  const other = sides[1];
  return (
    <main className="flex h-[calc(100dvh-3.25rem)] min-h-[560px] flex-col gap-3 px-5 py-3">
      <title>Side by side · Readback</title>
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-80">
          <h1 className="text-base font-semibold">Side by side</h1>
          <p className="line-clamp-2 text-muted" dir="auto" title={instruction}>
            {instruction}
          </p>
        </div>
        {passing.some(({ id }) => id !== other?.id) && (
          <label className="flex items-center gap-2 text-muted">
            Passing trial
            <select
              className="input max-w-64 text-ink"
              value={other?.id}
              onChange={({ target }) => setQuery({ with: target.value }, { replace: true })}
            >
              {!passing.some(({ id }) => id === other?.id) && <option value={other?.id}>Choose…</option>}
              {passing.map(({ id, run, number }) => (
                <option key={id} value={id}>{`${run}, trial ${number}`}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      <div className="grid min-h-0 flex-1 grid-cols-2 grid-rows-[auto_minmax(0,1fr)] gap-3">
        {sides.map((side, at) => (
          <SideColumn
            key={`${at} ${side.id}`}
            side={side}
            place={at === 0 ? "Left" : "Right"}
            compared={other !== undefined}
            takesKeys={at === keysOn || !other}
            onEnter={() => setKeysOn(at)}
          />
        ))}
        {!other && (
          <div className="panel row-span-2 p-3.5">
            <Empty action={<ButtonLink to={reviewPath(sides[0]?.id ?? null)}>Back to the trial</ButtonLink>}>
              No other trial of this task that you may see has passed. Where every trial fails, check the task
              and its goal too.
            </Empty>
          </div>
        )}
      </div>
    </main>
  );
}

interface SideColumnProps {
  side: Side;
  place: string;
  compared: boolean;
  takesKeys: boolean;
  onEnter: () => void;
}

function SideColumn({ side, place, compared, takesKeys, onEnter }: SideColumnProps): ReactNode {
  const [focus, setFocus] = useState<Focus>({ step: null, claim: null });
  const { id, run, task, number, answers, writes, writesLeftOut } = side;
  return (
    <div
      className="row-span-2 grid min-w-0 grid-rows-subgrid"
      onPointerDownCapture={onEnter}
      onFocusCapture={onEnter}
    >
      <section aria-label={`${place} trial`} className="panel">
        <div className="panel-head">
          <h2 className="min-w-0 wrap-anywhere">
            <PageLink className="link font-semibold" to={reviewPath(id)}>
              Task {task}, trial {number}
            </PageLink>{" "}
            <bdi className="text-muted">{run}</bdi>
          </h2>
          <p className="text-[13px] text-muted">
            Grader <VerdictMark value={answers.verdict} /> · Final label{" "}
            <VerdictMark value={answers.final} absent="none" />
          </p>
        </div>
        <ul className="max-h-52 overflow-y-auto py-1">
          {writes.length === 0 && <li className="px-3.5 py-1 text-muted">No successful write.</li>}
          {writes.map((write) => (
            <li key={write.step}>
              <button
                type="button"
                className="flex w-full items-baseline gap-2 px-3.5 py-1 text-left hover:bg-sunken"
                onClick={() => setFocus({ step: write.step, claim: null })}
              >
                <span className="min-w-0 flex-1 truncate text-muted">
                  <span className="font-mono text-[12.5px] text-ink">{write.tool}</span> {write.line}
                </span>
                {compared && <Difference differs={write.differs} />}
              </button>
              {write.differs?.map(({ name, value }) => (
                <p key={name} className="pr-3.5 pb-0.5 pl-7 font-mono text-xs wrap-anywhere">
                  <span className="text-muted">{name}</span>{" "}
                  <span className="rounded bg-warn-soft px-1">{value}</span>
                </p>
              ))}
            </li>
          ))}
          {writesLeftOut > 0 && (
            <li className="px-3.5 py-1 text-muted">
              And {plural(writesLeftOut, "later write")}, not compared.
            </li>
          )}
        </ul>
      </section>
      <Transcript
        name={`${place} conversation`}
        trialId={id}
        transcript={side.transcript}
        focus={focus}
        onFocus={setFocus}
        takesKeys={takesKeys}
      />
    </div>
  );
}

function Difference({ differs }: Pick<SideWrite, "differs">): ReactNode {
  const same = differs?.length === 0;
  return (
    <span className={clsx("max-w-[50%] truncate text-xs", same ? "text-muted" : "font-semibold text-warn")}>
      {same ? "same in both" : differs ? `differs in ${plural(differs.length, "argument")}` : "only here"}
    </span>
  );
}
