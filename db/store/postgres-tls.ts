// What sslmode and its companions mean in libpq. The driver reads them otherwise, so it never sees them.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import type { ClientConfig } from "pg";
import { Refusal } from "~/domain/refusal";

/** For each mode, whether each attempt to connect is encrypted. */
const ATTEMPTS = new Map([
  ["disable", [false]],
  ["allow", [false, true]],
  ["prefer", [true, false]],
  ["require", [true]],
  ["verify-ca", [true]],
  ["verify-full", [true]],
]);

/** The driver's own `ssl=`, which hosting services put in their addresses. */
const MODE_OF_SSL = new Map([
  ["true", "verify-full"],
  ["1", "verify-full"],
  ["no-verify", "require"],
  ["false", "disable"],
  ["0", "disable"],
]);

const USUAL_FILES = {
  sslrootcert: "root.crt",
  sslcrl: "root.crl",
  sslcert: "postgresql.crt",
  sslkey: "postgresql.key",
};

/** The ways to connect that an address allows, in the order in which to try them. */
export function waysToConnect(address: string): ClientConfig[] {
  const url = new URL(address);
  const given = new URLSearchParams(url.search);
  for (const name of ["ssl", "sslmode", "sslpassword", "sslnegotiation", ...Object.keys(USUAL_FILES)])
    url.searchParams.delete(name);
  const mode = modeOf(given);
  const attempts = ATTEMPTS.get(mode);
  if (!attempts)
    throw new Refusal(`The sslmode "${mode}" of DATABASE_URL is none of ${[...ATTEMPTS.keys()].join(", ")}.`);
  const direct = setting(given, "sslnegotiation") === "direct";
  if (direct && attempts.includes(false))
    throw new Refusal("In DATABASE_URL, sslnegotiation=direct needs sslmode=require or stricter.");
  const overSocket = /^(\/|%2f)/i.test(setting(given, "host", url.hostname) ?? "");
  return (overSocket ? [false] : attempts).map((encrypted) => ({
    connectionString: url.href,
    ssl: encrypted && tlsOptions(given, mode),
    sslnegotiation: encrypted && direct ? "direct" : "postgres",
  }));
}

function setting(given: URLSearchParams, name: string, orElse?: string): string | undefined {
  return given.get(name) || orElse || process.env[`PG${name.toUpperCase()}`] || undefined;
}

function modeOf(given: URLSearchParams): string {
  const ssl = given.get("ssl") ?? "";
  const mode = setting(given, "sslmode", MODE_OF_SSL.get(ssl) ?? ssl);
  if (setting(given, "sslrootcert") !== "system") return mode ?? "prefer";
  // Anybody can get a public authority's signature, so it is worth nothing without the name.
  if (mode && mode !== "verify-full")
    throw new Refusal("In DATABASE_URL, sslrootcert=system needs sslmode=verify-full.");
  return "verify-full";
}

function tlsOptions(given: URLSearchParams, mode: string): ConnectionOptions {
  const ca = setting(given, "sslrootcert") === "system" ? undefined : contentsOf(given, "sslrootcert");
  if (ca?.includes("CERTIFICATE-----") === false)
    throw new Refusal("The sslrootcert of DATABASE_URL holds no certificate in PEM form.");
  if (mode === "verify-ca" && !ca)
    throw new Refusal("In DATABASE_URL, sslmode=verify-ca needs sslrootcert=FILE, the authority to trust.");
  return {
    ca,
    crl: contentsOf(given, "sslcrl"),
    cert: contentsOf(given, "sslcert"),
    key: contentsOf(given, "sslkey"),
    passphrase: given.get("sslpassword") ?? undefined,
    // Given an authority, libpq checks the signature in every mode.
    rejectUnauthorized: mode === "verify-full" || ca !== undefined,
    ...(mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  };
}

/** libpq passes over a named file that is missing, and so checks nothing after a typing mistake. */
function contentsOf(given: URLSearchParams, name: keyof typeof USUAL_FILES): string | undefined {
  const usual = join(homedir(), ".postgresql", USUAL_FILES[name]);
  const file = setting(given, name) ?? (existsSync(usual) ? usual : undefined);
  try {
    return file && readFileSync(file, "utf8");
  } catch {
    throw new Refusal(`The ${name} of DATABASE_URL cannot be read: ${file}.`);
  }
}
