import { expect, onTestFinished, test, vi } from "vitest";
import { takeAttempt } from "~/services/accounts/attempts";
import { firstOwnerLink, invite } from "~/services/accounts/links";
import { bearerOf, createToken, listTokens, revokeToken } from "~/services/accounts/tokens";
import { changeRole, listMembers, removeMember } from "~/services/accounts/members";
import { offerOf } from "~/services/join";
import { apiTokens, links } from "~db/schema/accounts";
import { labels } from "~db/schema/labels";
import { accept, ownedProject, rolesIn, secretOf } from "../../support/accounts";
import { testProject } from "../../support/project";
import { as, label, seedRound, seedRun } from "../../support/seed";

function skipAhead(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

test("a local reviewer keeps their labels, and lands on the first trial that they still owe", async () => {
  const owner = await ownedProject();
  const { trialIds } = await seedRun(owner, "run", [{}, {}]);
  const local = await as(owner, "Reviewer B");
  const roundId = await seedRound(owner, trialIds, [local]);
  await label(local, trialIds[0], "pass", { roundId });
  const landing = await accept(owner, await invite(owner, "reviewer b ", "reviewer"), "b@example.com");
  expect(landing).toBe(`/p/default/review/${trialIds[1]}?round=${roundId}`);
  expect((await listMembers(owner))[1]).toMatchObject({
    id: local.person.id,
    role: "reviewer",
    email: "b@example.com",
    owes: 1,
  });
});

test("of two who race for one link, or for two first owner's links, one gets in", async () => {
  const scope = await testProject();
  const outcomes = async (...joins) => (await Promise.allSettled(joins)).map(({ status }) => status).sort();
  const [first, second] = [await firstOwnerLink(scope.store), await firstOwnerLink(scope.store)];
  expect(
    await outcomes(accept(scope, first, "a@example.com", "A"), accept(scope, second, "b@example.com", "B")),
  ).toEqual(["fulfilled", "rejected"]);
  const link = await invite(scope, "C", "viewer");
  expect(await outcomes(accept(scope, link, "c@example.com"), accept(scope, link, "d@example.com"))).toEqual([
    "fulfilled",
    "rejected",
  ]);
});

test("a mistake does not use a link up, but a newer link or eight days do", async () => {
  const owner = await ownedProject();
  const older = await invite(owner, "Reviewer B", "reviewer");
  const link = await invite(owner, "Reviewer B", "reviewer");
  await expect(offerOf(owner.store, secretOf(older))).rejects.toThrow(/withdrawn/);
  await expect(accept(owner, link, "A@example.com")).rejects.toThrow(/already has an account/);
  await expect(accept(owner, link, "not an address")).rejects.toThrow(/not an email/);
  expect(await offerOf(owner.store, secretOf(link))).toMatchObject({ project: "default", role: "reviewer" });
  skipAhead(8 * 86_400_000);
  await expect(offerOf(owner.store, secretOf(link))).rejects.toThrow(/expired/);
});

test("removal ends access, tokens and the links that they made, and keeps their labels", async () => {
  const owner = await ownedProject();
  await accept(owner, await invite(owner, "Reviewer B", "owner"), "b@example.com");
  const leaver = await as(owner, "Reviewer B");
  await label(leaver, (await seedRun(owner, "run", [{}])).trialIds[0], "fail");
  const token = await createToken(leaver, "CI", false);
  const keptLink = await invite(leaver, "Alias", "owner");
  await removeMember(owner, leaver.person.id);
  expect(await rolesIn(owner)).toEqual({ Alias: null, "Reviewer A": "owner", "Reviewer B": null });
  expect(await bearerOf(owner.store, token)).toBeUndefined();
  await expect(accept(owner, keptLink, "alias@example.com")).rejects.toThrow(/withdrawn/);
  expect(await owner.store.db.select().from(labels)).toMatchObject([
    { personId: leaver.person.id, verdict: "fail" },
  ]);
  await expect(accept(owner, await invite(owner, "Reviewer B", "viewer"), "new@example.com")).rejects.toThrow(
    /has an account/,
  );
});

test("the last owner stays", async () => {
  const owner = await ownedProject();
  await expect(removeMember(owner, owner.person.id)).rejects.toThrow(/needs an owner/);
  await expect(changeRole(owner, owner.person.id, "viewer")).rejects.toThrow(/needs an owner/);
  expect(await rolesIn(owner)).toEqual({ "Reviewer A": "owner" });
});

test("tokens and links are stored as hashes, and only an owner manages other people's tokens", async () => {
  const owner = await ownedProject();
  const reviewer = { ...(await as(owner, "Reviewer B")), role: "reviewer" };
  const token = await createToken(owner, "CI", false);
  const link = await invite(owner, "Reviewer B", "reviewer");
  const { db } = owner.store;
  const stored = JSON.stringify([await db.select().from(apiTokens), await db.select().from(links)]);
  expect(stored).not.toContain(token);
  expect(stored).not.toContain(secretOf(link));
  const [{ id }] = await listTokens(owner);
  expect(await listTokens(reviewer)).toEqual([]);
  await expect(revokeToken(reviewer, id)).rejects.toThrow(/no such token/);
  expect(await bearerOf(owner.store, token)).toMatchObject({ person: owner.person });
  await revokeToken(owner, id);
  expect(await bearerOf(owner.store, token)).toBeUndefined();
});

test("one address cannot try a hundred accounts, and the limit lifts after a quarter of an hour", async () => {
  const { store } = await testProject();
  for (let index = 0; index < 100; index++)
    expect(await takeAttempt(store, `${index}@example.com`, "192.0.2.1")).toBe(true);
  expect(await takeAttempt(store, "next@example.com", "192.0.2.1")).toBe(false);
  skipAhead(15 * 60_000);
  expect(await takeAttempt(store, "next@example.com", "192.0.2.1")).toBe(true);
});

test("a token is listed with what it can do today, which follows its maker's role", async () => {
  const local = await testProject();
  const maker = await as(local, "Reviewer B");
  await createToken(maker, "CI", false);
  const access = async () => (await listTokens(local)).map((token) => token.access);
  expect(await access()).toEqual(["write"]);
  await accept(local, await firstOwnerLink(local.store), "a@example.com", "Reviewer A");
  expect(await access()).toEqual(["none"]);
  await accept(local, await invite(local, "Reviewer B", "owner"), "b@example.com");
  expect(await access()).toEqual(["write"]);
  await changeRole(local, maker.person.id, "reviewer");
  expect(await access()).toEqual(["read"]);
});

test("inviting again suggests the role of the last invitation, and none for a former member", async () => {
  const owner = await ownedProject();
  await invite(owner, "Reviewer B", "viewer");
  await accept(owner, await invite(owner, "Reviewer C", "owner"), "c@example.com");
  await removeMember(owner, (await as(owner, "Reviewer C")).person.id);
  await as(owner, "Reviewer D");
  skipAhead(8 * 86_400_000);
  expect((await listMembers(owner)).slice(1)).toMatchObject([
    { invitedAs: null, suggestedRole: "viewer" },
    { suggestedRole: null },
    { suggestedRole: "reviewer" },
  ]);
});

test("a name with a comma can be invited only if a file has brought it", async () => {
  const owner = await ownedProject();
  await expect(invite(owner, "Reviewer B, Reviewer C", "reviewer")).rejects.toThrow("cannot hold a comma");
  await as(owner, "B, Reviewer");
  expect(await invite(owner, "B, Reviewer", "reviewer")).toMatchObject({ name: "B, Reviewer" });
});
