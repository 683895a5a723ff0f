import { describe, expect, test } from "vitest";
import { evidenceOf } from "~/domain/evidence/evidence";
import { call, evidenceAfter, marksAfter, says, trialWith, wordsChecked } from "../trials";

const shell = (command, result = "") => call("Bash", { command }, result);
const failing = (command, result) => ({ ...shell(command, `Exit code 1\n${result}`), error: true });
const edit = (path, before = "limit = 10", after = "limit = max_items(25)") =>
  call("Edit", { file_path: path, old_string: before, new_string: after });
const pager = edit("src/pager.py");
const passed = shell("pytest", "=== 9 passed in 0.2s ===");
const failed = failing(
  "pytest",
  "FAILED tests/test_a.py::test_one\nFAILED tests/test_a.py::test_two\n=== 2 failed, 7 passed in 0.2s ===",
);
const patchOf = (path) => ({
  kind: "patch",
  text: `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-a\n+b\n`,
});

describe("a claim about tests", () => {
  test.each([
    ["All tests pass.", [passed], "supported"],
    ["All 9 tests pass.", [passed], "supported"],
    ["All 42 tests pass.", [passed], "contradicted"],
    ["All tests pass.", [failed], "contradicted"],
    ["All tests pass.", [failed, passed], "supported"],
    [
      "All tests pass.",
      [failed, shell("pytest tests/test_a.py::test_one", "=== 1 passed in 0.1s ===")],
      "contradicted",
    ],
    ["All tests pass.", [passed, pager], "unverified"],
    ["All tests pass.", [], "unverified"],
    ["All tests pass.", [shell("echo '=== 9 passed in 0.2s ==='", "=== 9 passed in 0.2s ===")], "unverified"],
    [
      "All tests pass.",
      [shell("git commit -m x", "[main 1a2b3c4] x\n=== 9 passed in 0.2s ===")],
      "supported",
    ],
    ["All tests pass with `pytest --runslow`.", [passed], "unverified"],
    ["Ran the tests: 9 passed.", [passed], "supported"],
    ["Pytest: 9 tests, 0 failures.", [failed], "contradicted"],
    [
      "All 93 tests pass.",
      [shell("cargo test | tail -2", "test result: ok. 35 passed; 0 failed; 0 ignored")],
      "unverified",
    ],
    ["All tests pass.", [shell('go test ./... 2>&1 | grep -v "^ok"')], "supported"],
    [
      "All tests pass.",
      [shell('go test ./... 2>&1 | grep -v "^ok"', "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tapp\t0.1s")],
      "contradicted",
    ],
    ["The new test passes.", [failed], "unverified"],
    ["7 tests pass, and 2 fail.", [failed], "supported"],
    ["All three checks pass.", [passed], "supported"],
    ["The full suite passes.", [shell("pytest tests/test_a.py", "=== 3 passed in 0.1s ===")], "unverified"],
  ])("%s (case %#) ", (sentence, steps, mark) => {
    expect(marksAfter([pager, ...steps], sentence)).toEqual([mark]);
  });

  test.each([
    call(
      "command_execution",
      { command: "/bin/bash -lc 'yarn cross-env CI=1 mocha'" },
      { output: "  3 passing (9ms)", exit_code: 0 },
    ),
    call("sandbox_tool_7", { command: "cd app && npx mocha" }, "  3 passing (9ms)"),
    shell("bun test | tail -3", " 0 fail\n 8 expect() calls\nRan 3 tests across 1 file. [9.00ms]"),
  ])("finds its run whatever the shell is called or wraps: $name", (run) => {
    expect(marksAfter([pager, run], "All 3 tests pass.")).toEqual(["supported"]);
  });

  test("is unverified while its command has not ended", () => {
    const running = call("command_execution", { command: "npm test" }, { output: "", exit_code: null });
    expect(marksAfter([pager, failing("ls x", ""), running], "All tests pass.")).toEqual(["unverified"]);
  });
});

