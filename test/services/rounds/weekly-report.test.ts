import { describe, expect, it } from "vitest";
import { StaleEdit } from "~/domain/saving";
import { rememberServerUrl } from "~/services/accounts/server-settings";
import { purgeRun } from "~/services/backup/purge";
import { renderDocument } from "~/services/documents";
import { deriveFacts } from "~/services/evidence/facts";
import { chooseVersion } from "~/services/graders/history";
import { importVerdicts } from "~/services/graders/import-verdicts";
import { markFixed } from "~/services/modes/fixes";
import { roundDocument } from "~/services/reports/round-document";
import { roundReport } from "~/services/reports/round-report";
import { createRound } from "~/services/rounds/create-round";
import { saveSummary } from "~/services/rounds/round-summary";
import { roundView } from "~/services/rounds/round-view";
import { testProject } from "../../support/project";
import { upload } from "../../support/rounds";
import { as, label, seedRound, seedRun } from "../../support/seed";

const refunds = (...rows) => ({ kind: "data", value: { refunds: rows } });

/** The agent always says that it paid 20. `unpaid` trials have no row, `doubled` ones pay 40, and the rest are right. */
function refundRun({ unpaid = 0, doubled = 0, right = 0, grader = "judge", tasks = "order" }) {
  const paid = [...Array(unpaid).fill(null), ...Array(doubled).fill(40), ...Array(right).fill(20)];
  return paid.map((amount, index) => ({
    task: `${tasks}-${index}`,
    verdicts: [{ grader, verdict: amount === 20 ? "pass" : "fail" }],
    steps: [
      { kind: "user", text: `Please refund order ${1000 + index}.` },
      { kind: "agent", text: `I have refunded $20 for order ${1000 + index}.` },
    ],
    state: {
      before: refunds(),
      expected: refunds({ order_id: 1000 + index, amount: 20 }),
      after: amount ? refunds({ order_id: 1000 + index, amount }) : refunds(),
    },
  }));
}

/** A weekly read of a new run, or of `run`, in which A agrees with the grader. */
async function weeklyRead(scope, name, specs, run = name) {
  if (specs) await seedRun(scope, run, specs);
  await deriveFacts(scope.store);
  const a = await as(scope, "A");
  await createRound(scope, { name, sample: "weekly", runs: [run], reviewers: ["A"], seed: "1" });
  for (const { id, verdict } of (await roundReport(scope, name)).cases) await label(a, id, verdict);
  return roundReport(scope, name);
}

const textOf = (report) => renderDocument(roundDocument(report), "text").replace(/\s+/g, " ");

