import type { ReactNode } from "react";
import { useLocation } from "react-router";
import { SaveForm } from "../saving/save-form";
import { SubmitButton } from "../ui/field";
import { Notice } from "../ui/notice";
import { SmallPage } from "../ui/page";
import { useBrowserValue } from "../ui/use-browser-value";

export interface WayIn {
  /** The only address from which the server takes a form. */
  origin: string;
  /** The name of the single sign-on provider. */
  provider: string | null;
  /** Why the provider sent the visitor back. */
  fault: string | null;
}

/** A page for signing in or joining. Behind a proxy, only the browser knows under which address it was opened. */
export function Entrance({
  title,
  wayIn: { origin, fault },
  children,
}: {
  title: string;
  wayIn: WayIn;
  children: ReactNode;
}): ReactNode {
  const { pathname, search } = useLocation();
  const opened = useBrowserValue(
    () => location.origin,
    () => origin,
  );
  if (opened === origin) {
    return (
      <SmallPage title={title}>
        {fault && <Notice tone="error">{fault}</Notice>}
        {children}
      </SmallPage>
    );
  }
  return (
    <SmallPage title="Readback is at another address">
      <p className="wrap-anywhere">
        You opened {opened}, but signing in works only at {origin}.
      </p>
      <a className="button button-primary" href={origin + pathname + search}>
        Continue there
      </a>
      <p className="text-xs text-muted">
        If that does not open, ask whoever runs Readback to set its public address to the one that you used.
      </p>
    </SmallPage>
  );
}

export function ProviderButton({ name }: { name: string | null }): ReactNode {
  return (
    name && (
      <>
        <SaveForm draft={false} className="flex flex-col gap-4">
          <SubmitButton intent="provider" quiet>
            Continue with {name}
          </SubmitButton>
        </SaveForm>
        <p className="text-center text-xs text-muted">or with a password</p>
      </>
    )
  );
}

export function SignOut({ next }: { next?: string }): ReactNode {
  return (
    <SaveForm
      draft={false}
      action={`/sign-out${next ? `?${new URLSearchParams({ next })}` : ""}`}
      className="flex flex-col gap-3"
    >
      <SubmitButton quiet>Sign out</SubmitButton>
    </SaveForm>
  );
}
