// What the names of fields, tables and tools give away.

const LONGEST_NAME = 80;
const MOST_NAMES = 20_000;

/** The same few names come up in every trial, and reading them again was most of the work. Do not change what it returns. */
export function cachedByName<Value>(read: (name: string) => Value): (name: string) => Value {
  // An object's keys are compared by identity, where a Map compares their letters.
  let known: Record<string, Value> = Object.create(null);
  let size = 0;
  return (name) => {
    if (name.length > LONGEST_NAME) return read(name);
    const value = known[name];
    if (value !== undefined) return value;
    if (++size > MOST_NAMES) [known, size] = [Object.create(null), 1];
    return (known[name] = read(name));
  };
}

/** "updateOrder", "update_order" and "update-order" all give ["update", "order"]. */
export const wordsOf = cachedByName(
  (name): string[] =>
    name
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [],
);

export const singular = cachedByName((word): string =>
  word
    .replace(/ies$/, "y")
    .replace(/(ss|x|ch|sh)es$/, "$1")
    .replace(/(?<![su])s$/, ""),
);

export const isIdName = cachedByName(
  (name): boolean => /(?:^|[\W_])(?:id|uuid|guid)$/i.test(name) || /[a-z](?:Id|ID)$/.test(name),
);

/** The thing that an id names: "order" for "order_id", and "" for "id". */
export const nounOf = cachedByName((idName): string =>
  idName === "path" || idName === "filename" ? "file" : wordsOf(idName).slice(0, -1).join("_"),
);

/** Whether a field is the table's own id, as "id" and "refund_id" are in "refunds", and "order_id" is not. */
export function isOwnId(name: string, table: string): boolean {
  if (!isIdName(name)) return false;
  const noun = nounOf(name);
  return noun === "" || `_${singular(wordsOf(table).join("_"))}`.endsWith(`_${noun}`);
}

export function withArticle(noun: string): string {
  return `${/^[aeio]/.test(noun) ? "an" : "a"} ${noun}`;
}
