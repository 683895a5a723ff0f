import type { ReactNode } from "react";
import { FoldedPanel } from "../ui/details";

const SOURCES = [
  [
    "Harnesses",
    "Inspect AI, tau-bench, tau2, Harbor and ATIF, SWE-agent, mini-swe-agent, OpenHands, promptfoo",
  ],
  ["Messages", "OpenAI Chat Completions and Responses, Anthropic Messages, Claude Code and Codex logs"],
  ["Traces", "OpenTelemetry, Langfuse, LangSmith, Braintrust, MLflow"],
  [
    "Anything else",
    "Any JSON, JSON Lines, CSV or xlsx with a trial in each record. You say which field is which, once",
  ],
  [
    "End states",
    "Drop the whole folder when trials name their states by path: JSON, SQLite, CSV tables, files or a patch",
  ],
];

export function FormatGuide(): ReactNode {
  return (
    <FoldedPanel title="What Readback reads" hint="most testing tools’ files, logs, and any table">
      <dl className="grid gap-x-6 sm:grid-cols-[auto_1fr] gap-y-1.5">
        {SOURCES.map(([kind, formats]) => (
          <div key={kind} className="contents">
            <dt className="font-medium">{kind}</dt>
            <dd className="text-muted">{formats}</dd>
          </div>
        ))}
      </dl>
    </FoldedPanel>
  );
}
