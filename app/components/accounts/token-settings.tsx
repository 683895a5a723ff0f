import { type ReactNode, useState } from "react";
import { plural } from "~/domain/format";
import type { TokenSummary } from "~/services/accounts/tokens";
import { useVisitor } from "../layout/visitor";
import { Answer } from "../ui/answer";
import { DataTable } from "../ui/data-table";
import { Day } from "../ui/day";
import { NameField, SelectField } from "../ui/field";
import { Panel } from "../ui/panel";
import { ConfirmButton } from "./confirm-button";
import { FormButton } from "./form-button";
import { ShownOnce } from "./shown-once";

const ACCESS_WORDS: Record<TokenSummary["access"], string> = {
  write: "Read and write",
  read: "Read only",
  none: "None: its maker cannot sign in",
};

export function TokenSettings({ tokens, origin }: { tokens: TokenSummary[]; origin: string }): ReactNode {
  const { mode, may } = useVisitor();
  const [{ token }, setNews] = useState<{ token?: string }>({});
  const offered = may("owner") ? (["write", "read"] as const) : (["read"] as const);
  return (
    <>
      <Answer
        says={`${may("owner") ? "This project has" : "You have"} ${tokens.length > 0 ? plural(tokens.length, "token") : "no tokens"}.`}
        next={
          <FormButton
            label="Make a token"
            verb="Make token"
            className="button button-primary"
            description="It acts as you, in this project only, and cannot see the answers on a trial that you still owe."
            fields={{ intent: "create" }}
            draft="new token"
            onSaved={setNews}
          >
            <NameField label="What it is for" placeholder="Nightly CI" />
            <SelectField
              label="Access"
              name="access"
              options={offered.map((id) => ({ id, name: ACCESS_WORDS[id] }))}
            />
          </FormButton>
        }
      >
        <p>
          A token is a password for a program. You need none to read or label trials.{" "}
          {mode === "local" &&
            "A script on this computer needs one only to keep it from answers that are hidden from you."}
        </p>
        <p>
          For programmers:{" "}
          <a className="link" href="/api/v1/openapi.json">
            OpenAPI document
          </a>
        </p>
      </Answer>
      {token && (
        <ShownOnce label="New token" secret={token}>
          Copy this token now: it is not shown again. Your script needs it as the secret READBACK_TOKEN, with
          this server’s address, {origin}.
        </ShownOnce>
      )}
      {tokens.length > 0 && (
        <Panel title="API tokens" flush>
          <DataTable head={["Token", "Acts as", "Access", "Made", "Last used"]} actions="Actions">
            {tokens.map(({ id, name, ending, person, access, createdAt, usedAt }) => (
              <tr key={id}>
                <td className="wrap-anywhere">
                  <bdi className="font-medium">{name}</bdi>{" "}
                  <span className="font-mono text-xs text-muted">…{ending}</span>
                </td>
                <td className="wrap-anywhere">{person}</td>
                <td>{ACCESS_WORDS[access]}</td>
                <td>
                  <Day at={createdAt} />
                </td>
                <td>{usedAt ? <Day at={usedAt} /> : "Never"}</td>
                <td className="text-right">
                  <ConfirmButton
                    verb="Revoke"
                    name={name}
                    className="button button-small"
                    fields={{ intent: "revoke", id }}
                    consequence="Whatever uses it stops working at once."
                    onSaved={setNews}
                  />
                </td>
              </tr>
            ))}
          </DataTable>
        </Panel>
      )}
    </>
  );
}
