import { useState } from "react";
import type { RuleEdit } from "~/domain/evidence/rule-edit";
import { useProjectPath } from "../layout/project-path";
import { useVisitor } from "../layout/visitor";
import { type Saving, useSave } from "../saving/use-save";

export const RULES_ACTION = "/data/evidence-rules";

export interface RuleEditor extends Pick<Saving<unknown>, "failure"> {
  allowed: boolean;
  /** The edit that is being saved. */
  pending: RuleEdit | undefined;
  edit: (edit: RuleEdit) => void;
}

/** Saves one evidence rule, and reloads what is on screen. */
export function useRuleEdit(): RuleEditor {
  const { save, busy, failure } = useSave(useProjectPath()(RULES_ACTION));
  const [last, setLast] = useState<RuleEdit>();
  return {
    allowed: useVisitor().may("owner"),
    pending: busy ? last : undefined,
    failure,
    edit: (edit) => {
      if (busy) return;
      setLast(edit);
      void save(edit);
    },
  };
}
