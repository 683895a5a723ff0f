import type { ReactNode } from "react";
import { reviewPath } from "~/domain/addresses";
import { count, percent, plural } from "~/domain/format";
import { rateSentence } from "~/domain/rounds/round-words";
import type { RoundProgress } from "~/services/rounds/find-round";
import type { RoundView } from "~/services/rounds/round-view";
import { useVisitor } from "../layout/visitor";
import { ResolveLink } from "../resolve/unresolved";
import { Answer } from "../ui/answer";
import { Details } from "../ui/details";
import { between, EstimateFigure, Figure, Figures } from "../ui/figure";
import { PageLink, PrimaryLink } from "../ui/page-link";

type Results = NonNullable<RoundView["results"]>;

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
  const measured = waiting ? null : rateWords(results);
  const found = measured?.says ?? results.failures;
  return (
    <>
      <Answer
        says={
          waiting ? `Waiting for ${waitingFor.map(({ name }) => name).join(", ")}.` : found || tally.people
        }
        next={may("reviewer") && next}
      >
        {waiting && (
          <p>
            {reviewers.some((reviewer) => reviewer.id === person.id) && "Your part is done. "}
            {!results.failures && "A trial has no final label until everyone has labelled it."}
          </p>
        )}
        {measured?.range && <p>{measured.range}</p>}
        {results.failures && (
          <p>
            {tally.people} {results.sample && NOT_A_RATE[results.sample]}
          </p>
        )}
        {leftOut > 0 && <p>Left out: {plural(leftOut, "trial")} that you are labelling in another round.</p>}
        {revisions.length > 0 && (
          <p>These are the round’s own labels. The cases say which were revised later.</p>
        )}
      </Answer>
      <RoundFigures roundId={id} results={results} withRate={!measured} />
    </>
  );
}

const SOUGHT_FAILURES =
  "The round sought out failures, so these counts do not say how often the agent fails.";
const NOT_A_RATE = {
  weekly: SOUGHT_FAILURES,
  failures: SOUGHT_FAILURES,
  picked: "They were picked, so these counts do not say how often the agent fails.",
  measure: "Some kinds of trial were drawn more often, which the pass rate allows for.",
  random: "",
};

/** The answer of a round that was drawn to find a pass rate, once it has one. */
function rateWords({ sample, rate }: Results): { says: string; range?: string } | null {
  if ((sample !== "random" && sample !== "measure") || !rate || rate.estimate === null) return null;
  const share = `${percent(rate.estimate)} of all ${plural(Math.round(rate.N), "trial")}`;
  return rate.low < rate.high
    ? { says: `People would pass about ${share}.`, range: `The true share is probably ${between(rate)}.` }
    : { says: `People passed ${share}.` };
}

function RoundFigures({
  roundId,
  results,
  withRate,
}: {
  roundId: number;
  results: Results;
  withRate: boolean;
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
  if (!grader && !(rate && withRate) && !same) return method;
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
      {rate && withRate && (
        <EstimateFigure
          label={`Of all ${count(Math.round(rate.N))} trials, people would pass`}
          value={rate}
          reason={rate.reasons.estimate}
        />
      )}
    </Figures>
  );
}
