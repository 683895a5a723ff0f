import { describe, expect, it } from "vitest";
import { privateValues } from "~/domain/evidence/privacy";
import { createMask } from "~/domain/masking/mask";
import { briefSides } from "~/domain/evidence/wording";
import { call, data, trialWith } from "./trials";

describe("a change in brief", () => {
  it("shows only the items and fields of a list that differ", () => {
    const legs = (...codes) => codes.map((code) => ({ code, date: "May 27" }));
    expect(briefSides({ expected: legs("A", "B", "C"), actual: legs("A", "D", "E") })).toEqual({
      expected: "…\u00a0B, C",
      actual: "…\u00a0D, E",
    });
  });

  it.each([
    [1, "1"],
    [null, "null"],
    ["", " "],
    [[], {}],
    [`${"x".repeat(900)}a`, `${"x".repeat(900)}b`],
  ])("tells apart values that look alike (%#)", (expected, actual) => {
    const brief = briefSides({ expected, actual });
    expect(brief.expected).not.toBe(brief.actual);
  });
});

describe("private fields", () => {
  it("are masked wherever their values appear in a text", () => {
    const trial = trialWith({
      state: { after: data({ users: [{ email: "a@example.com", pin: 12, plan: "pro" }] }) },
      steps: [call("get_user", {}, { email: "b@example.com" })],
    });
    const mask = createMask({
      privateValues: privateValues(trial, { private: ["email", "users.pin"] }),
      sensitive: false,
    });
    expect(mask("a@example.com and B@Example.com, 12 of 1234, pro")).toBe("••• and •••, ••• of 1234, pro");
  });
});
