import { type ReactNode, useRef, useState } from "react";
import { count, plural } from "~/domain/format";
import type { Board, BoardGroup, Sorted } from "~/services/modes/board";
import { useVisitor } from "../layout/visitor";
import { useDraft } from "../saving/use-draft";
import { SaveFailure, useSave } from "../saving/use-save";
import { Answer } from "../ui/answer";
import { Notice } from "../ui/notice";
import { PageLink, PrimaryLink } from "../ui/page-link";
import { Pager } from "../ui/pager";
import { useKey } from "../ui/use-key";
import { ModeField } from "./mode-field";
import { NoteLine } from "./note-line";

export function SortingBoard({ board }: { board: Board }): ReactNode {
  const { save, result: sorted, failure } = useSave<Sorted>();
  const maySort = useVisitor().may("reviewer");
  const field = useRef<HTMLInputElement>(null);
  const [chosen, setChosen] = useDraft<string[]>("notes to sort");
  const ticked = new Set(chosen);
  const selected = board.groups.flatMap(keysOf).filter((key) => ticked.has(key));

  function tick(keys: string[], on: boolean): void {
    const leaving = new Set(on ? [] : keys);
    const now = [...new Set([...selected, ...keys])].filter((key) => !leaving.has(key));
    setChosen(now.length > 0 ? now : undefined);
  }

  const sortInto = (mode: string, keys: string[]): Promise<boolean> =>
    save({ keys, mode }, () => tick(keys, false));
  useKey("m", () => field.current?.focus());

  return (
    <>
      {selected.length === 0 && <SaveFailure failure={failure} />}
      {sorted && (
        <Notice tone="good" action={<PageLink to="/modes/list">Undo in the history</PageLink>}>
          {plural(sorted.notes, "note")} went into{" "}
          <PageLink to={`/modes/${sorted.modeId}`}>{sorted.mode}</PageLink>.
          {sorted.created && " Open it to define it, and to see the earlier failures that resemble it."}
        </Notice>
      )}
      {board.untagged === 0 ? (
        <Answer
          says="No failure is waiting for a mode."
          next={<PrimaryLink to="/modes">See the counts</PrimaryLink>}
        >
          Notes arrive here when a reviewer fails a trial without choosing one.
        </Answer>
      ) : (
        <Answer says={`${plural(board.untagged, "note has", "notes have")} no mode yet.`}>
          {maySort && "Tick the notes that describe the same thing, then choose or name their mode."}
        </Answer>
      )}
      {board.groups.map((group) => (
        <Group
          key={group.notes[0]?.key}
          group={group}
          ticked={ticked}
          onTick={maySort ? tick : undefined}
          onSort={(mode, keys) => void sortInto(mode, keys)}
        />
      ))}
      <Pager page={board.page} pages={board.pages} />
      {selected.length > 0 && (
        <div className="panel sticky bottom-3 flex flex-wrap items-center gap-3 border-accent px-3.5 py-2.5 shadow-lg">
          <strong className="font-semibold">Put {plural(selected.length, "note")} in</strong>
          <ModeField
            ref={field}
            draft="mode to sort into"
            choices={board.choices}
            placeholder="Find or create a mode (m)"
            onPick={(mode) => sortInto(mode, selected)}
          />
          <button type="button" className="button ml-auto" onClick={() => setChosen(undefined)}>
            Clear the selection
          </button>
          <SaveFailure failure={failure} />
        </div>
      )}
    </>
  );
}

const NOTES_UNFOLDED = 6;

interface GroupProps {
  group: BoardGroup;
  ticked: Set<string>;
  /** Absent for someone who may only look. */
  onTick?: (keys: string[], on: boolean) => void;
  onSort: (mode: string, keys: string[]) => void;
}

function Group({ group, ticked, onTick, onSort }: GroupProps): ReactNode {
  const [unfolded, setUnfolded] = useState(!group.similar);
  const keys = keysOf(group);
  const chosen = keys.filter((key) => ticked.has(key));
  const notes = unfolded ? group.notes : group.notes.slice(0, NOTES_UNFOLDED);
  const title = group.similar ? `${count(keys.length)} similar notes` : "Notes unlike any other";
  const suggest = (mode: string | null, forKeys: string[], words: string): ReactNode =>
    mode &&
    onTick && (
      <button
        type="button"
        className="chip block min-h-6 max-w-full rounded-xl text-left whitespace-normal wrap-anywhere text-accent sm:max-w-96 hover:bg-accent-soft"
        onClick={() => onSort(mode, forKeys)}
      >
        {words} <bdi className="font-medium">{mode}</bdi>
      </button>
    );
  return (
    <div className="panel overflow-hidden">
      <div className="panel-head">
        <label className="flex cursor-pointer items-center gap-2.5 font-semibold">
          {onTick && (
            <input
              type="checkbox"
              checked={chosen.length === keys.length}
              onChange={({ target }) => onTick(keys, target.checked)}
            />
          )}
          {title}
        </label>
        {suggest(
          group.suggestion,
          chosen.length > 0 ? chosen : keys,
          `Suggested: put ${chosen.length > 0 ? chosen.length : "all"} in`,
        )}
      </div>
      <ul>
        {notes.map((note) => (
          <NoteLine
            key={note.key}
            note={note}
            checkbox={
              onTick && {
                checked: ticked.has(note.key),
                onChange: ({ target }) => onTick([note.key], target.checked),
              }
            }
          >
            {suggest(note.suggestion, [note.key], "Suggested:")}
          </NoteLine>
        ))}
      </ul>
      {keys.length > notes.length && (
        <p className="border-t px-3.5 py-1.5 text-[13px] text-muted">
          And {count(keys.length - notes.length)} more like these.{" "}
          {!unfolded && (
            <button type="button" className="link" onClick={() => setUnfolded(true)}>
              Show them
            </button>
          )}
        </p>
      )}
    </div>
  );
}

function keysOf({ notes, moreKeys }: BoardGroup): string[] {
  return [...notes.map(({ key }) => key), ...moreKeys];
}
