import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { CAUSES } from "~/domain/label";
import { catchUp, isBehind } from "~/services/derived";
import { stampOf } from "~/services/freshness";
import { operatorScope } from "~/services/projects/projects";
import { resolve } from "~/services/rounds/resolve";
import { listTrials, selectedTrialIds } from "~/services/runs/trial-list";
import { addStepNote } from "~/services/transcript/step-notes";
import { requireTrialRow } from "~/services/trials/trial-row";
import { withSearchIndex } from "~db/search/open-search";
import { testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

const agent = (text) => ({ kind: "agent", text });
const TRIALS = [
  {
    task: "a",
    verdict: "fail",
    card: { family: "refunds" },
    steps: [{ kind: "system", text: "Follow the policy." }, agent("I have refunded the order.")],
    metadata: { region: "EU", user: { tier: 2 } },
    cost: { usd: 1 },
  },
  {
    task: "b",
    verdict: "pass",
    steps: [
      {
        kind: "tool",
        name: "get_order",
        arguments: { id: "W2378156" },
        result: '{"note":"Sent.\\nCaf\\u00e9 order not found"}',
      },
    ],
    cost: { usd: 3 },
  },
  {
    task: "c",
    status: "error",
    steps: [agent("返金しました。Found the order, not the card.")],
    metadata: { region: "us" },
  },
];

async function indexed(trials = TRIALS, dialect?) {
  const scope = await testProject(dialect);
  const { trialIds } = await seedRun(scope, "run", trials);
  await catchUp(scope.store);
  return { scope, trialIds };
}
const list = (scope, query) => listTrials(scope, new URLSearchParams({ run: "run", ...query }));
const tasksOf = async (scope, query) => (await list(scope, query)).trials.map(({ task }) => task).join("");

it("finds words in messages, arguments and results, and combines them with filters", async () => {
  const { scope } = await indexed();
  const cases = [
    [{ q: "REFUNDS" }, "a"],
    [{ q: "order" }, "abc"],
    [{ q: "order found" }, "bc"],
    [{ q: '"not found"' }, "b"],
    [{ q: "cafe" }, "b"],
    [{ q: "#w2378156" }, "b"],
    [{ q: "w237*" }, "b"],
    [{ q: "w237" }, ""],
    [{ q: "返金" }, "c"],
    [{ q: "金返" }, ""],
    [{ q: "policy" }, ""],
    [{ q: "policy", system: "1" }, "a"],
    [{ q: "order\" OR NEAR('; %" }, ""],
    [{ q: "?!" }, ""],
    [{ q: "eu" }, ""],
    [{ q: "order", verdict: "error" }, "c"],
    [{ q: "order", sort: "usd" }, "bac"],
    [{ tool: "get_order" }, "b"],
    [{ metadata: "region=eu" }, "a"],
    [{ metadata: "user.tier = 2", q: "order" }, "a"],
    [{ family: "refunds" }, "a"],
    [{ task: "b" }, "b"],
    [{ task: " b " }, "b"],
    [{ family: "(none)" }, "bc"],
    [{ status: "error" }, "c"],
    [{ show: "claimed-but-failed" }, "a"],
  ];
  for (const [query, tasks] of cases) expect(await tasksOf(scope, query), JSON.stringify(query)).toBe(tasks);
});

it("finds a word as it is typed on a plain keyboard, or without its particle, in steps and in notes", async () => {
  const written = {
    lodz: "Łódź",
    soren: "Søren",
    oeuvre: "Œuvre",
    ISIK: "ışık",
    تم: "تَمَّ",
    שלום: "שָׁלוֹם",
    환불: "환불이",
    ເງິນ: "ຄືນເງິນແລ້ວ",
  };
  const text = Object.values(written).join(" ");
  const { scope, trialIds } = await indexed([
    { task: "a", steps: [agent(text)] },
    { task: "b", steps: [agent("Done.")] },
    { task: "c", steps: [agent("불환 화분")] },
  ]);
  await label(await as(scope, "Reviewer A"), trialIds[1], "fail", { note: text });
  for (const q of [...Object.entries(written).flat(), '"환불"'])
    expect(await tasksOf(scope, { q }), q).toBe("ab");
});

it("shows the words around a match, and the step that it is in", async () => {
  const { scope } = await indexed();
  expect((await list(scope, { q: "refunds" })).trials[0].excerpts).toEqual([
    {
      step: 1,
      before: "I have ",
      match: "refunded",
      after: " the order.",
    },
  ]);
});

it("finds the notes that stand, and filters by label, mode and disagreement", async () => {
  const { scope, trialIds } = await indexed();
  const reviewer = await as(scope, "Reviewer A");
  await label(reviewer, trialIds[0], "fail", { note: "an early guess" });
  await label(reviewer, trialIds[0], "fail", { note: "Wrong amount sent", modes: ["Amount"] });
  await label(reviewer, trialIds[1], "fail");
  await addStepNote(reviewer, trialIds[2], { key: "k", step: 0, quote: "", note: "wrong language" });
  const cases = [
    [{ q: "wrong" }, "ac"],
    [{ q: '"wrong amount"' }, "a"],
    [{ q: "wrong", metadata: "region=us" }, "c"],
    [{ q: "guess" }, ""],
    [{ label: "fail" }, "ab"],
    [{ label: "none" }, "c"],
    [{ mode: "Amount" }, "a"],
    [{ show: "overruled" }, "b"],
  ];
  for (const [query, tasks] of cases) expect(await tasksOf(scope, query), JSON.stringify(query)).toBe(tasks);
});

it("reads notes by the rules of steps, and takes one word from each", async () => {
  const { scope, trialIds } = await indexed();
  const [first, second] = [await as(scope, "Reviewer A"), await as(scope, "Reviewer B")];
  await label(first, trialIds[0], "fail", { note: "The policy forbids a CRÈME voucher in der Straße" });
  await addStepNote(second, trialIds[0], { key: "k", step: 0, quote: "", note: "Never apologised" });
  await label(first, trialIds[1], "fail");
  await label(second, trialIds[1], "pass");
  await resolve(first, { trialId: trialIds[1], verdict: "fail", cause: CAUSES[0], note: "A hasty ruling" });
  await resolve(first, {
    trialId: trialIds[1],
    verdict: "pass",
    cause: CAUSES[0],
    note: "Replies were fine",
  });
  const cases = [
    ["creme", "a"],
    ["strasse", "a"],
    ["bid", ""],
    ["forbidding vouchers", "a"],
    ["voucher refund", "a"],
    ["voucher apologise refund", "a"],
    ["voucher cafe", ""],
    ["reply cafe", "b"],
    ["hasty", ""],
    ['"policy forb*" "refunded the order"', "a"],
    ['"forbids policy"', ""],
    [
      `${"order ".repeat(20)}${range(400)
        .map((at) => (at % 2 ? "i" : "a"))
        .join(" ")}`,
      "a",
    ],
    [range(200).join(" "), ""],
  ];
  for (const [q, tasks] of cases) expect(await tasksOf(scope, { q }), q).toBe(tasks);
  expect((await list(scope, { q: "creme refund" })).trials[0].excerpts).toMatchObject([
    { step: 1, match: "refunded" },
    { step: null, match: "CRÈME" },
  ]);
});

it("finds no note on a trial that is owed, alone or beside a word of its steps", async () => {
  const { scope, trialIds } = await indexed();
  const [first, second] = [await as(scope, "Reviewer A"), await as(scope, "Reviewer B")];
  await seedRound(scope, [trialIds[0]], [first, second]);
  await label(first, trialIds[0], "fail", { note: "Wrong order" });
  expect([await tasksOf(first, { q: "wrong refund" }), await tasksOf(second, { q: "wrong refund" })]).toEqual(
    ["a", ""],
  );
  expect((await list(second, { q: "order" })).trials[0].excerpts).toMatchObject([{ step: 1 }]);
});

it("builds an index of an earlier release again", async () => {
  const { scope, trialIds } = await indexed();
  const { hash } = await requireTrialRow(scope, trialIds[2]);
  await withSearchIndex(scope.store, async (index) => {
    await index.clear();
    await index.add([{ trialId: trialIds[2], terms: ["outdated"] }], {
      trialId: trialIds[2],
      hash: stampOf(1, hash),
    });
  });
  expect(await list(scope, { q: "outdated" })).toMatchObject({ total: 0, partial: true });
  await catchUp(scope.store);
  expect([await tasksOf(scope, { q: "outdated" }), await tasksOf(scope, { q: "order" })]).toEqual([
    "",
    "abc",
  ]);
});

it("pages through more matches than it counts, and selects them all", async () => {
  const many = Array.from({ length: 1300 }, (_, index) => ({ verdict: index % 10 === 0 ? "fail" : "pass" }));
  const { scope, trialIds } = await indexed(many);
  expect(await list(scope, { q: "refund" })).toMatchObject({ total: 1000, more: true });
  expect((await list(scope, { q: "refund", page: "26" })).trials.map(({ id }) => id)).toEqual(
    trialIds.slice(1250),
  );
  expect((await list(scope, { q: "refund", run: "" })).trials[0].id).toBe(trialIds.at(-1));
  expect(await list(scope, { q: "refund", verdict: "fail" })).toMatchObject({ total: 130, more: false });
  expect(await list(scope, { q: '"order refunded"' })).toMatchObject({ total: 0, readOnlyFirst: 1000 });
  expect(await selectedTrialIds(scope, new URLSearchParams("q=refund"))).toEqual(trialIds);
}, 60_000);

it("says so while trials are not indexed, and keeps to its project", async () => {
  const { scope } = await indexed();
  await seedRun(scope, "run", [{ task: "d" }]);
  await seedRun(await operatorScope(scope.store, "other", { create: true }), "run", [{ task: "e" }]);
  expect(await list(scope, { q: "order" })).toMatchObject({ total: 3, partial: true });
  await catchUp(scope.store);
  expect(await list(scope, { q: "order", run: "" })).toMatchObject({ total: 4, partial: false });
});

it("refuses a filter that it does not know, rather than list everything", async () => {
  const { scope } = await indexed();
  await expect(list(scope, { verdict: "constructor" })).rejects.toThrow("pass, fail, error, unscored");
  await expect(list(scope, { metadata: "eu" })).rejects.toThrow("key=value");
});

describe("the index file is rebuilt", () => {
  const fileOf = ({ store }) => join(store.location.dataDir, "search.db");
  it.each([
    ["deleted", async (file) => rmSync(file)],
    ["damaged", async (file) => writeFileSync(file, "not a database".repeat(100))],
    [
      "another store's",
      async (file) => copyFileSync(fileOf((await indexed([{}, {}, {}], "sqlite")).scope), file),
    ],
  ])("when it is %s", async (_name, spoil) => {
    const { scope } = await indexed(TRIALS, "sqlite");
    await spoil(fileOf(scope));
    expect(await list(scope, { q: "please" })).toMatchObject({ total: 0, partial: true });
    expect(await isBehind(scope.store)).toBe(true);
    await catchUp(scope.store);
    expect([await tasksOf(scope, { q: "please" }), await tasksOf(scope, { q: "cafe" })]).toEqual(["", "b"]);
  });
});
