import { type ReactNode, useRef, useState } from "react";
import type { RuleEdit } from "~/domain/evidence/rule-edit";
import { RULE_CHOICES, ruleWords } from "~/domain/evidence/rule-words";
import type { EvidenceRules } from "~/domain/evidence/rules";
import { plural } from "~/domain/format";
import type { RuleSettings } from "~/services/evidence/edit-rules";
import { useProjectPath } from "../layout/project-path";
import { fill } from "../saving/form-fields";
import { SaveForm } from "../saving/save-form";
import { SaveFailure } from "../saving/use-save";
import { Answer } from "../ui/answer";
import { Details, FoldedPanel } from "../ui/details";
import { Field, SubmitButton } from "../ui/field";
import { IgnoreDialog } from "./ignore-button";
import { RULES_ACTION, useRuleEdit } from "./use-rule-edit";

interface RuleKind {
  rule: RuleEdit["rule"];
  title: string;
  hint: string;
  purpose: string;
  subject: string;
  example: string;
  /** The values to choose from, by how they read. */
  choices?: Record<string, RuleEdit["value"]>;
}

const KINDS: RuleKind[] = [
  {
    rule: "ignore",
    title: "Ignored fields",
    hint: "changes that do not matter",
    purpose: "Changes to these do not count against the goal. A reviewer can still open them.",
    subject: "Field to ignore",
    example: "refunds.created_at",
  },
  {
    rule: "private",
    title: "Private fields",
    hint: "what reports hide",
    purpose: "Their values are masked in reports that you share. Reviewers still see them.",
    subject: "Private field",
    example: "email",
  },
  {
    rule: "keys",
    title: "Keys",
    hint: "what tells one row from another",
    purpose: "Rows are matched by these fields. Without a rule, the primary key or a likely id is used.",
    subject: "Table",
    example: "refunds",
  },
  {
    rule: "ordered",
    title: "Order",
    hint: "lists in which it matters",
    purpose: "Without a rule, order matters in a list of plain values and not in a list of rows.",
    subject: "List",
    example: "tags",
    choices: RULE_CHOICES.ordered,
  },
  {
    rule: "tools",
    title: "Tools",
    hint: "which ones change records",
    purpose: "Only writes count as changes. Without a rule, the verb in a tool’s name decides.",
    subject: "Tool",
    example: "issue_*",
    choices: RULE_CHOICES.tools,
  },
];

export function RuleSettingsPanels({ settings }: { settings: RuleSettings }): ReactNode {
  return (
    <>
      <Answer says="Readback compares the records before and after each trial. These rules adjust that.">
        Leave them alone unless it flags a change that does not matter, such as a timestamp, or a field must
        stay out of shared reports. No rule ever changes a label.
        <Details summary="How to name a field">
          <p>
            A name matches wherever a field’s path ends in it, and <code>*</code> stands for any text:{" "}
            <code>*_at</code> covers every timestamp. One that starts with <code>$.</code> is the whole path.
            Most rules are quicker to set from the Records tab of a trial.
          </p>
        </Details>
      </Answer>
      {KINDS.map((kind) => (
        <RulePanel key={kind.rule} kind={kind} settings={settings} />
      ))}
    </>
  );
}

function RulePanel({ kind, settings }: { kind: RuleKind; settings: RuleSettings }): ReactNode {
  const { allowed, edit, failure } = useRuleEdit();
  const path = useProjectPath();
  const nameField = useRef<HTMLInputElement>(null);
  const { rule, choices } = kind;
  const [toIgnore, setToIgnore] = useState<string>();
  const entries = [
    ...entriesOf(kind, settings.project).map((entry) => ({ ...entry, isDefault: false })),
    ...entriesOf(kind, settings.defaults).map((entry) => ({ ...entry, isDefault: true })),
  ];

  const seenOf = (name: string): unknown =>
    entries.find((entry) => entry.name === name && !entry.isDefault)?.value ?? null;

  function editOf(fields: FormData): object | undefined {
    const { name = "", value = "" } = Object.fromEntries(fields) as Record<string, string>;
    // What an ignored field would hide is shown first.
    if (rule === "ignore") {
      setToIgnore(name);
      return undefined;
    }
    const chosen =
      rule === "keys" ? value.split(",").filter((field) => field.trim()) : (choices?.[value] ?? true);
    return { rule, name, value: chosen, seen: seenOf(name.trim()) };
  }

  return (
    <FoldedPanel
      title={kind.title}
      hint={entries.length > 0 ? `${kind.hint} · ${plural(entries.length, "rule")}` : kind.hint}
      open={rule === "ignore" || rule === "private"}
    >
      <p className="text-muted">
        {kind.purpose}
        {entries.some(({ isDefault }) => isDefault) &&
          " Rules that came with a run follow how its own test works, such as fields that a tool fills in by itself. They need no change."}
      </p>
      {entries.length > 0 && (
        <ul className="max-w-3xl divide-y border-y">
          {entries.map(({ name, value, isDefault }) => (
            <li key={`${isDefault} ${name}`} className="flex min-h-8 items-center justify-between gap-3">
              <span className="wrap-anywhere">
                <code className="text-[13px]">{name}</code>{" "}
                <span className="text-muted">{ruleWords(value)}</span>
              </span>
              {isDefault && <span className="chip">set by an import</span>}
              {!isDefault && allowed && (
                <button
                  type="button"
                  className="link"
                  aria-label={`Remove ${name}`}
                  onClick={() => edit({ rule, name, value: null, seen: value } as RuleEdit)}
                >
                  Remove
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
      <SaveFailure failure={failure} />
      <IgnoreDialog
        rule={toIgnore}
        onClose={() => setToIgnore(undefined)}
        onSaved={() => nameField.current?.form && fill(nameField.current.form, { name: [""] })}
      />
      {allowed && (
        <SaveForm
          action={path(RULES_ACTION)}
          draft={`rule ${rule}`}
          toBody={editOf}
          className="flex flex-wrap items-end gap-2"
        >
          <Field label={kind.subject}>
            <input
              className="input w-48"
              ref={nameField}
              name="name"
              required
              pattern=".*\S.*"
              title="Name a field, list or tool."
              maxLength={300}
              placeholder={kind.example}
            />
          </Field>
          {rule === "keys" && (
            <Field label="Key fields">
              <input className="input w-48" name="value" required placeholder="order_id, line" />
            </Field>
          )}
          {choices && (
            <select className="input" name="value" aria-label={`${kind.subject} rule`}>
              {Object.keys(choices).map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          )}
          <SubmitButton quiet>Add</SubmitButton>
        </SaveForm>
      )}
    </FoldedPanel>
  );
}

function entriesOf({ rule }: RuleKind, rules: EvidenceRules): { name: string; value?: unknown }[] {
  const set = rules[rule] ?? [];
  return Array.isArray(set)
    ? set.map((name) => ({ name }))
    : Object.entries(set).map(([name, value]) => ({ name, value }));
}
