import { z } from "zod";
import { endpoint, operation } from "~/server/api/endpoint";
import { roundReport } from "~/services/reports/round-report";

export const loader = endpoint({
  GET: operation({
    summary: "A round's summary, pass rate, top problems and cases",
    query: z.object({
      round: z.string().describe("The round's name"),
      mask: z
        .stringbool()
        .optional()
        .describe("False leaves keys, email addresses, phone and card numbers in"),
    }),
    returns: z.looseObject({}),
    run: ({ scope, query, url }) => roundReport(scope, query.round, { origin: url.origin, mask: query.mask }),
  }),
});

export const action = loader;
