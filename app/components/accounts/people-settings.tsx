import { type ReactNode, useState } from "react";
import { plural } from "~/domain/format";
import type { Member } from "~/services/accounts/members";
import { useVisitor } from "../layout/visitor";
import { Answer } from "../ui/answer";
import { Day } from "../ui/day";
import { NameField } from "../ui/field";
import { Notice } from "../ui/notice";
import { Panel } from "../ui/panel";
import { RoleField } from "./fields";
import { FormButton } from "./form-button";
import { MemberTable, type PeopleNews } from "./member-table";
import { ShownOnce } from "./shown-once";

export function PeopleSettings({ members, stalled }: { members: Member[]; stalled: string[] }): ReactNode {
  const { mode, may } = useVisitor();
  const [{ done, invitation }, setNews] = useState<PeopleNews>({});
  const adding = { className: "button button-primary", onSaved: setNews };
  return (
    <>
      {mode === "local" ? (
        <Answer
          says={
            members.length > 0
              ? `This project has ${plural(members.length, "reviewer")}, on this computer.`
              : "Nobody has reviewed in this project yet."
          }
          next={
            <FormButton
              {...adding}
              draft="new person"
              label="Add a reviewer"
              verb="Add"
              fields={{ intent: "add" }}
            >
              <NameField label="Name" />
            </FormButton>
          }
        >
          Here there are no passwords: each reviewer picks their name at the top right. To invite people on
          other computers, Readback has to be run for a team, as its team guide describes. Everybody keeps
          their labels.
        </Answer>
      ) : (
        <Answer
          says={whoIsIn(members)}
          next={
            may("owner") && (
              <FormButton
                {...adding}
                draft="invitation"
                label="Invite somebody"
                verb="Make a link"
                description="You get a link to send them. No mail is sent."
                fields={{ intent: "invite" }}
              >
                <NameField
                  label="Name"
                  hint="For somebody who is in the list already, use Invite on their row."
                />
                <RoleField chosen="reviewer" />
              </FormButton>
            )
          }
        >
          {whoIsMissing(members, may("owner"))}
        </Answer>
      )}
      {done && <Notice tone="good">{done}</Notice>}
      {invitation && (
        <ShownOnce label="Invitation link" secret={invitation.url}>
          Send this link to {invitation.name}. It works once, until <Day at={invitation.expiresAt} />, and is
          not shown again.
        </ShownOnce>
      )}
      {stalled.length > 0 && <Notice tone="warning">{stalled.join(" ")}</Notice>}
      {members.length > 0 && (
        <Panel title="People" flush>
          <MemberTable members={members} onSaved={setNews} />
        </Panel>
      )}
    </>
  );
}

function whoIsIn(members: Member[]): string {
  const joined = members.filter(({ role }) => role).length;
  const invited = members.filter(({ invitedAs }) => invitedAs).length;
  const who = joined === 1 ? "Only you can" : `${joined} people can`;
  return `${who} open this project${invited > 0 ? `, and ${plural(invited, "invitation")} ${invited === 1 ? "is" : "are"} waiting` : ""}.`;
}

function whoIsMissing(members: Member[], mayInvite: boolean): string | undefined {
  if (!mayInvite) return "An owner can invite others, and change roles.";
  if (!members.some(({ role, invitedAs, hasLabels }) => hasLabels && !role && !invitedAs)) return undefined;
  return "Some labels were given by people who cannot sign in. Invite them, or use Merge if a name is somebody’s earlier one.";
}
