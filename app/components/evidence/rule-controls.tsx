import type { ReactNode } from "react";
import { Link } from "react-router";
import type { ListMatching } from "~/domain/evidence/types";
import type { EvidenceView } from "~/services/evidence/evidence-view";
import { useProjectPath } from "../layout/project-path";
import { SaveFailure } from "../saving/use-save";
import type { RuleEditor } from "./use-rule-edit";

const KEY_SOURCES: Record<ListMatching["keyFrom"], string> = {
  rule: "",
  primary: "(the primary key)",
  inferred: "(a guess)",
  content: "(none: by content)",
};

/** How this trial's rows were matched and its tools were read, each one click from being otherwise. */
export function RuleControls({ evidence, rules }: { evidence: EvidenceView; rules: RuleEditor }): ReactNode {
  const path = useProjectPath();
  const { pending } = rules;
  return (
    <div className="flex flex-col gap-2.5 px-3.5 pb-3 text-[13px]">
      {evidence.lists.map((list) => (
        <ListControls key={list.rule} list={list} rules={rules} />
      ))}
      {evidence.tools.length > 0 && (
        <fieldset className="flex flex-wrap gap-x-4 gap-y-1">
          <legend className="mb-1 font-medium">Tools that write</legend>
          {evidence.tools.map(({ name, writes }) => (
            <Toggle
              key={name}
              on={pending?.rule === "tools" && pending.name === name ? pending.value === "write" : writes}
              onChange={(on) => rules.edit({ rule: "tools", name, value: on ? "write" : "read" })}
            >
              <code className="text-xs">{name}</code>
            </Toggle>
          ))}
        </fieldset>
      )}
      <SaveFailure failure={rules.failure} />
      <p className="text-xs text-muted">
        These apply to every trial in the project.{" "}
        <Link className="link" to={path("/settings/evidence")}>
          All evidence rules
        </Link>
      </p>
    </div>
  );
}

function ListControls({
  list,
  rules: { edit, pending },
}: {
  list: ListMatching;
  rules: RuleEditor;
}): ReactNode {
  const { rule: name, key, keyFrom, fields, ordered } = list;
  const chosen = key.length > 0 ? JSON.stringify(key) : "";
  const choices = new Map(
    [key, ...fields.map((field) => [field])]
      .filter((names) => names.length > 0)
      .map((names) => [JSON.stringify(names), names]),
  );
  return (
    <fieldset className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <legend className="mb-1 font-medium wrap-anywhere">{name === "$" ? "The list" : name}</legend>
      {fields.length > 0 && (
        <label className="flex items-center gap-2">
          Key
          <select
            className="input min-h-6 py-0"
            value={chosen}
            onChange={({ target }) =>
              edit({ rule: "keys", name, seen: key, value: choices.get(target.value) ?? null })
            }
          >
            <option value="">Let Readback choose</option>
            {[...choices].map(([value, names]) => (
              <option key={value} value={value}>
                {names.join(", ")}
              </option>
            ))}
          </select>
          <span className="text-xs text-muted">{KEY_SOURCES[keyFrom]}</span>
        </label>
      )}
      <Toggle
        on={pending?.rule === "ordered" && pending.name === name ? pending.value === true : ordered}
        onChange={(value) => edit({ rule: "ordered", name, value })}
      >
        Order matters
      </Toggle>
    </fieldset>
  );
}

function Toggle({
  on,
  onChange,
  children,
}: {
  on: boolean;
  onChange: (on: boolean) => void;
  children: ReactNode;
}): ReactNode {
  return (
    <label className="flex min-h-6 items-center gap-1.5 wrap-anywhere">
      <input type="checkbox" checked={on} onChange={({ target }) => onChange(target.checked)} />
      {children}
    </label>
  );
}
