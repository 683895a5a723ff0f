import { expect, it } from "vitest";
import { failuresSentence } from "~/domain/rounds/round-words";

const trial = (final, ...tagged) => ({ final, labels: tagged.map((modes) => ({ modes })) });

it("names the mode of most failed trials, counting each trial once", () => {
  const cases = [
    trial("fail", ["Rude"], ["Rude"], ["Rude"]),
    trial("fail", ["Late"]),
    trial("fail", ["Late"]),
    trial(null, ["Rude"]),
    trial("pass", ["Rude"]),
  ];
  expect(failuresSentence(cases)).toContain("“Late”");
});

it("names no mode in a tie, and says nothing before a trial is decided", () => {
  const both = trial("fail", ["Late", "Rude"]);
  expect(failuresSentence([both, both])).toMatch(/^People found failures\./);
  expect(failuresSentence([trial("pass", [])])).toMatch(/^No trial/);
  expect(failuresSentence([trial(null, ["Late"])])).toBe("");
});
