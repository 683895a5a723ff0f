// The parts of a form.
import { clsx } from "clsx";
import { type ComponentProps, createContext, type ReactNode, use } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

export function Field({ label, hint, children }: Labelled & { children: ReactNode }): ReactNode {
  return (
    <label className="flex min-w-0 flex-col gap-1">
      <span className="font-medium">{label}</span>
      {children}
      {hint && <span className="text-xs text-muted">{hint}</span>}
    </label>
  );
}

export function InputField({
  label,
  hint,
  className,
  ...input
}: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <input {...input} className={clsx("input", className)} />
    </Field>
  );
}

/** For the name of a person, a mode or anything else. */
export function NameField(props: ComponentProps<typeof InputField>): ReactNode {
  return <InputField name="name" required maxLength={200} autoComplete="off" dir="auto" {...props} />;
}

export type SelectOption = string | { id: string | number; name: string };

interface SelectProps extends ComponentProps<"select"> {
  options: readonly SelectOption[];
  /** The name of a first, empty choice. */
  none?: string;
}

export function Select({ options, none, className, ...select }: SelectProps): ReactNode {
  return (
    <select {...select} className={clsx("input", className)}>
      {none && <option value="">{none}</option>}
      {options.map((option) => {
        const { id, name } = typeof option === "string" ? { id: option, name: option } : option;
        return (
          <option key={id} value={id}>
            {name}
          </option>
        );
      })}
    </select>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & SelectProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <Select {...select} />
    </Field>
  );
}

interface SubmitProps extends ComponentProps<"button"> {
  intent?: string;
  quiet?: boolean;
  /** What it says meanwhile, if that takes a while. */
  busyText?: string;
}

export const FormIsBusy = createContext(false);

/** Off while its form is on the way. */
export function SubmitButton({
  intent,
  quiet,
  busyText,
  className,
  disabled,
  children,
  ...button
}: SubmitProps): ReactNode {
  const busy = use(FormIsBusy);
  const look = clsx("button", !quiet && "button-primary", className);
  return (
    <button
      type="submit"
      name={intent && "intent"}
      value={intent}
      disabled={busy || disabled}
      className={look}
      {...button}
    >
      {(busy && busyText) || children}
    </button>
  );
}
