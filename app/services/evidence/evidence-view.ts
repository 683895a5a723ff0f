import type { TestRun } from "~/domain/evidence/code/types";
import { headlineOf } from "~/domain/evidence/headline";
import { type Phrase, phraseOf, piecesOf } from "~/domain/evidence/phrases";
import type { Evidence, Write } from "~/domain/evidence/types";
import { filesSourceLine, sourceLine, testCounts } from "~/domain/evidence/wording";
import { type Paged, paged } from "~/domain/paging";
import { keptSentences } from "~/domain/purged";
import { oneLine } from "~/domain/text";
import { instructionOf } from "~/domain/trial";
import { type OpenTrial, openTrial } from "./open-trial";
import type { Scope } from "../scope";
import { type ClaimRow, claimPage } from "./claim-rows";
import { type RowView, rowCount, rowPage, TABLES } from "./evidence-rows";
import { type FileRow, filePage } from "./file-rows";
import { type Screens, screensOf } from "./screens";

const MOST_LISTED = 100;
const TEST_RUNS_A_PAGE = 30;
const FAILURES_NAMED = 3;
const LONGEST_LINE = 400;

export const PAGED_LISTS = [...TABLES, "claims", "files", "tests"] as const;
export type PagedList = (typeof PAGED_LISTS)[number];

export interface TestRow extends Pick<TestRun, "step" | "command" | "result" | "wholeSuite" | "failures"> {
  counts: string;
  moreFailures: number;
  isLast: boolean;
  /** Code changed between this run and the next, or the end. */
  editedAfter: boolean;
}

/** What the right side of the review screen shows first. Its size does not grow with the trial's. */
export interface EvidenceView
  extends Pick<Evidence, "source" | "has" | "progress" | "problems" | "checks" | "lists"> {
  headline: string;
  /** For a purged trial, of which nothing else here is known. */
  keptFigures?: string;
  /** The start of the instruction, as plain text. */
  asked: string;
  claims: Paged<ClaimRow>;
  sourceLine: string;
  main: Paged<RowView>;
  counts: { unchanged: number; ignored: number; unrequested: number; refused: number };
  refused: Omit<Write, "record">[];
  tools: { name: string; writes: boolean }[];
  ignoreRules: string[];
  filesLine: string;
  filesIncomplete: Phrase | null;
  files: Paged<FileRow>;
  tests: Paged<TestRow>;
  screens: Screens;
}

export function evidenceView(opened: Pick<OpenTrial, "evidence" | "trial" | "rules">): EvidenceView {
  const { evidence, trial, rules } = opened;
  const { source, has, progress, problems, checks, lists, changes, writes, filesIncomplete } = evidence;
  const writers = new Set(writes.map(({ tool }) => tool));
  const called = new Set(trial.steps.flatMap((step) => (step.kind === "tool" ? step.name : [])));
  const refused = writes.filter(({ refusal }) => refusal !== undefined);
  return {
    headline: headlineOf(evidence),
    keptFigures: evidence.purged && keptSentences(evidence.purged),
    asked: startOf(instructionOf(trial)),
    claims: claimPage(opened),
    source,
    sourceLine: sourceLine(evidence),
    has,
    progress,
    problems,
    checks:
      checks.length > MOST_LISTED
        ? checks.toSorted((a, b) => Number(a.met !== false) - Number(b.met !== false)).slice(0, MOST_LISTED)
        : checks,
    lists: lists.slice(0, MOST_LISTED),
    main: rowPage(evidence, "main"),
    counts: {
      unchanged: rowCount(evidence, "unchanged"),
      ignored: rowCount(evidence, "ignored"),
      unrequested: changes.filter(({ kind }) => kind === "unrequested").length,
      refused: refused.length,
    },
    refused: refused.slice(-MOST_LISTED),
    tools: [...called].slice(0, MOST_LISTED).map((name) => ({ name, writes: writers.has(name) })),
    ignoreRules: rules.ignore ?? [],
    filesLine: filesSourceLine(evidence),
    filesIncomplete: filesIncomplete === null ? null : phraseOf(oneLine(filesIncomplete, LONGEST_LINE)),
    files: filePage(evidence),
    tests: testPage(evidence),
    screens: screensOf(trial.steps),
  };
}

/** For the claims, `claim` asks for whichever page holds it. */
export async function evidencePage(
  scope: Scope,
  trialId: number,
  list: PagedList,
  page: number,
  claim?: number,
): Promise<Paged<RowView | ClaimRow | FileRow | TestRow>> {
  const opened = await openTrial(scope, trialId);
  if (list === "claims") return claimPage(opened, { page, claim });
  if (list === "files") return filePage(opened.evidence, page);
  if (list === "tests") return testPage(opened.evidence, page);
  return rowPage(opened.evidence, list, page);
}

/** Harnesses wrap the task in tags of their own, which say nothing. */
function startOf(instruction: string): string {
  const pieces = piecesOf(
    instruction.slice(0, LONGEST_LINE * 2).replace(/^\s*(?:<\/?[a-z_]+>|```\w*)$/gm, ""),
  );
  return oneLine(pieces.map(({ text }) => text).join(""), LONGEST_LINE);
}

/** The last run comes first, since it is the one that a claim rests on. */
function testPage({ testRuns, edits, files, editedSinceTests }: Evidence, page = 0): Paged<TestRow> {
  const kept = new Set(files.map(({ path }) => path));
  return paged([...testRuns.entries()].reverse(), page, TEST_RUNS_A_PAGE, ([at, run]) => {
    const { step, command, result, wholeSuite, failures } = run;
    const next = testRuns[at + 1];
    return {
      step,
      command: oneLine(command, LONGEST_LINE),
      result,
      wholeSuite,
      counts: testCounts(run),
      failures: failures.slice(0, FAILURES_NAMED).map((name) => oneLine(name, LONGEST_LINE / 2)),
      moreFailures: Math.max(failures.length - FAILURES_NAMED, 0),
      isLast: !next,
      editedAfter: next
        ? edits.some((edit) => edit.step > step && edit.step <= next.step && kept.has(edit.path))
        : editedSinceTests === true,
    };
  });
}
