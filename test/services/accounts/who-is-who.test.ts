import { describe, expect, test } from "vitest";
import { accountOf } from "~/services/accounts/accounts";
import { firstOwnerLink, invite, passwordLink } from "~/services/accounts/links";
import { changeRole, listMembers, removeMember } from "~/services/accounts/members";
import { join, offerOf } from "~/services/join";
import { projectsOf } from "~/services/projects/people";
import { operatorScope } from "~/services/projects/projects";
import { mergePeople, renamePerson } from "~/services/rounds/reviewers";
import { labels } from "~db/schema/labels";
import { accept, ownedProject, rolesIn, secretOf } from "../../support/accounts";
import { testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

const project = ({ store }, name) => operatorScope(store, name, { create: true });
const authors = async ({ store }) => (await store.db.select().from(labels)).map(({ personId }) => personId);
const acceptAs = async ({ store, person }, link) =>
  join(store, secretOf(link), { userId: (await accountOf(store.db, person.id)).userId });

async function joined(scope, name, role, email) {
  await accept(scope, await invite(scope, name, role), email);
  return as(scope, name);
}

describe("the first owner", () => {
  test("is offered every name that has reviewed, however many", async () => {
    const scope = await testProject();
    const names = Array.from({ length: 14 }, (_, index) => `Reviewer ${index + 10}`);
    for (const name of names) await as(scope, name);
    const link = await firstOwnerLink(scope.store);
    expect(await offerOf(scope.store, secretOf(link))).toEqual({ kind: "first-owner", localNames: names });
  });

  test("who typed another name gets their labels back, in every project, by one merge", async () => {
    const [first, second] = await testProject().then(async (scope) => [scope, await project(scope, "other")]);
    for (const scope of [first, second])
      await label(await as(scope, "Rev A"), (await seedRun(scope, "run", [{}])).trialIds[0], "fail");
    await accept(first, await firstOwnerLink(first.store), "a@example.com", "Reviewer A");
    const owner = await as(first, "Reviewer A");
    await mergePeople(owner, "Rev A", "Reviewer A");
    expect(await authors(first)).toEqual([owner.person.id, owner.person.id]);
    for (const scope of [first, second]) expect(await rolesIn(scope)).toEqual({ "Reviewer A": "owner" });
  });

  test("can still come after somebody has accepted an invitation, also after a restart", async () => {
    const scope = await testProject();
    const printed = await firstOwnerLink(scope.store);
    await joined(scope, "Reviewer B", "reviewer", "b@example.com");
    expect(await firstOwnerLink(scope.store)).toBeDefined();
    await expect(accept(scope, printed, "a@example.com", "Reviewer B")).rejects.toThrow("has an account");
    await accept(scope, printed, "a@example.com", "Reviewer A");
    expect(await rolesIn(scope)).toEqual({ "Reviewer A": "owner", "Reviewer B": "reviewer" });
    expect(await firstOwnerLink(scope.store)).toBeUndefined();
  });

  test("may be somebody who has an account already", async () => {
    const scope = await testProject();
    const printed = await firstOwnerLink(scope.store);
    await acceptAs(await joined(scope, "Reviewer A", "viewer", "a@example.com"), printed);
    expect(await rolesIn(scope)).toEqual({ "Reviewer A": "owner" });
  });

  test("hands on the projects made at the command line only by stepping down in the oldest", async () => {
    const owner = await ownedProject();
    const side = await project(owner, "side");
    await joined(side, "Reviewer C", "owner", "c@example.com");
    await removeMember(side, owner.person.id);
    expect(await rolesIn(await project(owner, "second"))).toEqual({ "Reviewer A": "owner" });
    await joined(owner, "Reviewer B", "owner", "b@example.com");
    await changeRole(owner, owner.person.id, "reviewer");
    expect(await rolesIn(await project(owner, "third"))).toEqual({ "Reviewer B": "owner" });
  });
});

describe("one name in two projects", () => {
  test("is two people, each with an account, labels and a name of their own", async () => {
    const owner = await ownedProject();
    const other = await project(owner, "other");
    const here = await joined(owner, "Reviewer B", "reviewer", "here@example.com");
    const there = await joined(other, "Reviewer B", "viewer", "there@example.com");
    const projects = async ({ person }) =>
      (await projectsOf(owner.store.db, person.id)).map(({ name }) => name);
    expect([await projects(here), await projects(there)]).toEqual([["default"], ["other"]]);
    await expect(passwordLink(owner.store, "Reviewer B")).rejects.toThrow(
      "here@example.com, there@example.com",
    );
    await renamePerson(other, "Reviewer B", "Reviewer C");
    expect(await rolesIn(owner)).toEqual({ "Reviewer A": "owner", "Reviewer B": "reviewer" });
    expect((await as(owner, "Reviewer C")).person.id).not.toBe(there.person.id);
  });

  test("gives an invitation elsewhere no hold on the labels of somebody who has not joined yet", async () => {
    const owner = await ownedProject();
    const local = await as(owner, "Reviewer B");
    await label(local, (await seedRun(owner, "run", [{}])).trialIds[0], "fail");
    await joined(await project(owner, "other"), "Reviewer B", "reviewer", "there@example.com");
    await joined(owner, "Reviewer B", "reviewer", "here@example.com");
    expect((await listMembers(owner))[1]).toMatchObject({ email: "here@example.com", hasLabels: true });
  });

  test("is one person once they accept with the account that they have, which takes over what waits", async () => {
    const owner = await ownedProject();
    const other = await project(owner, "other");
    const member = await joined(owner, "Reviewer B", "reviewer", "b@example.com");
    const { trialIds } = await seedRun(other, "run", [{}, {}]);
    const awaited = await as(other, "Rev B");
    const roundId = await seedRound(other, trialIds, [awaited]);
    await label(awaited, trialIds[0], "pass", { roundId });
    expect(await acceptAs(member, await invite(other, "Rev B", "reviewer"))).toBe(
      `/p/other/review/${trialIds[1]}?round=${roundId}`,
    );
    expect(await rolesIn(other)).toEqual({ "Reviewer A": "owner", "Reviewer B": "reviewer" });
    expect(await authors(other)).toEqual([member.person.id]);
    expect((await as(other, "Rev B")).person.id).toBe(member.person.id);
  });

  test("never becomes two people of one name in one project, by an invitation or a rename", async () => {
    const owner = await ownedProject();
    const other = await project(owner, "other");
    const here = await joined(owner, "Reviewer B", "reviewer", "here@example.com");
    await joined(other, "Reviewer B", "reviewer", "there@example.com");
    const link = await invite(other, "Reviewer B2", "reviewer");
    await expect(acceptAs(here, link)).rejects.toThrow("another Reviewer B");
    await renamePerson(owner, "Reviewer B", "Reviewer B2");
    await acceptAs(here, link);
    await expect(renamePerson(owner, "Reviewer B2", "Reviewer B")).rejects.toThrow("already");
  });

  test("does not let a member take somebody else's invitation to their own project", async () => {
    const owner = await ownedProject();
    const viewer = await joined(owner, "Reviewer B", "viewer", "b@example.com");
    await expect(acceptAs(viewer, await invite(owner, "Reviewer C", "owner"))).rejects.toThrow(
      "This link is for Reviewer C",
    );
  });
});
