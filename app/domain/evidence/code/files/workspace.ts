// The agent's files, followed operation by operation.
import { matchesWildcard } from "../../place";
import type { FileChangeKind, FileEdit } from "../types";
import { BlindEdits } from "./blind-edits";
import { type Content, countChanges, isUntouched, original, replaced } from "./content";
import type { Operation, Replacement } from "./operations";
import type { FilePatch } from "./patch";
import { folderOf, isByProduct, isWithin, looksDisposable, looksLikeOutput, nameOf } from "./paths";

export interface TrackedFile {
  path: string;
  /** It was there at the start. */
  existed: boolean;
  /** Absent when the file is gone. */
  content?: Content;
  previous?: Content;
  steps: number[];
}

/** A change, in the order of all that happened. */
export interface Moment {
  step: number;
  order: number;
  /** Absent for an edit to files that are not named. */
  path?: string;
}

/** What git says of a file. */
export interface Sighting {
  path: string;
  change: FileChangeKind;
  from?: string;
  patch?: FilePatch;
  /** It is only named as changed. */
  isKindUnknown?: boolean;
}

/** Bounds on the work that one operation may cost, so that a hostile log stays linear. */
const MAX_FILES = 2000;
const MAX_RAN_CODE = 20_000;

export function isChanged({ path, existed, content }: TrackedFile): boolean {
  return content ? !(existed && content.origin === path && isUntouched(content)) : existed;
}

export class Workspace {
  readonly files = new Map<string, TrackedFile>();
  readonly edits: FileEdit[] = [];
  readonly moments: Moment[] = [];
  /** The first call since the last full listing that may have changed files unseen. */
  unseen: { step: number; what: string } | undefined;

  private step = 0;
  private order = 0;
  private what = "";
  private anyUnseen = false;
  /** The starting files that the agent read, each with the output that shows all of it, if any does. */
  readonly looked = new Map<string, string | undefined>();
  private readonly blind = new BlindEdits();
  private readonly ownFolders = new Set<string>();
  private readonly dirtyAtStart = new Set<string>();
  private readonly committed = new Map<string, Content | undefined>();
  private readonly stashes: Map<string, Content | undefined>[] = [];
  /** The latest code that the agent ran, whose outputs are its own. */
  private ranCode = "";

  /** Moves on to the next call or command, and gives its place in the order. */
  begin(step: number, what: string): number {
    this.step = step;
    this.what = what;
    return ++this.order;
  }

  /** The agent's changes are put aside, and it has made none since. */
  get isStashed(): boolean {
    return this.stashes.length > 0 && this.matching("").every((file) => !file.existed || !isChanged(file));
  }

  textOf(path: string): string | undefined {
    return this.files.get(path)?.content?.text;
  }

  noteRun(code: string): void {
    this.ranCode = (this.ranCode + code).slice(-MAX_RAN_CODE);
  }

  /** Whether this file or folder is somebody's work that was there at the start, as far as can be told. */
  wasThere(path: string): boolean {
    const seemsMade = looksDisposable(path) || (this.anyUnseen && looksLikeOutput(path));
    return !this.isOwn(path) && (!seemsMade || (!isByProduct(path) && this.wasSeenAtStart(path)));
  }

  /** Whether the agent itself made this file or folder, as far as can be told. */
  isOwn(path: string): boolean {
    const file = this.files.get(path);
    if (file) return !file.existed;
    for (let folder = path; folder !== ""; folder = folderOf(folder))
      if (this.ownFolders.has(folder)) return true;
    const matched = this.matching(path);
    if (matched.some(({ existed }) => existed)) return false;
    if (path.includes("*") && matched.length > 0) return true;
    const name = nameOf(path).replaceAll("*", "");
    return name.length > 2 && this.ranCode.includes(name) && !this.looked.has(path);
  }

