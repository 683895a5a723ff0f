import { Option } from "commander";
import { deriveFacts } from "~/services/evidence/facts";
import { roundDocument } from "~/services/reports/round-document";
import { roundReport } from "~/services/reports/round-report";
import { requireRound } from "~/services/rounds/find-round";
import type { CommandSpec } from "../command";
import { printReport, reportOptions, type ReportOptions } from "../report-output";
import { serverOrigin } from "../start-server";

export default {
  usage: "report round <name>",
  summary: "a round's summary, pass rate, top problems and cases, to share",
  example: "readback report round week-1 --out week-1.html",
  options: [
    new Option(
      "--public-url <url>",
      "where the report's links lead; by default, to the team server or else this computer",
    )
      .env("READBACK_PUBLIC_URL")
      .argParser(serverOrigin),
    ...reportOptions(),
  ],
  async run(call) {
    const { publicUrl: origin, mask } = call.options;
    const scope = await call.scope();
    const round = await requireRound(scope, call.args[0] ?? "");
    await deriveFacts(scope.store, round.design.runIds);
    const report = await roundReport(scope, round.id, { origin, mask });
    await printReport(call, report, () => roundDocument(report));
  },
} satisfies CommandSpec<ReportOptions & { publicUrl?: string }>;
