import { lazy, type ReactNode, Suspense, useState } from "react";
import { Notice } from "./notice";
import { OrElse } from "./or-else";

export interface DialogProps {
  title: string;
  description?: ReactNode;
  open: boolean;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

// Most visits open no dialog, so its code is fetched on first use.
const OpenDialog = lazy(() => import("./open-dialog"));

export function Dialog(props: DialogProps): ReactNode {
  return (
    props.open && (
      <OrElse fallback={<NotOpened {...props} />}>
        <Suspense>
          <OpenDialog {...props} />
        </Suspense>
      </OrElse>
    )
  );
}

function NotOpened({ title, onClose }: DialogProps): ReactNode {
  return (
    <div className="fixed inset-x-3 top-12 z-50 mx-auto max-w-xl text-left font-normal text-ink shadow-lg">
      <Notice
        tone="error"
        action={
          <button type="button" className="button" onClick={onClose}>
            Close
          </button>
        }
      >
        “{title}” could not be opened. Reload the page once the server can be reached.
      </Notice>
    </div>
  );
}

interface DialogButtonProps extends Pick<DialogProps, "description" | "wide"> {
  label: string;
  /** The label, unless given. */
  title?: string;
  /** The button's classes. */
  className?: string;
  children: ReactNode | ((close: () => void) => ReactNode);
}

/** A button that opens its children in a dialog: the place for an export, an upload or a rare form. */
export function DialogButton({
  label,
  title = label,
  className = "button",
  children,
  ...dialog
}: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <button type="button" aria-haspopup="dialog" className={className} onClick={() => setOpen(true)}>
        {label}
      </button>
      <Dialog {...dialog} title={title} open={open} onClose={close}>
        {typeof children === "function" ? children(close) : children}
      </Dialog>
    </>
  );
}