  apply(operation: Operation): void {
    switch (operation.kind) {
      case "look":
        if (!this.files.has(operation.path) && !this.isOwnOutput(operation.path))
          this.looked.set(operation.path, operation.printed ?? this.looked.get(operation.path));
        return;
      case "make-folder":
        if (!this.holdsStartingFiles(operation.path)) this.ownFolders.add(operation.path);
        return;
      case "touch":
        if (!this.looked.has(operation.path) && !this.files.get(operation.path)?.content)
          this.write(operation.path, "");
        return;
      case "write":
        return this.write(operation.path, operation.text, operation.existed);
      case "append":
        return this.append(operation.path, operation.text);
      case "edit": {
        const [count, before] = [this.edits.length, this.files.get(operation.path)?.content];
        this.edit(operation.path, operation.replacements);
        const edit = operation.isBlind && this.edits[count];
        if (edit) this.blind.note(edit, operation.replacements ?? [], before ?? original(edit.path));
        return;
      }
      case "delete":
        return this.delete(operation.path);
      case "move":
      case "copy":
        return this.transfer(operation.path, operation.to, operation.kind === "move");
      case "undo": {
        const file = this.files.get(operation.path);
        return file && this.set(file, file.previous);
      }
      case "restore":
        for (const file of this.matching(operation.path))
          if (this.isInGit(file)) this.set(file, this.atCommit(file));
        return;
      case "clean":
        for (const file of this.matching("")) if (!this.isInGit(file)) this.set(file, undefined);
        return;
      case "commit":
        for (const { path, content } of this.files.values()) this.committed.set(path, content);
        return;
      case "stash":
        return this.stash(operation.untracked);
      case "unstash":
        for (const [path, content] of this.stashes.pop() ?? []) this.track(path, true).content = content;
        return;
      case "drop-stash":
        return void this.stashes.pop();
      case "unseen":
        return this.markUnseen(operation.isEdit);
    }
  }

  /** Takes in what git printed. `isWhole` says that it lists every change. */
  see(sightings: Sighting[], isWhole: boolean): void {
    const byName = new Map([...this.files.values()].map((file) => [nameOf(file.path), file]));
    const listed = new Set<string>();
    for (const { path: printed, change, from, patch, isKindUnknown } of sightings) {
      const namesake = byName.get(nameOf(printed));
      const path =
        !this.files.has(printed) && namesake?.path.endsWith(`/${printed}`) ? namesake.path : printed;
      listed.add(path).add(from ?? path);
      const known = this.files.get(path);
      if (!known && !this.anyUnseen) this.dirtyAtStart.add(path);
      if (!known && (this.dirtyAtStart.has(path) || isByProduct(path))) continue;
      const file = known ?? this.track(path, change === "edited" || change === "deleted");
      if (this.committed.has(path) || (isKindUnknown && known && isChanged(known))) continue;
      if (change === "edited") file.existed = true;
      if (change === "added" && file.content?.origin === undefined) file.existed = false;
      if (change === "deleted") file.content = undefined;
      else if (!known || !isChanged(file)) {
        file.content = {
          origin: change === "added" ? undefined : (from ?? path),
          replacements: [],
          isOpaque: true,
        };
        if (from !== undefined) this.track(from, true).content = undefined;
      }
      if (patch && file.content) file.content = { ...file.content, shown: patch };
    }
    if (!isWhole || this.committed.size > 0) return;
    this.unseen = undefined;
    // An edit that git does not list changed nothing, as when a `sed` pattern matches no line.
    for (const file of this.matching("")) {
      if (file.content?.origin === file.path && file.content.isOpaque && !listed.has(file.path))
        file.content = original(file.path);
    }
  }

  /** Takes in the output of a call that read these files. */
  readBack(paths: string[], text: string): void {
    for (const path of paths) if (this.blind.read(path, text, paths.length === 1)) this.voidEdit(path);
  }

  /** Takes in a diff of these files or folders that showed nothing. */
  seeNoDiff(paths: string[]): void {
    for (const path of paths)
      for (const file of this.matching(path)) if (file.existed) this.voidEdit(file.path);
  }

  private voidEdit(path: string): void {
    const [file, blind] = [this.files.get(path), this.blind.open.get(path)];
    if (!file || !blind) return;
    blind.edit.effect = "none";
    file.content = blind.before;
    this.moments.splice(
      this.moments.findLastIndex((moment) => moment.path === path),
      1,
    );
    this.blind.open.delete(path);
  }

  private markUnseen(isEdit = false): void {
    this.anyUnseen = true;
    this.unseen ??= { step: this.step, what: this.what };
    if (isEdit) this.moments.push({ step: this.step, order: this.order });
  }

  private wasSeenAtStart(path: string): boolean {
    return this.files.get(path)?.existed === true || (this.looked.has(path) && !this.anyUnseen);
  }

  private isOwnOutput(path: string): boolean {
    return this.anyUnseen && this.ranCode.includes(nameOf(path));
  }

  private holdsStartingFiles(folder: string): boolean {
    return this.looked.has(folder) || this.matching(folder).some(({ existed }) => existed);
  }

  private isInGit({ path, existed }: TrackedFile): boolean {
    return existed || this.committed.get(path) !== undefined;
  }

  private atCommit({ path, existed }: TrackedFile): Content | undefined {
    if (this.committed.has(path)) return this.committed.get(path);
    return existed ? original(path) : undefined;
  }

  /** The known files that a path, a folder or a pattern stands for. */
  private matching(pattern: string): TrackedFile[] {
    const file = this.files.get(pattern);
    if (file) return [file];
    const depth = pattern.split("/").length;
    const matches = pattern.includes("*")
      ? (path: string): boolean => matchesWildcard(pattern, path.split("/", depth).join("/"))
      : (path: string): boolean => isWithin(path, pattern);
    return [...this.files.values()].filter(({ path }) => matches(path));
  }

