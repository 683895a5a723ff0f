import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { stringifyExact } from "~/domain/exact-json";
import { messageOf } from "~/domain/refusal";
import type { Answers, TrialView } from "~/services/review/trial-view";
import { MarkList } from "../evidence/mark-list";
import { useProjectPath } from "../layout/project-path";
import { flush } from "../saving/outbox";
import { Notice } from "../ui/notice";
import { useKey } from "../ui/use-key";
import { VerdictMark } from "../ui/verdict-mark";
import type { Focus } from "./focus";

const LONGEST_UNFOLDED = 70;

interface AnswersStripProps {
  view: TrialView;
  labelled: boolean;
  onReload: () => Promise<void>;
  onFocus: (focus: Focus) => void;
}

/** The graders' verdicts and everyone's labels, on a trial that is not owed. */
export function AnswersStrip({ view, labelled, onReload, onFocus }: AnswersStripProps): ReactNode {
  const [fault, setFault] = useState<string>();
  const [askedEarly, setAskedEarly] = useState(false);
  const owed = view.visibility === "blind" && !labelled;

  async function reveal(): Promise<void> {
    if (owed) return setAskedEarly(true);
    try {
      // The label must be filed as blind before anything is shown.
      await flush();
      await onReload();
      setFault(undefined);
    } catch (error) {
      setFault(messageOf(error));
    }
  }
  useKey("g", () => void reveal(), { enabled: !view.answers });

  if (view.answers) return <ShownAnswers trialId={view.id} answers={view.answers} onFocus={onFocus} />;
  if (fault) return <Notice tone="error">{fault}</Notice>;
  if (owed && askedEarly)
    return <Notice>Label this trial first. The grader and other labels stay hidden until you have.</Notice>;
  if (view.visibility === "blind" || !labelled) return null;
  return (
    <p className="shrink-0 text-[13px] text-muted">
      <button type="button" className="link" onClick={() => void reveal()}>
        Show the grader and other labels
      </button>{" "}
      <kbd aria-hidden>g</kbd>
    </p>
  );
}

function ShownAnswers({
  trialId,
  answers,
  onFocus,
}: { trialId: number; answers: Answers } & Pick<AnswersStripProps, "onFocus">): ReactNode {
  const { verdicts, review, config, metadata } = answers;
  const path = useProjectPath();
  return (
    <section
      aria-label="Verdicts and labels"
      className="panel flex max-h-[30dvh] shrink-0 flex-wrap items-end gap-x-6 gap-y-1 overflow-y-auto px-3.5 py-2 text-[13px]"
    >
      <ul className="flex min-w-0 flex-1 basis-96 flex-col gap-0.5">
        {verdicts.length === 0 && <li className="text-muted">No grader has scored this trial.</li>}
        {verdicts.map(({ grader, verdict, score, reason }) => (
          <Answer
            key={grader}
            who={`Grader ${grader}`}
            mark={<VerdictMark value={verdict} />}
            words={[score !== undefined && `score ${score}`, reason]}
          />
        ))}
        {review?.labels.map(({ reviewer, verdict, note, modes, marks }) => (
          <Answer
            key={reviewer}
            who={reviewer}
            mark={<VerdictMark value={verdict} />}
            words={[note, modes.join(", ")]}
          >
            <MarkList marks={marks} onFocus={onFocus} />
          </Answer>
        ))}
        {review?.resolution && (
          <Answer
            who={`Resolved by ${review.resolution.reviewer}`}
            mark={<VerdictMark value={review.resolution.verdict} />}
            words={[review.resolution.note]}
          />
        )}
      </ul>
      <div className="flex min-w-0 flex-wrap items-start gap-x-4 text-xs leading-5 text-muted">
        <Link className="link" to={path(`/beside/${trialId}`)}>
          Beside a passing trial
        </Link>
        <details className="min-w-0">
          <summary>Configuration</summary>
          <pre className="text-xs wrap-anywhere whitespace-pre-wrap">
            {stringifyExact({ config, metadata }, 2)}
          </pre>
        </details>
      </div>
    </section>
  );
}

function Answer({
  who,
  mark,
  words,
  children,
}: {
  who: string;
  mark: ReactNode;
  words: (string | false | undefined)[];
  children?: ReactNode;
}): ReactNode {
  const text = words.filter(Boolean).join(" · ");
  const line = (
    <>
      <bdi className="font-medium">{who}</bdi> {mark} <bdi className="text-muted">{text}</bdi>
    </>
  );
  return (
    <li className="wrap-anywhere">
      {text.length > LONGEST_UNFOLDED ? (
        <details className="group">
          <summary className="min-h-6 truncate leading-6 group-open:whitespace-pre-wrap">{line}</summary>
        </details>
      ) : (
        line
      )}
      {children}
    </li>
  );
}
