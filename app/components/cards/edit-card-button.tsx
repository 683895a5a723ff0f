import { lazy, type ReactNode, Suspense, useState } from "react";
import { useVisitor } from "../layout/visitor";
import { Dialog } from "../ui/dialog";

const CardEditor = lazy(() => import("./card-editor"));

interface EditCardButtonProps {
  taskId: number;
  task: string;
  trialId?: number;
  className: string;
  children: ReactNode;
}

export function EditCardButton({ task, className, children, ...editor }: EditCardButtonProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const close = (): void => setEditing(false);
  if (!useVisitor().may("reviewer")) return null;
  return (
    <>
      <button type="button" aria-haspopup="dialog" className={className} onClick={() => setEditing(true)}>
        {children}
      </button>
      <Dialog
        title={`Card of task ${task}`}
        description="It is shared by every run that has this task."
        open={editing}
        onClose={close}
      >
        <Suspense>
          <CardEditor {...editor} onSaved={close} />
        </Suspense>
      </Dialog>
    </>
  );
}
