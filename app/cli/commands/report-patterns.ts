import { Option } from "commander";
import { idsOf } from "~/domain/ids";
import { deriveFacts } from "~/services/evidence/facts";
import { patternDocument } from "~/services/reports/pattern-document";
import { patternReport } from "~/services/runs/pattern-report";
import { requireRun } from "~/services/trials/runs";
import type { CommandSpec } from "../command";
import { printReport, type ReportOptions, reportOptions } from "../report-output";

export default {
  usage: "report patterns",
  summary: "what goes wrong in a run, from its records alone, and what changed since another",
  example: "readback report patterns --run refunds-v2 --against refunds-v1",
  options: [
    new Option("--run <name>", "the run").makeOptionMandatory(),
    new Option("--against <name>", "an earlier run: what is new, has grown or is gone"),
    ...reportOptions(),
  ],
  async run(call) {
    const scope = await call.scope();
    const run = await requireRun(scope, call.options.run);
    const against =
      call.options.against === undefined ? undefined : await requireRun(scope, call.options.against);
    await deriveFacts(scope.store, idsOf(against ? [run, against] : [run]));
    const report = await patternReport(scope, run, against);
    await printReport(call, report, () => patternDocument(report));
  },
} satisfies CommandSpec<ReportOptions & { run: string; against?: string }>;
