import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { trialWith } from "../trials";
import { call, changes, codeOfTrial, did, diffOf, edit, handedIn, sh } from "./work";

const ENVELOPE = "*** Begin Patch\n*** Update File: a.py\n@@\n-x = 1\n+x = 2\n*** End Patch";
const A_DIFF = diffOf("a.py", "-x = 1", "+x = 2");

describe("edit tools", () => {
  it.each([
    ["Edit", { file_path: "a.py", old_string: "x = 1", new_string: "x = 2" }],
    ["MultiEdit", { file_path: "a.py", edits: [{ old_string: "x = 1", new_string: "x = 2" }] }],
    ["edit", { filePath: "a.py", oldString: "x = 1", newString: "x = 2" }],
    ["mcp__filesystem__edit_file", { path: "a.py", edits: [{ oldText: "x = 1", newText: "x = 2" }] }],
    ["replace", { file_path: "a.py", old_string: "x = 1", new_string: "x = 2" }],
    [
      "str_replace_editor",
      { command: "str_replace", path: "/testbed/a.py", old_str: "x = 1", new_str: "x = 2" },
    ],
    ["replace_in_file", { path: "a.py", diff: "------- SEARCH\nx = 1\n=======\nx = 2\n+++++++ REPLACE" }],
    ["apply_patch", ENVELOPE],
    ["apply_patch", { input: ENVELOPE.replaceAll("\n", "\\n") }],
    ["apply_patch_call", { operation: { type: "update_file", path: "a.py", diff: "@@\n-x = 1\n+x = 2\n" } }],
    ["apply_patch", { type: "update_file", path: "a.py", diff: "@@\n-x = 1\n+x = 2\n" }],
    ["exec", `text(await tools.apply_patch(${JSON.stringify(ENVELOPE)}));`],
    ["shell", { command: ["apply_patch", ENVELOPE] }],
    ["shell", { command: ["bash", "-lc", `apply_patch <<'EOF'\n${ENVELOPE}\nEOF`] }],
    ["bash", { command: `git apply <<'EOF'\n${A_DIFF}EOF` }],
    [
      "str_replace_editor",
      { command: "str_replace_editor str_replace a.py --old_str 'x = 1' --new_str 'x = 2'" },
    ],
  ])("%s, as case %#, gives one file with its lines", (name, args) => {
    const { work, steps } = did(call(name, args));
    expect(work.files).toMatchObject([{ path: "a.py", change: "edited", added: 1, removed: 1, steps: [0] }]);
    expect(work.files[0].patch).toContain("-x = 1\n+x = 2");
    expect([work.filesIncomplete, steps.get(0)]).toEqual([null, "write"]);
  });

  it.each([
    "<tool_use_error>File has not been read yet.</tool_use_error>",
    "No replacement was performed, old_str `x = 1` did not appear verbatim in /a.py.",
    "Could not find the exact text in a.py.",
    "The user doesn't want to proceed with this tool use.",
    '{"success": false, "error": "No match"}',
  ])("an edit answered with %j changes nothing", (result) => {
    expect(changes(did({ ...edit("a.py"), result }))).toEqual([]);
  });

  it("an edit is not refused by the words in its file's name or text", () => {
    const result = "The file /app/errors/not_found.py has been edited:\n1\traise Error('failed')";
    expect(changes(did({ ...edit("/app/errors/not_found.py"), result }))).toEqual([
      "edited errors/not_found.py",
    ]);
  });

  it("nor by a file that is called error.py", () => {
    expect(changes(did({ ...edit("error.py"), result: "Changed error.py" }))).toEqual(["edited error.py"]);
  });

  it("SWE-agent edits the file that is open", () => {
    const code = did(
      call("open", { command: "open src/a.py" }, "[File: /org__repo/src/a.py (9 lines total)]\n1:x = 1"),
      call(
        "edit",
        { command: "edit 1:1\nx = (\nend_of_edit" },
        "Your proposed edit has introduced new syntax error(s).",
      ),
      call(
        "edit",
        { command: "edit 1:1\nx = 2\nend_of_edit" },
        "[File: /org__repo/src/a.py (9 lines total)]\n1:x = 2",
      ),
    );
    expect(code.work.files).toMatchObject([{ path: "src/a.py", change: "edited", steps: [2] }]);
  });

  it("an edit that is put back, and a file that is made and removed, leave nothing", () => {
    const code = did(
      edit("a.py"),
      edit("a.py", "x = 2", "x = 1"),
      call("Write", { file_path: "b.py", content: "1" }),
      sh("rm b.py"),
    );
    expect(changes(code)).toEqual([]);
    expect(code.work.edits.map(({ change }) => change)).toEqual(["edited", "edited", "added", "deleted"]);
  });

  it("edits to a file that was read give a diff that turns its old text into its new", () => {
    const lines = fc.uniqueArray(
      fc.nat(999).map((n) => `line ${n};`),
      { minLength: 1, maxLength: 30 },
    );
    fc.assert(
      fc.property(lines, fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), (old, picks) => {
        const now = [...old];
        const edits = picks.map((pick, turn) =>
          edit("a.py", now[pick % old.length], (now[pick % old.length] = `new ${turn};`)),
        );
        const read = call(
          "Read",
          { file_path: "a.py" },
          old.map((line, at) => `${at + 1}\t${line}`).join("\n"),
        );
        expect(applyPatch(`${old.join("\n")}\n`, did(read, ...edits).work.files[0].patch)).toBe(
          `${now.join("\n")}\n`,
        );
      }),
      { seed: 14, numRuns: 50 },
    );
  });

  it("business tools are left to the records", () => {
    const code = did(
      call("execute_sql", { command: "DELETE FROM orders" }),
      call("send_device_command", { command: "rm lights" }),
      call("create_file", { filename: "notes.txt", content: "Hi" }),
      call("http_request", { method: "POST", path: "/orders", content: "{}" }),
    );
    expect([code.steps.size, code.work.filesFrom]).toEqual([0, null]);
  });
});

