import type { ReactNode } from "react";
import { FormButton, type FormButtonProps } from "./form-button";

interface ConfirmButtonProps<Result>
  extends Pick<FormButtonProps<Result>, "verb" | "fields" | "onSaved" | "className"> {
  /** What it is done to. */
  name: string;
  consequence: string;
}

export function ConfirmButton<Result = unknown>({
  name,
  consequence,
  ...form
}: ConfirmButtonProps<Result>): ReactNode {
  return <FormButton {...form} subject={name} title={`${form.verb} ${name}?`} description={consequence} />;
}
