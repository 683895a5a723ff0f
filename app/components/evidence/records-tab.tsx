import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { count, plural } from "~/domain/format";
import type { EvidenceView } from "~/services/evidence/evidence-view";
import { Notice } from "../ui/notice";
import { ChangeTable } from "./change-table";
import { CheckList } from "./check-list";
import type { EvidenceProps } from "./evidence-props";
import { StepLink, scrollIntoSight } from "./marks";
import { RuleControls } from "./rule-controls";
import { useRuleEdit } from "./use-rule-edit";

type Fold = "unchanged" | "ignored" | "refused" | "rules";

export function RecordsTab(props: EvidenceProps): ReactNode {
  const { evidence, onFocus } = props;
  const rules = useRuleEdit();
  const [chosen, setChosen] = useState<Fold | null>(null);
  const { main, problems, checks, counts, refused, tools, lists, files } = evidence;
  const folds: [Fold, string | false][] = [
    ["unchanged", counts.unchanged > 0 && plural(counts.unchanged, "other field")],
    ["ignored", counts.ignored > 0 && plural(counts.ignored, "ignored change")],
    ["refused", counts.refused > 0 && plural(counts.refused, "refused write")],
    ["rules", rules.allowed && tools.length + lists.length > 0 && "Keys and tools"],
  ];
  const [fold] = folds.find(([name, title]) => name === chosen && title) ?? [];

  return (
    <>
      <div className="flex flex-col gap-2 p-2 empty:hidden">
        {problems.map((problem) => (
          <Notice key={problem} tone="warning">
            {problem}
          </Notice>
        ))}
      </div>
      {main.total > 0 ? (
        <ChangeTable table="main" {...props} />
      ) : (
        files.total === 0 && <p className="px-3.5 py-2.5 text-muted">{whyEmpty(evidence)}</p>
      )}
      {checks.length > 0 && <CheckList {...props} />}
      <div className="flex flex-wrap gap-x-4 border-t px-3.5 text-xs text-muted *:py-2 empty:hidden">
        {folds.map(
          ([name, title]) =>
            title && (
              <button
                key={name}
                type="button"
                aria-expanded={fold === name}
                className={clsx("hover:text-ink", fold === name && "font-semibold text-ink")}
                onClick={() => setChosen(fold === name ? null : name)}
              >
                <span aria-hidden>{fold === name ? "▾" : "▸"}</span> {title}
              </button>
            ),
        )}
        {files.total === 0 && <Progress evidence={evidence} />}
      </div>
      {fold && (
        <div key={fold} ref={scrollIntoSight} className="min-h-24">
          {(fold === "unchanged" || fold === "ignored") && <ChangeTable table={fold} {...props} />}
          {fold === "rules" && <RuleControls evidence={evidence} rules={rules} />}
          {fold === "refused" && (
            <ul className="divide-y">
              {refused.map(({ step, tool, refusal }) => (
                <li key={step} className="flex items-baseline gap-3 px-3.5 py-1.5 text-xs wrap-anywhere">
                  <StepLink step={step} onFocus={onFocus} />
                  <span>
                    <code>{tool}</code> <span className="text-fail">✕ {refusal}</span>
                  </span>
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </>
  );
}

function Progress({ evidence: { progress, counts } }: { evidence: EvidenceView }): ReactNode {
  const parts = [
    progress && `${count(progress.done)} of ${plural(progress.of, "goal change")} done`,
    counts.unrequested > 0 && `${count(counts.unrequested)} unrequested`,
  ];
  const text = parts.filter(Boolean).join(", ");
  return text && <span className="ml-auto">{text}</span>;
}

function whyEmpty({ problems, source, has, counts }: EvidenceView): string {
  if (problems.length > 0)
    return "What changed is not known. Judge from the conversation, or choose Can’t tell.";
  if (source === "none")
    return "This trial has no snapshot and no call that looks like a write. Judge from the conversation.";
  const asked = has.goal ? ", and the goal asks for none" : "";
  if (source === "tool-calls") return `The agent made no change that went through${asked}.`;
  if (!has.before) return "The end state equals the goal.";
  return `${counts.ignored > 0 ? "Apart from what is ignored, there" : "There"} is no change${asked}.`;
}
