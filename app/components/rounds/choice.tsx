import type { InputHTMLAttributes, ReactNode } from "react";

interface ChoiceProps extends InputHTMLAttributes<HTMLInputElement> {
  type: "radio" | "checkbox";
  label: string;
  hint?: ReactNode;
}

/** A radio button or checkbox, with a sentence on what it does. */
export function Choice({ label, hint, ...input }: ChoiceProps): ReactNode {
  return (
    <label className="flex min-w-0 cursor-pointer items-start gap-2.5 py-0.5">
      <input {...input} className="mt-0.5 size-4 shrink-0" />
      <span className="min-w-0 wrap-anywhere">
        <bdi>{label}</bdi> {hint && <span className="text-muted">{hint}</span>}
      </span>
    </label>
  );
}

export function Choices({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 font-medium">{legend}</legend>
      {children}
    </fieldset>
  );
}
