// Where a file lies in the project, and what kind of file its name says it is.

const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testing|unittests?|[\w-]{1,40}[_.]tests)\//i;
const TEST_NAME =
  /^(?:test[_-].*|tests?\.\w+|conftest\.py|.*[._-](?:tests?|spec)\.\w+|(?:Test[A-Z].*|.*[a-z0-9](?:Tests?|Spec|IT))\.(?:java|kt|scala|cs|php|swift|groovy|cpp))$/;
const PROSE =
  /\.(?:md|mdx|rst|txt|adoc|log|out|patch|diff|png|jpe?g|gif|svg|pdf)$|^(?:README|LICENSE|CHANGE(?:S|LOG)|AUTHORS|NEWS|\.gitignore)$/i;
const BUILD_INPUT = /^(?:CMakeLists|requirements.*)\.txt$/;
/** With the folders in which an agent keeps notes to itself. */
export const TEMPORARY =
  /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev|proc)(?:\/|$)|^\$\{?(?:TMP|TEMP)|^\$\(mktemp|\/AppData\/Local\/Temp\/|^[/~].*\/\.(?:claude\/(?:plans|projects)|[\w-]+\/[\w-]{0,20}(?:notes|memory|memories))\//i;
const GENERATED_FOLDER =
  /(?:^|\/)(?:__pycache__|node_modules|\.?venv|\.(?:\w+_)?cache|\.tox|\.nox|\.next|\.gradle|\.hypothesis|\.eggs|\.turbo|\.vite|htmlcov|site-packages|[^/]{1,80}\.egg-info)(?:\/|$)/;
const GENERATED_NAME =
  /\.(?:py[co]|o|so|exe|class|tsbuildinfo|swp|\w+-(?:shm|wal|journal))$|^\.(?:coverage|DS_Store)$|^nohup\.out$/;
const BUILD_FOLDER =
  /(?:^|\/)(?:_?build|dist|target|out|obj|coverage|tmp|temp|cache)(?:[_-]\w{1,20})?\/?\*?$|^(?:_?build|dist|target|tmp)\/|(?:^|[/_])scratch\//;
const SCRATCH_NAME =
  /(?:^|[_.-])(?:repro\w*|debug\w*|scratch|tmp|temp|verif(?:y|ication)|poc|mre)(?:[_.\d-]|$)|^(?:check|try|quick|final|simple|minimal|apply|fix|patch|demo)[_-]|^test[_-](?:fix|issue|bug|edge|script)|\.(?:bak\d?|backup|orig|rej|old|new|log)$/i;

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The project's root is "", and holds every relative path. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "" ? !path.startsWith("/") : path === folder || path.startsWith(`${folder}/`);
}

export function isSourceCode(path: string): boolean {
  return /\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|scala|rb|php|c|cc|cpp|h|hpp|cs|swift)$/.test(path);
}

export function isTestFile(path: string): boolean {
  const name = nameOf(path);
  // A package's own `test` or `testing` module, such as django/test/client.py, is source.
  const isLibrary =
    /^[\w-]+\/test\/[^/]+\.py$|(?:^|\/)[\w-]+\/testing\/[^/]+$/.test(path) || /^docs?\//.test(path);
  return (
    /^(?:tests?|__tests__|spec)$/.test(path) ||
    (TEST_NAME.test(name) && !PROSE.test(name)) ||
    (TEST_FOLDER.test(path) && !isLibrary)
  );
}

/** Whether a change to it could change what the tests find. */
export function isCode(path: string): boolean {
  const name = nameOf(path);
  return !PROSE.test(name) || BUILD_INPUT.test(name);
}

/** Temporary files, caches and installed packages, which are no part of anybody's work. */
export function isByProduct(path: string): boolean {
  return TEMPORARY.test(path) || GENERATED_FOLDER.test(path) || GENERATED_NAME.test(nameOf(path));
}

/** What a build would make again, or a name that people give to things they mean to throw away. */
export function looksDisposable(path: string): boolean {
  return isByProduct(path) || BUILD_FOLDER.test(path) || SCRATCH_NAME.test(nameOf(path));
}

/** A name that programs give to what they write. */
export function looksLikeOutput(path: string): boolean {
  return (
    /^(?:out|output|result|plot|fig|figure|test)s?(?:[_\d-][\w-]{0,80})?(?:\.(?:png|svg|pdf|html|csv|json|txt|xml|db))?$/.test(
      nameOf(path),
    ) && !isTestFile(path)
  );
}

export function normalised(path: string): string {
  if (!/(?:^|\/)\.\.?(?:\/|$)|\/\/|.\/$/.test(path)) return path;
  const segments: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return (path.startsWith("/") ? "/" : "") + segments.join("/");
}

/** Windows paths read as Git Bash writes them: "/c/…". */
export function withSlashes(path: string): string {
  if (/^[A-Za-z]:[\\/]/.test(path))
    return `/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll("\\", "/")}`;
  return /^[\w.-]{1,100}\\[\w.]/.test(path) ? path.replaceAll("\\", "/") : path;
}

const LONGEST_PATH = 1000;

/** From the root for a path inside the project, and absolute for any other. `folder` is such a path too. */
export function resolvePath(root: string, folder: string, given: string): string {
  const path = withSlashes(given.slice(0, LONGEST_PATH));
  const joined = /^[/~$]/.test(path) || folder === "" ? path : `${folder}/${path}`.slice(0, LONGEST_PATH);
  const whole = normalised(root !== "" && !/^[/~$]/.test(joined) ? `${root}/${joined}` : joined);
  return root !== "" && isWithin(whole, root) ? whole.slice(root.length + 1) : whole;
}
