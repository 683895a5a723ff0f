import type { ReactNode } from "react";
import { useLoaderData } from "react-router";
import { z } from "zod";
import { AddVerdicts } from "~/components/graders/add-verdicts";
import { GraderTable } from "~/components/graders/grader-table";
import { LabelMore, TrustBar } from "~/components/graders/trust-advice";
import { useVisitor } from "~/components/layout/visitor";
import { ExportButton } from "~/components/trials/export-button";
import { Answer, NoTrials } from "~/components/ui/answer";
import { DialogButton } from "~/components/ui/dialog";
import { History } from "~/components/ui/history";
import { Page } from "~/components/ui/page";
import { PrimaryLink } from "~/components/ui/page-link";
import { ParamSelect } from "~/components/ui/param-select";
import { DIRECTIONS } from "~/domain/grader";
import { projectAction, queryLoader } from "~/server/handlers";
import { runJob } from "~/server/run-job";
import { graderHistory } from "~/services/graders/history";
import { type GraderLine, graderLines, runInView } from "~/services/reports/grader-overview";

const id = z.coerce.number().int();

export const loader = queryLoader(z.object({ run: id.optional() }), async ({ scope, query }) => {
  const { run, runs } = await runInView(scope, query.run);
  if (!run) return null;
  return {
    runId: run.id,
    runs,
    graders: await graderLines(scope, run),
    history: await graderHistory(scope.store.db, run.id),
  };
});

const schema = z.discriminatedUnion("intent", [
  z.object({ intent: z.enum(["main", "use"]), run: id, grader: id }),
  z.object({ intent: z.literal("remove"), run: id, grader: z.string() }),
  z.object({ intent: z.literal("undo"), run: id, changeId: id }),
  z.object({
    intent: z.literal("grade"),
    run: id,
    kind: z.enum(["state-check", "false-success"]),
    from: z.string().optional(),
  }),
  z.object({
    intent: z.literal("import"),
    run: id,
    grader: z.string(),
    file: z.file("Choose a file."),
    threshold: z.union([z.literal(""), z.coerce.number()]).default(""),
    direction: z.enum(DIRECTIONS).default("higher"),
  }),
]);

export const action = projectAction("owner", schema, async ({ scope, input }) => {
  const { intent, run } = input;
  if (intent === "grade")
    return { stored: await runJob("grade", scope, { run, kind: input.kind, from: input.from || undefined }) };
  if (intent === "import") {
    const { file, grader, threshold, direction } = input;
    const source = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    const cutoff = threshold === "" ? undefined : { threshold, direction };
    return { stored: await runJob("importVerdicts", scope, { run, grader, source, cutoff }) };
  }
  if (intent === "undo") await runJob("undoGraderChange", scope, run, input.changeId);
  else if (intent === "remove") await runJob("removeGrader", scope, run, input.grader);
  else await runJob("chooseVersion", scope, run, input.grader, intent);
  return { stored: null };
});

export default function Graders(): ReactNode {
  const shown = useLoaderData<typeof loader>();
  const { may } = useVisitor();
  const lead =
    "A grader passes or fails trials automatically. People’s labels show whether it can be trusted.";
  if (!shown) {
    return (
      <Page title="Graders" lead={lead}>
        <NoTrials>A grader’s verdicts usually come in with them.</NoTrials>
      </Page>
    );
  }
  const { runId, runs, graders, history } = shown;
  return (
    <Page
      title="Graders"
      lead={lead}
      actions={
        <>
          <ParamSelect label="Run" name="run" value={runId} options={runs} />
          <ExportButton filter={{ run: String(runId) }} kind="labels" />
          {may("owner") && (
            <DialogButton label="Add a grader" description="Bring a file of its passes and fails.">
              <AddVerdicts runId={runId} graders={graders} />
            </DialogButton>
          )}
        </>
      }
    >
      <MainGrader runId={runId} graders={graders} />
      {graders.length > 0 && <GraderTable runId={runId} graders={graders} />}
      <History history={history} hint="take back a change to this run’s graders" mayUndo={may("owner")}>
        <input type="hidden" name="run" value={runId} />
      </History>
    </Page>
  );
}

function MainGrader({ runId, graders }: { runId: number; graders: GraderLine[] }): ReactNode {
  const main = graders.find((grader) => grader.main && grader.scored > 0);
  if (!main) {
    return (
      <Answer says="No grader gives this run its pass rate yet.">
        {graders.some(({ scored }) => scored > 0)
          ? "An owner can make one of these the main grader."
          : "An owner can add one, from a file of verdicts or from those built in."}
      </Answer>
    );
  }
  const { advice, name } = main;
  const better = graders.find((grader) => grader.advice.verdict === "trust");
  const open = (
    <PrimaryLink to={`/graders/${main.id}?run=${runId}`}>See where it differs from people</PrimaryLink>
  );
  return (
    <Answer
      says={`The main grader, ${name}, ${STANDINGS[advice.verdict]}.`}
      next={<LabelMore advice={advice} runId={runId} otherwise={open} />}
    >
      {advice.verdict !== "label-more" && advice.reason} This run’s pass rate depends on it.
      {better && advice.verdict === "distrust" && ` ${better.name} can be trusted, and could take its place.`}
      {main.tnr && main.tpr && <TrustBar advice={advice} />}
    </Answer>
  );
}

const STANDINGS = {
  trust: "can be trusted",
  distrust: "should not be trusted",
  "label-more": "is not proven until people label more trials",
  undecided: "is not proven yet",
};
