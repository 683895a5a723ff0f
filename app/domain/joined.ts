/** `flatMap` for lists of lists. V8's own takes several times as long, which tells where every word or value passes through. */
export function joined<Item, Inner>(
  items: readonly Item[],
  listOf: (item: Item) => readonly Inner[],
): Inner[] {
  const all: Inner[] = [];
  for (const item of items) for (const inner of listOf(item)) all.push(inner);
  return all;
}
