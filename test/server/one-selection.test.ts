// The Trials page, `trial list`, the API and exports, asked the same things.
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { createToken } from "~/services/accounts/tokens";
import { purgeRun } from "~/services/backup/purge";
import { mergeModes, retireMode } from "~/services/modes/taxonomy";
import { archiveRun } from "~/services/trials/runs";
import { requireMode } from "~/services/visibility/modes";
import { readback } from "../support/cli";
import { testProject } from "../support/project";
import { as, label, seedRound, seedRun } from "../support/seed";
import { joinThrough, serveTeam } from "../support/team";

const saying = (task, text, more = {}) => ({ task, steps: [{ kind: "agent", text }], ...more });

async function served() {
  const scope = await testProject();
  const old = await seedRun(scope, "old", [saying("o", "A gift card", { verdict: "fail" })]);
  const { runId, trialIds } = await seedRun(scope, "week", [
    saying("a", "Sent a gift card", { verdict: "fail", card: { family: "gifts" }, cost: { usd: 1 } }),
    saying("b", "The card is a gift", { verdict: "pass", metadata: { startedAt: "2020-05-01T23:30:00Z" } }),
    saying("c", "Nothing to do", { verdict: "fail", cost: { usd: 2 } }),
  ]);
  await archiveRun(scope, "old", true);
  const { dataDir, databaseUrl = "" } = scope.store.location;
  const server = await serveTeam(scope.store.location);
  const browser = await joinThrough(server, server.ownerLink, "Lead");
  const [lead, other] = [await as(scope, "Lead"), await as(scope, "Other")];
  await label(lead, old.trialIds[0], "fail", { modes: ["Gift"] });
  await label(lead, trialIds[0], "fail", { modes: ["Gift"] });
  await label(other, trialIds[0], "pass");
  await label(lead, trialIds[2], "fail", { note: "No gift offered", modes: ["Idle"] });
  const token = await createToken(lead, "CI", false);
  const env = { DATABASE_URL: databaseUrl, READBACK_TOKEN: token, TZ: "Europe/Berlin" };
  return {
    scope,
    lead,
    runId,
    trialIds,
    browser,
    api: (path) => browser.get(`/api/v1/${path}`, { authorization: `Bearer ${token}` }),
    local: (...args) => readback(dataDir, args, { env }),
    remote: (...args) => readback(join(dataDir, "unused"), [...args, "--server", server.address], { env }),
  };
}

const listed = (json) => JSON.parse(json).items.map(({ task }) => task);
const inCsv = (text) =>
  Papa.parse<{ task }>(text, { header: true, skipEmptyLines: true }).data.map(({ task }) => task);

test("the page, the command, the API and exports select the same trials", async () => {
  const { browser, api, local, remote } = await served();
  const cases: [Record<string, string>, string][] = [
    [{ q: "gift" }, "abc"],
    [{ q: '"gift card"' }, "a"],
    [{ q: "gift", verdict: "fail", archived: "true" }, "aco"],
    [{ mode: "Gift" }, "ao"],
    [{ mode: "Gift", run: "week", family: "gifts" }, "a"],
    [{ since: "2020-05-01T23:31:00Z" }, "ac"],
    [{ task: "b " }, "b"],
  ];
  for (const [filter, tasks] of cases) {
    const query = String(new URLSearchParams(filter));
    const options = Object.entries(filter).flatMap(([name, value]) =>
      value === "true" ? `--${name}` : [`--${name === "q" ? "search" : name}`, value],
    );
    const answers = [
      listed(local("trial", "list", "--json", ...options).stdout),
      inCsv(local("export", "trials", "--format", "csv", ...options).stdout),
      listed((await api(`trials?${query}`)).text),
      inCsv((await api(`export/trials?format=csv&${query}`)).text),
      inCsv((await browser.get(`/p/default/data/export/trials?format=csv&${query}`)).text),
      (await browser.get(`/p/default/trials?${query}`)).text.match(/(?<=Tick task )\w/g),
    ];
    expect(
      answers.map((each) => each.toSorted().join("")),
      query,
    ).toEqual(answers.map(() => tasks));
  }

  expect(inCsv(local("export", "trials", "--format", "csv").stdout)).toEqual(["o", "a", "b", "c"]);
  // Half past one at night in Berlin.
  expect(listed(remote("trial", "list", "--json", "--since", "2020-05-02").stdout)).toEqual(["a", "b", "c"]);
  for (const run of [local, remote])
    expect(JSON.parse(run("trial", "list", "--json", "--sort", "usd", "--limit", "2").stdout)).toMatchObject({
      total: 3,
      items: [{ run: "week", task: "c", trial: 0 }, { task: "a" }],
    });
  const { nextCursor } = JSON.parse((await api("trials?sort=usd&limit=1")).text);
  expect(listed((await api(`trials?sort=usd&cursor=${nextCursor}`)).text)).toEqual(["a", "b"]);
  expect(local("trial", "list", "--since", "last week")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("2026-03-31"),
  });
}, 180_000);

