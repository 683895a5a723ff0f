import type { ReactNode } from "react";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "~/domain/password";
import { type Role, ROLES } from "~/domain/role";
import { InputField } from "../ui/field";
import { ROLE_WORDS } from "./role-words";

export function EmailField({ hint, autoFocus }: { hint?: string; autoFocus?: boolean }): ReactNode {
  return (
    <InputField
      label="Email"
      hint={hint}
      name="email"
      type="email"
      required
      autoComplete="username"
      autoFocus={autoFocus}
    />
  );
}

export function NewPasswordField({ label }: { label: string }): ReactNode {
  return (
    <InputField
      label={label}
      hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}
      name="password"
      type="password"
      required
      minLength={MIN_PASSWORD_LENGTH}
      maxLength={MAX_PASSWORD_LENGTH}
      autoComplete="new-password"
    />
  );
}

export function PasswordField(props: { label: string; name: string }): ReactNode {
  return <InputField {...props} type="password" required autoComplete="current-password" />;
}

export function RoleField({ chosen }: { chosen: Role | null }): ReactNode {
  return (
    <fieldset className="flex flex-col gap-2">
      <legend className="mb-1 font-medium">Role</legend>
      {ROLES.map((role) => (
        <label key={role} className="flex items-baseline gap-2">
          <input type="radio" name="role" value={role} required defaultChecked={role === chosen} />
          <span>
            {ROLE_WORDS[role].name}{" "}
            <span className="text-muted max-sm:block sm:ml-1">{ROLE_WORDS[role].may}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
