import { Refusal } from "~/domain/refusal";

const TLS_FAULT = /CERT|CRL|SSL|TLS|UNABLE_TO_|INVALID_(CA|PURPOSE)/;

// SQLSTATE codes, and Node's own for the connection.
const FAULTS: [RegExp, string][] = [
  [
    /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOENT)$/,
    "it cannot be reached. Check that it is running, and the host and port in DATABASE_URL",
  ],
  [/^(ECONNRESET|EPIPE|08...|57P0[123]|25P03)$/, "the connection was lost. Try again"],
  [
    /^28000$/,
    "it does not let that user in this way. Check its pg_hba.conf, and the user and sslmode in DATABASE_URL",
  ],
  [/^28...$/, "it refused the user or password in DATABASE_URL"],
  [/^(3D000|3F000)$/, "that database or schema does not exist. Create it, and Readback will add its tables"],
  [/^42501$/, "its user lacks a permission. Make that user the owner of the database"],
  [/^42P07$/, "it already holds another program's tables. Give Readback a database of its own"],
  [/^25006$/, "it is read-only. Point DATABASE_URL at the primary"],
  [/^53100$/, "its disk is full. Free some space and try again"],
  [/^53300$/, "it has no connections left. Raise max_connections, or run fewer processes"],
  [/^55P03$/, "another write has held it for too long. Try again"],
  [/^NO_TLS$/, "it does not offer TLS. Turn ssl on there, or change sslmode in DATABASE_URL"],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID$/,
    "its certificate is for another host name. Use that name in DATABASE_URL",
  ],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID|REVOKED)$/, "its certificate is out of date or revoked. Renew it"],
  [
    /^ERR_O?SSL_/,
    "TLS could not be set up. Check its TLS settings, and any sslcert and sslkey in DATABASE_URL",
  ],
  [TLS_FAULT, "its certificate is not trusted. Name its authority's file with sslrootcert in DATABASE_URL"],
];

/** Turns a fault of the server or the connection into a message that says what to do. Anything else passes through. */
export function explainPostgresFault(error: unknown, database: string): unknown {
  if (!(error instanceof Error)) return error;
  const code = codeOf(error);
  if (code === "54000")
    return new Refusal("A name is too long for PostgreSQL to index. Shorten it to 2,000 bytes.");
  const advice = FAULTS.find(([pattern]) => pattern.test(code))?.[1];
  return advice ? new Refusal(`Cannot use ${database}: ${advice}.`, "unavailable") : error;
}

/** Whether the same connection might succeed with TLS turned on or off. A wrong password would not. */
export function mayDependOnTls(error: unknown): boolean {
  const code = error instanceof Error ? codeOf(error) : "";
  return ["28000", "ECONNRESET"].includes(code) || TLS_FAULT.test(code);
}

function codeOf(error: Error): string {
  if ("code" in error) return String(error.code);
  // The driver's own errors have no code.
  const { message } = error;
  if (/timeout/.test(message)) return "ETIMEDOUT";
  if (message.startsWith("SASL")) return "28P01";
  if (/does not support SSL|establishing an SSL/.test(message)) return "NO_TLS";
  return /^Connection terminated|not queryable/.test(message) ? "ECONNRESET" : "";
}