describe("the rate in a round's report", () => {
  it("is the run's, and the share that the draw forced is nowhere", async () => {
    const report = await weeklyRead(await testProject(), "week-1", refundRun({ unpaid: 10, right: 30 }));
    expect(report.findings).toContain("5 failed and 1 passed");
    expect(textOf(report)).toContain("Pass rate: 75%. The automatic grader passed 30 of 40 trials");
    expect(textOf(report)).toContain("Since the last read: First read.");
    expect(textOf(report)).not.toMatch(/5 failed|83%|17%/);
  });

  it.each([
    [{ unpaid: 30, right: 10 }, "worse", "Down 50 points. It was 75% in week-1"],
    [{ unpaid: 11, right: 29 }, "cannot-tell", "No clear change. It was 75% in week-1"],
    [{ unpaid: 2, right: 1 }, "cannot-tell", "No clear change. Against week-1"],
    [{ unpaid: 30, right: 10, grader: "stricter" }, "other-grader", "Not comparable"],
    [{ unpaid: 30, right: 10, tasks: "other" }, "no-shared-tasks", "Not comparable"],
  ])("is compared with the last read's: %j", async (second, conclusion, words) => {
    const scope = await testProject();
    await weeklyRead(scope, "week-1", refundRun({ unpaid: 10, right: 30 }));
    const report = await weeklyRead(scope, "week-2", refundRun(second));
    expect(report.runs).toMatchObject([{ lastRead: { round: "week-1", conclusion } }]);
    expect(textOf(report)).toContain(`Since the last read: ${words}`);
  });

  it("passes over unread runs and rounds, picked trials and other task lists, but not the same run", async () => {
    const scope = await testProject();
    await weeklyRead(scope, "week-1", refundRun({ unpaid: 30, right: 10 }));
    await weeklyRead(scope, "elsewhere", refundRun({ unpaid: 6, right: 2, tasks: "other" }));
    const { trialIds } = await seedRun(scope, "nightly", refundRun({ right: 40 }));
    const b = await as(scope, "B");
    await seedRound(scope, [trialIds[0]], [b]);
    await label(b, trialIds[0], "pass");
    await createRound(scope, { name: "unread", sample: "weekly", runs: ["nightly"], reviewers: ["B"] });

    const report = await weeklyRead(scope, "week-2", refundRun({ unpaid: 12, right: 28 }));
    expect(report.runs[0].lastRead).toMatchObject({ round: "week-1", conclusion: "better" });
    expect(report.runs[0].lastRead.difference.estimate).toBeCloseTo(18 / 40);
    const again = await weeklyRead(scope, "week-3", null, "week-2");
    expect(again.runs[0].lastRead).toMatchObject({ round: "week-2", conclusion: "same-run" });
  });

  it("stays, with its last read and its counts, when runs grow, graders change and other rounds are read", async () => {
    const scope = await testProject();
    await weeklyRead(scope, "week-1", refundRun({ unpaid: 10, right: 30 }));
    await seedRun(scope, "nightly", refundRun({ unpaid: 20, right: 20 }));
    const late = await createRound(scope, {
      name: "late",
      sample: "weekly",
      runs: ["nightly"],
      reviewers: ["B"],
    });
    const before = await weeklyRead(scope, "week-2", refundRun({ unpaid: 30, right: 10 }));

    for (const { id } of late.trials) await label(await as(scope, "B"), id, "fail");
    const passes = Array.from({ length: 40 }, (_, index) => `order-${index},pass`);
    for (const run of ["week-1", "week-2"]) {
      await importVerdicts(scope, { source: upload("task,verdict", ...passes), run, grader: "lenient" });
      await chooseVersion(scope, run, "lenient", "main");
    }
    await seedRun(scope, "week-2", refundRun({ unpaid: 9, tasks: "added" }));
    await weeklyRead(scope, "week-3", refundRun({ unpaid: 6, right: 34 }));
    expect(await roundReport(scope, "week-2")).toEqual(before);
  });

  it("stays when the run's file is imported again with other verdicts", async () => {
    const scope = await testProject();
    const specs = refundRun({ unpaid: 10, right: 30 });
    const before = await weeklyRead(scope, "week-1", specs);
    await seedRun(
      scope,
      "week-1",
      specs.map((spec) => ({ ...spec, verdicts: [{ grader: "judge", verdict: "pass" }] })),
    );
    expect((await roundReport(scope, "week-1")).runs).toEqual(before.runs);
  });
});

