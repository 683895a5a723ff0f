// What test runners print, as counts and the names of failing tests.
import type { Family } from "./runners";

export interface Counts {
  passed: number | null;
  failed: number | null;
  skipped: number | null;
}

/** One closing summary. A command prints several when it runs several packages or runners. */
export interface Summary extends Counts {
  /** Where it ends in the text. */
  end: number;
  /** Set where the runner's word decides, whatever the counts. */
  isOk?: boolean;
}

interface Format {
  families: Family[];
  pattern: RegExp;
  read(match: string[]): Omit<Summary, "end"> | undefined;
}

const total = (text: string, pattern: RegExp): number =>
  [...text.matchAll(pattern)].reduce((sum, [, count]) => sum + Number(count), 0);

/** "2 failed, 61 passed, 1 skipped". Errors count as failures. */
function inWords([line = ""]: string[]): Counts {
  return {
    passed: total(line, /(\d+) (?:passed|passing|pass)\b/g),
    failed: total(line, /(\d+) (?:failed|failing|fail|failures?|errors?|exceptions?)\b/g),
    skipped: total(line, /(\d+) (?:skipped|pending|ignored|todo|skip)\b/g),
  };
}

/** "Failures: 1, Errors: 0, Skipped: 2" or "failures=1", out of so many. */
function outOf(all: string | undefined, text = ""): Counts {
  const failed = total(text, /(?<!expected )\b(?:failures|errors|failed)(?:=|: *)(\d+)/gi);
  const skipped = total(text, /\b(?:skip(?:ped|s)?|incomplete|expected failures)(?:=|: *)(\d+)/gi);
  return { passed: Math.max(Number(all) - failed - skipped, 0), failed, skipped };
}

function restPassed(all: string | undefined, text = ""): Counts {
  const { failed, skipped } = inWords([text.replace(" skips", " skipped")]);
  return { passed: Math.max(Number(all) - (failed ?? 0) - (skipped ?? 0), 0), failed, skipped };
}

const NO_COUNTS: Counts = { passed: null, failed: null, skipped: null };
const PYTEST_COUNT = String.raw`\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests (?:passed|failed))`;

