import type { ReactNode } from "react";
import { plural } from "~/domain/format";
import type { Member } from "~/services/accounts/members";
import { useVisitor } from "../layout/visitor";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { NameField, SelectField } from "../ui/field";
import { PageLink } from "../ui/page-link";
import { ConfirmButton } from "./confirm-button";
import { RoleField } from "./fields";
import { FormButton } from "./form-button";
import { ROLE_WORDS } from "./role-words";

/** What a change on the People page has to say. */
export interface PeopleNews {
  done?: string;
  invitation?: { name: string; url: string; expiresAt: number };
}

interface RowProps {
  member: Member;
  /** Everybody in the project. */
  members: Member[];
  onSaved: (news: PeopleNews) => void;
}

const MAIN = "button button-small";
const RARE = "py-1 text-[13px] text-muted hover:text-ink hover:underline";

export function MemberTable({ members, onSaved }: Omit<RowProps, "member">): ReactNode {
  const { mode, may, person } = useVisitor();
  const team = mode === "team";
  return (
    <DataTable head={["Name", team && "Access", "Owes"]} actions={may("owner") && "Actions"}>
      {members.map((member) => (
        <tr key={member.id}>
          <td className="wrap-anywhere">
            <bdi className="font-medium">{member.name}</bdi>{" "}
            {member.id === person.id && <span className="chip">You</span>}
            {member.email && <div className="text-xs text-muted">{member.email}</div>}
          </td>
          {team && <td>{accessOf(member)}</td>}
          <td>
            {member.owes > 0 ? (
              <PageLink to="/rounds">{plural(member.owes, "label")}</PageLink>
            ) : (
              <span className="text-muted">Nothing</span>
            )}
          </td>
          {may("owner") && (
            <td>
              <div className="flex flex-wrap items-center gap-x-4 gap-y-1 sm:justify-end md:flex-nowrap">
                <Corrections member={member} members={members} onSaved={onSaved} />
                <Removal member={member} members={members} onSaved={onSaved} />
                {team && <Admission member={member} members={members} onSaved={onSaved} />}
              </div>
            </td>
          )}
        </tr>
      ))}
    </DataTable>
  );
}

function accessOf({ role, invitedAs, invitedUntil, hasAccount }: Member): ReactNode {
  if (role) return ROLE_WORDS[role].name;
  if (!invitedUntil) return <span className="text-muted">{hasAccount ? "Removed" : "Not invited"}</span>;
  return (
    <span>
      Invited as {invitedAs}, until <Day at={invitedUntil} />
    </span>
  );
}

/** What an owner's leaving would end, if anything. */
function invitationsAtStake(ownerId: number, members: Member[]): string {
  const names = members.filter(({ invitedBy }) => invitedBy === ownerId).map(({ name }) => name);
  if (names.length === 0) return "";
  return ` An invitation works only while its maker is an owner, so ${new Intl.ListFormat("en-GB").format(names)} would need a new link.`;
}

function Admission({ member, members, onSaved }: RowProps): ReactNode {
  const { id, name, role, invitedAs, suggestedRole } = member;
  const isMe = useVisitor().person.id === id;
  const own = isMe ? "This is your own role. If you give it up, only another owner can give it back." : "";
  return role ? (
    <FormButton
      label="Change role"
      subject={`of ${name}`}
      verb="Change role"
      description={own + invitationsAtStake(id, members)}
      className={MAIN}
      fields={{ intent: "role", personId: id }}
      onSaved={onSaved}
    >
      <RoleField chosen={role} />
    </FormButton>
  ) : (
    <FormButton
      label={invitedAs ? "New link" : "Invite"}
      subject={invitedAs ? `for ${name}` : name}
      verb="Make a link"
      description={invitedAs ? "The link that they have stops working." : "You get a link to send them."}
      className={MAIN}
      fields={{ intent: "invite", name }}
      onSaved={onSaved}
    >
      <RoleField chosen={invitedAs ?? suggestedRole} />
    </FormButton>
  );
}

function Removal({ member, members, onSaved }: RowProps): ReactNode {
  const { id, name, role, invitedAs, owes, hasLabels } = member;
  const shared = { className: RARE, fields: { intent: "remove", personId: id }, onSaved };
  const handOver =
    owes > 0
      ? ` They still owe ${plural(owes, "label")}, which you can hand to somebody else on the round’s page.`
      : "";
  if (role) {
    const consequence = `Their access and their API tokens end at once. Their labels stay.${handOver}${invitationsAtStake(id, members)}`;
    return <ConfirmButton {...shared} verb="Remove" name={name} consequence={consequence} />;
  }
  if (invitedAs) {
    const consequence = `The link stops working.${handOver}`;
    return (
      <ConfirmButton
        {...shared}
        verb="Withdraw"
        name={`the invitation of ${name}`}
        consequence={consequence}
      />
    );
  }
  return (
    !hasLabels && (
      <ConfirmButton
        {...shared}
        verb="Remove"
        name={name}
        fields={{ intent: "remove-reviewer", name }}
        consequence="They leave this list and every round."
      />
    )
  );
}

function Corrections({ member: { id, name, hasAccount }, members, onSaved }: RowProps): ReactNode {
  const others = members.filter((other) => other.id !== id);
  const shared = { subject: name, className: RARE, onSaved };
  return (
    <>
      <FormButton
        {...shared}
        verb="Rename"
        description="The new name shows on all that they did. A file with the old name still means them."
        fields={{ intent: "rename", name }}
        draft={`rename person ${id}`}
      >
        <NameField label="New name" name="to" defaultValue={name} />
      </FormButton>
      {!hasAccount && others.length > 0 && (
        <FormButton
          {...shared}
          verb="Merge"
          description="For one person under two names. Their labels, notes and trials become the other’s, and this name goes. It cannot be undone."
          fields={{ intent: "merge", name }}
          draft={`merge person ${id}`}
        >
          <SelectField
            label="Into"
            name="to"
            required
            none="Choose…"
            options={others.map((other) => other.name)}
          />
        </FormButton>
      )}
    </>
  );
}
