import { Mutex } from "async-mutex";
import pg, { type ClientConfig, type QueryConfig, type QueryResult } from "pg";
import { Refusal } from "~/domain/refusal";
import { urgently } from "~/platform/event-loop";
import { packagePath } from "~/platform/package-root";
import { pendingMigrations } from "./migrations";
import { postgresQuery } from "./postgres-dialect";
import { explainPostgresFault, mayDependOnTls } from "./postgres-faults";
import { waysToConnect } from "./postgres-tls";
import { dbOver } from "./proxy";
import { type Db, describeDatabase, type Store, type StoreLocation } from "./store";

type Send = (query: string | QueryConfig) => Promise<QueryResult>;

// One lock for each store, held until the commit. A process that dies or hangs gives it up with its connection.
const BEGIN_WRITE = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL synchronous_commit = on;
  SET LOCAL lock_timeout = '30s';
  SET LOCAL idle_in_transaction_session_timeout = '25s';
  SELECT pg_advisory_xact_lock(hashtext('readback'), hashtext(current_schema()))`;
const BEGIN_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

export async function openPostgresStore(location: StoreLocation, url: string): Promise<Store> {
  const database = describeDatabase(location);
  const explain = (error: unknown): never => {
    throw explainPostgresFault(error, database);
  };
  const pool = await connect(waysToConnect(url)).catch(explain);

  async function transaction<T>(begin: string, work: (send: Send) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch(explain);
    const oneAtATime = new Mutex();
    const send: Send = (query) => oneAtATime.runExclusive(() => client.query(query)).catch(explain);
    try {
      await send(begin);
      const result = await work(send);
      // After a failed statement whose error was caught, COMMIT rolls back and reports no error.
      if ((await send("COMMIT")).command !== "COMMIT")
        throw new Error("A statement of this write had failed");
      client.release();
      return result;
    } catch (error) {
      await send("ROLLBACK").then(
        () => client.release(),
        () => client.release(true),
      );
      throw error instanceof Error && error.cause instanceof Refusal ? error.cause : error;
    }
  }

  const read: Send = (query) => pool.query(query).catch(explain);
  try {
    // Asked again under the lock, since another process may migrate meanwhile.
    if ((await pending(read, database)).length > 0)
      await transaction(BEGIN_WRITE, (send) => migrate(send, database));
  } catch (error) {
    await pool.end();
    throw error;
  }

  // Writers queue here, so that they do not use up the connections that readers need.
  const turn = new Mutex();
  return {
    dialect: "postgres",
    location,
    db: drizzleOver(read),
    write: (work) =>
      urgently(() => turn.runExclusive(() => transaction(BEGIN_WRITE, (send) => work(drizzleOver(send))))),
    snapshot: (work) => transaction(BEGIN_SNAPSHOT, (send) => work(drizzleOver(send))),
    tidy: async () => {
      const { rows } = await read(
        "SELECT string_agg(quote_ident(tablename), ', ') AS tables FROM pg_tables WHERE schemaname = current_schema()",
      );
      await read(`VACUUM (ANALYZE) ${rows[0].tables}`);
    },
    analyse: async () => {
      await read("ANALYZE trials, tasks, run_tasks, verdicts, trial_facts");
    },
    close: () => turn.runExclusive(() => (pool.ending ? undefined : pool.end())),
  };
}

/** A pool for the first way that the server takes. */
async function connect([way, ...others]: ClientConfig[]): Promise<pg.Pool> {
  const pool = new pg.Pool({
    ...way,
    application_name: "readback",
    connectionTimeoutMillis: 10_000,
    allowExitOnIdle: true,
  });
  // A lost connection fails the query that needs it, and the pool replaces it. Unheard, it would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  try {
    (await pool.connect()).release();
    return pool;
  } catch (error) {
    await pool.end();
    if (others.length > 0 && mayDependOnTls(error)) return connect(others);
    throw error;
  }
}

function drizzleOver(send: Send): Db {
  return dbOver(async (query, parameters, method) => {
    const { rows } = await send(postgresQuery(query, parameters));
    return { rows: method === "get" ? rows[0] : rows };
  });
}

async function pending(send: Send, database: string): Promise<ReturnType<typeof pendingMigrations>> {
  const table = await send(
    "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'readback_migrations'",
  );
  const applied = table.rowCount ? (await send("SELECT name FROM readback_migrations")).rows : [];
  return pendingMigrations(
    packagePath("db/migrations/postgres"),
    applied.map(({ name }) => String(name)),
    database,
  );
}

async function migrate(send: Send, database: string): Promise<void> {
  await send("CREATE TABLE IF NOT EXISTS readback_migrations (name text PRIMARY KEY)");
  for (const { name, sql } of await pending(send, database)) {
    await send(sql);
    await send({ text: "INSERT INTO readback_migrations VALUES ($1)", values: [name] });
  }
}
