import type { ReactNode } from "react";
import { Form, useActionData, useParams } from "react-router";
import { day } from "~/domain/format";
import type { TokenSummary } from "~/services/accounts/tokens";
import { useVisitor } from "../layout/visitor";
import { DataTable } from "../ui/data-table";
import { Field, NameField, SubmitButton } from "../ui/field";
import { ActionError } from "../ui/notice";
import { Empty, Panel } from "../ui/panel";
import { ConfirmButton } from "./confirm-button";
import { ShownOnce } from "./shown-once";

export function TokenSettings({ tokens, origin }: { tokens: TokenSummary[]; origin: string }): ReactNode {
  const { mode, may } = useVisitor();
  const { project } = useParams();
  const result = useActionData<{ token?: string }>();
  return (
    <>
      <ActionError result={result} />
      {result?.token && (
        <ShownOnce key={result.token} label="New token" secret={result.token}>
          Copy this token now, and keep it as the secret READBACK_TOKEN. It is not shown again.
        </ShownOnce>
      )}
      <Panel
        title="API tokens"
        flush
        aside={
          <a className="link" href="/api/v1/openapi.json">
            OpenAPI document
          </a>
        }
      >
        {tokens.length > 0 ? (
          <TokenTable tokens={tokens} />
        ) : (
          <Empty>
            {mode === "local"
              ? "There are no tokens, and a script on this machine needs none. Make one if it should see only what you may see."
              : "There are no tokens yet. Make one, and a CI job can push its runs here."}
          </Empty>
        )}
      </Panel>
      <Panel title="Make a token">
        <Form key={result?.token} method="post" className="flex flex-wrap items-end gap-3">
          <NameField label="What it is for" className="w-64" placeholder="Nightly CI" />
          <Field label="Access">
            <select name="access" className="input">
              {may("owner") && <option value="write">Read and write</option>}
              <option value="read">Read only</option>
            </select>
          </Field>
          <SubmitButton intent="create">Make token</SubmitButton>
        </Form>
        <p className="max-w-3xl text-muted">
          A token acts as you, in "{project}" only. It cannot see the answers on a trial that you still owe.
        </p>
        <pre className="rounded-lg bg-sunken p-3 text-xs whitespace-pre-wrap wrap-anywhere">
          READBACK_TOKEN=… readback {may("owner") ? "import results.json" : "export labels"} --server {origin}
        </pre>
      </Panel>
    </>
  );
}

function TokenTable({ tokens }: { tokens: TokenSummary[] }): ReactNode {
  return (
    <DataTable head={["Token", "Acts as", "Access", "Made", "Last used"]} actions="Actions">
      {tokens.map(({ id, name, ending, person, access, createdAt, usedAt }) => (
        <tr key={id}>
          <td className="wrap-anywhere">
            <bdi>{name}</bdi> <span className="font-mono text-xs text-muted">…{ending}</span>
          </td>
          <td className="wrap-anywhere">{person}</td>
          <td>{access === "write" ? "Read and write" : "Read only"}</td>
          <td>{day(createdAt)}</td>
          <td>{usedAt ? day(usedAt) : "Never"}</td>
          <td className="text-right">
            <ConfirmButton
              verb="Revoke"
              name={name}
              fields={{ intent: "revoke", id }}
              consequence="Whatever uses it stops working at once."
            />
          </td>
        </tr>
      ))}
    </DataTable>
  );
}
