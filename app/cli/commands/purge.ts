import { Option } from "commander";
import { plural } from "~/domain/format";
import { disagreementWarning } from "~/domain/purged";
import { Refusal } from "~/domain/refusal";
import { purgeRun } from "~/services/backup/purge";
import { openDisputes } from "~/services/rounds/resolve";
import { requireRun } from "~/services/trials/runs";
import { type CommandSpec, UsageError } from "../command";

export default {
  usage: "purge",
  summary: "delete a run's transcripts and states, keeping its labels and figures",
  example: "readback purge --run refunds-v1 --yes",
  options: [
    new Option("--run <name>", "the run").makeOptionMandatory(),
    new Option("--yes", "confirm that this cannot be undone"),
    new Option("--abandon-disagreements", "go ahead although some are not resolved"),
  ],
  async run({ options, scope, print }) {
    const run = await requireRun(await scope(), options.run);
    const open = run.purgedAt === null ? (await openDisputes(await scope(), { runId: run.id })).length : 0;
    if (open > 0 && !options.abandonDisagreements)
      throw new Refusal(
        `${disagreementWarning(open)} Resolve ${open === 1 ? "it" : "them"} first, or add --yes --abandon-disagreements.`,
        "conflict",
      );
    if (!options.yes) throw new UsageError("A purge cannot be undone. Add --yes to go ahead.");
    const result = await purgeRun(await scope(), run.id, open);
    print(result, () =>
      run.purgedAt === null
        ? `Purged the transcripts of ${plural(result.trials, "trial")} in run "${result.run}".`
        : `Run "${result.run}" was purged before, and no transcript is left in it.`,
    );
  },
} satisfies CommandSpec<{ run: string; yes?: true; abandonDisagreements?: true }>;
