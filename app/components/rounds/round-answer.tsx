import type { ReactNode } from "react";
import { reviewPath } from "~/domain/addresses";
import { count, plural } from "~/domain/format";
import { rateSentence } from "~/domain/rounds/round-words";
import type { RoundProgress } from "~/services/rounds/find-round";
import type { RoundView } from "~/services/rounds/round-view";
import { useVisitor } from "../layout/visitor";
import { ResolveLink } from "../resolve/unresolved";
import { Answer } from "../ui/answer";
import { Details } from "../ui/details";
import { EstimateFigure, Figure, Figures } from "../ui/figure";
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
  const { tally, cases, revisions, toResolve, leftOut } = results;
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
      tally.grader?.mistakes && (
        <PrimaryLink to={`/graders?run=${round.runIds[0]}`}>Check the grader</PrimaryLink>
      )
    );
  const waiting = waitingFor.length > 0;
  return (
    <>
      <Answer
        says={waiting ? `Waiting for ${waitingFor.map(({ name }) => name).join(", ")}.` : tally.people}
        next={may("reviewer") && next}
      >
        {waiting && (
          <p>
            {reviewers.some((reviewer) => reviewer.id === person.id) && "Your part is done. "}
            {cases.some(({ final }) => final)
              ? tally.people
              : "A trial has no final label until everyone has labelled it."}
          </p>
        )}
        {leftOut > 0 && <p>Left out: {plural(leftOut, "trial")} that you are labelling in another round.</p>}
        {revisions.length > 0 && (
          <p>These are the round’s own labels. The cases say which were revised later.</p>
        )}
      </Answer>
      <RoundFigures roundId={id} results={results} />
    </>
  );
}

function RoundFigures({
  roundId,
  results,
}: {
  roundId: number;
  results: NonNullable<RoundView["results"]>;
}): ReactNode {
  const {
    tally: { grader },
    rate,
    noRateBecause,
    design,
    agreement,
  } = results;
  const { n, percent: same } = agreement.summary;
  const method = design && (
    <Details summary={rate ? "How this is computed" : "How the trials were chosen"}>
      <p>{design}</p>
      <p className="empty:hidden">{rate ? rateSentence(rate) : noRateBecause}</p>
    </Details>
  );
  if (!grader && !rate && !same) return method;
  return (
    <Figures method={method}>
      {grader && (
        <Figure label="The grader agreed on" meaning={grader.mistakes}>
          {count(grader.agreed)} of {count(grader.of)}
        </Figure>
      )}
      {same && (
        <Figure
          label="The reviewers agreed on"
          meaning={<PageLink to={`/agreement?round=${roundId}`}>Is that enough?</PageLink>}
        >
          {count(Math.round(same.estimate * n))} of {count(n)}
        </Figure>
      )}
      {rate && (
        <EstimateFigure
          label={`Of all ${count(Math.round(rate.N))} trials, people would pass`}
          value={rate}
          reason={rate.reasons.estimate}
        />
      )}
    </Figures>
  );
}
