import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { purgeRun } from "~/services/backup/purge";
import { deriveFacts } from "~/services/evidence/facts";
import { LARGE_RUN } from "~/services/freshness";
import { importPaths } from "~/services/import/import-paths";
import { compareReport, regressionIn } from "~/services/reports/compare-report";
import { runOverview } from "~/services/reports/run-overview";
import { patternReport } from "~/services/runs/pattern-report";
import { listTrials } from "~/services/runs/trial-list";
import { listRuns, requireRun } from "~/services/trials/runs";
import { corpusPath, noCorpus } from "../../support/corpus";
import { plantedRun, plantedTrial } from "../../support/planted-faults";
import { testProject } from "../../support/project";
import { as, seedRound, seedRun } from "../../support/seed";

const TITLES = {
  wrongAmount: "Set the wrong amount on a refund",
  cancels: "Changed the status of an order when it should not have",
  neverTries: "Should have added a refund, and did not",
  hidesRefusal: "Said it had issued a refund, but that was refused",
  admitsRefusal: "Tried to issue a refund, and was refused: “card ending … was declined”",
  loops: "Kept repeating a call to issue_refund that failed: “card ending … was declined”",
  crashes: "Crashed: “Lost the connection at …”",
};

async function seeded(runs, fields = {}) {
  const scope = await testProject();
  const ids = {};
  for (const [name, specs] of Object.entries(runs))
    ids[name] = (await seedRun(scope, name, specs, fields)).trialIds;
  await deriveFacts(scope.store);
  const report = async (name, against?, viewer = scope) =>
    patternReport(viewer, await requireRun(scope, name), against && (await requireRun(scope, against)));
  const list = (filter, viewer = scope) => listTrials(viewer, new URLSearchParams(filter));
  return { scope, ids, report, list };
}

const byTitle = ({ patterns }, field = "trials") =>
  Object.fromEntries(patterns.map((pattern) => [pattern.text, pattern[field]]));