const FORMATS: Format[] = [
  {
    // pytest
    families: ["python"],
    pattern: new RegExp(
      String.raw`^=* ?(?:${PYTEST_COUNT}(?:, ${PYTEST_COUNT}){0,9}|no tests ran) in [\d.]+ ?s.*`,
      "gm",
    ),
    read: inWords,
  },
  {
    // unittest and Django
    families: ["python"],
    pattern: /^Ran (\d+) tests? in [\d.]+s\n(?:.{0,200}\n){0,4}?(OK|FAILED|PASSED|NO TESTS RAN)(.*)/gm,
    read: ([, all, word, detail]) => ({ ...outOf(all, detail), isOk: word === "FAILED" ? false : undefined }),
  },
  // sympy
  { families: ["python"], pattern: /tests finished: [^=]{0,300}?seconds/g, read: inWords },
  // jest, vitest
  {
    families: ["javascript"],
    pattern: /^(?:\S{1,80} ){0,2} {0,8}Tests:? +(?:\d+ (?:passed|failed|skipped|todo|total)|no tests).*/gm,
    read: inWords,
  },
  // mocha, Playwright, bun
  {
    families: ["javascript"],
    pattern:
      /^ {1,4}\d+ (?:passing \(.*|pass$)(?:\n {1,4}\d+ (?:pending|failing|skip|todo|fail|errors?)\b.*){0,4}/gm,
    read: inWords,
  },
  {
    families: ["javascript"],
    pattern:
      /^(?: {2}\d+ (?:failed|flaky|skipped|did not run)\n(?: {4}\S.*\n){0,200}){0,4} {2}\d+ passed \([\d.]+m?[sm]\)/gm,
    read: ([text = ""]) => inWords([text.replace(/^ {4}.*/gm, "")]),
  },
  {
    // bun, where `tail` has cut off the passes
    families: ["javascript"],
    pattern: /(?<!(?:pass|skip|todo)\n)^ (\d+) fail$(?:\n(?: \d+ .*\n){0,2}Ran (\d+) tests? across)?/gm,
    read: ([, failed, all]) => ({
      passed: all ? Number(all) - Number(failed) : null,
      failed: Number(failed),
      skipped: null,
    }),
  },
  {
    // node --test and TAP
    families: ["javascript"],
    pattern: /^[#ℹ] tests +\d+\n(?:[#ℹ] \w+ +\d+\n?){1,7}/gm,
    read: ([text = ""]) => ({
      passed: total(text, / pass +(\d+)/g),
      failed: total(text, / (?:fail|cancelled) +(\d+)/g),
      skipped: total(text, / (?:skip(?:ped)?|todo) +(\d+)/g),
    }),
  },
  {
    // Bats, where it is not on a terminal
    families: ["other"],
    pattern: /^1\.\.\d+\n(?:(?:(?:not )?ok \d|#).*(?:\n|$))+/gm,
    read: ([text = ""]) => {
      const lines = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
      const [failed, skipped] = [lines(/^not ok/gm), lines(/^ok .*# skip/gim)];
      const ok = lines(/^ok/gm);
      return ok + failed === total(text, /^1\.\.(\d+)/g)
        ? { passed: ok - skipped, failed, skipped }
        : undefined;
    },
  },
  // cargo, nextest, deno
  {
    families: ["rust"],
    pattern: /^test result: (?:ok|FAILED)\. \d+ passed.*|^ +Summary \[.{1,20}\] .{1,20} tests? run: .*/gm,
    read: inWords,
  },
  { families: ["javascript"], pattern: /^(?:ok|FAILED) \| \d+ passed.*/gm, read: inWords },
  {
    // go, a line for each package
    families: ["go"],
    pattern: /^(ok|FAIL) {0,4}[\t ]\S+[\t ]+(?:[\d.]+s|\(cached\)|\[(?:build|setup) failed\])(.*)/gm,
    read: ([, word, rest = ""]) =>
      rest.includes("no tests to run") ? undefined : { ...NO_COUNTS, isOk: word === "ok" },
  },
  {
    // Maven's totals; the line for one class goes on with its time.
    families: ["jvm"],
    pattern:
      /^(?:\[\w+\] )?Tests run: (\d+), {1,2}(Failures: \d+(?:, Errors: \d+, Skipped: \d+)?)(?:, Flakes: \d+)? *$/gm,
    read: ([, all, detail]) => outOf(all, detail),
  },
  // Gradle
  {
    families: ["jvm"],
    pattern: /^(\d+) tests? completed(, .*)/gm,
    read: ([, all, detail]) => restPassed(all, detail),
  },
  // JUnit and PHPUnit
  { families: ["jvm", "other"], pattern: /^OK \((\d+) tests?[,)]/gm, read: ([, all]) => outOf(all) },
  {
    families: ["other"],
    pattern: /^Tests: (\d+), Assertions: \d+(.*)/gm,
    read: ([, all, detail]) => outOf(all, detail),
  },
  // RSpec, minitest, ExUnit, Jasmine, Bats
  {
    families: ["other", "javascript"],
    pattern:
      /^(?:\d+ doctests?, )?(\d+) (?:examples?|runs|tests?|specs?), ((?:\d+ assertions, )?\d+ failures?.*)/gm,
    read: ([, all, detail]) => restPassed(all, detail),
  },
  // dotnet
  {
    families: ["other"],
    pattern: /^(?:Passed|Failed)! +- (Failed: .{1,80}), Total: +(\d+)/gm,
    read: ([, detail, all]) => outOf(all, detail),
  },
  {
    families: ["other"],
    pattern: /^Test summary: total: (\d+)(.*)/gm,
    read: ([, all, detail]) => outOf(all, detail),
  },
  // ctest and GoogleTest
  {
    families: ["other"],
    pattern: /^\d+% tests passed, (\d+) tests? failed out of (\d+)/gm,
    read: ([, failed, all]) => outOf(all, `failed=${failed}`),
  },
  {
    families: ["other"],
    pattern: /^\[ {2}PASSED {2}\] (\d+) tests?\.(?:\n\[ {2}FAILED {2}\] (\d+) test)?/gm,
    read: ([, passed, failed]) => ({ passed: Number(passed), failed: Number(failed ?? 0), skipped: 0 }),
  },
];

/** A quick look for any of the formats, for a command that is not known to be a runner. */
export const SUMMARY_HINT =
  / (?:passed|failed|passing|failures?)\b|Ran \d|Tests run: |[#ℹ] pass |ok {1,4}\t|FAIL\t|OK \(\d|PASSED {2}\]/;

export function summariesIn(text: string, family: Family): Summary[] {
  const read = (formats: Format[]): Summary[] =>
    formats
      .flatMap((format) =>
        [...text.matchAll(format.pattern)].flatMap((match) => {
          const summary = format.read(match);
          return summary ? { ...summary, end: match.index + match[0].length } : [];
        }),
      )
      .sort((a, b) => a.end - b.end);
  const own = read(FORMATS.filter(({ families }) => family === "any" || families.includes(family)));
  // `npm test` may start any runner.
  return own.length > 0 || family !== "javascript" ? own : read(FORMATS);
}

/** Counts in no runner's own layout, as a test tool or a wrapper prints them. */
export function looseSummary(text: string): Summary | undefined {
  const tail = text.slice(-600);
  const line = tail
    .match(/^.{0,30}?\b\d+ (?:tests? )?(?:passed|failed|passing|failing)\b.{0,100}/gm)
    ?.slice(-2)
    .join("\n");
  if (line !== undefined) return { ...inWords([line.replace(/(\d) tests? /g, "$1 ")]), end: text.length };
  const named = (name: string): number | null => {
    const count = new RegExp(String.raw`\b${name}"?: *(\d+)`, "i").exec(tail)?.[1];
    return count === undefined ? null : Number(count);
  };
  const [passed, failed] = [named("passed"), named("failed")];
  return passed === null || failed === null
    ? undefined
    : { passed, failed: failed + (named("errors") ?? 0), skipped: named("skipped"), end: text.length };
}

/** go counts nothing itself, and names the tests that pass only when verbose. */
export function goCounts(text: string): Counts {
  const count = (word: string): number =>
    text.split(`\n--- ${word}: `).length - 1 + Number(text.startsWith(`--- ${word}: `));
  const isVerbose = text.includes("=== RUN");
  return {
    passed: isVerbose ? count("PASS") : null,
    failed: count("FAIL"),
    skipped: isVerbose ? count("SKIP") : null,
  };
}

/** The first that matches anything gives the names. */
const FAILURE_LINES: [Family, RegExp][] = [
  ["python", /^(?:FAILED|ERROR) ([^\s(]\S{0,300}?\.py(?:::[^\s[]{1,200}(?:\[.{0,200}?\])?)?)(?: - |$)/gm],
  ["python", /^(?:FAIL|ERROR): (\w{1,200} \([\w.]{1,300}\))/gm],
  ["python", /^(\S{1,300}\.py::\S{1,300}) (?:FAILED|ERROR)\b/gm],
  ["python", /^_+ (\S{1,300}\.py:\w{1,200}|(?:\w{1,100}\.)?test\S{0,200}) _+$/gm],
  ["javascript", /^ {0,2}FAIL {1,2}(\S{1,300} > .{1,300}|\S{1,300}(?= \[ ))/gm],
  ["javascript", /^ {2}● (?!Console$)(.{1,300})/gm],
  ["javascript", /^ {0,12}not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.{1,300})/gm],
  [
    "javascript",
    /^ {0,12}(?:[✖✕×]|\(fail\)) (?!failing tests|\d+ problem)(.{1,300}?)(?: [([]?[\d.]+ ?ms[)\]]?)?$/gm,
  ],
  ["javascript", /^ {4,12}\d+\) (.{1,300})/gm],
  ["go", /^--- FAIL: (\S{1,300})/gm],
  ["rust", /^test (.{1,300}) \.\.\. FAILED$|^---- (.{1,300}) stdout ----$/gm],
  [
    "jvm",
    /^(?:\[ERROR\] )?([\w.$]{1,300}(?:\([\w.$]{1,300}\))?) (?:--)? ?Time elapsed: .{1,20}<<< (?:FAILURE|ERROR)/gm,
  ],
  ["jvm", /^\[ERROR\] {3}([\w$]{1,200}[.>][\w.>$]{1,200})/gm],
  ["jvm", /^(\S{1,300} > .{1,300}) FAILED$/gm],
  [
    "other",
    /^rspec (\S{1,300}) #|^\d+\) (\S{1,200}::\w{1,200})|^ {2}Failed (\S{1,300}) \[|^\s{1,9}\d+ - (\S{1,200}) \(Failed\)|^\[ {2}FAILED {2}\] (\w+\.\w+)/gm,
  ],
];
const MAX_FAILURES = 200;

/** The packages or files that failed, for runners whose test names do not say where they are. */
export function failedPlacesIn(text: string): string[] {
  return [
    ...new Set([...text.matchAll(/^ ?FAIL[\t ]{1,2}(\S*[./]\S+)/gm)].map(([, place = ""]) => place)),
  ].slice(0, MAX_FAILURES);
}

export function failuresIn(text: string, family: Family): string[] {
  for (const [own, pattern] of FAILURE_LINES) {
    if (family !== "any" && own !== family) continue;
    const names = [...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? "");
    if (names.length > 0) return [...new Set(names)].slice(0, MAX_FAILURES);
  }
  return [];
}

/** The runner is missing, was called wrongly, or found nothing to run. None of this tells of the code. */
export const NEVER_STARTED =
  /: (?:command )?not found$|command not found: |No module named '?(?:pytest|nose|tox|unittest|django|coverage)|can't open file|sh: .{1,200}: (?:No such file or directory|Permission denied)|is not recognized as|JAVA_HOME (?:is not|environment variable is not)|^ERROR: (?:file or directory )?not found|error: unrecognized arguments|[Mm]issing script|no test specified|No rule to make target|No tests? (?:files )?(?:found|were executed|matching)|Could not resolve dependencies|could not find `Cargo\.toml`|go\.mod file not found|cannot find main module|matched no packages|no POM in this directory|[Uu]nknown (?:option|command)|Could not find the selected project/m;

/** The tests could not be built or loaded, or something beside the counted tests failed. */
export const BROKEN =
  /^FAIL$|^Test Suites: +\d+ failed|^ {0,8}Test Files +\d+ failed|^ {0,8}Errors +\d+ error|^error(?:\[E\d+\]: |: could not compile|: test failed)|BUILD FAIL(?:URE|ED)|COMPILATION ERROR|^make(?:\[\d+\])?: \*\*\* |^npm (?:ERR!|error) |ELIFECYCLE|^error Command failed|^error: script "test\S*" exited|evaluation failed :\(|^ERROR: +\S+ commands failed/m;

/** Without a summary, these show that the run went wrong. */
export const CRASHED =
  /^Traceback \(most recent|^(?:E +)?[\w.]{0,80}(?:Error|Exception|ImproperlyConfigured)(?: \[\w+\])?: |^ImportError while|^INTERNALERROR|^FAIL(?:ED)?\b|^ERROR collecting|^_+ ERROR |^panic: |<<< (?:FAILURE|ERROR)|Segmentation fault|error TS\d+|^\S{1,300}\.py [.sxFE]{0,200}[FE][.sxFE]{0,200}(?: |$)|\.\.\. (?:FAIL|ERROR)$|^DO \*NOT\* COMMIT/m;

/** Without a summary, these show that it went well. */
export const WENT_WELL =
  /BUILD SUCCESS|^OK(?: \(.{1,80}\))?$|^PASS$|congratulations :\)|^All tests passed|^[.sx]+ +\[100%\]\s*$(?![^])/m;
export const RAN_NOTHING =
  /^> (?:echo|true|exit 0)\b(?!.*&&)|Tests are skipped|No tests to run|:test (?:NO-SOURCE|SKIPPED)|no tests to run|\[no test files\]/m;
