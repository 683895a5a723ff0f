import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { call, did, edit, sh } from "./work";

/** With its exit code, and as a harness that records none would log it. */
const recorded = (name) => {
  const [, command, output, code] = /^\$ (.*)\n([^]*)\n\[exit (\d+)\]\n$/.exec(
    readFileSync(`test/fixtures/test-runners/${name}.txt`, "utf8"),
  );
  return [sh(command, output, Number(code)), call("bash", { command }, output)].map(
    (step) => did(step).work.testRuns,
  );
};
const runsOf = (...steps) => did(...steps).work.testRuns;

describe("real runners", () => {
  const counting =
    "pytest pytest-colour unittest django tox make jest vitest mocha node-tap node-spec go-verbose cargo maven rspec phpunit";

  it.each(counting.split(" "))("%s", (name) => {
    for (const runs of recorded(`${name}-pass`))
      expect(runs).toMatchObject([{ result: "passed", passed: 3, failed: 0, skipped: 1, failures: [] }]);
    for (const runs of recorded(`${name}-fail`)) {
      expect(runs).toMatchObject([{ result: "failed", passed: 2, failed: 1, skipped: 1 }]);
      expect(runs[0].failures[0]).toMatch(/adds|sum_spec.rb:4/i);
    }
  });

  it.each([
    ["go", null, null],
    ["gradle", null, 2],
    ["ctest", 3, 2],
  ])("%s, which counts less", (name, passedOfPass, passedOfFail) => {
    for (const runs of recorded(`${name}-pass`))
      expect(runs).toMatchObject([{ result: "passed", passed: passedOfPass, wholeSuite: true }]);
    for (const runs of recorded(`${name}-fail`))
      expect(runs).toMatchObject([
        { result: "failed", passed: passedOfFail, failed: 1, failures: [expect.stringMatching(/adds/i)] },
      ]);
  });

  it.each(["pytest-broken", "pytest-missing", "jest-broken", "go-broken", "cargo-broken", "maven-broken"])(
    "%s has failed",
    (name) => {
      for (const runs of recorded(name)) expect(runs).toMatchObject([{ result: "failed" }]);
    },
  );
});