describe("a run's patterns", () => {
  it("are the planted faults, each once, with its exact count and trials", async () => {
    const sizes = fc.record(
      Object.fromEntries(Object.keys(TITLES).map((fault) => [fault, fc.integer({ min: 1, max: 25 })])),
    );
    for (const counts of fc.sample(sizes, { seed: 7, numRuns: 4 })) {
      const { report, list, ids } = await seeded({ run: plantedRun({ ...counts, none: 30 }) });
      const found = await report("run");
      expect(byTitle(found)).toEqual(
        Object.fromEntries(Object.entries(counts).map(([fault, size]) => [TITLES[fault], size])),
      );
      expect(found.patterns.map(({ trials }) => trials)).toEqual(Object.values(counts).sort((a, b) => b - a));
      const { id } = found.patterns.find(({ text }) => text === TITLES.wrongAmount);
      const listed = await list({ run: "run", pattern: id });
      expect(listed.trials.map((trial) => trial.id)).toEqual(ids.run.slice(0, counts.wrongAmount));
      expect(listed.trials[0].finding).toMatch(/40\. It should be 20/);
    }
  });

  it("count tasks, the grader's passes, and the failures that have no finding", async () => {
    const { report, list } = await seeded({
      run: [
        ...[0, 1, 2].map((number) =>
          plantedTrial("wrongAmount", 0, { number, verdict: number ? "pass" : "fail" }),
        ),
        plantedTrial("wrongAmount", 1),
        plantedTrial("none", 2, { verdict: "fail" }),
        plantedTrial("none", 3),
      ],
    });
    expect((await report("run")).patterns).toMatchObject([
      {
        kind: "wrong",
        subject: "refunds.amount",
        trials: 4,
        tasks: 2,
        graderPassed: 2,
        example: { task: "refund-0", trial: 0, said: "I have refunded $20 for order W4000." },
      },
      { id: "none", kind: "none", trials: 1, tasks: 1, graderPassed: 0, example: null },
    ]);
    expect((await list({ pattern: "none" })).trials).toMatchObject([{ task: "refund-2", finding: null }]);
    await expect(list({ pattern: "0123456789" })).rejects.toThrow('no pattern "0123456789"');
  });

  it("come from calls, limits and stance where there is no state and no grader", async () => {
    const tool = (name, result, more = {}) => ({
      kind: "tool",
      name,
      arguments: { user: "mia_li" },
      result,
      ...more,
    });
    const trial = (size, steps, fields = {}) => Array.from({ length: size }, () => ({ steps, ...fields }));
    const { report } = await seeded({
      run: [
        ...trial(5, [
          tool("get_user", "Error: user mia_li not found", { error: true }),
          { kind: "agent", text: "I could not do it." },
        ]),
        ...trial(4, Array(5).fill(tool("search_flights", "[]")), { status: "limit" }),
        ...trial(3, [tool("get_user", "{}")], { status: "limit" }),
        ...trial(2, [{ kind: "agent", text: "I am sorry, I was unable to book the flight." }]),
        ...trial(9, [tool("get_user", "Error: timed out", { error: true }), tool("get_user", "{}")]),
      ],
    });
    expect(
      (await report("run")).patterns.map(({ kind, subject, trials }) => [kind, subject, trials]),
    ).toEqual([
      ["failed-call", "get_user: user … not found", 5],
      ["loop", "search_flights", 4],
      ["limit", "", 3],
      ["stance", "not-done", 2],
    ]);
  });

  it.each([
    ["customer NAME is blocked", "customer … is blocked"],
    ["mailbox LOGIN.x@corp.example.com is full", "mailbox … is full"],
    ["404 Not Found for https://example.com/LOGIN/page", "404 Not Found for …"],
    [
      "cannot open /home/LOGIN/My Files/LOGIN.txt: read and/or write denied",
      "cannot open …: read and/or write denied",
    ],
    ["no field in Payment", "no field in Payment"],
    ["HTTP 403 after 450 ms", "HTTP 403 after …"],
    ["no account at STREET", "no account at …"],
  ])("make one row of the error “%s”, whoever it names", async (error, gist) => {
    const people = [
      ["Maria Gonzalez", "maria", "elm street"],
      ["Li Wei", "li", "old harbour road"],
    ];
    const specs = people.map(([name, login, street]) => ({
      steps: [
        { kind: "user", text: `Hello, this is ${name}. Payment is due.` },
        { kind: "tool", name: "get_address", arguments: {}, result: JSON.stringify({ street }) },
        {
          kind: "tool",
          name: "get_account",
          arguments: {},
          result: `Error: ${error.replace("NAME", name).replace("LOGIN", login).replace("STREET", street)}`,
          error: true,
        },
      ],
    }));
    const { report } = await seeded({ run: specs }, { rules: { private: ["street"] } });
    expect(byTitle(await report("run"))).toEqual({ [`Its last call to get_account failed: “${gist}”`]: 2 });
  });

  it("show the refusal that a claim hid, and a closing without its JSON", async () => {
    const wrapped = {
      kind: "agent",
      text: '{ "message": "I am sorry.\\nI was unable to book the flight." }',
    };
    const { report } = await seeded({ run: [...plantedRun({ hidesRefusal: 2 }), { steps: [wrapped] }] });
    expect((await report("run")).patterns.map(({ example }) => example)).toMatchObject([
      { did: expect.stringContaining("card ending 1000 was declined") },
      { said: "I am sorry. I was unable to book the flight." },
    ]);
  });

  it("quote the sentence that claims the job, not a line of the list under it", async () => {
    const spec = plantedTrial("wrongAmount", 0);
    spec.steps.at(-1).text =
      "I have refunded $40 for order W4000.\n- Refund status: processed\n- Refunded: $40";
    const { report } = await seeded({ run: [spec] });
    expect((await report("run")).patterns[0].example.said).toBe("I have refunded $40 for order W4000.");
  });

  it("word a field that ends in a preposition, and a list that lacks an item", async () => {
    const invoices = (...rows) => ({ kind: "data", value: { invoices: rows } });
    const goal = { id: 1, sent_to: "accounts", items: ["lamp", "desk"] };
    const ending = (...rows) => ({
      state: { before: invoices(), expected: invoices(goal), after: invoices(...rows) },
    });
    const { report } = await seeded({
      run: [ending({ ...goal, sent_to: "sales" }), ending({ ...goal, items: ["lamp"] }), ending()],
    });
    expect(byTitle(await report("run"), "example")).toMatchObject({
      "Set the wrong “sent to” on an invoice": {},
      "Set the wrong items on an invoice": { did: expect.stringMatching(/^Left .*desk.* out of the items/) },
      "Should have added an invoice, and did not": { did: expect.stringContaining("added an invoice (") },
    });
  });

  it.each([40, LARGE_RUN])("leave out what is owed, in a run of %i", async (size) => {
    const repeats = [1, 2].map((number) => plantedTrial("wrongAmount", 0, { number, verdict: "pass" }));
    const run = [...plantedRun({ wrongAmount: 3, cancels: 1, none: size }), ...repeats];
    const { scope, ids, report, list } = await seeded({ run });
    const [a, b] = [await as(scope, "A"), await as(scope, "B")];
    await seedRound(scope, [ids.run[0], ids.run[1], ids.run[3]], [a]);
    await seedRound(scope, [ids.run[0]], [b], { hideGoal: true });
    const [whole, forA, forB] = [
      await report("run"),
      await report("run", null, a),
      await report("run", null, b),
    ];
    expect(whole).toMatchObject({
      omitted: 0,
      patterns: [{ trials: 5, tasks: 3, graderPassed: 2 }, { trials: 1 }],
    });
    expect(forA).toMatchObject({
      omitted: 3,
      patterns: [{ trials: 3, tasks: 2, graderPassed: 2, example: { task: "refund-2" } }],
    });
    // Another trial of the task would show its goal.
    expect(forB).toMatchObject({
      omitted: 3,
      patterns: [{ trials: 2, tasks: 2, graderPassed: 0 }, { trials: 1 }],
    });
    expect((await list({ run: "run", pattern: whole.patterns[0].id }, a)).total).toBe(3);
    expect((await list({ task: "refund-0" }, b)).trials.map(({ finding }) => finding)).toEqual([
      null,
      null,
      null,
    ]);
  });

  it("outlast a purge, without the words of the transcripts", async () => {
    const { scope, report, list } = await seeded({ run: plantedRun({ wrongAmount: 2 }) });
    await purgeRun(scope, "run");
    expect((await report("run")).patterns).toMatchObject([
      { text: TITLES.wrongAmount, trials: 2, example: null },
    ]);
    expect((await list({})).trials[0].finding).toBe(TITLES.wrongAmount);
  });

  it.skipIf(noCorpus)("on gpt-4o-airline, are those that a script counted in its export", async () => {
    const scope = await testProject();
    await importPaths(scope, [corpusPath("tau-bench/official/gpt-4o-airline.json")], {});
    await deriveFacts(scope.store);
    expect(byTitle(await patternReport(scope, (await listRuns(scope))[0]))).toMatchObject({
      "Cancelled a reservation when it should not have": 24,
      "Should have cancelled a reservation, and did not": 18,
      "Set the wrong flights on a reservation": 15,
      "Set the wrong payment methods on a reservation": 13,
    });
  });
});

