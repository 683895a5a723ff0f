import type { ReactNode } from "react";
import { Form, Link, useActionData, useLocation } from "react-router";
import type { Offer } from "~/services/join";
import type { Person } from "~/services/scope";
import { NameField, SubmitButton } from "../ui/field";
import { ActionError } from "../ui/notice";
import { SmallPage } from "../ui/page";
import { EmailField, NewPasswordField, ProviderButton } from "./fields";

export interface JoinScreenProps {
  /** Null: the link has been used, withdrawn or has expired. */
  offer: Offer | null;
  provider: string | null;
  signedIn: { email: string; person: Person | null } | null;
}

const FORM = "flex flex-col gap-4";

export function JoinScreen({ offer, provider, signedIn }: JoinScreenProps): ReactNode {
  const error = <ActionError result={useActionData()} />;
  const comeBack = new URLSearchParams({ next: useLocation().pathname });
  if (!offer) {
    return (
      <SmallPage title="This link no longer works">
        <p>
          It has been used, withdrawn or has expired. If you made your account with it, go on below. Otherwise
          ask for a new link.
        </p>
        <a href="/" className="button button-primary">
          {signedIn?.person ? `Continue as ${signedIn.person.name}` : "Sign in"}
        </a>
      </SmallPage>
    );
  }
  if (offer.kind === "password") {
    return (
      <SmallPage title="Choose a new password">
        <p className="text-muted wrap-anywhere">For {offer.email}. Your other browsers will be signed out.</p>
        <Form method="post" className={FORM}>
          <NewPasswordField label="New password" />
          {error}
          <SubmitButton intent="reset">Save and sign in</SubmitButton>
        </Form>
      </SmallPage>
    );
  }
  const invitation = offer.kind === "invitation" ? offer : undefined;
  const nameField = offer.kind === "first-owner" && <OwnerName localNames={offer.localNames} />;
  const mayAccept = invitation?.fitsVisitor ?? true;
  return (
    <SmallPage title={invitation ? `Welcome, ${invitation.person.name}` : "Create the first account"}>
      <p className="text-muted wrap-anywhere">
        {invitation
          ? `You are invited to the project “${invitation.project}” as ${invitation.role === "owner" ? "an" : "a"} ${invitation.role}.`
          : "You will own every project on this server, and can invite the others."}
      </p>
      {invitation && invitation.role !== "viewer" && (
        <p>
          You will read an AI agent’s attempts at its tasks, called trials. Each shows what the agent said it
          did beside what really changed. Say whether it passed or failed, and on a failure, what went wrong.
          Your answers are saved as you go.
        </p>
      )}
      {error}{" "}
      {signedIn ? (
        <>
          <p className="wrap-anywhere">
            You are signed in as {signedIn.email}.{!mayAccept && " This link is for somebody else."}
          </p>
          {mayAccept && (
            <Form method="post" className={FORM}>
              {nameField}
              <SubmitButton intent="accept">Join</SubmitButton>
            </Form>
          )}
          <Form method="post" action={`/sign-out?${comeBack}`} className={FORM}>
            <SubmitButton quiet>Sign out</SubmitButton>
          </Form>
        </>
      ) : invitation?.hasAccount ? (
        <Link to={`/sign-in?${comeBack}`} className="button button-primary">
          Sign in to accept
        </Link>
      ) : (
        <>
          <ProviderButton name={provider} />
          <Form method="post" className={FORM}>
            {nameField}
            <EmailField hint="You sign in with it. Nothing is sent to it." autoFocus={!nameField} />
            <NewPasswordField label="Choose a password" />
            <SubmitButton intent="create">Create account</SubmitButton>
          </Form>
        </>
      )}
    </SmallPage>
  );
}

function OwnerName({ localNames }: { localNames: string[] }): ReactNode {
  const carryOver = ` If you have reviewed here, use the same name and your labels stay yours: ${localNames.join(", ")}.`;
  return (
    <NameField
      label="Your name"
      hint={`It goes on your labels.${localNames.length > 0 ? carryOver : ""}`}
      autoFocus
    />
  );
}
