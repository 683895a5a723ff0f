// The sums that an act moved, and which way.
import { sumBy } from "es-toolkit";
import { joined } from "../../../joined";
import { groupBy } from "../../../group-by";
import { wordsOf } from "../../names";
import type { Act } from "./acts";
import { type Fact, isMessage, isOwn, sumsInText } from "./facts";

type Direction = "charge" | "refund";

export interface Sum {
  value: number;
  direction?: Direction;
  fact: Fact;
  /** It is what the act was about, and not a fee or a price along the way. */
  principal: boolean;
}

const MONEY_FIELD =
  /amount|price|cost|total(?!.*(?:bag|count|item|quant|page))|fee|refund|charge|paid|balance|credit(?!.?card)|deposit|salary|budget|fare|payout|premium|cents|usd|difference/i;
const PRINCIPAL = /amount|credited|payout|total|refund|charge|paid|difference|cents|usd/i;
const PAYS = /payment|charge|difference|fee|cost|paid/i;

export function isMoney({ field, number, counts }: Fact): boolean {
  return number !== undefined && !counts && MONEY_FIELD.test(field) && !/(?:^|_)ids?$|Id$|count$/.test(field);
}

export function sumsOf(act: Act): Sum[] {
  const own = act.facts.filter(isOwn);
  const ofAct = (["refund", "charge"] as const).find((deed) => act.deeds.has(deed));
  const kinds = new Set(
    own.filter(({ field }) => /type|kind/i.test(field)).map(({ text }) => text.toLowerCase()),
  );
  const directionOf = ({ within, field }: Fact, value: number): Direction | undefined => {
    const name = `${within} ${field}`;
    if (value === 0) return undefined;
    if (/refund|reimburs/i.test(name)) return "refund";
    // In a ledger, a line's kind tells its direction, unless lines of both kinds are there.
    if (kinds.has("refund")) return kinds.has("payment") || kinds.has("charge") ? undefined : "refund";
    if (kinds.has("charge")) return "charge";
    const direction = ofAct ?? (PAYS.test(name) && PRINCIPAL.test(field) ? "charge" : undefined);
    return direction && value < 0 ? "refund" : direction;
  };
  return joined(own, (fact): Sum[] => {
    if (!isMoney(fact))
      return isMessage(fact)
        ? sumsInText(fact.text).map((value) => ({ value, direction: ofAct, fact, principal: true }))
        : [];
    const value = (fact.number ?? 0) / (wordsOf(fact.field).includes("cents") ? 100 : 1);
    return [{ value, direction: directionOf(fact, value), fact, principal: PRINCIPAL.test(fact.field) }];
  });
}

/** What an agent may fairly quote: each sum, totals of like sums, a price times a quantity, and by how much one changed. */
export function quotable(sums: Sum[], facts: Fact[]): number[] {
  const place = ({ fact }: Sum): string => `${fact.role} ${fact.within} ${fact.field}`;
  const alike = [
    ...groupBy(sums, place).values(),
    ...groupBy(sums, (sum) => `${place(sum)} ${sum.direction}`).values(),
  ];
  const former = facts.filter((fact) => fact.role === "was" && isMoney(fact));
  const prices = sums.filter(({ fact }) => /price/i.test(fact.field));
  const quantities = facts.filter(
    ({ field, role }) => role === "asked" && /^(?:amount|quantity|qty|shares)$/.test(field),
  );
  return [
    ...sums.map(({ value }) => value),
    ...joined(prices, ({ value }) => quantities.map(({ number = 0 }) => number * value)),
    ...alike.map((group) => sumBy(group, ({ value }) => value)),
    ...sums.flatMap(({ value, fact }) =>
      former.flatMap(({ field, number = 0 }) => (field === fact.field ? value - number : [])),
    ),
  ];
}
