import { Option } from "commander";
import { clamp } from "es-toolkit";
import { unreadSentences, withheldSentence } from "~/domain/export";
import { count, plural } from "~/domain/format";
import type { TrialFilter } from "~/domain/runs/trial-filter";
import { oneLine } from "~/domain/text";
import { type BriefTrial, type BriefTrials, trialsAfter } from "~/services/runs/trial-list";
import { catchUpFor } from "~/services/runs/trial-selection";
import type { Scope } from "~/services/scope";
import { type CommandSpec, wholeNumber } from "../command";
import { filterOf, type FilterOptions, filterOptions } from "../filter-options";
import { callApiJson, type Remote, serverOption } from "../remote/api-client";
import { columns } from "../terminal";

const LONGEST_API_PAGE = 1000;
const LONGEST_NAME = 80;

export default {
  usage: "trial list",
  summary: "list or search trials, with the filters of the Trials page",
  example: 'readback trial list --run refunds-v2 --verdict fail --search "gift card"',
  options: [
    ...filterOptions(),
    new Option("--limit <number>", "list at most this many").argParser(wholeNumber).default(100),
    serverOption(),
  ],
  async run({ options, scope, print }) {
    const { server, project, limit } = options;
    const filter = filterOf(options);
    const found = await (server
      ? pulled({ server, project }, filter, limit)
      : stored(await scope(), filter, limit));
    const { total = 0, items, withheld, archivedRuns, purgedRuns } = found;
    print({ total, withheld, archivedRuns, purgedRuns, items }, () =>
      [
        items.length > 0 &&
          columns([["Run", "Task", "Trial", "Status", "Steps", "Verdict", "Label"], ...items.map(rowOf)]),
        total > items.length
          ? `${count(items.length)} of ${plural(total, "trial")}. --limit lists more.`
          : `${plural(total, "trial")}.`,
        withheld > 0 && withheldSentence(withheld),
        ...unreadSentences(found),
      ]
        .filter(Boolean)
        .join("\n"),
    );
  },
} satisfies CommandSpec<FilterOptions & { limit: number; server?: string }>;

async function stored(scope: Scope, filter: TrialFilter, limit: number): Promise<BriefTrials> {
  await catchUpFor(scope, filter);
  return trialsAfter(scope, filter, { cursor: 0, limit, withTotal: true });
}

async function pulled(remote: Remote, filter: TrialFilter, limit: number): Promise<BriefTrials> {
  const pageAt = (cursor: string | null): Promise<BriefTrials> =>
    callApiJson(remote, "trials", {
      query: {
        ...filter,
        limit: clamp(limit, 1, LONGEST_API_PAGE),
        ...(cursor ? { cursor } : { withTotal: true }),
      },
    });
  const first = await pageAt(null);
  const items = [...first.items];
  for (let page = first; page.nextCursor && items.length < limit; ) {
    page = await pageAt(page.nextCursor);
    items.push(...page.items);
  }
  return { ...first, items: items.slice(0, limit) };
}

function rowOf({ run, task, trial, status, steps, purged, answer }: BriefTrial): string[] {
  return [
    oneLine(run ?? "", LONGEST_NAME),
    oneLine(task, LONGEST_NAME),
    String(trial),
    purged ? `${status}, purged` : status,
    count(steps),
    answer?.outcome ?? "",
    answer ? (answer.final ?? answer.finalState ?? "") : "owed by you",
  ];
}
