import { clsx } from "clsx";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useVisitor } from "../layout/visitor";
import { SaveFailure } from "../saving/use-save";
import { Dialog } from "../ui/dialog";
import type { EvidenceProps } from "./evidence-props";
import { useRuleEdit } from "./use-rule-edit";

const IgnoreForm = lazy(() => import("./ignore-form"));

const BUTTON = "relative z-1 float-right font-sans text-[11px] text-muted underline hover:text-ink";

interface IgnoreButtonProps extends Pick<EvidenceProps, "trialId" | "evidence"> {
  rule: string | undefined;
  ignored: boolean;
}

/** For a row that is a `group`: it shows when the row is pointed at. */
export function IgnoreButton({ rule, ignored, trialId, evidence }: IgnoreButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  if (!useVisitor().may("owner") || rule === undefined) return null;
  if (ignored) {
    const saved = [rule, rule.replace(/^(?:\$\.|\/)/, "")].find((name) =>
      evidence.ignoreRules.includes(name),
    );
    return saved !== undefined && <CountAgain rule={saved} />;
  }
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        className={clsx(
          BUTTON,
          "rounded bg-sunken px-1 opacity-0 group-hover:opacity-100 focus:opacity-100 pointer-coarse:opacity-100 pointer-fine:-ml-10",
        )}
        onClick={() => setAsking(true)}
      >
        Ignore…
      </button>
      <IgnoreDialog rule={asking ? rule : undefined} trialId={trialId} onClose={() => setAsking(false)} />
    </>
  );
}

function CountAgain({ rule }: { rule: string }): ReactNode {
  const { edit, failure } = useRuleEdit();
  return (
    <>
      <button
        type="button"
        title={`Count ${rule} in every trial of this project`}
        className={BUTTON}
        onClick={() => edit({ rule: "ignore", name: rule, value: null })}
      >
        Count again
      </button>
      <SaveFailure failure={failure} />
    </>
  );
}

interface IgnoreDialogProps {
  /** Undefined while it is closed. */
  rule: string | undefined;
  trialId?: number;
  onClose: () => void;
  onSaved?: () => void;
}

export function IgnoreDialog({ rule, trialId, onClose, onSaved }: IgnoreDialogProps): ReactNode {
  return (
    <Dialog
      title="Ignore in every trial of this project"
      description="Ignored changes no longer count against the goal. They stay one click away, and no label changes."
      open={rule !== undefined}
      onClose={onClose}
    >
      <Suspense>
        <IgnoreForm proposed={rule ?? ""} trialId={trialId} onDone={onClose} onSaved={onSaved} />
      </Suspense>
    </Dialog>
  );
}