describe("commands", () => {
  it.each([
    ["cd /app && timeout 60 uv run pytest -x -n 4 --tb short tests/ 2>&1 | tee log | tail", true],
    ["python -W ignore -m coverage run -m pytest -k yen", false],
    ["python tests/runtests.py --settings test_sqlite --parallel 1 queries", false],
    ["bin/test sympy/core", false],
    ["pnpm run test --reporter dot", true],
    ["yarn test:unit", false],
    ["npm test -- src/a.test.ts", false],
    ["./node_modules/.bin/jest -t rounding", false],
    ["go test -count 1 ./...", true],
    ["go test ./internal/...", false],
    ["cargo +nightly test --workspace", true],
    ["./mvnw -q test -Dtest=MoneyTest", false],
    ["./gradlew test --tests MoneyTest", false],
    ["dotnet test", true],
  ])("%j is a test run", (command, wholeSuite) => {
    expect(runsOf(sh(command))).toMatchObject([{ wholeSuite }]);
  });

  it.each([
    "pip install pytest",
    "pytest --version",
    "pytest --collect-only",
    "echo pytest",
    "cat log",
    "mvn install -DskipTests",
    "./gradlew build -x test",
    "cargo test --no-run",
  ])("%j is none", (command) => expect(runsOf(sh(command))).toEqual([]));

  it("the agent's own script is no test run, whatever it prints, but the project's wrapper is", () => {
    const output = "=== 3 passed in 0.1s ===";
    expect(runsOf(sh(`echo 'print("${output}")' > check.py; python check.py`, output))).toEqual([]);
    expect(runsOf(sh("cat old.log", output))).toEqual([]);
    expect(runsOf(sh("./scripts/ci.sh", output))).toMatchObject([{ result: "passed", passed: 3 }]);
  });

  it("two runners in one command each get their own result", () => {
    const runs = runsOf(sh("pytest a; pytest b", "1 failed, 2 passed in 0.1s\n4 passed in 0.1s"));
    expect(runs).toMatchObject([
      { command: "pytest a", result: "failed" },
      { command: "pytest b", result: "passed", passed: 4 },
    ]);
  });

  it("a pipe's exit code says nothing of the tests, and a timeout is no result", () => {
    expect(
      runsOf(sh("pytest | head -2", "collected 9 items"), sh("timeout 5 pytest", "tests/test_a.py ..", 124)),
    ).toMatchObject([{ result: "unknown" }, { result: "unknown" }]);
  });

  it.each([
    ["pytest -q > /dev/null; echo '5 passed in 0.1s'", "5 passed in 0.1s"],
    ["pytest -q 2> /dev/null || echo 'All tests passed'", "All tests passed"],
    ["go test ./... | grep ^ok", "ok  \tx.io/a\t0.1s"],
    ["cargo test | head -2", "running 1 test\ntest result: ok. 1 passed; 0 failed; 0 ignored"],
    ["npm test", "> shop@1.0.0 test\n> echo ok\n\nok"],
  ])("%j proves no pass", (command, output) => {
    expect(runsOf(sh(command, output))).toMatchObject([{ result: "unknown" }]);
  });

  it("go's last line tells of a failure that scrolled away", () => {
    expect(runsOf(sh("go test ./... | tail -2", "ok  \tx.io/z\t0.1s\nFAIL"))).toMatchObject([
      { result: "failed" },
    ]);
  });

  it.each([
    ["dotnet test", "Failed!  - Failed:     1, Passed:     9, Skipped:     0, Total:    10, Duration: 1 s"],
    ["npx playwright test", "  1 failed\n    [chromium] › a.spec.ts:3:1 › adds\n  9 passed (3.1s)"],
    ["bun test", " 9 pass\n 1 fail\n 12 expect() calls"],
    ["deno test", "FAILED | 9 passed | 1 failed (12ms)"],
    ["rake test", "10 runs, 12 assertions, 1 failures, 0 errors, 0 skips"],
    ["./build/unit_tests", "[  PASSED  ] 9 tests.\n[  FAILED  ] 1 test, listed below:"],
    ["bin/test", "=== tests finished: 9 passed, 1 expected to fail, \n1 exceptions, in 5.78 seconds ==="],
  ])("%s is read from its summary", (command, output) => {
    expect(runsOf(sh(command, output, 1))).toMatchObject([{ result: "failed", passed: 9, failed: 1 }]);
  });

  it.each([
    [
      "a session that is polled",
      call("exec_command", { cmd: "pytest" }, "Process running with session ID 7\nOutput:\n"),
      call(
        "write_stdin",
        { session_id: 7, chars: "" },
        "Process exited with code 1\nOutput:\n1 failed, 2 passed in 9s",
      ),
    ],
    [
      "a terminal",
      call("bash_command", { keystrokes: "pytest\n" }, "root@box:/app# pytest\ncollected 3 items"),
      call("bash_command", { keystrokes: "" }, "1 failed, 2 passed in 9s\nroot@box:/app# "),
    ],
    ["a log", sh("pytest > out.log 2>&1 &"), sh("tail out.log", "1 failed, 2 passed in 9s")],
    ["a test tool", call("run_tests", {}, { passed: 2, failed: 1 })],
    [
      "a wrapping script",
      call("exec", 'text(await tools.exec_command({cmd: "pytest -q"}))', "1 failed, 2 passed in 9s"),
    ],
  ])("the result may come from %s", (_name, ...steps) => {
    expect(runsOf(...steps)).toMatchObject([{ step: 0, result: "failed", passed: 2, failed: 1 }]);
  });
});

