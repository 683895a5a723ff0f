import { type ReactNode, useEffect } from "react";
import { plural } from "~/domain/format";
import { changedFields } from "~/domain/saving";
import { BothVersions } from "./both-versions";
import { useAuthor } from "./kept";
import { discard, post, resume, type Unsent, useOutbox } from "./outbox";
import { SignInAgain } from "./use-save";

/** On each of its author's pages: what has not reached the server stays in sight until it does. */
export function UnsentWork(): ReactNode {
  const author = useAuthor();
  const unsent = useOutbox();
  useEffect(() => {
    if (author !== undefined) resume(author);
  }, [author]);
  const failure = unsent.findLast((entry) => entry.failure)?.failure;
  if (!failure || author === undefined) return null;

  const latest = [...new Map(unsent.map((entry) => [entry.subject, entry])).values()];
  const counts = (["label", "note"] as const).flatMap((kind) => {
    const { length } = latest.filter((entry) => entry.kind === kind);
    return length > 0 ? plural(length, kind) : [];
  });
  const drop = ({ subject }: Unsent): void =>
    unsent.filter((entry) => entry.subject === subject).forEach(discard);
  return (
    <aside
      role="alert"
      className="panel fixed top-12 right-3 z-30 flex max-h-[45dvh] w-md max-w-[calc(100vw-1.5rem)] flex-col gap-2 overflow-y-auto border-warn bg-warn-soft p-3.5 shadow-lg"
    >
      <p>
        <strong>{counts.join(" and ")} not saved yet.</strong> {!failure.theirs && failure.message} Your work
        is kept in this browser{failure.isRefusal ? "." : ", and is sent as soon as the server takes it."}
      </p>
      <ul className="flex flex-col gap-1 text-[13px]">
        {latest.map((entry) => (
          <li key={entry.key} className="wrap-anywhere">
            <Waiting entry={entry} drop={() => drop(entry)} />
          </li>
        ))}
      </ul>
      <div className="empty:hidden">
        {failure.status === 401 ? (
          <SignInAgain />
        ) : (
          !failure.theirs && (
            <button type="button" className="button" onClick={() => resume(author)}>
              Try now
            </button>
          )
        )}
      </div>
    </aside>
  );
}

function Waiting({ entry, drop }: { entry: Unsent; drop: () => void }): ReactNode {
  const { failure, ...posting } = entry;
  const { title, mine, body } = posting;
  const theirs = failure?.theirs;
  // The screen still shows what was given up.
  const giveUp = (): void => {
    drop();
    location.reload();
  };
  if (!theirs) {
    return (
      <>
        {title}: <bdi>{Object.values(mine).filter(Boolean).join(" · ")}</bdi>{" "}
        {failure?.isRefusal && (
          <button type="button" className="link" onClick={giveUp}>
            Discard
          </button>
        )}
      </>
    );
  }
  return (
    <>
      {title}
      <BothVersions
        differences={changedFields(mine, theirs).map((name) => ({
          name,
          theirs: theirs[name] ?? "",
          mine: mine[name] ?? "",
        }))}
        onKeepMine={() => {
          drop();
          post({ ...posting, body: { ...body, seen: theirs } });
        }}
        onTakeTheirs={giveUp}
      />
    </>
  );
}