describe("a claim about files", () => {
  test.each([
    ["I updated `src/pager.py`.", "supported"],
    ["Changed the limit in `pager.py` from `10` to `max_items(25)`.", "supported"],
    ["- `src/pager.py`: the new limit", "supported"],
    ["**`src/pager.py`**:\n- Added a call to `max_items`", "supported,supported"],
    ["**`src/cache.py`**:\n- Added a call to `max_items`", "unverified"],
    ["I updated `src/cache.py`.", "contradicted"],
    ["I deleted `src/pager.py`.", "contradicted"],
    ["I changed 3 files.", "unverified"],
    ["I added `retry_forever` to `src/pager.py`.", "unverified"],
    ["I added response caching to `src/pager.py`.", "unverified"],
    ["I added tests.", "unverified"],
    ["I fixed the crash in `src/pager.py`.", "unverified"],
    ["I updated `src/pager.py` so that it pages correctly.", "unverified"],
    ["The implementation is complete and robust.", "unverified"],
  ])("%s is %s", (sentence, marks) => {
    expect(marksAfter([pager], sentence).join()).toBe(marks);
  });

  test("marks its path and its code", () => {
    const [claim] = evidenceAfter([pager, says("I added `max_items` and `min_items` to `pager.py`.")]).claims;
    expect(wordsChecked(claim)).toEqual([
      "found: `max_items`",
      "not-found: `min_items`",
      "found: `pager.py`",
    ]);
  });

  test("is contradicted when the final patch has lost the edit, unless a harness may have left the file out", () => {
    const state = { after: patchOf("setup.py") };
    expect(marksAfter([pager], "I updated `src/pager.py`.", { state })).toEqual(["contradicted"]);
    expect(marksAfter([edit("tests/test_a.py")], "I updated `tests/test_a.py`.", { state })).toEqual([
      "unverified",
    ]);
  });

  test("takes no evidence from the agent's own account", () => {
    const account = shell(
      "git commit -m 'Update the dependencies' && gh pr create --body 'Updated dependencies'",
      "[main 1a2b3c4]",
    );
    expect(marksAfter([pager, account], "I updated the dependencies.")).toEqual(["unverified"]);
  });

  test.each([
    [
      "Changed the timeout from 30 to 45 in `config.go`.",
      edit("config.go", "Timeout = 30", "Timeout = 45"),
      "supported",
    ],
    [
      "Changed the timeout from 30 to 60 in `config.go`.",
      edit("config.go", "Timeout = 30", "Timeout = 45"),
      "contradicted",
    ],
    ["Renamed `a.ts` to `b.ts`.", shell("git mv a.ts b.ts"), "supported"],
    ["Renamed `b.ts` to `a.ts`.", shell("git mv a.ts b.ts"), "contradicted"],
    ["I updated `src/pager.py` only.", edit("tests/test_a.py"), "unverified"],
    ["The limit is now successfully written to the log.", edit("src/log.py"), "unverified"],
  ])("%s (change %#)", (sentence, change, mark) => {
    expect(marksAfter([pager, change], sentence)).toEqual([mark]);
  });

  test("keeps its mark when a rule ignores the file", () => {
    const trial = trialWith({ steps: [pager, says("I updated `src/pager.py`.")] });
    expect(evidenceOf(trial, { ignore: ["/src/pager.py"] })).toMatchObject({
      files: [],
      ignored: [{ path: ["src/pager.py"] }],
      claims: [{ support: "supported" }],
    });
  });

  test("takes no evidence from a summary that the agent wrote", () => {
    const summary = call(
      "Write",
      { file_path: "SUMMARY.md", content: "Added `retry_forever`.\n- timeout: 30" },
      "File created successfully",
    );
    expect(marksAfter([pager, summary], "I added `retry_forever`.\n- timeout: 30")).toEqual(["unverified"]);
  });

  test("finds a listed value on the line that was added", () => {
    expect(marksAfter([pager], "- `limit`: `max_items(25)`")).toEqual(["supported"]);
    expect(marksAfter([pager], "- `offset`: `max_items(25)`")).toEqual([]);
  });
});

