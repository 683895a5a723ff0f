import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { unsearchedSentence } from "~/domain/export";
import { count, plural } from "~/domain/format";
import { filterQuery, type TrialFilter } from "~/domain/runs/trial-filter";
import { clip } from "~/domain/text";
import type { ListedPattern } from "~/services/modes/pattern-modes";
import type { TrialList } from "~/services/runs/trial-list";
import type { FilterChoices } from "~/services/runs/trial-selection";
import { useVisitor } from "../layout/visitor";
import { TrialLink } from "../review/trial-link";
import { StillReading } from "../runs/still-reading";
import { Answer } from "../ui/answer";
import { Details } from "../ui/details";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";
import { ButtonLink, PageLink, PrimaryLink } from "../ui/page-link";
import { Pager } from "../ui/pager";
import { ExportButton } from "./export-button";
import { Filters } from "./filters";
import { PatternAnswer } from "./pattern-answer";
import { TrialTable } from "./trial-table";

const LONGEST_SEARCH_SHOWN = 80;

interface TrialListProps {
  list: TrialList;
  choices: FilterChoices;
  /** The one that the list is filtered by. */
  pattern: ListedPattern | null;
}

export function TrialListScreen({ list, choices, pattern }: TrialListProps): ReactNode {
  const { filter, trials, total, more, page, pageSize } = list;
  const mayMakeRound = useVisitor().may("owner");
  const [ticked, setTicked] = useState<number[]>([]);
  const tick = (ids: number[], on: boolean): void =>
    setTicked((held) => [...held.filter((id) => !ids.includes(id)), ...(on ? ids : [])]);
  const run = choices.runs.find(({ id }) => String(id) === filter.run);
  const selection: Record<string, string> =
    ticked.length > 0 ? { trials: ticked.join(".") } : { selection: filterQuery(filter) || "page=1" };
  const mayRead = trials.some(({ purged }) => !purged);
  return (
    <Page
      title={run ? `Trials of ${run.name}` : "Trials"}
      lead={
        run ? (
          <PageLink to={`/runs/${run.id}`}>The run’s overview</PageLink>
        ) : (
          "A trial is one attempt by the agent at a task."
        )
      }
      actions={
        <>
          {ticked.length > 0 && (
            <button type="button" className="link" onClick={() => setTicked([])}>
              Untick all
            </button>
          )}
          {mayMakeRound && (mayRead || ticked.length > 0) && (
            <ButtonLink to={`/rounds/new?${new URLSearchParams(selection)}`}>
              Make a round of {ticked.length > 0 ? `the ${count(ticked.length)} ticked` : "these"}
            </ButtonLink>
          )}
          {total > 0 && <ExportButton filter={{ ...filter, archived: list.archivedRuns === 0 }} />}
        </>
      }
    >
      {pattern && !isFiltered({ ...filter, pattern: undefined }) && !filter.q ? (
        <PatternAnswer pattern={pattern}>
          <p>
            Seen in {plural(pattern.trials, "trial")} of {plural(pattern.tasks, "task")}.
          </p>
          <Background list={list} />
        </PatternAnswer>
      ) : (
        <Answer says={<span aria-live="polite">{answerOf(list)}</span>} next={<NextStep list={list} />}>
          <Background list={list} />
        </Answer>
      )}
      <Caveats list={list} />
      <section aria-label="Trials" className="panel">
        <Filters filter={filter} choices={choices} pattern={pattern?.text} />
        {trials.length > 0 && (
          <TrialTable
            trials={trials}
            showRun={!filter.run && choices.runs.length > 1}
            amount={filter.sort}
            ticking={mayMakeRound && mayRead ? { ticked, set: tick } : undefined}
          />
        )}
        <Pager page={page} pages={Math.ceil(total / pageSize) + Number(more)} />
        <Details summary="How search works" open={total === 0 && !!filter.q} className="px-3.5 py-2.5">
          <p className="text-[13px] text-muted">
            A trial must hold every word, in its steps or its notes. Case, accents and English endings do not
            matter. Put a phrase in quotes, or end a word with * to match its beginning.{" "}
            {filter.q && (
              <Changed filter={filter} to={{ system: filter.system ? undefined : true }}>
                {filter.system ? "Leave out system prompts" : "Search system prompts too"}
              </Changed>
            )}
          </p>
        </Details>
      </section>
    </Page>
  );
}

