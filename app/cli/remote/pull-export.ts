import { Refusal } from "~/domain/refusal";
import type { Export, ExportRequest, Manifest } from "~/services/export/export";
import { callApi, type Remote } from "./api-client";

export type PulledExport = Pick<Export, "chunks" | "manifest" | "counts" | "leftOut">;

/** An export from a server. As with a local one, the rest is known once every chunk has been read. */
export async function pullExport(remote: Remote, { kind, ...request }: ExportRequest): Promise<PulledExport> {
  const query = { ...request, withManifest: true };
  const response = await callApi(remote, `export/${kind}`, { query });
  let received: Manifest | undefined;
  const brokeOff = new Refusal(
    `The export from ${remote.server} broke off, and is not whole. Run it again.`,
    "unavailable",
  );

  function manifest(): Manifest {
    if (!received) throw brokeOff;
    return received;
  }

  async function* chunks(): AsyncGenerator<string> {
    try {
      for await (const line of linesOf(response.setEncoding("utf8"))) {
        const piece = JSON.parse(line) as { text: string } | { manifest: Manifest };
        if ("text" in piece) yield piece.text;
        else received = piece.manifest;
      }
    } catch {
      throw brokeOff;
    }
    manifest();
  }

  return {
    chunks: chunks(),
    manifest: async () => manifest(),
    get counts() {
      return manifest().counts;
    },
    get leftOut() {
      return manifest().leftOut;
    },
  };
}

// Not readline, which reads on ahead of a slow disk and also ends a line at U+2028.
async function* linesOf(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let begun = "";
  for await (const text of texts) {
    const lines = text.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    yield* lines;
  }
}
