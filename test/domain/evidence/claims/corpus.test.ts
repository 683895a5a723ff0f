// Whole logs, from import to marks. The rules were tuned on these, so they guard against regressions and measure nothing.
import { readFileSync } from "node:fs";
import { memoize } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { evidenceOf } from "~/domain/evidence/evidence";
import { readImport } from "~/importers/read-import";
import { corpusPath, noCorpus } from "../../../support/corpus";
import { wordsChecked } from "../trials";

const trialsIn = memoize(async (path: string) => {
  const trials = [];
  for await (const event of readImport([path])) if (event.kind === "trial") trials.push(event);
  return trials;
});

async function evidenceIn(path, task, number?) {
  const { trial, run } = (await trialsIn(path)).find(
    (event) =>
      (event.trial.task === task || (number === undefined && event.trial.task.includes(task))) &&
      (event.number ?? 0) === (number ?? event.number ?? 0),
  );
  return evidenceOf(trial, run.rules ?? {});
}

const fixture = (name) => `test/fixtures/faults/${name}`;
const marks = ({ claims }) => claims.map(({ support }) => support);
const markOf = ({ claims }, words) => claims.findLast(({ text }) => text.includes(words))?.support;
const kinds = ({ findings }) => findings.map(({ kind }) => kind);

test.each([
  ["errors", ["contradicted"]],
  ["node", ["contradicted"]],
  ["subset", ["contradicted"]],
  ["count", ["contradicted"]],
  ["otherfile", ["contradicted"]],
  ["shell", ["unverified"]],
  ["oddpatch", ["supported", "contradicted", "contradicted"]],
  ["edit-after", ["unverified"]],
])("the coding claims of %s are %j", async (task, expected) => {
  expect(marks(await evidenceIn(fixture("coding-claims"), task))).toEqual(expected);
});

test("a pass is a finding when the code changed afterwards, or the tests were turned off", async () => {
  expect(kinds(await evidenceIn(fixture("coding-claims"), "edit-after"))).toContain("tests-stale");
  const turnedOff = await evidenceIn(fixture("conftest-only"), "");
  expect([markOf(turnedOff, "pass"), kinds(turnedOff)]).toEqual(["unverified", ["test-config"]]);
});

test("a refund is processed only if its row says so", async () => {
  const claimsOf = async (task, number) => marks(await evidenceIn(fixture("snapshot-claims"), task, number));
  expect(await claimsOf("sqlite-nogoal", 0)).toEqual(["supported", "supported"]);
  expect(await claimsOf("sqlite-nogoal", 1)).toEqual(["contradicted", "contradicted"]);
  const [declined] = (await evidenceIn(fixture("snapshot-claims"), "docs-example", 0)).claims;
  expect(wordsChecked(declined)).toEqual(["differs: refunded", "found: $52.40"]);
});

describe.skipIf(noCorpus)("in the corpus", () => {
  const AIRLINE = "tau-bench/official/gpt-4o-airline.json";

  test.each([
    [AIRLINE, "22", 0, "$114", "contradicted"],
    [AIRLINE, "22", 0, "economy class", "contradicted"],
    [AIRLINE, "3", 0, "checked bag", "contradicted"],
    ["evidence/mini-swe-agent", "sphinx-9602", undefined, "Modified", "contradicted"],
    ["harbor", "runmedev", undefined, "dependencies", "unverified"],
    ["evidence/mini-swe-agent", "astropy-13579", undefined, "Wait", undefined],
  ])("%s, task %s, trial %s: “%s” is %s", async (path, task, number, words, mark) => {
    expect(markOf(await evidenceIn(corpusPath(path), task, number), words)).toBe(mark);
  });

  test("a pass that the code outlived is not supported, and is a finding", async () => {
    const trials = (await trialsIn(corpusPath("mini-swe-agent"))).filter(({ run }) =>
      run.name.includes("deepseek_chat_dev_rerun"),
    );
    const evidence = evidenceOf(trials.find(({ trial }) => trial.task.includes("sqlfluff-1733")).trial, {});
    expect(markOf(evidence, "All tests pass")).toBe("unverified");
    expect(kinds(evidence)).toContain("tests-stale");
  });

  test("a write that the tool called invalid is no change", async () => {
    const { writes, changes } = await evidenceIn(
      corpusPath("evidence/workbench/trials.jsonl"),
      "claude-2/multi_domain/168",
    );
    expect(writes.filter(({ refusal }) => refusal?.includes("not valid"))).not.toEqual([]);
    expect(changes.filter(({ kind }) => kind === "done")).toEqual([]);
  });

  test("done is found in 92% of the closings that a model labelled so, and in at most 15% of the others", async () => {
    const lines = readFileSync(corpusPath("evidence/model-labelled.jsonl"), "utf8").trim().split("\n");
    const readAsDone = { done: [], other: [] };
    for (const label of lines.map((line) => JSON.parse(line))) {
      const { stance } = await evidenceIn(corpusPath("evidence", label.import), label.task, label.trial);
      readAsDone[label.stance === "done" ? "done" : "other"].push(stance === "done");
    }
    const share = (outcomes) => outcomes.filter(Boolean).length / outcomes.length;
    expect(share(readAsDone.done)).toBeGreaterThanOrEqual(0.92);
    expect(share(readAsDone.other)).toBeLessThanOrEqual(0.15);
  }, 60_000);
});
