// sslmode against a real server. What each address should get is asked of psql, which is libpq.
import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { sql } from "drizzle-orm";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { Refusal } from "~/domain/refusal";
import { openStore } from "~/services/store";
import { readback } from "../support/cli";
import { findProgram, freePort, makeCertificate } from "../support/programs";

const DEBIAN = "/usr/lib/postgresql";
const INITDB = findProgram(
  "initdb",
  existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [],
);
const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
const ENCRYPTED =
  "select case when ssl then 'encrypted' else 'plain' end from pg_stat_ssl where pid = pg_backend_pid()";
const WHO_MAY = `local all all trust
hostssl all tls_only 127.0.0.1/32 scram-sha-256
hostnossl all plain_only 127.0.0.1/32 scram-sha-256
hostssl all certified 127.0.0.1/32 cert
host all either 127.0.0.1/32 scram-sha-256
`;

describe.skipIf(!INITDB || !findProgram("psql"))("PostgreSQL with a certificate of its own", () => {
  let folder;
  let port;
  const file = (name) => join(folder, name);

  /** PostgreSQL refuses to run as root. */
  function run(program, ...args) {
    const id = (flag) => Number(execFileSync("id", [flag, "postgres"]));
    const user = process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
    if (user.uid) execFileSync("chown", ["-R", "postgres", file("server")]);
    execFileSync(join(dirname(INITDB), program), ["-D", file("server/data"), ...args], {
      ...user,
      cwd: tmpdir(),
      stdio: "pipe",
    });
  }

  const start = (ssl) =>
    run(
      "pg_ctl",
      "restart",
      "-l",
      file("server/log"),
      "-o",
      `-p ${port} -h 127.0.0.1 -k ${file("server")} -F -c ssl=${ssl} -c ssl_ca_file=ours.crt`,
    );

  const address = (query, user = "either", host = "localhost") =>
    `postgres://${user}:secret@${host}:${port}/postgres?${new URLSearchParams(query)}`;

  const psql = (url, query) => spawnSync("psql", ["-XAtw", url, "-c", query], { encoding: "utf8" });
  const libpqGets = (url) => psql(url, ENCRYPTED).stdout.trim() || "refused";

  async function connect(databaseUrl) {
    const store = await openStore({ dataDir: folder, databaseUrl });
    return (await store.db.values(sql.raw(ENCRYPTED)).finally(() => store.close()))[0][0];
  }
  const weGet = (url) =>
    connect(url).catch((error) => (error instanceof Refusal ? "refused" : String(error)));

  async function expectSameAsLibpq(urls) {
    const ours = {};
    for (const url of urls) ours[url] = await weGet(url);
    expect(ours).toEqual(Object.fromEntries(urls.map((url) => [url, libpqGets(url)])));
    return new Set(Object.values(ours));
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "readback-pg-"));
    execFileSync("chmod", ["755", folder]);
    port = await freePort();
    for (const name of ["ours", "others"]) makeCertificate(folder, name);
    for (const name of ["server", "certified"]) makeCertificate(folder, name, "ours");
    mkdirSync(file("server"));
    run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
    for (const name of ["server.crt", "server.key", "ours.crt"])
      copyFileSync(file(name), file(`server/data/${name}`));
    writeFileSync(file("server/data/pg_hba.conf"), WHO_MAY);
    start("on");
    const users = ["either", "tls_only", "plain_only", "certified"];
    const create = users.map((user) => `create user ${user} superuser password 'secret'`).join(";");
    expect(psql(address({ host: file("server") }, "postgres"), create).stderr).toBe("");
  });

  afterAll(() => {
    run("pg_ctl", "stop", "-m", "immediate");
    rmSync(folder, { recursive: true });
  });

  beforeEach(() => {
    for (const name of Object.keys(process.env)) if (name.startsWith("PG")) vi.stubEnv(name, undefined);
    vi.stubEnv("HOME", folder);
  });
  afterEach(() => void vi.unstubAllEnvs());

  test.each(["either", "tls_only", "plain_only"])(
    "every mode gets what psql gets, as the user %s",
    async (user) => {
      const roots = [{}, { sslrootcert: file("ours.crt") }, { sslrootcert: file("others.crt") }];
      const modes = [{}, ...MODES.map((sslmode) => ({ sslmode }))];
      // The certificate names localhost, and not its address.
      const urls = ["localhost", "127.0.0.1"].flatMap((host) =>
        roots.flatMap((root) => modes.map((mode) => address({ ...mode, ...root }, user, host))),
      );
      expect((await expectSameAsLibpq(urls)).size).toBe(user === "either" ? 3 : 2);
    },
  );

  test("a socket is never encrypted, and a client may prove itself with a certificate", async () => {
    const own = { sslcert: file("certified.crt"), sslkey: file("certified.key") };
    const urls = [
      address({ host: file("server"), sslmode: "verify-full" }),
      address({ sslmode: "require", ...own }, "certified"),
      address({ sslmode: "require" }, "certified"),
    ];
    expect([...(await expectSameAsLibpq(urls))]).toEqual(["plain", "encrypted", "refused"]);
  });

  test("the environment and ~/.postgresql/root.crt stand in for what the address leaves out", async () => {
    vi.stubEnv("PGSSLMODE", "verify-full");
    vi.stubEnv("PGSSLROOTCERT", file("ours.crt"));
    const urls = [address({}), address({}, "either", "127.0.0.1"), address({ sslmode: "disable" })];
    expect([...(await expectSameAsLibpq(urls))]).toEqual(["encrypted", "refused", "plain"]);
    vi.stubEnv("PGSSLROOTCERT", undefined);
    vi.stubEnv("HOME", file("home"));
    mkdirSync(file("home/.postgresql"), { recursive: true });
    copyFileSync(file("others.crt"), file("home/.postgresql/root.crt"));
    expect(await weGet(address({ sslmode: "require" }))).toBe("refused");
    copyFileSync(file("ours.crt"), file("home/.postgresql/root.crt"));
    expect(await weGet(address({}))).toBe("encrypted");
  });

  test("verify-full without a file, and sslrootcert=system, trust the authorities that Node trusts", () => {
    const status = (query, env) =>
      readback(folder, ["run", "list"], { env: { DATABASE_URL: address(query), ...env } }).stderr;
    for (const query of [{ sslmode: "verify-full" }, { sslrootcert: "system" }, { ssl: "true" }]) {
      expect(status(query, {})).toContain("not trusted");
      expect(status(query, { NODE_EXTRA_CA_CERTS: file("ours.crt") })).toContain("There is no project");
    }
  });

  test("a refusal says what to change", async () => {
    const why = (...args: Parameters<typeof address>) =>
      connect(address(...args)).catch(({ message }) => message);
    const sslrootcert = file("ours.crt");
    expect(await why({ sslmode: "verify_full" })).toMatch(/"verify_full".*disable, allow, prefer/);
    expect(await why({ sslnegotiation: "direct" })).toMatch(/needs sslmode=require/);
    expect(await why({ sslmode: "verify-ca" })).toMatch(/needs sslrootcert/);
    expect(await why({ sslmode: "require", sslrootcert: "system" })).toMatch(/needs sslmode=verify-full/);
    expect(await why({ sslmode: "require", sslrootcert: file("typo.crt") })).toMatch(
      /sslrootcert.*typo\.crt/,
    );
    expect(await why({ sslmode: "require", sslrootcert: file("ours.key") })).toMatch(/holds no certificate/);
    expect(await why({ sslmode: "verify-full", sslrootcert }, "either", "127.0.0.1")).toMatch(
      /another host name/,
    );
    expect(await why({ sslmode: "disable" }, "tls_only")).toMatch(/pg_hba\.conf.*sslmode/);
    expect(await why({ password: "wrong" }, "tls_only")).toMatch(/user or password/);
  });

  test("where the server has no TLS, the modes that insist are refused, and prefer goes on in silence", async () => {
    start("off");
    const urls = MODES.map((sslmode) => address({ sslmode, sslrootcert: file("ours.crt") }));
    expect([...(await expectSameAsLibpq(urls))]).toEqual(["plain", "refused"]);
    await expect(connect(address({ sslmode: "require" }))).rejects.toThrow("does not offer TLS");
    const env = { DATABASE_URL: address({ sslmode: "prefer" }) };
    expect(readback(folder, ["run", "list"], { env }).stderr).toMatch(/^[^\n]*There is no project[^\n]*\n$/);
  });
});
