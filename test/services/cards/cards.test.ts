import { expect, it } from "vitest";
import { cardDetail, listCards } from "~/services/cards/cards";
import { editCard } from "~/services/cards/edit-cards";
import { importCards } from "~/services/cards/import-cards";
import { trialView } from "~/services/review/trial-view";
import { letterRun } from "../../support/letter-runs";
import { testProject } from "../../support/project";
import { as } from "../../support/seed";

const sheet = (text) => ({ name: "cards.csv", bytes: Buffer.from(text) });
const cardsOf = async (scope, query = "") => (await listCards(scope, new URLSearchParams(query))).cards;

it("a new done sentence is a new version, and the earlier ones are kept", async () => {
  const scope = await testProject();
  const { trialIds } = await letterRun(scope, "run", ["P"], () => ({ card: { done: "Refunded" } }));
  const reviewer = await as(scope, "Reviewer A");
  const [{ id }] = await cardsOf(scope);
  await editCard(reviewer, id, { done: "Refunded", family: "refunds" }, { done: "Refunded", family: "" });
  const seen = { done: "Refunded", family: "refunds" };
  await editCard(reviewer, id, { done: " One refund\nrow " }, seen);
  // A retry is no conflict.
  await editCard(reviewer, id, { done: " One refund\nrow " }, seen);
  await expect(editCard(reviewer, id, { done: "Mine" }, seen)).rejects.toMatchObject({
    theirs: { done: "One refund row" },
  });
  await expect(
    editCard(reviewer, id, { family: "" }, { done: "One refund row", family: "" }),
  ).rejects.toMatchObject({ theirs: { family: "refunds" } });
  expect((await cardDetail(scope, id)).versions).toMatchObject([
    { version: 1, done: "One refund row", author: "Reviewer A" },
    { version: 0, done: "Refunded", author: null },
  ]);
  expect((await trialView(reviewer, trialIds[0])).card).toMatchObject({
    done: "One refund row",
    family: "refunds",
    version: 1,
  });
  await editCard(reviewer, id, { done: "" }, { done: "One refund row" });
  expect((await trialView(reviewer, trialIds[0])).card.done).toBe("");
});

it("imports a spreadsheet, leaves blank cells alone, and changes nothing the second time", async () => {
  const scope = await testProject();
  const { trialIds } = await letterRun(scope, "run", ["PF", "P"], () => ({ card: { family: "old" } }));
  const file = sheet(
    "Our cards\n\nTask ID;Done when;Look here;Family;Suite;Reference\n0.0;100% refunded;refunds;;Regression;1\n1;;;new;;\n",
  );
  expect(await importCards(scope, file, "run")).toEqual({ changed: 2, unchanged: 0, problems: [] });
  expect(await importCards(scope, file, "run")).toEqual({ changed: 0, unchanged: 2, problems: [] });
  expect(await cardsOf(scope)).toMatchObject([
    {
      done: "100% refunded",
      lookHere: "refunds",
      family: "old",
      suite: "regression",
      referenceTrialId: trialIds[1],
    },
    { done: null, family: "new", cardVersion: 0 },
  ]);
  expect(await cardsOf(scope, "q=%25")).toHaveLength(1);
});

it("names each row that it cannot use, and takes the rest", async () => {
  const scope = await testProject();
  await letterRun(scope, "run", { a: "P", b: "P", c: "P" }, () => ({ card: { instruction: "Refund" } }));
  await letterRun(scope, "other", { c: "P" }, () => ({ card: { instruction: "Cancel" } }));
  const { changed, problems } = await importCards(
    scope,
    sheet("task,suite\na,regression\na,capability\nb,smoke\nc,regression\nz,regression\n"),
  );
  expect(changed).toBe(1);
  expect(problems.map(({ where, message }) => `${where}: ${message}`)).toEqual([
    expect.stringMatching(/3: Task a has a different card/),
    expect.stringMatching(/4: The suite “smoke”/),
    expect.stringMatching(/5: Several runs have a task c/),
    expect.stringMatching(/6: There is no task z/),
  ]);
  await expect(importCards(scope, sheet("task,verdict\na,pass\n"))).rejects.toThrow("no column for done");
});
