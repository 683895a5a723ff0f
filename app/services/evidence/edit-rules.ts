import { refuseStaleRule, type RuleEdit, withEdit } from "~/domain/evidence/rule-edit";
import { type EvidenceRules, mergeRules, rulesSchema } from "~/domain/evidence/rules";
import { Refusal } from "~/domain/refusal";
import { evidenceRules } from "~db/schema/projects";
import { append } from "~db/store/ids";
import { authorId, type Scope } from "../scope";
import { listRuns } from "../trials/runs";
import { projectRules } from "./project-rules";

export interface RuleSettings {
  project: EvidenceRules;
  /** What importers supplied for their own runs. */
  defaults: EvidenceRules;
}

export async function ruleSettings(scope: Scope): Promise<RuleSettings> {
  return {
    project: (await projectRules(scope.store.db, scope.project.id)).rules,
    defaults: (await listRuns(scope)).reduce((all: EvidenceRules, { rules }) => mergeRules(all, rules), {}),
  };
}

/** Appends a version of the project's rules, with all of these edits or none, unless they change nothing. */
export function editRules({ store, project, viewer }: Scope, ...edits: RuleEdit[]): Promise<EvidenceRules> {
  return store.write(async (tx) => {
    const current = (await projectRules(tx, project.id)).rules;
    for (const edit of edits) refuseStaleRule(current, edit);
    const parsed = rulesSchema.safeParse(edits.reduce(withEdit, current), {
      error: (issue) =>
        issue.code === "too_big" && issue.origin === "array"
          ? `There can be at most ${issue.maximum} entries`
          : undefined,
    });
    if (!parsed.success) {
      const faults = parsed.error.issues.map(({ message, path }) => `${message} under "${path.join(".")}".`);
      throw new Refusal(`No rule was changed. ${faults.join(" ")}`);
    }
    const rules = parsed.data;
    if (JSON.stringify(rules) === JSON.stringify(current)) return current;
    await append(tx, evidenceRules, [
      { projectId: project.id, rules, personId: authorId({ viewer }), at: Date.now() },
    ]);
    return rules;
  });
}
