import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { byName } from "~/domain/text";
import { listMembers } from "~/services/accounts/members";
import { purgeRun } from "~/services/backup/purge";
import { openExport } from "~/services/export/export";
import { importLabels, pastImports, undoLabelImport } from "~/services/import/import-labels";
import { importPaths } from "~/services/import/import-paths";
import { grantRole, listReviewers, localPerson } from "~/services/projects/people";
import { operatorScope } from "~/services/projects/projects";
import { trialView } from "~/services/review/trial-view";
import { agreementReport } from "~/services/rounds/agreement";
import { startReading } from "~/services/rounds/start-reading";
import { roundProgress } from "~/services/rounds/find-round";
import { addReviewer, reassign, removeRound } from "~/services/rounds/manage";
import { resolve } from "~/services/rounds/resolve";
import { mergePeople, removeReviewer, renamePerson } from "~/services/rounds/reviewers";
import { waitingFor } from "~/services/rounds/waiting";
import { runSample } from "~/services/sampling/run-sample";
import { addStepNote } from "~/services/transcript/step-notes";
import { archiveRun, requireRun } from "~/services/trials/runs";
import { reviewsOf } from "~/services/visibility/answers";
import { accounts } from "~db/schema/accounts";
import { labels } from "~db/schema/labels";
import { authUsers } from "~db/schema/sign-in";
import { tempFolder } from "../../support/project";
import { gradedRun, labelAll, upload } from "../../support/rounds";
import { as, label } from "../../support/seed";

const sheet = (...rows) => upload("task,reviewer,verdict,modes", ...rows);
const names = async (scope) => (await listReviewers(scope)).map(({ name }) => name);
const progress = async (scope) =>
  (await roundProgress(scope)).map(({ state, reviewers }) => [
    state,
    ...reviewers.map(({ name, labelled, total }) => `${name} ${labelled}/${total}`),
  ]);

async function giveAccount({ store, project }, { person }, role) {
  const user = {
    id: person.name,
    name: person.name,
    email: `${person.name}@example.test`,
    emailVerified: false,
  };
  await store.write(async (tx) => {
    await tx.insert(authUsers).values({ ...user, createdAt: new Date(), updatedAt: new Date() });
    await tx.insert(accounts).values({ personId: person.id, userId: user.id, createdAt: 0 });
    await grantRole(tx, project.id, person.id, role);
  });
}

describe("an import of labels", () => {
  it("is undone without deleting a label: earlier labels, tags and debts come back, and it can be imported again", async () => {
    const { scope, a, trialIds, round } = await gradedRun(3, 0);
    await label(a, trialIds[0], "fail", { modes: ["No row"] });
    await round({ sample: "picked", trialIds: [trialIds[1]] });
    const before = await reviewsOf(scope, trialIds);
    const wrong = sheet("task-0,A,fail,Wrong amount", "task-1,A,pass,", "task-2,B,pass,");
    await importLabels(scope, wrong, { run: "run", blind: true });
    expect(await progress(scope)).toEqual([["complete", "A 1/1"]]);

    expect(await undoLabelImport(scope, { run: "run" })).toBe(
      "Took back 3 labels that labels.csv brought to run.",
    );
    expect(await reviewsOf(scope, trialIds)).toEqual(before);
    expect(await progress(scope)).toEqual([["reading", "A 0/1"]]);
    expect(await scope.store.db.$count(labels)).toBe(4);
    expect(await pastImports(scope)).toMatchObject([{ labels: 3, undone: true }]);
    await expect(undoLabelImport(scope, {})).rejects.toThrow("no such import");
    expect((await importLabels(scope, wrong, { run: "run" })).added).toBe(3);
  });

  it("is named as the way back when the right file, imported again, no longer stands", async () => {
    const { scope } = await gradedRun(2, 0);
    const right = sheet("task-0,A,pass,", "task-1,A,pass,");
    await importLabels(scope, right, { run: "run" });
    await importLabels(scope, sheet("task-0,A,fail,"), { run: "run" });
    const again = await importLabels(scope, right, { run: "run" });
    expect(again).toMatchObject({ added: 0, superseded: 1, summary: expect.stringContaining("labels undo") });
    await undoLabelImport(scope, {});
    expect(await importLabels(scope, right, { run: "run" })).toMatchObject({ added: 0, superseded: 0 });
  });

  it("takes its claim to be a random sample with it, so that the right file counts in full", async () => {
    const { scope } = await gradedRun(10, 0);
    const options = { run: "run", sampled: "random" } as const;
    await importLabels(scope, sheet("task-0,A,pass,", "task-1,A,pass,"), options);
    await undoLabelImport(scope, {});
    await importLabels(scope, sheet("task-5,A,fail,", "task-6,A,fail,"), options);
    const { weights } = await runSample(scope.store.db, await requireRun(scope, "run"));
    expect([...weights.values()]).toEqual([5, 5]);
  });

  it("from an export settles an open round as a sheet does, and is undone with its resolutions", async () => {
    const [from, to] = [await gradedRun(3, 0), await gradedRun(3, 0)];
    const picked = ({ round, trialIds }) => round({ sample: "picked", trialIds, reviewers: ["A", "B"] });
    await picked(from);
    await labelAll(from.a, from.trialIds, "fail");
    await labelAll(from.b, from.trialIds, (_, index) => (index === 0 ? "pass" : "fail"));
    await resolve(from.a, { trialId: from.trialIds[0], verdict: "pass", cause: "slip", note: "" });
    const file = join(tempFolder(), "labels.jsonl");
    await writeFile(file, (await openExport(from.scope, { kind: "labels", format: "jsonl" })).chunks);

    const { id } = await picked(to);
    expect((await importPaths(to.scope, [file], {})).problems).toEqual([]);
    expect(await progress(to.scope)).toEqual([["complete", "A 3/3", "B 3/3"]]);
    expect(await agreementReport(to.scope, { roundId: id })).toMatchObject({
      table: [0, 0, 1, 2],
      unresolved: 0,
    });
    expect(
      [...(await reviewsOf(to.scope, to.trialIds)).values()].map(({ final }) => final).sort(byName),
    ).toEqual(["fail", "fail", "pass"]);

    await undoLabelImport(to.scope, {});
    await label(to.a, to.trialIds[0], "fail");
    await label(to.b, to.trialIds[0], "pass");
    expect([...(await reviewsOf(to.scope, to.trialIds)).values()]).toMatchObject([{ state: "disputed" }]);
  });
});

