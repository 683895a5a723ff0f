import { Option } from "commander";
import { compareDocument } from "~/services/reports/compare-document";
import { compareReport, regressionIn } from "~/services/reports/compare-report";
import { requireRun } from "~/services/trials/runs";
import { type CommandSpec, wholeNumber } from "../command";
import { printReport, type ReportOptions, reportOptions } from "../report-output";
import { printNotice } from "../terminal";

export default {
  usage: "report compare <before> <after>",
  summary: "two runs on their shared tasks: what differs, the change in pass^k, and the tasks that flipped",
  example: "readback report compare refunds-v1 refunds-v2",
  options: [
    new Option("--max-k <k>", "the largest k to report").argParser(wholeNumber).default(2000),
    new Option(
      "--fail-on-regression",
      "exit with 1 if the pass rate fell by more than noise, or far more trials crashed",
    ),
    ...reportOptions(),
  ],
  async run(call) {
    const scope = await call.scope();
    const [before = "", after = ""] = call.args;
    const report = await compareReport(
      scope,
      await requireRun(scope, before),
      await requireRun(scope, after),
      {
        whole: true,
        maxK: call.options.maxK,
      },
    );
    await printReport(call, report, () => compareDocument(report));
    const regression = call.options.failOnRegression && regressionIn(report);
    if (!regression) return undefined;
    printNotice(`Failed. ${regression}`);
    return "failed";
  },
} satisfies CommandSpec<ReportOptions & { maxK: number; failOnRegression?: true }>;
