import { expect, test } from "vitest";
import { home } from "~/services/home";
import { markFixed, reopenMode, returnedModes } from "~/services/modes/fixes";
import { modePage } from "~/services/modes/mode-pages";
import { mergeModes } from "~/services/modes/taxonomy";
import { modeReport } from "~/services/reports/mode-report";
import { requireMode } from "~/services/visibility/modes";
import { testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

const MODE = "Wrong amount";
const LINK = "https://example.com/agent/pull/41";

async function fixedMode() {
  const scope = await testProject();
  const a = await as(scope, "A");
  const old = await seedRun(scope, "old", [{}, {}]);
  await label(a, old.trialIds[0], "fail", { modes: [MODE] });
  await markFixed(a, "wrong amount", ` ${LINK} `);
  const later = await seedRun(scope, "later", [{}, {}, {}]);
  return { scope, a, old: old.trialIds, later: later.trialIds, modeId: (await requireMode(scope, MODE)).id };
}

test("a fixed mode returns when a trial of a later run is tagged with it, and not for an earlier run", async () => {
  const { scope, a, old, later } = await fixedMode();
  await label(a, old[1], "fail", { modes: [MODE] });
  await label(a, later[2], "fail", { modes: ["Another"] });
  expect((await home(a)).returned).toEqual([]);

  for (const id of later.slice(0, 2)) await label(a, id, "fail", { modes: [MODE] });
  await label(await as(scope, "B"), later[0], "fail", { modes: [MODE] });
  const returned = [{ mode: MODE, link: LINK, author: "A", returnedIn: [{ name: "later", trials: 2 }] }];
  expect((await home(a)).returned).toMatchObject(returned);
  expect((await modeReport(scope)).fixed).toMatchObject(returned);
});

test("it has not returned for somebody who owes that trial, nor once the label is taken back", async () => {
  const { scope, a, later } = await fixedMode();
  const b = await as(scope, "B");
  await seedRound(scope, [later[0]], [b]);
  await label(a, later[0], "fail", { modes: [MODE] });
  expect(await returnedModes(a)).toHaveLength(1);
  expect(await returnedModes(b)).toEqual([]);
  await label(a, later[0], null);
  expect(await returnedModes(a)).toEqual([]);
});

test("it returns through a mode that is merged into it", async () => {
  const { scope, a, later, modeId } = await fixedMode();
  await label(a, later[0], "fail", { modes: ["Paid too much"] });
  await mergeModes(a, (await requireMode(scope, "Paid too much")).id, modeId);
  expect(await returnedModes(a)).toMatchObject([{ mode: MODE }]);
});

test("a second fix counts from then on, a mark can be taken back, and every one is kept", async () => {
  const { scope, a, later, modeId } = await fixedMode();
  await label(a, later[0], "fail", { modes: [MODE] });
  await markFixed(scope, MODE, "PAY-41");
  expect((await modePage(a, modeId)).fix).toMatchObject({ link: "PAY-41", returnedIn: [] });

  await reopenMode(a, modeId);
  await expect(reopenMode(a, modeId)).rejects.toThrow("is not marked as fixed");
  expect(await modePage(a, modeId)).toMatchObject({
    fix: null,
    fixMarks: [
      { fixed: false, author: "A" },
      { fixed: true, author: null, link: "PAY-41" },
      { fixed: true, author: "A", link: LINK },
    ],
  });
});

test("a link is an http(s) address or plain words", async () => {
  const { a, modeId } = await fixedMode();
  for (const link of [
    "javascript:alert(1)",
    " JavaScript:x",
    "data:text/html,x",
    "file:///fix.txt",
    "https://",
  ])
    await expect(markFixed(a, modeId, link), link).rejects.toThrow("http or https address");
  for (const link of ["", "Prompt: version 3", "commit:4ebd7c8"]) await markFixed(a, modeId, link);
  expect((await modePage(a, modeId)).fixMarks).toHaveLength(4);
});