describe("a round", () => {
  it("without labels is removed, which frees its name and its trials", async () => {
    const { scope, a, round } = await gradedRun(10, 10);
    const first = await round({ name: "week" });
    await removeRound(scope, "week");
    expect(await progress(scope)).toEqual([]);
    const again = await round({ name: "week" });
    expect(again.ids.toSorted()).toEqual(first.ids.toSorted());
    await label(a, again.ids[0], "pass");
    await expect(removeRound(scope, "week")).rejects.toThrow("has labels");
  });

  it("no longer asks for labels at home once its run is archived", async () => {
    const { scope, a, runId } = await gradedRun(10, 10);
    await startReading(a, { runId });
    expect((await waitingFor(a)).rounds).toHaveLength(1);
    await archiveRun(scope, runId, true);
    expect((await waitingFor(a)).rounds).toEqual([]);
  });

  it("says when it waits for somebody who can no longer label, or on a purged run", async () => {
    const { scope, a, trialIds, round } = await gradedRun(1, 0);
    await round({ sample: "picked", trialIds });
    const stalled = async () => (await roundProgress(scope))[0].stalled;
    expect(await stalled()).toEqual([]);
    await giveAccount(scope, a, "viewer");
    expect(await stalled()).toEqual([expect.stringContaining("A is a viewer")]);
    await importLabels(scope, sheet("task-0,A,pass,"), { run: "run" });
    await purgeRun(scope, "run");
    expect(await stalled()).toEqual([]);
    expect(await undoLabelImport(scope, {})).toContain("was purged");
  });

  it("is never given to a viewer, a removed member or a purged run", async () => {
    const { scope, a, b, c, round } = await gradedRun(10, 10);
    await giveAccount(scope, b, "viewer");
    await giveAccount(scope, c, null);
    await expect(round({ reviewers: ["A", "B"] })).rejects.toThrow("B is a viewer");
    const { id, ids } = await round();
    await expect(reassign(scope, id, "A", "C")).rejects.toThrow("C has no access");
    await expect(addReviewer(scope, id, "B")).rejects.toThrow("B is a viewer");
    await labelAll(a, ids, "pass");
    await purgeRun(scope, "run");
    await expect(addReviewer(scope, id, "D")).rejects.toThrow("purged");
  });
});

