// Walks every registered route as a reviewer who owes labels. Two checks: no planted answer is ever sent, and two
// projects that differ only in those answers send the same bytes, which also catches counts, filters and sort orders.
import { beforeEach, expect, test, vi } from "vitest";
import { trialFilterSchema } from "~/domain/runs/trial-filter-schema";
import { catchUp } from "~/services/derived";
import { createRound } from "~/services/rounds/create-round";
import { addStepNote } from "~/services/transcript/step-notes";
import { requireRun } from "~/services/trials/runs";
import { requireTrialRow } from "~/services/trials/trial-row";
import { requireMode } from "~/services/visibility/modes";
import { testProject } from "../support/project";
import { addressesOf, parametersOf, registeredRoutes } from "../support/routes";
import { as, label, seedRun } from "../support/seed";
import { serveStore } from "../support/team";

const MARKERS = [
  "secretreason",
  "secretmodel",
  "secretmetadata",
  "secretnote",
  "secretmode",
  "secretstepnote",
];
/** Swapped within tasks and within repeats, so that the run's totals, which are always shown, stay the same. */
const OWED = [
  { task: "t0", number: 1, passes: true },
  { task: "t0", number: 2, passes: false },
  { task: "t1", number: 1, passes: false },
  { task: "t1", number: 2, passes: true },
];

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2027, 0, 1) });
  return () => vi.useRealTimers();
});

function trialSpecs(flipped) {
  return ["t0", "t1", "t2", "t3"].flatMap((task, taskIndex) =>
    [0, 1, 2].map((number) => {
      const owed = OWED.find((trial) => trial.task === task && trial.number === number);
      const passes = owed ? owed.passes !== flipped : (taskIndex + number) % 2 === 0;
      const verdict = {
        verdict: passes ? "pass" : "fail",
        score: passes ? 0.9 : 0.1,
        reason: owed ? "secretreason" : "plain",
      };
      return {
        task,
        number,
        card: { family: "refunds" },
        verdicts: [
          { grader: "judge", ...verdict },
          { grader: "second", ...verdict },
        ],
        config: { model: "secretmodel" },
        metadata: owed ? { hint: "secretmetadata", reward: Number(passes) } : {},
      };
    }),
  );
}

async function plantedProject(flipped) {
  const scope = await testProject();
  const specs = trialSpecs(flipped);
  const { runId, trialIds } = await seedRun(scope, "week", specs);
  const other = await seedRun(
    scope,
    "earlier",
    specs.map(({ task, number }) => ({ task, number, verdict: "pass" })),
  );
  const owed = trialIds.filter((_, index) => specs[index].metadata.hint);
  const settled = trialIds.filter((id) => !owed.includes(id));
  const [blind, second] = [await as(scope, "Blind"), await as(scope, "Second")];
  const reviewers = ["Blind", "Second"];
  const finished = await createRound(scope, {
    name: "Finished",
    sample: "picked",
    trialIds: settled,
    reviewers,
    seed: "1",
  });
  for (const [index, trialId] of settled.entries()) {
    await label(blind, trialId, index % 2 ? "fail" : "pass", { modes: ["Shared"], note: "refund" });
    await label(second, trialId, index % 3 ? "fail" : "pass", { modes: ["Shared"], note: "refund" });
  }
  const open = await createRound(scope, {
    name: "Open",
    sample: "picked",
    trialIds: owed,
    reviewers,
    seed: "1",
  });
  const theirs = await createRound(scope, {
    name: "Theirs",
    sample: "picked",
    trialIds: owed,
    reviewers: ["Second", "Third"],
    seed: "1",
  });
  const third = await as(scope, "Third");

  // Last, because what differs from here on takes different ids.
  for (const trialId of owed) {
    await label(second, trialId, flipped ? "pass" : "fail", {
      note: "secretnote",
      modes: ["secretmode", "Shared"],
      step: 1,
    });
    await label(third, trialId, "fail", { note: "secretnote" });
    if (!flipped)
      await addStepNote(second, trialId, {
        key: `note-${trialId}-key`,
        step: 1,
        note: "secretstepnote",
        quote: "",
      });
  }
  await catchUp(scope.store);
  const { mainGraderId } = await requireRun(scope, runId);
  const modeId = (await requireMode(scope, "Shared")).id;
  const { taskId } = await requireTrialRow(scope, owed[0]);
  const ids = {
    taskId,
    runId,
    otherRunId: other.runId,
    owed,
    settled,
    roundIds: [finished.id, open.id, theirs.id],
    graderId: mainGraderId,
    modeId,
  };
  return { scope, blind, ids, server: await serveStore(scope.store.location) };
}

