// Finds the project's folder, which few logs state, so that "/work/app/a.py" and "a.py" are one file.
import type { Action } from "../calls/actions";
import { folderOf, isByProduct, isWithin, nameOf, normalised, TEMPORARY, withSlashes } from "./paths";

const USUAL_ROOT = /^\/(?:testbed|app|repo|project|workspace\/[^/]+__[^/]+)(?=\/|$)/;
/** A home folder and the folder of projects in it, neither of which is a project. */
const ABOVE_PROJECTS = /^(?:\/[A-Z]:)?\/(?:(?:home|Users)\/[^/]+|root)(?:\/[^/]+)?/;
const INNER_FOLDER =
  /\/(?:src|lib|tests?|docs|internal|cmd|pkg|packages|apps|crates|scripts|\.github)(?:\/|$)/;
const AGENT_FOLDER = /^\/(?:(?:home|Users)\/[^/]+|root)\/\.(?![\w-]+\/worktrees\/)|^\/(?:etc|usr|var)\//;
const FIRST_MOVE = /(?:^|[\n;&'"] ?)cd ["']?(\/[^\s;&|"']+)|\s(\/(?:testbed|app|repo))\//;
const SAMPLE = 600;
const MAX_CLUES = 200;

/** "" when the record does not give it away. `patched` are paths known to start at the root. */
export function rootOf(actions: Action[], patched: string[]): string {
  const files: string[] = [];
  const folders: string[] = [];
  const note = (list: string[], given: string | undefined): void => {
    const path = withSlashes(given?.slice(0, SAMPLE) ?? "");
    if (path.length > 1 && path.startsWith("/") && list.length < MAX_CLUES) list.push(normalised(path));
  };
  const pushedFrom: string[] = [];
  for (const action of actions) {
    if (action.kind === "shell") {
      const folder = action.folder ?? FIRST_MOVE.exec(action.script.slice(0, SAMPLE))?.slice(1).find(Boolean);
      note(folders, folder);
      if (action.script.includes("git push")) note(pushedFrom, folder);
    } else if (action.kind === "files")
      for (const each of action.operations) if ("path" in each) note(files, each.path);
  }
  const isLasting = (path: string): boolean => !isByProduct(path) && !AGENT_FOLDER.test(path);
  const [opened, entered] = [files.filter(isLasting), folders.filter(isLasting)];
  // A worktree in a temporary folder is the project, once its work is pushed.
  const worktree = pushedFrom.find(
    (folder) => isByProduct(folder) && files.some((path) => isWithin(path, folder)),
  );
  const named = rootAbove(opened, patched) ?? worktree;
  if (named !== undefined) return named;
  const usual = USUAL_ROOT.exec(commonest(entered) ?? opened[0] ?? "")?.[0];
  if (usual !== undefined) return usual;
  if (opened.length + entered.length > 0) {
    const seen = opened.length > 0 ? rootAbove(opened, relativePathsIn(actions)) : undefined;
    return aboveInnerFolders(seen ?? sharedFolder([commonest(entered) ?? [], opened.map(folderOf)].flat()));
  }
  // A project may itself lie in a temporary folder.
  const temporary = sharedFolder([...folders, ...files.map(folderOf)].filter((path) => TEMPORARY.test(path)));
  return /^\/tmp\/|folders\//.test(temporary) && patched.length === 0 && files.length > 0
    ? aboveInnerFolders(temporary)
    : "";
}

/** What is left of an absolute path when the longest relative path that ends it is taken away. */
function rootAbove(absolute: string[], relative: string[]): string | undefined {
  const known = new Set(relative);
  const names = new Set(relative.map(nameOf));
  const roots = absolute.flatMap((path) => {
    for (let at = names.has(nameOf(path)) ? 0 : -1; at >= 0; at = path.indexOf("/", at + 1))
      if (known.has(path.slice(at + 1))) return path.slice(0, at);
    return [];
  });
  return commonest(roots);
}

/** Paths with a folder in them, from commands and the start of what they printed. */
function relativePathsIn(actions: Action[]): string[] {
  return actions.slice(0, MAX_CLUES).flatMap((action) => {
    const text = `${action.kind === "shell" ? action.script.slice(0, SAMPLE) : ""}\n${action.output.text.slice(0, SAMPLE)}`;
    return (text.match(/(?<=^|[\s"'])[\w.-]+\/[\w./[\]-]+/g) ?? []).map((path) =>
      path.replace(/^(?:\.|a|b)\//, ""),
    );
  });
}

function commonest(paths: string[]): string | undefined {
  const uses = new Map<string, number>();
  for (const path of paths) uses.set(path, (uses.get(path) ?? 0) + 1);
  return [...uses].sort((a, b) => b[1] - a[1] || a[0].length - b[0].length)[0]?.[0];
}

/** The folder that holds the first and as many of the others as lie near it. */
function sharedFolder([first = "", ...others]: string[]): string {
  return others.reduce((root, folder) => {
    let shared = root;
    while (shared !== "" && !isWithin(folder, shared)) shared = folderOf(shared);
    const isTooHigh =
      /^(?:|\/home|\/Users|\/tmp)$/.test(shared) || ABOVE_PROJECTS.exec(shared)?.[0] === shared;
    return isTooHigh ? root : shared;
  }, first);
}

function aboveInnerFolders(folder: string): string {
  const start = ABOVE_PROJECTS.exec(folder)?.[0].length ?? 1;
  const inner = folder.slice(start).search(INNER_FOLDER);
  return inner < 0 ? folder : folder.slice(0, start + inner);
}
