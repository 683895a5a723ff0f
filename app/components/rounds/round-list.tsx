import type { ReactNode } from "react";
import { reviewPath } from "~/domain/addresses";
import { count, plural } from "~/domain/format";
import type { Group } from "~/services/rounds/agreement";
import type { RoundProgress } from "~/services/rounds/find-round";
import type { Drift } from "~/services/rounds/second-look";
import { useVisitor } from "../layout/visitor";
import { ResolveLink } from "../resolve/unresolved";
import { Answer } from "../ui/answer";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { EstimateText } from "../ui/figure";
import { Page } from "../ui/page";
import { ButtonLink, PageLink, PrimaryLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { DriftNotice } from "./drift-notice";
import { LabelLink } from "./round-answer";

interface RoundListProps {
  rounds: RoundProgress[];
  agreement: Group[];
  unresolved: number;
  drift: Drift;
}

const STATES = { reading: "Being read", complete: "Complete", closed: "Closed" };

export function RoundList({ rounds, agreement, unresolved, drift }: RoundListProps): ReactNode {
  const isOwner = useVisitor().may("owner");
  const agreementIn = new Map(agreement.map(({ roundId, percent: share }) => [roundId, share]));
  return (
    <Page
      title="Rounds"
      lead="A round is a sample of trials that people label pass or fail, without seeing any other answer."
      actions={
        <>
          <ButtonLink to="/agreement">Agreement</ButtonLink>
          {isOwner && <ButtonLink to="/labels/import">Import labels</ButtonLink>}
          {isOwner && rounds.length + unresolved > 0 && (
            <ButtonLink to="/rounds/new">Start a round</ButtonLink>
          )}
        </>
      }
    >
      <WhatWaits rounds={rounds} unresolved={unresolved} />
      <DriftNotice drift={drift} />
      {rounds.length > 0 && (
        <Panel title="All rounds" flush>
          <DataTable head={["Round", "Labelled", agreement.length > 0 && "Reviewers agreed", "State"]}>
            {rounds.map(({ id, name, createdAt, trials, reviewers, state, owed, stalled }) => {
              const share = agreementIn.get(id);
              return (
                <tr key={id}>
                  <td>
                    <PageLink className="link font-semibold wrap-anywhere" to={`/rounds/${id}`}>
                      {name}
                    </PageLink>
                    <p className="text-[13px] text-muted">
                      {plural(trials, "trial")} · <Day at={createdAt} />
                    </p>
                  </td>
                  <td className="basis-full">
                    {reviewers.map((reviewer) => (
                      <div key={reviewer.id} className="wrap-anywhere">
                        <bdi>{reviewer.name}</bdi>{" "}
                        <span className="whitespace-nowrap text-muted">
                          {count(reviewer.labelled)} of {count(reviewer.total)}
                        </span>
                      </div>
                    ))}
                  </td>
                  {agreement.length > 0 && <td>{share && <EstimateText value={share} />}</td>}
                  <td className="whitespace-nowrap">
                    {owed > 0 ? (
                      <PageLink to={reviewPath(null, { round: id })}>Waiting for you</PageLink>
                    ) : stalled.length > 0 ? (
                      <span className="text-warn">Stuck</span>
                    ) : (
                      STATES[state]
                    )}
                  </td>
                </tr>
              );
            })}
          </DataTable>
        </Panel>
      )}
    </Page>
  );
}

function WhatWaits({ rounds, unresolved }: Pick<RoundListProps, "rounds" | "unresolved">): ReactNode {
  const { may } = useVisitor();
  const mine = rounds.findLast(({ owed }) => owed > 0);
  const [latest] = rounds;
  if (mine) {
    return (
      <Answer says={`“${mine.name}” is waiting for your labels.`} next={<LabelLink round={mine} />}>
        {unresolved > 0 && (
          <p>
            After that, <PageLink to="/resolve">resolve {plural(unresolved, "disagreement")}</PageLink>.
          </p>
        )}
      </Answer>
    );
  }
  if (unresolved > 0) {
    return (
      <Answer
        says="People disagree on some trials."
        next={may("reviewer") && <ResolveLink count={unresolved} />}
      >
        Until they are resolved, those trials have no final label.
      </Answer>
    );
  }
  if (!latest) {
    return (
      <Answer
        says="There is no round yet."
        next={may("owner") && <PrimaryLink to="/rounds/new">Start a round</PrimaryLink>}
      >
        A weekly read of six trials takes twenty minutes. Give one round to two people to learn whether they
        agree.
      </Answer>
    );
  }
  return (
    <Answer
      says={
        rounds.some(({ state }) => state === "reading")
          ? "Others are still labelling. Nothing waits for you."
          : "Every round is finished."
      }
      next={<PrimaryLink to={`/rounds/${latest.id}`}>Open the latest</PrimaryLink>}
    />
  );
}