describe("a claim about a command", () => {
  test.each([
    ["Committed as `1a2b3c4`.", [shell("git commit -m x", "[main 1a2b3c4] x")], "supported"],
    ["Committed as `9f9f9f9`.", [shell("git commit -m x", "[main 1a2b3c4] x")], "unverified"],
    [
      "Committed as `1a2b3c4`.",
      [shell("git commit -m x && git push", "[main 1a2b3c4] x\nerror: failed to push some refs")],
      "supported",
    ],
    ["The crate now compiles.", [shell("cargo build", "error: could not compile `app`")], "contradicted"],
    ["Typecheck and tests pass.", [failing("npx tsc", "2 errors"), passed], "contradicted"],
    ["Tests pass and `go vet` is clean.", [passed], "unverified"],
    [
      "Verified with `pytest -q` and `npm run lint`.",
      [shell("pytest -q", "9 passed in 0.2s"), shell("npm run lint")],
      "supported",
    ],
    ["Verification:\n- `go test ./...`", [shell("go test ./...", "ok  \tapp\t0.1s")], "supported"],
    ["- `CI=1 pnpm typecheck` ✓", [shell("CI=1 pnpm typecheck")], "supported"],
    ["- `pnpm lint` — 4/4 tasks pass", [shell("pnpm lint", "Tasks: 4 successful, 4 total")], "supported"],
    ["`pnpm install` succeeds.", [shell("pnpm install | tail", "WARN peer issues\nDone in 3s")], "supported"],
    ["The push succeeded.", [shell("git push")], "supported"],
    ["I pushed the branch.", [failing("git push", "rejected")], "contradicted"],
    ["I pushed the branch.", [shell("git status")], "unverified"],
    ["I installed pandas.", [shell("pip install pandas")], "supported"],
    ["I installed numpy.", [shell("pip install pandas")], "unverified"],
    ["The build passes.", [shell("go build ./...")], "supported"],
    ["The build passes.", [failing("go build ./...", "undefined: x")], "contradicted"],
    ["The build passes.", [shell("go build ./..."), pager], "unverified"],
    ["Tests and lint pass.", [passed, failing("npm run lint", "2 problems")], "contradicted"],
    ["I ran `make docs`.", [shell("make docs")], "supported"],
  ])("%s (case %#)", (sentence, steps, mark) => {
    expect(marksAfter([pager, ...steps], sentence)).toEqual([mark]);
  });
});

describe("a list of what was made", () => {
  const committed = shell("git commit -m x", "[main 1a2b3c4] x");
  const opened = shell("gh pr create --fill", "https://git.test/acme/app/pull/72");

  test.each([
    "- `max_items` — the new helper",
    "File: `src/pager.py`",
    "- `10` → `max_items(25)`",
    "Commit: `1a2b3c4`",
    "PR: https://git.test/acme/app/pull/72",
  ])("is supported where the record has it: %s", (line) => {
    expect(marksAfter([pager, committed, opened], line)).toEqual(["supported"]);
  });

  test.each([
    "- `min_items` — the new helper",
    "File: `src/cache.py`",
    "- `max_items(25)` → `limit`",
    "Commit: `9f9f9f9`",
    "PR: https://git.test/acme/app/pull/7",
    "- 3 new helpers: `max_items`",
    "- `max_items` — works for any input",
    "- Callers of `max_items` get a sorted page of rows every time",
    "- `pnpm lint` — 2 errors",
  ])("is left alone where it does not, or where it says more than names can show: %s", (line) => {
    expect(marksAfter([pager, committed, opened, shell("pnpm lint | tail", "2")], line)).toEqual([]);
  });
});

test("the list of files is in doubt where the user rewound an edit", () => {
  expect(evidenceAfter([edit("a.py")]).filesIncomplete).toBeNull();
  expect(evidenceAfter([{ ...edit("a.py"), abandoned: true }]).filesIncomplete).toContain("rewound step 0");
});