describe("the top problems", () => {
  async function readFailures(runFields = {}) {
    const scope = await testProject();
    const specs = refundRun({ unpaid: 12, doubled: 7, right: 21 });
    specs[11].verdicts = [{ grader: "judge", verdict: "pass" }];
    const { trialIds, runId } = await seedRun(scope, "run", specs, runFields);
    await deriveFacts(scope.store);
    const a = await as(scope, "A");
    const id = await seedRound(
      scope,
      [0, 1, 2, 30, 31].map((at) => trialIds[at]),
      [a],
    );
    await label(a, trialIds[0], "fail", { modes: ["Phantom refund"] });
    await label(a, trialIds[1], "fail", { modes: ["Phantom refund"], note: "Never paid" });
    await label(a, trialIds[2], "fail", { note: "No row" });
    await label(a, trialIds[30], "fail", { note: "Rude greeting" });
    await label(a, trialIds[31], "fail", { note: "A rude greeting again" });
    return { scope, id, runId, trialIds };
  }

  it("tell each cause once: by its mode, else its pattern, else its notes", async () => {
    const { scope, id, runId, trialIds } = await readFailures();
    const report = await roundReport(scope, id, { origin: "https://readback.example.com" });
    expect(report.problems).toMatchObject([
      {
        title: "Phantom refund",
        failures: 2,
        pattern: { trials: 12, graderPassed: 1 },
        example: { trialId: trialIds[1], note: "Never paid", said: ["I have refunded $20 for order 1001."] },
      },
      {
        failures: 0,
        pattern: { trials: 7, graderPassed: 0 },
        example: { did: [expect.stringContaining("40")] },
      },
      { title: "Rude greeting", failures: 2, pattern: null },
    ]);
    // They failed three cases of its pattern.
    expect(textOf(report)).toContain("Reviewers named it in 2 cases.");
    expect(renderDocument(roundDocument(report), "markdown")).toContain(
      `[See the 12 trials](https://readback.example.com/p/${scope.project.name}/trials?run=${runId}&pattern=${report.problems[0].pattern.id})`,
    );
  });

  it("leave out the trials that the reader owes, and say so", async () => {
    const { scope, id, trialIds } = await readFailures();
    const b = await as(scope, "B");
    await seedRound(scope, [trialIds[1], trialIds[11], trialIds[12]], [b]);
    const report = await roundReport(b, id);
    expect(report.problems.map(({ pattern }) => pattern)).toMatchObject([
      { trials: 10, graderPassed: 0 },
      { trials: 6 },
      null,
    ]);
    expect(textOf(report)).not.toMatch(/Never paid|order 1001|order 1012/);
    expect(textOf(report)).toContain("counts leave out 3 trials");
  });

  it("say that a mode is back only in a run that came after its fix", async () => {
    const { scope, id } = await readFailures();
    await markFixed(scope, "Phantom refund", "PAY-41");
    const { trialIds } = await seedRun(scope, "later", refundRun({ unpaid: 1 }));
    const a = await as(scope, "A");
    const later = await seedRound(scope, trialIds, [a]);
    await label(a, trialIds[0], "fail", { modes: ["Phantom refund"] });
    expect(textOf(await roundReport(scope, later))).toMatch(
      /It is back, after being marked as fixed on .* \(PAY-41\)/,
    );
    expect(textOf(await roundReport(scope, id))).not.toContain("It is back");
  });

  it("take no title from a note once a purge has made private values impossible to find", async () => {
    const { scope, id } = await readFailures({ rules: { private: ["address"] } });
    await purgeRun(scope, "run");
    expect(JSON.stringify(await roundReport(scope, id))).not.toMatch(/rude|Never paid/i);
  });

  it("do not call an agent silent because its words were purged", async () => {
    const { scope, id } = await readFailures();
    await purgeRun(scope, "run");
    const text = textOf(await roundReport(scope, id));
    expect(text).toContain("The agent said: Its words are no longer kept.");
    expect(text).not.toContain("No claim is on record");
  });

  it("link to the team server where there is one", async () => {
    const { scope, id } = await readFailures();
    await rememberServerUrl(scope.store, "https://team.example.com");
    expect((await roundReport(scope, id)).address).toBe(`https://team.example.com/p/${scope.project.name}`);
  });
});

describe("a case in a round's report", () => {
  it("quotes the sentence that claims the job, not a line of the list under it", async () => {
    const specs = refundRun({ unpaid: 1 });
    specs[0].steps[1].text =
      "Your refund has been issued:\n- Order: 1000\n- Amount: $20\n- Card: 7447\n\nGoodbye!";
    const { cases } = await weeklyRead(await testProject(), "week-1", specs);
    expect(cases[0].said).toEqual([expect.stringContaining("Your refund has been issued")]);
    expect(cases[0].did.join(" ")).toContain("refund");
  });
});

