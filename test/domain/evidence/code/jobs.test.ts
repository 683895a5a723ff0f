import { describe, expect, test } from "vitest";
import { marksAfter } from "../trials";
import { call, changes, did, edit, sh } from "./work";

const PASS = "test result: ok. 3 passed; 0 failed; 0 ignored\n";
const FAIL = "test result: FAILED. 2 passed; 1 failed; 0 ignored\n";
const done = (text) => `Script completed\nWall time 1.0 seconds\nOutput:\n\n${text}`;
const chunk = (state, output = "") => done(JSON.stringify({ chunk_id: "c1", ...state, output }));
const running = (cell) => `Script running with cell ID ${cell}\nWall time 10.0 seconds\nOutput:\n`;
const exec = (cmd, result) => call("exec", `text(await tools.exec_command({cmd:"${cmd}"}))`, result);
const poll = (id, result) =>
  call("exec", `text(await tools.write_stdin({session_id:${id},chars:""}))`, result);
const wait = (cell, result) => call("wait", { cell_id: cell }, result);
const inBackground = (command, id) =>
  call(
    "Bash",
    { command },
    `Command running in background with ID: ${id}. Output is being written to: /tmp/${id}.output`,
  );
const results = (...steps) => did(...steps).work.testRuns.map(({ result, passed }) => `${result} ${passed}`);

describe("a command that outlasts its call", () => {
  test("is followed through its session and the cells that wait for it", () => {
    const steps = [exec("cargo test", chunk({ session_id: 7 })), poll(7, running(2)), wait("2", running(2))];
    expect(results(...steps)).toEqual(["unknown null"]);
    expect(results(...steps, wait("2", chunk({ exit_code: 0 }, PASS)))).toEqual(["passed 3"]);
  });

  test("is followed where its script never printed the session", () => {
    expect(results(exec("cargo test", done("Compiling")), poll(9, done(FAIL)))).toEqual(["failed 2"]);
  });

  test("gets its own output when several run at once", () => {
    const collect = (id, code, text) =>
      call("TaskOutput", { task_id: id }, `<exit_code>${code}</exit_code>\n${text}`);
    const steps = [inBackground("cargo test -p a", "b1"), inBackground("cargo test -p b", "b2")];
    expect(results(...steps, collect("b1", 101, FAIL), collect("b2", 0, PASS))).toEqual([
      "failed 2",
      "passed 3",
    ]);
  });

  test("is read from its log", () => {
    const read = call("Read", { file_path: "/tmp/b1.output" }, "     1→=== 4 passed in 1.2s ===");
    expect(results(inBackground("pytest", "b1"), read)).toEqual(["passed 4"]);
  });

  test("supports no claim until it has ended", () => {
    const started = exec("cargo clippy", chunk({ session_id: 7 }));
    expect(marksAfter([started], "`cargo clippy` passed.")).toEqual(["unverified"]);
    expect(marksAfter([started, poll(7, chunk({ exit_code: 0 }))], "`cargo clippy` passed.")).toEqual([
      "supported",
    ]);
  });
});

test.each([
  ["bats test", "1..3\nok 1 a\nnot ok 2 b\n# why\nok 3 c # skip\n", "failed 1"],
  [
    "turbo run test | tail",
    "@shop/web:test:  Tests  5 passed (5)\n@shop/api:test:  Tests  2 passed (2)\n",
    "passed 7",
  ],
])("the output of `%s` is counted", (command, output, expected) => {
  expect(results(sh(command, output))).toEqual([expected]);
});

test("a worktree in a temporary folder is the project once it is pushed", () => {
  const change = edit("/private/tmp/wt/src/a.go");
  expect(changes(did(sh("cd /work/shop && ls"), change))).toEqual([]);
  expect(changes(did(sh("cd /work/shop && ls"), change, sh("cd /private/tmp/wt && git push")))).toEqual([
    "edited src/a.go",
  ]);
});