test("an export and a list say what they left out", async () => {
  const { scope, lead, trialIds, remote } = await served();
  await seedRound(scope, [trialIds[1]], [lead]);
  const withheld = "Withheld: 1 trial on which you still owe a label.";
  const archived = "Left out: 1 archived run.";
  expect(remote("export", "trials", "--run", "week").stderr).toBe(`Exported 2 trials. ${withheld}\n`);
  expect(remote("export", "trials", "--task", "a").stderr).toBe(`Exported 1 trial. ${archived}\n`);
  expect(remote("export", "failures", "--mode", "Gift").stderr).toContain("1 disputed");
  expect(remote("trial", "list", "--verdict", "pass").stdout).toBe(`0 trials.\n${withheld}\n${archived}\n`);
}, 90_000);

test("a command and the API say that a purged run could not be searched", async () => {
  const { scope, local, remote, api } = await served();
  await purgeRun(scope, "old");
  const search = ["--run", "old", "--search", "gift"];
  const unsearched = "In 1 purged run, only notes are left to search.";
  expect(local("trial", "list", ...search).stdout).toBe(`0 trials.\n${unsearched}\n`);
  expect(remote("export", "trials", ...search).stderr).toBe(`Exported 0 trials. ${unsearched}\n`);
  expect(JSON.parse((await api("trials?run=old&q=gift")).text)).toMatchObject({ items: [], purgedRuns: 1 });
  expect(JSON.parse((await api("trials?verdict=good")).text).error.message).toBe(
    "verdict: It must be one of: pass, fail, error, unscored.",
  );
  expect(local("run", "list").stdout).toContain("old (archived) (purged)");
  expect(local("purge", "--run", "old", "--yes").stdout).toContain("was purged before");
}, 90_000);

test("a stale or bad parameter is dropped from a page's address, and refused in a download", async () => {
  const { lead, runId, browser } = await served();
  const [gift, idle] = [await requireMode(lead, "Gift"), await requireMode(lead, "Idle")];
  const leadsTo = async (address) =>
    (await browser.get(`/p/default${address}`)).location?.replace("/p/default", "");
  await mergeModes(lead, gift.id, idle.id);
  expect(await leadsTo(`/modes/${gift.id}?run=${runId}`)).toBe(`/modes/${idle.id}?run=${runId}`);
  expect((await browser.get(`/p/default/trials?mode=${gift.id}`)).text).toContain("3 trials fit");
  await retireMode(lead, idle.id);

  const cases = {
    [`/modes/${idle.id}`]: "/modes/list?ignored=mode",
    [`/trials?q=gift&mode=${idle.id}`]: "/trials?q=gift&ignored=mode",
    "/trials?run=999&q=gift&verdict=maybe": "/trials?q=gift&ignored=run%2Cverdict",
    "/trials?warning=never-passes": "/trials?ignored=warning",
    "/agreement?round=999": "/agreement?ignored=round",
    "/graders?run=first": "/graders?ignored=run",
    "/modes?run=999": "/modes?ignored=run",
  };
  for (const [address, mended] of Object.entries(cases)) {
    expect(await leadsTo(address), address).toBe(mended);
    expect((await browser.get(`/p/default${mended}`)).text, mended).toContain("could not be used");
  }
  expect((await browser.get(`/p/default/data/export/trials?mode=${idle.id}`)).status).toBe(404);
}, 90_000);
