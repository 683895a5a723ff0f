import type { ReactNode } from "react";
import { MAX_NOTE_LENGTH } from "~/domain/label";
import { type ModeDetails, modeFields, SEVERITIES } from "~/domain/modes/mode";
import { SaveForm } from "../saving/save-form";
import { Field, NameField, SelectField, SubmitButton } from "../ui/field";

/** Edits `mode`, or without one creates a mode. */
export function ModeForm({
  mode,
  onSaved,
}: {
  mode?: ModeDetails & { id: number };
  onSaved: () => void;
}): ReactNode {
  return (
    <SaveForm
      draft={`mode ${mode?.id ?? "new"}`}
      stored={mode && modeFields(mode)}
      describe={{ name: "Name", definition: "Definition", severity: "Severity" }}
      onSaved={onSaved}
      className="flex flex-col gap-3"
    >
      <NameField label="Name" hint="What the agent did, in a few words." defaultValue={mode?.name} />
      <Field label="Definition" hint="Enough for another reviewer to tag the same trials.">
        <textarea
          name="definition"
          className="input"
          dir="auto"
          rows={3}
          maxLength={MAX_NOTE_LENGTH}
          defaultValue={mode?.definition}
        />
      </Field>
      <SelectField
        label="Severity"
        name="severity"
        className="self-start"
        defaultValue={mode?.severity ?? ""}
        none="Not set"
        options={SEVERITIES}
      />
      <SubmitButton intent={mode ? "edit" : "create"} className="self-start">
        {mode ? "Save" : "Create the mode"}
      </SubmitButton>
    </SaveForm>
  );
}
