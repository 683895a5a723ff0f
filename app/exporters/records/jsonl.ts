// The trial format, with what people decided beside it. Importing it brings that back.
import type { Evidence } from "~/domain/evidence/types";
import { stringifyExact } from "~/domain/exact-json";
import { EXPORT_KINDS, trialKey } from "~/domain/export";
import { toTrialRecord } from "../trial-format";
import type { ExportFormat } from "./format";

export const jsonl: ExportFormat = {
  extension: "jsonl",
  kinds: EXPORT_KINDS,
  start: ({ kind }) => ({
    whole: {
      item(item) {
        const { run, rules, schedule, review, split, stepNotes } = item;
        const evidence = item.evidence();
        const record = {
          id: trialKey(item),
          ...toTrialRecord({ ...item, run: { name: run, rules, schedule } }),
          claimedSuccess: evidence.claimedSuccess,
          ...(review && { ...review, split }),
          ...(stepNotes.length > 0 && { stepNotes }),
          ...(kind === "failures" && { evidence: evidenceRecord(evidence) }),
        };
        return `${stringifyExact(record)}\n`;
      },
    },
  }),
};

function evidenceRecord(evidence: Evidence): object {
  const { source, matchesGoal, stance, findings, changes, files, checks, claims } = evidence;
  // Empty lists would say that nothing was claimed or changed.
  if (evidence.purged) return { matchesGoal, stance };
  return {
    source,
    matchesGoal,
    stance,
    findings: findings.map(({ kind, subject, text, steps }) => ({ kind, subject, text, steps })),
    changes: changes.map(({ path, kind, before, expected, actual, step }) => ({
      path,
      kind,
      before,
      expected,
      actual,
      step,
    })),
    files: files.map(({ path, change, isTest }) => ({ path, change, isTest })),
    checks,
    claims: claims.map(({ text, step, support, because }) => ({ text, step, support, because })),
  };
}
