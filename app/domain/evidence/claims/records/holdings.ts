// A statement beside the facts of the acts that it reports.
import { once } from "es-toolkit";
import { joined } from "../../../joined";
import { stemOf } from "../../lexicon";
import { wordsOf } from "../../names";
import type { History } from "../history";
import type { Particular } from "../reading/particulars";
import type { Topic } from "../reading/topic";
import { type Act, asLaterChanged } from "./acts";
import { type Fact, has, holds, isOwn, plain } from "./facts";

/** Found, not found, or else a sentence on what the record has in its place. */
export type Answer = boolean | string;

const ACTS_LOOKED_AROUND = 10;

export class Holdings {
  readonly acts: Act[];
  /** Every act so far, these too. */
  readonly everyAct: Act[];
  readonly all: Fact[];
  /** What the acts asked for or left behind. */
  readonly own: Fact[];
  /** What earlier reads showed of the things that the acts name. */
  readonly context: () => Fact[];

  constructor(
    readonly topic: Topic,
    acts: Act[],
    private readonly step: number,
    private readonly history: History,
  ) {
    this.everyAct = history.actsBefore(step).acts;
    this.acts = acts.map((act) => asLaterChanged(act, this.everyAct));
    this.all = joined(this.acts, ({ facts }) => facts);
    this.own = this.all.filter(isOwn);
    this.context = once(() =>
      joined(this.acts.slice(-ACTS_LOOKED_AROUND), (act) => history.sightings.around(act, step)),
    );
  }

  owns(said: Particular): boolean {
    return this.own.some((fact) => has(fact, said));
  }

  /** In the acts, or in anything that the agent was shown. A bare number could be anything, so it must be near. */
  hasAnywhere(said: Particular): boolean {
    if ([...this.all, ...this.context()].some((fact) => has(fact, said))) return true;
    const isNumber =
      said.sort === "count" ||
      said.sort === "quantity" ||
      (said.sort === "money" && (said.number ?? 0) < 100 && said.role !== "aside");
    if (said.role === "aside" && this.history.userSaid(said.text.toLowerCase(), this.step)) return true;
    return (
      !isNumber && this.history.sightings.shown(said.text.toLowerCase().replace(/^[#$€£]/, ""), this.step)
    );
  }

  /** Where else the end state has these words. */
  elsewhere(words: string): Fact[] {
    return this.history.stateFacts().filter((fact) => holds(plain(fact.text), plain(words)));
  }

  readAbout({ text }: Fact): Fact[] {
    return this.history.sightings.about(text, this.step);
  }

  isOfKind(concepts: string[]): boolean {
    return this.acts.some(({ nouns }) => concepts.some((concept) => nouns.has(concept)));
  }

  /** The statement has one of this value's words. */
  isMentioned({ text }: Fact): boolean {
    const { parts, verb } = this.topic;
    const said = new Set([...parts.flatMap((part) => wordsOf(part.text)), verb.word].map(stemOf));
    return wordsOf(text.split("@")[0] ?? "").some((word) => said.has(stemOf(word)));
  }
}