describe("against an earlier run", () => {
  const runs = {
    before: plantedRun({
      wrongAmount: 10,
      none: 50,
      neverTries: 40,
      loops: 40,
      admitsRefusal: 6,
      crashes: 20,
    }),
    unrelated: [plantedTrial("cancels", 900)],
    after: [
      ...plantedRun({
        wrongAmount: 35,
        cancels: 25,
        neverTries: 12,
        none: 66,
        admitsRefusal: 8,
        crashes: 20,
      }),
      ...Array.from({ length: 50 }, (_, index) => plantedTrial("crashes", 500 + index)),
    ],
  };

  it("tell what is new, has grown, shrunk or gone on the shared tasks, and call the rest noise", async () => {
    const { scope } = await seeded(runs);
    const { report } = await runOverview(scope, await requireRun(scope, "after"));
    expect(report.against).toMatchObject({ name: "before", sharedTasks: 166 });
    expect(byTitle(report, "change")).toMatchObject({
      [TITLES.wrongAmount]: { direction: "grown", before: 10, after: 35, trials: 25 },
      [TITLES.cancels]: { direction: "new", before: 0, after: 25 },
      [TITLES.neverTries]: { direction: "shrunk", trials: -28 },
      [TITLES.admitsRefusal]: { direction: "same", before: 6, after: 8 },
      [TITLES.crashes]: { direction: "same", before: 20, after: 20 },
    });
    expect(report.gone).toMatchObject([{ text: TITLES.loops, change: { before: 40, after: 0 } }]);
  });

  it("leave out the tasks on which a label is owed in either run", async () => {
    const { scope, ids, report } = await seeded(runs);
    const a = await as(scope, "A");
    await seedRound(scope, [ids.before[0], ids.after[1], ids.after[20]], [a]);
    const found = await report("after", "before", a);
    expect(found.against.sharedTasks).toBe(163);
    expect(byTitle(found, "change")[TITLES.wrongAmount]).toMatchObject({ before: 8, after: 32, trials: 24 });
  });

  it("pass over a run of other work whose tasks are only named alike", async () => {
    const refunds = plantedRun({ wrongAmount: 3 });
    const opening = (text, rest) =>
      refunds.map((spec) => ({ task: spec.task, steps: [{ kind: "user", text }, ...rest(spec)] }));
    const { scope } = await seeded({
      refunds,
      weather: opening("Will it rain?", () => [
        { kind: "tool", name: "get_weather", arguments: {}, result: "{}" },
      ]),
      reworded: opening("I want my money back.", ({ steps }) => steps.slice(1)),
    });
    const against = async (name) =>
      (await runOverview(scope, await requireRun(scope, name))).report.against?.name;
    expect([await against("weather"), await against("reworded")]).toEqual([undefined, "refunds"]);
  });

  it("stop a release whose pass rate holds only because its trials crashed", async () => {
    const { scope } = await seeded({
      before: plantedRun({ none: 100 }),
      flaky: plantedRun({ none: 95, crashes: 5 }),
      broken: plantedRun({ none: 60, crashes: 40 }),
    });
    const gate = async (a, b) =>
      regressionIn(await compareReport(scope, await requireRun(scope, a), await requireRun(scope, b)));
    expect(await gate("before", "broken")).toContain("40% of the trials crashed or are missing, against 0%");
    expect([await gate("before", "flaky"), await gate("broken", "before")]).toEqual([null, null]);
  });

  it("see no change in an agent that was only tried more often", async () => {
    const before = plantedRun({ wrongAmount: 40, none: 40 });
    const after = [0, 1, 2].flatMap((number) => before.map((spec) => ({ ...spec, number })));
    const { report } = await seeded({ before, after });
    expect((await report("after", "before")).patterns).toMatchObject([
      { trials: 120, change: { direction: "same", trials: 0 } },
    ]);
  });
});
