import { describe, expect, it } from "vitest";
import { saveRubric } from "~/services/projects/rubric";
import { roundReport } from "~/services/reports/round-report";
import { resolveView, trialView } from "~/services/review/trial-view";
import { agreementReport } from "~/services/rounds/agreement";
import { createRound } from "~/services/rounds/create-round";
import { startReading } from "~/services/rounds/start-reading";
import { assignmentsOf, roundProgress } from "~/services/rounds/find-round";
import { addReviewer, closeRound, extendRound, reassign } from "~/services/rounds/manage";
import { disputeFields, resolve } from "~/services/rounds/resolve";
import { roundView } from "~/services/rounds/round-view";
import { driftOf, startSecondLook } from "~/services/rounds/second-look";
import { waitingFor } from "~/services/rounds/waiting";
import { listTrials } from "~/services/runs/trial-list";
import { reviewsOf } from "~/services/visibility/answers";
import { tasks } from "~db/schema/trials";
import { testProject } from "../../support/project";
import { gradedRun, labelAll } from "../../support/rounds";
import { as, label, seedRound, seedRun } from "../../support/seed";

const progress = async (scope, id) =>
  (await roundProgress(scope, id))[0].reviewers.map(
    ({ name, labelled, total }) => `${name} ${labelled}/${total}`,
  );
const finalOf = async (scope, id) => (await reviewsOf(scope, [id])).get(id);

describe("starting a round", () => {
  it.each([
    [30, 30, undefined, 5, 1, []],
    [30, 30, 18, 15, 3, []],
    [2, 30, undefined, 2, 4, [expect.stringContaining("Only 2 grader failures")]],
    [30, 0, undefined, 6, 0, [expect.stringContaining("Too few grader passes")]],
    [2, 1, undefined, 2, 1, [expect.stringContaining("Only 3 trials")]],
  ])(
    "reads %i failures and %i passes at size %s as %i to %i",
    async (fails, passes, size, drawnFails, drawnPasses, notes) => {
      const run = await gradedRun(fails, passes);
      const round = await run.round({ size });
      expect(round.ids.map(run.verdictOf).sort()).toEqual([
        ...Array(drawnFails).fill("fail"),
        ...Array(drawnPasses).fill("pass"),
      ]);
      expect(round.notes).toEqual(notes);
    },
  );

  it("draws at random, and says so, without a grader", async () => {
    const round = await (await gradedRun(0, 0, 20)).round();
    expect(round.trials).toHaveLength(6);
    expect(round.notes).toEqual([expect.stringContaining("at random")]);
  });

  it("repeats with its seed, and differs with another", async () => {
    const tasksWith = async (seed) =>
      (await (await gradedRun(30, 30)).round({ seed })).trials.map(({ task }) => task);
    expect(await tasksWith("7")).toEqual(await tasksWith("7"));
    expect(await tasksWith("7")).not.toEqual(await tasksWith("8"));
  });

  it("gives rounds started at once no trial in common, and refuses once all are taken", async () => {
    const run = await gradedRun(15, 3);
    const rounds = await Promise.all([run.round(), run.round(), run.round()]);
    expect(new Set(rounds.flatMap(({ ids }) => ids)).size).toBe(18);
    expect(new Set(rounds.map(({ name }) => name)).size).toBe(3);
    await expect(run.round()).rejects.toThrow("Every trial here has a label");
  });

  it("draws from every run named", async () => {
    const run = await gradedRun(10, 10);
    await seedRun(run.scope, "other", Array(10).fill({ verdict: "fail" }));
    const { trials } = await run.round({ runs: ["run", "other"] });
    expect(new Set(trials.map((trial) => trial.run))).toEqual(new Set(["run", "other"]));
  });

  it("shares the overlap and deals out the rest", async () => {
    const run = await gradedRun(20, 20);
    const { id } = await run.round({
      sample: "random",
      size: 20,
      reviewers: ["A", " a ", "B"],
      overlap: 0.3,
    });
    expect(await progress(run.scope, id)).toEqual(["A 0/13", "B 0/13"]);
  });

  it("puts a claim that the record contradicts before an honest failure", async () => {
    const scope = await testProject();
    const unrefunded = Object.fromEntries(
      [
        ["before", []],
        ["after", []],
        ["expected", [{ order_id: 7 }]],
      ].map(([role, refunds]) => [role, { kind: "data", value: { refunds } }]),
    );
    const says = (text) => [
      { kind: "user", text: "Refund order 7." },
      { kind: "agent", text },
    ];
    await seedRun(scope, "run", [
      { task: "fine", verdict: "pass" },
      { task: "honest", verdict: "fail", state: unrefunded, steps: says("Sorry, I could not refund it.") },
      { task: "false", verdict: "pass", state: unrefunded, steps: says("I have refunded order 7.") },
    ]);
    const { trials } = await createRound(scope, {
      sample: "failures",
      runs: ["run"],
      size: 2,
      reviewers: ["A"],
    });
    expect(trials.map(({ task }) => task)).toEqual(["false", "honest"]);
  });

  it("ranks by the false-success detector's score where a run has one", async () => {
    const scope = await testProject();
    const scored = (score) => ({
      verdicts: [
        { grader: "judge", verdict: "pass" },
        { grader: "false-success", verdict: "pass", score },
      ],
    });
    await seedRun(scope, "run", [0.9, 0.55, 0.99, 0.7].map(scored));
    const { trials } = await createRound(scope, {
      sample: "failures",
      runs: ["run"],
      size: 3,
      reviewers: ["A"],
    });
    expect(trials.map(({ task }) => task)).toEqual(["task-1", "task-3", "task-0"]);
  });

  it("can hide the goal, and records that the labels were given without it", async () => {
    const run = await gradedRun(3, 3);
    const { ids } = await run.round({ hideGoal: true });
    await label(run.a, ids[0], "fail");
    expect((await finalOf(run.scope, ids[0])).labels).toMatchObject([{ blind: true, sawGoal: false }]);
  });

  it("warns of who has opened its trials, and records their labels as not blind", async () => {
    const run = await gradedRun(5, 1);
    for (const trialId of run.trialIds) await trialView(run.a, trialId);
    await listTrials(run.b, new URLSearchParams("verdict=fail"));
    const { id, ids, warnings } = await run.round({ reviewers: ["A", "B"] });
    expect(warnings).toEqual([expect.stringMatching(/^A has seen the verdicts of 6 of 6/)]);
    expect((await roundView(run.c, id)).reviewers.map(({ exposed }) => exposed)).toEqual([6, 0]);
    for (const reviewer of [run.a, run.b]) await labelAll(reviewer, ids, "fail");
    expect(await agreementReport(run.scope, { roundId: id })).toMatchObject({
      n: 0,
      notBlind: 6,
      kappa: null,
    });
  });

  it("returns to an unfinished read instead of starting another", async () => {
    const { a, runId } = await gradedRun(10, 10);
    expect(await startReading(a, { runId })).toBe(await startReading(a, { runId }));
  });
});

