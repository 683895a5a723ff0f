import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { reviewPath } from "~/domain/addresses";
import { plural } from "~/domain/format";
import { NO_FAMILY } from "~/domain/runs/trial-filter";
import type { ModePage } from "~/services/modes/mode-pages";
import { useVisitor } from "../layout/visitor";
import { SaveForm } from "../saving/save-form";
import { ExportButton } from "../trials/export-button";
import { Answer } from "../ui/answer";
import { DialogButton } from "../ui/dialog";
import { SelectField, SubmitButton } from "../ui/field";
import { Page } from "../ui/page";
import { PageLink, PrimaryLink } from "../ui/page-link";
import { Pager } from "../ui/pager";
import { Panel } from "../ui/panel";
import { FixStatus, MarkFixedButton } from "./mode-fix";
import { ModeForm } from "./mode-form";
import { NoteLine } from "./note-line";
import { SeverityChip } from "./severity-chip";

export function ModeDetail({ page }: { page: ModePage }): ReactNode {
  const { mode, others } = page;
  const mayEdit = useVisitor().may("reviewer");
  const [query] = useSearchParams();
  const queue = [...new Set(page.examples.map(({ trialId }) => trialId))];
  return (
    <Page
      title={mode.name}
      lead={
        <>
          <SeverityChip severity={mode.severity} />{" "}
          {mode.definition || "Not defined yet. A definition lets another reviewer tag the same trials."}
          {mode.aliases.length > 0 && ` Also known as: ${mode.aliases.join(", ")}.`}
        </>
      }
      actions={
        mayEdit && (
          <>
            <MarkFixedButton modeId={mode.id} fix={page.fix} />
            <DialogButton label="Rename or define">
              {(close) => <ModeForm mode={mode} onSaved={close} />}
            </DialogButton>
            {others.length > 0 && (
              <DialogButton
                label="Merge"
                title={`Merge “${mode.name}”`}
                description="Its trials move to the other mode. You can undo this in the history."
              >
                <SaveForm draft={`mode ${mode.id} merge`} className="flex flex-col gap-3">
                  <SelectField label="Merge into" name="into" options={others} />
                  <SubmitButton intent="merge" className="self-start">
                    Merge the modes
                  </SubmitButton>
                </SaveForm>
              </DialogButton>
            )}
            <SaveForm draft={false}>
              <SubmitButton
                quiet
                intent="retire"
                title="Its failures go back to be sorted. You can undo this."
              >
                Retire
              </SubmitButton>
            </SaveForm>
          </>
        )
      }
    >
      <Answer
        says={
          queue[0] === undefined
            ? "No trial that you can see has this mode."
            : `People found this in ${plural(page.trials, "trial")}.`
        }
        next={
          queue[0] === undefined ? (
            <PrimaryLink to="/modes/sort">Sort notes</PrimaryLink>
          ) : (
            <PrimaryLink to={reviewPath(queue[0], { queue })}>Read them</PrimaryLink>
          )
        }
      >
        {(query.has("run") || query.has("family")) && (
          <p>
            This is one run or family. <PageLink to={`/modes/${mode.id}`}>Show every run and family</PageLink>
          </p>
        )}
      </Answer>
      <FixStatus fix={page.fix} marks={page.fixMarks} />
      {queue.length > 0 && <Examples page={page} queue={queue} maySplit={mayEdit} />}
      {mayEdit && <Resembling notes={page.resembling} />}
    </Page>
  );
}

function Examples({
  page: { mode, examples, page, pages },
  queue,
  maySplit,
}: {
  page: ModePage;
  queue: number[];
  maySplit: boolean;
}): ReactNode {
  const [query] = useSearchParams();
  return (
    <Panel
      title="What people wrote"
      flush
      aside={
        <ExportButton
          className="button button-small"
          filter={{
            mode: String(mode.id),
            run: query.get("run") ?? undefined,
            family: query.has("family") ? query.get("family") || NO_FAMILY : undefined,
          }}
        />
      }
    >
      <SaveForm draft={`mode ${mode.id} split ${page}`}>
        <ul>
          {examples.map((note) => (
            <NoteLine
              key={note.key}
              note={note}
              queue={queue}
              checkbox={maySplit ? { name: "trialIds[]", value: note.trialId } : undefined}
            />
          ))}
        </ul>
        <Pager page={page} pages={pages} />
        {maySplit && (
          <div className="flex flex-wrap items-center gap-2 border-t px-3.5 py-2.5">
            <label className="flex flex-wrap items-center gap-2 text-muted">
              Two different things? Select some, and name their mode
              <input
                name="name"
                className="input text-ink"
                dir="auto"
                required
                maxLength={200}
                autoComplete="off"
              />
            </label>
            <SubmitButton quiet intent="split">
              Split
            </SubmitButton>
          </div>
        )}
      </SaveForm>
    </Panel>
  );
}

function Resembling({ notes }: { notes: ModePage["resembling"] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Panel title="Other failures that resemble it" hint="by the wording of their notes" flush>
      <SaveForm draft={false}>
        <input type="hidden" name="intent" value="add" />
        <ul>
          {notes.map((note) => (
            <NoteLine key={note.key} note={note}>
              {note.modes.length > 0 && (
                <span className="max-w-56 truncate text-xs text-muted">Has: {note.modes.join(", ")}</span>
              )}
              <button
                type="submit"
                name="key"
                value={note.key}
                className="chip min-h-6 text-accent hover:bg-accent-soft"
              >
                Add this mode
              </button>
            </NoteLine>
          ))}
        </ul>
      </SaveForm>
    </Panel>
  );
}
