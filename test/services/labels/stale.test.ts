import { expect, test } from "vitest";
import { trialView } from "~/services/review/trial-view";
import { testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

const MARK = { kind: "false-claim", step: 1, quote: "refunded" };

async function oneTrial() {
  const scope = await testProject();
  const { trialIds } = await seedRun(scope, "run", [{}]);
  const reviewer = await as(scope, "Reviewer A");
  return {
    scope,
    reviewer,
    id: trialIds[0],
    mine: async () => (await trialView(reviewer, trialIds[0])).mine,
  };
}

test.each([
  [{ note: "first" }, { Note: "first" }],
  [{ modes: ["Wrong date"] }, { Modes: "Wrong date" }],
  [{ step: 0 }, { "First failing step": "0" }],
  [{ marks: [MARK] }, { Marks: "False claim: refunded" }],
])("%j from another tab is replaced only once it has been seen", async (given, theirs) => {
  const { reviewer, id, mine } = await oneTrial();
  await label(reviewer, id, "fail", given);
  await expect(label(reviewer, id, "pass", { seen: {} })).rejects.toMatchObject({ theirs });
  expect(await mine()).toMatchObject(given);
  await label(reviewer, id, "pass", { seen: theirs });
  expect(await mine()).toEqual({ verdict: "pass", note: "", modes: [], step: null, marks: [] });
});

test("somebody who is asked again is not shown their earlier label as a conflict, and keeps its marks", async () => {
  const { scope, reviewer, id, mine } = await oneTrial();
  await label(reviewer, id, "fail", { note: "first", marks: [MARK] });
  await seedRound(scope, [id], [reviewer]);
  await label(reviewer, id, "fail", { key: "second reading", seen: {} });
  expect(await mine()).toMatchObject({ note: "first", marks: [MARK] });
  await label(reviewer, id, "fail", { note: "second", seen: { Note: "" }, follows: "second reading" });
  expect(await mine()).toMatchObject({ note: "second" });
});

test("a step that the trial does not have is refused, pinned or marked", async () => {
  const { reviewer, id } = await oneTrial();
  for (const given of [{ step: 2 }, { marks: [{ ...MARK, step: 2 }] }])
    await expect(label(reviewer, id, "fail", given)).rejects.toThrow("no such step");
});
