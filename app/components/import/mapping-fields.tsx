import { type ReactNode, useState } from "react";
import { MAPPED_FIELD_NAMES, MAPPED_FIELDS, type MappedField } from "~/domain/mapped-fields";
import type { Mapping } from "~/domain/mapping";
import type { MappingView } from "~/services/import/uploads";
import { Field } from "../ui/field";

const FIELDS_AT_FIRST = MAPPED_FIELDS.slice(0, MAPPED_FIELDS.indexOf("instruction"));

const WHEN_UNMAPPED: Partial<Record<MappedField, string>> = {
  messages: "The whole conversation, as a list",
  task: "If none, named after the instruction",
  trial: "If none, counted within each task",
  verdict: "If none, trials are unscored",
};

interface MappingFieldsProps {
  view: MappingView;
  mapping: Mapping;
  onChange: (mapping: Mapping) => void;
}

export function MappingFields({
  view: { fields, turnFields, lists, isOneObject, verdicts, open },
  mapping,
  onChange,
}: MappingFieldsProps): ReactNode {
  const [all, setAll] = useState(false);
  const shown = MAPPED_FIELDS.filter((field) => all || FIELDS_AT_FIRST.includes(field) || mapping[field]);
  // Beside a list of messages, these two are names inside each message.
  const choicesFor = (field: MappedField): typeof fields =>
    mapping.messages && (field === "role" || field === "content") ? turnFields : fields;
  function exampleOf(field: MappedField): string {
    if (field === "verdict" && open) return "You will be asked which values pass";
    if (field === "verdict") {
      const { pass, fail, unscored } = verdicts;
      if (pass + fail + unscored === 0) return "No trial can be read yet";
      return `First ${pass + fail + unscored}: ${pass} pass, ${fail} fail${unscored > 0 ? `, ${unscored} unscored` : ""}`;
    }
    return (
      choicesFor(field).find(({ path }) => path === mapping[field])?.example || "Blank in the first records"
    );
  }
  return (
    <>
      <div className="grid grid-cols-2 gap-x-4 gap-y-3 md:grid-cols-4">
        {lists.length > 0 && (
          <Field label="List of trials">
            <PathSelect
              paths={lists}
              none={isOneObject ? "The file is one trial" : "Each record is a trial"}
              value={mapping.records}
              onChange={(records) => onChange({ records })}
            />
          </Field>
        )}
        {shown.map((field) => (
          <Field
            key={field}
            label={MAPPED_FIELD_NAMES[field]}
            hint={
              mapping[field] ? <bdi className="block truncate">{exampleOf(field)}</bdi> : WHEN_UNMAPPED[field]
            }
          >
            <PathSelect
              paths={choicesFor(field).map(({ path }) => path)}
              none="None"
              value={mapping[field]}
              onChange={(path) => onChange({ ...mapping, [field]: path })}
            />
          </Field>
        ))}
      </div>
      {shown.length < MAPPED_FIELDS.length && (
        <button type="button" className="link self-start text-left" onClick={() => setAll(true)}>
          More fields: speaker and text of a message, status, cost and others
        </button>
      )}
    </>
  );
}

interface PathSelectProps {
  paths: string[];
  none: string;
  value: string | undefined;
  onChange: (path: string | undefined) => void;
}

export function PathSelect({ paths, none, value = "", onChange }: PathSelectProps): ReactNode {
  return (
    <select
      className={value ? "input" : "input text-muted"}
      value={value}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">{none}</option>
      {(value === "" || paths.includes(value) ? paths : [value, ...paths]).map((path) => (
        <option key={path} value={path}>
          {path}
        </option>
      ))}
    </select>
  );
}
