import { mean } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { seededRandom, shuffle } from "~/domain/random";
import { SAMPLE_MODES } from "~/sample/modes";
import { simulateRuns } from "~/sample/simulate";
import { deriveFacts } from "~/services/evidence/facts";
import { listedTrials } from "~/services/import/listed-trials";
import { storeImport } from "~/services/import/store-import";
import { listedPattern, modeFromPattern } from "~/services/modes/pattern-modes";
import { editMode } from "~/services/modes/taxonomy";
import { modeReport } from "~/services/reports/mode-report";
import { roundQueue } from "~/services/review/queue";
import { trialView } from "~/services/review/trial-view";
import { createRound } from "~/services/rounds/create-round";
import { startReading } from "~/services/rounds/start-reading";
import { patternReport } from "~/services/runs/pattern-report";
import { simulationOf } from "~/services/sample/simulated-labels";
import { requireRun } from "~/services/trials/runs";
import { plantedRun, plantedTrial } from "../../support/planted-faults";
import { testProject } from "../../support/project";
import { upload } from "../../support/rounds";
import { as, label, seedRound, seedRun } from "../../support/seed";

async function planted(specs) {
  const scope = await testProject();
  const { runId, trialIds } = await seedRun(scope, "run", specs);
  await deriveFacts(scope.store);
  const { patterns } = await patternReport(scope, await requireRun(scope, runId));
  const round = (fields) =>
    createRound(scope, { sample: "picked", runs: ["run"], reviewers: ["A"], ...fields });
  return { scope, runId, trialIds, pattern: patterns[0].id, round, a: await as(scope, "A") };
}

describe("a round from a pattern", () => {
  const sevenTasks = [0, 1, 2].flatMap((number) =>
    Array.from({ length: 20 }, (_, index) =>
      plantedTrial(index < 7 ? "wrongAmount" : "none", index, { number }),
    ),
  );

  it("takes five of its trials, each of another task, and next time the other tasks first", async () => {
    const { pattern, round } = await planted(sevenTasks);
    const tasksOf = async (fields) => (await round({ pattern, ...fields })).trials.map(({ task }) => task);
    const [first, second] = [await tasksOf({}), await tasksOf({ size: 2 })];
    expect(first).toHaveLength(5);
    expect([...first, ...second].sort((a, b) => a.localeCompare(b))).toEqual(
      [0, 1, 2, 3, 4, 5, 6].map((index) => `refund-${index}`),
    );
    expect((await round({ pattern, size: 9 })).notes).toEqual([
      "Only 7 tasks have an unread trial in this pattern.",
    ]);
  });

  it("is started once by a second click, and apart from the weekly read", async () => {
    const { runId, pattern, a } = await planted(sevenTasks);
    const ofPattern = await startReading(a, { runId, pattern });
    expect(await startReading(a, { runId, pattern })).toBe(ofPattern);
    expect((await roundQueue(a, await startReading(a, { runId }))).trialIds).toHaveLength(6);
  });

  it.each([
    ["a pattern", (pattern) => ({ pattern, size: 25 }), 0],
    ["across patterns", () => ({ sample: "failures", size: 25 }), 0],
    ["at random", () => ({ sample: "random", size: 25 }), 24],
  ])("extends the streak of saturation only when drawn at random: %s", async (_, fields, streak) => {
    const { scope, pattern, round, a } = await planted(plantedRun({ wrongAmount: 30, cancels: 20 }));
    for (const { id } of (await round(fields(pattern))).trials)
      await label(a, id, "fail", { modes: ["One mode"] });
    expect(await modeReport(scope)).toMatchObject({ modes: 1, streak });
  });
});

describe("a mode made from a pattern", () => {
  it("tags nothing, is offered on the pattern's trials under any later name, but not where the goal is hidden", async () => {
    const { scope, runId, trialIds, pattern, a } = await planted(plantedRun({ wrongAmount: 3, cancels: 1 }));
    await modeFromPattern(a, runId, pattern, "Paid too much");
    const { mode } = await listedPattern(a, runId, pattern);
    await editMode(a, mode.id, { name: "Overpaid", definition: "", severity: null });
    expect((await modeReport(scope)).read).toBe(0);
    await seedRound(scope, [trialIds[0], trialIds[3]], [a]);
    await seedRound(scope, [trialIds[1]], [a], { hideGoal: true });
    const offered = async (at) => (await trialView(a, trialIds[at])).suggestedModes;
    expect([await offered(0), await offered(1), await offered(3)]).toEqual([["Overpaid"], [], []]);
  });
});

describe("the likely failures of the sample", () => {
  it("meet every mode in at most half the trials that random failures need", async () => {
    const scope = await testProject();
    const simulated = simulateRuns();
    const { runs } = await storeImport(
      scope,
      simulated.map(({ imported }) => imported),
    );
    const toMeetAll = (modes) => 1 + Math.max(...SAMPLE_MODES.map(({ name }) => modes.indexOf(name)));
    const failures = simulated.filter(({ truth }) => truth.verdict === "fail").map(({ truth }) => truth.mode);
    const atRandom = mean(
      Array.from({ length: 500 }, (_, seed) => toMeetAll(shuffle(failures, seededRandom(seed)))),
    );

    const { trials } = await createRound(scope, {
      sample: "failures",
      runs: runs.map(({ id }) => id),
      size: 60,
      reviewers: ["A"],
    });
    const read = trials.map(({ run, task, trial }) => simulationOf({ run, task, number: trial }).truth.mode);
    expect(read).toEqual(expect.arrayContaining(SAMPLE_MODES.map(({ name }) => name)));
    expect(toMeetAll(read)).toBeLessThanOrEqual(atRandom / 2);
  });
});

describe("a list of trials in a file", () => {
  it("is read from a table or from what `trial list` prints, and refused whole for one wrong row", async () => {
    const { scope, trialIds } = await planted(plantedRun({ wrongAmount: 3 }));
    const printed = { total: 1, items: [{ id: 999, run: "run", task: "refund-2", trial: 0 }] };
    const json = { name: "list.json", bytes: Buffer.from(JSON.stringify(printed, null, 2)) };
    expect(await listedTrials(scope, json, [])).toEqual([trialIds[2]]);
    expect(await listedTrials(scope, upload("Task", "refund-1", "refund-0"), ["run"])).toEqual([
      trialIds[1],
      trialIds[0],
    ]);
    await expect(listedTrials(scope, upload("run,task", "run,refund-1", "run,refund-9"), [])).rejects.toThrow(
      /labels.csv, (row|line) 3: Run “run” has no task “refund-9”/,
    );
  });
});
