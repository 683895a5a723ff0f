import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { count, plural } from "~/domain/format";
import { trialsPath } from "~/domain/runs/trial-filter";
import type { RunOverview } from "~/services/reports/run-overview";
import { Details } from "../ui/details";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { ParamSelect } from "../ui/param-select";
import { DownloadLinks } from "./download-links";
import { omittedSentence, PatternTable } from "./pattern-table";

export function PatternsPanel({ overview }: { overview: RunOverview }): ReactNode {
  const { report, further, others, againstId } = overview;
  const { runId, against, gone, omitted, patterns } = report;
  const [params] = useSearchParams();
  const chooser = others.length > 0 && (
    <ParamSelect
      label="against"
      name="against"
      value={againstId}
      options={[{ id: 0, name: "no other run" }, ...others]}
    />
  );
  const notes = [
    omitted > 0 && omittedSentence(omitted),
    against?.sharedTasks === 0 && `It shares no task with ${against.name}, so nothing can be compared.`,
  ].filter(Boolean);
  return (
    <Panel
      title="What goes wrong"
      hint="from the records, before anyone has read a trial"
      aside={chooser}
      flush
    >
      <PatternTable {...overview} />
      <div className="flex flex-col gap-2 border-t px-3.5 py-2.5 text-[13px]">
        {further > 0 && (
          <Link
            className="link w-fit"
            preventScrollReset
            to={`?${new URLSearchParams([...params, ["all", "1"]])}`}
          >
            Show {plural(further, "rarer pattern")}
          </Link>
        )}
        {against && gone.length > 0 && (
          <div>
            <h3 className="font-semibold text-pass">Gone since {against.name}</h3>
            <ul>
              {gone.map(({ id, text, change }) => (
                <li key={id}>
                  <PageLink dir="auto" to={trialsPath({ run: String(against.id), pattern: id })}>
                    {text}
                  </PageLink>{" "}
                  <span className="text-muted">({plural(change?.before ?? 0, "trial")} then)</span>
                </li>
              ))}
            </ul>
          </div>
        )}
        {notes.length > 0 && <p className="text-muted">{notes.join(" ")}</p>}
        <Details>
          <p>
            A pattern is one thing that goes wrong in several trials, found by comparing each trial’s calls
            and records with its goal and with what the agent said. No model is asked. A trial can be in
            several rows.
            {overview.graded &&
              " Where the grader passed a trial all the same, it has probably missed something."}
          </p>
          {patterns.some(({ change }) => change) && (
            <p>
              Changes are on the {count(against?.sharedTasks ?? 0)} tasks that both runs have, and are shown
              only where they are more than chance would give.
            </p>
          )}
          <DownloadLinks
            route={`/data/runs/${runId}/patterns`}
            query={against ? { against: String(against.id) } : {}}
          />
        </Details>
      </div>
    </Panel>
  );
}
