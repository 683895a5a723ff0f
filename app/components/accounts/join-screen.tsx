import { type ReactNode, useState } from "react";
import { Link, useLocation } from "react-router";
import type { Offer } from "~/services/join";
import type { Person } from "~/services/scope";
import { SaveForm } from "../saving/save-form";
import { NameField, SelectField, SubmitButton } from "../ui/field";
import { SmallPage } from "../ui/page";
import { Entrance, ProviderButton, SignOut, type WayIn } from "./entrance";
import { EmailField, NewPasswordField } from "./fields";
import { ROLE_WORDS } from "./role-words";

export interface JoinScreenProps {
  /** Null: the link has been used, withdrawn or has expired. */
  offer: Offer | null;
  wayIn: WayIn;
  signedIn: { email: string; person: Person | null } | null;
}

type Admission = Exclude<Offer, { kind: "password" }>;

const FORM = "flex flex-col gap-4";

export function JoinScreen({ offer, wayIn, signedIn }: JoinScreenProps): ReactNode {
  if (!offer) {
    return (
      <SmallPage title="This link no longer works">
        <p>It has been used, withdrawn or has expired. If you have no account yet, ask for a new link.</p>
        <a href="/" className="button button-primary">
          {signedIn?.person ? `Continue as ${signedIn.person.name}` : "Sign in"}
        </a>
      </SmallPage>
    );
  }
  if (offer.kind === "password") {
    return (
      <Entrance title="Choose a new password" wayIn={wayIn}>
        <p className="text-muted wrap-anywhere">For {offer.email}. Your other browsers will be signed out.</p>
        <SaveForm draft={false} className={FORM}>
          <NewPasswordField label="New password" />
          <SubmitButton intent="reset">Save and sign in</SubmitButton>
        </SaveForm>
      </Entrance>
    );
  }
  return (
    <Entrance
      title={offer.kind === "invitation" ? `Welcome, ${offer.person.name}` : "Become the first owner"}
      wayIn={wayIn}
    >
      <p className="wrap-anywhere">{purposeOf(offer)}</p>
      {signedIn ? (
        <Accept offer={offer} {...signedIn} />
      ) : (
        <NewAccount offer={offer} provider={wayIn.provider} />
      )}
    </Entrance>
  );
}

function purposeOf(offer: Admission): string {
  if (offer.kind === "first-owner")
    return "You will own every project on this server, and can invite the others.";
  const work =
    offer.role === "viewer"
      ? "You can read an AI agent’s attempts at its tasks, and the reports on them."
      : "You will read an AI agent’s attempts at its tasks, called trials, and say whether each passed or failed.";
  return `You are invited to the project “${offer.project}” as ${ROLE_WORDS[offer.role].one}. ${work}`;
}

function Accept({
  offer,
  email,
  person,
}: {
  offer: Admission;
  email: string;
  person: Person | null;
}): ReactNode {
  const invited = offer.kind === "invitation" ? offer : undefined;
  const fits = invited?.fitsVisitor ?? true;
  const takesOver = invited && person && person.id !== invited.person.id;
  return (
    <>
      <p className="text-muted wrap-anywhere">
        You are signed in as {person ? `${person.name} (${email})` : email}.{" "}
        {!fits && "This link is for somebody else."}
        {fits &&
          takesOver &&
          `Join only if this link is for you: what ${invited.person.name} has in this project becomes yours.`}
      </p>
      {fits && (
        <SaveForm draft={false} className={FORM}>
          {offer.kind === "first-owner" && !person && <OwnerName localNames={offer.localNames} />}
          <SubmitButton intent="accept">Join</SubmitButton>
        </SaveForm>
      )}
      <SignOut next={useLocation().pathname} />
    </>
  );
}

function NewAccount({ offer, provider }: { offer: Admission; provider: string | null }): ReactNode {
  const signIn = `/sign-in?${new URLSearchParams({ next: useLocation().pathname })}`;
  if (offer.kind === "invitation" && offer.hasAccount) {
    return (
      <Link to={signIn} className="button button-primary">
        Sign in to accept
      </Link>
    );
  }
  return (
    <>
      <ProviderButton name={provider} />
      <SaveForm draft={false} className={FORM}>
        {offer.kind === "first-owner" && <OwnerName localNames={offer.localNames} />}
        <EmailField
          hint="You sign in with it. Nothing is sent to it."
          autoFocus={offer.kind === "invitation"}
        />
        <NewPasswordField label="Choose a password" />
        <SubmitButton intent="create">Create account</SubmitButton>
      </SaveForm>
      {offer.kind === "invitation" && (
        <p className="text-muted">
          Have an account here already?{" "}
          <Link to={signIn} className="link">
            Sign in to accept
          </Link>
          .
        </p>
      )}
    </>
  );
}

/** A name that is typed again comes out differently, and the labels would stay with the old one. */
function OwnerName({ localNames }: { localNames: string[] }): ReactNode {
  const [earlier, setEarlier] = useState("");
  const names = localNames.map((name) => ({ id: name, name: `Yes, as ${name}` }));
  return (
    <>
      {names.length > 0 && (
        <SelectField
          label="Have you reviewed here before?"
          hint={
            earlier
              ? "Those labels stay yours. You can change the name later."
              : "If so, choose that name, and its labels stay yours."
          }
          name={earlier ? "name" : undefined}
          none="No, I am new here"
          options={names}
          value={earlier}
          onChange={({ target }) => setEarlier(target.value)}
          autoFocus
        />
      )}
      {!earlier && (
        <NameField label="Your name" hint="It goes on your labels." autoFocus={names.length === 0} />
      )}
    </>
  );
}