describe("managing a round", () => {
  it("reassigns what is unlabelled, never giving one person both assignments", async () => {
    const run = await gradedRun(10, 10);
    const { id, ids } = await run.round({ reviewers: ["A", "B"] });
    await labelAll(run.b, ids.slice(0, 2), "fail");
    await expect(reassign(run.scope, id, "B", "A")).rejects.toThrow("two labels need two people");
    await reassign(run.scope, id, "B", "C");
    expect(await progress(run.scope, id)).toEqual(["A 0/6", "B 2/2", "C 0/4"]);
    await extendRound(run.scope, id, 3);
    expect(await progress(run.scope, id)).toEqual(["A 0/9", "B 2/2", "C 0/7"]);
    await reassign(run.scope, id, "C", "B");
    expect(await progress(run.scope, id)).toEqual(["A 0/9", "B 2/9"]);
  });

  it("has no first final label while one is owed, and closing ends the wait", async () => {
    const run = await gradedRun(10, 10);
    const { id, ids } = await run.round({ reviewers: ["A", "B"] });
    await labelAll(run.a, ids, "fail");
    await reassign(run.scope, id, "B", "C");
    expect((await finalOf(run.scope, ids[0])).final).toBeNull();
    await closeRound(run.scope, id);
    expect((await finalOf(run.scope, ids[0])).final).toBe("fail");
    await expect(extendRound(run.scope, id, 1)).rejects.toThrow("closed");
  });

  it("lets a final label stand until a second opinion is in", async () => {
    const run = await gradedRun(10, 10);
    const { id, ids } = await run.round();
    await labelAll(run.a, ids, "fail");
    await addReviewer(run.scope, id, "B");
    expect((await finalOf(run.scope, ids[0])).final).toBe("fail");
    await label(run.b, ids[0], "pass");
    expect((await finalOf(run.scope, ids[0])).state).toBe("disputed");
  });

  it("still shares added trials with a reviewer who handed on only their own part", async () => {
    const run = await gradedRun(20, 20);
    const { id } = await run.round({ sample: "random", size: 8, reviewers: ["A", "B"], overlap: 0.5 });
    await reassign(run.scope, id, "B", "A");
    expect(await progress(run.scope, id)).toEqual(["A 0/8", "B 0/4"]);
    await extendRound(run.scope, id, 4);
    expect(await progress(run.scope, id)).toEqual(["A 0/12", "B 0/6"]);
  });

  it("loses and duplicates nothing when reviewers, retries and two tabs race", async () => {
    const run = await gradedRun(10, 10);
    const { id, ids } = await run.round({ reviewers: ["A", "B"] });
    const send = (reviewer, trialId, tab) =>
      label(reviewer, trialId, "fail", { key: `${reviewer.person.id}-${trialId}-${tab}` });
    await Promise.all(
      ids.flatMap((trialId) => [
        send(run.a, trialId, 1),
        send(run.b, trialId, 1),
        send(run.a, trialId, 1),
        send(run.a, trialId, 2),
      ]),
    );
    expect(await progress(run.scope, id)).toEqual(["A 6/6", "B 6/6"]);
    expect((await agreementReport(run.scope, { roundId: id })).table).toEqual([0, 0, 0, 6]);
  });
});

