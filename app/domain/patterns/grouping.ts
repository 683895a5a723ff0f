// One cause should be one row: which of a run's patterns are shown together.
import { sumBy } from "es-toolkit";
import { groupBy } from "../group-by";
import type { Wording } from "./pattern";

/** So many trials have exactly these patterns, worst first. */
export interface Combination {
  ids: string[];
  trials: number;
}

export interface Row {
  /** The first gives the row its title. The others nearly always come with it, or are its kin. */
  ids: string[];
  /** In a row of kin, those that the title names. */
  kin?: string[];
}

/** The share of the trials with either of two patterns that must have both. */
const NEARLY_ALWAYS = 0.8;
/** The rows that a reader takes in, and the share of the trials with a pattern that they should account for. */
export const LEADING_ROWS = 8;
const ACCOUNTED_FOR = 0.75;
/** Up to this many rows stay apart, however small. */
const FEW_ROWS = 12;
/** Rows under the first of these shares of the trials are folded into their kin, or under the next if that is too little. */
const FOLD_UNDER = [0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.25];

/** Commonest first. Of patterns that always come together, the one that `leads` names the row. */
export function groupPatterns(
  combinations: Combination[],
  wordingOf: (id: string) => Wording,
  leads: (id: string) => boolean,
): Row[] {
  const merged = mergeCompanions(combinations, leads);
  const total = sumBy(combinations, ({ trials }) => trials);
  const sizes = trialsByRow(merged, combinations);
  let rows = merged;
  for (const share of merged.length > FEW_ROWS ? FOLD_UNDER : []) {
    const small = merged.filter((_, at) => (sizes[at] ?? 0) < share * total);
    rows = commonestFirst(foldKin(merged, new Set(small), wordingOf), combinations);
    const [covered = 0] = trialsByRow(
      [{ ids: rows.slice(0, LEADING_ROWS).flatMap(({ ids }) => ids) }],
      combinations,
    );
    if (covered >= ACCOUNTED_FOR * total) break;
  }
  return commonestFirst(rows, combinations);
}

function mergeCompanions(combinations: Combination[], leads: (id: string) => boolean): Row[] {
  const having = groupBy(
    combinations.flatMap(({ ids, trials }) => ids.map((id) => ({ id, ids, trials }))),
    ({ id }) => id,
  );
  const sizes = new Map([...having].map(([id, some]) => [id, sumBy(some, ({ trials }) => trials)]));
  const sizeOf = (id: string): number => sizes.get(id) ?? 0;
  const open = new Set(
    [...sizes.keys()].sort((a, b) => sizeOf(b) - sizeOf(a) || Number(leads(b)) - Number(leads(a))),
  );
  const rows: Row[] = [];
  for (const id of open) {
    open.delete(id);
    const together = new Map<string, number>();
    for (const { ids, trials } of having.get(id) ?? [])
      for (const other of ids) together.set(other, (together.get(other) ?? 0) + trials);
    const companions = [...together].flatMap(([other, both]) =>
      both >= NEARLY_ALWAYS * (sizeOf(id) + sizeOf(other) - both) && open.delete(other) ? other : [],
    );
    rows.push({ ids: [id, ...companions] });
  }
  return rows;
}

function foldKin(rows: Row[], small: Set<Row>, wordingOf: (id: string) => Wording): Row[] {
  const families = groupBy(rows, (row) => {
    const [before, own, after] = wordingOf(row.ids[0] ?? "");
    return small.has(row) && own !== "" ? `${before}\n${after}` : row;
  });
  return [...families.values()].map((kin) =>
    kin.length === 1 && kin[0]
      ? kin[0]
      : { ids: kin.flatMap(({ ids }) => ids), kin: kin.flatMap(({ ids }) => ids.slice(0, 1)) },
  );
}

function commonestFirst(rows: Row[], combinations: Combination[]): Row[] {
  const sizes = trialsByRow(rows, combinations);
  return [...rows.entries()].sort(([a], [b]) => (sizes[b] ?? 0) - (sizes[a] ?? 0)).map(([, row]) => row);
}

function trialsByRow(rows: Row[], combinations: Combination[]): number[] {
  const places = new Map(rows.flatMap(({ ids }, at) => ids.map((id) => [id, at])));
  const sizes = rows.map(() => 0);
  for (const { ids, trials } of combinations)
    for (const at of new Set(ids.flatMap((id) => places.get(id) ?? [])))
      sizes[at] = (sizes[at] ?? 0) + trials;
  return sizes;
}
