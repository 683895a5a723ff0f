import { join } from "node:path";
import { query as queryFile } from "../faults/disks";
import { refundTrials, writeJsonl } from "../support/refund-trials";
import { expect } from "./app";

export const query = (app, sql) => queryFile(join(app.dataDir, "readback.db"), sql);

/** Opens a round of three trials as the first of its reviewers. */
export async function startRound(app, reviewers = "Reviewer A", trials = refundTrials(3)) {
  app.cli("import", writeJsonl(app.dataDir, "week.jsonl", trials));
  app.cli(
    "round",
    "new",
    "Week 1",
    "--run",
    "week",
    "--sample",
    "random",
    "--size",
    String(trials.length),
    "--reviewers",
    reviewers,
  );
  const [[roundId]] = query(app, "SELECT id FROM rounds");
  const page = await app.open("Reviewer A", `/review?round=${roundId}`);
  await expect(page.getByText(`1 of ${trials.length}`, { exact: true })).toBeVisible();
  return page;
}

/** The path of what a page shows, as `app.open` takes it. */
export const pathOf = (page) => page.url().split("/p/default")[1];

export const noteField = (page) => page.getByRole("textbox", { name: "Note", exact: true });

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