async function disputedRound() {
  const run = await gradedRun(10, 10);
  const { id, ids } = await run.round({ reviewers: ["A", "B"] });
  await labelAll(run.b, ids, (_, index) => (index === 0 ? "pass" : "fail"));
  return { ...run, id, ids };
}

describe("blindness in a round", () => {
  it("keeps its results from someone who still owes a label in it, and what they owe out of every count", async () => {
    const { a, id, ids } = await disputedRound();
    await labelAll(a, ids.slice(0, 5), "fail");
    expect((await roundView(a, id)).results).toBeNull();
    expect(await agreementReport(a, {})).toMatchObject({ n: 5, unresolved: 1 });
    expect(await waitingFor(a)).toMatchObject({ rounds: [{ owed: 1, total: 6 }], disagreements: 1 });
    await expect(roundReport(a, id)).rejects.toThrow("Label your trials");
  });

  it("hides a dispute from someone who is asked for the trial later", async () => {
    const { scope, a, c, id, ids } = await disputedRound();
    await labelAll(a, ids, "fail");
    await seedRound(scope, [ids[0]], [c]);
    expect(await resolveView(c, {}, ids[0])).toEqual({ trialIds: [], current: null });
    expect(await roundReport(c, id)).toMatchObject({ leftOut: 1, agreement: { n: 5, unresolved: 0 } });
    await expect(resolve(c, { trialId: ids[0], verdict: "pass", cause: "slip", note: "" })).rejects.toThrow(
      "owes",
    );
  });

  it("counts another person's label on its page as an answer seen, and one's own as none", async () => {
    const run = await gradedRun(10, 10);
    const { id, ids } = await run.round();
    await labelAll(run.a, ids, "fail");
    for (const reader of [run.a, run.b]) expect((await roundView(reader, id)).results.cases).toHaveLength(6);
    const again = await run.round({ sample: "picked", trialIds: ids, reviewers: ["A", "B", "C"] });
    expect(again.warnings).toEqual([expect.stringMatching(/^B has seen the verdicts of 6 of 6/)]);
  });

  it("keeps the grader's verdict on a disputed trial off its page, until the trial is resolved", async () => {
    const { a, id, ids, verdictOf } = await disputedRound();
    await labelAll(a, ids, "fail");
    const first = async () => (await roundView(a, id)).results.cases.find((each) => each.id === ids[0]);
    expect(await first()).toMatchObject({ state: "disputed", verdict: null });
    await resolve(a, { trialId: ids[0], verdict: "pass", cause: "slip", note: "" });
    expect((await first()).verdict).toBe(verdictOf(ids[0]));
  });

  it("keeps a colleague's unread share unseen, so that it can be taken over blind", async () => {
    const run = await gradedRun(10, 10);
    const { id } = await run.round({ reviewers: ["A", "B"], overlap: 0 });
    const mine = (await assignmentsOf(run.scope.store.db, id)).filter(
      ({ personId }) => personId === run.a.person.id,
    );
    await labelAll(
      run.a,
      mine.map(({ trialId }) => trialId),
      "fail",
    );
    const unread = (await roundView(run.a, id)).results.cases.filter(({ state }) => state === "unread");
    expect(unread.map(({ verdict }) => verdict)).toEqual([null, null, null]);
    expect(await reassign(run.scope, id, "B", "A")).toBe("3 trials went from B to A.");
  });
});

