// Every page, report and export, as the server answers it.
import { type BenchStore, RUN } from "./bench-store";
import { command, request, type Server, serve } from "./processes";
import { elapsed, repeat, report } from "./timing";

const TIMES = 7;

export async function measureOverHttp(
  store: BenchStore,
  otherRun: { id: number; name: string },
): Promise<void> {
  const { dataDir, runId, rareWord } = store;
  const round = await command<{ id: number }>(
    dataDir,
    "round",
    "new",
    "Shown",
    "--run",
    RUN,
    "--reviewers",
    "Simulated A",
    "--json",
  );
  const server = await serve(dataDir);
  const linkOn = async (page: string, pattern: RegExp): Promise<string> =>
    pattern.exec(await request(server, `/p/default${page}`))?.[0] ?? "/missing";
  const pages = {
    home: "",
    run: `/runs/${runId}`,
    reliability: `/runs/${runId}/reliability`,
    grid: `/runs/${runId}/grid`,
    "trial list": `/trials?run=${runId}`,
    "trial list, claimed but failed": `/trials?run=${runId}&show=claimed-but-failed`,
    "trial list, sorted by tokens": `/trials?run=${runId}&sort=tokens`,
    search: `/trials?q=${rareWord}`,
    "search for a word in every trial": "/trials?q=the",
    comparison: `/compare?before=${otherRun.id}&after=${runId}`,
    rounds: "/rounds",
    "new round": "/rounds/new",
    round: `/rounds/${round.result.id}`,
    agreement: `/agreement?run=${runId}`,
    resolve: "/resolve",
    "failure modes": "/modes",
    "sorting board": "/modes/sort",
    "one mode": await linkOn("/modes/list", /\/modes\/\d+/),
    graders: "/graders",
    "one grader": await linkOn(`/graders?run=${runId}`, /\/graders\/\d+\?run=\d+/),
    cards: "/settings/cards",
  };
  await measure(server, "Search all transcripts (API)", `/api/v1/trials?q=${rareWord}`);
  await measure(server, "Export all labels as CSV", "/p/default/data/export/labels?format=csv");
  for (const [name, path] of Object.entries(pages))
    await measure(server, `Page: ${name}`, `/p/default${path}`);
  for (const path of [`run?run=${RUN}`, `patterns?run=${RUN}`, `agreement?run=${RUN}`, "modes"])
    await measure(server, `API: reports/${path}`, `/api/v1/reports/${path}`);
  const [from, into] = new Set((await request(server, "/p/default/modes/list")).match(/(?<=\/modes\/)\d+/g));
  report(
    "Merge two modes, and show the list",
    await elapsed(() => request(server, `/p/default/modes/${from}`, { intent: "merge", into })),
  );
  report("Server memory after all of these", server.memoryMb(), "MB");
  await server.stop();
}

/** The first request counts too, so the p95 shows what an uncached answer costs. */
async function measure(server: Server, name: string, path: string): Promise<void> {
  report(name, await repeat(TIMES, () => elapsed(() => request(server, path))));
}
