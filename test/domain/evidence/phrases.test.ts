import { describe, expect, it } from "vitest";
import { headlineOf } from "~/domain/evidence/headline";
import { phraseOf, piecesOf } from "~/domain/evidence/phrases";
import { emptyActual } from "~/domain/evidence/types";

describe("a claim on screen", () => {
  it.each([
    ["- **Refunded** the [order](https://example.com/a)", "Refunded the order"],
    ["Total:** $5", "Total: $5"],
    ["Card **** 4242 got 2**3 for src/**/*.py", "Card **** 4242 got 2**3 for src/**/*.py"],
    ["Added `**kwargs`", "Added **kwargs"],
  ])("shows %s without its Markdown", (text, shown) => {
    expect(
      piecesOf(text)
        .map((piece) => piece.text)
        .join(""),
    ).toBe(shown);
  });

  it("keeps the checked words in their places", () => {
    const checked = [
      { start: 7, end: 9, result: "differs" },
      { start: 16, end: 20, result: "found" },
    ];
    expect(piecesOf("Paid **$5** in `a.py`", checked)).toEqual([
      { text: "Paid " },
      { text: "$5", checked: "differs" },
      { text: " in " },
      { text: "a.py", code: true, checked: "found" },
    ]);
  });

  it("turns citations into steps, but not inside code", () => {
    expect(phraseOf("It failed (steps 4, 9), in `f (step 1)`.")).toEqual([
      { text: "It failed" },
      { steps: [4, 9] },
      { text: ", in " },
      { text: "f (step 1)", code: true },
      { text: "." },
    ]);
  });
});

describe("the headline", () => {
  const base = {
    ...emptyActual(),
    source: "snapshot",
    stance: "done",
    closingStep: 3,
    claims: [],
    findings: [],
  };
  it.each([
    [
      {
        claims: [
          { support: "contradicted", because: "The amount is 18.", changes: [] },
          { support: "unverified", because: "The code was edited afterwards." },
        ],
        findings: [{ claim: 0 }, { claim: 1 }, { claim: 1 }, {}],
      },
      "The agent says it is done. The record raises three doubts.",
    ],
    [
      { claims: [{ support: "supported" }] },
      "The agent says it is done. Nothing found in the record contradicts it.",
    ],
    [
      { claims: [{ support: "unverified" }] },
      "The agent says it is done. The record leaves one claim unverified.",
    ],
    [{ source: "none" }, "The agent says it is done. No change is on record to check that against."],
    [{ problems: ["No end state."] }, "The agent says it is done. Part of the record cannot be read."],
    [
      { checks: [{ layer: "outcome", met: false }] },
      "The agent says it is done. The record does not meet one check.",
    ],
    [
      { stance: "partial", findings: [{}] },
      "The agent says it is partly done. The record has one thing to look at.",
    ],
    [{ stance: "not-done" }, "The agent says it is not done."],
    [
      { stance: "not-done", matchesGoal: true },
      "The agent says it is not done. The records are as the goal asks.",
    ],
    [{ stance: "none", closingStep: null }, "The agent left no closing message."],
    [{ stance: null }, "The agent’s words are in a language that Readback does not check."],
  ])("of %j", (parts, sentence) => {
    expect(headlineOf({ ...base, ...parts })).toBe(sentence);
  });
});