/** Whether anything but the search and the run takes trials out of the list. */
function isFiltered({
  q: _q,
  system: _system,
  run: _run,
  archived: _all,
  sort: _sort,
  ...rest
}: TrialFilter): boolean {
  return Object.values(rest).some((value) => value !== undefined);
}

function answerOf({ filter, total, more, partial }: TrialList): string {
  const words = filter.q?.trim().replace(/^["“]([^"“”]*)["”]$/, "$1");
  const single = total <= 1 && !more;
  const trials = total === 0 ? "No trial" : `${more ? "More than " : ""}${plural(total, "trial")}`;
  const conditions = [
    words && `${single ? "mentions" : "mention"} “${clip(words, LONGEST_SEARCH_SHOWN)}”`,
    isFiltered(filter) && `${single ? "fits" : "fit"} these filters`,
  ].filter(Boolean);
  if (conditions.length > 0) return `${trials} ${conditions.join(" and ")}${partial ? " so far" : ""}.`;
  if (total === 0) return "There are no trials here yet.";
  return `${filter.run ? "This run has" : "This project has"} ${plural(total, "trial")}.`;
}

function Background({ list }: { list: TrialList }): ReactNode {
  const { filter, total, judged, archivedRuns, purgedRuns } = list;
  const some = (trials: number): string => (trials === 0 ? "none" : trials === total ? "all" : count(trials));
  const known = judged && [
    judged.scored > 0 && !filter.verdict && `The grader failed ${some(judged.failed)} of them.`,
    !filter.label && `People have read ${some(judged.read)}.`,
  ];
  return (
    <p className="empty:hidden">
      {total > 1 && known?.filter(Boolean).join(" ")}
      {purgedRuns > 0 && ` ${unsearchedSentence(purgedRuns)}`}
      {archivedRuns > 0 && (
        <>
          {" "}
          <Changed filter={filter} to={{ archived: true }}>
            Take in {plural(archivedRuns, "archived run")}
          </Changed>
        </>
      )}
    </p>
  );
}

function NextStep({ list: { filter, trials, total, page } }: { list: TrialList }): ReactNode {
  const mayImport = useVisitor().may("owner");
  const readable = trials.filter(({ purged }) => !purged);
  const [first] = readable;
  if (first)
    return (
      <TrialLink
        className="button button-primary"
        trialId={first.id}
        queue={readable.map(({ id }) => id)}
        step={first.excerpts[0]?.step ?? undefined}
      >
        {total === 1 ? "Read it" : "Read them"}
      </TrialLink>
    );
  if (trials.length > 0) return null;
  if (total > 0 && page > 1)
    return <PrimaryLink to={`/trials?${filterQuery(filter)}`}>Go to the first page</PrimaryLink>;
  if (filter.q ?? isFiltered(filter))
    return <PrimaryLink to={`/trials?${filterQuery({ run: filter.run })}`}>Show every trial</PrimaryLink>;
  return mayImport && <PrimaryLink to="/import">Import trials</PrimaryLink>;
}

function Changed({
  filter,
  to,
  children,
}: {
  filter: TrialFilter;
  to: TrialFilter;
  children: ReactNode;
}): ReactNode {
  return (
    <Link className="link" to={`?${filterQuery({ ...filter, ...to })}`}>
      {children}
    </Link>
  );
}

function Caveats({ list }: { list: TrialList }): ReactNode {
  return (
    <>
      {list.partial && (
        <StillReading>Some transcripts are still being read, so this list may lack trials.</StillReading>
      )}
      {list.unsorted && (
        <Notice>Too many trials match to be put in that order. Narrow the search first.</Notice>
      )}
      {list.readOnlyFirst !== null && (
        <Notice tone="warning">
          Only the first {count(list.readOnlyFirst)} trials with these words were read for the phrase. Add a
          word or a filter to reach the rest.
        </Notice>
      )}
      {list.owes && list.byAnswers && (
        <Notice>This filter leaves out whatever could give away a label that you owe.</Notice>
      )}
    </>
  );
}
