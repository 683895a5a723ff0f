import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { receiptNotes } from "~/domain/receipt";
import { csvLine } from "~/exporters/csv";
import { openExport } from "~/services/export/export";
import { checkGrader } from "~/services/graders/check";
import { importPaths } from "~/services/import/import-paths";
import { graderReport } from "~/services/reports/grader-report";
import { agreementReport } from "~/services/rounds/agreement";
import { createRound } from "~/services/rounds/create-round";
import { resolve } from "~/services/rounds/resolve";
import { ledgerOf, runOutcomes } from "~/services/runs/outcomes";
import { addStepNote } from "~/services/transcript/step-notes";
import { requireRun } from "~/services/trials/runs";
import { recordShown } from "~/services/visibility/shown";
import { labelSample, nodeGrader, textOf } from "../../support/graders";
import { tempFolder, testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

const exported = async (scope, kind, more = {}) =>
  textOf(await openExport(scope, { kind, format: "jsonl", ...more }));
const records = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const rows = (text) =>
  Papa.parse(text, { header: true, skipEmptyLines: true }).data as Record<string, string>[];

async function importText(scope, text) {
  const file = join(tempFolder(), "export.jsonl");
  writeFileSync(file, text);
  expect((await importPaths(scope, [file])).problems).toEqual([]);
  return scope;
}

/** Four trials picked by hand (agreed, resolved, disputed, changed after seeing the answers), then a five-to-one sample of 12. */
async function reviewedProject() {
  const scope = await testProject();
  const specs = Array.from({ length: 44 }, (_, index) => ({
    verdict: index < 24 ? "pass" : "fail",
    config: { model: "secret-model" },
    metadata: index === 0 ? { uuid: "Fg3KB" } : {},
    state: { after: { kind: "data", value: { id: { $exact: "12345678901234567890" } } } },
  }));
  const { runId, trialIds } = await seedRun(scope, "run", specs);
  const [a, b] = [await as(scope, "Reviewer A"), await as(scope, "Reviewer B")];
  await seedRound(scope, trialIds.slice(0, 3), [a, b]);
  await seedRound(scope, [trialIds[3]], [a]);
  await label(a, trialIds[0], "fail", { note: '=1+1, "no" row\nat all', modes: ["No refund"], step: 1 });
  await label(b, trialIds[0], "fail");
  await addStepNote(a, trialIds[0], { key: "k", step: 1, quote: "refunded", note: "Not so." });
  for (const id of trialIds.slice(1, 3)) {
    await label(a, id, "pass");
    await label(b, id, "fail");
  }
  await resolve(a, { trialId: trialIds[1], verdict: "fail", cause: "slip", note: "Misread." });
  await label(a, trialIds[3], "pass");
  await recordShown(a, [trialIds[3]]);
  await label(a, trialIds[3], "unsure");
  const settle = () => resolve(a, { trialId: trialIds[2], verdict: "pass", cause: "slip", note: "" });
  await labelSample(scope, "run", { sample: "weekly", size: 12 }, (task) =>
    Number(task.slice(5)) % 3 ? "fail" : "pass",
  );
  return { scope, runId, trialIds, settle };
}

describe("labels", () => {
  it("carry their provenance and weight, and leave out a dispute, which the manifest counts", async () => {
    const { scope } = await reviewedProject();
    const opened = await openExport(scope, { kind: "labels", format: "jsonl" });
    const text = await textOf(opened);
    const all = records(text);
    expect(all[0]).toMatchObject({
      task: "task-0",
      final: "fail",
      modes: ["No refund"],
      weight: 1,
      claimedSuccess: true,
      labels: [{ reviewer: "Reviewer A", blind: true, step: 1 }, { reviewer: "Reviewer B" }],
    });
    expect(all[1].resolution).toMatchObject({ cause: "slip" });
    // 2 of the other 20 passes were drawn, and 10 of the 20 fails.
    expect(
      all
        .slice(3)
        .map(({ weight }) => weight)
        .sort((x, y) => x - y),
    ).toEqual([...Array(10).fill(2), 10, 10]);
    expect(text).toContain('"id":12345678901234567890');
    expect(await opened.manifest()).toMatchObject({
      counts: { trials: 15, unsure: 1 },
      leftOut: { disputed: 1 },
      agreement: { trials: 3, percent: { estimate: 1 / 3 } },
      sha256: createHash("sha256").update(text).digest("hex"),
    });
  });

  it("become CSV that a spreadsheet will not run, and Scout's validation set", async () => {
    const { scope } = await reviewedProject();
    const table = rows(await exported(scope, "labels", { format: "csv" }));
    expect(table).toHaveLength(15);
    expect(table[0]).toMatchObject({
      final: "fail",
      note1: `'=1+1, "no" row\nat all`,
      reviewer2: "Reviewer B",
    });
    expect(rows(await exported(scope, "labels", { format: "by-reviewer" }))).toHaveLength(17);
    const scout = rows(await exported(scope, "labels", { format: "scout" }));
    expect(scout).toHaveLength(14);
    expect(scout[0]).toEqual({ id: "Fg3KB", target: "false", split: expect.stringMatching(/^(dev|test)$/) });
  });

  it("keep any text in its own cell", () => {
    fc.assert(
      fc.property(
        fc.array(fc.string({ unit: fc.constantFrom(...'a=+-@,;"\r\n\t é'.split("")) }), { minLength: 2 }),
        (cells) => {
          const [read] = Papa.parse<string[]>(csvLine(cells), { delimiter: ",", newline: "\r\n" }).data;
          expect(read.map((cell) => cell.replace(/^'/, ""))).toEqual(cells);
          expect(read.filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
        },
      ),
    );
  });
});

it("failures are filtered by mode, with their evidence, or listed as regression tasks", async () => {
  const { scope } = await reviewedProject();
  expect(records(await exported(scope, "failures", { mode: "no refund" }))).toMatchObject([
    {
      task: "task-0",
      stepNotes: [{ step: 1, note: "Not so." }],
      evidence: { claims: [{ text: "I have refunded order 0." }] },
    },
  ]);
  expect(records(await exported(scope, "failures", { format: "tasks" }))[0]).toEqual({
    task: "task-0",
    instruction: "Please refund order 0.",
    suite: "regression",
    failures: 1,
    modes: ["No refund"],
    runs: ["run"],
  });
});

describe("export, then import", () => {
  const figures = async (scope) => {
    const { tpr, tnr, confusion, passRate } = await graderReport(scope, { run: "run", grader: "judge" });
    return JSON.parse(
      JSON.stringify({ tpr, tnr, confusion, passRate: { ...passRate, newTasks: null } }, (_, value) =>
        typeof value === "number" ? value.toFixed(9) : value,
      ),
    );
  };

  it("loses nothing of the labels alone, however often it is repeated", async () => {
    const { scope, settle } = await reviewedProject();
    await settle();
    const text = await exported(scope, "labels");
    const copy = await importText(await importText(await testProject(), text), text);
    expect(await exported(copy, "labels")).toBe(text);
    expect(await figures(copy)).toEqual(await figures(scope));
    expect(await exported(await importText(scope, text), "labels")).toBe(text);
  });

  it("moves a whole run with its disputes", async () => {
    const { scope } = await reviewedProject();
    const text = await exported(scope, "trials", { withLabels: true });
    const copy = await importText(await testProject(), text);
    expect(await exported(copy, "trials", { withLabels: true })).toBe(text);
    expect(await figures(copy)).toEqual(await figures(scope));
  });

  it.each([
    ["labels", "trials"],
    ["trials", "labels"],
  ])("lets the sample go on after %s, then %s", async (...kinds) => {
    const { scope, settle } = await reviewedProject();
    await settle();
    const copy = await testProject();
    for (const kind of kinds) await importText(copy, await exported(scope, kind));
    const { trials } = await createRound(copy, {
      sample: "measure",
      runs: ["run"],
      size: 2,
      reviewers: ["Reviewer C"],
    });
    expect(await figures(copy)).toEqual(await figures(scope));
    for (const { id } of trials) await label(await as(copy, "Reviewer C"), id, "pass");
    expect((await graderReport(copy, { run: "run", grader: "judge" })).corrected.n).toBe(4 + 12 + 2);
  });

  it.each(["labels", "trials"])(
    "gives check the report's rates from %s, with a dispute open",
    async (kind) => {
      const { scope } = await reviewedProject();
      const file = join(tempFolder(), "labels.jsonl");
      writeFileSync(file, await exported(scope, kind, { withLabels: true }));
      const command = nodeGrader(`({ task }) => ({ verdict: Number(task.slice(5)) < 24 ? "pass" : "fail" })`);
      const checked = await checkGrader({ file, command, minTpr: 0, minTnr: 0 });
      const report = await graderReport(scope, { run: "run", grader: "judge" });
      expect(checked.disputed).toBe(1);
      expect([checked.tpr, checked.tnr]).toEqual([report.tpr, report.tnr]);
      expect(checked.gates.map(({ low }) => low)).toEqual([report.tpr.low, report.tnr.low]);
    },
  );

  it.each(["labels", "failures"])(
    "measures no agreement from %s until the other trials have come",
    async (kind) => {
      const { scope } = await reviewedProject();
      const copy = await importText(await testProject(), await exported(scope, kind));
      const onward = await importText(await testProject(), await exported(copy, kind));
      for (const project of [copy, onward])
        expect(await agreementReport(project, {})).toMatchObject({
          percent: null,
          kappa: null,
          headline: expect.stringContaining("2 of the 3 trials"),
          reasons: { kappa: expect.stringContaining("export of all trials") },
        });
      await importText(copy, await exported(scope, "trials", { withLabels: true }));
      expect(await agreementReport(copy, {})).toMatchObject({ table: [0, 2, 0, 1] });
    },
  );

  it("makes no claim about the run from its failures alone", async () => {
    const { scope } = await reviewedProject();
    const copy = await importText(await testProject(), await exported(scope, "failures"));
    expect(await graderReport(copy, { run: "run", grader: "judge" })).toMatchObject({
      passRate: null,
      tnr: null,
    });
  });

  it("tells of the labels that it adds to trials which are here already", async () => {
    const { scope } = await reviewedProject();
    const copy = await importText(await testProject(), await exported(scope, "trials"));
    const file = join(tempFolder(), "labels.jsonl");
    writeFileSync(file, await exported(scope, "labels"));
    // Two each on the agreed and the resolved trial, a blind and a later one on the third, and the sample's 12.
    expect(receiptNotes(await importPaths(copy, [file]))).toEqual(["18 labels added."]);
    expect(receiptNotes(await importPaths(copy, [file]))).toEqual([]);
  });

  it("never undoes a label that was given since", async () => {
    const { scope, trialIds } = await reviewedProject();
    const text = await exported(scope, "labels");
    await label(await as(scope, "Reviewer A"), trialIds[3], "fail");
    expect(
      records(await exported(await importText(scope, text), "labels")).find(({ task }) => task === "task-3")
        .final,
    ).toBe("fail");
  });
});

it("a download leaves out what the person owes, and the model", async () => {
  const { scope, trialIds } = await reviewedProject();
  const reader = await as(scope, "Reviewer C");
  await seedRound(scope, [trialIds[0]], [reader]);
  for (const kind of ["labels", "failures", "trials"])
    expect(await exported(reader, kind, { withLabels: true })).not.toMatch(/task-0"|No refund|secret-model/);
  expect(await exported(reader, "labels")).toContain('"task-1"');
});

describe("a run's schedule", () => {
  const schedule = { tasks: ["task-0", "task-1", "task-2"], trialsPerTask: 2 };
  async function ledgerAfter(kind) {
    const scope = await testProject();
    const { trialIds } = await seedRun(scope, "run", [{ verdict: "pass" }, { verdict: "fail" }], {
      schedule,
    });
    await label(await as(scope, "Reviewer A"), trialIds[0], "pass");
    const copy = await importText(await testProject(), await exported(scope, kind));
    return ledgerOf((await runOutcomes(copy.store, await requireRun(copy, "run"))).groups);
  }

  it("goes with all its trials, so the missing are still counted", async () => {
    expect(await ledgerAfter("trials")).toMatchObject({ scheduled: 6, pass: 1, fail: 1, missing: 4 });
  });

  it("stays behind when only some go", async () => {
    expect(await ledgerAfter("labels")).toMatchObject({ scheduled: 1, missing: 0 });
  });
});
