// Which commands start a test runner, and which tests they ask for.
import { nameOf } from "../files/paths";
import { operandsOf } from "../shell/unwrap";

/** Runs of different families never stand in for each other. A wrapper such as `make test` may be any. */
export type Family = "python" | "javascript" | "go" | "rust" | "jvm" | "other" | "any";

export interface Selection {
  family: Family;
  /** Files, folders, modules or test names. */
  targets: string[];
  /** Options that choose tests by name or leave some out, each with its value. */
  filters: string[];
}

interface Runner {
  family: Family;
  /** Options that take the next word. */
  valued?: RegExp;
  filter?: RegExp;
}

const PYTEST: Runner = {
  family: "python",
  valued:
    /^-[kmnpcoWr]$|^--(?:tb|maxfail|timeout|rootdir|ignore(?:-glob)?|deselect|cov(?:-\w+)?|durations|color|junit-?xml|ds|log-\S+|capture|dist|import-mode)$/,
  filter: /^(?:-[km]|--(?:ignore(?:-glob)?|deselect|lf|last-failed))$/,
};
const UNITTEST: Runner = {
  family: "python",
  valued: /^-[kpt]$|^--(?:verbosity|settings|parallel|tag|exclude-tag|pattern|timeout|seed)$/,
  filter: /^(?:-k|--(?:exclude-)?tag)$/,
};
const JAVASCRIPT: Runner = {
  family: "javascript",
  valued:
    /^-[tgcrRfw]$|^--(?:config|reporters?|require|grep|timeout|testTimeout|testNamePattern|testPathPatterns?|test-name-pattern|test-reporter|import|loader|project|maxWorkers|filter|workspace|prefix|cwd|dir|env)$/,
  filter:
    /^(?:-[tgf]|--(?:grep|testNamePattern|testPathPatterns?|testPathIgnorePatterns|test-name-pattern|filter|workspace|project|onlyChanged|changed))$/,
};
const GO: Runner = {
  family: "go",
  valued: /^-(?:run|skip|count|timeout|tags|p|parallel|coverprofile|bench|ldflags|cpu)$/,
  filter: /^-(?:run|skip|short)$/,
};
const CARGO: Runner = {
  family: "rust",
  valued: /^-[pjF]$|^--(?:package|test|bin|features|manifest-path|target|test-threads|skip|exclude|profile)$/,
  filter: /^(?:-p|--(?:package|test|bin|lib|doc|skip|exclude))$/,
};
const MAVEN: Runner = {
  family: "jvm",
  valued: /^-(?:pl|f|P|s|T)$/,
  filter: /^-(?:pl|Dtest|Dit\.test|Dgroups)$/,
};
const GRADLE: Runner = { family: "jvm", valued: /^(?:--tests|-[xp]|--console)$/, filter: /^--tests$/ };
const OTHER: Runner = {
  family: "other",
  valued:
    /^-[REejcCf]$|^--(?:filter|example|tag|format|testsuite|group|test-dir|configuration|logger|verbosity|timeout)$/,
  filter: /^(?:-[REe]|--(?:filter|example|tag|testsuite|group|gtest_filter))$/,
};

const DIRECT = new Map<string, Runner>([
  ...["pytest", "py.test", "pytest-3"].map((name): [string, Runner] => [name, PYTEST]),
  ...["unittest", "nosetests", "nose", "nose2", "trial", "doctest"].map((name): [string, Runner] => [
    name,
    UNITTEST,
  ]),
  ...["jest", "vitest", "mocha", "_mocha", "ava", "tap", "jasmine"].map((name): [string, Runner] => [
    name,
    JAVASCRIPT,
  ]),
  ...["rspec", "phpunit", "pest", "ctest", "bats", "prove"].map((name): [string, Runner] => [name, OTHER]),
  ["gotestsum", GO],
]);
/** These run tests when their first operand is `test`. */
const WITH_SUBCOMMAND = new Map<string, Runner>([
  ...["manage.py", "django", "django-admin", "setup.py", "hatch"].map((name): [string, Runner] => [
    name,
    UNITTEST,
  ]),
  ...["deno", "playwright", "ng", "react-scripts"].map((name): [string, Runner] => [name, JAVASCRIPT]),
  ..."dotnet mix swift dart flutter rails artisan composer bazel sbt stack cabal meson lein forge"
    .split(" ")
    .map((name): [string, Runner] => [name, OTHER]),
  ["go", GO],
  ["cargo", CARGO],
]);

const RUNS_NOTHING =
  /^(?:--(?:version|help|co|collect-?only|fixtures|markers|list\w*|list-tests|no-run|showConfig|showconfig|dry-run|init|notest|show-only)|-h|-list|-run=\^\$|-DskipTests(?:=true)?|-Dmaven\.test\.skip(?:=true)?)$/;
const TEST_TASK =
  /^(?:[\w-]{1,30}:)?(?:tests?|check)(?:[:_-][\w:-]{1,40})?$|^(?:unit|integration|e2e)[:_-]?tests?$/;
const TEST_SCRIPT = /^(?:run[_-]?(?:all[_-])?tests?(?:\.\w{1,4})?|tests?\.sh)$/;
const EVERYTHING = /^(?:\.\/?)?(?:\.\.\.|tests?\/?|spec\/?)?$/;