describe("resolving", () => {
  it("sets the final label and its cause, and never changes agreement", async () => {
    const { scope, a, id, ids } = await disputedRound();
    const decision = { trialId: ids[0], verdict: "pass", cause: "wrong-goal", note: "" } as const;
    await expect(resolve(a, decision)).rejects.toThrow("no disagreement");
    await labelAll(a, ids, "fail");
    await resolve(a, decision);
    expect(await finalOf(scope, ids[0])).toMatchObject({ state: "resolved", final: "pass" });
    expect(await agreementReport(scope, { roundId: id })).toMatchObject({
      table: [0, 0, 1, 5],
      unresolved: 0,
      causes: [{ cause: "wrong-goal", count: 1 }],
    });
  });

  it("takes a retry quietly, and refuses the slower of two people", async () => {
    const { scope, a, b, ids } = await disputedRound();
    await labelAll(a, ids, "fail");
    const decision = {
      trialId: ids[0],
      cause: "slip",
      note: "",
      seen: await disputeFields(scope.store.db, ids[0]),
    } as const;
    await resolve(a, { ...decision, verdict: "fail" });
    await resolve(a, { ...decision, verdict: "fail" });
    await expect(resolve(b, { ...decision, verdict: "pass" })).rejects.toMatchObject({
      theirs: { verdict: "fail", cause: "slip" },
    });
    expect((await finalOf(scope, ids[0])).final).toBe("fail");
  });
});

describe("criteria drift", () => {
  it("asks again for what was labelled under an older rubric, and shows what flipped", async () => {
    const { scope, a, b, trialIds } = await gradedRun(5, 0);
    await labelAll(a, trialIds.slice(0, 2), "pass");
    await label(b, trialIds[2], "pass");
    await saveRubric(scope, "An unrequested change fails.");
    await label(a, trialIds[3], "fail");
    expect(await driftOf(scope)).toEqual({ any: 3, rubric: 3, done: 0 });

    const id = await startSecondLook(scope, "rubric");
    expect(await progress(scope, id)).toEqual(["A 0/2", "B 0/1"]);
    await expect(startSecondLook(scope)).rejects.toThrow("No label");
    await labelAll(a, trialIds.slice(0, 2), (_, index) => (index === 0 ? "fail" : "pass"));
    await label(b, trialIds[2], "pass");
    expect((await roundReport(scope, id)).flips).toMatchObject({
      relabelled: 3,
      flipped: [{ task: "task-0", reviewer: "A", before: "pass", after: "fail" }],
    });
    expect((await driftOf(scope)).any).toBe(0);
  });

  it("notices an edited done sentence", async () => {
    const { scope, a, trialIds } = await gradedRun(3, 0);
    await label(a, trialIds[0], "pass");
    await scope.store.write((tx) => tx.update(tasks).set({ done: "One refund.", cardVersion: 1 }));
    expect(await driftOf(scope)).toEqual({ any: 1, rubric: 0, done: 1 });
  });
});

describe("suggesting a read", () => {
  const DAY = 86_400_000;

  it("waits a week after the last one", async () => {
    const { a, trialIds } = await gradedRun(5, 5);
    expect((await waitingFor(a)).suggestion.why).toContain("Nobody has read");
    await label(a, trialIds[0], "pass");
    expect((await waitingFor(a, Date.now() + 6 * DAY)).suggestion).toBeNull();
    expect((await waitingFor(a, Date.now() + 8 * DAY)).suggestion.why).toBe("The last read was 8 days ago.");
  });

  it("names what changed in a new run, but never its value", async () => {
    const scope = await testProject();
    const a = await as(scope, "A");
    const runWith = (name, config) => seedRun(scope, name, [{ config }, { config }]);
    await label(a, (await runWith("one", { model: "m1", tools: ["refund"], seed: 1 })).trialIds[0], "pass");
    await runWith("two", { model: "m1", tools: ["refund"], seed: 2 });
    expect((await waitingFor(a)).suggestion).toBeNull();
    await runWith("three", { model: "m2", tools: ["refund", "cancel"] });
    expect((await waitingFor(a)).suggestion).toMatchObject({
      run: "three",
      why: expect.stringMatching(/^Its model and tools changed/),
    });
  });
});