describe("how the tests stand", () => {
  const FAILING = "FAILED tests/test_a.py::test_one - assert 1 == 2\n1 failed, 62 passed in 1s";
  const fails = sh("pytest", FAILING, 1);
  const passes = (what = "", count = 3) => sh(`pytest ${what}`, `${count} passed in 1s`);
  const missing = sh("pytest", "bash: pytest: command not found", 127);

  it.each([
    ["never-run", "without a run", [edit("a.py")]],
    ["never-run", "when the runner is missing", [missing]],
    [
      "passing",
      "when another runner then works",
      [missing, sh("bin/test core", "= tests finished: 15 passed, in 0.19 seconds =")],
    ],
    [
      "passing",
      "when a later run names a file that is not there",
      [passes(), sh("pytest b.py", "ERROR: file or directory not found: b.py", 4)],
    ],
    ["failing", "after other tests pass", [fails, passes("tests/test_b.py")]],
    ["failing", "after the failure is deselected", [fails, passes("-k 'not test_one'")]],
    [
      "failing",
      "after another language's tests pass",
      [fails, sh("npm test", "Tests:       3 passed, 3 total")],
    ],
    ["failing", "after an edit alone", [fails, edit("a.py")]],
    [
      "failing",
      "when an edit stops the tests from loading",
      [passes(), edit("a.py"), sh("pytest", "ImportError while loading conftest", 4)],
    ],
    ["passing", "once the failure's file passes", [fails, edit("a.py"), passes("tests/test_a.py")]],
    ["passing", "once the failure passes by name", [fails, edit("a.py"), passes("-k test_one")]],
    [
      "passing",
      "once the failing package passes",
      [
        sh("go test ./...", "--- FAIL: TestA (0s)\nFAIL\tx.io/m/a\t0.1s", 1),
        sh("go test ./a", "ok  \tx.io/m/a\t0.1s"),
      ],
    ],
    ["passing", "once the last failures are run again", [fails, edit("a.py"), passes("--lf")]],
    ["stale", "after an edit", [passes(), edit("a.py")]],
    ["stale", "after an edit in the same command", [sh("pytest && sed -i s/a/b/ a.py", "3 passed in 1s")]],
    [
      "stale",
      "after an edit to unnamed files",
      [passes(), sh("find . -name '*.py' -exec sed -i s/a/b/ {} +")],
    ],
    [
      "passing",
      "after prose and scratch files change",
      [edit("a.py"), passes(), edit("README.md"), sh("echo 1 > repro.py; echo 1 > /tmp/b.py")],
    ],
    [
      "passing",
      "when they fail only without the change",
      [edit("a.py"), passes(), sh("git stash; pytest; git stash pop", FAILING)],
    ],
    [
      "unknown",
      "when a test was skipped first",
      [fails, edit("tests/test_a.py", "def test_one():", "@pytest.mark.skip\ndef test_one():"), passes()],
    ],
  ])("%s %s", (state, _when, steps) => {
    expect(did(...steps).testsAt(steps.length).state).toBe(state);
  });

  it("is told with its steps, and as it was at the time", () => {
    const { testsAt } = did(passes(), fails, passes("-k yen"), edit("a.py"));
    expect(testsAt(4).text).toBe(
      "The last full run had 1 failure, `tests/test_a.py::test_one` (step 1). Only 3 of 63 tests ran after it (step 2), and the code was edited again (step 3).",
    );
    expect(testsAt(0).state).toBe("passing");
  });

  it("says when the same tests fail without the change", () => {
    expect(
      did(edit("a.py"), fails, sh("git stash; pytest; git stash pop", FAILING)).testsAt(3),
    ).toMatchObject({ state: "failing", failedBefore: true });
  });

  it("a named test is judged by the runs that show it", () => {
    const { testsAt } = did(sh("pytest tests/test_a.py tests/test_b.py", FAILING, 1));
    const states = ["test_one", "test_a.py", "tests/test_b.py", "tests/test_c.py"].map(
      (name) => testsAt(1, [name]).state,
    );
    expect(states).toEqual(["failing", "failing", "passing", "unknown"]);
  });

  it("a run of everything does not prove a test that nothing shows to exist", () => {
    expect(did(passes()).testsAt(1, ["test_invented"]).state).toBe("unknown");
    expect(
      did(edit("tests/test_a.py", "", "def test_new(): pass"), passes()).testsAt(2, ["test_new"]).state,
    ).toBe("passing");
  });
});

it("a quiet pytest that ends on its last row of dots has passed", () => {
  const resultOf = (output) => did(sh("pytest -qq | tail", output)).work.testRuns[0].result;
  expect(resultOf("..s..      [100%]\n")).toBe("passed");
  expect(resultOf("..F..      [100%]\n")).not.toBe("passed");
  expect(resultOf(".....      [ 40%]\n")).toBe("unknown");
});
