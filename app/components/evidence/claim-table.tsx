import { clsx } from "clsx";
import { Fragment, type ReactNode, use, useState } from "react";
import type { Phrase, Piece } from "~/domain/evidence/phrases";
import { type EvidenceMark, isSameMark, markName, quoteOf } from "~/domain/evidence-marks";
import { count } from "~/domain/format";
import type { ClaimRow } from "~/services/evidence/claim-rows";
import { MarksContext } from "../review/marks-context";
import { useKey } from "../ui/use-key";
import type { EvidenceProps } from "./evidence-props";
import { Mark, SELECTED, StepLink, scrollIntoSight } from "./marks";
import { usePaged } from "./use-paged";

const LISTED_AT_FIRST = 5;

/** Each has a line of its own kind under it, so colour is not the only signal. */
const CHECKED = {
  found: ["found in the record", "bg-pass-soft decoration-pass/60"],
  differs: ["differs from the record", "bg-fail-soft decoration-fail decoration-wavy"],
  "not-found": ["not found in the record", "bg-transparent decoration-muted decoration-dashed"],
};

const COLUMNS =
  "grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 px-3.5 @lg:grid-cols-[minmax(0,5fr)_minmax(0,6fr)_6rem]";

const ROW = "group relative gap-y-0.5 border-t py-2 wrap-anywhere";
const HAPPENED = "@max-lg:order-last @max-lg:col-span-2 @max-lg:text-[13px] @max-lg:text-muted";
const OVERRULE = "relative z-1 ml-1 text-xs whitespace-nowrap text-muted underline hover:text-ink";

/** Each claim in one row with what actually happened, worst first. */
export function ClaimTable(props: EvidenceProps): ReactNode {
  const { evidence, focus, onFocus } = props;
  const { marks, toggle } = use(MarksContext);
  const { shown = evidence.claims, pager, turnTo } = usePaged<ClaimRow>(props, "claims", evidence.claims);
  const [listsAll, setListsAll] = useState(false);
  const { rows, total } = shown;
  const atFirst = total === LISTED_AT_FIRST + 1 ? total : LISTED_AT_FIRST;

  // A claim that is chosen in the conversation may lie further down, or on another page.
  const [followed, setFollowed] = useState(focus);
  if (followed !== focus) {
    setFollowed(focus);
    const place = rows.findIndex(({ claim }) => claim?.index === focus.claim);
    if (focus.claim !== null && (place === -1 || place >= atFirst)) setListsAll(true);
    if (focus.claim !== null && place === -1) turnTo({ claim: focus.claim });
  }

  const claims = rows.flatMap(({ claim }) => claim ?? []);
  const chosen = claims.findIndex(({ index }) => index === focus.claim);
  const choose = (claim = claims[0]): void => claim && onFocus({ claim: claim.index, step: claim.step });
  useKey("c", () => choose(claims[chosen + 1]));
  useKey("C", () => choose(claims.at(Math.max(chosen, 0) - 1)));
  const chosenRow = rows.find(({ claim }) => claim?.index === focus.claim);
  useKey("r", () => chosenRow && toggle?.(rejectionOf(chosenRow)));

  const listed = listsAll ? rows : rows.slice(0, atFirst);
  // A rejection has a row of its own only while the row that it is about is out of sight.
  const own = toggle ? marks.filter((mark) => !listed.some((row) => isSameMark(rejectionOf(row), mark))) : [];
  if (total + own.length === 0)
    return (
      <p className="px-3.5 py-2.5 text-muted">
        No claim that could be checked was found in what the agent said.
      </p>
    );
  return (
    <div className="@container">
      <div role="table" aria-label="Claims">
        <div role="row" className={clsx(COLUMNS, "py-1.5 text-xs font-medium text-muted @max-lg:sr-only")}>
          <span role="columnheader">The agent claimed</span>
          <span role="columnheader">What actually happened</span>
          <span role="columnheader" className="sr-only">
            Mark
          </span>
        </div>
        {own.map((mark) => (
          <OwnRow key={`${mark.kind} ${mark.step} ${mark.quote}`} mark={mark} onFocus={onFocus} />
        ))}
        {listed.map((row, at) => (
          <Row key={row.claim?.index ?? `finding ${at}`} row={row} {...props} />
        ))}
      </div>
      {listsAll && pager}
      {!listsAll && total > atFirst && (
        <button
          type="button"
          className="block w-full border-t px-3.5 py-1.5 text-left text-xs text-muted hover:text-ink"
          onClick={() => setListsAll(true)}
        >
          <span aria-hidden>▸ </span>Show {count(total - atFirst)} more{restText(rows[atFirst])}
        </button>
      )}
    </div>
  );
}

