import type { ReactNode } from "react";
import { Link } from "react-router";
import { count, plural } from "~/domain/format";
import { CAUSE_WORDS } from "~/domain/rounds/causes";
import { blindnessRemark, earlierRemark, isDecided, revisionRemark } from "~/domain/rounds/round-words";
import type { Case, Revision } from "~/services/rounds/cases";
import type { Flips, RoundView } from "~/services/rounds/round-view";
import { useProjectPath } from "../layout/project-path";
import { resolvePath } from "../resolve/unresolved";
import { TrialLink } from "../review/trial-link";
import { DataTable } from "../ui/data-table";
import { Pager } from "../ui/pager";
import { Panel } from "../ui/panel";
import { VerdictMark } from "../ui/verdict-mark";

export function CaseTable({
  roundId,
  results: { cases, revisions, page, pages },
}: {
  roundId: number;
  results: NonNullable<RoundView["results"]>;
}): ReactNode {
  if (cases.length === 0) return null;
  const revised = new Map(revisions.map((revision) => [revision.trialId, revision]));
  const queue = cases.map(({ id }) => id);
  return (
    <Panel title="Cases" hint="each trial of the round, and what people said" flush>
      <DataTable
        head={[["Trial", "w-1/4"], ["Final label", "w-32"], ["Grader", "w-48"], "Notes"]}
        className="table-fixed [&_td]:align-top"
      >
        {cases.map((each) => (
          <tr key={each.id}>
            <td>
              <TrialLink className="link wrap-anywhere" trialId={each.id} queue={queue}>
                Task <bdi>{each.task}</bdi>, trial {each.trial}
              </TrialLink>
              <p dir="auto" className="line-clamp-1 wrap-anywhere text-[13px] text-muted">
                {each.done}
              </p>
            </td>
            <td>
              <FinalLabel roundId={roundId} each={each} revision={revised.get(each.id)} />
            </td>
            <td>
              {each.graderAgreed ? (
                <span className="text-muted">Agrees</span>
              ) : each.graderAgreed === false && each.verdict ? (
                <span className="font-medium text-warn">Disagrees (said {each.verdict})</span>
              ) : (
                <VerdictMark
                  value={each.verdict}
                  absent={isDecided(each, revised.get(each.id)) ? undefined : "Hidden until people decide"}
                />
              )}
            </td>
            <td className="wrap-anywhere">
              <Said each={each} revision={revised.get(each.id)} />
            </td>
          </tr>
        ))}
      </DataTable>
      <Pager page={page} pages={pages} />
    </Panel>
  );
}

function Said({
  each: { labels, final, resolution, earlier },
  revision,
}: {
  each: Case;
  revision?: Revision;
}): ReactNode {
  return (
    <>
      {labels.map((label) => {
        const words = [label.note, blindnessRemark(label)].filter(Boolean).join(" · ");
        // A label that only repeats the final one says nothing.
        const differs = label.verdict !== final || resolution !== null;
        return (
          (differs || words) && (
            <p key={label.reviewer}>
              <bdi className="text-muted">{label.reviewer}:</bdi>{" "}
              {differs && <VerdictMark value={label.verdict} />} <bdi>{words}</bdi>
            </p>
          )
        );
      })}
      {[...new Set(labels.flatMap(({ modes }) => modes))].map((mode) => (
        <bdi key={mode} className="chip mt-1 mr-1 whitespace-normal">
          {mode}
        </bdi>
      ))}
      {resolution?.note && (
        <p>
          <bdi>{resolution.reviewer}</bdi> resolved it: <bdi className="text-muted">{resolution.note}</bdi>
        </p>
      )}
      {earlier && <p className="text-[13px] text-muted">{earlierRemark(earlier)}</p>}
      {revision && <p className="text-[13px] text-warn">{revisionRemark(revision)}</p>}
    </>
  );
}

function FinalLabel({
  roundId,
  each: { id, state, final, resolution },
  revision,
}: {
  roundId: number;
  each: Case;
  revision?: Revision;
}): ReactNode {
  const to = useProjectPath()(resolvePath({ roundId }, id));
  // Later labels have settled it, so there is nothing to resolve.
  if (state === "disputed" && revision?.final !== undefined)
    return revision.final ? "Disputed then, settled since" : "Disputed";
  if (state === "disputed")
    return (
      <Link className="link" to={to}>
        Disputed
      </Link>
    );
  return (
    <>
      <VerdictMark value={final} absent={state === "waiting" ? "Waiting" : "Not read"} />
      {resolution && (
        <Link className="link block text-[13px]" to={to}>
          {CAUSE_WORDS[resolution.cause].name}
        </Link>
      )}
    </>
  );
}

export function FlipTable({ flips: { relabelled, flipped } }: { flips: Flips }): ReactNode {
  if (relabelled === 0) return null;
  return (
    <Panel title="Labels that flipped" flush>
      <p className="px-3.5 py-2.5 font-medium">
        {count(flipped.length)} of {plural(relabelled, "label")} changed on a second look.
      </p>
      {flipped.length > 0 && (
        <DataTable head={["Trial", "Reviewer", "Before", "Now", "Note"]} className="[&_tbody]:wrap-anywhere">
          {flipped.map(({ trialId, task, trial, reviewer, before, after, note }) => (
            <tr key={`${trialId} ${reviewer}`}>
              <td>
                <TrialLink className="link" trialId={trialId}>
                  Task <bdi>{task}</bdi>, trial {trial}
                </TrialLink>
              </td>
              <td>{reviewer}</td>
              <td>
                <VerdictMark value={before} />
              </td>
              <td>
                <VerdictMark value={after} />
              </td>
              <td dir="auto" className="text-muted">
                {note}
              </td>
            </tr>
          ))}
        </DataTable>
      )}
    </Panel>
  );
}
