import { clsx } from "clsx";
import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import type { Fold } from "~/domain/transcript/folds";
import type { Highlight } from "~/domain/transcript/rich-text";
import type { Outcome } from "~/services/transcript/call-line";
import type { ShownStep } from "~/services/transcript/shown-steps";
import { LineCounts } from "../evidence/marks";
import { OrElse } from "../ui/or-else";
import { RichText } from "./rich-text";
import { RawJson, StepBody } from "./step-body";
import type { Steps } from "./use-steps";

const SPEAKERS: Record<ShownStep["kind"], string> = {
  system: "System",
  user: "User",
  agent: "Agent",
  reasoning: "Reasoning",
  tool: "Agent",
  raw: "Other",
};

const OUTCOMES: Record<Outcome["kind"], { sign?: string; colour?: string; spoken?: string }> = {
  write: { colour: "text-muted" },
  lines: {},
  tests: {},
  failure: { sign: "✕", colour: "text-fail", spoken: "Failed: " },
  concern: { sign: "▲", colour: "text-warn", spoken: "Look at this: " },
  unanswered: { colour: "text-muted" },
};

const ROW = "border-l-3 pr-3.5 pl-[11px] wrap-anywhere";
const CURRENT = "border-l-accent bg-accent-soft";
const LINE = "flex min-h-7 w-full items-center gap-2 text-left text-[13px]";
const NUMBER = "min-w-5 shrink-0 text-[11px] text-muted tabular-nums select-none";

interface StepRowProps {
  step: ShownStep;
  steps: Pick<Steps, "isOpen" | "isRaw" | "whole" | "setOpen">;
  current: boolean;
  highlights: Highlight[];
  /** Notes. */
  children: ReactNode;
}

export function StepRow({ step, steps, current, highlights, children }: StepRowProps): ReactNode {
  const { index, message, subagent, clipped, images, tool } = step;
  const open = steps.isOpen(index);
  const whole = steps.whole(index);
  const showsWhole = open && whole !== undefined;
  const byAgent = isAgentWords(step) || undefined;
  const toggle = (): void => steps.setOpen(index, !open);
  const more = [clipped && "the whole message", images && plural(images, "image"), tool && `the ${tool} call`]
    .filter(Boolean)
    .join(" and ");
  return (
    <div
      className={clsx(
        ROW,
        "flow-root",
        message && "py-2",
        current
          ? CURRENT
          : ["border-l-transparent", step.kind === "user" ? "bg-sunken" : !message && "hover:bg-sunken"],
      )}
    >
      <div className={clsx(subagent !== undefined && "border-l-2 border-line-strong pl-3")}>
        {message ? <Speaker step={step} /> : <FoldedLine step={step} open={open} onToggle={toggle} />}
        {message && (!showsWhole || tool !== undefined) && (
          <div className="max-w-[90ch] whitespace-pre-wrap" dir="auto" data-agent-words={byAgent}>
            <RichText nodes={message} highlights={highlights} />
          </div>
        )}
        {showsWhole && (
          <OrElse fallback={<RawJson step={whole.step} highlights={highlights} />}>
            <div data-agent-words={byAgent}>
              <StepBody whole={whole} highlights={highlights} />
            </div>
          </OrElse>
        )}
        {message && more && (
          <button type="button" className="link text-xs" aria-expanded={open} onClick={toggle}>
            {open ? "Show less" : `Show ${more}`}
          </button>
        )}
        {steps.isRaw(index) && whole && (
          <div data-raw>
            <RawJson step={whole.step} highlights={highlights} />
          </div>
        )}
        {children}
      </div>
    </div>
  );
}

/** What the agent said or thought, and not a call or its result. */
export function isAgentWords({ kind, message }: ShownStep): boolean {
  return kind === "agent" || kind === "reasoning" || (kind === "tool" && message !== undefined);
}

interface FoldRowProps {
  fold: Fold;
  open: boolean;
  current: boolean;
  onToggle: () => void;
}

export function FoldRow({ fold: { from, to, reads }, open, current, onToggle }: FoldRowProps): ReactNode {
  const asides = to - from + 1 - reads;
  return (
    <button
      type="button"
      aria-expanded={open}
      className={clsx(
        ROW,
        LINE,
        "text-muted -outline-offset-2",
        current ? CURRENT : "border-l-transparent hover:bg-sunken",
      )}
      onClick={onToggle}
    >
      <span className={NUMBER}>{!open && from}</span>
      <span className="truncate">
        <span aria-hidden>{open ? "▾" : "▸"} </span>
        {reads} reads and searches{asides > 0 && `, with ${plural(asides, "remark")}`}
      </span>
    </button>
  );
}

function Speaker({ step: { index, kind, closing, subagent, abandoned } }: { step: ShownStep }): ReactNode {
  return (
    <p className="mb-0.5 flex justify-between gap-3 text-xs font-semibold text-muted select-none">
      <span>
        {subagent === undefined ? SPEAKERS[kind] : <SubAgent name={subagent} />}
        {closing && " · closing message"}
        {abandoned && <span className="chip ml-2">Rewound by the user</span>}
      </span>
      <span className="text-[11px] font-normal tabular-nums">{index}</span>
    </p>
  );
}

function SubAgent({ name }: { name: string }): ReactNode {
  return (
    <>
      Sub-agent <bdi>{name}</bdi>
    </>
  );
}

function FoldedLine({
  step,
  open,
  onToggle,
}: {
  step: ShownStep;
  open: boolean;
  onToggle: () => void;
}): ReactNode {
  const { index, kind, verb, tool, line = "", outcome, images, byUser, subagent, abandoned } = step;
  const label = byUser ? "User" : tool === undefined ? SPEAKERS[kind] : verb;
  return (
    <button type="button" className={LINE} aria-expanded={open} onClick={onToggle}>
      <span className={NUMBER}>{index}</span>
      {abandoned && <span className="chip shrink-0">Rewound</span>}
      {subagent !== undefined && (
        <span className="max-w-[30%] shrink-0 truncate text-xs text-muted">
          <SubAgent name={subagent} />
        </span>
      )}
      {label && <span className="min-w-9 shrink-0 text-muted">{label}</span>}
      <span className="min-w-0 flex-1 truncate" title={line}>
        {tool !== undefined && !verb && <code className="mr-1 text-xs">{tool} </code>}
        <bdi className={verb ? "font-mono text-xs" : "text-muted"}>{line || (tool ? "" : "Empty")}</bdi>
      </span>
      {images && <span className="chip">{plural(images, "image")}</span>}
      {outcome && <CameOfIt {...outcome} />}
    </button>
  );
}

function CameOfIt({ kind, text }: Outcome): ReactNode {
  const { sign, colour, spoken } = OUTCOMES[kind];
  return (
    <span
      className={clsx("relative truncate text-xs", kind === "write" ? "max-w-[35%]" : "max-w-[55%]", colour)}
      title={text}
    >
      {sign && <span aria-hidden>{sign} </span>}
      {spoken && <span className="sr-only">{spoken}</span>}
      {kind === "lines" ? <LineCounts text={text} /> : text}
    </span>
  );
}