/** The rows are in order, so the first that is hidden is the worst of them. */
function restText(next: ClaimRow | undefined): string {
  if (next?.mark === "supported") return ", all supported";
  return next?.mark === "unverified" ? ", none contradicted" : ", with more to look at";
}

function rejectionOf({ claim, mark, happened }: ClaimRow): EvidenceMark {
  const words = (claim?.words ?? happened).map((part) => ("text" in part ? part.text : "")).join("");
  return {
    kind: "rejected",
    step: claim?.step ?? null,
    quote: quoteOf(words),
    was: mark === "doubted" ? "unverified" : mark,
  };
}

/** The reviewer's own word, above ours. */
function OwnRow({ mark, onFocus }: { mark: EvidenceMark } & Pick<EvidenceProps, "onFocus">): ReactNode {
  const { toggle } = use(MarksContext);
  const isFalse = mark.kind === "false-claim";
  const steps = mark.step === null ? [] : [{ steps: [mark.step] }];
  return (
    <div role="row" data-mark={mark.kind} className={clsx(COLUMNS, ROW)}>
      <div role="cell" dir="auto">
        {mark.quote}
      </div>
      <div role="cell" className={HAPPENED}>
        <Sentence
          phrase={[{ text: isFalse ? "You marked these words" : markName(mark) }, ...steps, { text: "." }]}
          onFocus={onFocus}
        />{" "}
        <button type="button" className={OVERRULE} onClick={() => toggle?.(mark)}>
          Take back
        </button>
      </div>
      <div role="cell">{isFalse && <Mark kind="false-claim" />}</div>
    </div>
  );
}

function Row({ row, focus, onFocus }: EvidenceProps & { row: ClaimRow }): ReactNode {
  const { claim, mark, happened } = row;
  const selected = claim?.index === focus.claim;
  const { marks, toggle } = use(MarksContext);
  const rejection = rejectionOf(row);
  const rejected = marks.some((each) => isSameMark(each, rejection));
  return (
    <div
      role="row"
      ref={selected ? scrollIntoSight : undefined}
      data-mark={mark}
      className={clsx(COLUMNS, ROW, selected ? SELECTED : claim && "hover:bg-sunken")}
    >
      <div role="cell">
        {claim ? (
          <button
            type="button"
            dir="auto"
            aria-pressed={selected}
            className="text-start whitespace-pre-line after:absolute after:inset-0"
            onClick={() => onFocus({ claim: claim.index, step: claim.step })}
          >
            {claim.words.map((piece, at) => (
              <Words key={at} {...piece} />
            ))}
          </button>
        ) : (
          <i className="text-muted">{row.unmentioned ? "Not mentioned" : "Also in the record"}</i>
        )}
      </div>
      <div role="cell" className={HAPPENED}>
        <Sentence phrase={happened} onFocus={onFocus} />{" "}
        {toggle && (
          <button
            type="button"
            aria-keyshortcuts={selected ? "r" : undefined}
            className={clsx(
              OVERRULE,
              !rejected && !selected && "pointer-fine:not-group-hover:not-focus:opacity-0",
            )}
            onClick={() => toggle(rejection)}
          >
            {rejected ? "Take back" : "Reject"}
          </button>
        )}
      </div>
      <div role="cell">
        {rejected ? (
          <>
            <s className="grayscale *:line-through">
              <Mark kind={mark} />
            </s>
            <span className="block text-xs font-semibold">Rejected</span>
          </>
        ) : (
          <Mark kind={mark} />
        )}
      </div>
    </div>
  );
}

export function Sentence({
  phrase,
  onFocus,
}: { phrase: Phrase } & Pick<EvidenceProps, "onFocus">): ReactNode {
  return phrase.map((part, at) =>
    "steps" in part ? (
      <span key={at} className="text-muted">
        {part.steps.map((step, nth, all) => (
          <Fragment key={step}>
            {" "}
            <span className="whitespace-nowrap">
              {nth === 0 && (all.length > 1 ? "(steps " : "(step ")}
              <StepLink step={step} onFocus={onFocus} />
              {nth < all.length - 1 ? "," : ")"}
            </span>
          </Fragment>
        ))}
      </span>
    ) : (
      <Words key={at} {...part} />
    ),
  );
}

function Words({ text, code, checked }: Piece): ReactNode {
  const words = code ? <code className="text-[12.5px]">{text}</code> : text;
  if (!checked) return words;
  const [meaning, look] = CHECKED[checked];
  return (
    <mark
      title={meaning}
      data-checked={checked}
      className={clsx(
        "relative z-1 rounded-xs box-decoration-clone py-px text-inherit underline decoration-1 underline-offset-3",
        look,
      )}
    >
      {words}
      <span className="sr-only select-none"> ({meaning})</span>
    </mark>
  );
}
