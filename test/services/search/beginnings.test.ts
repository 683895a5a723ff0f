import fc from "fast-check";
import { expect, test } from "vitest";
import { indexTrials } from "~/services/search/indexing";
import { selectedTrialIds } from "~/services/runs/trial-list";
import { Search } from "~/services/search/query";
import { termsOf } from "~/services/search/terms";
import { testProject } from "../../support/project";
import { as, label, seedRun } from "../../support/seed";

const ROOTS =
  "certif reserv gener possib repl hop stop agre us happ electr sens cafés ΟΔΟΣ straß w237 返金 get_ord";
const ENDINGS = ` s es ed ing ings ped y ies ied e ate ates ated ating ation ations icate icates ication ility ilities ly
  al ally alize alizing alization ical ically itive itivity itiveness ement ements iness ence ency fully ously Α`;
const [roots, endings] = [ROOTS.split(" "), ENDINGS.split(/\s+/)];

/** A word, and one of its beginnings. */
const wordAndBeginning = fc
  .tuple(fc.constantFrom(...roots), fc.constantFrom(...endings), fc.nat())
  .map(([root, ending, cut]) => [
    root + ending,
    (root + ending).slice(0, 1 + (cut % (root + ending).length)),
  ]);

test("a word's beginning finds at least what the word finds, and a note is found exactly as a step is", async () => {
  const words = roots.flatMap((root) => endings.map((ending) => root + ending));
  const scope = await testProject();
  const saying = (text, index) => ({ task: String(index), steps: [{ kind: "agent", text }] });
  const inSteps = await seedRun(scope, "steps", words.map(saying));
  const inNotes = await seedRun(
    scope,
    "notes",
    words.map((_, index) => saying("-", index)),
  );
  const reviewer = await as(scope, "Reviewer A");
  for (const [index, note] of words.entries())
    await label(reviewer, inNotes.trialIds[index], "fail", { note });
  await indexTrials(scope.store);
  const found = async (q, { runId, trialIds } = inSteps) =>
    (await selectedTrialIds(scope, new URLSearchParams({ q, run: runId }))).map(
      (id) => words[trialIds.indexOf(id)],
    );

  await fc.assert(
    fc.asyncProperty(wordAndBeginning, async ([word, beginning]) => {
      const [whole, begun] = [await found(word), await found(`${beginning}*`)];
      expect(whole).toContain(word);
      expect(begun).toEqual(expect.arrayContaining(whole));
      expect([await found(word, inNotes), await found(`${beginning}*`, inNotes)]).toEqual([whole, begun]);
    }),
    {
      numRuns: 150,
      examples: [[["certificate", "certificate"]], [["reservation", "reservat"]], [["ΟΔΟΣΑ", "ΟΔΟΣ"]]],
    },
  );
  expect((await found("certificate*")).filter((word) => !word.startsWith("certif"))).toEqual([]);
}, 180_000);

test("whatever letters a word has, each of its beginnings asks for its term", () => {
  const letters = fc.string({
    unit: fc.constantFrom(..."aeiouybclnrstz".split("")),
    minLength: 1,
    maxLength: 6,
  });
  fc.assert(
    fc.property(letters, fc.constantFrom(...endings.slice(0, -1)), (root, ending) => {
      const word = root + ending;
      const [stem] = termsOf(word);
      for (let length = 1; length <= word.length; length++) {
        const search = new Search(`${word.slice(0, length)}*`);
        const asked = search.words[0].some(({ text, prefix }) =>
          prefix ? stem.startsWith(text) : stem === text,
        );
        expect([asked, [...search.hitsIn(word)].length], search.typed).toEqual([true, 1]);
      }
    }),
    { numRuns: 2000 },
  );
});

test("a beginning finds no word that merely starts like it", () => {
  const finds = (typed, word) => [...new Search(typed).hitsIn(word)].length > 0;
  expect([finds("card*", "car"), finds("certificate*", "certain"), finds("reservation*", "reset")]).toEqual([
    false,
    false,
    false,
  ]);
});
