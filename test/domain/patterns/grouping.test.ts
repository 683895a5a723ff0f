import { range } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { groupPatterns } from "~/domain/patterns/grouping";
import { titleOf } from "~/domain/patterns/pattern";

/** An id such as "refund/amount" is kin to the others of its table. */
const wordingOf = (id) => ["set the wrong ", id.split("/")[1] ?? "", ` on a ${id.split("/")[0]}`];
const group = (counts) =>
  groupPatterns(
    Object.entries(counts).map(([ids, trials]) => ({ ids: ids.split(" "), trials })),
    wordingOf,
    (id) => id === "cause",
  );

describe("the rows of a run", () => {
  it("merge patterns that nearly always come together, under their cause", () => {
    expect(group({ "claim cause": 20 })).toEqual([{ ids: ["cause", "claim"] }]);
    expect(group({ "a b": 17, a: 2, b: 1 })).toEqual([{ ids: ["a", "b"] }]);
  });

  it("keep apart a pattern that is only some of another's trials", () => {
    expect(group({ "a b": 10, a: 10 })).toEqual([{ ids: ["a"] }, { ids: ["b"] }]);
  });

  it("keep a few small patterns apart, whatever their kinship", () => {
    expect(group({ big: 1000, "refund/amount": 2, "refund/method": 1 })).toHaveLength(3);
  });

  it("fold a long tail into its kin, and leave the large patterns whole", () => {
    const tail = Object.fromEntries(range(40).map((at) => [`${at % 2 ? "order" : "refund"}/field${at}`, 3]));
    const rows = group({ "refund/amount": 50, ...tail });
    expect(rows.map(({ ids }) => ids.length)).toEqual([20, 20, 1]);
    expect(titleOf(...rows[0].kin.slice(0, 2).map(wordingOf))).toBe(
      "Set the wrong field0 or field2 on a refund",
    );
  });
});