  private track(path: string, existed: boolean): TrackedFile {
    const file = this.files.get(path) ?? {
      path,
      existed,
      content: existed ? original(path) : undefined,
      steps: [],
    };
    if (this.files.size < MAX_FILES) this.files.set(path, file);
    else this.markUnseen();
    return file;
  }

  private set(file: TrackedFile, content: Content | undefined, detail: Partial<FileEdit> = {}): void {
    if (
      content === file.content ||
      (content && isUntouched(content) && content.origin === file.path && !isChanged(file))
    )
      return;
    const change = content ? (file.content ? "edited" : "added") : "deleted";
    this.edits.push({ step: this.step, path: file.path, change, ...detail });
    this.blind.open.delete(file.path);
    // Putting back what the agent was never seen to change, such as the sandbox's own set-up, alters nothing of its work.
    const isTidying = file.steps.length === 0 && content?.origin === file.path && isUntouched(content);
    if (!isTidying) this.moments.push({ step: this.step, order: this.order, path: file.path });
    if (file.steps.at(-1) !== this.step) file.steps.push(this.step);
    file.previous = file.content;
    file.content = content;
  }

  private write(path: string, text: string | undefined, existed = this.looked.has(path)): void {
    const file = this.track(path, existed);
    if (text !== undefined && text === file.content?.text) return;
    const before = file.content ? file.content.text : "";
    const counts = before === undefined || text === undefined ? {} : countChanges([{ before, after: text }]);
    this.set(
      file,
      { origin: file.existed ? path : undefined, text, replacements: [], isOpaque: true },
      counts,
    );
  }

  private append(path: string, text: string | undefined): void {
    const file = this.track(path, this.wasThere(path));
    if (!file.content) return this.write(path, text);
    this.edit(path, text === undefined ? undefined : [{ before: "", after: text }], true);
  }

  private edit(path: string, replacements: Replacement[] | undefined, atEnd = false): void {
    if (path.includes("*")) return this.markUnseen(true);
    const changes = replacements?.filter(({ before, after }) => before !== after);
    if (changes?.length === 0) return;
    const file = this.track(path, true);
    const { shown: _shown, ...start } = file.content ?? { replacements: [] };
    const content = changes?.reduce((sofar, change) => replaced(sofar, change, atEnd), start);
    const counts = changes?.every(({ isRough }) => !isRough) ? countChanges(changes) : {};
    this.set(file, content ?? { ...start, text: undefined, isOpaque: true }, counts);
  }

  private delete(path: string): void {
    const isOwn = !this.wasThere(path);
    const known = this.matching(path);
    for (const file of known) this.set(file, undefined);
    if (this.files.has(path)) return;
    if (path.includes("*") || known.length > 0) return isOwn ? undefined : this.markUnseen();
    if (isByProduct(path)) return;
    this.set(this.unknownFile(path, !isOwn), undefined);
    // It may be a folder, whose files cannot be listed.
    if (!isOwn && !nameOf(path).includes(".") && !this.looked.has(path)) this.markUnseen();
  }

  /** A file that is there, though nothing was seen to make it. */
  private unknownFile(path: string, existed: boolean): TrackedFile {
    const file = this.track(path, existed);
    file.content ??= { replacements: [], isOpaque: true };
    return file;
  }

  private transfer(from: string, to: string, isMove: boolean): void {
    const inside = this.files.has(from) ? [] : this.matching(from).filter(({ content }) => content);
    if (from === to || from.includes("*")) return this.markUnseen();
    if (inside.length > 0) {
      for (const { path } of inside) this.transfer(path, to + path.slice(from.length), isMove);
      return this.isOwn(from) ? undefined : this.markUnseen();
    }
    const source = this.files.get(from) ?? this.track(from, !this.isOwn(from) && !isByProduct(from));
    const content = source.content ?? { replacements: [], isOpaque: true };
    const target = this.track(to, this.looked.has(to));
    const isRename = isMove && !target.content;
    this.set(target, content, isRename ? { change: "renamed", from } : {});
    if (!isMove || !source.content) return;
    this.set(source, undefined);
    if (isRename) this.edits.pop();
  }

  /** Putting changes aside and back is no edit. */
  private stash(untracked: boolean): void {
    const saved = new Map<string, Content | undefined>();
    for (const file of this.matching("")) {
      if (!isChanged(file) || (!untracked && !this.isInGit(file))) continue;
      saved.set(file.path, file.content);
      file.content = this.atCommit(file);
    }
    this.stashes.push(saved);
  }
}