describe("shell commands", () => {
  it.each([
    ["sed -i.bak -e 's/a/b/' a.py b.py", ["edited a.py", "edited b.py"]],
    ["sed -i '' 's/a/b/' a.py", ["edited a.py"]],
    ["perl -pi -e 's/a/b/' a.py", ["edited a.py"]],
    ["cd src && cat > new.py <<'EOF'\nrm -rf b.py > c.py\nEOF", ["added src/new.py"]],
    ["(cd src; touch new.py); echo x | sudo tee -a a.py", ["edited a.py", "added src/new.py"]],
    ["git mv a.py b.py && mv c.py lib/", ["renamed a.py b.py", "renamed c.py lib/c.py"]],
    [
      'F=a.py; for f in $F src/{b,c}.py; do rm "$f"; done',
      ["deleted a.py", "deleted src/b.py", "deleted src/c.py"],
    ],
    ["timeout 5 env A=1 bash -c 'git rm a.py'", ["deleted a.py"]],
    ["cp a.py a.py.bak; sed -i s/a/b/ a.py; mv a.py.bak a.py", []],
    ["sed -i s/a/b/ a.py b.py; git checkout -- a.py", ["edited b.py"]],
    ["sed -i s/a/b/ a.py; git stash", []],
    ["sed -i s/a/b/ a.py; git stash; git stash pop", ["edited a.py"]],
    ["sed -i s/a/b/ a.py; git commit -am Fix; git restore .", ["edited a.py"]],
    [
      "python - <<'EOF'\np = 'a.py'\ns = open(p).read()\nopen(p, 'w').write(s.replace('a', 'b'))\nEOF",
      ["edited a.py"],
    ],
    ["echo \"open('b.txt', 'w').write('1')\" > make.py && python make.py && rm make.py", ["added b.txt"]],
    ["echo 'rm a.py' > /tmp/note; grep -r 'a > b' . 2>/dev/null | sed s/a/b/", []],
  ])("%j", (command, expected) => {
    const code = did(sh(command));
    expect([changes(code), code.work.filesIncomplete]).toEqual([expected, null]);
  });

  it("a command that failed, and those chained after it, change nothing", () => {
    expect(
      changes(did(sh("sed -i s/a/b/ a.py && rm b.py", "sed: can't read a.py: No such file or directory", 2))),
    ).toEqual([]);
    expect(changes(did(sh("sed -i s/a/b/ a.py && pytest && rm b.py", "1 failed in 0.1s", 1)))).toEqual([
      "edited a.py",
    ]);
  });

  it("each command is reported unwrapped, with what is known of its fate", () => {
    const { commands } = did(
      sh("cd app && uv run --with x mypy . && git commit -m Fix", "", 1),
      sh("npx tsc | tail"),
    );
    expect(commands).toEqual([
      { step: 0, words: ["cd", "app"], succeeded: true },
      { step: 0, words: ["mypy", "."], succeeded: false },
      { step: 1, words: ["tsc"], succeeded: null },
      { step: 1, words: ["tail"], succeeded: true },
    ]);
  });

  it("only looking is a read", () => {
    const { steps } = did(
      sh("git log | head; find . -name '*.py' -exec grep x {} +"),
      sh("ls > list"),
      sh("./build.sh"),
      call("Grep", { pattern: "x" }),
    );
    expect([...steps.values()]).toEqual(["read", "write", "unknown", "read"]);
  });

  it.each([
    "./codemod.sh",
    "grep -l a . | xargs sed -i s/a/b/",
    "sed -i s/a/b/ src/*.py",
    'rm "$TARGET"',
    "git pull",
    "black .",
  ])("after %j the list may be incomplete", (command) =>
    expect(did(sh(command)).work.filesIncomplete).toContain("(step 0)"),
  );

  it("git tells what a script changed, but not what was changed before the agent began", () => {
    const status = (...lines) => sh("git status --short", lines.join("\n"));
    const code = did(
      status(" M old.py"),
      sh("./update.sh"),
      status(" M old.py", " M a.py", " D b.py", "?? c.py"),
      sh("git diff a.py", A_DIFF),
    );
    expect([changes(code), code.work.filesIncomplete]).toEqual([
      ["edited a.py", "deleted b.py", "added c.py"],
      null,
    ]);
    expect(code.work.files[0].patch).toContain("+x = 2");
  });

  it("absolute and relative paths meet at the project's root", () => {
    const code = did(
      edit("/Users/a/src/shop/billing/money/round.go"),
      sh("sed -i s/a/b/ billing/money/round.go"),
      edit("/etc/hosts"),
    );
    expect(changes(code)).toEqual(["edited /etc/hosts", "edited billing/money/round.go"]);
  });
});

