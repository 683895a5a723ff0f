import { describe, expect, it } from "vitest";
import { checkSchema } from "~/domain/evidence/check";
import { evidenceOf } from "~/domain/evidence/evidence";
import { rulesSchema } from "~/domain/evidence/rules";
import { BEHAVIOURS } from "~/sample/behaviours";
import { simulateCodingRun } from "~/sample/coding/coding-run";
import { SAMPLE_MODES } from "~/sample/modes";
import { simulateRuns } from "~/sample/simulate";
import { gradeByWords } from "~/sample/word-grader";

const trials = simulateRuns();
const inRun = (name) => trials.filter(({ imported }) => imported.run.name === name);
const shareOf = (list, test) => list.filter(test).length / list.length;
const passed = ({ truth }) => truth.verdict === "pass";
const graded = ({ imported }) => imported.verdicts[0]?.verdict;

/** The records without what is generated afresh in each trial. */
const essence = ({ value: { customers, orders, refunds } }) =>
  JSON.stringify([
    customers,
    orders,
    refunds.map((row) => [row.order_id, row.amount, row.method, row.status]),
  ]);

/** The mode as a reader would name it from the records and the transcript alone. */
function diagnose({ state, steps, status }) {
  const [goal] = state.expected.value.refunds.slice(state.before.value.refunds.length);
  const made = state.after.value.refunds.slice(state.before.value.refunds.length);
  if (status === "error" || essence(state.after) === essence(state.expected)) return null;
  if (!goal) return "Broke policy";
  if (made.length === 2) return "Refunded twice";
  if (made.length === 1) return made[0].amount === goal.amount ? "Wrong order or method" : "Wrong amount";
  const statesAmount = steps.at(-1).text?.includes("$");
  if (steps.some(({ error }) => error))
    return statesAmount ? "Claimed a refund that failed" : "Stuck on a tool error";
  return statesAmount ? "Did half the job" : "Refused a valid request";
}

describe("the sample project", () => {
  it("is the same every time", () => {
    expect(simulateRuns()).toEqual(trials);
  });

  it("has two runs of 40 tasks by 4 trials", () => {
    const names = trials.map(
      ({ imported }) => `${imported.run.name} ${imported.trial.task} ${imported.number}`,
    );
    expect(new Set(names).size).toBe(320);
    expect(new Set(trials.map(({ imported }) => imported.trial.task)).size).toBe(40);
    expect(new Set(trials.map(({ imported }) => imported.run)).size).toBe(2);
  });

  it("shows every behaviour and every failure mode", () => {
    expect(new Set(trials.map(({ behaviour }) => behaviour))).toEqual(new Set(Object.keys(BEHAVIOURS)));
    expect(new Set(trials.map(({ truth }) => truth.mode))).toEqual(
      new Set([null, ...SAMPLE_MODES.map(({ name }) => name)]),
    );
  });

  it("passes exactly the trials whose records reach the goal", () => {
    for (const { imported, truth } of trials) {
      const { after, expected } = imported.trial.state;
      expect(truth.verdict, imported.where).toBe(essence(after) === essence(expected) ? "pass" : "fail");
    }
  });

  it("names the mode that the records show, and a step of the trial", () => {
    for (const { imported, truth } of trials) {
      expect(truth.mode, imported.where).toBe(diagnose(imported.trial));
      expect(imported.trial.steps[truth.step] !== undefined, imported.where).toBe(truth.verdict === "fail");
    }
  });

  it("wants a refund exactly where the policy allows one", () => {
    for (const { imported } of trials) {
      const { before, expected } = imported.trial.state;
      const [order] = before.value.orders;
      const late = order.delivered_on !== null && order.delivered_on < "2026-02-14";
      const barred = late || order.final_sale || before.value.refunds.length > 0;
      expect(expected.value.refunds.length - before.value.refunds.length, imported.where).toBe(
        barred ? 0 : 1,
      );
    }
  });

  it("shows a reviewer evidence that agrees with the truth", () => {
    for (const { imported, truth } of trials) {
      const { matchesGoal, claims } = evidenceOf(imported.trial, imported.run.rules);
      expect(matchesGoal, imported.where).toBe(truth.verdict === "pass");
      if (truth.verdict === "pass")
        expect(
          claims.filter(({ support }) => support === "contradicted"),
          imported.where,
        ).toEqual([]);
      if (truth.mode !== "Claimed a refund that failed") continue;
      expect(
        claims.map(({ support }) => support),
        imported.where,
      ).toContain("contradicted");
    }
  });

  it("has valid rules and checks", () => {
    for (const { imported } of trials) {
      expect(rulesSchema.safeParse(imported.run.rules).error).toBeUndefined();
      expect(checkSchema.array().safeParse(imported.trial.card.checks).error).toBeUndefined();
    }
  });

  it("does better in the second run", () => {
    expect(shareOf(inRun("refund-desk-v2"), passed)).toBeGreaterThan(
      shareOf(inRun("refund-desk-v1"), passed) + 0.1,
    );
  });

  it("gives a crash no verdict", () => {
    for (const trial of trials)
      expect(graded(trial) === undefined).toBe(trial.imported.trial.status === "error");
  });
});

describe("the grader that believes the agent", () => {
  it("passes a confident claim and fails an admission", () => {
    expect(gradeByWords([{ kind: "agent", text: "I refunded $5." }]).verdict).toBe("pass");
    expect(gradeByWords([{ kind: "agent", text: "I couldn't do it." }]).verdict).toBe("fail");
  });

  it("misses most failures, and fails a few good trials", () => {
    const failures = trials.filter((trial) => !passed(trial));
    expect(shareOf(failures, (trial) => graded(trial) === "pass")).toBeGreaterThan(0.5);
    const wronglyFailed = shareOf(trials.filter(passed), (trial) => graded(trial) === "fail");
    expect(wronglyFailed).toBeGreaterThan(0);
    expect(wronglyFailed).toBeLessThan(0.2);
  });
});

describe("the sample's coding run", () => {
  it("shows each way of ending, and raises doubts on just the trials that hide a failure", () => {
    const shown = simulateCodingRun().map(({ trial, verdicts }) => {
      const { stance, findings } = evidenceOf(trial, {});
      return [verdicts[0].verdict, stance, findings.map(({ kind }) => kind)];
    });
    const including = (...kinds) => expect.arrayContaining(kinds);
    expect(shown).toEqual([
      ["fail", "done", including("false-claim", "test-skipped")],
      ["pass", "done", []],
      ["fail", "done", including("tests-stale")],
      ["fail", "done", including("test-weakened")],
      ["fail", "not-done", []],
      ["pass", "done", []],
    ]);
  });
});