describe("a reviewer", () => {
  it("who was mistyped leaves the project and its rounds, but not one who has labels", async () => {
    const { scope, a, round } = await gradedRun(10, 10);
    await labelAll(a, (await round({ reviewers: ["A", "Bb"] })).ids, "fail");
    await round({ reviewers: ["Bb"] });
    expect(await removeReviewer(scope, "bb")).toBe("Removed Bb, who had been given 12 trials.");
    expect(await names(scope)).toEqual(["A", "B", "C"]);
    expect(await progress(scope)).toEqual([["complete", "A 6/6"]]);
    await expect(removeReviewer(scope, "A")).rejects.toThrow("has labels");
  });

  it("is renamed on all that they did, and their old name still finds them", async () => {
    const { scope, a, trialIds } = await gradedRun(1, 0);
    await importLabels(scope, sheet("task-0,A,pass,"), { run: "run" });
    await expect(renamePerson(scope, "A", "b")).rejects.toThrow("merge the two");
    await renamePerson(scope, "A", "Z");
    expect((await importLabels(scope, sheet("task-0,A,pass,"), { run: "run" })).added).toBe(0);
    expect((await reviewsOf(scope, trialIds)).get(trialIds[0]).labels).toMatchObject([{ reviewer: "Z" }]);
    expect(await localPerson(scope.store, "A")).toEqual({ id: a.person.id, name: "Z" });
  });

  it("is merged with their labels, tags and notes, which settle what the other name owed", async () => {
    const { scope, a, trialIds, round } = await gradedRun(2, 0);
    await round({ sample: "picked", trialIds, reviewers: ["A", "Aa"] });
    const typo = sheet("task-0,Aa,fail,No row", "task-1,Aa,pass,");
    await importLabels(scope, typo, { run: "run", blind: true });
    await addStepNote(await as(scope, "Aa"), trialIds[0], { key: "k", step: 0, quote: "", note: "Here" });
    await mergePeople(scope, "Aa", "A");
    expect(await names(scope)).toEqual(["A", "B", "C"]);
    expect(await progress(scope)).toEqual([["complete", "A 2/2"]]);
    expect(await trialView(a, trialIds[0])).toMatchObject({
      answers: { review: { final: "fail", labels: [{ reviewer: "A", blind: true, modes: ["No row"] }] } },
      transcript: { notes: [{ note: "Here", mine: true }] },
    });
    expect((await importLabels(scope, typo, { run: "run", blind: true })).added).toBe(0);
  });

  it("is not merged with somebody who labelled the same trial in the same round", async () => {
    const { scope, a, b, round } = await gradedRun(1, 0);
    const { ids } = await round({ reviewers: ["A", "B"] });
    for (const reviewer of [a, b]) await labelAll(reviewer, ids, "pass");
    await expect(mergePeople(scope, "A", "B")).rejects.toThrow("two people");
    expect(await listMembers(scope)).toHaveLength(3);
  });

  it("is not merged where either name's label would stop counting", async () => {
    const { scope, a, b, trialIds } = await gradedRun(2, 0);
    await importLabels(scope, sheet("task-0,A,pass,"), { run: "run" });
    await importLabels(scope, sheet("task-0,B,fail,"), { run: "run" });
    await expect(mergePeople(scope, "A", "B")).rejects.toThrow("1 trial (run: task task-0, trial 0)");
    expect((await reviewsOf(scope, trialIds)).get(trialIds[0]).state).toBe("disputed");
    await undoLabelImport(scope, {});
    await label(b, trialIds[1], "pass");
    await label(a, trialIds[1], "fail");
    await label(a, trialIds[1], null);
    await expect(mergePeople(scope, "A", "B")).rejects.toThrow("task task-1");
  });

  it("is not removed while trials of a round are theirs alone, nor renamed as a list", async () => {
    const { scope, round } = await gradedRun(4, 0);
    const { id } = await round({ sample: "random", size: 4, reviewers: ["A", "B"], overlap: 0 });
    await expect(renamePerson(scope, "A", "X,Y")).rejects.toThrow("comma");
    await expect(removeReviewer(scope, "A")).rejects.toThrow("Only A has 2 trials");
    await reassign(scope, id, "A", "B");
    await removeReviewer(scope, "A");
    expect(await progress(scope)).toEqual([["reading", "B 0/4"]]);
  });

  it("is changed on a team server only by an owner of all their projects, and never merged away from an account", async () => {
    const { scope, a, c } = await gradedRun(1, 0);
    await as(await operatorScope(scope.store, "other", { create: true }), "B");
    await giveAccount(scope, a, "owner");
    await giveAccount(scope, c, "reviewer");
    await scope.store.write(async (tx) =>
      grantRole(tx, (await operatorScope(scope.store, "other")).project.id, a.person.id, "viewer"),
    );
    await expect(renamePerson(a, "B", "Z")).rejects.toThrow("that you do not own");
    await expect(mergePeople(a, "C", "A")).rejects.toThrow("has an account");
    expect(await renamePerson(a, "C", "Z")).toBe("C is now Z.");
  });
});
