// Whether an edit by `sed` or a script changed anything, as far as what was read before and after it shows.
import type { FileEdit } from "../types";
import type { Content } from "./content";
import { type Replacement, UNKNOWN_LINES } from "./operations";

interface BlindEdit {
  edit: FileEdit;
  /** Empty for a script. */
  patterns: Replacement[];
  before: Content;
}

const READS_KEPT = 4;
/** A shorter text could stand anywhere in a file. */
const SHORTEST_TELLING = 6;
const NOT_LITERAL = /[[\]*^$\n]/;

export class BlindEdits {
  /** The latest edit of each file, while it is in doubt. */
  readonly open = new Map<string, BlindEdit>();
  private readonly reads = new Map<string, string[]>();

  /** An edit is sure where the file was seen to hold the plain text that it looks for, or where it looks for none. */
  note(edit: FileEdit, patterns: Replacement[], before: Content): void {
    const shown = [before.text ?? [], this.reads.get(edit.path) ?? []].flat();
    const isSure = ({ before: text, after }: Replacement): boolean =>
      text === ""
        ? after !== UNKNOWN_LINES
        : !NOT_LITERAL.test(text) && shown.some((one) => one.includes(text));
    if (patterns.some(isSure)) return;
    edit.effect = "unseen";
    this.open.set(edit.path, { edit, patterns, before });
  }

  /** Takes in a reading of the file. True if it still shows what should have been replaced on every line. */
  read(path: string, text: string, isAlone: boolean): boolean {
    this.reads.set(path, [...(this.reads.get(path) ?? []), text].slice(-READS_KEPT));
    const blind = this.open.get(path);
    if (!blind || blind.patterns.length === 0) return false;
    const shows = (piece: string): boolean =>
      piece.trim().length >= SHORTEST_TELLING && text.includes(piece.trim());
    const isLeft = ({ before, after, everywhere }: Replacement): boolean =>
      everywhere === true &&
      shows(before) &&
      text.includes(before) &&
      !after.includes(before) &&
      !shows(after);
    if (blind.patterns.every(isLeft)) return isAlone;
    if (
      blind.patterns.some(({ before, after }) => shows(after) && !(before.includes(after) && shows(before)))
    ) {
      delete blind.edit.effect;
      this.open.delete(path);
    }
    return false;
  }
}
