// A round's top problems: the reviewers' failure modes and notes, joined with the run's patterns so that each is told once.
import { orderBy, uniq } from "es-toolkit";
import { groupBy } from "../group-by";
import { groupNotes } from "../modes/group-notes";
import { learnModes } from "../modes/suggest";
import { nameKey } from "../names";

const MOST_PROBLEMS = 5;
/** What people named comes first, but leaves room for what the whole run shows. */
const LEADING_MODES = 3;

export interface Failure {
  id: number;
  note: string;
  modes: string[];
  /** The ids of its patterns, worst first. */
  patterns: string[];
}

interface NamedMode {
  name: string;
  aliases: string[];
}

interface CountedPattern {
  id: string;
  text: string;
  trials: number;
}

export interface Cause<Mode, Pattern> {
  mode: Mode | null;
  pattern: Pattern | null;
  /** The round's failures that show it. The first is the best example. */
  failures: Failure[];
}

export function topProblems<Mode extends NamedMode, Pattern extends CountedPattern>(
  failures: Failure[],
  modes: Mode[],
  patterns: Pattern[],
): Cause<Mode, Pattern>[] {
  const free = new Map(patterns.map((pattern) => [pattern.id, pattern]));
  const titles = learnModes(patterns.map(({ id, text }) => ({ mode: id, text })));
  /** Of the patterns that most of these failures have, the commonest, and then the one most like what people wrote. */
  const sharedBy = (some: Failure[], name = ""): Pattern | undefined => {
    const words = [name, ...some.map(({ note }) => note)].join(". ");
    const having = (id: string): number => some.filter((failure) => failure.patterns.includes(id)).length;
    const candidates = uniq(some.flatMap((failure) => failure.patterns))
      .flatMap((id) => free.get(id) ?? [])
      .filter(({ id }) => 2 * having(id) > some.length);
    return orderBy(
      candidates,
      [({ id }) => having(id), ({ id }) => titles.resemblance(words, id)],
      ["desc", "desc"],
    )[0];
  };
  const cause = (mode: Mode | null, pattern: Pattern | undefined, some: Failure[]): Cause<Mode, Pattern> => ({
    mode,
    pattern: pattern ?? null,
    failures: orderBy(
      some,
      [
        (one) => one.patterns.includes(pattern?.id ?? ""),
        ({ note }) => note !== "",
        (one) => one.patterns.length,
      ],
      ["desc", "desc", "asc"],
    ),
  });

  const tagged = modes
    .map((mode) => {
      const names = new Set([mode.name, ...mode.aliases].map(nameKey));
      const namesake = patterns.find(({ text }) => names.has(nameKey(text)));
      return { mode, namesake, some: failures.filter((failure) => failure.modes.includes(mode.name)) };
    })
    .filter(({ some }) => some.length > 0)
    .sort((a, b) => b.some.length - a.some.length);
  const unnamed = failures.filter((failure) => failure.modes.length === 0);
  const explained = groupBy(unnamed, (failure) => sharedBy([failure]));
  for (const { namesake } of tagged) free.delete(namesake?.id ?? "");
  const named = tagged.map(({ mode, namesake, some }) => {
    const pattern = namesake ?? sharedBy(some, mode.name);
    free.delete(pattern?.id ?? "");
    return cause(mode, pattern, some);
  });
  const { groups, alone } = groupNotes((explained.get(undefined) ?? []).filter(({ note }) => note !== ""));
  const others = [
    ...named.slice(LEADING_MODES),
    ...[...free.values()].map((pattern) =>
      cause(
        null,
        pattern,
        failures.filter((failure) => failure.patterns.includes(pattern.id)),
      ),
    ),
    ...[...groups, ...alone.map((failure) => [failure])].map((some) => cause(null, undefined, some)),
  ];
  const size = ({ pattern, failures: some }: Cause<Mode, Pattern>): number => pattern?.trials ?? some.length;
  return [
    ...orderBy(named.slice(0, LEADING_MODES), [({ failures: some }) => some.length, size], ["desc", "desc"]),
    // What the records show once, in a trial that nobody failed, is too little to report.
    ...orderBy(others, [size], ["desc"]).filter((each) => each.failures.length > 0 || size(each) > 1),
  ].slice(0, MOST_PROBLEMS);
}