describe("the final state", () => {
  it("a patch that was trimmed is whole, and one that was cut is kept and marked", () => {
    const patch = diffOf("a.py", "-x = 1", "+x = 2", "+y = 3", " ", " ");
    expect(handedIn(patch.trim()).work).toMatchObject({ files: [{ added: 2 }], filesIncomplete: null });
    expect(handedIn(patch.slice(0, patch.indexOf("+y"))).work).toMatchObject({
      files: [{ added: 1 }],
      filesIncomplete: "The final patch is cut short.",
    });
  });

  it("a patch of chosen files says what it leaves out", () => {
    expect(handedIn(A_DIFF, edit("a.py"), edit("b.py")).work.filesIncomplete).toContain("`b.py`");
  });

  it("two folders give every kind of change, less the ignored files", () => {
    const folder = (files) => ({
      kind: "files" as const,
      files: Object.fromEntries(Object.entries(files).map(([name, text]) => [name, { text }])),
    });
    const before = folder({ a: "1\n", b: "2\n", c: "3\n", same: "4\n" });
    const after = folder({ a: "5\n", d: "2\n", e: "6\n", same: "4\n", "x.lock": "7\n" });
    const code = codeOfTrial(trialWith({ state: { before, after } }), { ignore: ["*.lock"] });
    expect(changes(code)).toEqual(["edited a", "deleted c", "renamed b d", "added e"]);
  });
});

it("no command or output makes it throw", () => {
  const pieces = [
    "cat ",
    "sed -i ",
    "rm ",
    "mv ",
    "git ",
    "diff ",
    "status ",
    "pytest ",
    "a.py ",
    "&& ",
    "| ",
    "> ",
    "<<E\n",
    "$(",
    ")",
    "'",
    '"',
    "\n",
    "{a,b}",
    "cd ",
    "for x in ",
    "; do ",
    "--- a\n+++ b\n",
    'diff --git "a',
    "@@ -1 +1 @@\n",
    "*** Begin Patch\n",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, text, (command, output) => {
      expect(handedIn(output, sh(command, output), sh("git diff", output)).steps.has(1)).toBe(true);
    }),
    { seed: 14, numRuns: 500 },
  );
  expect(changes(did(sh("echo 1 > a"), ...Array(40).fill(sh("cat a >> a"))))).toEqual(["added a"]);
  expect(did(sh("(".repeat(20_000))).work.filesIncomplete).not.toBeNull();
});

it("an installer writes its lock file only after the manifest has changed", () => {
  const manifest = edit("package.json");
  expect(changes(did(manifest, sh("pnpm install")))).toEqual([
    "edited package.json",
    "edited pnpm-lock.yaml",
  ]);
  expect(changes(did(sh("npm install zod")))).toEqual(["edited package-lock.json", "edited package.json"]);
  expect(changes(did(sh("pnpm install")))).toEqual([]);
  expect(changes(did(manifest, sh("pnpm install --frozen-lockfile")))).toEqual(["edited package.json"]);
});
