import type { ReactNode } from "react";
import { reviewPath } from "~/domain/addresses";
import { plural } from "~/domain/format";
import { rateSentence } from "~/domain/rounds/round-words";
import type { RoundProgress } from "~/services/rounds/find-round";
import type { RoundView } from "~/services/rounds/round-view";
import { useVisitor } from "../layout/visitor";
import { ResolveLink } from "../resolve/unresolved";
import { Answer } from "../ui/answer";
import { Details } from "../ui/details";
import { PageLink, PrimaryLink } from "../ui/page-link";

export function LabelLink({ round: { id, owed } }: { round: RoundProgress }): ReactNode {
  return <PrimaryLink to={reviewPath(null, { round: id })}>Label {plural(owed, "trial")}</PrimaryLink>;
}

/** Whom a round waits for, or else what people found in it, and what to do next. */
export function RoundAnswer({ round }: { round: RoundView }): ReactNode {
  const { may, person } = useVisitor();
  const { id, state, reviewers, results } = round;
  if (!results) {
    return (
      <Answer says="This round is waiting for your labels." next={<LabelLink round={round} />}>
        The results stay hidden until you have labelled your trials, so that your labels are your own.
      </Answer>
    );
  }
  const { findings, rate, noRateBecause, cases, revisions, agreement, toResolve, leftOut } = results;
  const waitingFor = state === "reading" ? reviewers.filter(({ labelled, total }) => labelled < total) : [];
  const untagged = cases.some(
    ({ final, labels }) => final === "fail" && labels.every(({ modes }) => modes.length === 0),
  );
  const next =
    toResolve > 0 ? (
      <ResolveLink count={toResolve} within={{ roundId: id }} />
    ) : untagged ? (
      <PrimaryLink to="/modes/sort">Name what went wrong</PrimaryLink>
    ) : (
      cases.some(({ graderAgreed }) => graderAgreed === false) && (
        <PrimaryLink to={`/graders?run=${round.runIds[0]}`}>Check the grader</PrimaryLink>
      )
    );
  const waiting = waitingFor.length > 0;
  return (
    <Answer
      says={waiting ? `Waiting for ${waitingFor.map(({ name }) => name).join(", ")}.` : findings}
      next={may("reviewer") && next}
    >
      {waiting && (
        <p>
          {reviewers.some((reviewer) => reviewer.id === person.id) && "Your part is done. "}
          {cases.some(({ final }) => final)
            ? findings
            : "A trial has no final label until everyone has labelled it."}
        </p>
      )}
      {agreement.pairs.length > 0 && (
        <p>
          {agreement.finding} {agreement.reading}{" "}
          <PageLink to={`/agreement?round=${id}`}>See agreement</PageLink>
        </p>
      )}
      {leftOut > 0 && <p>Left out: {plural(leftOut, "trial")} that you are labelling in another round.</p>}
      {revisions.length > 0 && (
        <p>These are the round’s own labels. The cases say which were revised later.</p>
      )}
      {rate && <p>{rateSentence(rate)}</p>}
      {results.design && (
        <Details summary="How the trials were chosen">
          <p>
            {results.design} {noRateBecause}
          </p>
        </Details>
      )}
    </Answer>
  );
}