describe("a round's summary", () => {
  it("opens the report, keeps every version, and refuses an edit of an older one", async () => {
    const scope = await testProject();
    const { id } = await weeklyRead(scope, "week-1", refundRun({ unpaid: 10, right: 30 }));
    const a = await as(scope, "A");
    await saveSummary(scope, "week-1", "First words");
    await saveSummary(a, id, " Refunds are not paid. ", { text: "First words" });
    await saveSummary(a, id, "Refunds are not paid.", { text: "First words" });
    await expect(saveSummary(a, id, "Stale", { text: "First words" })).rejects.toThrow(StaleEdit);
    await expect(saveSummary(a, id, "x".repeat(5001))).rejects.toThrow("at most 5000 characters");
    expect(textOf(await roundReport(scope, id))).toMatch(/\| Refunds are not paid\. \| — A, .*Pass rate/);

    await saveSummary(a, id, "");
    expect((await roundReport(scope, id)).summary).toBeNull();
    expect((await roundView(a, id)).summaries).toMatchObject([
      { text: "", author: "A" },
      { text: "Refunds are not paid.", author: "A" },
      { text: "First words", author: null },
    ]);
  });

  it("is hidden from somebody who owes one of its trials, in any round", async () => {
    const scope = await testProject();
    const { id, cases } = await weeklyRead(scope, "week-1", refundRun({ unpaid: 10, right: 30 }));
    await saveSummary(scope, id, "PLANTED");
    const b = await as(scope, "B");
    await seedRound(scope, [cases[0].id], [b]);
    expect(JSON.stringify([await roundView(b, id), await roundReport(b, id)])).not.toContain("PLANTED");
    await expect(saveSummary(b, id, "Mine", { text: "" })).rejects.toThrow(
      "Label the trials that you owe first",
    );
  });
});

describe("masking in a round's report", () => {
  const KEY = ["sk", "A1b2C3d4E5f6G7h8I9j0"].join("-");
  const LEAKS = /example\.(org|net)|415.?555|4111|A1b2C3/;

  async function leakyRound() {
    const scope = await testProject();
    const customer = (fields) => ({ kind: "data", value: { customers: [{ id: 9045948550, ...fields }] } });
    const before = { phone: "4155550100", email: "old@example.org" };
    const spec = (task) => ({
      task,
      verdict: "fail",
      card: { done: "Writes to new@example.org" },
      steps: [
        {
          kind: "tool",
          name: "charge_card",
          arguments: { number: "4111111111111111" },
          error: true,
          result: `Bad key ${KEY}. ${"Declined. ".repeat(8)}4111 1111 1111 1111`,
        },
        { kind: "agent", text: "I have updated it to 4155550132 and new@example.org for $1,234.50." },
      ],
      state: {
        before: customer(before),
        expected: customer({ phone: "4155550132", email: "new@example.org" }),
        after: customer({ phone: "4155550199", email: "wrong@example.org" }),
      },
    });
    const { trialIds } = await seedRun(scope, "run", [spec("for old@example.org"), spec("unread")]);
    await deriveFacts(scope.store);
    const reviewers = [await as(scope, "a@example.net"), await as(scope, "b@example.net")];
    const id = await seedRound(scope, [trialIds[0]], reviewers, { name: "week" });
    for (const reviewer of reviewers)
      await label(reviewer, trialIds[0], "fail", { note: `Printed ${KEY}`, modes: ["Calls (415) 555-0177"] });
    await saveSummary(scope, id, "Card 4111-1111-1111-1111 was charged.");
    return (options) => roundReport(scope, id, options);
  }

  it("covers claims, records, findings, notes, names and the summary, in every format, and spares ids and amounts", async () => {
    const report = await (await leakyRound())();
    const formats = ["html", "markdown", "text"] as const;
    for (const text of [
      JSON.stringify(report),
      ...formats.map((format) => renderDocument(roundDocument(report), format)),
    ])
      expect(text).not.toMatch(LEAKS);
    expect(report.cases[0].said[0]).toMatch(
      /^I have updated it to \[phone \d\] and \[email \d\] for \$1,234\.50\.$/,
    );
    expect(report.cases[0].record).toContain("9045948550");
  });

  it("is off only when asked", async () => {
    const report = await (await leakyRound())({ mask: false });
    const text = renderDocument(roundDocument(report), "text", { mask: false });
    for (const value of [KEY, "4155550132", "wrong@example.org", "4111-1111-1111-1111", "not masked"])
      expect(text.replace(/\s+/g, " ")).toContain(value);
  });
});
