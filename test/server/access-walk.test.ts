// Walks every registered route of a team server as a stranger, as each role, and as the owner of another project.
import { expect, test, vi } from "vitest";
import { createToken } from "~/services/accounts/tokens";
import { catchUp } from "~/services/derived";
import { requireMode } from "~/services/visibility/modes";
import { operatorScope } from "~/services/projects/projects";
import { createRound } from "~/services/rounds/create-round";
import { requireRun } from "~/services/trials/runs";
import { requireTrialRow } from "~/services/trials/trial-row";
import { testProject } from "../support/project";
import { addressesOf, registeredRoutes } from "../support/routes";
import { as, label, seedRun } from "../support/seed";
import { joinThrough, member, serveTeam, visitor } from "../support/team";

vi.setConfig({ testTimeout: 600_000 });

// Every other action needs an owner. A new one that does not must be named here.
const VIEWER_ACTIONS = ["/graders/:graderId", "/settings/tokens"];
const REVIEWER_ACTIONS = [
  "/data/cards/:taskId",
  "/data/labels",
  "/data/modes/:modeId/fix",
  "/data/pattern-mode",
  "/data/rounds/:roundId/queue",
  "/data/rounds/:roundId/summary",
  "/data/start-reading",
  "/data/trials/:trialId/notes",
  "/modes/:modeId",
  "/modes/list",
  "/modes/sort",
  "/resolve",
];

const PLANTED = [
  "plantedtext",
  "plantedtask",
  "plantedrun",
  "plantednote",
  "plantedmode",
  "plantedround",
  "plantedgrader",
  "plantedperson",
];
const plantedIn = (text) => PLANTED.filter((marker) => text.includes(marker));

async function plantedTeam() {
  const scope = await testProject();
  const spec = (number) => ({
    task: "plantedtask",
    number,
    steps: [{ kind: "agent", text: "I have refunded plantedtext." }],
    verdicts: [{ grader: "plantedgrader", verdict: "pass" }],
  });
  const { runId, trialIds } = await seedRun(scope, "plantedrun", [spec(0), spec(1)]);
  const round = await createRound(scope, {
    name: "plantedround",
    sample: "picked",
    trialIds,
    reviewers: ["plantedperson"],
  });
  const labeller = await as(scope, "plantedperson");
  for (const trialId of trialIds)
    await label(labeller, trialId, "fail", { note: "plantednote", modes: ["plantedmode"] });
  await catchUp(scope.store);
  const server = await serveTeam(scope.store.location);
  await joinThrough(server, server.ownerLink, "First owner");
  const values = {
    project: "default",
    runId,
    trialId: trialIds[0],
    roundId: round.id,
    graderId: (await requireRun(scope, runId)).mainGraderId,
    modeId: (await requireMode(scope, "plantedmode")).id,
    taskId: (await requireTrialRow(scope, trialIds[0])).taskId,
    kind: "trials",
    step: 0,
    secret: "none",
    upload: "0123456789abcdef",
    mappingId: 1,
  };
  /** Signed in, and with a token that the API will see. */
  async function someone(project, role) {
    const guest = await member(server, project, role, role);
    const own = await as(project, role);
    return { guest, headers: { authorization: `Bearer ${await createToken(own, "walk", false)}` } };
  }
  return { scope, server, values, someone };
}

async function walk({ guest, headers }, values, method) {
  const { runId, trialId, roundId, modeId } = values;
  const ids = `run=${runId}&round=${roundId}&mode=${modeId}&before=${runId}&after=${runId}&with=${trialId}&trials=${trialId}`;
  const queries =
    method === "GET" ? ["", `?run=${runId}`, `?round=${roundId}`, `?trials=${trialId}`, `?${ids}`] : [""];
  const answers = [];
  for (const route of (await registeredRoutes()).filter((each) =>
    method === "GET" ? each.loads : each.acts,
  )) {
    const [path] = addressesOf(route.pattern, values);
    // The router can be asked for one route's data alone, without that of the layout around it.
    const alone =
      route.page && method === "GET" ? [`${path}.data?_routes=${encodeURIComponent(route.id)}`] : [];
    const index = route.id.endsWith("_index") && route.page && method === "POST" ? "?index" : "";
    for (const address of [...queries.map((query) => path + query + index), ...alone]) {
      if (address === "/sign-out") continue;
      const answer = await (method === "GET"
        ? guest.get(address, headers)
        : guest.post(address, {}, headers));
      expect(answer.status, `${method} ${address}`).toBeLessThan(500);
      // A layout with no loader has no data.
      if (answer.text.trim() !== "[{}]") answers.push({ ...answer, address, pattern: route.pattern });
    }
  }
  return answers;
}

const everything = async (who, values) => [
  ...(await walk(who, values, "GET")),
  ...(await walk(who, values, "POST")),
];
const leaks = (answers) =>
  answers.filter(({ text }) => plantedIn(text).length > 0).map(({ address }) => address);
const distinct = (answers) =>
  [...new Set<string>(answers.map(({ pattern }) => pattern.replace("/p/:project", "")))].sort();
const inProject = ({ pattern }) => pattern.startsWith("/p/");
const sentToSignIn = ({ location, text }) =>
  location?.startsWith("/sign-in") || text.includes('"redirect","/sign-in');

test("a stranger is sent to sign in, or gets 401, everywhere but on the way in", async () => {
  const { server, values } = await plantedTeam();
  const answers = await everything({ guest: visitor(server) }, values);
  expect(leaks(answers)).toEqual([]);
  expect(distinct(answers.filter((answer) => answer.status !== 401 && !sentToSignIn(answer)))).toEqual([
    "/api/v1/openapi.json",
    "/join/:secret",
    "/name",
    "/sign-in",
    "/sign-out",
  ]);
});

test("the owner of another project finds nothing, by this project's address or by its ids in their own", async () => {
  const { scope, values, someone } = await plantedTeam();
  const outsider = await someone(await operatorScope(scope.store, "other", { create: true }), "owner");
  const answers = await everything(outsider, values);
  expect(distinct(answers.filter(inProject).filter(({ status }) => status !== 404))).toEqual([]);
  expect(leaks([...answers, ...(await everything(outsider, { ...values, project: "other" }))])).toEqual([]);
});

test("a viewer reads everything, and each role can act only where it should", async () => {
  const { scope, values, someone } = await plantedTeam();
  const [viewer, reviewer, owner] = [
    await someone(scope, "viewer"),
    await someone(scope, "reviewer"),
    await someone(scope, "owner"),
  ];
  expect(plantedIn((await walk(viewer, values, "GET")).map(({ text }) => text).join())).toEqual(PLANTED);
  const actions = async (who) =>
    (await walk(who, values, "POST")).filter(
      (answer) =>
        (inProject(answer) || answer.pattern.startsWith("/api/v1/")) &&
        answer.status !== 405 &&
        !answer.pattern.endsWith("*"),
    );
  const allowed = async (who) => distinct((await actions(who)).filter(({ status }) => status !== 403));
  expect(await allowed(viewer)).toEqual(VIEWER_ACTIONS);
  expect(await allowed(reviewer)).toEqual([...VIEWER_ACTIONS, ...REVIEWER_ACTIONS].sort());
  expect(distinct((await actions(owner)).filter(({ status }) => status === 403))).toEqual([]);
});
