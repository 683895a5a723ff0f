// `npm run fixture`: keeps a populated database of this version, with its exports and reports. Run it when releasing.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { packagePath } from "~/platform/package-root";
import { openSqlite } from "~/platform/sqlite";
import { join as joinTeam } from "~/services/join";
import { firstOwnerLink } from "~/services/accounts/links";
import { rememberServerUrl } from "~/services/accounts/server-settings";
import { operatorScope } from "~/services/projects/projects";
import { openStore } from "~/services/store";
import { sqliteFile } from "~db/store/sqlite-store";
import { rowsOf } from "./audit";
import { populate, type Populated } from "./populate";
import { inScratchFolder, run } from "./readback";
import { type Contents, CONTENTS, DATABASE, migrationHashes, RELEASES } from "./release-fixture";

/** Rows that only a sign-in, a model's reply, a very large run or a part of a sample would bring. None is in force. */
const PASSING_ROWS = `
  insert into auth_sessions (id, created_at, updated_at, user_id, token, expires_at) select '1', 0, 0, id, 'expired', 0 from auth_users;
  insert into auth_verifications (id, created_at, updated_at, identifier, value, expires_at) values ('1', 0, 0, 'expired', '', 0);
  insert into sign_in_attempts (id, email_hash, address, at) values (0, '', '127.0.0.1', 0);
  insert into judge_replies (project_id, key, reply) select id, 'simulated', '"fail"' from projects;
  insert or ignore into run_summaries (run_id, part, stamp, summary) select id, 'stale', 'stale', '{}' from runs;
  insert into carried_weights (trial_id, run_id, chosen, population) select max(id), run_id, 'hand', 10 from trials;
  insert into carried_designs (run_id, design) select max(id), '{}' from runs;
  insert into questions (id, project_id, name, text, problem, asked_of_new_runs, created_at) select 0, id, 'unused', 'Unused?', 'yes', 0, 0 from projects;
  vacuum;`;

const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
const folder = join(RELEASES, version);

await inScratchFolder(async (dataDir) => {
  const outputs = outputsOf(await fill(dataDir));
  const files = new Map<string, string | Buffer>([[DATABASE, gzipSync(readFileSync(sqliteFile(dataDir)))]]);
  for (const [name, args] of Object.entries(outputs)) files.set(name, await run({ dataDir }, ...args));
  files.set(
    CONTENTS,
    `${JSON.stringify({ outputs, migrations: migrationHashes() } satisfies Contents, null, 2)}\n`,
  );
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of files) writeFileSync(join(folder, name), content);
});
console.log(`Wrote ${folder}`);

async function fill(dataDir: string): Promise<Populated> {
  const store = await openStore({ dataDir });
  const scope = await operatorScope(store, "default", { create: true });
  const populated = await populate(scope, { name: (plain) => plain, text: (plain) => plain });
  const secret = (await firstOwnerLink(store))?.path.split("/").at(-1) ?? "";
  await joinTeam(
    store,
    secret,
    { email: "a@example.com", password: "only for this fixture" },
    populated.reviewer,
  );
  await rememberServerUrl(store, "https://readback.example.com");
  await store.close();

  const database = openSqlite(sqliteFile(dataDir)).exec(PASSING_ROWS);
  const empty = rowsOf<{ name: string }>(database, "select name from sqlite_schema where type = 'table'")
    .map(({ name }) => name)
    .filter((name) => rowsOf(database, `select 1 from "${name}" limit 1`).length === 0);
  database.close();
  if (empty.length > 0) throw new Error(`Give these tables a row, in populate.ts: ${empty.join(", ")}`);
  return populated;
}

function outputsOf({ runs: [before = "", after = ""], round, grader }: Populated): Contents["outputs"] {
  const reports = {
    run: [before],
    compare: [before, after],
    round: [round],
    agreement: [],
    modes: [],
    grader: [grader, "--run", before],
  };
  return {
    "trials.jsonl": ["export", "trials", "--with-labels"],
    "labels.jsonl": ["export", "labels"],
    "labels.csv": ["export", "labels", "--format", "csv"],
    "by-reviewer.csv": ["export", "labels", "--format", "by-reviewer"],
    "failures.jsonl": ["export", "failures"],
    ...Object.fromEntries(
      Object.entries(reports).map(([name, args]) => [
        `report-${name}.json`,
        ["report", name, ...args, "--json"],
      ]),
    ),
  };
}
