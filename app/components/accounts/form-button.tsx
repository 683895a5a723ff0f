import { type ReactNode, useState } from "react";
import { SaveForm } from "../saving/save-form";
import { Dialog } from "../ui/dialog";
import { SubmitButton } from "../ui/field";

export interface FormButtonProps<Result> {
  /** On the button that posts. */
  verb: string;
  /** On the button that opens the dialog: the verb, unless given. */
  label?: string;
  /** Follows the label, for a screen reader. */
  subject?: string;
  className?: string;
  /** The label and its subject, unless given. */
  title?: string;
  description?: ReactNode;
  /** Posted to the page's action, with whatever the children ask. */
  fields: Record<string, string | number>;
  draft?: string;
  onSaved?: (result: Result) => void;
  children?: ReactNode;
}

/** Opens a short form in a dialog. Nothing changes until that is sent, and a refusal shows inside it. */
export function FormButton<Result = unknown>({
  verb,
  label = verb,
  subject,
  className = "button",
  title,
  description,
  fields,
  draft,
  onSaved,
  children,
}: FormButtonProps<Result>): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const whole = subject && `${label} ${subject}`;
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        aria-label={whole}
        className={className}
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      <Dialog open={open} title={title ?? whole ?? label} description={description} onClose={close}>
        <SaveForm<Result>
          draft={draft ?? false}
          className="flex flex-col gap-4"
          onSaved={(result) => {
            close();
            onSaved?.(result);
          }}
        >
          {Object.entries(fields).map(([name, value]) => (
            <input key={name} type="hidden" name={name} value={value} />
          ))}
          {children}
          <div className="flex justify-end gap-2">
            <button type="button" className="button" onClick={close}>
              Cancel
            </button>
            <SubmitButton busyText="Working…">{verb}</SubmitButton>
          </div>
        </SaveForm>
      </Dialog>
    </>
  );
}
