import type { ReactNode } from "react";
import { InputField, SelectField } from "../ui/field";

const DIRECTIONS = [
  { id: "higher", name: "The threshold or higher" },
  { id: "lower", name: "The threshold or lower" },
];

/** Which scores pass. */
export function CutoffFields({ required }: { required?: boolean }): ReactNode {
  return (
    <>
      <InputField
        label="Threshold"
        hint={!required && "The pass mark, if the file gives scores."}
        name="threshold"
        type="number"
        step="any"
        required={required}
      />
      <SelectField label="Scores that pass" name="direction" options={DIRECTIONS} />
    </>
  );
}