/** `python -m pytest` as `pytest`, and `python tests/runtests.py` as `tests/runtests.py`. */
export function withoutInterpreter(words: string[]): string[] {
  const program = nameOf(words[0] ?? "");
  const isCoverage = program === "coverage" && words[1] === "run";
  if (!isCoverage && !/^(?:python[\d.]*|pypy3?|py|bash|sh|php)$/.test(program)) return words;
  let at = isCoverage ? 2 : 1;
  while (words[at]?.startsWith("-") && !/^-[mc]?$/.test(words[at] ?? ""))
    at += /^-[WXd]$/.test(words[at] ?? "") ? 2 : 1;
  if (words[at] !== "-m") return words.slice(at);
  return words[at + 1] === "coverage" && words[at + 2] === "run"
    ? withoutInterpreter(["python", ...words.slice(at + 3)])
    : words.slice(at + 1);
}

/** Undefined for a command that starts no test runner. */
export function selectionOf(typed: string[]): Selection | undefined {
  const words = withoutInterpreter(typed);
  const [path = ""] = words;
  const program = nameOf(path).replace(/\.(?:[cm]?js|bat|cmd|exe)$|@.*/, "");
  if (words.some((word) => RUNS_NOTHING.test(word))) return undefined;

  const direct =
    DIRECT.get(program) ??
    (/(?:^|\/)bin\/(?:doc)?test$/.test(path) || program === "runtests.py" ? UNITTEST : undefined);
  if (direct)
    return select(direct, words, (operands) =>
      operands.filter((word) => !/^(?:run|discover|\d)$/.test(word)),
    );
  const parent = WITH_SUBCOMMAND.get(program);
  if (parent) {
    const isTest = /^(?:test|nextest)$/.test(words.slice(1, 3).find((word) => !word.startsWith("+")) ?? "");
    const rest = (operands: string[]): string[] =>
      operands.filter((word) => !/^(?:test|nextest|run|\+.*)$/.test(word));
    // Without a package, `go test` runs the folder's own.
    if (isTest)
      return select(
        parent,
        words,
        parent === GO ? (operands) => (rest(operands).length > 0 ? rest(operands) : ["."]) : rest,
      );
    return undefined;
  }
  if (/^(?:npm|pnpm|yarn|bun|turbo|nx|lerna)$/.test(program)) {
    const operands = operandsOf(words, JAVASCRIPT.valued).filter(
      (word) => !/^(?:run|run-script|exec)$/.test(word),
    );
    const at = operands[0] === "workspace" ? 2 : 0;
    const task = operands[at] ?? "";
    if (DIRECT.has(task) || WITH_SUBCOMMAND.has(task)) {
      const start = words.indexOf(task, 1);
      const inner = selectionOf(words.slice(start));
      return (
        inner && {
          ...inner,
          filters: [...select(JAVASCRIPT, words.slice(0, start)).filters, ...inner.filters],
        }
      );
    }
    if (task !== "t" && (!TEST_TASK.test(task) || /check|lint|types/.test(task))) return undefined;
    const selection = select(JAVASCRIPT, words, () => operands.slice(at + 1));
    return /^(?:t|tests?|test:(?:all|ci|run|cov\w*))$/.test(task)
      ? selection
      : { ...selection, filters: [task, ...selection.filters] };
  }
  if (/^(?:node|tsx)$/.test(program)) {
    if (words.includes("--test")) return select(JAVASCRIPT, words);
    const at = words.findIndex((word) => word.includes("node_modules/"));
    return at > 0 ? selectionOf(words.slice(at)) : undefined;
  }
  if (/^mvn[wd]?$/.test(program))
    return words.some((word) => /^(?:test|verify|package|install|surefire:test|integration-test)$/.test(word))
      ? select(MAVEN, words, () => [])
      : undefined;
  if (/^gradlew?$/.test(program)) {
    const tasks = operandsOf(words, GRADLE.valued).filter((word) =>
      /(?:^|:)(?:test(?!Classes)\w*|\w+Test|check|build)$/.test(word),
    );
    if (tasks.length === 0 || words.some((word, at) => word === "-x" && words[at + 1] === "test"))
      return undefined;
    return select(GRADLE, words, () => tasks.filter((task) => task.includes(":")));
  }
  if (/^(?:tox|nox)$/.test(program)) {
    if (words.some((word) => /^(?:-[la]v?|list|(?:-e)?(?:lint|flake8|docs|mypy|style|typing))$/.test(word)))
      return undefined;
    return select(PYTEST, words.includes("--") ? words.slice(words.indexOf("--")) : [program]);
  }
  if (/^(?:make|just|task|mise|rake|ninja)$/.test(program)) {
    const task = words.find((word) => TEST_TASK.test(word) || word === "spec");
    if (task === undefined || /^check./.test(task)) return undefined;
    return {
      family: "any",
      targets: [],
      filters: words.filter((word) => (word === task ? /[:_-]/.test(task) : word.includes("="))),
    };
  }
  return TEST_SCRIPT.test(program) ? select({ ...PYTEST, family: "any" }, words) : undefined;
}

/** Builds that run the tests only if the project has some, so their output must show it. */
export function mayOnlyBuild(words: string[]): boolean {
  return (
    /^(?:mvn[wd]?|gradlew?|make)$/.test(nameOf(words[0] ?? "")) && !words.some((word) => /test/i.test(word))
  );
}

function select(
  runner: Runner,
  words: string[],
  targetsAmong = (operands: string[]): string[] => operands,
): Selection {
  const filters = words.flatMap((word, at) => {
    const [option = ""] = word.split("=", 1);
    if (!runner.filter?.test(option)) return [];
    return option === word && runner.valued?.test(word) ? `${word}=${words[at + 1] ?? ""}` : word;
  });
  const targets = targetsAmong(operandsOf(words, runner.valued));
  const isEverything = (target: string): boolean =>
    EVERYTHING.test(target) && (runner !== GO || target.endsWith("..."));
  return { family: runner.family, targets: targets.some(isEverything) ? [] : targets, filters };
}
