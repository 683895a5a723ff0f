import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Line } from "~/domain/transcript/folds";
import type { Focus } from "../review/focus";
import type { Lines } from "./use-lines";
import type { Steps } from "./use-steps";

const FOLDED_HEIGHT = 28;
const MESSAGE_HEIGHT = 110;
/** Lines beyond the screen that must be at hand, and that are fetched with them. */
const [NEAR, AHEAD] = [8, 30];
const LINES_OF_CONTEXT = 3;
const GUESSED_HEIGHT = 700;
const SETTLING_FRAMES = 8;

interface StepWindow {
  scroller: RefObject<HTMLDivElement | null>;
  rows: Virtualizer<HTMLDivElement, Element>;
}

/** Draws only the lines near the screen, fetches their steps, and keeps the current step in view. */
export function useStepWindow(
  marks: string,
  lines: Lines,
  steps: Steps,
  current: number,
  focus: Focus,
): StepWindow {
  const scroller = useRef<HTMLDivElement>(null);
  const { all } = lines;
  const place = lines.placeOf(current);
  const firstPlace = focus.step === null ? place : Math.max(place - LINES_OF_CONTEXT, 0);
  function heightOf(at: number): number {
    const line = all[at];
    if (typeof line !== "number") return FOLDED_HEIGHT;
    const step = steps.shown(line);
    return (step ? step.message : /[ma]/.test(marks[line] ?? "")) ? MESSAGE_HEIGHT : FOLDED_HEIGHT;
  }
  const heightBefore = (end: number): number =>
    all.slice(0, end).reduce((sum: number, _, at) => sum + heightOf(at), 0);
  // oxlint-disable-next-line react/incompatible-library -- nothing that it returns is memoised
  const rows = useVirtualizer({
    count: all.length,
    getScrollElement: () => scroller.current,
    estimateSize: heightOf,
    // Opening a fold moves the lines below it, and their heights must move with them.
    getItemKey: useCallback((at: number) => keyOf(all[at] ?? 0), [all]),
    // Starting near the current step saves drawing the first steps only to leave them.
    initialOffset: () =>
      Math.max(Math.min(heightBefore(firstPlace), heightBefore(all.length) - GUESSED_HEIGHT), 0),
    // A guess at its own size saves drawing it empty first, only to measure it.
    initialRect: { width: 540, height: GUESSED_HEIGHT },
    overscan: 1,
    useFlushSync: false,
  });

  const items = rows.getVirtualItems();
  const [first, last] = [items[0]?.index, items.at(-1)?.index];
  useEffect(() => {
    if (first === undefined || last === undefined) return;
    const within = (margin: number): number[] =>
      all.slice(Math.max(first - margin, 0), last + margin + 1).filter((line) => typeof line === "number");
    steps.need([...within(0), ...within(NEAR)], within(AHEAD));
  });

  // Rows are measured only once drawn, so the current one is brought into view again until its place has settled.
  const following = useRef(true);
  const reveal = useEffectEvent(() => {
    const view = scroller.current;
    if (!view || !following.current || marks === "") return;
    const row = view.querySelector(`[data-index="${place}"]`);
    if (!row) return rows.scrollToOffset(rows.getOffsetForIndex(place, "center")?.[0] ?? 0);
    // On opening, the closing message is as high as it can be, so that it and what came after it are in view.
    if (focus.step === null) {
      view.scrollTop += row.getBoundingClientRect().top - view.getBoundingClientRect().top;
      return;
    }
    const mark =
      row.querySelector("[data-editing], [data-raw]") ??
      row.querySelector("[data-mark=found]") ??
      row.querySelector("[data-mark=chosen-claim]") ??
      row.querySelector("[role=note]");
    view.scrollTop += distanceIntoView(view, row, mark);
  });
  const [shown, whole, open] = [steps.shown(current), steps.whole(current), steps.isOpen(current)];
  useLayoutEffect(() => {
    following.current = true;
    const stop = (): void => void (following.current = false);
    let frames = SETTLING_FRAMES;
    let frame = requestAnimationFrame(function next() {
      if (--frames > 0) frame = requestAnimationFrame(next);
      else stop();
    });
    const view = scroller.current;
    view?.addEventListener("wheel", stop, { passive: true });
    return () => {
      cancelAnimationFrame(frame);
      view?.removeEventListener("wheel", stop);
    };
  }, [focus, shown, whole, open, rows.scrollRect?.width]);
  useLayoutEffect(() => reveal());

  return { scroller, rows };
}

function keyOf(line: Line): string {
  return typeof line === "number" ? String(line) : `fold ${line.from}`;
}

/** A row that fits is shown whole. Of a taller one, the start is shown, or its mark if that lies further down. */
function distanceIntoView(view: Element, row: Element, mark: Element | null): number {
  const frame = view.getBoundingClientRect();
  const { top, bottom, height } = row.getBoundingClientRect();
  if (height <= frame.height) return top < frame.top ? top - frame.top : Math.max(bottom - frame.bottom, 0);
  const marked = mark?.getBoundingClientRect();
  return marked && marked.bottom - top > frame.height
    ? marked.top - frame.top - frame.height / 2
    : top - frame.top;
}