/** What to try for each parameter that is no choice. The API takes names where pages take ids. */
function openValues({ runId, otherRunId, owed, roundIds, graderId, modeId }, api) {
  const [run, earlier] = api ? ["week", "earlier"] : [runId, otherRunId];
  return {
    run,
    before: earlier,
    after: run,
    calibration: earlier,
    round: api ? ["Open", "Theirs", "Finished"] : roundIds,
    grader: api ? "judge" : graderId,
    against: api ? ["second", "earlier"] : [graderId + 1, otherRunId],
    by: ["second", "labels"],
    mode: api ? "Shared" : modeId,
    task: "t0",
    trial: api ? 1 : owed[0],
    q: ["refund", "refund secretn*", ...MARKERS],
    metadata: ["reward=1", "hint=secretmetadata"],
    warning: ["never-passes", "always-passes", "same-failure"],
    pattern: "none",
    all: 1,
    family: "refunds",
    tool: "refund",
    since: "2026-12-31",
    rule: "*",
    minimum: 0.5,
    ...Object.fromEntries(["page", "maxK", "limit", "index", "claim"].map((name) => [name, 1])),
    cursor: 0,
  };
}

/** Every value of every parameter in the route's schema, alone and within a run. A new parameter needs a value above. */
function queriesOf(route, ids) {
  const open = openValues(ids, route.pattern.startsWith("/api/"));
  const queries = (parameters) => {
    const pairs = ({ name, choices = open[name] }) => {
      if (choices === undefined) throw new Error(`Give the walk a value for ${name} in ${route.pattern}`);
      return [choices].flat().map((value) => [name, value]);
    };
    const asked = parameters.filter(({ name }) => !route.pattern.includes(`:${name}`));
    const first = (some) => some.map((parameter) => pairs(parameter)[0]);
    const bases = [
      first(asked.filter(({ required }) => required)),
      first(asked.filter(({ name, required }) => required || name === "run")),
    ];
    return bases.flatMap((base) =>
      [base, ...asked.flatMap(pairs).map((pair) => [...base, pair])].map((all) =>
        String(new URLSearchParams(Object.fromEntries(all))),
      ),
    );
  };
  if (route.query) return queries(parametersOf(route.query));
  const trialFilters = queries(parametersOf(trialFilterSchema));
  if (route.pattern.endsWith(":project/trials")) return trialFilters;
  // The other routes have no schema: they take a run, a round or some trials, and a few a word more.
  return [
    ...queries(["run", "round", "by", "q", "family"].map((name) => ({ name }))),
    ...(route.pattern.endsWith("/rounds/new") ? trialFilters : []).map(
      (filter) => `selection=${encodeURIComponent(filter)}`,
    ),
    `before=${ids.otherRunId}&after=${ids.runId}`,
    `with=${ids.owed[1]}`,
    `trials=${ids.owed.join(".")}`,
    "sort=worst",
    "format=markdown",
    "ahead",
  ];
}

/** Every address, as a page and as the data request behind it, with what this person is sent. */
async function walk({ ids, server }, name) {
  const values = {
    project: "default",
    trialId: [ids.owed[0], ids.settled[0]],
    runId: ids.runId,
    run: "week",
    roundId: ids.roundIds,
    round: ["Open", "Theirs"],
    graderId: ids.graderId,
    grader: "judge",
    modeId: ids.modeId,
    kind: ["trials", "labels", "failures"],
    taskId: ids.taskId,
    step: 1,
    secret: "none",
    mappingId: 0,
    upload: "none",
  };
  const sent = new Map<string, string>();
  for (const route of (await registeredRoutes()).filter(({ loads }) => loads)) {
    for (const path of addressesOf(route.pattern, values)) {
      const addresses = queriesOf(route, ids).map((query) => `${path}${route.page ? ".data" : ""}?${query}`);
      for (const address of route.page ? [path, ...addresses] : addresses) {
        if (sent.has(address)) continue;
        const response = await fetch(server.url + address, {
          headers: { Cookie: `readback_name=${name}` },
          redirect: "manual",
        });
        expect(response.status, address).toBeLessThan(500);
        const searchedFor = /(?:=|%3D|%253D)(secret\w+)/.exec(address)?.[1] ?? "\0";
        const text = (await response.text())
          .replaceAll(searchedFor, "")
          .replace(/nonce="[^"]*"|\d{4}-\d\d-\d\dT[\d:.]+Z|localhost:\d+/g, "");
        sent.set(address, text);
      }
    }
  }
  return sent;
}

const markersIn = (text) => MARKERS.filter((marker) => new RegExp(`${marker}\\b`).test(text));

test("no route holds or implies an answer to a reviewer who owes a label", {
  timeout: 600_000,
}, async () => {
  const twins = [await plantedProject(false), await plantedProject(true)];
  const [first, second] = await Promise.all(twins.map((twin) => walk(twin, "Blind")));
  expect(
    [...first]
      .filter(([, text]) => markersIn(text).length > 0)
      .map(([address, text]) => `${address}: ${markersIn(text).join()}`),
  ).toEqual([]);
  expect([...first.keys()].filter((address) => first.get(address) !== second.get(address))).toEqual([]);
});

test("the same walk finds every planted answer for someone who may see them", {
  timeout: 600_000,
}, async () => {
  const project = await plantedProject(false);
  expect(markersIn([...(await walk(project, "Lead")).values()].join())).toEqual(MARKERS);
});
