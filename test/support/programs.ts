// What tests against other people's servers need: the program, a port and a certificate.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";

export function findProgram(name: string, alsoIn: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...alsoIn];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Writes NAME.crt and NAME.key, for `localhost`. It signs itself, unless an earlier one is named as its issuer. */
export function makeCertificate(folder: string, name: string, issuer?: string) {
  const request = `req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=${name}
    -addext subjectAltName=DNS:localhost -keyout ${name}.key -out ${name}.crt
    ${issuer ? `-CA ${issuer}.crt -CAkey ${issuer}.key` : ""}`;
  execFileSync("openssl", request.trim().split(/\s+/), { cwd: folder, stdio: "pipe" });
  return { cert: join(folder, `${name}.crt`), key: join(folder, `${name}.key`) };
}
