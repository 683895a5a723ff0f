import { nameKey } from "../names";

const NEAR_DUPLICATE = 0.45;

/**
 * The modes that someone typing this may mean, the likeliest first: those whose name holds it, then those that are
 * spelled or worded much like it. An earlier name counts as the name.
 */
export function matchNames<Mode extends { name: string; aliases: string[] }>(
  typed: string,
  modes: Mode[],
): Mode[] {
  const wanted = nameKey(typed);
  const wantedTriples = triplesOf(wanted);
  const likeness = (name: string): number => {
    const key = nameKey(name);
    if (key.includes(wanted)) return 1 + wanted.length / key.length + Number(key.startsWith(wanted));
    const triples = triplesOf(key);
    return (
      (2 * [...wantedTriples].filter((triple) => triples.has(triple)).length) /
      (wantedTriples.size + triples.size)
    );
  };
  return modes
    .map((mode) => ({ mode, likeness: Math.max(...[mode.name, ...mode.aliases].map(likeness)) }))
    .filter((match) => match.likeness >= NEAR_DUPLICATE)
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ mode }) => mode);
}

/** Whether it is this mode's name unfinished, from any of its words on, or with a letter too few or too many. */
export function plainlyMeans(typed: string, { name, aliases }: { name: string; aliases: string[] }): boolean {
  const wanted = nameKey(typed);
  return [name, ...aliases]
    .map(nameKey)
    .some(
      (known) =>
        ` ${known}`.includes(` ${wanted}`) ||
        slipsOf(known).includes(wanted) ||
        slipsOf(wanted).includes(known),
    );
}

/** In a short word, one letter makes another word. */
function slipsOf(key: string): string[] {
  return [...key.matchAll(/\p{L}{6,}/gu)].flatMap(({ index, 0: word }) =>
    Array.from({ length: word.length }, (_, at) => key.slice(0, index + at) + key.slice(index + at + 1)),
  );
}

/** Letter triples within each word, so that neither word order nor a typo hides a match. */
function triplesOf(key: string): Set<string> {
  const words = key.split(/[^\p{L}\p{N}]+/u).map((word) => ` ${word} `);
  return new Set(
    words.flatMap((word) => Array.from({ length: word.length - 2 }, (_, at) => word.slice(at, at + 3))),
  );
}
